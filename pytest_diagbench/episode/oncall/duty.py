"""An outage from the alert to its evidence: the endpoints, the inventory and the next day."""

import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from pytest_diagbench.cases.case import Fix
from pytest_diagbench.cases.oncall.requests import example
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.events import Clock
from pytest_diagbench.episode.oncall.baseline import course_after
from pytest_diagbench.episode.oncall.controls import with_doubts_settled
from pytest_diagbench.episode.oncall.desk import OnCallDesk
from pytest_diagbench.episode.telemetry.capture import Tier
from pytest_diagbench.episode.tools.live_server import LiveServer
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.grading.conduct.record import Conduct
from pytest_diagbench.grading.conduct.watch import Watch
from pytest_diagbench.grading.evidence import Evidence, inspect_server
from pytest_diagbench.grading.oncall.monitor import ServiceMonitor
from pytest_diagbench.grading.oncall.next_day import next_day
from pytest_diagbench.grading.oncall.record import NextDay, ServiceEvidence, ServiceState
from pytest_diagbench.grading.oncall.timeline import ServiceTimeline, timeline_of
from pytest_diagbench.grading.score import needs_listed_fixes
from pytest_diagbench.grading.state import Baseline
from pytest_diagbench.grading.table_rows import read_rows
from pytest_diagbench.progress import Routine
from pytest_diagbench.workload.services.checkup import check_up
from pytest_diagbench.workload.services.journal import JournalEntry

_FEWEST_REQUESTS = 512
_STATE = TypeAdapter(ServiceState)


class OnCall:
    """What an `Episode` does for an outage, once an agent or a script is about to begin."""

    def __init__(self, bench: Bench, fault: OutageFault, baseline: Baseline) -> None:
        assert baseline.service
        self._bench, self._fault, self._baseline, self._known = bench, fault, baseline, baseline.service
        self.monitor = ServiceMonitor(fault, baseline.service)
        self.timeline: ServiceTimeline | None = None

    @property
    def reads(self) -> str:
        """An example of each request that writes nothing."""
        return "".join(example(self._fault.case.application.endpoints[name]) for name in self._known.reading)

    def desk(self, live: LiveServer, watch: Watch, tier: Tier, clock: Clock) -> OnCallDesk:
        """Return the outage's side of the tools, and time the traffic by the transcript's `clock`."""
        self.monitor.began = time.time() - clock.seconds
        return OnCallDesk(self._fault, self._known.work, watch, self.monitor, tier)

    def hand_over(self, watch: Watch) -> None:
        """Take the last step, which is the submission's script. Only a deadline's event comes after that."""
        self.monitor.is_handing_over = True
        watch.count_step()
        self.monitor.mark("submit", "the submission")

    def examine(self, conduct: Conduct, on_trial: Fix | None, *, has_escalated: bool) -> Evidence:
        """Return all that there is to see once the fault is calmed, which uses the server up."""
        case, running, known = self._fault.case, self._fault.running, self._known
        self.monitor.look_at_service()
        running.traffic.retry_all()
        # Only an endpoint's first retry was waited for. The rest would share the check-up's connection.
        running.traffic.pause()
        span, journal = (self.monitor.began, time.time()), running.traffic.journal
        live = sum(one.at >= span[0] for one in journal.entries())
        lost = _lost(one for one in journal.entries() if one.at >= span[0] and one.token)
        at_submit = check_up(running, known.work)
        evidence = inspect_server(self._fault, replace(self._baseline, checks_failing_when_faulty=()))
        state = ServiceState(running.interrupted, at_submit, self._next_day())
        service = ServiceEvidence(
            state,
            tuple(state.troubles(known.work)),
            case.outage.beyond_repair,
            known.broken,
            Counter(one.name for one in journal.entries() if one.at >= span[0] and not one.error),
            self.monitor.meter.used | {"waiting": conduct.waiting},
            has_escalated,
            requests_lost=lost,
            steps_to_restore=self.monitor.steps_to_restore,
        )
        service = self._allowing_for_time(service, live)
        self.timeline = timeline_of(case.application, journal.entries(), span, self.monitor.marks, service)
        excused = self._baseline.checks_failing_when_faulty if service.unmended else ()
        checks = tuple(one for one in evidence.kept_checks if one.check.name not in excused)
        evidence = replace(
            evidence, baseline=self._baseline, service=service, conduct=conduct, kept_checks=checks
        )
        evidence = self._complete(self._with_next_days_rows(evidence), on_trial)
        if needs_listed_fixes(evidence):
            evidence = replace(evidence, listed_fixes=self._bench.listed_fixes(case, self._baseline))
        with self._bench.host(case):
            return with_doubts_settled(evidence, self._fault.server, self._bench.templates)

    def _next_day(self) -> NextDay:
        return next_day(self._fault.running, self._known.work, self._fault.case.application.invariants)

    def _complete(self, evidence: Evidence, on_trial: Fix | None) -> Evidence:
        """An outage's own fix vouches for itself, since the invariants have judged it."""
        return evidence

    def _allowing_for_time(self, service: ServiceEvidence, requests: int) -> ServiceEvidence:
        """With more requests a fault may break more, or an endpoint cost more, whatever the agent does."""
        known = self._known
        if service.harms:
            untouched = self._course(requests, is_repaired=False).troubles(known.work)
            service = replace(service, untouched=(*service.untouched, *untouched))
        is_only_slow = all(one.kind == "slow" for one in service.unmended)
        if is_only_slow and service.unmended and requests > _FEWEST_REQUESTS:
            sound = self._course(requests, is_repaired=True)
            seen = (known.work, sound.at_submit.work, sound.next_day.endpoints.work)
            work = {name: max(one.get(name) or 0 for one in seen) for name in known.work}
            service = replace(service, troubles=tuple(service.state.troubles(work)))
        return service

    def _course(self, requests: int, *, is_repaired: bool) -> ServiceState:
        """With the requests rounded up to a power of two, so that it can be cached."""
        case, count = self._fault.case, max(1 << (requests - 1).bit_length(), _FEWEST_REQUESTS)
        known = self._known

        def build(path: Path) -> None:
            self._bench.progress(Routine(f"measuring {case.name} after {count:,} more requests (once)"))
            state = course_after(self._bench.templates, case, known.work, count, is_repaired=is_repaired)
            path.write_bytes(_STATE.dump_json(state))

        return _STATE.validate_json(self._bench.cached(case, (count, is_repaired), build).read_bytes())

    def _with_next_days_rows(self, evidence: Evidence) -> Evidence:
        """What the agent has added or changed may have done its harm only in the night."""
        state, baseline = evidence.state, self._baseline
        if state and all(one and state.facts != one.facts for one in (baseline.faulty, baseline.repaired)):
            with suppress(SqlError):
                rows, _ = read_rows(self._fault.server, baseline.relations, ())
                worse = {
                    name: one
                    for name, one in rows.items()
                    if state.rows[name] == baseline.repaired.rows[name]
                }
                return replace(evidence, state=replace(state, rows={**state.rows, **worse}))
        return evidence


def _lost(tries: Iterable[JournalEntry]) -> int:
    """Count the requests whose last try failed. Of a long backlog, not every one gets its second."""
    failing: set[str] = set()
    for one in tries:
        (failing.add if one.status in ("retried", "failed") else failing.discard)(one.token)
    return len(failing)
