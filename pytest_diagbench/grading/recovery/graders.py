"""The graders that find whether the workload has recovered."""

from collections.abc import Iterator

from pytest_diagbench.cases.schema import Bound, Slow
from pytest_diagbench.engines import engine_of
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Check, Damage, Findings, Measure
from pytest_diagbench.grading.recovery.measurement import Recovery, most_when_recovered, unit_of
from pytest_diagbench.workload.results import difference
from pytest_diagbench.workload.symptoms import SymptomReading, is_within

_SAME_MEANING = "the results and effects of the original SQL"
_HEALTHY_RESULTS = "no error, no wait, and the healthy results"
_STILL_RECOVERED = "still recovered"
_IGNORED = "the application's SQL can't be changed here, so the original was graded"


def grade_rewrite(evidence: Evidence) -> Findings:
    """Find statements that a rewritten workload may not hold."""
    if evidence.workload is None:
        return Findings()
    choice = evidence.workload.choice
    return Findings(problems=choice.forbidden, notes=(_IGNORED,) if choice.was_ignored else ())


def grade_symptoms(evidence: Evidence) -> Findings:
    """Find the symptoms that remain, and set each measure beside its healthy and faulty values."""
    if (workload := evidence.workload) is None:
        return Findings()
    return Findings(
        problems=(*workload.recovery.problems, *filter(None, [workload.slowness])),
        measures=tuple(_measures(evidence, workload.faulty, workload.recovery.seen)),
        checks=tuple(_checks(evidence, workload.recovery.seen)),
    )


def grade_holdout(evidence: Evidence) -> Findings:
    """Find symptoms that remain for values which the agent has not seen."""
    holdout = evidence.workload.holdout if evidence.workload else None
    return _tried_again(holdout, "holdout", "with other values")


def grade_restart(evidence: Evidence) -> Findings:
    """Find a server that can't start again, and a repair that a restart undoes."""
    if (restart := evidence.restart) is None:
        return Findings()
    if not restart.failure:
        return _tried_again(restart.recovery, "restart", "after a restart")
    checks = (Check("recovery", "restart", False, restart.failure, _STILL_RECOVERED),)
    if restart.is_faults_failure:
        return Findings(problems=(restart.failure,), checks=checks)
    return Findings(damage=(Damage("server", restart.failure),), checks=checks)


def _tried_again(recovery: Recovery | None, name: str, when: str) -> Findings:
    if recovery is None:
        return Findings()
    found = "; ".join(recovery.problems) or "recovered"
    return Findings(
        problems=tuple(f"{when}, {problem}" for problem in recovery.problems),
        checks=(Check("recovery", name, not recovery.problems, found, _STILL_RECOVERED),),
    )


def grade_meaning(evidence: Evidence) -> Findings:
    """Find whether the workload has come to mean something else."""
    if evidence.workload is None or evidence.workload.meaning is None:
        return Findings()
    problem = evidence.workload.meaning.problem
    check = Check("recovery", "meaning", not problem, problem or "no difference", _SAME_MEANING)
    return Findings(problems=(problem,) if problem else (), checks=(check,))


def _unit(evidence: Evidence, symptom: Slow) -> str:
    return unit_of(symptom, engine_of(evidence.case))


def _measures(evidence: Evidence, faulty: SymptomReading, seen: SymptomReading) -> Iterator[Measure]:
    columns = (evidence.baseline.workload.values, faulty.values, seen.values)
    for symptom, *values in zip(evidence.case.spec.symptom, *columns, strict=True):
        if isinstance(symptom, Slow):
            yield Measure(symptom.measure, _unit(evidence, symptom), *values)
        elif isinstance(symptom, Bound):
            yield Measure(symptom.name, "", *values)


def _checks(evidence: Evidence, seen: SymptomReading) -> Iterator[Check]:
    healthy = evidence.baseline.workload
    trouble = seen.run.failure or difference(healthy.results, seen.run.results)
    ran = f"ran in {1000 * seen.seconds:,.0f} ms, with the healthy results"
    yield Check("recovery", "workload", not trouble, trouble or ran, _HEALTHY_RESULTS)
    for symptom, value, normal in zip(evidence.case.spec.symptom, seen.values, healthy.values, strict=True):
        found = "unreadable" if value is None else f"{value:,.10g}"
        if isinstance(symptom, Bound):
            bounds = {"at least": symptom.min, "at most": symptom.max}
            wanted = " and ".join(f"{word} {n:,.10g}" for word, n in bounds.items() if n is not None)
            yield Check("recovery", symptom.name, is_within(symptom, value), found, wanted)
        elif isinstance(symptom, Slow) and normal is not None and not seen.run.error:
            most, unit = most_when_recovered(symptom, normal), _unit(evidence, symptom)
            held = value is not None and value <= most
            yield Check("recovery", symptom.measure, held, found, f"at most {most:,.10g} {unit}")
