"""Reading PostgreSQL's roles, rights and host rules."""

import json
import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from pytest_diagbench.engines.access import (
    BYPASS,
    GRANT_OPTION,
    MONITORING,
    OWNERSHIP,
    POWER,
    PUBLIC,
    SOCKET,
    AccessControl,
    Account,
    Entry,
    HostRule,
    Right,
    Securable,
    closure,
)
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.engine import AccessReader, OpenDatabase, Shell
from pytest_diagbench.engines.resources import resource

_SECURABLE = TypeAdapter(Securable)
_ONLY_WATCHES = re.compile("monitor|_stats$|_settings$|stat_scan|reserved")
_ON_ALL_DATA = {"pg_read_all_data": ("SELECT",), "pg_write_all_data": ("INSERT", "UPDATE", "DELETE")}
_DATABASES = "SELECT datname, datallowconn AND datconnlimit <> -2, datconnlimit FROM pg_database"
_USER_MAPS = "SELECT map_name, sys_name, pg_username FROM pg_ident_file_mappings"
_LOADED = """
SELECT current_setting('hba_file'), (extract(epoch FROM pg_conf_load_time()) * 1e6)::bigint,
       current_setting('listen_addresses') ~ '127.0.0.1'
"""


@dataclass(frozen=True)
class _Role:
    name: str
    can_login: bool = True
    password: str = ""
    limit: int = -1
    expiry: str | None = None
    attributes: tuple[str, ...] = ()
    inherits: bool = True
    memberships: tuple[tuple[str, bool, bool, bool], ...] = ()
    """The role, and the options INHERIT, SET and ADMIN."""
    takes: tuple[tuple[str | None, str], ...] = ()


_ROLE = TypeAdapter(_Role)


@dataclass
class PostgresAccess(AccessReader):
    """PostgreSQL's access control. Each database keeps its own rights, so each is asked."""

    database: str

    def read(self, query: Query, open_database: OpenDatabase, shell: Shell) -> AccessControl:
        roles = [_ROLE.validate_python(row) for row in _json_rows(query, "roles")]
        grants, limits = _Grants({role.name: role for role in roles}), {}
        for name, is_open, limit in query(_DATABASES).rows:
            if name == self.database:
                grants.read(self.database, query)
            elif is_open:
                # A host rule may keep the harness out, which shows as a lost way in.
                with suppress(SqlError), open_database(str(name)) as other:
                    grants.read(str(name), other)
            if not is_open or limit != -1:
                limits[str(name)] = int(str(limit)) if is_open else 0
        accounts = {role.name: grants.account(role) for role in roles if not role.name.startswith("pg_")}
        public = replace(grants.account(_Role("")), name=PUBLIC)
        access = AccessControl(
            accounts, public, grants.securables, grants.entries(), connection_limits=limits
        )
        return replace(
            _with_host_rules(access, query), observed=self._try_logins(access, open_database, shell)
        )

    def fingerprint_sql(self, column: str) -> str:
        quoted = column.replace('"', '""')
        return f'md5("{quoted}"::text)'

    def text_sql(self, column: str) -> str:
        quoted = column.replace('"', '""')
        return f'left("{quoted}"::text, 40)'

    def _try_logins(
        self, access: AccessControl, open_database: OpenDatabase, shell: Shell
    ) -> frozenset[tuple[str, str, str, bool]]:
        users = [account.user for account in access.accounts.values() if not account.is_locked]
        try:
            # An older session would give the time at which it noticed the reload.
            with open_database(self.database) as query:
                rules, loaded, listens = query(_LOADED).rows[0]
        except SqlError:
            return frozenset()
        given = f"users=({shlex.join(users)}) RULES={shlex.quote(str(rules))} LOADED={loaded}"
        script = (
            f"{given} ADDRESS={'127.0.0.1' if listens else ''}\n{resource('postgres', 'files/try-logins')}"
        )
        return frozenset(
            (users[int(index)], SOCKET if host.startswith("/") else host, self.database, reply == "in")
            for index, host, reply in re.findall(r"^(\d+) (.+) (in|out)$", shell(script), re.M)
        )


class _Grants:
    """The rights of each role as they were granted, and what they add up to for an account."""

    def __init__(self, roles: dict[str, _Role]) -> None:
        self.securables = {f"role {name}": Securable("role", name) for name in roles}
        self._roles = roles
        # By grantee, and then by database. PUBLIC, and the server as a whole, have the empty name.
        self._held: defaultdict[str, defaultdict[str, set[Right]]] = defaultdict(lambda: defaultdict(set))
        self._listed: defaultdict[tuple[str, str, str], set[str]] = defaultdict(set)
        self._defaults: defaultdict[str, set[str]] = defaultdict(set)
        self._owners: dict[str, str] = {}

    def read(self, database: str, query: Query) -> None:
        """Add what one database holds."""
        rows = _json_rows(query, "securables")
        owner_of_database = next(
            owner for _, one, owner, *_ in rows if (one["kind"], one["name"]) == ("database", database)
        )
        for key, fields, owner, is_forced, acl in rows:
            self.securables[key] = securable = _SECURABLE.validate_python(fields)
            self._owners[key] = owner
            held = [(owner, Right(key, OWNERSHIP)), *self._implied(key, securable)]
            if securable.has_row_security and not is_forced:
                held.append((owner, Right(key, BYPASS)))
            for grantee, privilege, column, is_grantable in acl:
                held.append((grantee, Right(key, privilege, column)))
                if is_grantable:
                    held.append((grantee, Right(key, GRANT_OPTION)))
                if securable.kind == "sequence" and privilege == "UPDATE":
                    held.append((grantee, Right(key, "USAGE")))
                if grantee != owner:
                    words = privilege + (f" ({column})" if column else "") + "*" * is_grantable
                    self._listed[grantee, key, key].add(words)
            for grantee, right in held:
                holder = owner_of_database if grantee == "pg_database_owner" else grantee
                self._held[holder][securable.database].add(right)
        for row in query(resource("postgres", "sql/access_powers.sql")).rows:
            grantee, privilege, name, effect = map(str, row)
            where = name if name.startswith(("parameter ", "tablespace ")) else f"{name} in {database}"
            self._listed[grantee, where, ""].add(privilege)
            if effect == "default":
                self._defaults[grantee].add(privilege)
            elif effect != "nothing":
                target = MONITORING if effect == "watches" else POWER
                self._held[grantee][""].add(Right(target, f"{privilege} on {name}"))

    def _implied(self, key: str, securable: Securable) -> Iterator[tuple[str, Right]]:
        for role, privileges in _ON_ALL_DATA.items():
            if securable.kind == "schema":
                yield role, Right(key, "USAGE")
            elif securable.sql:
                yield from ((role, Right(key, privilege)) for privilege in privileges)

    def account(self, role: _Role) -> Account:
        """Return a role with all the rights that it has, or can take."""
        reachable = self._closure(role.name, inherited_only=False)
        attributes = {one for name in reachable if name for one in self._roles[name].attributes}
        is_superuser = "SUPERUSER" in attributes
        rights, reach = {Right(POWER, "SUPERUSER")}, set[Right]()
        if not is_superuser:
            rights = {*(Right(POWER, one) for one in attributes), *self._powers(reachable, attributes)}
            for name in reachable:
                for database, held in self._held[name].items():
                    (rights if name in self._at_login(role, database) else reach).update(held)
        return Account(
            role.name,
            role.name,
            is_locked=not role.can_login or role.limit == 0,
            is_superuser=is_superuser,
            password=role.password,
            terms={"expiry": role.expiry} if role.expiry else {},
            limits={"connections": role.limit} if role.limit > 0 else {},
            roles=reachable - {"", role.name},
            rights=frozenset(rights),
            reach=frozenset(reach - rights),
        )

    def _powers(self, reachable: frozenset[str], attributes: set[str]) -> Iterator[Right]:
        for name in reachable - {""}:
            if name.startswith("pg_"):
                yield Right(MONITORING if _ONLY_WATCHES.search(name) else POWER, f"the role {name}")
            for granted, _, _, is_admin in self._roles[name].memberships:
                if is_admin:
                    yield Right(f"role {granted}", "ADMIN OPTION")
        if "BYPASSRLS" in attributes:
            yield from (Right(key, BYPASS) for key, one in self.securables.items() if one.has_row_security)

    def _at_login(self, role: _Role, database: str) -> frozenset[str]:
        taken = [name for where, name in role.takes if database and where in (None, database)]
        may_take = taken and taken[-1] in self._closure(role.name, inherited_only=False)
        return self._closure(taken[-1] if may_take else role.name, inherited_only=True)

    def _closure(self, name: str, *, inherited_only: bool) -> frozenset[str]:
        def granted_to(member: str) -> Iterator[str]:
            for role, inherits, *others in self._roles[member].memberships if member else ():
                if inherits or (any(others) and not inherited_only):
                    yield role

        return closure([name, ""], granted_to)

    def entries(self) -> frozenset[Entry]:
        """Return the grants, owners, attributes and memberships, as they were set."""
        found = [Entry("owner", f"of {key}", owner, key, True) for key, owner in self._owners.items()]
        for (grantee, name, key), privileges in self._listed.items():
            unasked = self._defaults[grantee] if grantee else {"EXECUTE", "CONNECT", "TEMPORARY"}
            value = ", ".join(sorted(privileges)).replace("*", " with grant option")
            found.append(
                Entry("right", f"of {grantee or PUBLIC} on {name}", value, key, privileges <= unasked)
            )
        for name, role in self._roles.items():
            attributes = " ".join([*role.attributes, "INHERIT" if role.inherits else "NOINHERIT"])
            found.append(
                Entry("attribute", f"of {name}", attributes, f"role {name}", attributes == "INHERIT")
            )
            for granted, *options in role.memberships:
                value = " ".join(w for w, on in zip(("INHERIT", "SET", "ADMIN"), options, strict=True) if on)
                found.append(Entry("membership", f"of {name} in {granted}", value))
        return frozenset(found)


def _with_host_rules(access: AccessControl, query: Query) -> AccessControl:
    """A line that the server can't parse has no fields, and a file that it can't open is an error."""

    def lines(read: Callable[[], list[Any]]) -> list[Any]:
        try:
            return read()
        except SqlError as error:
            if error.lost:
                raise
            return [[None]]

    rules = lines(lambda: _json_rows(query, "host_rules"))
    maps = lines(lambda: list(query(_USER_MAPS).rows))
    files = {"pg_hba.conf": rules, "pg_ident.conf": maps}
    return replace(
        access,
        host_rules=tuple(
            HostRule(kind, tuple(databases), tuple(users), address, method, tuple(options))
            for kind, databases, users, address, method, options in (rule for rule in rules if rule[0])
        ),
        user_maps=tuple(line for line in maps if line[0]),
        unreadable=tuple(name for name, rows in files.items() if any(row[0] is None for row in rows)),
    )


def _json_rows(query: Query, name: str) -> list[Any]:
    return [json.loads(str(text)) for (text,) in query(resource("postgres", f"sql/access_{name}.sql")).rows]
