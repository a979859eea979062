"""What a workload has written by the time that it rolls back."""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_diagbench.cases.schema import APP
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.catalog import Column, Relation
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session
from pytest_diagbench.workload.script import Pass, Workload, run_pass

Sums = tuple[int, ...]
Effect = dict[str, Sums]
"""By table: the change in its row count and checksum, then 1 for each loose column that changed."""


@dataclass(frozen=True)
class WatchedTable:
    """A table whose changes are compared.

    A loose column, such as a timestamp or a generated id, differs from run to run. Of it, only whether it
    was written is compared.
    """

    relation: Relation
    loose: tuple[Column, ...]

    def sums_sql(self, server: Server) -> str:
        """Return a query for the table's row count, its checksum, and one for each loose column."""
        exact = [column for column in self.relation.columns if column not in self.loose]
        hashes = [
            server.engine.statements.row_hash_sql(group)
            for group in [exact, *([column] for column in self.loose)]
        ]
        sums = ", ".join(f"coalesce(sum({expression}), 0)" for expression in hashes)
        return f"SELECT count(*), {sums} FROM {self.relation.sql}"


def tables_to_watch(control: Server, workload: Workload, relations: Sequence[Relation]) -> list[WatchedTable]:
    """Run the original twice on a sound server, to learn which columns never come out the same."""
    if not any(statement.is_rollback for statement in workload.statements):
        return []
    everything = [
        WatchedTable(relation, relation.columns) for relation in relations if _is_readable(control, relation)
    ]
    first, second = (_changes(control, workload, everything)[1] for _ in range(2))
    watched = []
    for relation in (table.relation for table in everything):
        unsteady = {
            column
            for one, other in zip(first, second, strict=False)
            if relation.name in one and relation.name in other
            for column, a, b in zip(
                relation.columns, one[relation.name][2:], other[relation.name][2:], strict=True
            )
            if a != b
        }
        watched.append(
            WatchedTable(relation, tuple(c for c in relation.columns if c.is_temporal or c in unsteady))
        )
    return watched


def run_with_effects(
    server: Server, workload: Workload, watched: Sequence[WatchedTable]
) -> tuple[Pass, list[Effect]]:
    """Run the workload, and return what it had written before each rollback."""
    run, changes = _changes(server, workload, watched)
    return run, [
        {table: (*sums[:2], *(int(total != 0) for total in sums[2:])) for table, sums in change.items()}
        for change in changes
    ]


def _changes(
    server: Server, workload: Workload, watched: Sequence[WatchedTable]
) -> tuple[Pass, list[Effect]]:
    start: dict[str, Sums] = {}
    changes: list[Effect] = []

    def read(session: Session) -> dict[str, Sums]:
        rows = {table.relation.name: session.run(table.sums_sql(server)).rows[0] for table in watched}
        return {name: tuple(int(str(value)) for value in row) for name, row in rows.items()}

    def before(session: Session, statement: Statement) -> None:
        if statement is workload.statements[0]:
            start.update(read(session))
        if statement.is_rollback:
            now = read(session)
            change = {t: tuple(map(int.__sub__, now[t], start[t])) for t in now if now[t] != start[t]}
            changes.extend([change] if change else [])

    return run_pass(server, workload, before=before), changes


def _is_readable(server: Server, relation: Relation) -> bool:
    try:
        with server.session(APP) as session:
            session.run(f"SELECT * FROM {relation.sql} LIMIT 0")
    except SqlError:
        return False
    return True
