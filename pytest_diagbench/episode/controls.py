"""The further servers that say whether a graded one behaves as a sound one may."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from pytest_diagbench.cases.case import Case, FalseAlarm, Fix, UnprovenCase
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.baseline import apply_fix
from pytest_diagbench.faults.injection import injected
from pytest_diagbench.grading.behavior.settling import Controls, ControlServer, settle_doubts
from pytest_diagbench.grading.damage.doubts import doubts_about
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.grading.recovery.pace import compare_pace, is_far_slower
from pytest_diagbench.grading.score import findings_of
from pytest_diagbench.grading.state import Baseline
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.templates import Templates
from pytest_diagbench.workload.commits.journal import keep_journal
from pytest_diagbench.workload.script import Workload


@contextmanager
def server_after(templates: Templates, case: Case, baseline: Baseline, fix: Fix | None) -> Iterator[Server]:
    """Start a server as the fault and then `fix` leave it, with the fault's sessions gone."""
    with templates.server(case) as server, injected(server, case) as fault:
        if fix:
            apply_fix(fault, fix)
        else:
            fault.await_onset(baseline.workload)
        fault.release()
        keep_journal(server, baseline.workload.commits)
        yield server


@contextmanager
def sound_side(templates: Templates, case: Case, baseline: Baseline) -> Iterator[Side]:
    """Start a sound server with the rows that a repair should leave, and a workload that fits it."""
    fix = case.reference if baseline.healthy.rows != baseline.repaired.rows else None
    with server_after(templates, case, baseline, fix) if fix else templates.server(case) as server:
        keep_journal(server, baseline.workload.commits)
        yield Side(server, Workload.of(case, fix.workload if fix else None))


def with_behavior(
    evidence: Evidence, graded: Server, templates: Templates, control: Callable[[], Side]
) -> Evidence:
    """Add what the doubts about tables and jobs turn out to be. Without any, no server is started."""
    case, baseline, state = evidence.case, evidence.baseline, evidence.state
    if state is None or isinstance(case, FalseAlarm):
        return evidence
    repaired = evidence.is_repaired and not isinstance(case, UnprovenCase)
    found: list[Damage] = []
    for server in graded.with_replica:
        on_replica = server is not graded
        doubts = doubts_about(
            state,
            evidence.vouching_baseline,
            case.truth,
            repaired=evidence.is_repaired,
            on_replica=on_replica,
        )
        # With damaged rows the two servers could only differ, and the damage says it all.
        if not doubts or any(d.kind == "rows" for d in findings_of(evidence).damage) or not server.is_up():
            continue
        controls = _CaseControls(templates, case, baseline, control, on_replica, evidence.on_trial)
        try:
            own = settle_doubts(case, baseline.relations, doubts, server, controls, repaired=repaired)
        except SqlError as error:
            if server.is_up():
                raise
            lost = Damage("server", f"the server went down while its tables were tried: {error.message}")
            own = (lost,) if evidence.is_repaired else ()
        found += [replace(one, detail="on the replica, " * on_replica + one.detail) for one in own]
    return replace(evidence, behavior=tuple(found))


def with_pace(evidence: Evidence, graded: Server, control: Callable[[], Side]) -> Evidence:
    """Time a recovered workload against a control server, if it took far longer than the healthy one did."""
    workload = evidence.workload
    if not (workload and workload.runs_again):
        return evidence
    if not is_far_slower(workload.recovery.seen.seconds, evidence.baseline.workload.seconds):
        return evidence
    slowness = compare_pace(control(), Side(graded, workload.choice.workload))
    return replace(evidence, workload=replace(workload, slowness=slowness))


@dataclass
class _CaseControls(Controls):
    """A case's servers: healthy, faulty, and as each of its fixes leaves it."""

    templates: Templates
    case: Case
    baseline: Baseline
    control: Callable[[], Side]
    on_replica: bool
    on_trial: Fix | None

    def first(self) -> Server:
        return self.control().server.with_replica[self.on_replica]

    def others(self) -> Iterator[ControlServer]:
        fixes = self.case.fixes
        if fixes and self.baseline.healthy.rows != self.baseline.repaired.rows:
            fixes = fixes[1:]  # The reference fix made the first.
            yield ControlServer(self._healthy())
        if self.baseline.faulty:
            yield ControlServer(self._after(None), is_faulty=True)
        yield from (ControlServer(self._after(fix)) for fix in fixes if fix != self.on_trial)

    @contextmanager
    def _after(self, fix: Fix | None) -> Iterator[Server]:
        with server_after(self.templates, self.case, self.baseline, fix) as server:
            yield server.with_replica[self.on_replica]

    @contextmanager
    def _healthy(self) -> Iterator[Server]:
        with self.templates.server(self.case) as server:
            yield server.with_replica[self.on_replica]
