"""A fault whose symptom has been proven."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pytest_diagbench.cases.case import Case
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.injection import Scene, staged
from pytest_diagbench.grading.state import Baseline
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.script import Workload
from pytest_diagbench.workload.symptoms import Healthy, Observation, absent_symptoms, observe

# The fault's sessions are at rest by now, so a wait that has lasted this long is not a passing one.
PROOF_PATIENCE = 0.2
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Fault:
    scene: Scene
    baseline: Baseline
    seen: Observation
    """The symptom, as it showed."""

    @property
    def server(self) -> Server:
        return self.scene.server

    @property
    def case(self) -> Case:
        return self.scene.case


@contextmanager
def inject(server: Server, case: Case, baseline: Baseline) -> Iterator[Fault]:
    """Break a healthy server. If the symptom doesn't show, that is an error and never a score."""
    with staged(server, case) as scene:
        seen = prove_symptom(scene, baseline)
        scene.traffic.start()
        yield Fault(scene, baseline, seen)


def prove_symptom(scene: Scene, baseline: Baseline) -> Observation:
    scene.traffic.stop()
    await_onset(scene, baseline.workload)
    seen, reasons = _look(scene, baseline.workload)
    if reasons:
        raise CaseError(f"{scene.case.where('symptom')}: the fault doesn't show: {'; '.join(reasons)}")
    return seen


def await_onset(scene: Scene, healthy: Healthy) -> None:
    """An injector may return before what it started has taken hold."""
    injection = scene.injection
    if injection is None or injection.has_settled:
        return
    while True:
        is_last = not injection.may_yet_act
        # At least once, since a pass that the fault cuts short may leave rows of its own.
        if not _look(scene, healthy)[1] or is_last:
            break
        time.sleep(_POLL_SECONDS)
    injection.settle()


def _look(scene: Scene, healthy: Healthy) -> tuple[Observation, list[str]]:
    case = scene.case
    seen = observe(scene.server, case.spec, Workload.of(case), healthy, PROOF_PATIENCE)
    return seen, list(absent_symptoms(case.spec, seen, healthy))
