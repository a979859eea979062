"""Keeping an application in step with an agent: its clock, its steps, the events and the budgets."""

import time
from collections.abc import Collection
from contextlib import suppress

from pytest_diagbench.cases.oncall.schema import LaterEvent
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.grading.conduct.watch import Follower
from pytest_diagbench.grading.oncall.budgets import METERED, UsageMeter
from pytest_diagbench.grading.oncall.record import ServiceBaseline
from pytest_diagbench.grading.oncall.timeline import TimelineMark

_LOG_SECONDS = 1.0


class ServiceMonitor(Follower):
    """An outage, as an agent's steps move it on.

    Between any two steps each endpoint gets a request, so that a quick agent meets all that a slow one does.
    """

    def __init__(self, fault: OutageFault, baseline: ServiceBaseline) -> None:
        self._fault, self._running, self._traffic = fault, fault.running, fault.running.traffic
        budgets = [name for name in METERED if getattr(fault.case.outage.budgets, name)]
        self.meter = UsageMeter(fault.server, budgets, baseline.usage)
        self.began = time.time()
        self.marks: list[TimelineMark] = []
        self.steps_to_restore: int | None = 0
        """After which no endpoint has failed any more. None while one does."""
        self.is_handing_over = False
        """Whether the agent wants to submit, so that every event but a deadline's is due."""
        self.tickets: list[str] = []
        """Those that have come in since the brief."""
        self._steps = 0
        self._logged_at = time.monotonic()

    @property
    def sessions(self) -> Collection[int]:
        return {*self._traffic.sessions, *self._fault.session_ids}

    @property
    def is_timing(self) -> bool:
        return self._traffic.latest.is_retrying

    @property
    def has_tickets_to_come(self) -> bool:
        """Whether an event that the agent will be told of has yet to happen."""
        return any(event.ticket for event in self._fault.pending)

    def note_time(self, seconds: float, *, is_at_work: bool) -> None:
        self._fault.follow_agent(is_at_work=is_at_work)
        self._traffic.advance(seconds, wait=False)
        self.meter.look(self._traffic.latest.tries, is_agents=is_at_work)
        if time.monotonic() - self._logged_at >= _LOG_SECONDS:
            self._write_logs()

    def take_step(self, seconds: float, agents_sessions: Collection[int]) -> bool:
        self.look_at_service()
        self._traffic.advance(seconds, wait=True)
        has_changed = any(map(self._is_due, self._fault.pending)) and self._is_free(agents_sessions)
        for event in self._fault.bring(self._is_due) if has_changed else ():
            self.tickets += filter(None, [event.ticket])
            self.mark("event", event.ticket or event.deadline or "something changed, and nobody was told")
        self._steps += 1
        self._write_logs()
        self.meter.look(self._traffic.latest.tries, is_agents=False)
        return has_changed

    def look_at_service(self) -> None:
        """Send each endpoint a request, and note whether all of them work."""
        if self._traffic.round().stumbled:
            self.steps_to_restore = None
        elif self.steps_to_restore is None:
            self.steps_to_restore = self._steps

    def mark(self, kind: str, text: str) -> None:
        """Note something for the timeline."""
        self.marks.append(TimelineMark(round(time.time() - self.began, 3), kind, text))

    def _is_due(self, event: LaterEvent) -> bool:
        return event.step <= self._steps or (self.is_handing_over and not event.deadline)

    def _is_free(self, agents_sessions: Collection[int]) -> bool:
        """An event waits for a step at which it can't get stuck behind the agent."""
        server = self._fault.server
        with suppress(SqlError):
            holders = server.quick_query(server.engine.services.lock_holders_sql).rows
            return not any(session in agents_sessions for (session,) in holders)
        return False

    def _write_logs(self) -> None:
        self._running.logs.write()
        self._logged_at = time.monotonic()
