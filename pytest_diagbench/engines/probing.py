"""What it takes to try statements on a table as an account, see all that they did, and leave no trace."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import TypeAdapter

from pytest_diagbench.engines.connection import Query, SqlError, Table
from pytest_diagbench.engines.tables import TableDefinition


@dataclass(frozen=True)
class SchemaCode:
    """SQL that the server keeps, and runs or evaluates for others."""

    kind: Literal["routine", "view", "trigger", "policy", "rule", "partition", "job"]
    schema: str
    name: str
    table: str
    """The `TableDefinition.sql` of the table that it belongs to, if any."""
    text: str
    is_enabled: bool
    """False for a job that will never run."""


class ProbeSupport(Protocol):
    """The SQL behind a probe, and the meaning of the errors that it meets."""

    begin_sql: str
    observe_sql: tuple[str, ...]
    """Statements after which the harness's session sees what a probe would commit, or fails as it would."""
    can_undo_truncate: bool
    names_are_local: bool
    """Whether a bare name in a program means an object of the program's own schema."""

    def programs(self, query: Query) -> list[SchemaCode]:
        """Return the programs that are not the server's own, without disabled triggers."""

    def accounts(self, query: Query, table: TableDefinition) -> list[str]:
        """Return the logins that may use a table but not alter it. More may be among them."""

    def insertable(self, login: Query, table: TableDefinition) -> set[str]:
        """Return the quoted names of the columns that a login may give a value in an insert."""

    def impersonate_sql(self, login: Query) -> list[str]:
        """Return statements that make the harness's session act as a login does.

        Empty where it can't. The login's own session then acts, and the harness's watches it.
        """

    def written_tables_sql(self, session: int) -> str:
        """Return a query for each table that a session's open transaction has locked to write to it."""

    def undisturbed(self, query: Query) -> AbstractContextManager[None]:
        """Return a context in which a rollback undoes every write, and after which counters are as before."""

    def denied_object(self, error: SqlError, account: str) -> str | None:
        """Return the name of what a statement itself used without the right to, if that is the error."""

    def is_out_of_space(self, error: SqlError) -> bool:
        """Return whether a file could not grow, which the probes' own rows may have brought about."""

    def is_out_of_range(self, error: SqlError) -> bool:
        """Return whether an error only says that a type, the partitions or a view have no room for a row."""


_PROGRAMS = TypeAdapter(list[SchemaCode])


def programs_from(table: Table) -> list[SchemaCode]:
    """Return the programs in a result that has their fields in order."""
    return _PROGRAMS.validate_python(
        [dict(zip(SchemaCode.__annotations__, row, strict=True)) for row in table.rows]
    )
