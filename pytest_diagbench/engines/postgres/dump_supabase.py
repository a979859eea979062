"""Supabase's schema `auth`, which its dumps leave out although their keys and policies name it."""

from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.dumps import SqlText
from pytest_diagbench.engines.postgres.dump_syntax import NAME, name_of
from pytest_diagbench.engines.resources import resource

_FUNCTIONS = ("uid", "jwt", "role", "email")
_QUALIFIED = rf"(?P<schema>{NAME})\.(?P<name>{NAME})(?P<call>\(?)"
_FOREIGN_KEY = (
    rf"ALTER TABLE (?:ONLY )?(?P<table>{NAME}\.{NAME}) ADD CONSTRAINT {NAME} "
    rf"FOREIGN KEY \((?P<column>{NAME})\) REFERENCES (?P<target>{NAME}\.{NAME}\({NAME}\))"
)


class SupabaseAuth:
    """Makes a small `auth` just before the first statement that would fail without it."""

    def __init__(self, query: Query, notices: dict[str, None]) -> None:
        self._notices = notices
        self._is_there = bool(query("SELECT 1 FROM pg_namespace WHERE nspname = 'auth'").rows)
        self._is_ours = False

    def needed_sql(self, sql: SqlText, is_dump: bool) -> str:
        """Return the statements that must run before `sql`."""
        if "auth" not in sql.text.lower():
            return ""
        if made := sql.match(rf"(?:CREATE SCHEMA|ALTER SCHEMA .* TO) (?:IF NOT EXISTS )?(?P<name>{NAME})"):
            self._is_there |= name_of(made["name"]) == "auth"
        needed = ""
        if is_dump and not self._is_there and _uses_auth(sql):
            self._is_there = self._is_ours = True
            self._notices["the dump lacks Supabase's schema auth, so a small one stands in for it"] = None
            needed += resource("postgres", "sql/dumps/supabase_auth.sql")
        key = sql.match(_FOREIGN_KEY)
        if self._is_ours and key and key["target"].replace('"', "") == "auth.users(id)":
            needed += (
                f"INSERT INTO auth.users (id) SELECT {key['column']} FROM {key['table']} "
                f"WHERE {key['column']} IS NOT NULL ON CONFLICT DO NOTHING;\n"
            )
        return needed


def _uses_auth(sql: SqlText) -> bool:
    named = [found for found in sql.find(_QUALIFIED) if name_of(found["schema"]) == "auth"]
    return any(name_of(one["name"]) in ("users", *_FUNCTIONS * bool(one["call"])) for one in named)
