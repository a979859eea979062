"""One service's connection, over which it sends a request at a time."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pytest_diagbench.engines.connection import Connection, SqlError, SqlReply, Table
from pytest_diagbench.servers.session import Watcher

MOST_SENT_ROWS = 100_000
_LONGEST_SECONDS = 120.0
_SHOWN_CHARACTERS = 300
_LOOK_AFTER_SECONDS = 0.05


@dataclass(frozen=True)
class RequestEnd:
    """How a request ended. One that `waited` was given up on, and one that is `unknown` lost its COMMIT."""

    ending: Literal["committed", "error", "waited", "unknown"]
    error: str = ""
    rows: Table | None = None


class ServiceClient:
    """A connection that is kept from one request to the next, and opened again when it is lost."""

    def __init__(self, connect: Callable[[], Connection], on_connect: Sequence[str]) -> None:
        self._connect, self._on_connect = connect, on_connect
        self._connection: Connection | None = None
        self._began: float | None = None
        self._waiting_since: float | None = None
        self._gave_up = ""
        self._ending = threading.Lock()

    def send(self, statements: Sequence[str], *, keep_rows: bool) -> RequestEnd:
        """Run statements as one transaction."""
        self._began, self._waiting_since, self._gave_up = time.monotonic(), None, ""
        is_committing = False
        try:
            connection = self._begin()
            replies = [connection.execute(one, MOST_SENT_ROWS * keep_rows, False) for one in statements]
            is_committing = True
            connection.execute("COMMIT", 0, False)
        except SqlError as error:
            self._recover(error)
            if is_committing and error.lost:
                return RequestEnd("unknown", _first_line(error), _last_table(replies))
            with self._ending:
                return (
                    RequestEnd("waited", self._gave_up)
                    if self._gave_up
                    else RequestEnd("error", _first_line(error))
                )
        finally:
            with self._ending:  # Or a late cancellation would hit the next request.
                self._began = None
        return RequestEnd("committed", rows=_last_table(replies))

    def give_up_if_stuck(self, watcher: Watcher, patience: float) -> None:
        """Cancel, from another thread, a request that has waited for locks for `patience` seconds on end."""
        with self._ending:
            now, connection = time.monotonic(), self._connection
            if self._began is None or connection is None or now - self._began < _LOOK_AFTER_SECONDS:
                return
            lock = watcher.waiting_for(connection.id)
            self._waiting_since = (self._waiting_since or now) if lock else None
            if self._waiting_since and now - self._waiting_since >= patience:
                self._gave_up = f"gave up waiting for {lock}"
                watcher.cancel(connection.id)
            elif now - self._began > _LONGEST_SECONDS:
                self._gave_up = f"gave up after {_LONGEST_SECONDS:g} s"
                watcher.cancel(connection.id)
                connection.abort()

    def _begin(self) -> Connection:
        """As a pool does, it replaces a connection that ended while it was idle."""
        if self._connection:
            try:
                self._connection.execute("BEGIN", 0, False)
                return self._connection
            except SqlError:
                self._disconnect()
        self._connection = self._connect()
        try:
            for statement in (*self._on_connect, "BEGIN"):
                self._connection.execute(statement, 0, False)
        except SqlError:
            self._disconnect()
            raise
        return self._connection

    def _recover(self, error: SqlError) -> None:
        if self._connection and not error.lost:
            with suppress(SqlError):
                self._connection.execute("ROLLBACK", 0, False)
                return
        self._disconnect()

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()


def _last_table(replies: Sequence[SqlReply]) -> Table | None:
    return next((reply.table for reply in reversed(replies) if reply.tables), None)


def _first_line(error: SqlError) -> str:
    return str(error).partition("\n")[0][:_SHOWN_CHARACTERS]
