"""Counting what PostgreSQL does."""

from collections.abc import Iterator
from contextlib import contextmanager

from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.costs import CostCounter, CounterReading, Counts
from pytest_diagbench.engines.resources import resource

# Both count a statement's buffers, and the databases' counters its planning too.
_LEAST_SHARE = 0.9


def _read(name: str) -> str:
    return resource("postgres", f"sql/costs/{name}.sql")


class PostgresCostCounter(CostCounter):
    """`pg_stat_database` and the WAL's position, checked against `pg_stat_statements`."""

    weights = Counts(buffers=0.51, log_bytes=0.0052, temp_bytes=0.0025, rows=0.064)
    flush_sql = "SELECT pg_catalog.pg_stat_force_next_flush()"
    pending_work_sql = _read("pending_work")
    unsafe_tables_sql = _read("unsafe_tables")
    read_committed_sql = "SET default_transaction_isolation = 'read committed'"

    def level(self, query: Query, new_tables: list[str]) -> None:
        query("ALTER SYSTEM SET autovacuum = off")
        # Which write logs a page's image depends on the last checkpoint, and on what touched the page since.
        query("ALTER SYSTEM SET full_page_writes = off")
        query("SELECT pg_reload_conf()")
        # Not ANALYZE for all, since its sample is random.
        tables = [str(name) for (name,) in query(_read("tables")).rows]
        for statement in (f"VACUUM {', '.join(tables)}", *(f"ANALYZE {table}" for table in new_tables)):
            query(statement)
        # A plan that rests on statistics which were erased would last only until the next ANALYZE.
        for (columns,) in query(_read("without_statistics")).rows:
            query(f"ANALYZE {columns}")

    @contextmanager
    def counting(self, query: Query, other: Query) -> Iterator[None]:
        for one in (query, other):
            one("SET track_counts = off")
            one(self.flush_sql)
        yield

    def read(self, query: Query) -> CounterReading:
        *totals, second, reset_at = query(_read("totals")).rows[0]
        return CounterReading(Counts(*(float(str(one)) for one in totals)), float(str(second)), str(reset_at))

    def used(self, before: CounterReading, after: CounterReading) -> Counts | None:
        used, by_statements = after.totals.plus(before.totals, -1), after.second - before.second
        is_whole = after.reset_at == before.reset_at and used.buffers >= _LEAST_SHARE * by_statements
        return used if is_whole and min(*used, by_statements) >= 0 else None

    def size(self, query: Query) -> int:
        return int(str(query(_read("size")).rows[0][0]))
