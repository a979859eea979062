"""What a database holds, as an author needs to know it: row counts, ranges and skew."""

from collections.abc import Iterator
from contextlib import suppress

from pytest_diagbench.clipping import clip
from pytest_diagbench.engines.catalog import Column, Relation
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.tools.rendering import MAX_OBSERVATION, capped
from pytest_diagbench.servers.server import Server

_MOST_GROUPED_ROWS = 1_000_000
_FEW_VALUES = 8
_REPEATS = 3
"""Text is quoted only where its values repeat this often, as states do and people's names don't."""
_SKEW = 10
_LONGEST_VALUE = 60


def describe_database(server: Server) -> str:
    """Return its name, its schema, each table's row count and each column's range, in a bounded length."""
    schema = "\n".join(str(row[0]) for row in server.query(server.engine.telemetry.schema_sql).rows)
    counts = {
        table: int(str(server.query(f"SELECT count(*) FROM {table.sql}").rows[0][0]))
        for table in server.engine.catalog.relations(server.query)
    }
    largest_first = sorted(counts, key=lambda table: -counts[table])
    rows = ", ".join(f"{table.name} {counts[table]:,}" for table in largest_first)
    ranges: list[str] = []
    for table in filter(counts.get, largest_first):
        if sum(map(len, ranges)) > MAX_OBSERVATION:
            ranges.append("Those of the smaller tables are left out.")
            break
        ranges += _ranges(server, table, counts[table])
    parts = [
        f"The database is `{server.engine.database}`.",
        capped(schema),
        rows and capped(f"Rows: {rows}"),
        "\n".join(["Values:", *ranges]) * bool(ranges),
    ]
    return "\n\n".join(filter(None, parts))


def _ranges(server: Server, table: Relation, rows: int) -> Iterator[str]:
    for column in table.columns:
        if column.kind != "other":  # It may have no order, as JSON has none.
            with suppress(SqlError):  # A query that takes too long costs only its line.
                if facts := list(_facts(server, table, column, rows)):
                    yield f"{table.name}.{column.sql}: {', '.join(facts)}"


def _facts(server: Server, table: Relation, column: Column, rows: int) -> Iterator[str]:
    has_range = column.kind not in ("text", "boolean")
    if rows > _MOST_GROUPED_ROWS:
        if has_range:
            ends = server.query(f"SELECT min({column.sql}), max({column.sql}) FROM {table.sql}").rows[0]
            yield "{} to {}".format(*map(_shown, ends))
        return
    groups = (
        f"(SELECT {column.sql} AS v, count(*) AS n FROM {table.sql} WHERE {column.sql} IS NOT NULL "
        "GROUP BY 1) AS g"
    )
    summary = server.query(f"SELECT count(*), sum(n), max(n){', min(v), max(v)' * has_range} FROM {groups}")
    distinct, filled, most = (int(str(number or 0)) for number in summary.rows[0][:3])
    if has_range and filled:
        yield "{} to {}".format(*map(_shown, summary.rows[0][3:]))
    yield f"{distinct:,} distinct"
    if filled < rows:
        yield f"{rows - filled:,} null"
    is_few = 0 < distinct <= _FEW_VALUES and filled >= _REPEATS * distinct
    if is_few or most * distinct > _SKEW * filled:
        top = server.query(
            f"SELECT v, n FROM {groups} ORDER BY n DESC, v LIMIT {_FEW_VALUES if is_few else 1}"
        )
        yield "commonest " + ", ".join(f"{_shown(value)} ({int(str(n)):,} rows)" for value, n in top.rows)


def _shown(value: object) -> str:
    return " ".join(clip(str(value), _LONGEST_VALUE).split())
