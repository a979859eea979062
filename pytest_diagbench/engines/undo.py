"""What it takes to read whole tables, and to put rows back without setting anything off."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from typing import Literal, Protocol

from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.tables import ColumnDefinition

Write = Literal["INSERT", "UPDATE", "DELETE"]


class RowRestorer(Protocol):
    """The means to take back a workload's commits, on the harness's own connection."""

    reading_sql: tuple[str, ...]
    """Statements after which the session hardly waits for a lock, and its reads show in no statistics."""
    done_sql: tuple[str, ...]
    """Statements that undo those."""
    marks_sql: str
    """A query for each session's id, its account, a mark that its commits change, and all logins so far."""
    locking_sql: str
    """The clause by which a query locks its rows as an update would."""

    def sources(self, query: Query) -> Mapping[str, str]:
        """Return how to name each table's own rows in a statement, by its SQL. No row is in two of them."""

    def text_sql(self, column: ColumnDefinition) -> str:
        """Return an expression for a value as text, from which `RowWriter.literal_sql` gives it exactly."""

    def checksum_sql(self, columns: Collection[ColumnDefinition]) -> str:
        """Return an integer expression that is quick to work out, and changes when any of the values does."""

    def string_sql(self, text: str) -> str:
        """Return a constant that equals `text_sql` of a value with this text."""

    def lines_sql(self, source: str, texts: Collection[str], bucket: str, where: str) -> str:
        """Return a query for a `bucket`, and lines that each hold one row's `texts` as a JSON array."""

    def delete_one_sql(self, source: str, where: str) -> str:
        """Return a statement that deletes one of the rows that meet a condition."""

    def writing(
        self, query: Query, table: str, writes: Collection[Write], *, with_triggers: bool
    ) -> AbstractContextManager[bool]:
        """Return a transaction for `writes` to a table. Without triggers, it checks no foreign key.

        It yields whether triggers may fire. If so, its reads all have one snapshot, to show what they did.
        """
