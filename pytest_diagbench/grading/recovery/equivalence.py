"""Whether a rewritten workload, or one over changed views and routines, still means what it did.

It runs beside the original on a control server, on the data as it is and then as it is perturbed on both.
This spoils the data of both servers, so it is the last thing done with them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.engines.catalog import Column, Relation
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import CaseError, HarnessError
from pytest_diagbench.grading.recovery.effects import Effect, run_with_effects, tables_to_watch
from pytest_diagbench.grading.recovery.perturbation import (
    CHANGE_SECONDS,
    Change,
    emptying,
    rounds,
    tables_in_play,
)
from pytest_diagbench.grading.state import Baseline
from pytest_diagbench.servers.replica import catch_up
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session
from pytest_diagbench.workload.results import difference
from pytest_diagbench.workload.script import Pass, Workload

Outcome = tuple[Pass, list[Effect]]


@dataclass(frozen=True)
class Side:
    """A server with the workload to run on it: the control, or the candidate."""

    server: Server
    workload: Workload


@dataclass(frozen=True)
class Equivalence:
    """How a candidate differs from the control, if it does."""

    problem: str | None
    discerning: bool = True
    """Whether the perturbation changed what the original returns or writes, so that constants would fail."""


class _Differs(Exception):
    pass


def compare_meaning(case: Case, baseline: Baseline, control: Side, candidate: Side) -> Equivalence:
    """Run both sides on the same data, as it is and as it is perturbed, until they differ."""
    relations = _as_widened(baseline.relations, candidate.server)
    watched = tables_to_watch(control.server, control.workload, relations)
    outcomes: list[Outcome] = []
    skipped: list[str] = []

    def compare_after(changes: Sequence[Change]) -> None:
        skipped.extend(_apply(changes, control.server, candidate.server, case))
        if control.workload.uses_replica:
            if trouble := catch_up(control.server):
                raise HarnessError(f"the control server's replica {trouble}")
            if trouble := catch_up(candidate.server):
                raise _Differs(f"the replica {trouble}")
        expected = run_with_effects(control.server, control.workload, watched)
        if expected[0].error and not outcomes:
            raise HarnessError(f"on the control server, {expected[0].failure}")
        if problem := _difference(expected, run_with_effects(candidate.server, candidate.workload, watched)):
            raise _Differs(f"once the data has changed, {problem}" if outcomes else problem)
        outcomes.append(expected)

    sql = f"{case.init.text if case.init else ''} {case.workload.text}"
    tables = tables_in_play(sql, baseline.healthy.facts, relations)
    try:
        for changes in [[], *_rounds(case, tables, control.server)]:
            compare_after(changes)
        first, *later = outcomes
        discerning = any(_difference(outcome, first) for outcome in later)
        if skipped and not discerning:
            raise _Differs(f"new constraints keep the workload from being tried on other data: {skipped[0]}")
        if not case.perturb and _has_unmoved_result(first[0], [run for run, _ in later]):
            compare_after(emptying(tables))
    except _Differs as problem:
        return Equivalence(str(problem))
    return Equivalence(None, discerning)


def _as_widened(relations: Sequence[Relation], candidate: Server) -> list[Relation]:
    """Where a repair gave integers a scale, both servers must hash them in the wider type to agree."""
    now = {
        (r.sql, c.sql): c.kind for r in candidate.engine.catalog.relations(candidate.query) for c in r.columns
    }

    def widened(relation: Relation, column: Column) -> Column:
        kind = now.get((relation.sql, column.sql))
        return replace(column, kind=kind) if kind in ("decimal", "float") else column

    return [replace(r, columns=tuple(widened(r, c) for c in r.columns)) for r in relations]


def _rounds(case: Case, tables: Sequence[Relation], control: Server) -> list[list[Change]]:
    if case.perturb:
        return [[Change(statement.text) for statement in control.split(case.perturb.text)]]
    return [changes for changes in rounds(control.engine, tables) if changes]


def _has_unmoved_result(first: Pass, later: Sequence[Pass]) -> bool:
    return any(
        result.count and all(run.results[index : index + 1] in ([], [result]) for run in later)
        for index, result in enumerate(first.results)
    )


def _difference(expected: Outcome, actual: Outcome) -> str | None:
    if expected[0].error:
        # The original can't cope with this data, so only what both returned until then is compared.
        shared = min(len(expected[0].results), len(actual[0].results))
        return difference(expected[0].results[:shared], actual[0].results[:shared])
    if problem := actual[0].failure or difference(expected[0].results, actual[0].results):
        return problem
    if actual[1] != expected[1]:
        written = [{table for effect in effects for table in effect} for effects in (expected[1], actual[1])]
        tables = ", ".join(sorted(written[0] ^ written[1] or written[0]))
        return f"the workload no longer writes what the original does to {tables}"
    return None


def _apply(changes: Sequence[Change], control: Server, candidate: Server, case: Case) -> list[str]:
    """Make each change on both servers or on neither. Returns what the candidate's constraints refused."""
    skipped = []
    pending = list(changes)
    while pending:
        change = pending.pop(0)
        with control.session(ADMIN) as ours:
            if error := _attempt(control, ours, change.sql, change.seconds):
                if case.perturb:
                    raise CaseError(f"{case.perturb.origin}: {error}")
                pending[:0] = change.fallbacks
                continue
            try:
                with candidate.session(ADMIN) as theirs:
                    if error := _attempt(candidate, theirs, change.sql, CHANGE_SECONDS):
                        raise error
                    theirs.run("COMMIT")
            except SqlError as refusal:
                reason = str(refusal).splitlines()[0]
                if not refusal.violation:
                    raise _Differs(
                        f"the repaired database refuses a change that a healthy one accepts: {reason}"
                    ) from None
                skipped.append(reason)
                pending[:0] = change.fallbacks
                continue
            ours.run("COMMIT")
    return skipped


def _attempt(server: Server, session: Session, sql: str, seconds: float) -> SqlError | None:
    try:
        for statement in (*server.engine.statements.begin_perturbation_sql, sql):
            session.run(statement, timeout=seconds)
    except SqlError as error:
        return error
    return None
