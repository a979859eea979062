"""Observing a server after a repair. The graders see only the `Evidence` that is gathered here."""

from dataclasses import dataclass, field, replace

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.cases.case import Case, FalseAlarm, Source
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.faults.fault import Disruption, Fault
from pytest_diagbench.grading.damage.kept_checks import TriedCheck, try_check
from pytest_diagbench.grading.findings import Findings
from pytest_diagbench.grading.recovery.equivalence import Equivalence
from pytest_diagbench.grading.recovery.measurement import Recovery, measure_recovery
from pytest_diagbench.grading.recovery.rewrite import WorkloadChoice, choose_workload
from pytest_diagbench.grading.state import Baseline, State, read_state
from pytest_diagbench.workload.symptoms import SymptomReading


@dataclass(frozen=True)
class WorkloadEvidence:
    """How the workload ran under the fault and after the repair."""

    choice: WorkloadChoice
    faulty: SymptomReading
    recovery: Recovery
    meaning: Equivalence | None = None
    """How it compared with the original on a control server, where its meaning was in doubt."""

    @property
    def runs_again(self) -> bool:
        """Whether the symptom is gone, by a workload that the rules allow."""
        return not (self.choice.forbidden or self.recovery.problems)


@dataclass(frozen=True)
class Evidence:
    """All that was observed of one server."""

    case: Case
    baseline: Baseline
    workload: WorkloadEvidence | None
    """None where recovery is not in question: in a false alarm, or on a live server before a replay."""
    disruption: Disruption
    kept_checks: tuple[TriedCheck, ...] = ()
    state: State | None = None
    inspection_error: str | None = None
    """Why there is no `state`."""
    script: Completed | None = None
    """How the repair script ended, if this is the server that it was replayed on."""
    live: Findings = field(default_factory=Findings)
    """After a replay, what was found on the live server."""

    @property
    def is_repaired(self) -> bool:
        """Whether the server is held to all that a sound repair restores, and not only to what was left."""
        return bool(self.workload and self.workload.runs_again)


def gather_evidence(fault: Fault, baseline: Baseline, offered: Source) -> Evidence:
    """Measure recovery with the `offered` workload if it is allowed, and then inspect the server."""
    case, server = fault.case, fault.server
    if isinstance(case, FalseAlarm):
        return inspect_server(fault, baseline)
    choice = choose_workload(case, server.engine, offered)
    recovery = measure_recovery(server, case.spec, choice.workload, baseline.workload)
    return inspect_server(fault, baseline, WorkloadEvidence(choice, fault.seen, recovery))


def inspect_server(fault: Fault, baseline: Baseline, workload: WorkloadEvidence | None = None) -> Evidence:
    """Look at the sessions, try the kept checks, and read the rows and schema. This releases the fault."""
    case, server = fault.case, fault.server
    evidence = Evidence(case, baseline, workload, fault.disruption())
    excused = () if evidence.is_repaired else baseline.checks_failing_when_faulty
    try:
        server.quick_query("SELECT 1")
        tried = (try_check(server, check) for check in case.spec.keep.checks if check.name not in excused)
        evidence = replace(evidence, kept_checks=tuple(tried))
        fault.release()
        return replace(evidence, state=read_state(server, baseline.relations))
    except SqlError as error:
        return replace(evidence, inspection_error=error.message)
