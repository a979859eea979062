"""Following a client's connection in MySQL's protocol: queries, prepared statements and zlib compression."""

import zlib
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from pymysql.constants import CLIENT, COMMAND, SERVER_STATUS

from pytest_diagbench.cases.sql import Dialect
from pytest_diagbench.engines.connection import Row, SqlError
from pytest_diagbench.engines.mysql.wire_values import (
    WireType,
    binary_row,
    binary_value,
    column_type,
    parameter_type,
    sized_number,
    text_row,
)
from pytest_diagbench.engines.wire import (
    LONGEST_REPLY,
    LONGEST_REQUEST,
    UNANSWERED,
    Fields,
    Framer,
    PendingSql,
    SeenStatement,
    WireReader,
    readable,
    whole_or_marked,
)

ZSTD_COMPRESSION = 1 << 26
_OPTIONAL_METADATA, _QUERY_ATTRIBUTES = 1 << 25, 1 << 27
_FULL_PACKET = 0xFFFFFF
_OK, _WANTS_FILE, _END, _ERROR = b"\x00", b"\xfb", b"\xfe", b"\xff"
_COUNT_IS_SENT = 0x08
_LOGIN = -1
# The commands that do what a statement does.
_AS_SQL = {COMMAND.COM_INIT_DB: "USE {name}", COMMAND.COM_PROCESS_KILL: "KILL {number}"}

_Reading = Generator[None, bytes, None]


class _Packets:
    """One direction of a connection, as whole packets."""

    def __init__(self, longest: int) -> None:
        self.is_compressed = False
        self._compressed = Framer(7, _size, _FULL_PACKET)
        self._plain = Framer(4, _size, longest)
        self._first: tuple[int, bytes] | None = None

    def feed(self, chunk: bytes) -> Iterator[tuple[int, bytes]]:
        """Yield each packet's sequence number and its start. One of 16 MiB goes on in the next."""
        for data in self._inflated(chunk) if self.is_compressed else (chunk,):
            for header, body in self._plain.feed(data):
                packet = self._first or (header[3], body)
                self._first = packet if header[:3] == b"\xff\xff\xff" else None
                if not self._first:
                    yield packet

    def _inflated(self, chunk: bytes) -> Iterator[bytes]:
        for header, body in self._compressed.feed(chunk):
            size = _size(header[4:])
            yield zlib.decompressobj().decompress(body, size) if size else body


@dataclass
class _Prepared:
    sql: str
    count: int = 0
    types: Sequence[WireType] = ()
    long_data: dict[int, bytes] = field(default_factory=dict)
    columns: Sequence[WireType] = ()
    """Those of its open cursor."""
    parameters: Row = ()


@dataclass(frozen=True)
class _Command:
    code: int
    sql: PendingSql | None = None
    prepared: _Prepared = field(default_factory=lambda: _Prepared(""))


class MysqlWireReader(WireReader):
    """The server answers commands in order, and the command decides how its answer is read."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._client, self._server = _Packets(LONGEST_REQUEST), _Packets(LONGEST_REPLY)
        self._offered = self._flags = 0
        self._account = ""
        self._is_sending_file = False
        self._waiting: deque[_Command] = deque()
        self._prepared: dict[int, _Prepared] = {}
        self._done: list[PendingSql] = []
        self._reading = self._read_answers()
        next(self._reading)

    def from_client(self, chunk: bytes) -> None:
        for sequence, packet in self._client.feed(chunk):
            if not self._flags:
                self._flags = int.from_bytes(packet[:4], "little") & self._offered
                self._account = Fields(packet[32:], "little").string()
                self._waiting.append(_Command(_LOGIN))
            elif self._is_sending_file:
                self._is_sending_file = bool(packet)
            elif packet and not sequence and (command := self._command(packet)):
                self._waiting.append(command)

    def from_server(self, chunk: bytes) -> Iterator[SeenStatement]:
        for _, packet in self._server.feed(chunk):
            self._reading.send(packet)
        done, self._done = self._done, []
        return (statement for sql in done for statement in sql.statements(self._account))

    def unanswered(self) -> Iterator[SeenStatement]:
        while self._waiting:
            if sql := self._waiting.popleft().sql:
                sql.fail(UNANSWERED)
                yield from sql.statements(self._account)

    def _command(self, packet: bytes) -> _Command | None:
        """Return what the server is to answer, or None for a command that gets no answer."""
        code, fields = packet[0], Fields(packet[1:], "little")
        match code:
            case COMMAND.COM_QUERY:
                if self._flags & _QUERY_ATTRIBUTES:
                    count, _sets = sized_number(fields), sized_number(fields)
                    self._parameters(fields, _Prepared(""), count)
                sql = whole_or_marked(readable(fields.rest()), packet)
                dialect = self._dialect if self._flags & CLIENT.MULTI_STATEMENTS else None
                return _Command(code, PendingSql(sql, dialect=dialect))
            case COMMAND.COM_STMT_PREPARE:
                return _Command(code, PendingSql(whole_or_marked(readable(fields.rest()), packet)))
            case COMMAND.COM_STMT_EXECUTE | COMMAND.COM_STMT_FETCH:
                prepared = self._statement(fields)
                if code == COMMAND.COM_STMT_EXECUTE:
                    flags, _iterations, count = fields.number(1), fields.number(4), prepared.count
                    if self._flags & _QUERY_ATTRIBUTES and (count or flags & _COUNT_IS_SENT):
                        count = sized_number(fields)
                    prepared.parameters = self._parameters(fields, prepared, count)[: prepared.count]
                return _Command(code, PendingSql(prepared.sql, prepared.parameters), prepared)
            case COMMAND.COM_STMT_SEND_LONG_DATA:
                pieces, number = self._statement(fields).long_data, fields.number(2)
                pieces[number] = (pieces.get(number, b"") + fields.rest())[:LONGEST_REPLY]
                return None
            case COMMAND.COM_STMT_RESET:
                self._statement(fields).long_data.clear()
            case COMMAND.COM_STMT_CLOSE | COMMAND.COM_QUIT:
                self._prepared.pop(fields.number(4), None)
                return None
            case COMMAND.COM_SET_OPTION:
                self._flags &= ~CLIENT.MULTI_STATEMENTS
                self._flags |= 0 if fields.number(2) else CLIENT.MULTI_STATEMENTS
            case COMMAND.COM_CHANGE_USER:
                self._account = fields.string()
            case _ if code in _AS_SQL:
                sql = _AS_SQL[code].format(name=readable(packet[1:]), number=fields.number(4))
                return _Command(code, PendingSql(sql))
        return _Command(code)

    def _statement(self, fields: Fields) -> _Prepared:
        number = fields.number(4)
        return self._prepared.get(number) or _Prepared(f"-- the unknown prepared statement {number}")

    def _parameters(self, fields: Fields, prepared: _Prepared, count: int) -> Row:
        if not 0 < count <= 0xFFFF:
            return ()
        nulls = fields.number((count + 7) // 8)
        if fields.number(1):
            is_named = bool(self._flags & _QUERY_ATTRIBUTES)
            prepared.types = [parameter_type(fields, is_named=is_named) for _ in range(count)]
        sent, prepared.long_data = prepared.long_data, {}
        return tuple(
            readable(sent[n]) if n in sent else None if nulls >> n & 1 else binary_value(fields, kind)
            for n, kind in enumerate(prepared.types)
        )

    def _read_answers(self) -> _Reading:
        greeting = Fields((yield)[1:], "little")
        greeting.string()
        _session, low, _state = greeting.take(13), greeting.number(2), greeting.take(3)
        self._offered = low | greeting.number(2) << 16
        while True:
            packet = yield
            if not self._waiting:
                continue  # The server's last words to a client that is idle.
            command = self._waiting[0]
            if command.code == COMMAND.COM_STMT_PREPARE and command.sql and packet[:1] == _OK:
                yield from self._read_prepared(packet, command.sql.sql)
            elif command.sql:
                yield from self._read_results(packet, command, command.sql)
                self._done.append(command.sql)
            elif command.code in (_LOGIN, COMMAND.COM_CHANGE_USER):
                while packet[:1] not in (_OK, _ERROR):
                    packet = yield
                self._client.is_compressed = self._server.is_compressed = bool(self._flags & CLIENT.COMPRESS)
            elif command.code == COMMAND.COM_FIELD_LIST:
                while packet[:1] not in (_END, _ERROR):
                    packet = yield
            self._waiting.popleft()

    def _read_prepared(self, packet: bytes, sql: str) -> _Reading:
        fields = Fields(packet[1:], "little")
        number, columns, parameters = fields.number(4), fields.number(2), fields.number(2)
        self._prepared[number] = _Prepared(sql, parameters)
        is_described = not self._flags & _OPTIONAL_METADATA or packet[12:13] != b"\0"
        for count in filter(None, (parameters, columns)):
            for _ in range(count * is_described + (not self._flags & CLIENT.DEPRECATE_EOF)):
                yield

    def _read_results(self, packet: bytes, command: _Command, sql: PendingSql) -> _Reading:
        while True:
            if packet[:1] == _WANTS_FILE:
                self._is_sending_file = True
                packet = yield
            if packet[:1] != _ERROR and command.code == COMMAND.COM_STMT_FETCH:
                packet = yield from self._read_rows(packet, command, sql)
            elif packet[:1] not in (_OK, _ERROR):
                packet = yield from self._read_table(packet, command, sql)
            if packet[:1] == _ERROR:
                sql.fail(SqlError(str(int.from_bytes(packet[1:3], "little")), readable(packet[9:])))
                return
            changed, status = self._read_end(packet)
            sql.end_result("" if sql.table else f"OK, {changed} rows affected", changed)
            if not status & SERVER_STATUS.SERVER_MORE_RESULTS_EXISTS:
                return
            packet = yield

    def _read_table(self, first: bytes, command: _Command, sql: PendingSql) -> Generator[None, bytes, bytes]:
        """Read a result set from its count of columns on, and return the packet that ends it."""
        fields, columns = Fields(first, "little"), []
        count = sized_number(fields)
        for _ in range(count if not self._flags & _OPTIONAL_METADATA or fields.number(1) else 0):
            columns.append(column_type((yield)))
        command.prepared.columns = columns or command.prepared.columns
        packet = yield
        ends_the_columns = packet[:1] == _END and not self._flags & CLIENT.DEPRECATE_EOF
        if ends_the_columns and not self._read_end(packet)[1] & SERVER_STATUS.SERVER_STATUS_CURSOR_EXISTS:
            packet = yield
        return (yield from self._read_rows(packet, command, sql))

    def _read_rows(self, packet: bytes, command: _Command, sql: PendingSql) -> Generator[None, bytes, bytes]:
        columns = command.prepared.columns
        table = sql.begin_rows(column.name for column in columns)
        read = text_row if command.code == COMMAND.COM_QUERY else partial(binary_row, columns=columns)
        # A row begins like the end only if its first value has 16 MiB.
        while packet[:1] != _ERROR and not (packet[:1] == _END and len(packet) < LONGEST_REPLY):
            table.add(partial(read, packet))
            packet = yield
        return packet

    def _read_end(self, packet: bytes) -> tuple[int, int]:
        """Return the rows that were changed and the server's status, from an OK or an EOF packet."""
        fields = Fields(packet[1:], "little")
        if packet[:1] == _END and not self._flags & CLIENT.DEPRECATE_EOF:
            return 0, fields.number(4) >> 16
        changed, _last_id = sized_number(fields), sized_number(fields)
        return changed, fields.number(2)


def _size(header: bytes) -> int:
    return int.from_bytes(header[:3], "little")
