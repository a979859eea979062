"""The grader of access, on the server and on its replica."""

from collections.abc import Sequence
from dataclasses import replace

from pytest_diagbench.cases.case import Case
from pytest_diagbench.engines.access import AccessControl
from pytest_diagbench.grading.access.footprint import access_footprint
from pytest_diagbench.grading.access.logins import LoginComparison
from pytest_diagbench.grading.access.rights import RightsComparison
from pytest_diagbench.grading.access.standard import Standard
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Findings
from pytest_diagbench.grading.state import State


def grade_access(evidence: Evidence) -> Findings:
    """Find who gained or lost a way in, a right or a power."""
    baseline = evidence.baseline
    found = baseline.faulty or baseline.started or baseline.healthy
    states = [evidence.state, baseline.healthy, found, baseline.repaired, *evidence.listed_fixes]
    own = _of_server(evidence.case, states)
    copy = _of_server(evidence.case, [state and state.replica for state in states])
    # What the replica has only copied from the primary is told once.
    damage = (replace(d, detail=f"on the replica, {d.detail}") for d in copy.damage if d not in own.damage)
    footprint = (
        replace(d, name=f"{d.name} on the replica") for d in copy.footprint if d not in own.footprint
    )
    return Findings(damage=(*own.damage, *damage), footprint=(*own.footprint, *footprint))


def compare_access(now: AccessControl, standard: Standard) -> Findings:
    """Return the damage and the footprint on one server."""
    if now == standard.found:
        return Findings()
    ways_in = LoginComparison(now, standard)
    logins = ways_in.logins()
    damage = [*ways_in.damage(logins), *RightsComparison(now, standard).damage(logins)]
    return Findings(damage=tuple(dict.fromkeys(damage)), footprint=tuple(access_footprint(now, standard)))


def _of_server(case: Case, states: Sequence[State | None]) -> Findings:
    now, healthy, found, reference, *others = states
    if not (now and healthy):
        return Findings()
    known = (found or healthy).access, (reference or healthy).access
    return compare_access(
        now.access,
        Standard(case, healthy.access, *known, tuple(s.access for s in others if s), healthy.database),
    )
