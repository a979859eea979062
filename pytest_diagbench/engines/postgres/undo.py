"""Putting rows back on PostgreSQL, as a logical replica would write them."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from pytest_diagbench.cases.psql import literal
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.postgres.tables import PostgresRowWriter
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.tables import ColumnDefinition
from pytest_diagbench.engines.undo import RowRestorer, Write

_WRITING = (
    "SET LOCAL synchronous_commit = local",  # The fault may be that commits wait for a standby.
    "SET LOCAL track_counts = on",  # Vacuum must know of the dead rows.
    "SET LOCAL lock_timeout = '1s'",
    # A function in a check or an index may name others as the application finds them.
    "SET LOCAL search_path = pg_catalog, public",
)
_FIRES_ON_A_REPLICA = "SELECT 1 FROM pg_trigger WHERE tgenabled IN ('A', 'R') LIMIT 1"


class PostgresRowRestorer(RowRestorer):
    """PostgreSQL's `RowRestorer`."""

    reading_sql = ("SET lock_timeout = '50ms'", "SET track_counts = off")
    done_sql = ("RESET lock_timeout", "RESET track_counts")
    marks_sql = resource("postgres", "sql/transaction_marks.sql")
    locking_sql = "FOR NO KEY UPDATE"

    def sources(self, query: Query) -> Mapping[str, str]:
        return {str(sql): str(source) for sql, source in query(resource("postgres", "sql/sources.sql")).rows}

    def text_sql(self, column: ColumnDefinition) -> str:
        return f'{PostgresRowWriter().text_sql(column)} COLLATE "C"'

    def checksum_sql(self, columns: Collection[ColumnDefinition]) -> str:
        names = ", ".join(column.sql for column in columns)
        return f'hashtextextended(ROW({names})::text COLLATE "C", 0)'

    def string_sql(self, text: str) -> str:
        return literal(text)

    def lines_sql(self, source: str, texts: Collection[str], bucket: str, where: str) -> str:
        line = f"to_json(ARRAY[{', '.join(texts)}])::text"
        return f"SELECT {bucket}, string_agg({line}, chr(10)) FROM {source} WHERE {where} GROUP BY 1"

    def delete_one_sql(self, source: str, where: str) -> str:
        one = f"SELECT tableoid, ctid FROM {source} WHERE {where} LIMIT 1"
        return f"DELETE FROM {source} WHERE (tableoid, ctid) = ({one})"

    @contextmanager
    def writing(
        self, query: Query, table: str, writes: Collection[Write], *, with_triggers: bool
    ) -> Iterator[bool]:
        may_fire = with_triggers or bool(query(_FIRES_ON_A_REPLICA).rows)
        try:
            query("BEGIN ISOLATION LEVEL REPEATABLE READ" if may_fire else "BEGIN")
            for statement in _WRITING:
                query(statement)
            if not with_triggers:
                query("SET LOCAL session_replication_role = replica")
            if may_fire:
                _keep_writers_off(query, table)
            yield may_fire
        except BaseException:
            query("ROLLBACK")
            raise
        query("COMMIT")


def _keep_writers_off(query: Query, table: str) -> None:
    """Lock a table before the snapshot is taken, since a row that changed after it could not be written."""
    query("SAVEPOINT locking")
    try:
        query(f"LOCK TABLE {table} IN SHARE ROW EXCLUSIVE MODE")
    except SqlError as error:  # An open transaction holds it, but maybe none of our rows.
        if error.lost:
            raise
        query("ROLLBACK TO locking")
