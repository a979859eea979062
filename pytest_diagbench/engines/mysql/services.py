"""MySQL's part in on-call episodes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.services import SavedResult, ServiceSupport

_ROWS_A_PART = 1000


class MysqlServiceSupport(ServiceSupport):
    """Saved results come back as ordinary tables, since a query can name a temporary one only once."""

    # At a higher level, CREATE TABLE ... SELECT would lock what it reads.
    opening_sql = (
        "SET sql_log_bin = OFF, transaction_isolation = 'READ-COMMITTED', group_concat_max_len = 1073741824",
        "SET sql_require_primary_key = OFF, sql_generate_invisible_primary_key = OFF",
        "SET join_buffer_size = 33554432, tmp_table_size = 268435456",
    )
    json_type = "json"
    log_position_sql = "SHOW GLOBAL STATUS LIKE 'Innodb_redo_log_current_lsn'"
    data_size_script = "du -sk --apparent-size --exclude={'#innodb_*','binlog.*','undo_*'} \"$DB_ROOT/data\""
    lock_holders_sql = (
        "SELECT DISTINCT processlist_id FROM performance_schema.metadata_locks "
        "JOIN performance_schema.threads ON thread_id = owner_thread_id "
        "WHERE object_type IN ('TABLE', 'GLOBAL')"
    )

    def save(self, query: Query, name: str, sql: str) -> SavedResult:
        query(f"CREATE TEMPORARY TABLE diagbench_saved AS\n{sql}")
        columns = {
            "`{}`".format(str(row[0]).replace("`", "``")): str(row[1])
            for row in query("SHOW COLUMNS FROM diagbench_saved").rows
        }
        values = ", ".join(
            f"CONCAT('UNHEX(', QUOTE(HEX({one})), ')')"
            if re.search("binary|blob", type_)
            else f"CONVERT(QUOTE({one}) USING utf8mb4)"
            for one, type_ in columns.items()
        )
        parts = query(
            f"SELECT GROUP_CONCAT(line) FROM (SELECT CONCAT('(', CONCAT_WS(',', {values}), ')') AS line, "
            f"ROW_NUMBER() OVER () DIV {_ROWS_A_PART} AS part FROM diagbench_saved) AS numbered GROUP BY part"
        )
        query("DROP TEMPORARY TABLE diagbench_saved")
        if len(parts.rows) < parts.count:
            raise SqlError("", "the result is too large to remember: select fewer rows or columns")
        definitions = ", ".join(f"{one} {type_}" for one, type_ in columns.items())
        return SavedResult(f"`{name}`", definitions, tuple(f"VALUES {part}" for (part,) in parts.rows))

    @contextmanager
    def restored(self, query: Query, results: Iterable[SavedResult]) -> Iterator[None]:
        query("SET GLOBAL super_read_only = OFF")
        with ExitStack() as stack:
            for one in results:
                query(drop := f"DROP TABLE IF EXISTS {one.name}")
                query(f"CREATE TABLE {one.name} ({one.columns}) ENGINE = InnoDB STATS_PERSISTENT = 0")
                stack.callback(query, drop)
                for part in one.parts:
                    query(f"INSERT INTO {one.name} {part}")
            yield

    def follow_counters(self, source: Query, target: Query) -> None:
        """AUTO_INCREMENT follows by itself."""
