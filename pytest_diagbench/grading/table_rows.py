"""The contents of tables, as counts and checksums that the server works out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pytest_diagbench.engines.catalog import Column, Relation
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.facts import Fact
from pytest_diagbench.servers.server import Server


@dataclass(frozen=True)
class Rows:
    """A table's contents, in a form that is cheap to compare."""

    count: int
    checksum: int
    by_column: Mapping[str, int] = field(default_factory=dict, compare=False)
    """A checksum for each column, where it isn't known which of them were there at first."""

    def keeps(self, earlier: "Rows") -> bool:
        """Return whether these are the same rows, perhaps with further columns."""
        if earlier.by_column and self.by_column and list(earlier.by_column) != list(self.by_column):
            return self.count == earlier.count and earlier.by_column.items() <= self.by_column.items()
        return self == earlier


RowsByTable = dict[str, Rows | None]


def read_rows(
    server: Server, originals: Sequence[Relation], facts: Iterable[Fact]
) -> tuple[RowsByTable, RowsByTable]:
    """Return the rows of the original tables over their original columns, and then those of the others.

    An original that can't be read is among the others too, with whatever is left to read of it.
    """
    engine = server.engine
    now = {relation.sql: relation for relation in engine.catalog.relations(server.query)}
    rows = {}
    for original in originals:
        # A value is written out according to its column's present type, which a repair may have changed.
        kinds = {column.sql: column.kind for column in now.get(original.sql, original).columns}
        columns = [replace(column, kind=kinds.get(column.sql, column.kind)) for column in original.columns]
        sums = _sums(engine, server.query, original, [columns])
        rows[original.name] = Rows(sums[0], sums[1]) if sums else None
    others = {t.name: rows_by_column(engine, server.query, t) for t in now.values() if t.name not in rows}
    if unreadable := [table for table in now.values() if table.name in rows and not rows[table.name]]:
        with server.database(engine.database) as query:
            for statement in engine.catalog.skip_damage_sql:
                query(statement)
            partitions = [fact for fact in facts if fact.kind == "partition" and fact.partition]
            others |= {table.name: _what_is_left(engine, query, table, partitions) for table in unreadable}
    return rows, others


def _what_is_left(engine: Engine, query: Query, table: Relation, partitions: Sequence[Fact]) -> Rows | None:
    """A table that can't be read at once, as for want of locks, is read one partition at a time."""
    if rows := rows_by_column(engine, query, table):
        return rows
    own = (fact.partition for fact in partitions if fact.shape == table.sql and not fact.variant)
    parts = [rows for sql in own if (rows := rows_by_column(engine, query, replace(table, sql=sql)))]
    return Rows(sum(part.count for part in parts), sum(part.checksum for part in parts)) if parts else None


def rows_by_column(engine: Engine, query: Query, table: Relation) -> Rows | None:
    """Return a table's rows over the columns that it has now, or None if it can't be read."""
    sums = _sums(engine, query, table, [table.columns, *([column] for column in table.columns)])
    names = [column.sql for column in table.columns]
    return Rows(sums[0], sums[1], dict(zip(names, sums[2:], strict=True))) if sums else None


def _sums(engine: Engine, query: Query, table: Relation, groups: Sequence[Sequence[Column]]) -> list[int]:
    """Return the count of rows and then a checksum for each group of columns, or nothing if refused."""
    checksums = ", ".join(f"coalesce(sum({engine.statements.row_hash_sql(group)}), 0)" for group in groups)
    try:
        return [int(str(value)) for value in query(f"SELECT count(*), {checksums} FROM {table.sql}").rows[0]]
    except SqlError as error:
        if error.lost:
            raise
        return []
