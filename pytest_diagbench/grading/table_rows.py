"""The contents of tables, as counts and checksums that the server works out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pytest_diagbench.engines.catalog import Column, LastingRows, Relation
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
    steady: int | None = field(default=None, compare=False)
    """A checksum without the values that differ each time the reference fix runs, if there are any."""

    def matches(self, other: "Rows | None") -> bool:
        """Return whether these are the same rows, but for the volatile values of a repair."""
        if other is None or self.steady is None:
            return self == other
        return self == other or (self.count, self.steady) == (other.count, other.steady)

    def keeps(self, earlier: "Rows") -> bool:
        """Return whether these are the same rows, perhaps with further columns."""
        if earlier.by_column and self.by_column and list(earlier.by_column) != list(self.by_column):
            return self.count == earlier.count and earlier.by_column.items() <= self.by_column.items()
        return self == earlier


RowsByTable = dict[str, Rows | None]
_BUCKETS = 4096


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
        if original.lasting:
            rows[original.name] = _lasting_rows(server, replace(original, columns=tuple(columns)))
            continue
        sums = _sums(engine, server.query, original, [columns])
        steady = _steady_sum(server, replace(original, columns=tuple(columns))) if sums else None
        rows[original.name] = Rows(sums[0], sums[1], steady=steady) if sums else None
    others = {t.name: rows_by_column(engine, server.query, t) for t in now.values() if t.name not in rows}
    if unreadable := [table for table in now.values() if table.name in rows and not rows[table.name]]:
        with server.database(engine.database) as query:
            for statement in engine.catalog.skip_damage_sql:
                query(statement)
            partitions = [fact for fact in facts if fact.kind == "partition" and fact.partition]
            others |= {table.name: _what_is_left(engine, query, table, partitions) for table in unreadable}
    return rows, others


def read_lasting(server: Server, table: Relation, lasting: LastingRows) -> Rows | None:
    """Return the `lasting` part of a table, or None if it can't be read or has lost any column."""
    names = ", ".join(column.sql for column in table.columns)
    part = replace(table, sql=f"(SELECT {names} FROM {table.sql} WHERE {lasting.where}) AS part")
    columns = [column for column in table.columns if column.sql in lasting.columns] or table.columns
    sums = _sums(server.engine, server.query, part, [columns])
    return Rows(sums[0], sums[1]) if sums else None


def _lasting_rows(server: Server, table: Relation) -> Rows | None:
    """Where the application has added rows among the old ones, all that can be told is that none is short."""
    lasting = table.lasting or LastingRows()
    rows = read_lasting(server, table, lasting)
    return Rows(lasting.count, lasting.checksum) if rows and rows.count > lasting.count else rows


def with_volatility(table: Relation, one: Server, other: Server) -> Relation:
    """Return a table with the columns and rows in which two servers differ, after the same fix on both."""
    ours, theirs = (rows_by_column(server.engine, server.query, table) for server in (one, other))
    if not (ours and theirs) or ours.count != theirs.count:
        return table
    volatile = tuple(name for name, checksum in ours.by_column.items() if checksum != theirs.by_column[name])
    if not volatile:
        return table
    table = replace(table, volatile_columns=volatile)
    whole, steady = _hashes_sql(one.engine, table)
    sql = f"SELECT mod({steady}, {_BUCKETS}), sum({whole}) FROM {table.sql} GROUP BY 1"
    odd = set(one.query(sql).rows) ^ set(other.query(sql).rows)
    return replace(table, volatile_buckets=tuple(sorted({int(str(bucket)) for bucket, _ in odd})))


def _hashes_sql(engine: Engine, table: Relation) -> tuple[str, str]:
    """A hash of a whole row, and one of its columns that aren't volatile."""
    row_hash = engine.statements.row_hash_sql
    steady = [column for column in table.columns if column.sql not in table.volatile_columns]
    return row_hash(table.columns), f"({row_hash(steady)})" if steady else "(0 + 0)"


def _steady_sum(server: Server, table: Relation) -> int | None:
    """A volatile value only has to be there. In the other rows its column counts in full."""
    if not table.volatile_buckets:
        return None
    whole, steady = _hashes_sql(server.engine, table)
    is_volatile = f"mod({steady}, {_BUCKETS}) IN ({', '.join(map(str, table.volatile_buckets))})"
    counts = (f"count({column})" for column in table.volatile_columns)
    terms = " + ".join([f"coalesce(sum(CASE WHEN {is_volatile} THEN {steady} ELSE {whole} END), 0)", *counts])
    return int(str(server.query(f"SELECT {terms} FROM {table.sql}").rows[0][0]))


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
