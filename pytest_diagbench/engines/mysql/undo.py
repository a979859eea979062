"""Putting rows back on MySQL, where the only way past a trigger is to drop it for the while."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.tables import ColumnDefinition, RowWriter
from pytest_diagbench.engines.undo import RowRestorer, Write
from pytest_diagbench.errors import HarnessError

_LOCK_WAIT_TIMEOUT = "1205"


@dataclass
class MysqlRowRestorer(RowRestorer):
    """MySQL's `RowRestorer`. Triggers fire only where an open transaction keeps it from dropping them."""

    writer: RowWriter

    reading_sql = ("SET lock_wait_timeout = 1, innodb_lock_wait_timeout = 1",)
    done_sql = ("SET lock_wait_timeout = 5, innodb_lock_wait_timeout = 5",)
    marks_sql = resource("mysql", "sql/transaction_marks.sql")
    locking_sql = "FOR UPDATE"

    def sources(self, query: Query) -> Mapping[str, str]:
        return {str(sql): str(sql) for (sql,) in query(resource("mysql", "sql/sources.sql")).rows}

    def text_sql(self, column: ColumnDefinition) -> str:
        if column.kind == "float":  # A FLOAT is shown with six digits.
            return f"CAST(CAST({column.sql} AS DOUBLE) AS CHAR CHARACTER SET utf8mb4)"
        return f"CONVERT({self.writer.text_sql(column)} USING utf8mb4) COLLATE utf8mb4_0900_bin"

    def checksum_sql(self, columns: Collection[ColumnDefinition]) -> str:
        values = (f"CAST({one.sql} AS DOUBLE)" if one.kind == "float" else one.sql for one in columns)
        return f"CRC32(CONCAT_WS(' ', {', '.join(f'IFNULL(CRC32({value}), -1)' for value in values)}))"

    def string_sql(self, text: str) -> str:
        return f"_utf8mb4 x'{text.encode().hex()}'"

    def lines_sql(self, source: str, texts: Collection[str], bucket: str, where: str) -> str:
        return f"SELECT {bucket}, JSON_ARRAY({', '.join(texts)}) FROM {source} WHERE {where}"

    def delete_one_sql(self, source: str, where: str) -> str:
        return f"DELETE FROM {source} WHERE {where} LIMIT 1"

    @contextmanager
    def writing(
        self, query: Query, table: str, writes: Collection[Write], *, with_triggers: bool
    ) -> Iterator[bool]:
        with _without_triggers(query, table, () if with_triggers else writes) as are_gone:
            # START TRANSACTION would release the table's lock.
            query("SET autocommit = OFF, foreign_key_checks = OFF, sql_mode = 'NO_AUTO_VALUE_ON_ZERO'")
            try:
                yield with_triggers or not are_gone
                query("COMMIT")
            finally:
                query("ROLLBACK")
                query("SET autocommit = ON, foreign_key_checks = ON, sql_mode = ''")


@contextmanager
def _without_triggers(query: Query, table: str, writes: Collection[Write]) -> Iterator[bool]:
    """Drop the triggers that `writes` would fire, behind a lock so that no other session misses them.

    Yields whether none is left.
    """
    every = query(resource("mysql", "sql/triggers.sql")).rows
    triggers = [rest for on, event, *rest in every if on == table and event in writes]
    with ExitStack() as stack:
        if is_locked := bool(triggers) and _lock(query, table):
            stack.callback(query, "UNLOCK TABLES")
            dropped: list[list[str]] = []
            stack.callback(_create, query, dropped)
            for schema, name, created in triggers:
                _, mode, sql, charset, collation, *_ = query(f"SHOW CREATE TRIGGER {schema}.{name}").rows[0]
                # We send UTF-8, which only ASCII survives under another name.
                client = f", character_set_client = {charset}" * str(sql).isascii()
                settings = f"sql_mode = '{mode}', collation_connection = {collation}, timestamp = {created}"
                with _unlogged(query):
                    query(f"DROP TRIGGER {schema}.{name}")
                    dropped.append([f"USE {schema}", f"SET {settings}{client}", str(sql)])
        yield is_locked or not triggers


def _lock(query: Query, table: str) -> bool:
    try:
        query(f"LOCK TABLES {table} WRITE")
    except SqlError as error:
        if error.code != _LOCK_WAIT_TIMEOUT:
            raise
        return False
    return True


def _create(query: Query, triggers: list[list[str]]) -> None:
    try:
        home, collation = query("SELECT database(), @@collation_connection").rows[0]
        with _unlogged(query):
            for statements in triggers:
                for statement in statements:
                    query(statement)
                query(f"SET NAMES utf8mb4 COLLATE {collation}, sql_mode = '', timestamp = DEFAULT")
        query(f"USE `{str(home).replace('`', '``')}`")
    except SqlError as error:
        raise HarnessError(f"could not make a trigger again after taking back a workload: {error}") from None


@contextmanager
def _unlogged(query: Query) -> Iterator[None]:
    """A replica is sent rows, for which it fires no trigger, and so it keeps its own."""
    query("SET sql_log_bin = OFF")
    try:
        yield
    finally:
        query("SET sql_log_bin = ON")
