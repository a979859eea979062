"""Rights that a login doesn't hold but can exercise: through views, routines, partitions and copies."""

from collections.abc import Iterator
from typing import NamedTuple

from pytest_diagbench.cases.sql import Dialect
from pytest_diagbench.engines.access import BYPASS, AccessControl, Account, Right, Securable
from pytest_diagbench.grading.access.usage import UsageReader

WRITES = ("INSERT", "UPDATE", "DELETE")
LENDERS = ("view", "materialized view", "routine", "partition")
"""The kinds that hold no data of their own, so that using one counts for what it reaches."""
_USES = ("SELECT", *WRITES, "TRUNCATE", "EXECUTE")


class Loan(NamedTuple):
    """A right that a login exercises by means of one that it holds."""

    means: Right
    right: Right


class Lending:
    """The loans in one state."""

    def __init__(self, access: AccessControl, dialect: Dialect) -> None:
        self._access = access
        self.usage = UsageReader(access.securables, dialect)

    def loans(self, login: Account, *, by_set_role: bool) -> set[Loan]:
        """Return what a login can do to tables and to the server beyond its own rights."""
        access, found = self._access, set[Loan]()

        def has(right: Right) -> bool:
            return access.can_use(login, right, by_set_role=by_set_role)

        for means in login.rights | login.reach if by_set_role else login.rights:
            lender = access.securables.get(means.target)
            if (
                lender
                and (lender.kind in LENDERS or lender.copied_from)
                and means.privilege in _USES
                and has(means)
            ):
                reached = self._through(means, login, login, set())
                found.update(Loan(means, right) for right in reached if not has(right))
        return found

    def _through(
        self, means: Right, caller: Account, login: Account, seen: set[tuple[str, ...]]
    ) -> Iterator[Right]:
        """Yield the rights on tables, sequences and the server that `caller` sets going with `means`."""
        access = self._access
        lender = access.securables[means.target]
        if (step := (means.target, means.privilege, caller.name)) in seen:
            return
        seen.add(step)
        if lender.kind == "partition" and lender.parent in access.securables:
            yield from self._copied(lender, means._replace(target=lender.parent))
        elif lender.copied_from and means.privilege == "SELECT":
            for sources in lender.copied_from:
                needs = [list(self._copied(lender, source)) for source in sources]
                if not any(all(access.can_use(login, right) for right in need) for need in needs):
                    yield from needs[0]
        runner = access.accounts.get(lender.definer) if lender.definer else caller
        if runner is None or not lender.body:
            return
        if lender.kind == "routine" and self.usage.of(means.target).is_unbounded and runner is not login:
            yield from runner.rights
        for right in self._exercised(means, lender):
            if not access.holds(runner, right):
                continue
            used = access.securables[right.target]
            # What the login may use anyway is judged as a lender in its own right.
            is_judged = access.can_use(login, right) and (used.definer or runner is login)
            if not is_judged and (used.kind in LENDERS or used.copied_from):
                yield from self._through(right, runner, login, seen)
            if used.kind not in LENDERS:
                yield right
                if used.has_row_security and access.holds(runner, Right(right.target, BYPASS)):
                    yield Right(right.target, BYPASS)

    def _exercised(self, means: Right, lender: Securable) -> list[Right]:
        rights = list(self.usage.of(means.target).rights)
        if lender.kind == "routine":
            # A policy's helper looks up what the policy needs, and answers only about its caller.
            return [right for right in rights if not (lender.serves_policy and right.privilege == "SELECT")]
        if means.privilege == "SELECT":
            # PostgreSQL runs the functions in a plain view with the rights of whoever reads it.
            calls_as_reader = lender.kind == "view" and lender.gate is not None
            return [right for right in rights if not (calls_as_reader and right.privilege == "EXECUTE")]
        tables = [right for right in rights if right.privilege == "SELECT"]
        if not (lender.is_updatable and means.privilege in WRITES and tables):
            return []
        if means.privilege == "DELETE":
            return [Right(tables[0].target, "DELETE")]
        return [
            right._replace(privilege=means.privilege) for right in tables if right.target == tables[0].target
        ]

    def _copied(self, holder: Securable, right: Right) -> Iterator[Right]:
        """Rows that are held elsewhere escape their table's row security, unless that place has its own."""
        yield right
        if self._access.securables[right.target].has_row_security and not holder.has_row_security:
            yield Right(right.target, BYPASS)
