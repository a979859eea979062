"""Reporting the statements that pass through one connection, without ever disturbing it."""

import threading
from collections.abc import Callable, Iterable

from pytest_diagbench.engines.wire import SeenStatement, WireReader

StatementSink = Callable[[SeenStatement], None]


class StatementTap:
    """Feeds a `WireReader` from the two threads that copy a connection's bytes."""

    def __init__(self, reader: WireReader, sink: StatementSink) -> None:
        self._reader: WireReader | None = reader
        self._sink = sink
        self._lock = threading.Lock()

    def from_client(self, chunk: bytes) -> None:
        """Read bytes before they go on to the server."""
        self._read(lambda reader: reader.from_client(chunk))

    def from_server(self, chunk: bytes) -> None:
        """Read bytes before they go on to the client, which thus can't act on an unreported outcome."""
        self._read(lambda reader: reader.from_server(chunk))

    def close(self) -> None:
        """Report the statements that have had no answer, and nothing afterwards."""
        self._read(lambda reader: reader.unanswered(), is_last=True)

    def _read(
        self, step: Callable[[WireReader], Iterable[SeenStatement] | None], *, is_last: bool = False
    ) -> None:
        with self._lock:
            try:
                for statement in (step(self._reader) if self._reader else None) or ():
                    self._sink(statement)
            except Exception as error:  # A client may send anything, and the server is the one to object.
                is_last = True
                self._sink(SeenStatement("", "", error=f"the rest of this connection is unreadable: {error}"))
            if is_last:
                self._reader = None
