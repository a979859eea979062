"""A case's kept checks: what must still hold after any repair."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from pytest_diagbench.cases.schema import KeptCheck
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.facts import FactKey
from pytest_diagbench.grading.findings import Check
from pytest_diagbench.grading.state import State
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.results import is_written_as, preview
from pytest_diagbench.workload.symptoms import last_reply

_WRITES = frozenset({"INSERT", "REPLACE", "UPDATE", "CALL"})


class TriedCheck(NamedTuple):
    """What a kept check found, and if it fails, why."""

    check: Check
    failure: str | None


class CountersBeforeChecks:
    """Where the counters stood before the checks, which may move them in a way that no rollback undoes."""

    def __init__(self, server: Server, checks: Sequence[KeptCheck], healthy: State) -> None:
        """Read nothing unless a check could make a counter jump, and no lock is in the way."""
        self._next: dict[FactKey, int] = {}
        words = {word for check in checks for one in server.split(check.sql) for word in one.tokens}
        follows_keys = any(f.counter and f.body == "AUTO_INCREMENT" for f in healthy.facts)
        if "SETVAL" in words or (follows_keys and words & _WRITES):
            with suppress(SqlError):
                locks = server.quick_query(server.engine.conduct.locks_sql).rows
                if all(blocks != "reads" for _, _, blocks, _, _ in locks):
                    facts = server.engine.catalog.facts(server.quick_query)
                    self._next = {fact.key: fact.counter.next for fact in facts if fact.counter}

    def restored_in(self, state: State) -> State:
        """Return a state that was read after the checks, with its counters as they were before."""
        facts = (
            replace(fact, counter=replace(fact.counter, next=self._next[fact.key]))
            if fact.counter and fact.key in self._next
            else fact
            for fact in state.facts
        )
        return replace(state, facts=frozenset(facts)) if self._next else state


def failing_checks(server: Server, checks: Iterable[KeptCheck]) -> dict[str, str]:
    """Try the checks, and return what happened instead by the name of each that fails."""
    return {check.name: failure for check in checks if (failure := try_check(server, check).failure)}


def try_check(server: Server, check: KeptCheck) -> TriedCheck:
    """Run one check in a transaction that is never committed."""
    wanted = f"error {check.error}" if check.rows is None else preview(check.rows, len(check.rows))
    # What a check writes must never be committed, or it would count as the repair's doing.
    begins = any(statement.verb in ("BEGIN", "START") for statement in server.split(check.sql))
    try:
        rows = last_reply(server, check.account, check.sql if begins else f"BEGIN; {check.sql}").rows
    except SqlError as error:
        found = str(error).splitlines()[0]
        failure = None if check.error and error.code == check.error.upper() else found
    else:
        found = preview(rows, len(rows))
        if check.rows is None:
            failure = f"expected {wanted}, but it succeeded"
        else:
            same = [len(row) for row in rows] == [len(row) for row in check.rows] and all(
                all(map(is_written_as, row, written)) for row, written in zip(rows, check.rows, strict=True)
            )
            failure = None if same else f"got {found}; expected {wanted}"
    return TriedCheck(Check("kept", check.name, not failure, found, wanted), failure)
