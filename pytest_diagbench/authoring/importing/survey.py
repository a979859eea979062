"""Finding out on a real server what a sample doesn't say: its symptom, and what its fault involves."""

import re
import time
from dataclasses import replace
from pathlib import Path

from pytest_diagbench.authoring.importing.draft import COUNTED, Draft
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import Blocked, Down, Fails, Slow, Symptom
from pytest_diagbench.episode.baseline import measure_workload
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.fault import PROOF_PATIENCE, Fault
from pytest_diagbench.faults.injection import injected
from pytest_diagbench.grading.state import State, read_state
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Stalled
from pytest_diagbench.workload.commits.journal import keep_journal
from pytest_diagbench.workload.commits.learning import learn_commits
from pytest_diagbench.workload.script import Workload, run_pass
from pytest_diagbench.workload.symptoms import FLOORS, SYMPTOM_RATIO, Healthy, SymptomReading, observe, ratio

_NAMED = ("index", "view", "routine", "trigger", "policy", "constraint")
_WRITES = frozenset({"INSERT", "UPDATE", "DELETE", "MERGE", "INTO", "SHARE"})
_POLL_SECONDS = 0.3
_QUIET_SECONDS = 2.0


def survey(bench: Bench, draft: Draft, folder: Path) -> Draft:
    """Run a draft in `folder`, and return it with the symptom and the objects that were seen."""
    case = draft.write(folder)
    with bench.server(case) as server:
        before = _state(server)
        healthy = _measure(server, case)
        if draft.rehearsed or _state(server) == before:
            symptom = _symptom(server, case, healthy)
            is_slow = any(isinstance(one, Slow) for one in symptom)
            rewrite = is_slow and not draft.rehearsed and _only_reads(Workload.of(case))
            return replace(draft, symptom=symptom, rewrite=rewrite, related=_mentioned(before, case))
    return survey(bench, replace(draft, rehearsed=True), folder)


def _state(server: Server) -> State:
    return read_state(server, server.engine.catalog.relations(server.query))


def _measure(server: Server, case: Case) -> Healthy:
    keep_journal(server, learn_commits(server, Workload.of(case)))
    run_pass(server, Workload.of(case))  # The first may differ, by making what the others find.
    return measure_workload(server, case)


def _symptom(server: Server, case: Case, healthy: Healthy) -> tuple[Symptom, ...]:
    workload = Workload.of(case)
    with injected(server, case) as fault:
        earlier = None
        while True:
            may_change = fault.may_yet_act
            seen = observe(server, case.spec, workload, healthy)
            symptom = _shown(seen, healthy)
            # Twice running, since one may be only a stage on the injector's way to another.
            if symptom == earlier and (symptom or not may_change):
                break
            if earlier is not None and not may_change:
                raise CaseError("the workload behaves differently from one pass to the next under the fault")
            earlier = symptom
            time.sleep(_POLL_SECONDS)
        if not symptom:
            raise CaseError(_no_symptom(seen, healthy))
        if isinstance(symptom[0], Slow):
            _require_own_work(server, fault)
        elif isinstance(symptom[0], Fails):
            # A short lock timeout: whoever looks sooner sees the wait, and not the error that ends it.
            sooner = run_pass(server, workload, patience=PROOF_PATIENCE).error
            if isinstance(sooner, Stalled) and sooner.waiting_for:
                return (Blocked(kind="blocked"), *symptom)
        return symptom


def _shown(seen: SymptomReading, healthy: Healthy) -> tuple[Symptom, ...]:
    error = seen.run.error
    if error is None:
        return tuple(slow for slow, times in _ratios(seen, healthy).items() if times >= SYMPTOM_RATIO)
    if isinstance(error, Stalled):
        if not error.waiting_for:
            raise CaseError(f"under the fault, {seen.run.failure}, which is too long to count its work")
        return (Blocked(kind="blocked"),)
    if not seen.is_up:
        return (Down(kind="down"),)
    if error.code:
        return (Fails(kind="error", code=error.code),)
    return (Fails(kind="error", message=error.message.splitlines()[0]),)


def _ratios(seen: SymptomReading, healthy: Healthy) -> dict[Slow, float]:
    return {
        slow: ratio(slow, value, normal)
        for slow, value, normal in zip(COUNTED, seen.values, healthy.values, strict=True)
        if value is not None and normal is not None
    }


def _no_symptom(seen: SymptomReading, healthy: Healthy) -> str:
    found = [f"{slow.measure} {times:.1f}x" for slow, times in _ratios(seen, healthy).items()]
    return (
        f"the fault doesn't show: the workload neither fails nor waits, nor costs {SYMPTOM_RATIO:g}x what is "
        f"healthy ({', '.join(found)}). "
        f"It took {seen.seconds / healthy.seconds:.1f}x the time, which is not used"
    )


def _require_own_work(server: Server, fault: Fault) -> None:
    """Refuse an injector that keeps working, since the counters take in every session's work."""
    if not fault.has_processes():
        return
    before = server.engine.meter.read(server.query)
    time.sleep(_QUIET_SECONDS)
    used = server.engine.meter.read(server.query).since(before)
    if (used.work or 0) > FLOORS["work"] or (used.temp or 0) > FLOORS["temp"]:
        raise CaseError("the injector's sessions keep working, so the workload's own work can't be counted")


def _only_reads(workload: Workload) -> bool:
    """Tell whether a workload only reads. A write or a lock could be dropped from a rewrite unseen."""
    return len(set(workload.owners)) == 1 and all(
        statement.verb in ("SELECT", "WITH") and _WRITES.isdisjoint(statement.tokens)
        for statement in workload.statements
    )


def _mentioned(healthy: State, case: Case) -> tuple[str, ...]:
    words = set(re.findall(r"\w+", case.fault.text.lower()))
    names = {fact.name.rpartition(".")[2].lower() for fact in healthy.facts if fact.kind in _NAMED}
    # MySQL calls every table's key PRIMARY, so that word names none of them.
    return tuple(sorted(names & words - {"primary"}))
