"""Servers that are made ready while an agent works: the replay's, and the next episode's.

A spare waits as files, however long the agent takes. It is started when grading begins, and its fault is
injected by whoever takes it. So neither the server nor the fault is older for the wait.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, suppress

from pytest_diagbench.cases.case import Case
from pytest_diagbench.errors import DiagbenchError
from pytest_diagbench.servers.server import Server

DELAY_SECONDS = 1.0
"""An agent that is done sooner leaves no wait to hide, and may need no replay."""
LONGEST_RUN_SECONDS = 30.0
"""A server that has run for longer may have been vacuumed or analyzed, which a fresh one has not."""


class Spare:
    """One healthy server, cloned and started on a thread of its own."""

    def __init__(
        self, case: Case, clone: AbstractContextManager[Server], start: Callable[[Server], None]
    ) -> None:
        self.case = case
        self._start = start
        self._stack = ExitStack()
        self._is_due = threading.Event()
        self._is_closed = False
        self._thread = ThreadPoolExecutor(1, "diagbench-spare")
        self._cloned = self._thread.submit(self._clone, clone)
        self._started: Future[None] | None = None
        self._started_at = 0.0

    def start(self) -> None:
        """Begin to start the server, and return at once."""
        if not (self._started or self._is_closed):
            self._is_due.set()
            self._started_at = time.monotonic()
            self._started = self._thread.submit(lambda: self._start(self._cloned.result()))

    def settle(self) -> None:
        """Wait until a start that has begun is over."""
        wait(filter(None, [self._started]))

    def server(self) -> Server | None:
        """Return the running server, or None if it failed, has died or is too old."""
        self.start()
        assert self._started
        if time.monotonic() - self._started_at > LONGEST_RUN_SECONDS:
            return None
        with suppress(DiagbenchError, OSError):
            self._started.result()
            server = self._cloned.result()
            return server if all(one.pid() for one in server.with_replica) else None
        return None

    def close(self) -> None:
        """Discard the server."""
        self._is_closed = True
        self._is_due.set()
        self._thread.shutdown()
        self._stack.close()

    def _clone(self, clone: AbstractContextManager[Server]) -> Server:
        self._is_due.wait(DELAY_SECONDS)
        if self._is_closed:
            raise DiagbenchError("the spare was not needed")
        return self._stack.enter_context(clone)


class Spares:
    """The spares that nobody has taken yet. Any thread may use it."""

    def __init__(self) -> None:
        self._waiting: list[Spare] = []
        self._lock = threading.Lock()

    def add(self, spare: Spare) -> None:
        """Offer a spare to whoever next needs a server of its case."""
        with self._lock:
            self._waiting.append(spare)

    def take(self, case: Case) -> Spare | None:
        """Return the oldest spare of the case, if there is one. The caller closes it."""
        with self._lock:
            if spare := next((one for one in self._waiting if one.case == case), None):
                self._waiting.remove(spare)
            return spare

    def start(self, spare: Spare | None) -> None:
        """Begin to start a spare, unless it has been taken."""
        with self._lock:
            if spare and spare in self._waiting:
                spare.start()

    def drop(self, spare: Spare | None) -> None:
        """Discard a spare, unless it has been taken."""
        with self._lock:
            if not spare or spare not in self._waiting:
                return
            self._waiting.remove(spare)
        spare.close()
