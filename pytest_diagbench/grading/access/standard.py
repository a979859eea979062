"""What access is measured against: the healthy server, the faulty one, the listed fixes and the case."""

import re
from dataclasses import dataclass
from functools import cached_property

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import APP, TRAFFIC
from pytest_diagbench.engines import engine_of
from pytest_diagbench.engines.access import AccessControl, Account, Securable
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.passwords import is_hash_of
from pytest_diagbench.grading.diagnosis import names

_PASSWORD = re.compile(r"(?:PASSWORD|IDENTIFIED\s+(?:WITH\s+\S+\s+)?BY)[\s=]+'((?:[^']|'')+)'", re.I)


@dataclass(frozen=True)
class Standard:
    """The states that say what is allowed and what is owed, on one server of a case."""

    case: Case
    healthy: AccessControl
    found: AccessControl
    """As the fault left it."""
    reference: AccessControl
    other_fixes: tuple[AccessControl, ...] = ()
    database: str | None = None
    """The one that the case runs in."""

    @property
    def engine(self) -> Engine:
        """The case's engine."""
        return engine_of(self.case, self.database)

    @property
    def states(self) -> tuple[AccessControl, ...]:
        """The healthy state, the one that was found, the reference fix's, and then the other fixes'."""
        return self.healthy, self.found, self.reference, *self.other_fixes

    def existing(self, key: str) -> Securable | None:
        """Return the securable with this key, if it was there before the agent."""
        return self.found.securables.get(key) or self.healthy.securables.get(key)

    def is_new(self, user: str) -> bool:
        """Return whether no account had this user name before the agent."""
        return user not in self._users

    def involves(self, name: str) -> bool:
        """Return whether the ground truth names this account or object."""
        return name.lower() in self._named

    def sessions_of(self, user: str) -> int:
        """Return how many connections the account needs at once, for kept sessions, traffic and workload."""
        spec, account = self.case.spec, APP if user == self.engine.application else user
        kept = (step for step in spec.fault if step.session in spec.keep.sessions and step.account == account)
        copies = [step.copies for step in kept if isinstance(step.copies, int)]
        copies += [stream.copies for stream in spec.traffic if account == TRAFFIC]
        return sum(copies) + (account == APP)

    def is_same_password(self, one: Account, other: Account) -> bool:
        """Return whether two hashes are the same, or were made from the same password in the case's files."""
        if one.password == other.password:
            return True
        return (known := self.known_password(one)) is not None and known == self.known_password(other)

    def known_password(self, account: Account) -> str | None:
        """Return the account's password, if the case's files give it."""
        return next((one for one in self._passwords if is_hash_of(account.password, account.user, one)), None)

    @cached_property
    def _users(self) -> frozenset[str]:
        return frozenset(a.user for access in (self.healthy, self.found) for a in access.accounts.values())

    @cached_property
    def _named(self) -> frozenset[str]:
        return frozenset(part for name in names(self.case.truth.involved) for part in name)

    @cached_property
    def _passwords(self) -> tuple[str, ...]:
        case = self.case
        texts = [
            source.text for source in (*case.layers, *case.fault_files, *(fix.source for fix in case.fixes))
        ]
        texts += [step.sql or step.shell or "" for step in case.spec.fault]
        return tuple({found.replace("''", "'") for text in texts for found in _PASSWORD.findall(text)})
