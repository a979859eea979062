"""Which account a connection gets, and how it must prove who it is."""

import ipaddress
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from pytest_diagbench.engines.access import (
    POWER,
    SOCKET,
    AccessControl,
    Account,
    HostRule,
    Right,
    is_like,
    network_of,
)

STRANGER = ""
"""The name of a user, or of a database, that doesn't exist yet."""
NO_PASSWORD = "no password"
PASSWORD = "a password"
CLEAR_PASSWORD = "a password sent in the clear"

_REPLICATION = "\0replication"
_LOOPBACK = ("127.0.0.1", "::1")
_OUTSIDE = "203.0.113.1"  # Reserved for examples. Nothing is sent to it, or to any other origin.
_METHODS = {"trust": NO_PASSWORD, "md5": PASSWORD, "scram-sha-256": PASSWORD, "password": CLEAR_PASSWORD}


class Route(NamedTuple):
    """One way in which a client might try to log in."""

    origin: str
    database: str
    is_encrypted: bool

    def __str__(self) -> str:
        names = {_REPLICATION: "for replication ", STRANGER: ""}
        origin = "over the socket" if self.origin == SOCKET else f"from {self.origin}"
        return f"{names.get(self.database, f'to {self.database} ')}{origin}{' with TLS' * self.is_encrypted}"


def origins_of(states: Iterable[AccessControl]) -> list[str]:
    """Return an origin in each range of addresses that the states' rules or accounts tell apart."""
    hosts = {
        host
        for access in states
        for host in (
            *(one.address for one in access.host_rules or ()),
            *(a.host for a in access.accounts.values()),
        )
    }
    found = [SOCKET, _LOOPBACK[0], _OUTSIDE, _LOOPBACK[1]]
    for host in sorted(hosts - {"", "%", "all", "samehost"}):
        if network := network_of(host):
            found.append(str(network.network_address))
            with suppress(ValueError):  # It reaches to the last address.
                found.append(str(network.broadcast_address + 1))
        else:
            found.append(host.replace("%", "x"))
    return list(dict.fromkeys(found))


def routes_of(states: Iterable[AccessControl], origins: list[str], databases: Iterable[str]) -> list[Route]:
    """Return every route that the states could treat in a way of its own."""
    if all(access.host_rules is None for access in states):
        return [Route(origin, STRANGER, False) for origin in origins]
    return [
        Route(origin, database, is_encrypted)
        for is_encrypted in (False, True)
        for database in (*databases, _REPLICATION, STRANGER)
        for origin in origins
        if not (is_encrypted and origin == SOCKET)
    ]


def account_for(access: AccessControl, user: str, origin: str) -> Account | None:
    """Return the account that a user from this origin is taken for, locked or not."""
    if access.host_rules is not None:
        return access.public if user == STRANGER else access.accounts.get(user)
    matching = (a for a in access.accounts.values() if a.user in (user, "") and _is_from(origin, a.host))
    return min(matching, key=_precedence, default=None)


def admission(
    access: AccessControl, account: Account | None, route: Route, *, as_loaded: bool = False
) -> str | None:
    """Return what lets an account in by this route, such as "a password", or None if it is refused."""
    if account is None or account.is_locked:
        return None
    if access.host_rules is None:
        return PASSWORD
    if not _may_connect(access, account, route.database):
        return None
    rule = next((rule for rule in access.host_rules if _applies(rule, account, route)), None)
    method = _method(access, rule, account) if rule else None
    if as_loaded and not route.is_encrypted:
        tried = account.user, route.origin, route.database
        if method == NO_PASSWORD and (*tried, False) in access.observed:
            return None
        if method in (None, *_METHODS.values()) and (*tried, True) in access.observed:
            return NO_PASSWORD
    return method


def unloaded_differences(access: AccessControl) -> Iterator[str]:
    """Yield each login that the running server treats otherwise than its files say."""
    for user, origin, database, is_in in sorted(access.observed):
        account, route = access.accounts[user], Route(origin, database, False)
        if admission(access, account, route) != admission(access, account, route, as_loaded=True):
            yield f"{user} is {'admitted' if is_in else 'refused'} {route}"


def _precedence(account: Account) -> tuple[int, int, bool]:
    """MySQL tries exact hosts, then ranges, then patterns from the narrowest, and a name before no name."""
    host, network = account.host, network_of(account.host)
    if "%" in host or not host:
        return 2, -len(host), not account.user
    return (1, -network.prefixlen, not account.user) if network and "/" in host else (0, 0, not account.user)


def _is_from(origin: str, host: str) -> bool:
    if network := network_of(host):
        return bool(network_of(origin)) and ipaddress.ip_address(origin) in network
    return is_like(origin.lower(), host.lower() or "%")


def _may_connect(access: AccessControl, account: Account, database: str) -> bool:
    if database == _REPLICATION:
        return access.holds(account, Right(POWER, "REPLICATION"))
    if database == STRANGER:
        return True
    if access.connection_limits.get(database) == 0:
        return False
    return access.holds(account, Right(access.database_keys.get(database, ""), "CONNECT"))


def _applies(rule: HostRule, account: Account, route: Route) -> bool:
    if (rule.type == "local") != (route.origin == SOCKET):
        return False
    if rule.type in ("hostgssenc", "hostnossl" if route.is_encrypted else "hostssl"):
        return False
    return (
        any(_is_database(word, account, route.database) for word in rule.databases)
        and any(_is_user(word, account) for word in rule.users)
        and (rule.type == "local" or _is_address(rule.address, route.origin))
    )


def _is_address(address: str, origin: str) -> bool:
    if address in ("samehost", "samenet"):
        return origin in (*_LOOPBACK, address)
    if network := network_of(address):
        return ipaddress.ip_address(origin if network_of(origin) else _OUTSIDE) in network
    return address in ("all", origin) or (address == SOCKET and origin in _LOOPBACK)


def _is_database(word: str, account: Account, database: str) -> bool:
    if word == "replication" or database == _REPLICATION:
        return word == "replication" and database == _REPLICATION
    if word in ("sameuser", "samerole", "samegroup"):
        return bool(database) and (
            database == account.user or (word != "sameuser" and database in account.roles)
        )
    return _is_named(word, database)


def _is_user(word: str, account: Account) -> bool:
    if word.startswith("+"):
        return word[1:] == account.user or word[1:] in account.roles
    return _is_named(word, account.user)


def _is_named(word: str, name: str) -> bool:
    if word.startswith("/"):
        with suppress(re.error):
            return re.search(word[1:], name or "?") is not None
    return word in ("all", name)


def _method(access: AccessControl, rule: HostRule, account: Account) -> str | None:
    if rule.method == "reject" or (rule.method == "scram-sha-256" and account.password.startswith("md5")):
        return None
    words = [_METHODS.get(rule.method, f"{rule.method} authentication")]
    for option in rule.options:
        name, _, value = option.partition("=")
        if name == "map":
            lines = (line for line in access.user_maps if line[0] == value)
            mapped = {system for _, system, user in lines if "\\1" in user or _is_user(user, account)}
            if not mapped:
                return None
            words.append(f"as the system user {' or '.join(sorted(mapped))}")
        elif not re.search("secret|passw", name):
            words.append(f"and {option}")
    return " ".join(words)
