"""The tool `run_workload`: the visible workload, measured as the grader measures it."""

from collections.abc import Iterator
from dataclasses import replace

from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.schema import Slow, Spec
from pytest_diagbench.episode.submission import WORKLOAD_FILE
from pytest_diagbench.episode.tools.live_server import ToolResult
from pytest_diagbench.episode.tools.schemas import RunWorkload
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.grading.recovery.measurement import most_when_recovered, unit_of
from pytest_diagbench.grading.recovery.rewrite import choose_workload
from pytest_diagbench.grading.state import Baseline
from pytest_diagbench.workload.dead_rows import clear_dead_rows
from pytest_diagbench.workload.results import difference
from pytest_diagbench.workload.symptoms import Healthy, SymptomReading, observe, with_work

_TAKEN_BACK = "what the workload commits has been taken back, also from any runs of your own"
# A backfill would miss a row that the workload has deleted for the moment.
_IN_THE_WAY = (
    "the workload's commits are taken back, which could spoil what you have running. Let that end first"
)


class WorkloadRunner:
    """A gauge of the workload's errors, results and costs.

    It leaves out the symptoms of the kind `check`, whose names would give the cause away. And it shows a cost
    in every case, so that a missing one tells nothing.
    """

    def __init__(self, fault: Fault, baseline: Baseline) -> None:
        self._fault = fault
        self._baseline = baseline

    def run(self, call: RunWorkload) -> ToolResult:
        """Run the original workload, or the call's rewrite, and say how it stands against the bar."""
        fault, server = self._fault, self._fault.server
        choice = choose_workload(fault.case, server.engine, Source(WORKLOAD_FILE, call.workload))
        if choice.was_ignored:
            return ToolResult("not run: the application's SQL can't be changed here", is_error=True)
        if choice.forbidden:
            return ToolResult(f"not run: {'; '.join(choice.forbidden)}", is_error=True)
        if server.journal and fault.has_background():
            return ToolResult(f"not run: {_IN_THE_WAY}", is_error=True)
        spec, healthy = self._costs()
        fault.traffic.stop()
        try:
            clear_dead_rows(server, self._baseline.littered)
            seen = observe(server, spec, choice.workload, healthy)
            clear_dead_rows(server, self._baseline.littered)
        finally:
            fault.traffic.start()
        notes = [_TAKEN_BACK] if server.journal else []
        return ToolResult("\n".join([*self._lines(spec, seen, healthy), *notes]))

    def _costs(self) -> tuple[Spec, Healthy]:
        """Return the costs to measure, and their healthy values."""
        spec, healthy = self._fault.case.spec, self._baseline.workload
        values = [v for s, v in zip(spec.symptom, healthy.values, strict=True) if isinstance(s, Slow)]
        if not values:
            return with_work(spec), replace(healthy, values=(self._baseline.work,))
        return spec.with_only_costs(), replace(healthy, values=tuple(values))

    def _lines(self, spec: Spec, seen: SymptomReading, healthy: Healthy) -> Iterator[str]:
        if seen.run.failure:
            yield seen.run.failure
            return
        yield difference(healthy.results, seen.run.results) or "it ran to its end, with the right results"
        for symptom, value, normal in zip(spec.symptom, seen.values, healthy.values, strict=True):
            assert isinstance(symptom, Slow)
            if value is None or normal is None:
                yield f"{symptom.measure}: not counted, since the server's counters were reset or are off"
                continue
            most, unit = most_when_recovered(symptom, normal), unit_of(symptom, self._fault.server.engine)
            yield (
                f"{symptom.measure}: {value:,.0f} {unit}, {'over' if value > most else 'within'} the bar of "
                f"{most:,.0f} (healthy: {normal:,.0f})"
            )
