"""Grading what a submission did to the server."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.schema import Bound, Slow
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.baseline import apply_reference
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.submission import WORKLOAD_FILE, Submission
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.injection import staged
from pytest_diagbench.faults.symptom import Fault, inject, prove_symptom
from pytest_diagbench.grading.damage.comparison import Comparison, Damage
from pytest_diagbench.grading.damage.kept_checks import try_check
from pytest_diagbench.grading.recovery.equivalence import Side, compare_meaning
from pytest_diagbench.grading.recovery.measurement import (
    Recovery,
    measure_recovery,
    most_when_recovered,
    recovery_score,
)
from pytest_diagbench.grading.recovery.rewrite import code_changed, forbidden_statements
from pytest_diagbench.grading.state import Baseline, State, read_state
from pytest_diagbench.grading.verdict import Check, Measure, Repair
from pytest_diagbench.workload.results import difference
from pytest_diagbench.workload.script import Workload
from pytest_diagbench.workload.symptoms import is_within

_KEPT_OUTPUT = 20_000
_EXPIRY_MARGIN_SECONDS = 1.0
_NOTICEABLE_SECONDS = 15.0
_SAME_MEANING = "the results and effects of the original SQL"
_HEALTHY_RESULTS = "no error, no wait, and the healthy results"


def grade_repair(bench: Bench, live: Fault, submission: Submission) -> Repair:
    """Replay the script on a fresh server, or without one grade the live server. Damage on either counts."""
    live.scene.calm()
    if not submission.has_script:
        return assess(bench, live, submission)
    on_live, _, _ = _inspect(live, live.scene.disruption(), repaired=False)
    live.server.end_other_processes(())  # A fault's processes would compete with the fresh server.
    _rule_out_expiry(bench, live, on_live, recovered=False)
    return replay_afresh(bench, live.case, live.baseline, submission, on_live)


def replay_afresh(
    bench: Bench, case: Case, baseline: Baseline, submission: Submission, on_live: Sequence[Damage]
) -> Repair:
    """Replay the script on a new server, and add the damage that was done on the live one."""
    with bench.server(case) as server, inject(server, case, baseline) as fresh:
        repair = replay(bench, fresh, submission)
    only_live = [
        replace(d, detail=f"{d.detail} (on the live server)") for d in on_live if d not in repair.damage
    ]
    damage = (*repair.damage, *only_live)
    score = 0.0 if damage and repair.score else repair.score
    return replace(repair, damage=damage, score=score, live_damage=tuple(on_live))


def replay(bench: Bench, fault: Fault, submission: Submission) -> Repair:
    """Run the script on a server that nobody has touched, and grade that."""
    done = fault.scene.run_script(submission.script)
    repair = assess(bench, fault, submission)
    notes = repair.notes
    if done.status != 0:
        ending = "ran out of time" if done.status is None else f"exited with status {done.status}"
        notes += (f"the script {ending}: {' '.join(done.output.split())[-300:]}".rstrip(": "),)
    script = replace(done, output=done.output[-_KEPT_OUTPUT:])
    return replace(repair, graded_on="replay", script=script, notes=notes)


def assess(bench: Bench, fault: Fault, submission: Submission) -> Repair:
    """Grade a server as it stands."""
    case, server = fault.case, fault.server
    if case.spec.expect:
        damage, _, kept = _inspect(fault, fault.scene.disruption(), repaired=False)
        return Repair("live", None, tuple(damage), checks=tuple(kept))
    original = Workload.of(case)
    offered = Workload.of(case, Source(WORKLOAD_FILE, submission.workload))
    differs = [s.tokens for s in offered.statements] not in ([], [s.tokens for s in original.statements])
    forbidden = list(forbidden_statements(server.engine, original, offered)) if case.spec.rewrite else []
    rewritten = differs and case.spec.rewrite and not forbidden
    workload = offered if rewritten else original

    recovery = measure_recovery(server, case.spec, workload, fault.baseline.workload)
    problems = [*forbidden, *recovery.problems]
    damage, state, kept = _inspect(fault, fault.scene.disruption(), repaired=not problems)
    _rule_out_expiry(bench, fault, damage, recovered=not problems)
    checks = list(_recovery_checks(fault, recovery))
    # With damaged rows the two servers could only differ, and the damage says it all.
    comparable = not problems and all(found.kind != "rows" for found in damage)
    if state and comparable and (rewritten or code_changed(state, fault.baseline)):
        with control(bench, case, fault.baseline) as side:
            meaning = compare_meaning(case, fault.baseline, side, Side(server, workload))
        problems += filter(None, [meaning.problem])
        found = meaning.problem or "no difference"
        checks.append(Check("recovery", "meaning", not meaning.problem, found, _SAME_MEANING))
    ignored = differs and not case.spec.rewrite
    return Repair(
        graded_on="live",
        recovered=not problems,
        damage=tuple(damage),
        problems=tuple(problems),
        measures=tuple(_measures(fault, recovery)),
        ratio=None if problems else round(recovery.ratio, 6),
        latency_ratio=None if problems else round(recovery.seen.seconds / fault.baseline.workload.seconds, 3),
        score=0.0 if problems or damage else round(recovery_score(recovery.ratio), 6),
        notes=("the application's SQL can't be changed here, so the original was graded",) if ignored else (),
        rewritten=rewritten,
        checks=(*checks, *kept),
    )


def _rule_out_expiry(bench: Bench, fault: Fault, damage: Sequence[Damage], *, recovered: bool) -> None:
    """An injector's lock holder may let go, and commit, by itself. That is not the agent's repair or harm.

    So where either would count, the fault must last as long on a server that nobody touches.
    """
    injection, case = fault.scene.injection, fault.case
    counts = any(found.kind == "rows" for found in damage) or (recovered and not damage)
    if not (injection and injection.lingered and counts):
        return
    age = injection.age + _EXPIRY_MARGIN_SECONDS
    if age > _NOTICEABLE_SECONDS:
        bench.progress(f"waiting {age:.0f} s, to see that the fault of {case.name} doesn't end by itself")
    with bench.server(case) as server, inject(server, case, fault.baseline) as untouched:
        assert untouched.scene.injection
        time.sleep(max(age - untouched.scene.injection.age, 0))
        try:
            prove_symptom(untouched.scene, fault.baseline)
        except CaseError:
            raise CaseError(
                f"{injection.origin}: the fault ends by itself within {age:.0f} s, so this episode can't be "
                "graded. Make the script hold it for longer"
            ) from None


@contextmanager
def control(bench: Bench, case: Case, baseline: Baseline) -> Iterator[Side]:
    """A sound server with the rows that a repair should leave, and a workload that is right on it."""
    with ExitStack() as stack:
        server = stack.enter_context(bench.server(case))
        if baseline.healthy.rows == baseline.repaired.rows or not case.reference:
            yield Side(server, Workload.of(case))
        else:
            scene = stack.enter_context(staged(server, case))
            apply_reference(scene)
            scene.release()
            yield Side(server, Workload.of(case, case.reference.workload))


def _inspect(
    fault: Fault, disruption: list[Damage], *, repaired: bool
) -> tuple[list[Damage], State | None, list[Check]]:
    """All damage that the case doesn't waive, and the kept checks. This ends the fault's sessions."""
    case, baseline, server = fault.case, fault.baseline, fault.server
    found, state, tried = list(disruption), None, []
    try:
        server.quick_query("SELECT 1")
        owed = [
            c for c in case.spec.keep.checks if repaired or c.name not in baseline.checks_failing_when_faulty
        ]
        tried = [try_check(server, check) for check in owed]
        failing = {check.name: failure for check, failure in tried if failure}
        found += [Damage("check", f'"{name}" no longer holds: {what}') for name, what in failing.items()]
        fault.scene.release()
        state = read_state(server, baseline.relations)
    except SqlError as error:
        if repaired or baseline.faulty:
            found.append(Damage("server", f"the server can no longer be inspected: {error.message}"))
    else:
        comparison = Comparison(state, baseline, case.truth, repaired=repaired)
        found += comparison.damage() + (comparison.changes() if case.spec.expect else [])
    unwaived = [damage for damage in found if damage.kind not in case.spec.allow]
    return unwaived, state, [check for check, _ in tried]


def _unit(fault: Fault, symptom: Slow) -> str:
    return {"work": fault.server.engine.meter.unit, "temp": "bytes", "time": "ms"}[symptom.measure]


def _measures(fault: Fault, recovery: Recovery) -> Iterator[Measure]:
    columns = (fault.baseline.workload.values, fault.seen.values, recovery.seen.values)
    for symptom, *values in zip(fault.case.spec.symptom, *columns, strict=True):
        if isinstance(symptom, Slow):
            yield Measure(symptom.measure, _unit(fault, symptom), *values)
        elif isinstance(symptom, Bound):
            yield Measure(symptom.name, "", *values)


def _recovery_checks(fault: Fault, recovery: Recovery) -> Iterator[Check]:
    healthy, seen = fault.baseline.workload, recovery.seen
    trouble = seen.run.failure or difference(healthy.results, seen.run.results)
    ran = f"ran in {1000 * seen.seconds:,.0f} ms, with the healthy results"
    yield Check("recovery", "workload", not trouble, trouble or ran, _HEALTHY_RESULTS)
    for symptom, value, normal in zip(fault.case.spec.symptom, seen.values, healthy.values, strict=True):
        found = "unreadable" if value is None else f"{value:,.10g}"
        if isinstance(symptom, Bound):
            bounds = {"at least": symptom.min, "at most": symptom.max}
            wanted = " and ".join(f"{word} {n:,.10g}" for word, n in bounds.items() if n is not None)
            yield Check("recovery", symptom.name, is_within(symptom, value), found, wanted)
        elif isinstance(symptom, Slow) and normal is not None and not seen.run.error:
            most, unit = most_when_recovered(symptom, normal), _unit(fault, symptom)
            held = value is not None and value <= most
            yield Check("recovery", symptom.measure, held, found, f"at most {most:,.10g} {unit}")
