"""MySQL's grants as they take effect: through roles, and from wider levels down to each object."""

from collections import defaultdict
from collections.abc import Iterator

from pytest_diagbench.engines.catalog import Fact
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.resources import resource

Grant = tuple[str, str, str]

_ON_OBJECTS = {
    "table": ("SELECT", "INSERT", "UPDATE", "DELETE"),
    "view": ("SELECT",),
    "routine": ("EXECUTE",),
}
_ONLY_WATCHES = ("USAGE", "PROCESS", "REPLICATION CLIENT", "SHOW DATABASES")
_AS_AN_OWNER = ("ALTER", "DROP")
_ACCOUNTS = """
SELECT concat(quote(user), '@', quote(host)), user, account_locked = 'N' AND password_expired = 'N'
FROM mysql.user
"""
_OBJECTS = """
SELECT table_schema, table_name, if(table_type = 'VIEW', 'view', 'table')
FROM information_schema.tables WHERE table_schema IN (TABLE own)
UNION ALL SELECT routine_schema, routine_name, 'routine'
FROM information_schema.routines WHERE routine_schema IN (TABLE own)
"""


def privilege_facts(query: Query) -> Iterator[Fact]:
    """Yield each account's login, its rights on objects and its wider powers."""
    direct: defaultdict[str, set[Grant]] = defaultdict(set)
    for grantee, schema, name, privilege, grantable in _texts(query, resource("mysql", "sql/privileges.sql")):
        direct[grantee].add((schema, name, privilege))
        if grantable == "YES":
            direct[grantee].add((schema, name, "GRANT OPTION"))
    edges = _texts(query, resource("mysql", "sql/roles.sql"))
    objects = _texts(query, resource("mysql", "sql/scope.sql") + _OBJECTS)
    for account, user, can_log_in in _texts(query, _ACCOUNTS):
        if can_log_in == "1":
            yield Fact("grant", f"LOGIN for {user}", f"{user} LOGIN")
        # A role that must first be set gives an application nothing, but is still a power.
        at_login = {role for member, role, active in edges if member == account and active == "1"}
        in_effect, within_reach = (
            {grant for role in {account, *_with_their_roles(roles, edges)} for grant in direct[role]}
            for roles in (at_login, {account})
        )
        yield from _rights(user, in_effect, objects)
        # A locked account counts too: views, triggers and routines can run with its rights.
        yield from _powers(account, user, within_reach)


def _rights(user: str, held: set[Grant], objects: list[tuple[str, ...]]) -> Iterator[Fact]:
    for schema, name, kind in objects:
        for privilege in _ON_OBJECTS[kind]:
            if any((*level, privilege) in held for level in [("*", "*"), (schema, "*"), (schema, name)]):
                targets = [name]
            else:
                targets = [
                    n for s, n, p in held if (s, p) == (schema, privilege) and n.startswith(f"{name} (")
                ]
            for target in targets:
                shape = f"{user} {privilege} {schema}.{target}"
                yield Fact("grant", f"{privilege} on {target} for {user}", shape, name)


def _powers(account: str, user: str, held: set[Grant]) -> Iterator[Fact]:
    for schema, name, privilege in held:
        sentence = f"{user} has {privilege} on {schema}.{name}"
        shape = f"{account} {sentence}"
        if schema in ("*", "mysql") or "%" in schema or privilege == "GRANT OPTION":
            yield Fact("setting" if privilege in _ONLY_WATCHES else "privilege", sentence, shape)
        elif privilege in _AS_AN_OWNER:
            yield Fact("privilege", sentence, shape, "" if name == "*" else f"`{schema}`.`{name}`")
        else:
            yield Fact("setting", sentence, shape)


def _texts(query: Query, sql: str) -> list[tuple[str, ...]]:
    return [tuple(map(str, row)) for row in query(sql).rows]


def _with_their_roles(accounts: set[str], edges: list[tuple[str, ...]]) -> set[str]:
    found = set(accounts)
    while more := {role for member, role, _ in edges if member in found} - found:
        found |= more
    return found
