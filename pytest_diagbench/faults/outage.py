"""The kind of fault that has a history in a running application, and events that come later."""

import shlex
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.schema import LaterEvent, OutageStep
from pytest_diagbench.cases.oncall.team_files import CHANGES
from pytest_diagbench.cases.schema import Step
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.steps import StepFault
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.services.application import RunningApplication
from pytest_diagbench.workload.symptoms import Healthy

HISTORY = "history"
"""The stream that a fault fast-forwards."""


class OutageFault(StepFault):
    """An outage on one server, with the application that runs against it."""

    case: Outage
    call_seconds = script_seconds = 900.0
    background_seconds = 60.0

    def __init__(self, server: Server, case: Case) -> None:
        super().__init__(server, case)
        self.running = RunningApplication(server, self.case)
        self.pending = sorted(self.case.outage.events, key=lambda event: event.step)
        """The events that have yet to happen."""
        self.mishaps: list[str] = []
        """Why steps of events failed. After an agent's changes, they may."""
        self.is_live = False
        """Whether requests come on schedule."""

    def prove(self, healthy: Healthy) -> None:
        """Do nothing: what an outage breaks may not show until the next day, so its baseline proves it."""

    def start_traffic(self) -> None:
        self.is_live = True
        self.running.traffic.start()

    def follow_agent(self, *, is_at_work: bool) -> None:
        """In tuning, the traffic rests while the agent thinks, or a slow model would tune larger tables."""
        if self.case.spec.task == "tune" and is_at_work != self.is_live:
            self.is_live = is_at_work
            (self.running.traffic.start if is_at_work else self.running.traffic.pause)()

    def bring(self, is_due: Callable[[LaterEvent], bool]) -> list[LaterEvent]:
        """Let the pending events that are due happen, with the traffic paused, and return them."""
        due = list(filter(is_due, self.pending))
        if not due:
            return due
        self.pending = [event for event in self.pending if not is_due(event)]
        with self.running.paused(is_live=self.is_live):
            before = {one.session for one in self.server.split_processes()[1]}
            for event in due:
                self._happen(event)
            self._process_sessions |= {one.session for one in self.server.split_processes()[1]} - before
        return due

    def run_script(self, script: str, watched: AbstractContextManager[object] | None = None) -> Completed:
        self.bring(lambda event: not event.deadline)
        return super().run_script(script, watched)

    def calm(self) -> None:
        self.is_live = False
        self.running.traffic.pause()
        super().calm()
        self.running.traffic.retry_all()
        self.running.pause()
        self.bring(lambda _: True)

    def close(self) -> None:
        self.running.close()
        super().close()

    def _break(self) -> None:
        self.running.remember(self.case.application.remember_healthy)
        super()._break()
        self.running.remember(self.case.application.remember_at_alert)
        self.running.traffic.take_failures()

    def _happen(self, event: LaterEvent) -> None:
        for index, step in enumerate(event.do):
            where = self.case.where(f"events[{self.case.outage.events.index(event)}].do[{index}]")
            try:
                self._run_step(step, where)
            except (SqlError, CaseError) as error:
                self.mishaps.append(str(error) if isinstance(error, CaseError) else f"{where}: {error}")

    def _run_step(self, step: Step, where: str) -> None:
        assert isinstance(step, OutageStep)
        if step.traffic:
            self.running.forward(step.traffic, HISTORY)
        elif step.job:
            self.running.run_job(step.job)
            self.running.logs.write()
        elif step.remember is not None:
            self.running.remember(step.remember)
        elif step.files is not None:
            self._write(step.files, where)
        else:
            super()._run_step(step, where)

    def _write(self, files: Mapping[str, str], where: str) -> None:
        for name, text in files.items():
            path = f'"$OPS"/{shlex.quote(name)}'
            # It never waits for a pipe that an agent has put there.
            how = "oflag=append,nonblock conv=notrunc" if name == CHANGES else "oflag=nonblock"
            script = f'mkdir -p "$(dirname {path})" && dd {how} status=none of={path}'
            if (done := self.server.shell(script, stdin=text)).status != 0:
                raise CaseError(self.server.describe_error(Source(where, script), done))
