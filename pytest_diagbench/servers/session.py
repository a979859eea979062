"""A connection that can be watched, so that no statement hangs the harness."""

import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Protocol, Self

from pytest_diagbench.engines.connection import Connection, SqlError, SqlReply

MAX_ROWS = 100_000
STATEMENT_SECONDS = 120.0
_POLL_SECONDS = 0.05
_CANCEL_SECONDS = 5.0


class Stalled(SqlError):
    """A statement that we gave up on. `waiting_for` names a lock, or is None if it was only slow."""

    def __init__(self, seconds: float, waiting_for: str | None) -> None:
        what = f"was waiting for {waiting_for}" if waiting_for else f"was still running after {seconds:.0f} s"
        super().__init__("", f"the statement {what}")
        self.args = (self.message,)
        self.waiting_for = waiting_for


class Watcher(Protocol):
    """The means to look at a session from another connection."""

    def waiting_for(self, session: int) -> str | None:
        """Return the lock that a session waits for, if any."""

    def cancel(self, session: int) -> None:
        """Cancel a session's statement."""


class Session:
    """A connection whose statements run in a thread, so that they can be timed and cancelled."""

    def __init__(self, connection: Connection, watcher: Watcher | None) -> None:
        self._connection = connection
        self.watcher = watcher
        self._latest: Future[SqlReply] | None = None
        self.id = connection.id

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def busy(self) -> bool:
        """Whether a statement is running."""
        return self._latest is not None and not self._latest.done()

    def start(
        self, *statements: str, max_rows: int = MAX_ROWS, warnings: bool = False, roll_back: bool = False
    ) -> Future[SqlReply]:
        """Send statements one after another, without waiting. The future holds the last reply.

        With `roll_back`, whatever transaction they leave open is rolled back, even after an error.
        """
        future: Future[SqlReply] = Future()

        def work() -> None:
            try:
                try:
                    replies = [self._connection.execute(text, max_rows, warnings) for text in statements]
                finally:
                    if roll_back:
                        with suppress(SqlError):
                            self._connection.execute("ROLLBACK", 0, False)
                future.set_result(replies[-1])
            except BaseException as error:
                future.set_exception(error)

        self._latest = future
        threading.Thread(target=work, daemon=True).start()
        return future

    def watch(self, timeout: float, patience: float | None) -> SqlReply:
        """Wait for what was started.

        Raises `Stalled`, and leaves it running, if it waits for a lock for `patience` seconds on end, or
        runs past `timeout`.
        """
        assert self._latest
        started = moving = time.monotonic()
        pause = _POLL_SECONDS if patience else _POLL_SECONDS / 16
        while not wait([self._latest], pause).done:
            pause = min(2 * pause, _POLL_SECONDS)
            lock = self.watcher.waiting_for(self.id) if self.watcher and patience is not None else None
            now = time.monotonic()
            if not lock:
                moving = now
            stuck = lock and patience is not None and now - moving >= patience
            if (stuck or now - started >= timeout) and not self._latest.done():
                raise Stalled(now - started, lock)
        return self._latest.result()

    def run(
        self,
        statement: str,
        *,
        timeout: float = STATEMENT_SECONDS,
        patience: float | None = None,
        max_rows: int = MAX_ROWS,
        warnings: bool = False,
    ) -> SqlReply:
        """Run one statement. One that stalls is cancelled."""
        self.start(statement, max_rows=max_rows, warnings=warnings)
        try:
            return self.watch(timeout, patience)
        except Stalled as stalled:
            stalled.lost = not self.cancel()
            raise

    def cancel(self) -> bool:
        """End the running statement, and return whether the connection survived that."""
        if self._latest is None or self._latest.done():
            return True
        if self.watcher:
            self.watcher.cancel(self.id)
            if wait([self._latest], _CANCEL_SECONDS).done:
                return True
        self._connection.abort()
        wait([self._latest])
        return False

    def is_alive(self) -> bool:
        """Return whether the server still has this session."""
        try:
            if not self.busy:
                self.run("SELECT 1", timeout=_CANCEL_SECONDS)
        except SqlError as error:
            return not error.lost
        return True

    def close(self) -> None:
        """Cancel what is running, and close the connection."""
        self.cancel()
        self._connection.close()
