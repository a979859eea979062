"""The roles that a script names, and the rights of the case's accounts on what it makes."""

import re
from collections.abc import Iterator
from functools import partial

from pytest_diagbench.cases.schema import ADMIN, HARNESS
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.dumps import LoadTerms, SqlText
from pytest_diagbench.engines.postgres.dump_syntax import NAME, NAMES, STRING, literal, name_of, quoted
from pytest_diagbench.engines.resources import resource

_read = partial(resource, "postgres")

_SUPERUSERS = ("postgres", "rdsadmin", "cloudsqladmin", "azuresu", "supabase_admin")
"""Other servers' superusers. None is one here, but a routine that runs as one must reach all the data."""
_ALL_DATA = "pg_read_all_data, pg_write_all_data"
_NO_ROLES = ("public", "current_user", "current_role", "session_user", "none", "default", "all", "user")
_ROLES = rf"(?:GROUP )?(?P<roles>{NAMES})"
_NAMING = {
    r"ALTER\b": (rf"\bOWNER TO {_ROLES}",),
    r"(?:GRANT|REVOKE|ALTER DEFAULT PRIVILEGES)\b": (
        rf"\b(?:TO|FROM|FOR ROLE|FOR USER|GRANTED BY) {_ROLES}",
    ),
    r"GRANT (?!.*\bON\b)": (rf"^\s*GRANT {_ROLES}",),
    r"(?:CREATE|ALTER) POLICY (?!.* RENAME TO )": (rf"^[^(]*?\bTO {_ROLES}",),
    r"CREATE SCHEMA\b|SET\b": (rf"\b(?:AUTHORIZATION|SET ROLE(?: TO)?) (?P<roles>{NAME}|'[^']*')",),
    r"CREATE DATABASE\b": (rf"\bOWNER\b\s*=?\s*(?P<roles>{NAME})",),
    r"CREATE USER MAPPING\b": (rf"\bFOR {_ROLES}",),
    r"(?:ALTER|COMMENT ON) (?:ROLE|USER) (?!MAPPING)": (rf"^\s*(?:ALTER|COMMENT ON) \w+ {_ROLES}",),
    r"CREATE (?:ROLE|USER) (?!MAPPING)": (rf"\bIN (?:ROLE|GROUP) {_ROLES}",),
}


class DumpRoles:
    """Makes each role just before the statement that first names it."""

    def __init__(self, terms: LoadTerms, query: Query) -> None:
        self.has_made_one = False
        self._terms = terms
        self._known = {str(name) for (name,) in query("SELECT rolname FROM pg_roles").rows}
        self._ours = {ADMIN, HARNESS, terms.login, *terms.accounts}
        self._not_the_scripts = set(self._known)
        self._revoked: list[str] = []
        self._lent: dict[str, None] = {}

    def keeps(self, sql: SqlText, is_tools: bool) -> bool:
        """Edit a statement about roles, and return whether it is to run. `is_tools` if a tool dumped it."""
        if self._terms.is_owners and sql.match(r"ALTER\b.*\bOWNER TO\b|SET SESSION AUTHORIZATION\b"):
            return False
        if self._terms.is_owners and sql.match(rf"CREATE SCHEMA (?:IF NOT EXISTS )?{NAME} AUTHORIZATION\b"):
            sql.replace(rf" AUTHORIZATION {NAME}", "")
        acting = sql.match(rf"SET (?:SESSION AUTHORIZATION|ROLE(?: TO)?) (?P<name>{NAME}|'[^']*')")
        if acting and self.stands_for_admin(name_of(acting["name"])):
            sql.replace(rf"(?:{NAME}|'[^']*')\s*\Z", ADMIN)
        if sql.match(r"GRANT (?!.*\bON\b)"):
            sql.replace(rf" GRANTED BY {NAME}", "")  # It would need the right to grant that role.
        if sql.match(r"REVOKE\b") and not self._ours.isdisjoint(_roles_in(sql)):
            self._revoked.append(sql.text.lower())
        found = sql.match(
            rf"(?P<verb>CREATE|ALTER|DROP) (?P<kind>ROLE|USER) (?!MAPPING)(?:IF EXISTS )?(?P<name>{NAME})"
        )
        if not found:
            return True
        verb, name = found["verb"].upper(), name_of(found["name"])
        # Ours must stay as they are: able to log in, and two of them superusers.
        is_redefined = name in (ADMIN, HARNESS) or verb != "ALTER" or sql.find(r"\bWITH (?:NO)?SUPERUSER\b")
        if is_tools and name in self._ours and is_redefined:
            return False
        if is_tools and verb == "ALTER" and sql.find(r"\bWITH SUPERUSER\b"):
            sql.replace(r"\bWITH SUPERUSER\b", "WITH NOSUPERUSER")
            sql.replace(r"\Z", lambda _: f";\nGRANT {_ALL_DATA} TO {found['name']}")
        if verb == "CREATE":
            if name in self._not_the_scripts:
                sql.replace(
                    rf"^\s*CREATE \w+ (?P<name>{NAME})(?: WITH\b)?", _as_alteration(found["kind"], sql)
                )
            self._known.add(name)
        elif verb == "DROP":
            sql.replace(r"^\s*DROP \w+ (?:IF EXISTS )?", "DROP ROLE IF EXISTS ")
            self._known.discard(name)
            self._not_the_scripts.discard(name)
        return True

    def needed_sql(self, sql: SqlText) -> str:
        """Return the statements that make the roles which `sql` names, unless they are there by then."""
        return "".join(self._make_sql(name, "NOLOGIN") for name in _roles_in(sql))

    def lending_sql(self, sql: SqlText) -> str:
        """Return SQL that makes an owner a superuser for the load, if `sql` is how a dump becomes that owner.

        With --use-set-session-authorization each owner makes its own objects, before any right is granted.
        Only there is the name a string.
        """
        found = sql.match(rf"SET SESSION AUTHORIZATION (?P<name>{STRING})")
        if not found or self._terms.login != ADMIN or (name := name_of(found["name"])) in (ADMIN, HARNESS):
            return ""
        if name.startswith(
            "pg_"
        ):  # It can't be altered, and the public schema that it owns is there already.
            return ""
        self._lent[name] = None
        return f"RESET SESSION AUTHORIZATION;\nALTER ROLE {quoted(name)} SUPERUSER;\n"

    def taking_back_sql(self) -> str:
        """Return SQL that undoes `lending_sql`."""
        return "".join(
            f"ALTER ROLE {quoted(name)} NOSUPERUSER;\n" for name in self._lent if name in self._known
        )

    def stands_for_admin(self, name: str) -> bool:
        """Return whether a script that acts as this role means the superuser, and no role of its own."""
        return name in _SUPERUSERS and (name in self._not_the_scripts or name not in self._known)

    def login_sql(self, name: str) -> str:
        """Return the statement that makes a role which the script connects as, if it is needed."""
        return self._make_sql(name, "LOGIN")

    def default_rights_sql(self) -> str:
        """Return SQL that gives the accounts their rights on whatever is then made in a database."""
        return "".join(_read("sql/default_rights.sql").format(account=name) for name in self._terms.accounts)

    def rights_sql(self) -> str:
        """Return SQL that gives them those rights on the rest, apart from what the script revoked."""
        accounts, revoked = ", ".join(map(literal, self._terms.accounts)), literal("\n".join(self._revoked))
        return (
            "DO " + literal(_read("sql/dumps/rights.sql").format(accounts=accounts, revoked=revoked)) + ";\n"
        )

    def _make_sql(self, name: str, options: str) -> str:
        if name in self._known or name.startswith("pg_"):
            return ""
        self._known.add(name)
        self._not_the_scripts.add(name)
        self.has_made_one = True
        if name in _SUPERUSERS and self._terms.login == ADMIN:
            options += f" BYPASSRLS IN ROLE {_ALL_DATA}"
        values = {"name": literal(name), "role": quoted(name), "login": literal(self._terms.login)}
        return "DO " + literal(_read("sql/dumps/make_role.sql").format(**values, options=options)) + ";\n"


def _as_alteration(kind: str, sql: SqlText) -> str:
    implies_login = kind.upper() == "USER" and not sql.find(r"\b(?:NO)?LOGIN\b")
    return "ALTER ROLE {name}" + " LOGIN" * implies_login


def _roles_in(sql: SqlText) -> Iterator[str]:
    for start, patterns in _NAMING.items():
        for pattern in patterns if sql.match(start) else ():
            for found in sql.find(pattern):
                written = re.findall(rf"{NAME}|'[^']*'", found["roles"])
                yield from (name_of(one) for one in written if name_of(one) not in _NO_ROLES)
