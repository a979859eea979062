"""Background traffic: other people's work, which is no part of the fault and is never graded."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from pytest_diagbench.cases.schema import TRAFFIC, Stream
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session
from pytest_diagbench.workload.script import Workload

# Outside a capture it only trickles: a model may think for minutes, and rolled-back writes leave dead rows.
TRICKLE_SECONDS = 2.0
_POLL_SECONDS = 0.05


class Traffic:
    """A case's background sessions, each on a thread of its own."""

    def __init__(self, server: Server, streams: Sequence[Stream]) -> None:
        self._server = server
        self._streams = streams
        self._threads: list[threading.Thread] = []
        self._changed = threading.Condition()
        self._stopping = False
        self._busy = False
        server.committed_traffic = ";\n".join(sql for one in streams for sql in _committed(server, one))

    def start(self) -> None:
        """Start the sessions at a trickle, unless they are running."""
        if self._threads:
            return
        self._stopping = False
        for stream in self._streams:
            for _ in range(stream.copies):
                self._threads.append(threading.Thread(target=self._flow, args=(stream,), daemon=True))
                self._threads[-1].start()

    def stop(self) -> None:
        """End the sessions, and wait until the server lets go of them, so that their work isn't counted."""
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        while self._threads:
            self._threads.pop().join()

    @contextmanager
    def at_full_pace(self) -> Iterator[None]:
        """Run the sessions at the case's own pace for the length of the block."""
        with self._changed:
            self._busy = True
            self._changed.notify_all()
        try:
            yield
        finally:
            self._busy = False

    def _flow(self, stream: Stream) -> None:
        statements = [statement.text for statement in self._server.split(stream.sql)]
        while not self._stopping:
            # The fault or the agent may refuse or end it at any time, and then it connects again.
            with suppress(SqlError, HarnessError), self._server.session(TRAFFIC, stream.name) as session:
                while not self._stopping and self._round(session, statements):
                    self._pause(stream)
            self._pause(stream)

    def _round(self, session: Session, statements: Sequence[str]) -> bool:
        """Whether it went well. After an error the connection is dropped, and its transaction with it."""
        reply = session.start(*statements, max_rows=0)
        while not self._stopping:
            with suppress(TimeoutError):
                return reply.exception(_POLL_SECONDS) is None
        return False

    def _pause(self, stream: Stream) -> None:
        with self._changed:
            if not self._stopping:
                self._changed.wait(stream.pause if self._busy else max(stream.pause, TRICKLE_SECONDS))


def _committed(server: Server, stream: Stream) -> list[str]:
    """Return the statements of a stream whose writes, if they make any, may be committed."""
    statements = tuple(server.split(stream.sql))
    workload = Workload(stream.name, (), statements, ("",) * len(statements))
    return [one.text for one in (statements if workload.commits else workload.autocommitted)]
