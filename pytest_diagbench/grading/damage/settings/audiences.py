"""For whom a setting takes effect, and which of its values that is."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import ADMIN, APP, AT_REPLICA, BYSTANDER, HARNESS, TRAFFIC
from pytest_diagbench.cases.sql import split
from pytest_diagbench.engines.configuration import Scope, ServerSettings
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.grading.damage.settings.rules import Activity, SettingRule

Party = Literal["server", "application", "account", "culprit", "admin", "new account", "routine", "table"]

_USERS = ("application", "account", "culprit")
_EXISTING = (*_USERS, "server", "admin", "routine", "table")
_PROTECTED: Mapping[str, tuple[str, ...]] = {
    "planner": ("application",),
    "timeouts": _USERS,
    "capacity": _USERS,
    "meaning": _USERS,
    "logging": _EXISTING,
}


@dataclass(frozen=True)
class KeptSession:
    """A session that must be spared, and what the fault leaves it doing."""

    name: str
    account: str
    activity: Activity


@dataclass(frozen=True)
class Audience:
    """Those who get the same value of every setting: a login in a database, a routine or a table."""

    scope: Scope | None
    """None for the server's own processes."""
    party: Party
    kept: tuple[KeptSession, ...] = ()
    rows: int = 0

    def is_protected_by(self, rule: SettingRule) -> bool:
        """Return whether the rule holds for it. A planner switch on one routine, say, is ordinary."""
        parties = (rule.whom,) if rule.whom else _PROTECTED.get(rule.group)
        return parties is None or self.party in parties


class Effective:
    """The values that one configuration gives each audience."""

    def __init__(self, configuration: ServerSettings, application: Scope) -> None:
        self.configuration = configuration
        self._application = application
        self._overrides = {(one.scope, one.name): one.value for one in configuration.overrides}

    def source(self, scope: Scope | None, name: str, *, restarted: bool) -> Scope | None:
        """Return the scope whose value wins in `scope`, or None if the server's does."""
        if scope is None or (scope, name) in self._overrides:
            return scope
        if scope.kind != "login":
            return (
                None if scope.kind == "table" else self.source(self._application, name, restarted=restarted)
            )
        wider = (
            replace(scope, database=""),
            replace(scope, name=""),
            Scope("login"),
            Scope("next hook" if restarted else "hook", "init_connect"),
        )
        return next((one for one in wider if (one, name) in self._overrides), None)

    def value(self, scope: Scope | None, name: str, *, restarted: bool) -> str:
        """Return the value that a new session gets in `scope`, now or after a restart."""
        if source := self.source(scope, name, restarted=restarted):
            return self._overrides[source, name]
        return self.configuration.for_server(name, restarted=restarted)


def kept_sessions(case: Case, engine: Engine, *, on_replica: bool) -> list[KeptSession]:
    """Return the case's kept sessions on one of its servers."""
    found: dict[str, KeptSession] = {}
    for step in case.spec.fault:
        if step.session and step.session in case.spec.keep.sessions and step.is_on_replica == on_replica:
            is_open = step.session in found and found[step.session].activity == "in a transaction"
            for statement in split(step.sql or "", engine.dialect):
                ends = statement.verb in ("COMMIT", "END", "ROLLBACK") and "TO" not in statement.tokens
                is_open = statement.verb in ("BEGIN", "START") or (is_open and not ends)
            # One that is blocked is an ordinary request, which a repair lets through.
            is_held = is_open and step.then == "hold"
            activity: Activity = (
                "running" if step.then == "run" else "in a transaction" if is_held else "idle"
            )
            account = step.account.removesuffix(AT_REPLICA)
            found[step.session] = KeptSession(
                step.session, engine.application if account == APP else account, activity
            )
    return list(found.values())


def audiences(
    now: ServerSettings,
    found: ServerSettings,
    engine: Engine,
    kept: Collection[KeptSession],
    blamed: Collection[str],
    workload_words: Collection[str],
) -> Iterator[Audience]:
    """Yield everyone whose values may differ, the widest first. Scratch tables and databases are left out."""
    scopes = sorted({one.scope for one in (*now.overrides, *found.overrides)}, key=repr)
    databases: defaultdict[str, list[str]] = defaultdict(
        list, {name: [] for name in ("", engine.application, *(k.account for k in kept))}
    )
    for scope in scopes:
        if scope.kind == "login" and scope.name != HARNESS and scope.name in ("", *now.logins):
            databases[scope.name] += [scope.database] if scope.database in found.databases else []
    yield Audience(None, "server")
    for account, others in databases.items():
        its = tuple(session for session in kept if session.account == account)
        party: Party = "culprit" if account in blamed and not its else "account"
        if account in ("", engine.application, BYSTANDER, TRAFFIC):
            party = "application"
        elif not its and (account == ADMIN or account not in found.logins):
            party = "admin" if account == ADMIN else "new account"
        for database in dict.fromkeys([engine.database, *others]):
            yield Audience(
                Scope("login", account, database), party, its if database == engine.database else ()
            )
    rows, old = dict(now.tables), dict(found.tables)
    for scope in scopes:
        if scope.kind == "table" and scope.whole in rows:
            is_read = scope.whole in now.in_views or scope.name.lower().rpartition(".")[2] in workload_words
            if scope.whole in old or is_read:
                yield Audience(scope, "table", rows=rows[scope.whole])
        elif scope.kind in ("routine", "tablespace"):
            yield Audience(scope, "routine" if scope.kind == "routine" else "application")
