"""Putting rows back on PostgreSQL, as a logical replica would write them."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from pytest_diagbench.cases.psql import literal
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.postgres.tables import PostgresRowWriter
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.tables import ColumnDefinition
from pytest_diagbench.engines.undo import RowRestorer, Write

_WRITING = (
    "BEGIN",
    "SET LOCAL synchronous_commit = local",  # The fault may be that commits wait for a standby.
    "SET LOCAL track_counts = on",  # Vacuum must know of the dead rows.
    "SET LOCAL lock_timeout = '1s'",
    # A function in a check or an index may name others as the application finds them.
    "SET LOCAL search_path = pg_catalog, public",
)


class PostgresRowRestorer(RowRestorer):
    """PostgreSQL's `RowRestorer`."""

    reading_sql = ("SET lock_timeout = '50ms'", "SET track_counts = off")
    done_sql = ("RESET lock_timeout", "RESET track_counts")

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
    ) -> Iterator[None]:
        try:
            for statement in _WRITING:
                query(statement)
            if not with_triggers:
                query("SET LOCAL session_replication_role = replica")
            yield
        except BaseException:
            query("ROLLBACK")
            raise
        query("COMMIT")
