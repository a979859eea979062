"""A connection, and what comes back over it, in the same shape for both engines."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol, TypeVar

Value = bool | int | float | Decimal | str | None
Row = tuple[Value, ...]

CONNECT_SECONDS = 10
MAX_LOGIN_BYTES = 1 << 16


@dataclass(frozen=True)
class Endpoint:
    """Where the host reaches a server: an address, or a folder that holds the engine's socket."""

    host: str
    port: int
    password: str = ""

    @property
    def is_socket(self) -> bool:
        """Whether `host` is a socket's folder."""
        return self.host.startswith("/")


@dataclass(frozen=True)
class Table:
    """A result set. `count` is how many rows there were, which may be more than were kept."""

    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    count: int


@dataclass(frozen=True)
class SqlReply:
    """A statement's result sets, status line and warnings."""

    tables: tuple[Table, ...]
    status: str
    warnings: tuple[str, ...] = ()

    @property
    def rows(self) -> tuple[Row, ...]:
        """The rows of the last result set, if there is one."""
        return self.table.rows

    @property
    def table(self) -> Table:
        """The last result set, or an empty one."""
        return self.tables[-1] if self.tables else Table((), (), 0)


class SqlError(Exception):
    """The server refused a statement or a connection, or the connection was lost.

    `code` is the SQLSTATE or MySQL's number, and empty where there is none.
    """

    def __init__(self, code: str, message: str, *, lost: bool = False, violation: bool = False) -> None:
        super().__init__(f"ERROR {code}: {message}" if code else f"ERROR: {message}")
        self.code = code
        self.message = message
        self.lost = lost
        self.violation = violation


class Connection(Protocol):
    """A connection that sends nothing but what it is given, so that it can't mask a fault."""

    id: int
    """The server's number for this session."""

    def execute(self, statement: str, max_rows: int, warnings: bool) -> SqlReply:
        """Run exactly one statement, and block until it ends."""

    def abort(self) -> None:
        """Make a running `execute` raise. Any thread may call this."""

    def close(self) -> None:
        """Close the connection."""


Query = Callable[[str], Table]
"""Runs a statement on the harness's own connection."""


class RowCollector:
    """A result's first rows and a count of all, so that no query can exhaust our memory."""

    def __init__(self, columns: Iterable[str], max_rows: int, max_bytes: int = 64 << 20) -> None:
        self._columns = tuple(columns)
        self._rows: list[Row] = []
        self._max_rows, self._max_bytes = max_rows, max_bytes
        self._count = self._bytes = 0

    def add(self, read: Callable[[], Row]) -> None:
        """Count a row, and call `read` for it only if it is to be kept."""
        self._count += 1
        if self._count <= self._max_rows and self._bytes < self._max_bytes:
            self._rows.append(read())
            self._bytes += sum(len(value) for value in self._rows[-1] if isinstance(value, str))

    def table(self) -> Table:
        """Return the result so far."""
        return Table(self._columns, tuple(self._rows), self._count)


class SocketLike(Protocol):
    """The part of a socket that a login needs."""

    def recv(self, size: int, /) -> bytes:
        """Return at most `size` bytes, and none at the end."""

    def sendall(self, data: bytes, /) -> None:
        """Send all of `data`."""


SocketT = TypeVar("SocketT", bound=SocketLike)


def receive(peer: SocketLike, size: int) -> bytes:
    """Read exactly `size` bytes of a login. A stranger may have named the size, so it is bounded."""
    if not 0 <= size <= MAX_LOGIN_BYTES:
        raise ConnectionAbortedError(f"no login has a message of {size} bytes")
    data = b""
    while len(data) < size:
        if not (more := peer.recv(size - len(data))):
            raise ConnectionAbortedError("the connection ended during the login")
        data += more
    return data
