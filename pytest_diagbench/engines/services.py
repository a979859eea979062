"""The role through which an engine serves a running application: its invariants and its budgets."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from pytest_diagbench.engines.connection import Query


@dataclass(frozen=True)
class SavedResult:
    """A table that is kept outside the server."""

    name: str
    columns: str
    """As in CREATE TABLE."""
    parts: Iterable[str]
    """Its rows, each part as it follows `INSERT INTO name`."""


class ServiceSupport(Protocol):
    """The SQL that on-call episodes need. Each `query` is on a connection of its own, as the harness."""

    opening_sql: tuple[str, ...]
    """Statements after which such a connection finds names as the application does, and leaves no trace."""
    json_type: str
    log_position_sql: str
    """A query whose last value grows by each byte of WAL or redo log."""
    data_size_script: str
    """Prints the kilobytes of the data folder, without the logs in it."""
    lock_holders_sql: str
    """A query for the id of each session that has any lock on a table."""

    def save(self, query: Query, name: str, sql: str) -> SavedResult:
        """Return what `sql` gives, to be the table `name` later."""

    def restored(self, query: Query, results: Iterable[SavedResult]) -> AbstractContextManager[None]:
        """Return a context in which `query` sees the `results` as tables."""

    def follow_counters(self, source: Query, target: Query) -> None:
        """Move a server's sequences past the rows that were copied to it from `source`."""
