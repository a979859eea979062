"""Reading MySQL's accounts, and their grants as they take effect: through roles, and down to each object."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from pytest_diagbench.engines.access import (
    GRANT_OPTION,
    MONITORING,
    POWER,
    PUBLIC,
    AccessControl,
    Account,
    Entry,
    Right,
    Securable,
    closure,
    is_like,
)
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.engine import AccessReader, OpenDatabase, Shell
from pytest_diagbench.engines.resources import resource

_SYSTEM = ("mysql", "sys", "performance_schema", "information_schema")
_ON_TABLES = ("SELECT", "INSERT", "UPDATE", "DELETE", "ALTER", "DROP", "INDEX", "REFERENCES", "TRIGGER")
_APPLIES_TO = {
    "database": (
        *("CREATE", "CREATE VIEW", "CREATE ROUTINE", "EVENT", "DROP"),
        *("LOCK TABLES", "CREATE TEMPORARY TABLES", "SHOW VIEW", GRANT_OPTION),
    ),
    "table": (*_ON_TABLES, GRANT_OPTION),
    "view": (*_ON_TABLES, GRANT_OPTION),
    "routine": ("EXECUTE", "ALTER ROUTINE", GRANT_OPTION),
}
_ONLY_WATCHES = ("PROCESS", "REPLICATION CLIENT", "SHOW DATABASES", "SHOW VIEW", "SHOW_ROUTINE")
_ABBREVIATED = {
    "CREATE TMP TABLE": "CREATE TEMPORARY TABLES",
    "REPL SLAVE": "REPLICATION SLAVE",
    "REPL CLIENT": "REPLICATION CLIENT",
    "SHOW DB": "SHOW DATABASES",
    "GRANT": GRANT_OPTION,
}
_COLUMNS = f"""
SELECT table_schema, table_name, json_arrayagg(column_name) FROM information_schema.columns
WHERE table_schema NOT IN {_SYSTEM} GROUP BY table_schema, table_name
"""
_MEMBERSHIPS = """
SELECT to_user, to_host, from_user, from_host, with_admin_option = 'Y' FROM mysql.role_edges
"""
_DEFAULT_ROLES = "SELECT user, host, default_role_user, default_role_host FROM mysql.default_roles"
_PROXIES = "SELECT user, host, proxied_user, proxied_host FROM mysql.proxies_priv"
_VARIABLES = "SELECT @@mandatory_roles, @@activate_all_roles_on_login, @@partial_revokes"
_ROLE_NAME = re.compile(r"""\s*(`[^`]*`|'[^']*'|"[^"]*"|[^,@\s]+)(?:@(`[^`]*`|'[^']*'|"[^"]*"|[^,\s]+))?""")


class _Grant(NamedTuple):
    database: str
    name: str
    column: str
    privilege: str


class MysqlAccess(AccessReader):
    """MySQL's access control.

    What is written straight into a grant table takes effect at the next FLUSH PRIVILEGES or restart. So an
    account is sure of a right that is both stored and loaded, and has within reach one that is either.
    """

    def read(self, query: Query, open_database: OpenDatabase, shell: Shell) -> AccessControl:
        mandatory, activates_all, has_partial_revokes = query(_VARIABLES).rows[0]
        table = query(resource("mysql", "sql/access_accounts.sql"))
        accounts, restricted = {}, {}
        for user, host, is_locked, password, restrictions, *values in table.rows:
            name = _account_name(str(user), str(host))
            given = list(zip(table.columns[5:], values, strict=True))
            accounts[name] = Account(
                name,
                str(user),
                str(host),
                bool(is_locked),
                password=str(password),
                limits={label: int(str(value)) for label, value in given[:4] if value},
                terms={label: str(value) for label, value in given[4:] if value},
            )
            restricted[name] = {
                (one["Database"], privilege)
                for one in json.loads(str(restrictions or "[]"))
                for privilege in one["Privileges"]
            }
        grants = _Grants(query, restricted, has_wildcards=not has_partial_revokes)
        roles = _Roles(query, str(mandatory or ""), activates_all=bool(activates_all))

        def completed(account: Account) -> Account:
            at_login, reachable = roles.of(account.name)
            if grants.is_superuser(account.name):
                return replace(account, is_superuser=True, rights=grants.powers(account.name))
            rights = {*grants.of(account, at_login, sure=True), *roles.powers(reachable)}
            reach = grants.of(account, reachable, sure=False) - rights
            others = reachable - {account.name}
            return replace(account, roles=others, rights=frozenset(rights), reach=frozenset(reach))

        return AccessControl(
            {name: completed(account) for name, account in accounts.items()},
            completed(Account(PUBLIC, "")),
            grants.securables | {f"role {name}": Securable("role", name) for name in accounts},
            frozenset([*grants.entries(), *roles.entries()]),
        )

    def fingerprint_sql(self, column: str) -> str:
        return f"left(sha2({_quoted(column)}, 256), 32)"

    def text_sql(self, column: str) -> str:
        return f"left(convert({_quoted(column)} USING utf8mb4), 40)"


class _Roles:
    """Which roles each account has, and whom it may act as."""

    def __init__(self, query: Query, mandatory: str, *, activates_all: bool) -> None:
        self._granted, self._defaults = _pairs(query, _MEMBERSHIPS), _pairs(query, _DEFAULT_ROLES)
        self._proxied = _pairs(query, _PROXIES)
        self._mandatory = {
            _account_name(user.strip("`'\""), host.strip("`'\"") or "%")
            for user, host in _ROLE_NAME.findall(mandatory)
        }
        self._activates_all = activates_all

    def of(self, account: str) -> tuple[frozenset[str], frozenset[str]]:
        """Return the account with the roles that are active at login, and then with all that it can set."""
        granted = {*self._granted[account], *self._mandatory}
        active = granted if self._activates_all else granted & set(self._defaults[account])
        at_login, reachable = (closure(roles, self._granted.__getitem__) for roles in (active, granted))
        return at_login | {account}, reachable | {account}

    def powers(self, accounts: Iterable[str]) -> Iterator[Right]:
        """Yield the rights of these accounts over others."""
        for account in accounts:
            yield from (Right(POWER, f"PROXY on {other}") for other in self._proxied[account])
            administered = (role for role, is_admin in self._granted[account].items() if is_admin)
            yield from (Right(f"role {role}", "ADMIN OPTION") for role in administered)

    def entries(self) -> Iterator[Entry]:
        """Yield the memberships, default roles and proxies."""
        for account, roles in self._granted.items():
            for role, is_admin in roles.items():
                yield Entry("membership", f"of {account} in {role}", "ADMIN" if is_admin else "")
        for kind, by_account in (("default role", self._defaults), ("proxy right", self._proxied)):
            yield from (Entry(kind, f"of {a}", ", ".join(sorted(to))) for a, to in by_account.items() if to)


class _Grants:
    """The grants of each account, and the rights on objects that they come to."""

    def __init__(
        self,
        query: Query,
        restricted: dict[str, set[tuple[str, str]]],
        *,
        has_wildcards: bool,
    ) -> None:
        self.securables = dict(_securables(query))
        self._restricted, self._has_wildcards = restricted, has_wildcards
        self._stored, self._loaded = _stored_grants(query), _loaded_grants(query)
        self._contents: defaultdict[str, list[str]] = defaultdict(list)
        for key, one in self.securables.items():
            self._contents[one.database or one.name].append(key)

    def is_superuser(self, account: str) -> bool:
        """Return whether the account may do anything to any data, and pass that on."""
        held = self._stored[account] & self._loaded[account]
        wanted = (*_ON_TABLES, "EXECUTE", "SUPER", GRANT_OPTION)
        return not self._restricted.get(account) and all(_Grant("*", "*", "", p) in held for p in wanted)

    def powers(self, account: str) -> frozenset[Right]:
        """Return the account's own administrative and monitoring rights."""
        return frozenset(filter(None, map(self._power, self._stored[account])))

    def of(self, account: Account, holders: Iterable[str], *, sure: bool) -> set[Right]:
        """Return the rights that an account has from the grants of `holders`."""
        # Below the global level the server matches the client's host, so those of user@% apply as well.
        anywhere = self._held(_account_name(account.user, "%"), sure=sure) if account.user else ()
        held = [(grant, holder) for holder in holders for grant in self._held(holder, sure=sure)]
        held += [(grant, "") for grant in anywhere if grant.database != "*"]
        return {right for grant, holder in held for right in self._rights(grant, holder)}

    def _held(self, account: str, *, sure: bool) -> set[_Grant]:
        stored, loaded = self._stored[account], self._loaded[account]
        # The server doesn't show which grants on routines it has loaded.
        on_routines = {grant for grant in stored if grant.name.endswith((" (procedure)", " (function)"))}
        return (stored & loaded) | on_routines if sure else stored | loaded

    def _rights(self, grant: _Grant, holder: str) -> Iterator[Right]:
        if power := self._power(grant):
            yield power
        keys = [f"{grant.database}.{grant.name}"]
        if grant.name == "*":
            keys = [key for name in self._databases(grant, holder) for key in self._contents[name]]
        for key in keys:
            if key in self.securables and grant.privilege in _APPLIES_TO.get(self.securables[key].kind, ()):
                yield Right(key, grant.privilege, grant.column)

    def _databases(self, grant: _Grant, holder: str) -> list[str]:
        if grant.database == "*":
            revoked = self._restricted.get(holder, ())
            return [name for name in self._contents if (name, grant.privilege) not in revoked]
        if self._has_wildcards:
            return [name for name in self._contents if is_like(name, grant.database)]
        return [name for name in self._contents if name == grant.database]

    def _power(self, grant: _Grant) -> Right | None:
        """A grant is a power if it reaches the server's own tables, or databases that are yet to be made."""
        is_pattern = self._has_wildcards and grant.name == "*"
        system = {n for n in _SYSTEM if (is_like(n, grant.database) if is_pattern else n == grant.database)}
        if not (system or grant.database == "*" or (is_pattern and "%" in grant.database)):
            return None
        is_reading = system and "mysql" not in system and grant.privilege in ("SELECT", "EXECUTE")
        target = MONITORING if is_reading or grant.privilege in _ONLY_WATCHES else POWER
        return Right(target, f"{grant.privilege} on {grant.database}.{grant.name}")

    def entries(self) -> Iterator[Entry]:
        """Yield the privileges of each account at each level, and each definer."""
        listed = defaultdict(set)
        for account in {*self._stored, *self._loaded}:
            certain = self._held(account, sure=True)
            for grant in self._held(account, sure=False):
                words = grant.privilege + (f" ({grant.column})" if grant.column else "")
                pending = "" if grant in certain else " (not flushed)"
                listed[account, f"{grant.database}.{grant.name}"].add(words + pending)
            for database, privilege in self._restricted.get(account, ()):
                listed[account, f"{database}.*"].add(f"no {privilege}")
        for (account, level), privileges in listed.items():
            yield Entry("right", f"of {account} on {level}", ", ".join(sorted(privileges)))
        for key, one in self.securables.items():
            if one.definer:
                yield Entry("definer", f"of {key}", one.definer, key, True)


def _securables(query: Query) -> Iterator[tuple[str, Securable]]:
    columns = {(database, name): json.loads(str(text)) for database, name, text in query(_COLUMNS).rows}
    for (text,) in query(resource("mysql", "sql/access_securables.sql").format(system=_SYSTEM)).rows:
        kind, database, name, suffix, definer, body, flag = json.loads(str(text))
        if kind == "database":
            if name not in _SYSTEM:
                yield f"database {name}", Securable(kind, name)
            continue
        user, _, host = definer.rpartition("@")
        securable = Securable(
            kind,
            name,
            database,
            database,
            sql="" if suffix else f"{_quoted(database)}.{_quoted(name)}",
            columns=() if suffix else tuple(sorted(columns.get((database, name), ()))),
            definer=definer and _account_name(user, host),
            body=body or "",
            is_updatable=kind == "view" and bool(flag),
            takes_text=kind == "routine" and bool(flag),
        )
        yield f"{database}.{name}" + (f" ({suffix})" if suffix else ""), securable


def _stored_grants(query: Query) -> defaultdict[str, set[_Grant]]:
    found: defaultdict[str, set[_Grant]] = defaultdict(set)
    for table in (query("TABLE mysql.user"), query("TABLE mysql.db")):
        for row in (dict(zip(table.columns, map(str, row), strict=True)) for row in table.rows):
            words = [label[:-5] for label, value in row.items() if label.endswith("_priv") and value == "Y"]
            privileges = (_privilege(word.replace("_", " ")) for word in words)
            account = _account_name(row["User"], row["Host"])
            found[account].update(_Grant(row.get("Db", "*"), "*", "", one) for one in privileges)
    for user, host, database, name, column, listed in _texts(
        query, resource("mysql", "sql/access_stored.sql")
    ):
        grants = (_Grant(database, name, column, _privilege(word)) for word in listed.split(",") if word)
        found[_account_name(user, host)].update(grants)
    return found


def _loaded_grants(query: Query) -> defaultdict[str, set[_Grant]]:
    found = defaultdict(set)
    for grantee, *level, privilege, is_grantable in _texts(query, resource("mysql", "sql/access_loaded.sql")):
        account = _account_name(*grantee[1:-1].rsplit("'@'", 1))
        database, name, column = level
        if privilege != "USAGE":
            found[account].add(_Grant(database, name, column, privilege))
        if is_grantable == "YES":
            found[account].add(_Grant(database, name, "", GRANT_OPTION))
    return found


def _pairs(query: Query, sql: str) -> defaultdict[str, dict[str, bool]]:
    found: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    for user, host, other_user, other_host, *flag in _texts(query, sql):
        found[_account_name(user, host)][_account_name(other_user, other_host)] = flag == ["1"]
    return found


def _privilege(word: str) -> str:
    return _ABBREVIATED.get(word.upper(), word.upper())


def _account_name(user: str, host: str) -> str:
    name = user or "''"
    return name if host == "%" else f"{name}@{host}"


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _texts(query: Query, sql: str) -> list[tuple[str, ...]]:
    return [tuple(map(str, row)) for row in query(sql).rows]
