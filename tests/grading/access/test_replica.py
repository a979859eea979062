"""A replica's access is compared with its own baselines. No server is needed."""

from dataclasses import replace

from pytest_diagbench.engines.access import AccessControl, Account
from pytest_diagbench.faults.fault import Disruption
from pytest_diagbench.grading.access.grader import grade_access
from pytest_diagbench.grading.evidence import Evidence
from tests.grading.test_score import BASELINE, SOUND
from tests.support.cases import blocked_case_files, make_case

OPEN, LOCKED = (
    AccessControl({"app": Account("app", "app", is_locked=is_locked)}) for is_locked in (False, True)
)


def test_harm_is_told_once_unless_it_is_the_replicas_own(tmp_path):
    case = make_case(tmp_path, blocked_case_files("mysql"))

    def state(primary, replica):
        return replace(SOUND, access=primary, replica=replace(SOUND, access=replica))

    def details(now):
        sound = state(OPEN, OPEN)
        baseline = replace(BASELINE, healthy=sound, faulty=sound, repaired=sound)
        found = grade_access(Evidence(case, baseline, None, Disruption(False, ()), state=now))
        return [one.detail for one in found.damage]

    assert details(state(LOCKED, LOCKED)) == ["app can no longer log in over the socket"]
    assert details(state(OPEN, LOCKED)) == ["on the replica, app can no longer log in over the socket"]
