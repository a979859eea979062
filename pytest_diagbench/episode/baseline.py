"""Measuring a case before any agent sees it: healthy, faulty, and repaired by its reference fix."""

import math
import time
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace

from pytest_diagbench.cases.case import Case, Fix, Source, UnprovenCase
from pytest_diagbench.cases.dates import CLOCK, day_of
from pytest_diagbench.cases.schema import Bound, Slow, Spec
from pytest_diagbench.engines.catalog import Relation
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.submission import submission_of
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.fault import PROOF_PATIENCE, Fault
from pytest_diagbench.faults.injection import injected
from pytest_diagbench.grading.damage.kept_checks import CountersBeforeChecks, failing_checks
from pytest_diagbench.grading.meaning.open_results import with_open_results
from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.grading.state import Baseline, State, read_state
from pytest_diagbench.grading.table_rows import with_volatility
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.templates import Templates
from pytest_diagbench.workload.commits.journal import Journal, keep_journal
from pytest_diagbench.workload.commits.learning import learn_commits, with_repairs
from pytest_diagbench.workload.commits.trail import Commits
from pytest_diagbench.workload.dead_rows import Wear, littered_tables, read_wear
from pytest_diagbench.workload.prepared import missing_values
from pytest_diagbench.workload.reach import Reach
from pytest_diagbench.workload.results import ResultSet, difference
from pytest_diagbench.workload.script import Workload, run_pass
from pytest_diagbench.workload.symptoms import FLOORS, Healthy, SymptomReading, is_within, observe, with_work
from pytest_diagbench.workload.ties import with_ties
from pytest_diagbench.workload.variation import (
    CHANCE,
    CLOCK_TICK_SECONDS,
    RANDOM,
    shows_the_clock,
    with_variation,
)

_REPEATABLE_WITHIN = 0.25
_FURTHER_PASSES = 2
# A choice by chance between two results goes unseen once in 2 ** 11.
_PASSES_BY_CHANCE = 10


class _UnforeseenWrites(CaseError):
    """A workload has left `tables` changed, though its text and the code that it reaches don't say so."""

    def __init__(self, origin: str, tables: Collection[Relation]) -> None:
        names = ", ".join(table.name for table in tables)
        super().__init__(
            f"{origin}: what the workload commits to {names} can't be taken back. "
            "Put those writes between BEGIN and ROLLBACK."
        )
        self.tables = {table.sql for table in tables}


def measure_baseline(templates: Templates, case: Case) -> Baseline:
    """Measure the case on fresh servers. Raise `CaseError` if it can't be graded against the result."""
    day = day_of(case)
    written: set[str] = set()
    while True:
        with templates.server(case) as server:
            relations = tuple(server.engine.catalog.relations(server.query))
            healthy = read_state(server, relations)
            wear = read_wear(server)
            try:
                workload, holdout, work = _measure_healthy(server, case, relations, healthy, written)
                break
            except _UnforeseenWrites as unforeseen:
                if unforeseen.tables <= written:
                    raise
                written |= unforeseen.tables
    with templates.server(case) as server, injected(server, case) as fault:
        fault.await_onset(workload)
        # An agent may start a server that is down only to look at it. One that won't start says nothing of
        # what the fault broke, so whoever gets it running is held to every check.
        was_down = server.pid() is None
        is_running = not was_down or server.shell("start-server").status == 0
        counters = CountersBeforeChecks(server, case.spec.keep.checks, healthy)
        failing = tuple(failing_checks(server, case.spec.keep.checks)) if is_running else ()
        if was_down and is_running and not server.is_up():
            server.shell("restart-server")  # A check has met what brought it down.
        found = _state_or_none(fault, relations)
        found = found and counters.restored_in(found)
        faulty, started = (None, found) if was_down else (found, None)
        keep_journal(server, workload.commits)
        littered = _littered(server, case, wear) if faulty else ()
    repaired = found or healthy
    if isinstance(case, UnprovenCase):
        # No fix says whether a rule that the fault added or removed is owed, so none is.
        repaired = replace(healthy, facts=healthy.facts & repaired.facts)
    if case.reference:
        repaired = measure_fix(templates, case, case.reference, relations)
        if workload.commits and repaired.rows != (found or healthy).rows:
            workload = replace(workload, commits=_with_repairs(templates, case, workload.commits))
        earlier = (healthy, found or healthy)
        if any(all(rows != one.rows[name] for one in earlier) for name, rows in repaired.rows.items()):
            relations, repaired = _with_volatile_values(templates, case, relations, repaired)
    return Baseline(
        workload,
        relations,
        healthy,
        faulty,
        repaired,
        failing,
        started,
        holdout,
        work=work,
        littered=littered,
        day=day,
    )


def measure_fix(templates: Templates, case: Case, fix: Fix, relations: Sequence[Relation]) -> State:
    """Return the state that one of the case's fixes leaves on a fresh server."""
    with templates.server(case) as server, injected(server, case) as fault:
        apply_fix(fault, fix)
        if (state := _state_or_none(fault, relations)) is None:
            raise CaseError(f"{fix.source.origin}: the server can't be read after this fix")
        return state


def _with_repairs(templates: Templates, case: Case, commits: Commits) -> Commits:
    """Add what the reference fix does to the workload's tables, which may look like a run of the workload."""
    with templates.server(case) as server:
        journal = Journal(server, commits)
        with injected(server, case) as fault:
            journal.listen(list)
            apply_reference(fault)
            fault.release()
            return with_repairs(commits, journal.others())


def _with_volatile_values(
    templates: Templates, case: Case, relations: tuple[Relation, ...], repaired: State
) -> tuple[tuple[Relation, ...], State]:
    """Run the reference fix again, and mark the values that it doesn't repeat, such as the time."""
    with ExitStack() as stack:

        def fixed() -> Server:
            server = stack.enter_context(templates.server(case))
            fault = stack.enter_context(injected(server, case))
            time.sleep(1)  # A column may keep the time in whole seconds.
            apply_reference(fault)
            fault.release()
            return server

        second = fixed()
        rows = read_state(second, relations).rows
        if rows == repaired.rows:
            return relations, repaired
        third = fixed()
        marked = tuple(
            table if rows[table.name] == repaired.rows[table.name] else with_volatility(table, second, third)
            for table in relations
        )
        return marked, read_state(third, marked)


def _measure_healthy(
    server: Server, case: Case, relations: Sequence[Relation], healthy: State, written: Collection[str]
) -> tuple[Healthy, Healthy | None, float | None]:
    """Return what the workload and the holdout do, and the workload's work if no symptom is a cost."""

    def measured(source: Source, spec: Spec) -> Healthy:
        try:
            return measure_workload(server, replace(case, workload=source, spec=spec), written)
        finally:  # Also after an error, which rows that were left behind may have caused.
            rows = read_state(server, relations).rows if server.is_up() else healthy.rows
            if changed := [table for table in relations if rows[table.name] != healthy.rows[table.name]]:
                raise _UnforeseenWrites(source.origin, changed)

    costs = case.spec.with_only_costs()
    workload = measured(case.workload, case.spec)
    holdout = measured(case.holdout, costs) if case.holdout else None
    work = None if costs.symptom else observe(server, with_work(costs), Workload.of(case)).values[0]

    def opened(seen: Healthy, source: Source) -> Healthy:
        side = Side(server, Workload.of(replace(case, workload=source)))
        return replace(seen, results=with_open_results(side, seen.results))

    # This comes last, since it redefines the server's views and routines.
    workload = opened(workload, case.workload)
    return workload, opened(holdout, case.holdout) if holdout and case.holdout else None, work


def _littered(faulty: Server, case: Case, healthy: Wear) -> tuple[str, ...]:
    if not (healthy and case.spec.with_only_costs().symptom):
        return ()
    before = read_wear(faulty)
    run_pass(faulty, Workload.of(case), patience=PROOF_PATIENCE)
    return littered_tables(healthy, before, read_wear(faulty))


def apply_reference(fault: Fault) -> None:
    """Run the case's reference fix, which must succeed."""
    assert fault.case.reference
    apply_fix(fault, fault.case.reference)


def apply_fix(fault: Fault, fix: Fix) -> None:
    """Run one of the case's fixes, which must succeed."""
    done = fault.run_script(submission_of(fix, fault.server.engine).script)
    if done.status != 0:
        raise CaseError(fault.server.describe_error(fix.source_of(done.status), done))


def _state_or_none(fault: Fault, relations: Sequence[Relation]) -> State | None:
    fault.release()
    try:
        return read_state(fault.server, relations)
    except SqlError:
        return None


def measure_workload(server: Server, case: Case, written: Collection[str] = ()) -> Healthy:
    """Run the workload on a healthy server, and return the results and the cost that every run has.

    `written` holds the tables that it is known to commit to.
    """
    workload = Workload.of(case)
    commits = learn_commits(server, workload, written)
    keep_journal(server, commits)
    first, second = (_observe_healthy(server, case, workload) for _ in range(2))
    if cut := next((result for result in first.run.results if not result.is_whole), None):
        raise CaseError(
            f"{workload.origin}:{cut.line}: {cut.count:,} rows are too much to compare. Aggregate them."
        )
    steady = _steady_results(server, case, workload, [first.run.results, second.run.results])
    results = tuple(replace(one, rows=(), values=()) for one in with_ties(server, workload, steady))
    for symptom, one, other in zip(case.spec.symptom, first.values, second.values, strict=True):
        if isinstance(symptom, Bound) and not is_within(symptom, one):
            found = "gives no number" if one is None else f"is {one:g}"
            raise CaseError(f"{case.where('symptom')}: {symptom.name} {found} on the healthy server")
        if isinstance(symptom, Slow) and symptom.measure != "time":
            if one is None or other is None:
                raise CaseError(
                    f"{case.where('symptom')}: the healthy server doesn't count {symptom.measure}"
                )
            if not math.isclose(one, other, rel_tol=_REPEATABLE_WITHIN, abs_tol=FLOORS[symptom.measure]):
                raise CaseError(
                    f"{workload.origin}: the workload is not repeatable: its {symptom.measure} was "
                    f"{one:,.0f} and then {other:,.0f}"
                )
    return Healthy(results, first.values, min(first.seconds, second.seconds), commits)


def _steady_results(
    server: Server, case: Case, workload: Workload, runs: list[list[ResultSet]]
) -> list[ResultSet]:
    """Return the results without the values that vary. Where any might, further runs are made to see."""
    side = Side(server, workload)
    code = Reach(side.text, side.programs).text
    by_chance = bool(CHANCE.search(code))
    differs = difference(*runs)
    if not (runs[0] and (differs or by_chance or CLOCK.search(code) or shows_the_clock(runs[0]))):
        return runs[0]
    time.sleep(CLOCK_TICK_SECONDS)
    plain = replace(case, spec=case.spec.model_copy(update={"symptom": ()}))
    # A default may leave an order to chance as well, as with a key that is a UUID.
    for _ in range(_PASSES_BY_CHANCE if differs or by_chance else _FURTHER_PASSES):
        runs.append(_observe_healthy(server, plain, workload).run.results)
    for run in runs:
        if [one.count for one in run] != [one.count for one in runs[0]]:
            raise CaseError(
                f"{workload.origin}: the workload is not repeatable: another time, {difference(runs[0], run)}"
            )
    return [with_variation(own, by_chance=bool(RANDOM.search(code))) for own in zip(*runs, strict=True)]


def _observe_healthy(server: Server, case: Case, workload: Workload) -> SymptomReading:
    seen = observe(server, case.spec, workload)
    if seen.run.error:
        statement = seen.run.stopped_at
        source = case.init if case.init and statement in workload.init else case.workload
        line = f":{statement.line}" if statement else ""
        hint = statement and not seen.run.error.violation and missing_values(statement, server.engine.dialect)
        problem = f"{source.origin}{line}: on the healthy server: {seen.run.error}"
        raise CaseError(f"{problem}\n{hint}" if hint else problem)
    return seen
