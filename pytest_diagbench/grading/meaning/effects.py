"""What a session has written, read from inside its own transaction."""

from collections.abc import Sequence
from contextlib import suppress

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.programs import ProgramRunner
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.grading.meaning.answers import SECONDS, Answer, Sums
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session

Totals = dict[str, dict[str, int]]
"""The `Sums` of each table, or their change, by the table's name."""

WRITES = "writes to "


class WrittenTables:
    """The tables that some code may write."""

    def __init__(self, runner: ProgramRunner, tables: Sequence[TableDefinition]) -> None:
        self.tables, self._runner = tables, runner
        self._sums = [Sums.of(runner, list(table.columns.values()), is_table=True) for table in tables]
        self._lent: set[Server] = set()

    def prepare(self, server: Server) -> None:
        """Let the application read the tables on a server, which it may have no right to."""
        if self.tables and server not in self._lent:
            self._lent.add(server)
            for statement in self._runner.lend_sql([table.sql for table in self.tables]):
                with suppress(SqlError):  # If it matters, the read fails and says so.
                    server.query(statement)

    def read(self, session: Session) -> Totals:
        """Return the tables' sums as a session sees them."""
        return {
            table.name: sums.read(
                session.run(self._runner.lent_sql([*sums.numbers.values()], table.sql)).rows[0]
            )
            for table, sums in zip(self.tables, self._sums, strict=True)
        }

    def since(self, start: Totals, session: Session) -> Totals:
        """Return the change in each table that has changed."""
        return {
            name: {aspect: value - start[name][aspect] for aspect, value in now.items()}
            for name, now in self.read(session).items()
            if now != start[name]
        }

    def add(self, answer: Answer, moments: dict[str, Totals]) -> None:
        """Add to an answer what had been written at each of some named moments."""
        for table in self.tables:
            topic = WRITES + table.name
            changes = {
                moment: change[table.name] for moment, change in moments.items() if table.name in change
            }
            answer.parts[topic, "moments"] = tuple(sorted(changes))
            for moment, change in changes.items():
                for aspect, value in change.items():
                    answer.parts[topic, f"{aspect} at {moment}"] = value
                    if not aspect.startswith(SECONDS):  # A time can move within one second.
                        answer.parts[topic, f"whether {aspect} at {moment}"] = bool(value)
