"""Probing PostgreSQL's tables. One session both acts as an account and looks at the result."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from psycopg.sql import Literal

from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.probing import ProbeSupport, SchemaCode, programs_from
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.tables import TableDefinition

_DENIED = re.compile(r"permission denied for (?:table|sequence|schema) (.*)")
_SEQUENCES = "SELECT oid, oid::regclass::text FROM pg_class WHERE relkind = 'S' AND relpersistence <> 't'"


def _read(name: str, table: TableDefinition | None = None) -> str:
    sql = resource("postgres", f"sql/probing/{name}.sql")
    return sql.format(table=Literal(table.sql).as_string()) if table else sql


class PostgresProbeSupport(ProbeSupport):
    """PostgreSQL's `ProbeSupport`."""

    begin_sql = "BEGIN READ WRITE"
    observe_sql = ("SET CONSTRAINTS ALL IMMEDIATE", "SET LOCAL SESSION AUTHORIZATION DEFAULT")
    can_undo_truncate = True
    names_are_local = False

    def programs(self, query: Query) -> list[SchemaCode]:
        return programs_from(query(_read("programs")))

    def accounts(self, query: Query, table: TableDefinition) -> list[str]:
        return [str(name) for (name,) in query(_read("accounts", table)).rows]

    def insertable(self, login: Query, table: TableDefinition) -> set[str]:
        return {str(name) for (name,) in login(_read("insertable", table)).rows}

    def impersonate_sql(self, login: Query) -> list[str]:
        return [str(statement) for (statement,) in login(_read("impersonate")).rows]

    def written_tables_sql(self, session: int) -> str:
        return _read("written_tables")

    @contextmanager
    def undisturbed(self, query: Query) -> Iterator[None]:
        resets = [
            query(f"SELECT format('SELECT setval({oid}, %s, %L)', last_value, is_called) FROM {name}")
            for oid, name in query(_SEQUENCES).rows
        ]
        yield
        # A rollback doesn't undo setval, and unlike a commit it waits for no standby.
        with suppress(SqlError):
            query("BEGIN")
            try:
                for reset in resets:
                    query(str(reset.rows[0][0]))
            finally:
                query("ROLLBACK")

    def denied_object(self, error: SqlError, account: str) -> str | None:
        found = _DENIED.fullmatch(error.message)  # From inside a routine, a line of context would follow.
        return found[1] if found else None

    def is_out_of_space(self, error: SqlError) -> bool:
        return error.code == "53100" or error.message.startswith("could not extend file")

    def is_out_of_range(self, error: SqlError) -> bool:
        if error.message.startswith("no partition of") or "violates partition constraint" in error.message:
            return True
        return error.code.startswith(("22", "54", "55000", "0A000")) and " at RAISE" not in error.message
