"""Probing MySQL's tables. An account's own session acts, and the harness's reads what is uncommitted."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.probing import ProbeSupport, SchemaCode, programs_from
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.tables import TableDefinition

_DENIED = re.compile(r"denied (?:to|for) user '(.*?)'@.* (?:table|database) '(.*)'")
_OUT_OF_SPACE = ("3", "1021", "1030", "1114")
_OUT_OF_RANGE = ("1118", "1264", "1265", "1292", "1366", "1406", "1416", "1526", "1690", "3140")


def _read(name: str, table: TableDefinition | None = None) -> str:
    sql = resource("mysql", f"sql/probing/{name}.sql")
    if table is None:
        return sql
    schema, _, bare = table.sql[1:-1].partition("`.`")
    quoted = (f"_utf8mb3 x'{part.replace('``', '`').encode().hex()}'" for part in (schema, bare))
    return sql.format(*quoted)


class MysqlProbeSupport(ProbeSupport):
    """MySQL's `ProbeSupport`. While it probes, tables that can't roll back are made InnoDB tables."""

    begin_sql = "START TRANSACTION READ WRITE"
    observe_sql = ("SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED",)
    can_undo_truncate = False
    names_are_local = True

    def programs(self, query: Query) -> list[SchemaCode]:
        return programs_from(query(_read("programs")))

    def accounts(self, query: Query, table: TableDefinition) -> list[str]:
        return [str(name) for (name,) in query(_read("accounts", table)).rows]

    def insertable(self, login: Query, table: TableDefinition) -> set[str]:
        return {str(name) for (name,) in login(_read("insertable", table)).rows}

    def impersonate_sql(self, login: Query) -> list[str]:
        return []

    def written_tables_sql(self, session: int) -> str:
        return _read("written_tables").format(session=session)

    @contextmanager
    def undisturbed(self, query: Query) -> Iterator[None]:
        before = query(_read("table_options")).rows
        for table, engine, _ in before:
            if engine != "InnoDB":
                with suppress(SqlError):
                    query(f"ALTER TABLE {table} ENGINE = InnoDB")
        yield
        with suppress(SqlError):
            now = {table: options for table, *options in query(_read("table_options")).rows}
            for table, engine, counter in before:
                if now[table][0] != engine:
                    query(f"ALTER TABLE {table} ENGINE = {engine}")
                if now[table][1] != counter:
                    query(f"ALTER TABLE {table} AUTO_INCREMENT = {counter or 1}")

    def denied_object(self, error: SqlError, account: str) -> str | None:
        found = _DENIED.search(error.message)  # In a trigger, the user is its definer.
        return found[2] if found and found[1] == account else None

    def is_out_of_space(self, error: SqlError) -> bool:
        return error.code in _OUT_OF_SPACE

    def is_out_of_range(self, error: SqlError) -> bool:
        return error.code in _OUT_OF_RANGE
