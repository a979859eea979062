"""Following a client's connection in PostgreSQL's protocol 3: simple and extended queries, and COPY."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import Format

from pytest_diagbench.cases.sql import Dialect
from pytest_diagbench.engines.connection import Row, SqlError, Value
from pytest_diagbench.engines.wire import (
    LONGEST_REPLY,
    LONGEST_REQUEST,
    NOT_RUN,
    UNANSWERED,
    Fields,
    Framer,
    PendingSql,
    SeenStatement,
    WireReader,
    readable,
    whole_or_marked,
)

_ENCRYPTION_REQUESTS = (80877103, 80877104)
_SYNTAX_ERROR = "42601"
_QUERY, _CALL, _PARSE, _BIND, _DESCRIBE, _EXECUTE, _CLOSE, _SYNC = b"QFPBDECS"
_DETAILS = {"D": "DETAIL", "H": "HINT", "W": "CONTEXT"}


@dataclass(frozen=True)
class _Column:
    name: str
    oid: int
    is_binary: bool = False


@dataclass
class _Prepared:
    """A prepared statement, or a portal that binds one to its parameters."""

    sql: str
    oids: Sequence[int] = ()
    columns: Sequence[_Column] = ()
    parameters: Row = ()
    formats: Sequence[int] = ()
    """Of a portal's columns."""


@dataclass
class _Message:
    """A client's message that the server has yet to answer."""

    kind: int
    body: bytes
    sql: PendingSql = field(default_factory=lambda: PendingSql(""))


class PostgresWireReader(WireReader):
    """The server answers messages in order, so each answer belongs to the oldest that has none."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._client = Framer(4, _body_size, LONGEST_REQUEST)
        self._server = Framer(5, _body_size, LONGEST_REPLY)
        self._refusals_due = 0
        self._account = ""
        self._waiting: deque[_Message] = deque()
        self._statements: dict[str, _Prepared] = {}
        self._portals: dict[str, _Prepared] = {}
        self._columns: Sequence[_Column] = ()
        self._done: list[PendingSql] = []
        self._error: SqlError | None = None
        """That of an extended query, after which the server skips all messages up to a Sync."""
        self._types = Transformer()

    def from_client(self, chunk: bytes) -> None:
        for header, body in self._client.feed(chunk):
            if len(header) == 4:
                self._start(Fields(body, "big"))
            elif header[0] == _QUERY:
                sql = whole_or_marked(Fields(body, "big").string(), body)
                self._waiting.append(_Message(_QUERY, b"", PendingSql(sql, dialect=self._dialect)))
            elif header[0] == _CALL:
                sql = f"-- a fast-path call of the function with the OID {int.from_bytes(body[:4])}"
                self._waiting.append(_Message(_QUERY, b"", PendingSql(sql)))
            elif header[0] in (_PARSE, _BIND, _DESCRIBE, _EXECUTE, _CLOSE, _SYNC):
                self._waiting.append(_Message(header[0], body))

    def from_server(self, chunk: bytes) -> Iterator[SeenStatement]:
        refusals = min(self._refusals_due, len(chunk))
        self._refusals_due -= refusals
        for header, body in self._server.feed(chunk[refusals:]):
            if self._waiting:
                self._read(header[:1], body, self._waiting[0])
        # A Sync commits, and so may yet fail the statement before it.
        if not (self._waiting and self._waiting[0].kind == _SYNC):
            yield from self._take_done()

    def unanswered(self) -> Iterator[SeenStatement]:
        while self._waiting:
            self._skip(UNANSWERED)
        return self._take_done()

    def _take_done(self) -> Iterator[SeenStatement]:
        done, self._done = self._done, []
        return (statement for sql in done for statement in sql.statements(self._account))

    def _start(self, fields: Fields) -> None:
        if fields.number(4) in _ENCRYPTION_REQUESTS:
            self._refusals_due += 1  # The proxy says no, in a single byte.
            return
        self._client.header_size = 5
        self._account = {name: fields.string() for name in iter(fields.string, "")}.get("user", "")

    def _read(self, kind: bytes, body: bytes, asked: _Message) -> None:
        sql = asked.sql
        match kind:
            case b"D":
                (sql.table or sql.begin_rows(self._begin(asked))).add(partial(self._row, body))
            case b"d" if sql.table:
                sql.table.add(lambda: (readable(body).rstrip("\n"),))
            case b"T" if asked.kind == _QUERY:
                self._columns = _columns(body)
                sql.begin_rows(column.name for column in self._columns)
            case b"T" | b"n":
                if described := self._named_by(self._waiting.popleft()):
                    described.columns = _columns(body)
            case b"t" if described := self._named_by(asked):
                fields = Fields(body, "big")
                described.oids = [fields.number(4) for _ in range(fields.number(2))]
            case b"1" | b"2" | b"3":
                self._apply(self._waiting.popleft())
            case b"H" | b"W":
                sql.begin_rows(["copy"])
            case b"G" if asked.kind == _EXECUTE:
                # The server ignores a Sync that was sent before the client knew of the COPY.
                self._waiting = deque(one for one in self._waiting if one.kind != _SYNC)
            case b"C" | b"I" | b"s" | b"V":
                self._end_result(Fields(body, "big").string() if kind == b"C" else "OK", asked)
            case b"N":
                report = _report(body)
                sql.warn(f"{report.get('S')}: {_message(report)}")
            case b"E":
                self._fail(_report(body), asked)
            case b"Z":
                self._ready(is_idle=body == b"I")

    def _begin(self, execute: _Message) -> list[str]:
        """Return the names of the columns that an Execute returns, which were described before it."""
        portal = self._portal(execute)
        binary = _each(portal.formats, len(portal.columns))
        self._columns = [_Column(c.name, c.oid, b) for c, b in zip(portal.columns, binary, strict=True)]
        return [column.name for column in self._columns]

    def _end_result(self, status: str, asked: _Message) -> None:
        if asked.kind == _EXECUTE and not asked.sql.table and (names := self._begin(asked)):
            asked.sql.begin_rows(names)
        count = status.rpartition(" ")[2]
        asked.sql.end_result(status, int(count) if count.isdecimal() else None)
        if asked.kind == _EXECUTE:
            self._executed(self._waiting.popleft())

    def _fail(self, report: dict[str, str], asked: _Message) -> None:
        error = SqlError(report.get("C", ""), _message(report))
        if asked.kind == _QUERY:
            asked.sql.fail(error, int(report["P"]) if error.code == _SYNTAX_ERROR and "P" in report else None)
        elif asked.kind != _SYNC:
            self._error = error
            # What failed is told with the Execute that follows, where there is one.
            failed = self._subject(asked)
            while self._waiting and self._waiting[0].kind not in (_EXECUTE, _SYNC, _QUERY):
                if (message := self._waiting.popleft()).kind == _BIND:
                    failed = self._bind(message.body, failed)[1]
            is_executed = self._waiting and self._waiting[0].kind == _EXECUTE
            sql = self._waiting.popleft().sql if is_executed else asked.sql
            sql.sql, sql.parameters = failed.sql, failed.parameters
            sql.fail(error)
            self._done.append(sql)
        elif self._done and not self._error:
            self._done[-1].fail(error)

    def _ready(self, *, is_idle: bool) -> None:
        while self._error and self._waiting and self._waiting[0].kind != _SYNC:
            self._skip(NOT_RUN)
        self._error = None
        if self._waiting and self._waiting[0].kind == _QUERY:
            self._done.append(self._waiting.popleft().sql)
        elif self._waiting and self._waiting[0].kind == _SYNC:
            self._waiting.popleft()
        if is_idle:
            self._portals.clear()

    def _skip(self, reason: str) -> None:
        message = self._waiting.popleft()
        if message.kind in (_PARSE, _BIND):
            self._apply(message)
        elif message.kind in (_QUERY, _EXECUTE):
            message.sql.fail(reason)
            self._executed(message)

    def _executed(self, message: _Message) -> None:
        if message.kind == _EXECUTE:
            portal = self._portal(message)
            message.sql.sql, message.sql.parameters = portal.sql, portal.parameters
        self._done.append(message.sql)

    def _apply(self, message: _Message) -> None:
        if message.kind == _PARSE:
            name, self._statements[name] = _parse(message.body)
        elif message.kind == _BIND:
            name, self._portals[name] = self._bind(message.body)
        else:
            known = self._statements if message.body[:1] == b"S" else self._portals
            known.pop(Fields(message.body[1:], "big").string(), None)

    def _subject(self, message: _Message) -> _Prepared:
        if message.kind == _PARSE:
            return _parse(message.body)[1]
        if message.kind == _BIND:
            return self._bind(message.body)[1]
        return self._portal(message) if message.kind == _EXECUTE else self._named_by(message)

    def _named_by(self, describe: _Message) -> _Prepared:
        name = Fields(describe.body[1:], "big").string()
        if describe.body[:1] == b"S":
            return self._statements.setdefault(name, _Prepared(f"EXECUTE {name}"))
        return self._portals.setdefault(name, _Prepared(f"FETCH FROM {name}"))

    def _portal(self, execute: _Message) -> _Prepared:
        """A portal that no Bind has made is a cursor of the SQL command DECLARE."""
        name = Fields(execute.body, "big").string()
        return self._portals.get(name) or _Prepared(f"FETCH FROM {name}")

    def _bind(self, body: bytes, statement: _Prepared | None = None) -> tuple[str, _Prepared]:
        fields = Fields(body, "big")
        portal, name = fields.string(), fields.string()
        statement = statement or self._statements.get(name) or _Prepared(f"EXECUTE {name}")
        formats = [fields.number(2) for _ in range(fields.number(2))]
        cells, oids = _cells(fields), dict(enumerate(statement.oids))
        binary = _each(formats, len(cells))
        values = tuple(self._value(cell, oids.get(n, 0), binary[n]) for n, cell in enumerate(cells))
        formats = [fields.number(2) for _ in range(fields.number(2))]
        return portal, _Prepared(statement.sql, statement.oids, statement.columns, values, formats)

    def _row(self, body: bytes) -> Row:
        cells = _cells(Fields(body, "big"))
        columns = [*self._columns, *[_Column("", 0)] * len(cells)]
        return tuple(self._value(cell, c.oid, c.is_binary) for cell, c in zip(cells, columns, strict=False))

    def _value(self, cell: bytes | None, oid: int, is_binary: bool) -> Value:
        if cell is None or not is_binary:
            return None if cell is None else readable(cell)
        try:
            value = self._types.get_loader(oid, Format.BINARY).load(cell)
            if isinstance(value, bool | int | str):
                return value
            if isinstance(value, dict):
                return json.dumps(value, ensure_ascii=False)
            if not isinstance(value, bytes):
                return readable(bytes(self._types.get_dumper(value, PyFormat.TEXT).dump(value) or b""))
        except Exception:  # Each of the driver's loaders has its own errors for a value that was cut.
            pass
        return f"\\x{cell.hex()}"


def _body_size(header: bytes) -> int:
    return int.from_bytes(header[-4:]) - 4


def _parse(body: bytes) -> tuple[str, _Prepared]:
    fields = Fields(body, "big")
    name, sql = fields.string(), whole_or_marked(fields.string(), body)
    return name, _Prepared(sql, [fields.number(4) for _ in range(fields.number(2))])


def _each(formats: Sequence[int], count: int) -> list[bool]:
    """Return whether each of `count` values is binary. One format stands for all, and none for text."""
    return list(map(bool, formats)) if len(formats) == count else [any(formats)] * count


def _cells(fields: Fields) -> list[bytes | None]:
    sizes = (fields.number(4, signed=True) for _ in range(fields.number(2)))
    return [None if size < 0 else fields.take(size) for size in sizes]


def _columns(body: bytes) -> list[_Column]:
    fields, columns = Fields(body, "big"), []
    for _ in range(fields.number(2)):
        name, _source, oid, _size = fields.string(), fields.take(6), fields.number(4), fields.take(6)
        columns.append(_Column(name, oid, bool(fields.number(2))))
    return columns


def _report(body: bytes) -> dict[str, str]:
    return {text[0]: text[1:] for text in iter(Fields(body, "big").string, "")}


def _message(report: dict[str, str]) -> str:
    more = (f"{label}:  {report[code]}" for code, label in _DETAILS.items() if code in report)
    return "\n".join([report.get("M", ""), *more])
