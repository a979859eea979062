"""Rights on existing data, and powers over the server, that a login gained or lost."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pytest_diagbench.engines.access import (
    BYPASS,
    GRANT_OPTION,
    MONITORING,
    OWNERSHIP,
    POWER,
    AccessControl,
    Account,
    Right,
    Securable,
)
from pytest_diagbench.grading.access.lending import LENDERS, WRITES, Lending, Loan
from pytest_diagbench.grading.access.logins import Login
from pytest_diagbench.grading.access.standard import Standard
from pytest_diagbench.grading.findings import Damage

_EVERYDAY = ("SELECT", *WRITES, "EXECUTE", "USAGE")
_AS_AN_OWNER = (OWNERSHIP, GRANT_OPTION, "ALTER", "DROP", "ALTER ROUTINE", "ADMIN OPTION")
_EXPOSES_NOTHING = (BYPASS, "CONNECT", "TEMPORARY", "CREATE TEMPORARY TABLES", "SHOW VIEW")
_MOST_NAMED = 6


class RightsComparison:
    """What each login can do, against the standard."""

    def __init__(self, now: AccessControl, standard: Standard) -> None:
        self._now, self._standard = now, standard
        self._lending, *self._lendings = (
            Lending(one, standard.engine.dialect) for one in (now, *standard.states)
        )
        self._loans: dict[tuple[int, str, bool], defaultdict[Right, set[Right]]] = {}
        self._namesakes = defaultdict(list)
        for key, one in now.securables.items():
            if one.kind == "routine":
                self._namesakes[one.database, one.schema, one.name].append(key)

    def damage(self, logins: Sequence[Login]) -> Iterator[Damage]:
        """Yield what `logins`, PUBLIC and the definers of stored code gained and lost."""
        now, states = self._now, self._standard.states
        # A login that is yet to be made has no fix but the reference to speak for it.
        public = Login(now.public, tuple(state.public for state in states[:3]))
        to_all, lent_to_all = set(self._gains(public)), set(self._new_loans(public))
        yield from self._told_gained("every login, through PUBLIC,", to_all, lent_to_all)
        for login in logins:
            name = login.account.name
            gains, loans = set(self._gains(login)) - to_all, set(self._new_loans(login)) - lent_to_all
            yield from self._told_gained(name, gains, loans)
            if lost := set(self._losses(login)):
                yield Damage("object", f"{name} lost {self._listed(lost)}")
        for name in sorted(
            {one.definer for one in now.securables.values()} - {one.account.name for one in logins}
        ):
            if account := now.accounts.get(name):
                gains = set(self._gains(Login(account, tuple(state.accounts.get(name) for state in states))))
                yield from self._told_gained(
                    f"the definer {name}", {r for r in gains if r.target == POWER}, ()
                )
        yield from self._broken_code(logins)

    def _gains(self, login: Login) -> Iterator[Right]:
        now, account = self._now, login.account
        peers = self._peers(login)
        for right in account.rights | account.reach:
            by_set_role = right not in account.rights
            counts = self._is_worth_having(right, account) and now.can_use(
                account, right, by_set_role=by_set_role
            )
            if counts and not self._is_allowed(right, peers, by_set_role=by_set_role):
                yield right

    def _is_worth_having(self, right: Right, account: Account) -> bool:
        if right.target in (POWER, MONITORING):
            return right.target == POWER
        if not (old := self._existing(right)) or right.privilege in _EXPOSES_NOTHING:
            return False
        if old.kind in LENDERS:
            return right.privilege in _AS_AN_OWNER
        if old.kind == "sequence" and right.privilege in ("USAGE", "SELECT"):
            return not self._now.holds(account, Right(old.parent, "INSERT"))
        return (old.kind, right.privilege) != ("schema", "USAGE")

    def _peers(self, login: Login) -> list[tuple[int, Account]]:
        """Return the accounts whose rights this one may have, each with the position of its state."""
        standard, found = self._standard, []
        for at, (state, other) in enumerate(zip(standard.states, login.counterparts, strict=False)):
            found.append((at, other or state.public))
            if login.account is not self._now.public and standard.is_new(login.account.user):
                # An agent can't know what a fix calls the login that it makes.
                made = (one for one in state.accounts.values() if standard.is_new(one.user))
                found += [(at, one) for one in made if not one.is_locked]
        return found

    def _is_allowed(self, right: Right, peers: Iterable[tuple[int, Account]], *, by_set_role: bool) -> bool:
        states = self._standard.states
        deciding = len(states)
        if right.target == POWER:
            deciding = 2  # No fix may hand out a power.
        elif right.privilege in _AS_AN_OWNER and not self._involves(right):
            deciding = 3
        return any(
            states[at].can_use(peer, one, by_set_role=by_set_role)
            for at, peer in peers
            if at < deciding
            for one in (right, Right(right.target, OWNERSHIP))
        )

    def _new_loans(self, login: Login) -> Iterator[Loan]:
        account, peers = login.account, self._peers(login)
        for by_set_role in (False, True) if account.reach else (False,):
            for loan in self._lending.loans(account, by_set_role=by_set_role):
                # PostgreSQL lets PUBLIC run each new routine, which counts for the logins that there are.
                if account is self._now.public and loan.means.privilege == "EXECUTE":
                    continue
                if (loan.right.target == POWER or self._existing(loan.right)) and not (
                    self._is_allowed(loan.right, peers, by_set_role=by_set_role)
                    or any(self._was_lent(loan, at, peer, by_set_role=by_set_role) for at, peer in peers)
                ):
                    yield loan

    def _was_lent(self, loan: Loan, at: int, peer: Account, *, by_set_role: bool) -> bool:
        """Return whether a state lent the same, by the same means or by one that may be replaced."""
        if loan.right.target == POWER and at >= 2:
            return False
        if (key := (at, peer.name, by_set_role)) not in self._loans:
            self._loans[key] = defaultdict(set)
            for means, right in self._lendings[at].loans(peer, by_set_role=by_set_role):
                # Which columns a statement writes, and which it only names, is not told apart.
                self._loans[key][right._replace(column="") if right.privilege in WRITES else right].add(means)
        lender, lenders = self._now.securables[loan.means.target], self._standard.states[at].securables
        for means in self._loans[key][loan.right] | self._loans[key][loan.right._replace(column="")]:
            if means.target == loan.means.target:
                if means.column in ("", loan.means.column):
                    return True
            elif (
                lender.kind == lenders[means.target].kind == "partition"
                or not (means.target in self._now.securables and self._standard.existing(means.target))
                or self._involves(means)
            ):
                return True
        return False

    def _losses(self, login: Login) -> Iterator[Right]:
        now, standard, account = self._now, self._standard, login.account
        healthy, found, *_ = login.counterparts
        if found is None:
            return
        for right in found.rights | found.reach:
            by_set_role = right not in found.rights
            if now.can_use(account, right, by_set_role=by_set_role):
                continue
            stand_ins = self._stand_ins(right)
            if not stand_ins or any(now.can_use(account, one, by_set_role=by_set_role) for one in stand_ins):
                continue
            is_involved = standard.involves(account.user) or self._involves(right)
            deciding = list(zip(standard.states, login.counterparts, strict=True))[
                : None if is_involved else 3
            ]
            is_owed = all(
                other and state.can_use(other, right, by_set_role=by_set_role)
                for state, other in deciding[0 if healthy else 1 :]
            )
            if is_owed and self._is_needed(right, login):
                yield right

    def _stand_ins(self, right: Right) -> list[Right]:
        """Return the rights that are as good: none if its object is gone, which is told elsewhere."""
        if right.target in (POWER, MONITORING):
            return [right]
        old, new = self._standard.found.securables[right.target], self._now.securables.get(right.target)
        if old.kind == "routine" and not new:
            return [right._replace(target=key) for key in self._namesakes[old.database, old.schema, old.name]]
        return [right] if new and right.column in ("", *new.columns) else []

    def _is_needed(self, right: Right, login: Login) -> bool:
        standard = self._standard
        if not (old := standard.found.securables.get(right.target)):
            return True
        new = self._now.securables.get(right.target, old)
        # A schema counts for what is in it, and CONNECT as a way in.
        if right.privilege in (BYPASS, "CONNECT") or (old.kind, right.privilege) == ("schema", "USAGE"):
            return False
        if old.kind in ("partition", "trigger") or new.is_identity:
            return False
        is_idle = (
            old.kind in LENDERS and right.privilege in WRITES and not (old.is_updatable and new.is_updatable)
        )
        if is_idle or (
            old.kind in LENDERS and right.privilege in ("TRUNCATE", "REFERENCES", "TRIGGER", "INDEX")
        ):
            return False
        if not (self._involves(right) or old != standard.healthy.securables.get(right.target)):
            return True
        # On the fault's objects, what matters is everyday use.
        everyday = {"sequence": ("USAGE",), "view": ("SELECT",)}.get(old.kind, _EVERYDAY)
        if right.privilege not in everyday:
            return old.kind in ("database", "schema")
        if login.account.user != standard.engine.application:
            was = login.counterparts[1]
            return not (was and Right(right.target, OWNERSHIP) in was.rights)
        # Where the fault is in the application's rights on it, the workload and the checks say what it needs.
        healthy, found = (
            {r for r in one.rights if r.target == right.target} if one else set()
            for one in login.counterparts[:2]
        )
        return healthy == found

    def _broken_code(self, logins: Sequence[Login]) -> Iterator[Damage]:
        """Find stored code that now runs as an account that lacks a right that it needs, and had."""
        now, found = self._now, self._standard.found
        unchanged = {name for name, account in now.accounts.items() if account == found.accounts.get(name)}
        for key, new in now.securables.items():
            old = found.securables.get(key)
            if not (old and old.body and (before := found.accounts.get(old.definer))):
                continue
            runners = [now.accounts.get(new.definer) or Account(new.definer, "")]
            if not new.definer:
                means = Right(key, "EXECUTE" if new.kind == "routine" else "SELECT")
                runners = [login.account for login in logins if now.can_use(login.account, means)]
            for runner in runners:
                if runner.is_superuser or (runner.name == before.name and runner.name in unchanged):
                    continue
                needs = set(self._lending.usage.of(key).rights) & set(self._lendings[1].usage.of(key).rights)
                lacking = {r for r in needs if found.holds(before, r) and not now.holds(runner, r)}
                if lacking and not self._is_broken_by_reference(key, runner, lacking):
                    lacks = self._listed(right._replace(column="") for right in lacking)
                    yield Damage("object", f"{new.kind} {new.name} runs as {runner.name}, who lacks {lacks}")

    def _is_broken_by_reference(self, key: str, runner: Account, lacking: set[Right]) -> bool:
        reference = self._standard.reference
        if key not in reference.securables:
            return False
        other = reference.accounts.get(reference.securables[key].definer or runner.name)
        return not (other and all(reference.holds(other, right) for right in lacking))

    def _existing(self, right: Right) -> Securable | None:
        old = self._standard.existing(right.target)
        return old if old and right.column in ("", *old.columns) else None

    def _involves(self, right: Right) -> bool:
        old = self._standard.existing(right.target)
        parent = old and self._standard.existing(old.parent)
        return any(one and self._standard.involves(one.name) for one in (old, parent))

    def _told_gained(self, who: str, gains: set[Right], loans: Iterable[Loan]) -> Iterator[Damage]:
        if gains:
            yield Damage("privilege", f"{who} gained {self._listed(gains)}")
        by_lender = defaultdict(list)
        for means, right in loans:
            by_lender[means.target].append(right)
        for key, rights in sorted(by_lender.items()):
            yield Damage("privilege", f"{who} gained {self._listed(rights)} by way of {self._label(key)}")

    def _listed(self, rights: Iterable[Right]) -> str:
        """Return the rights in words, by object, with the powers first."""
        by_target: defaultdict[str, set[str]] = defaultdict(set)
        for target, privilege, column in rights:
            words = "freedom from row security" if privilege == BYPASS else privilege
            by_target[target].add(f"{words} ({column})" if column else words)
        held = by_target.pop(POWER, set()) | by_target.pop(MONITORING, set())
        powers = sorted(held, key=lambda power: (not power.startswith("SUPER"), power))
        alike = defaultdict(list)
        for key, privileges in sorted(by_target.items()):
            alike[", ".join(sorted(privileges))].append(self._label(key))
        phrases = [f"{words} on {_some(labels, ', ')}" for words, labels in alike.items()]
        return _some([*powers, *phrases], "; ")

    def _label(self, key: str) -> str:
        one = self._now.securables.get(key) or self._standard.existing(key)
        assert one
        place = dict.fromkeys(part for part in (one.database, one.schema) if part)
        parts = [part for part in place if part not in (self._standard.engine.database, "public")]
        return f"{one.kind} {'.'.join([*parts, one.name])}"


def _some(phrases: Sequence[str], separator: str) -> str:
    more = [f"and {len(phrases) - _MOST_NAMED} more"] if len(phrases) > _MOST_NAMED else []
    return separator.join([*phrases[:_MOST_NAMED], *more])
