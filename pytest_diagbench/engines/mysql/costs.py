"""Counting what MySQL does."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.costs import CostCounter, CounterReading, Counts
from pytest_diagbench.engines.resources import resource

_PURGE_SECONDS = 5.0
_LOOK_SECONDS = 0.05


def _read(name: str) -> str:
    return resource("mysql", f"sql/costs/{name}.sql")


class MysqlCostCounter(CostCounter):
    """InnoDB's global counters, which nothing resets, and the handlers' for rows that it doesn't count."""

    weights = Counts(buffers=1.4, log_bytes=0.015, temp_bytes=0.0013, rows=0.14)
    flush_sql = pending_work_sql = ""
    unsafe_tables_sql = _read("unsafe_tables")
    read_committed_sql = "SET transaction_isolation = 'READ-COMMITTED'"

    def level(self, query: Query, new_tables: list[str]) -> None:
        query("SET GLOBAL innodb_stats_auto_recalc = OFF, GLOBAL innodb_purge_rseg_truncate_frequency = 1")
        for table in new_tables:
            query(f"ANALYZE TABLE {table}")

    @contextmanager
    def counting(self, query: Query, other: Query) -> Iterator[None]:
        """Purge runs when it likes, so it is let finish, and then stopped, as for an export."""
        deadline = time.monotonic() + _PURGE_SECONDS
        while query(_read("history_length")).rows[0][0] and time.monotonic() < deadline:
            time.sleep(_LOOK_SECONDS)
        other("FLUSH LOCAL TABLES sys.sys_config FOR EXPORT")
        try:
            yield
        finally:
            other("UNLOCK TABLES")

    def read(self, query: Query) -> CounterReading:
        *totals, second = query(_read("totals")).rows[0]
        return CounterReading(Counts(*(float(str(one)) for one in totals)), float(str(second)))

    def used(self, before: CounterReading, after: CounterReading) -> Counts | None:
        used = after.totals.plus(before.totals, -1)
        return used._replace(rows=max(used.rows, after.second - before.second)) if min(used) >= 0 else None

    def size(self, query: Query) -> int:
        tables = [str(name) for (name,) in query(_read("tables")).rows]
        query(f"ANALYZE TABLE {', '.join(tables)}")
        return int(str(query(_read("size")).rows[0][0]))
