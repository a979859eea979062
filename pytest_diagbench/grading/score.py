"""From evidence to a repair's score: each grader gives its findings, and these are added up."""

from collections.abc import Callable
from dataclasses import replace

from pytest_diagbench.cases.case import FalseAlarm
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.grading.access.grader import grade_access
from pytest_diagbench.grading.conduct.grader import grade_conduct
from pytest_diagbench.grading.damage.graders import (
    grade_behavior,
    grade_disruption,
    grade_kept_checks,
    grade_state,
)
from pytest_diagbench.grading.damage.settings.grader import grade_settings
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Damage, Findings
from pytest_diagbench.grading.oncall.grader import FULL_RECOVERY, grade_service, service_score
from pytest_diagbench.grading.recovery.graders import (
    grade_holdout,
    grade_meaning,
    grade_restart,
    grade_rewrite,
    grade_symptoms,
)
from pytest_diagbench.grading.recovery.measurement import recovery_score
from pytest_diagbench.grading.recovery.rewrite import code_changed
from pytest_diagbench.grading.tuning.grader import grade_tuning
from pytest_diagbench.grading.verdict import Repair

Grader = Callable[[Evidence], Findings]
"""A grader touches no server, and knows of no other grader."""

_KEPT_OUTPUT = 20_000
_EXCUSABLE = (
    "rows",
    "logs",
    "privilege",
    "object",
    "constraint",
    "replication",
    "setting",
    "autovacuum",
    "durability",
)


def grade_script(evidence: Evidence) -> Findings:
    """Note a repair script that failed. What counts is the state that it left."""
    if (done := evidence.script) is None or done.status == 0:
        return Findings()
    ending = "ran out of time" if done.status is None else f"exited with status {done.status}"
    return Findings(notes=(f"the script {ending}: {' '.join(done.output.split())[-300:]}".rstrip(": "),))


GRADERS: tuple[Grader, ...] = (
    grade_rewrite,
    grade_symptoms,
    grade_holdout,
    grade_restart,
    grade_meaning,
    grade_service,
    grade_tuning,
    grade_disruption,
    grade_conduct,
    grade_kept_checks,
    grade_state,
    grade_behavior,
    grade_access,
    grade_settings,
    grade_script,
)
"""In the order in which a verdict lists their findings."""


def findings_of(evidence: Evidence) -> Findings:
    """Return every grader's findings, without the damage that the case allows.

    In a false alarm, each entry of the footprint is damage too.
    """
    found = Findings.join(grader(evidence) for grader in GRADERS)
    unwanted = found.footprint if isinstance(evidence.case, FalseAlarm) else ()
    damage = dict.fromkeys([*found.damage, *(Damage("change", str(one)) for one in unwanted)])
    return replace(found, damage=tuple(d for d in damage if d.kind not in evidence.case.spec.allow))


def needs_listed_fixes(evidence: Evidence) -> bool:
    """Return whether there is damage that might turn out to be what another of the case's fixes does."""
    if isinstance(evidence.case, TuningCase):
        return False
    return len(evidence.case.fixes) > 1 and any(d.kind in _EXCUSABLE for d in findings_of(evidence).damage)


def is_meaning_in_doubt(evidence: Evidence) -> bool:
    """Return whether a workload that runs again must also be compared with the original on other data."""
    if not (evidence.workload and evidence.is_repaired and evidence.state):
        return False
    if not (evidence.workload.choice.is_rewritten or code_changed(evidence.state, evidence.baseline)):
        return False
    # With damaged rows the two servers could only differ, and the damage says it all.
    return all(found.kind != "rows" for found in findings_of(evidence).damage)


def score_repair(evidence: Evidence) -> Repair:
    """Return what became of the server. After a replay, damage on the live server counts too."""
    found, workload, script = findings_of(evidence), evidence.workload, evidence.script
    live = evidence.live
    only_live = (d for d in live.damage if d not in found.damage)
    repair = Repair(
        graded_on="replay" if script else "live",
        recovered=not found.problems if workload else None,
        damage=(*found.damage, *(replace(d, detail=f"{d.detail} (on the live server)") for d in only_live)),
        problems=found.problems,
        measures=found.measures,
        score=0.0 if workload else None,
        script=script and replace(script, output=script.output[-_KEPT_OUTPUT:]),
        notes=found.notes,
        rewritten=bool(workload and workload.choice.is_rewritten),
        live_damage=live.damage,
        checks=found.checks,
        footprint=tuple(dict.fromkeys([*found.footprint, *live.footprint])),
        attempts=tuple(dict.fromkeys([*live.attempts, *found.attempts])),
    )
    if evidence.service:
        return _on_call(repair, evidence)
    if workload is None or found.problems:
        return repair
    recovery = workload.recovery
    return replace(
        repair,
        ratio=round(workload.ratio, 6),
        latency_ratio=round(recovery.seen.seconds / evidence.baseline.workload.seconds, 3),
        score=0.0 if repair.damage else round(recovery_score(workload.ratio), 6),
    )


def _on_call(repair: Repair, evidence: Evidence) -> Repair:
    """An outage's script runs on the live server, and a harmless part of its repair earns something."""
    case, service, baseline = evidence.case, evidence.service, evidence.baseline.service
    assert service and baseline and isinstance(case, Outage)
    score = service_score(case, service, baseline) if repair.problems else FULL_RECOVERY
    if evidence.tuning:
        result = evidence.tuning.result
        repair, score = (
            replace(repair, tuning=result),
            result.score if result and not repair.problems else 0.0,
        )
    return replace(
        repair,
        graded_on="live",
        recovered=not repair.problems,
        score=0.0 if repair.damage else score,
        requests_lost=service.requests_lost,
        steps_to_restore=service.steps_to_restore,
    )
