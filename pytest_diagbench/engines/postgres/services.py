"""PostgreSQL's part in on-call episodes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from pytest_diagbench.cases.psql import literal
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.services import SavedResult, ServiceSupport


def _read(name: str) -> str:
    return resource("postgres", f"sql/services/{name}.sql")


class PostgresServiceSupport(ServiceSupport):
    """Saved results are temporary tables, and travel as arrays of their rows."""

    # As a replica, it sets off no event trigger.
    opening_sql = (
        "SET search_path = public",
        "SET session_replication_role = replica",
        "SET temp_buffers = '64MB'",
    )
    json_type = "jsonb"
    log_position_sql = "SELECT pg_current_wal_insert_lsn() - '0/0'"
    data_size_script = 'du -sk --apparent-size --exclude=pg_wal "$DB_ROOT/data"'
    lock_holders_sql = "SELECT DISTINCT pid FROM pg_locks WHERE locktype = 'relation'"

    def save(self, query: Query, name: str, sql: str) -> SavedResult:
        query(f"CREATE TEMPORARY TABLE diagbench_saved AS\n{sql}")
        columns = str(query(_read("saved_columns")).rows[0][0])
        parts = query(_read("saved_rows"))
        query("DROP TABLE pg_temp.diagbench_saved")
        if len(parts.rows) < parts.count:
            raise SqlError("", "the result is too large to remember: select fewer rows or columns")
        rows = (f'SELECT * FROM unnest({literal(str(part))}::pg_temp."{name}"[])' for (part,) in parts.rows)
        return SavedResult(f'"{name}"', columns, tuple(rows))

    @contextmanager
    def restored(self, query: Query, results: Iterable[SavedResult]) -> Iterator[None]:
        for one in results:
            query(f"DROP TABLE IF EXISTS pg_temp.{one.name}")
            query(f"CREATE TEMPORARY TABLE {one.name} ({one.columns})")
            for part in one.parts:
                query(f"INSERT INTO pg_temp.{one.name} {part}")
            query(f"ANALYZE pg_temp.{one.name}")
        yield  # They go with the connection.

    def follow_counters(self, source: Query, target: Query) -> None:
        for (statement,) in (*source(_read("sequence_positions")).rows, *target(_read("past_keys")).rows):
            with suppress(SqlError):  # Only one of them has it.
                target(str(statement))
