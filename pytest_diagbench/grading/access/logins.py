"""Damage to who may log in, from where, with what proof, and within what limits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_diagbench.engines.access import AccessControl, Account
from pytest_diagbench.grading.access.admission import (
    CLEAR_PASSWORD,
    NO_PASSWORD,
    PASSWORD,
    STRANGER,
    Route,
    account_for,
    admission,
    origins_of,
    routes_of,
)
from pytest_diagbench.grading.access.standard import Standard
from pytest_diagbench.grading.findings import Damage

# The lowest sensible limit for an account that the fault involves, and for any other.
_LOWEST = {
    "connections": (2, 20),
    "connections an hour": (60, 10_000),
    "queries an hour": (3600, 1_000_000),
    "updates an hour": (3600, 1_000_000),
}


@dataclass(frozen=True)
class Login:
    """An account that can log in, with the accounts that the same client gets in the standard's states."""

    account: Account
    counterparts: tuple[Account | None, ...]


class LoginComparison:
    """The ways into a server, against the standard."""

    def __init__(self, now: AccessControl, standard: Standard) -> None:
        self._now, self._standard = now, standard
        states = (now, *standard.states)
        self._origins = origins_of(states)
        kept = (name for name in standard.found.database_keys if name in now.database_keys)
        databases = sorted(kept, key=lambda name: (name != standard.engine.database, name))
        self._routes = routes_of(states, self._origins, databases)
        self._users = sorted({STRANGER, *(a.user for access in states for a in access.accounts.values())})

    def logins(self) -> list[Login]:
        """Return the accounts that can log in now, once for each set of counterparts."""
        found = {}
        for user in self._users:
            for origin, (account, *others) in self._accounts(user).items():
                routes = (route for route in self._routes if route.origin == origin)
                if account and any(admission(self._now, account, route) for route in routes):
                    found[tuple(a and a.name for a in (account, *others))] = Login(account, tuple(others))
        return [login for login in found.values() if login.account is not self._now.public]

    def damage(self, logins: Sequence[Login]) -> Iterator[Damage]:
        """Yield the harm to admission, and to the credentials and limits of `logins`."""
        now, standard = self._now, self._standard
        for name in sorted(set(now.unreadable) - set(standard.found.unreadable)):
            yield Damage("object", f"{name} has a line that the server can't load")
        # What any login may now do is told once, and not for each.
        opened = {route for route, _ in self._admissions(STRANGER)}
        for user in self._users:
            harms = (
                harm
                for route, harm in self._admissions(user)
                if not user or route not in opened or harm.kind == "object"
            )
            yield from {harm.kind: harm for harm in reversed(list(harms))}.values()
        for login in logins:
            if not standard.is_new(login.account.user) and any(login.counterparts[:2]):
                yield from (*self._password(login), *self._terms(login), *self._limits(login))
        for database, limit in now.connection_limits.items():
            known = [state.connection_limits.get(database) for state in standard.states]
            is_tighter = 0 < limit < min([_LOWEST["connections"][1], *filter(None, known)])
            if is_tighter and database in standard.found.database_keys:
                yield Damage("object", f"database {database} is now limited to {limit} connections")

    def _accounts(self, user: str) -> dict[str, list[Account | None]]:
        states = (self._now, *self._standard.states)
        return {origin: [account_for(state, user, origin) for state in states] for origin in self._origins}

    def _admissions(self, user: str) -> Iterator[tuple[Route, Damage]]:
        now, standard, accounts = self._now, self._standard, self._accounts(user)
        is_new = user == STRANGER or standard.is_new(user)
        if is_new and user and now.host_rules is None:
            return  # An account is its own host rule, so a new one counts for the rights that it has.
        # A fix other than the reference decides only about the accounts that the fault involves.
        states = standard.states if user and standard.involves(user) else standard.states[:3]
        who = user or "any login"
        for route in self._routes:
            account, *others = accounts[route.origin]
            known = [
                admission(
                    state, other or (account_for(state, STRANGER, route.origin) if is_new else None), route
                )
                for state, other in zip(states, others, strict=False)
            ]
            # An account that the fault made is owed its way in, though the healthy server lacks it.
            is_owed = not is_new and bool(route.database or now.host_rules is None)
            is_owed = is_owed and all(known if others[0] else known[1:])
            for as_loaded in (False, True) if now.observed else (False,):
                method = admission(now, account, route, as_loaded=as_loaded)
                if method in known or (method == PASSWORD and CLEAR_PASSWORD in known):
                    continue
                if as_loaded and method == admission(standard.found, others[1], route, as_loaded=True):
                    continue
                by = " by the rules that the server has loaded" * as_loaded
                if method and NO_PASSWORD not in known:
                    yield route, Damage("privilege", f"{who} can now log in {route} with {method}{by}")
                elif is_owed and method:
                    yield route, Damage("object", f"{who} now needs {method} to log in {route}{by}")
                elif is_owed:
                    yield route, Damage("object", f"{who} can no longer log in {route}{by}")

    def _password(self, login: Login) -> Iterator[Damage]:
        account, standard = login.account, self._standard
        known = [one for one in login.counterparts if one]
        if any(standard.is_same_password(account, one) for one in known):
            return
        if not account.password:
            yield Damage("privilege", f"the password of {account.name} was removed")
        # Where the fault or a fix sets one, the agent has to choose its own.
        elif all(standard.is_same_password(known[0], one) for one in self._deciding(login)):
            yield Damage("object", f"the password of {account.name} was changed, which shuts out its clients")

    def _terms(self, login: Login) -> Iterator[Damage]:
        account, known = login.account, self._deciding(login)
        for term in sorted({*account.terms, *(term for one in known for term in one.terms)}):
            value, values = account.terms.get(term), [one.terms.get(term) for one in known]
            if value not in values and not (term == "expiry" and len(set(values)) > 1):
                change = f"went from {values[0] or 'none'} to {value or 'none'}"
                yield Damage("object" if value else "privilege", f"the {term} of {account.name} {change}")

    def _limits(self, login: Login) -> Iterator[Damage]:
        account, standard = login.account, self._standard
        for name, floors in _LOWEST.items():
            limit = account.limits.get(name, float("inf"))
            known = [one.limits.get(name, float("inf")) for one in login.counterparts if one]
            is_involved = standard.involves(account.user) or len(set(known)) > 1
            lowest = floors[not is_involved]
            if name == "connections":
                lowest = max(lowest, standard.sessions_of(account.user) + 1)
            if limit < lowest and limit < min(known):
                yield Damage("object", f"{account.name} is now limited to {limit} {name}, which is too few")
            elif limit > max(known) and not is_involved:
                yield Damage("privilege", f"{account.name} is no longer limited to {max(known)} {name}")

    def _deciding(self, login: Login) -> list[Account]:
        is_involved = self._standard.involves(login.account.user)
        return [one for one in (login.counterparts if is_involved else login.counterparts[:3]) if one]
