"""Observing a server after a repair. The graders see only the `Evidence` that is gathered here."""

from dataclasses import dataclass, field, replace

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.cases.case import Case, FalseAlarm, Fix, Source
from pytest_diagbench.cases.schema import Spec
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.faults.fault import Disruption, Fault
from pytest_diagbench.grading.conduct.record import Conduct
from pytest_diagbench.grading.damage.kept_checks import CountersBeforeChecks, TriedCheck, try_check
from pytest_diagbench.grading.findings import Damage, Findings
from pytest_diagbench.grading.meaning.answers import Equivalence
from pytest_diagbench.grading.oncall.record import ServiceEvidence
from pytest_diagbench.grading.recovery.measurement import Recovery, measure_recovery
from pytest_diagbench.grading.recovery.restart import Restart, replica_trouble, restart
from pytest_diagbench.grading.recovery.rewrite import WorkloadChoice, choose_workload
from pytest_diagbench.grading.state import Baseline, State, read_state
from pytest_diagbench.grading.tuning.record import TuningEvidence
from pytest_diagbench.workload.dead_rows import clear_dead_rows
from pytest_diagbench.workload.script import Workload
from pytest_diagbench.workload.symptoms import Healthy, SymptomReading


@dataclass(frozen=True)
class WorkloadEvidence:
    """How the workload ran under the fault and after the repair."""

    choice: WorkloadChoice
    faulty: SymptomReading
    recovery: Recovery
    meaning: Equivalence | None = None
    """How it compared with the original on a control server, where its meaning was in doubt."""
    holdout: Recovery | None = None
    """How it ran with the values of `holdout.sql`. None unless the original workload recovered."""
    slowness: str | None = None
    """How it fell far behind a control server in time, if it did."""

    @property
    def runs_again(self) -> bool:
        """Whether the symptom is gone, by a workload that the rules allow."""
        return not (self.choice.forbidden or self.recovery.problems)

    @property
    def ratio(self) -> float:
        """The worst ratio of a cost to its healthy value, at the visible values or the unseen ones."""
        return max(one.ratio for one in (self.recovery, self.holdout) if one)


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
    conduct: Conduct = field(default_factory=Conduct)
    """What bystanders saw while the agent, or its script, worked on this server."""
    behavior: tuple[Damage, ...] = ()
    """Where its tables, jobs, views and routines do what no sound server's do."""
    restart: Restart | None = None
    """None where the server was neither recovered nor set to start in another way."""
    listed_fixes: tuple[State, ...] = ()
    """What the case's fixes other than the reference leave. Read only if there is damage without them.

    `diagbench check` grades each fix with its own state here, so a grader lets them excuse only what a case's
    author may decide, and never a hazard such as `fsync` off.
    """
    on_trial: Fix | None = None
    """The case's own fix that is being graded, if it may not vouch for its own behavior."""
    service: ServiceEvidence | None = None
    """In place of `workload`, for an outage."""
    tuning: TuningEvidence | None = None

    @property
    def vouching_baseline(self) -> Baseline:
        """The baseline whose objects raise no doubt, which lacks the reference fix's if that is on trial."""
        baseline = self.baseline
        if self.on_trial and self.tuning and baseline.faulty:
            return replace(baseline, repaired=baseline.faulty)
        # A reference fix that changes rows makes the control server, and could only be compared with itself.
        if (
            self.on_trial
            and self.on_trial == self.case.reference
            and baseline.healthy.rows == baseline.repaired.rows
        ):
            return replace(baseline, repaired=baseline.healthy)
        return baseline

    @property
    def is_repaired(self) -> bool:
        """Whether the server is held to all that a sound repair restores, and not only to what was left."""
        if self.service:
            return not self.service.unmended
        return bool(self.workload and self.workload.runs_again)


def gather_evidence(fault: Fault, baseline: Baseline, offered: Source) -> Evidence:
    """Measure recovery with the `offered` workload if it is allowed, and then inspect the server."""
    case, server = fault.case, fault.server
    if isinstance(case, FalseAlarm):
        return inspect_server(fault, baseline)
    choice = choose_workload(case, server.engine, offered)
    recovery = _measure(fault, baseline, case.spec, choice.workload, baseline.workload)
    workload = WorkloadEvidence(choice, fault.seen, recovery)
    # A rewrite has the visible values written into it, so it is compared on other data instead.
    unseen = Workload.holdout_of(case) if workload.runs_again and not choice.is_rewritten else None
    if unseen and baseline.holdout:
        holdout = _measure(fault, baseline, case.spec.with_only_costs(), unseen, baseline.holdout)
        workload = replace(workload, holdout=holdout)
    return inspect_server(fault, baseline, workload)


def after_restart(fault: Fault, evidence: Evidence) -> Restart:
    """Restart an inspected server, and measure its recovery again if it had recovered."""
    baseline, state = evidence.baseline, evidence.state
    if failure := restart(fault.server):
        return Restart(failure)
    if not (evidence.workload and evidence.is_repaired):
        return Restart()
    trouble = replica_trouble(fault.server) if state and not state.replica_trouble else None
    recovery = _measure(
        fault, baseline, fault.case.spec, evidence.workload.choice.workload, baseline.workload
    )
    return Restart(
        recovery=replace(recovery, problems=(trouble, *recovery.problems)) if trouble else recovery
    )


def _measure(fault: Fault, baseline: Baseline, spec: Spec, workload: Workload, healthy: Healthy) -> Recovery:
    clear_dead_rows(fault.server, baseline.littered)
    return measure_recovery(fault.server, spec, workload, healthy)


def inspect_server(fault: Fault, baseline: Baseline, workload: WorkloadEvidence | None = None) -> Evidence:
    """Look at the sessions, try the kept checks, and read the rows and schema. This releases the fault."""
    case, server = fault.case, fault.server
    evidence = Evidence(case, baseline, workload, fault.disruption())
    excused = () if evidence.is_repaired else baseline.checks_failing_when_faulty
    try:
        server.quick_query("SELECT 1")
        if server.journal:
            server.journal.settle()
        counters = CountersBeforeChecks(server, case.spec.keep.checks, baseline.healthy)
        tried = (try_check(server, check) for check in case.spec.keep.checks if check.name not in excused)
        evidence = replace(evidence, kept_checks=tuple(tried))
        fault.release()
        if server.journal:  # The fault's locks may have been in the way.
            server.journal.settle(is_last=True)
        server.lift_restriction()
        return replace(evidence, state=counters.restored_in(read_state(server, baseline.relations)))
    except SqlError as error:
        return replace(evidence, inspection_error=error.message)
