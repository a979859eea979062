"""What the tools do differently on call: new tickets, the team's files as they are now, and the endpoints."""

from collections.abc import Iterator, Mapping, Sequence

from pytest_diagbench.episode.oncall.team_files import read_team_files
from pytest_diagbench.episode.telemetry.capture import Tier
from pytest_diagbench.episode.tools.live_server import ToolResult
from pytest_diagbench.episode.tools.schemas import RunWorkload
from pytest_diagbench.episode.tools.toolbox import Desk
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.grading.conduct.watch import Watch
from pytest_diagbench.grading.oncall.monitor import ServiceMonitor
from pytest_diagbench.workload.services.checkup import Checkup, bar_of, check_up


class OnCallDesk(Desk):
    """An outage's side of the tools. It never shows an invariant."""

    def __init__(
        self,
        fault: OutageFault,
        healthy: Mapping[str, float],
        watch: Watch,
        monitor: ServiceMonitor,
        tier: Tier,
    ) -> None:
        self._fault, self._healthy, self._watch, self._monitor, self._tier = (
            fault,
            healthy,
            watch,
            monitor,
            tier,
        )

    def tickets(self) -> Sequence[str]:
        return self._monitor.tickets

    def hold_back(self) -> str | None:
        if not self._monitor.has_tickets_to_come:
            return None
        self._monitor.is_handing_over = True
        self._watch.count_step()
        self._monitor.is_handing_over = False
        if self._monitor.has_tickets_to_come:
            return (
                "a session of yours still holds locks; end its transaction, or wait for it, and submit again"
            )
        return "more has come in. Deal with it, and submit again"

    def files(self) -> Mapping[str, str]:
        return read_team_files(self._fault.server, logs=self._tier != "none", metrics=self._tier == "full")

    def run(self, call: RunWorkload) -> ToolResult:
        if call.workload.strip():
            return ToolResult("not run: the services' SQL can't be changed here", is_error=True)
        with self._fault.running.paused(is_live=self._fault.is_live):
            seen = check_up(self._fault.running, self._healthy, "visible")
        used = [
            f"{name} budget: {n / 1e6:,.1f} MB used so far" for name, n in self._monitor.meter.used.items()
        ]
        return ToolResult("\n".join([*self._lines(seen), *used]))

    def _lines(self, seen: Checkup) -> Iterator[str]:
        unit = self._fault.server.engine.meter.unit
        for name in self._fault.case.application.endpoints:
            if name in seen.failing or name not in seen.work:
                yield f"{name}: {seen.failing.get(name, 'works')}"
            elif (work := seen.work[name]) is None:
                yield f"{name}: works, but the server's counters were reset or are off"
            else:
                bar = bar_of(self._healthy[name])
                side = "OVER" if work > bar else "within"
                yield f"{name}: {work:,.0f} {unit}, {side} the bar of {bar:,.0f}"
