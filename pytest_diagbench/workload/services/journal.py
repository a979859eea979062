"""The record of every try of every request. It is a file on the host, so that memory doesn't grow with it."""

import fcntl
import io
import json
import os
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Literal, NamedTuple

from pytest_diagbench.engines.connection import Table

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

Status = Literal["acknowledged", "retried", "failed", "unknown"]


class JournalEntry(NamedTuple):
    """One try of a request, or one run of a job. A `retried` one failed, and is tried once more."""

    number: int
    """Rises with each try. Within a service, that is the order of the commits."""
    at: float
    """When it ended, in seconds since the epoch."""
    name: str
    """The endpoint's or the job's."""
    token: str
    """Empty for a job."""
    params: Mapping[str, int]
    status: Status
    seconds: float
    """Since it was due."""
    late: float = 0.0
    """The part of those before it was sent."""
    error: str = ""
    sent: Sequence[str] = ()
    """The rows that it sent out, each as a JSON object."""


def as_sent(table: Table) -> list[str]:
    """Return a result's rows as an entry holds them."""
    return [json.dumps(dict(zip(table.columns, row, strict=True)), default=str) for row in table.rows]


class _Reader(io.RawIOBase):
    """Reads a file from a position of its own, and leaves alone the one that the writers share."""

    def __init__(self, descriptor: int, position: int) -> None:
        self._descriptor, self._position = descriptor, position

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = os.pread(self._descriptor, len(view), self._position)
        view[: len(data)] = data
        self._position += len(data)
        return len(data)


class RequestJournal:
    """A file of entries, which two processes add to and any thread may read.

    It has no name, since it tells which writes were acknowledged, and an agent may be a program on this host.
    """

    def __init__(self, inherited: int | None = None) -> None:
        """Begin a journal, or join the one whose descriptor this process has `inherited`."""
        self._file: IO[bytes] = (
            tempfile.TemporaryFile(buffering=0) if inherited is None else os.fdopen(inherited, "ab", 0)  # noqa: SIM115
        )
        self.descriptor = self._file.fileno()
        fcntl.fcntl(self.descriptor, fcntl.F_SETFL, os.O_APPEND)
        self._lock = threading.Lock()

    def add(self, entry: JournalEntry) -> None:
        """Append an entry."""
        with self._lock:
            self._file.write(json.dumps(entry).encode() + b"\n")

    def read(self, start: int = 0) -> Iterator[tuple[int, JournalEntry]]:
        """Yield the whole entries from the byte `start` on, each with the byte after it."""
        with io.BufferedReader(_Reader(self._file.fileno(), start)) as file:
            for line in file:
                if line.endswith(b"\n"):
                    start += len(line)
                    yield start, JournalEntry(*json.loads(line))

    def entries(self) -> Iterator[JournalEntry]:
        """Yield every entry."""
        return (entry for _, entry in self.read())

    def close(self) -> None:
        """Close the file."""
        self._file.close()
