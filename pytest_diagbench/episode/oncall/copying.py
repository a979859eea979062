"""Giving a control server the rows of a graded one, which its own traffic has made different."""

import json
from collections.abc import Collection
from contextlib import suppress

from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.servers.server import Server

_KEYS_A_BUCKET = 256
_HASH_BUCKETS = 1024
_BUCKETS_A_READ = 400
_ROWS_AN_INSERT = 500


def copy_rows(source: Server, target: Server, unchanged: Collection[str]) -> set[str]:
    """Make the tables that both servers have alike, but for those `unchanged`. Return any that aren't."""
    engine = target.engine
    theirs, ours = (engine.rows.definitions(server.query) for server in (source, target))
    names = engine.undo.sources(source.query).items() & engine.undo.sources(target.query).items()
    failed = set()
    for sql, name in sorted(names):
        if sql in ours and sql in theirs and sql not in unchanged:
            try:
                _copy(engine, source.query, target.query, ours[sql], theirs[sql], name)
            except SqlError:
                failed.add(sql)
    engine.services.follow_counters(source.query, target.query)
    for server in (source, target) if engine.programs.refreshes_sql else ():
        for (view,) in target.query(engine.programs.refreshes_sql).rows:
            with suppress(SqlError):
                server.query(f"REFRESH MATERIALIZED VIEW {view}")
    return failed


def _copy(
    engine: Engine, source: Query, target: Query, table: TableDefinition, theirs: TableDefinition, name: str
) -> None:
    undo, columns = engine.undo, table.writable
    key = [table.columns[one] for one in table.identity] or columns
    # New and busy rows are mostly near one another.
    if table.identity and key[0].kind == theirs.columns.get(key[0].sql, key[0]).kind == "number":
        bucket = f"floor({key[0].sql} / {_KEYS_A_BUCKET})"
    else:
        bucket = f"abs(mod({undo.checksum_sql(key)}, {_HASH_BUCKETS}))"
    sums = f"SELECT {bucket}, count(*), sum({undo.checksum_sql(columns)}) FROM {name} GROUP BY 1"
    odd = sorted({str(row[0]) for row in set(source(sums).rows) ^ set(target(sums).rows)})
    if not odd:
        return
    texts, names = [undo.text_sql(one) for one in columns], [one.sql for one in columns]
    with undo.writing(target, table.sql, ("DELETE", "INSERT"), with_triggers=False):
        target(f"DELETE FROM {name} WHERE {bucket} IN ({', '.join(odd)})")
        for at in range(0, len(odd), _BUCKETS_A_READ):
            where = f"{bucket} IN ({', '.join(odd[at : at + _BUCKETS_A_READ])})"
            read = source(undo.lines_sql(name, texts, bucket, where))
            if len(read.rows) < read.count:
                raise SqlError("", f"the rows of {table.name} are too large to copy")
            lines = [line for _, text in read.rows for line in str(text).split("\n")]
            for first in range(0, len(lines), _ROWS_AN_INSERT):
                some = lines[first : first + _ROWS_AN_INSERT]
                target(
                    engine.rows.insert_sql(
                        table, [dict(zip(names, json.loads(one), strict=True)) for one in some]
                    )
                )
