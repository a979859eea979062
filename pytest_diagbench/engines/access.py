"""Who may log in to a server, and what each account may do there, in the same terms for both engines."""

import ipaddress
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

POWER = "the server"
"""The target of an administrative power, whose privilege is a phrase such as "the role pg_checkpoint"."""
MONITORING = "monitoring"
"""The target of a right that only shows what the server is doing."""
OWNERSHIP = "OWNERSHIP"
GRANT_OPTION = "GRANT OPTION"
BYPASS = "BYPASS"
"""The privilege of those to whom a table's row security doesn't apply."""
SOCKET = "localhost"
"""The origin of a connection over the server's socket. Any other is an address or a host's name."""
PUBLIC = "PUBLIC"

SecurableKind = Literal[
    "database",
    "schema",
    "table",
    "partition",
    "view",
    "materialized view",
    "sequence",
    "routine",
    "trigger",
    "event",
    "role",
]


class Right(NamedTuple):
    """A privilege on a securable, which is named by its key, or on one of its columns."""

    target: str
    privilege: str
    column: str = ""


@dataclass(frozen=True)
class Securable:
    """Something that rights are held on, or that acts with an account's rights."""

    kind: SecurableKind
    name: str
    database: str = ""
    schema: str = ""
    """On MySQL, its database."""
    sql: str = ""
    """A relation's name, qualified and quoted."""
    columns: tuple[str, ...] = ()
    gate: Right | None = None
    """The right without which it can't be named: USAGE on its schema."""
    parent: str = ""
    """The key of a partition's or a sequence's table."""
    definer: str = ""
    """The account with whose rights it runs. Empty if those are the caller's."""
    body: str = ""
    """The SQL that it runs."""
    is_updatable: bool = False
    is_identity: bool = False
    """Whether it is a sequence that an insert uses without any right on it."""
    has_row_security: bool = False
    takes_text: bool = False
    """Whether it is a routine with a parameter that could carry SQL."""
    is_opaque: bool = False
    """Whether it is a routine in a language other than SQL."""
    serves_policy: bool = False
    """Whether it is a routine that a row policy calls, and that returns no whole rows."""
    copied_from: tuple[tuple[Right, ...], ...] = ()
    """For each column of a new table that holds guarded values, the old columns in which they are found."""


@dataclass(frozen=True)
class Account:
    """A login or a role, with its rights as they take effect."""

    name: str
    user: str
    host: str = "%"
    is_locked: bool = False
    is_superuser: bool = False
    """Whether it has every right. Only its powers are listed then."""
    password: str = ""
    """As the server stores it. It is for comparing, and never for showing."""
    terms: Mapping[str, str] = field(default_factory=dict)
    """The other conditions of logging in that are set, such as "expiry" and "TLS requirement"."""
    limits: Mapping[str, int] = field(default_factory=dict)
    """Those that are set, such as "connections" and "queries an hour"."""
    roles: frozenset[str] = frozenset()
    """Those that it is a member of, directly or not."""
    rights: frozenset[Right] = frozenset()
    """What it may do from the moment that it logs in."""
    reach: frozenset[Right] = frozenset()
    """What else it may do after SET ROLE."""


@dataclass(frozen=True)
class HostRule:
    """A line of pg_hba.conf."""

    type: str
    databases: tuple[str, ...]
    users: tuple[str, ...]
    address: str
    method: str
    options: tuple[str, ...]


class Entry(NamedTuple):
    """Something that a person would say was granted or configured, by which a footprint names it."""

    kind: str
    name: str
    value: str
    target: str = ""
    """The key of the securable that it comes and goes with."""
    is_default: bool = False
    """Whether a new object gets it unasked."""


@dataclass(frozen=True)
class AccessControl:
    """A server's accounts, their rights and its host rules at one moment."""

    accounts: Mapping[str, Account] = field(default_factory=dict)
    public: Account = field(default_factory=lambda: Account(PUBLIC, ""))
    """A login that is yet to be made."""
    securables: Mapping[str, Securable] = field(default_factory=dict)
    entries: frozenset[Entry] = frozenset()
    host_rules: tuple[HostRule, ...] | None = None
    """As they are on disk. None where the accounts' host parts decide."""
    user_maps: tuple[tuple[str, str, str], ...] = ()
    """The map, system user and account of each line of pg_ident.conf."""
    unreadable: tuple[str, ...] = ()
    """The files of host rules that the server could not load."""
    observed: frozenset[tuple[str, str, str, bool]] = frozenset()
    """If the rules were edited since they were loaded: user, origin, database, and whether it got in."""
    connection_limits: Mapping[str, int] = field(default_factory=dict)
    """By database, where one is set. 0 if the database is closed."""

    @cached_property
    def database_keys(self) -> Mapping[str, str]:
        """The key of each database, by its name."""
        return {one.name: key for key, one in self.securables.items() if one.kind == "database"}

    def holds(self, account: Account, right: Right, *, by_set_role: bool = False) -> bool:
        """Return whether an account has a right, or one that covers it."""

        def has(one: Right) -> bool:
            return one in account.rights or (by_set_role and one in account.reach)

        if account.is_superuser or has(right):
            return True
        if right.column:
            return has(right._replace(column=""))
        columns = self.securables[right.target].columns if right.target in self.securables else ()
        return bool(columns) and all(has(right._replace(column=column)) for column in columns)

    def can_use(self, account: Account, right: Right, *, by_set_role: bool = False) -> bool:
        """Return whether an account holds a right, and may also name its object."""
        gate = self.securables[right.target].gate if right.target in self.securables else None
        return all(self.holds(account, one, by_set_role=by_set_role) for one in (right, gate) if one)


def closure(start: Iterable[str], step: Callable[[str], Iterable[str]]) -> frozenset[str]:
    """Return the roles in `start`, with all that `step` leads to from them."""
    found, waiting = set(), list(start)
    while waiting:
        if (role := waiting.pop()) not in found:
            found.add(role)
            waiting += step(role)
    return frozenset(found)


def is_like(text: str, pattern: str) -> bool:
    """Return whether `text` matches one of MySQL's patterns for hosts and databases."""
    wildcards = {"%": ".*", "_": "."}
    parts = (wildcards.get(part) or re.escape(part[-1]) for part in re.findall(r"\\.|.", pattern, re.S))
    return re.fullmatch("".join(parts), text, re.S) is not None


@lru_cache(maxsize=1024)
def network_of(host: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network | None:
    """Return the addresses that a host such as 10.1.0.0/16 or 10.1.% stands for, or None if it is a name."""
    if found := re.fullmatch(r"((?:\d+\.){1,3})%(?:\.%)*", host):
        octets = found[1].count(".")
        host = f"{found[1]}{'.'.join('0' * (4 - octets))}/{8 * octets}"
    address, _, mask = host.partition("/")
    try:
        if ":" in mask:
            host = f"{address}/{int(ipaddress.ip_address(mask)).bit_count()}"
        return ipaddress.ip_network(host, strict=False)
    except ValueError:
        return None
