"""The tool `run_workload` in tuning: the cost at visible values, and the space that is used."""

from collections.abc import Iterator

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.oncall.desk import OnCallDesk
from pytest_diagbench.episode.telemetry.capture import Tier
from pytest_diagbench.episode.tools.live_server import LiveServer, ToolResult
from pytest_diagbench.episode.tools.schemas import RunWorkload
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.grading.conduct.watch import Watch
from pytest_diagbench.grading.oncall.monitor import ServiceMonitor
from pytest_diagbench.grading.oncall.record import ServiceBaseline
from pytest_diagbench.grading.tuning.measuring import Uncounted, gauge_cost
from pytest_diagbench.grading.tuning.record import TrafficCost


class TuningDesk(OnCallDesk):
    """A tuning's side of the tools. It never shows the record."""

    def __init__(
        self,
        fault: OutageFault,
        known: ServiceBaseline,
        watch: Watch,
        monitor: ServiceMonitor,
        tier: Tier,
        live: LiveServer,
    ) -> None:
        super().__init__(fault, known.work, watch, monitor, tier)
        self._reading, self._live = known.reading, live

    def run(self, call: RunWorkload) -> ToolResult:
        if call.workload.strip():
            return super().run(call)
        running = self._fault.running
        with running.paused(is_live=self._fault.is_live):
            # Or the agent's own statements would be counted when their session next reports.
            self._live.run_on_each(running.server.engine.costs.flush_sql)
            try:
                lines = list(cost_lines(gauge_cost(running, self._reading)))
            except (Uncounted, SqlError):
                lines = ["not counted: the server's counters were reset, or can't be read"]
            lines += [
                f"{name} FAILS: {error}" for name, (_, error) in running.traffic.take_failures().items()
            ]
        meter = self._monitor.meter
        now, peak = (f"{size / 1e6:z,.1f} MB" for size in (meter.growth, meter.used["disk"]))
        return ToolResult("\n".join([*lines, f"the data folder's growth: {now} now, {peak} at the peak"]))


def cost_lines(cost: TrafficCost) -> Iterator[str]:
    """Yield the total, and then a line for each endpoint or job, the dearest first."""
    yield f"{cost.total:,.0f} in all, for a second of traffic"
    for name, weighed in sorted(cost.by_name.items(), key=lambda one: -one[1]):
        buffers, log, temp, rows = cost.counts[name]
        sizes = f"{log:,.0f} log bytes, {temp:,.0f} temporary bytes"
        yield f"{weighed:>9,.1f}  {name}: {buffers:,.1f} buffers, {rows:,.1f} rows, {sizes}"
