"""Reading statements and their outcomes from the bytes between a client and a server, in bounded memory."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from pytest_diagbench.cases.sql import Dialect, split
from pytest_diagbench.engines.connection import Row, RowCollector, SqlError, SqlReply, Value

LONGEST_REQUEST = 1 << 20
LONGEST_REPLY = 1 << 18
"""Bytes that are kept of one message from the client, and of one from the server."""
_MOST_ROWS = 200
_MOST_WARNINGS = 20
_ROW_BYTES_A_RESULT = 1 << 15
_RESULTS_WITH_ROWS = 100
NOT_RUN = "not run: another statement that was sent with it failed"
UNANSWERED = "no answer: the connection ended first"


@dataclass(frozen=True)
class SeenStatement:
    """A statement that a client sent, and what the server answered."""

    account: str
    sql: str
    parameters: Row = ()
    replies: tuple[SqlReply, ...] = ()
    error: str | None = None
    rows: int | None = None
    """How many it returned or changed."""
    seconds: float | None = None


class WireReader(Protocol):
    """Follows one connection from its first byte. It changes nothing, and keeps no password."""

    def from_client(self, chunk: bytes) -> None:
        """Read bytes that are on their way to the server."""

    def from_server(self, chunk: bytes) -> Iterator[SeenStatement]:
        """Read bytes that are on their way to the client, and yield the statements that they end."""

    def unanswered(self) -> Iterator[SeenStatement]:
        """Yield the statements that were under way when the connection ended."""


class Framer:
    """Cuts a stream into messages, each with a header that gives its size."""

    def __init__(self, header_size: int, body_size: Callable[[bytes], int], longest: int) -> None:
        """Of a body, only the first `longest` bytes are kept. `header_size` may change between messages."""
        self.header_size = header_size
        self._body_size, self._longest = body_size, longest
        self._header = b""
        self._body = bytearray()
        self._missing = 0

    def feed(self, chunk: bytes) -> Iterator[tuple[bytes, bytes]]:
        """Yield the header and the body of each message that ends in `chunk`."""
        at, end = 0, len(chunk)
        while at < end:
            if wanted := self.header_size - len(self._header):
                self._header += chunk[at : at + wanted]
                if (at := at + wanted) > end:
                    return
                if (size := self._body_size(self._header)) < 0:
                    raise ValueError(f"no message has {size} bytes")
                self._missing = size
            taken = min(self._missing, end - at)
            self._body += chunk[at : at + min(taken, self._longest - len(self._body))]
            at, self._missing = at + taken, self._missing - taken
            if not self._missing:
                message, self._header = (self._header, bytes(self._body)), b""
                self._body.clear()
                yield message


class Fields:
    """The fields of a message, read in order. Past the end of one that was cut, they are empty or 0."""

    def __init__(self, body: bytes, order: Literal["big", "little"]) -> None:
        self._body, self._at = body, 0
        self._order: Literal["big", "little"] = order

    def __bool__(self) -> bool:
        return self._at < len(self._body)

    def take(self, size: int) -> bytes:
        """Return the next `size` bytes."""
        self._at += size
        return self._body[self._at - size : self._at]

    def rest(self) -> bytes:
        """Return all that is left."""
        return self.take(max(len(self._body) - self._at, 0))

    def number(self, size: int, *, signed: bool = False) -> int:
        """Return an integer of `size` bytes."""
        return int.from_bytes(self.take(size), self._order, signed=signed)

    def string(self) -> str:
        """Return a text that ends with a NUL."""
        end = self._body.find(b"\0", self._at)
        return readable(self.rest() if end < 0 else self.take(end - self._at + 1)[:-1])


def readable(data: bytes) -> str:
    """Return bytes as text, with an escape for each that is not UTF-8."""
    return data.decode(errors="backslashreplace")


def whole_or_marked(sql: str, body: bytes) -> str:
    """Return the SQL of a client's message, with a comment at its end if the message was cut."""
    is_cut = len(body) >= LONGEST_REQUEST
    return f"{sql}\n/* cut: the message has over {LONGEST_REQUEST >> 20} MiB */" if is_cut else sql


@dataclass(frozen=True)
class _Result:
    reply: SqlReply
    rows: int | None
    at: float


class PendingSql:
    """SQL that has been sent, with as much of the answer as has come."""

    def __init__(self, sql: str, parameters: Sequence[Value] = (), dialect: Dialect | None = None) -> None:
        """With a `dialect`, the SQL may hold several statements."""
        self.sql, self.parameters = sql, tuple(parameters)
        self.table: RowCollector | None = None
        self._dialect = dialect
        self._began = time.monotonic()
        self._results: list[_Result] = []
        self._warnings: list[str] = []
        self._error: str | None = None
        self._position: int | None = None

    def begin_rows(self, columns: Iterable[str]) -> RowCollector:
        """Start a result set, and return what takes its rows."""
        most = _MOST_ROWS if len(self._results) < _RESULTS_WITH_ROWS else 0
        self.table = RowCollector(columns, most, _ROW_BYTES_A_RESULT)
        return self.table

    def warn(self, warning: str) -> None:
        """Add a warning to the result that is under way."""
        if len(self._warnings) < _MOST_WARNINGS:
            self._warnings.append(warning)

    def end_result(self, status: str, changed: int | None = None) -> None:
        """End a result set, or note a statement that has none."""
        tables = (self.table.table(),) if self.table else ()
        reply = SqlReply(tables, status, tuple(self._warnings))
        self._results.append(_Result(reply, tables[0].count if tables else changed, time.monotonic()))
        self.table, self._warnings = None, []

    def fail(self, error: SqlError | str, position: int | None = None) -> None:
        """Note the first error. `position` is the character at which the server found a syntax error."""
        if self._error is None:
            self._error, self._position = "\n".join([*self._warnings, str(error)]), position

    def statements(self, account: str) -> Iterator[SeenStatement]:
        """Yield each statement with its own part of the answer."""
        parts = self._parts()
        results, began = iter(self._results), self._began
        error = self._error
        # PostgreSQL parses all of them before it runs the first.
        unparsed = self._position if len(parts) > 1 and not self._results else None
        for number, (sql, is_call, end) in enumerate(parts, 1):
            own, is_last = [], number == len(parts)
            for result in results:
                own.append(result)
                # A procedure sends any number of result sets, and then its status.
                if not is_last and not (is_call and result.reply.tables and not result.reply.status):
                    break
            is_done = bool(own) and not (is_last and error)
            if is_done and not is_last and is_call and not own[-1].reply.status:
                is_done = False
            if is_done:
                outcome, ended = None, own[-1].at
            elif error and (unparsed is None or unparsed <= end or is_last):
                outcome, error, ended = error, None, time.monotonic()
            else:
                outcome, ended = UNANSWERED if self._error in (None, UNANSWERED) else NOT_RUN, began
            replies = tuple(result.reply for result in own)
            counted = [one for one in own if one.reply.tables] or own
            rows = counted[-1].rows if counted and is_done else None
            yield SeenStatement(account, sql, self.parameters, replies, outcome, rows, ended - began)
            began = ended

    def _parts(self) -> list[tuple[str, bool, int]]:
        """Each statement's text, whether it may call a procedure, and where it ends."""
        found = split(self.sql, self._dialect) if self._dialect and ";" in self.sql.rstrip("; \t\r\n") else []
        if len(found) < 2:
            return [(self.sql, False, len(self.sql))]
        parts, end = [], 0
        for statement in found:
            end = self.sql.index(statement.text, end) + len(statement.text)
            parts.append((statement.text, statement.verb == "CALL", end + 1))
        return parts
