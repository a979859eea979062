"""The record of every try of every request. It is a file on the host, so that memory doesn't grow with it."""

import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pytest_diagbench.engines.connection import Table

Status = Literal["acknowledged", "retried", "failed", "unknown"]


class Entry(NamedTuple):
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


class RequestJournal:
    """A file of entries, which two processes add to and any thread may read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.open("ab", buffering=0)
        self._lock = threading.Lock()

    def add(self, entry: Entry) -> None:
        """Append an entry."""
        with self._lock:
            self._file.write(json.dumps(entry).encode() + b"\n")

    def read(self, start: int = 0) -> Iterator[tuple[int, Entry]]:
        """Yield the whole entries from the byte `start` on, each with the byte after it."""
        with self.path.open("rb") as file:
            file.seek(start)
            for line in file:
                if line.endswith(b"\n"):
                    start += len(line)
                    yield start, Entry(*json.loads(line))

    def entries(self) -> Iterator[Entry]:
        """Yield every entry."""
        return (entry for _, entry in self.read())

    def close(self) -> None:
        """Close the file."""
        self._file.close()
