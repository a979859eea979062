"""The role through which an engine counts what a running application costs."""

from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from pytest_diagbench.engines.connection import Query


class Counts(NamedTuple):
    """What a server has done, or what each unit of that weighs."""

    buffers: float = 0.0
    log_bytes: float = 0.0
    temp_bytes: float = 0.0
    rows: float = 0.0

    def plus(self, other: "Counts", times: float = 1.0) -> "Counts":
        """Return the sum of these and so many `times` the `other`."""
        return Counts(*(ours + times * theirs for ours, theirs in zip(self, other, strict=True)))

    def weighed(self, weights: "Counts") -> float:
        """Return the cost, in microseconds of the processor that the weights were fitted on."""
        return sum(count * weight for count, weight in zip(self, weights, strict=True))


class CounterReading(NamedTuple):
    """Running totals, with a second count of some of them by which a gap in the first would show."""

    totals: Counts
    second: float
    reset_at: str = ""


class CostCounter(Protocol):
    """The counters of all that a server does, for any account. `query` is a connection of its own."""

    weights: Counts
    flush_sql: str
    """A statement after which a session's work so far is in the counters. Empty if it is at once."""
    pending_work_sql: str
    """A statement that does what indexes have put off for the server's upkeep. It may be empty."""
    unsafe_tables_sql: str
    """A query for the tables whose rows wouldn't survive a crash, or whose reads or size aren't counted."""
    read_committed_sql: str

    def level(self, query: Query, new_tables: list[str]) -> None:
        """Do the upkeep that the server would in time, and then switch it off for good."""

    def counting(self, query: Query, other: Query) -> AbstractContextManager[None]:
        """Return a context in which the harness and the background add nothing. It keeps `other` busy."""

    def read(self, query: Query) -> CounterReading:
        """Return the running totals."""

    def used(self, before: CounterReading, after: CounterReading) -> Counts | None:
        """Return what was done between two readings, or None if the counters were reset or are off."""

    def size(self, query: Query) -> int:
        """Return the bytes in all tables and indexes. This may change the planner's statistics."""
