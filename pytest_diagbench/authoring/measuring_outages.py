"""Measuring an outage that is still being written: its endpoints, and what is broken by the next day."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from pytest_diagbench.authoring.measuring import titled
from pytest_diagbench.cases.case import Fix
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.engines import engine_of
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.oncall.baseline import course_after, measure_healthy
from pytest_diagbench.grading.oncall.record import Trouble
from pytest_diagbench.workload.services.application import RunningApplication
from pytest_diagbench.workload.services.checkup import bar_of

_UNCHECKED = "Live traffic, stalls, budgets and other damage are left to the proof."


class OutageMeasurements:
    """An author's measurements of one outage. Each state takes one server."""

    def __init__(self, bench: Bench, case: Outage) -> None:
        self._bench, self._case = bench, case
        self.is_symptom_missing = False
        """Set by `take`."""

    def take(self, fixes: Sequence[Fix] = ()) -> Iterator[str]:
        """Yield a titled block of text for each state, as it is measured. Raises `CaseError` if SQL fails."""
        case, unit = self._case, engine_of(self._case).meter.unit
        with self._bench.server(case) as server, closing(RunningApplication(server, case)) as running:
            work, _ = measure_healthy(running)
        costs = [f"{name}: {n:,.0f} {unit} (recovered up to {bar_of(n):,.0f})" for name, n in work.items()]
        yield titled("healthy", ["every endpoint and job works, and every invariant holds", *costs])
        broken = self._troubles(work, None)
        self.is_symptom_missing = not any(one.is_plain for one in broken)
        yield titled("with the fault", self._lines(broken))
        for fix in fixes:
            yield titled(f"after the fix {fix.name}", [*self._lines(self._troubles(work, fix)), _UNCHECKED])

    def _troubles(self, work: Mapping[str, float], fix: Fix | None) -> list[Trouble]:
        case = replace(self._case, fixes=(fix,)) if fix else self._case
        with self._bench.host(case):
            state = course_after(self._bench.templates, case, work, 0, is_repaired=bool(fix))
        return state.troubles(work)

    def _lines(self, troubles: Sequence[Trouble]) -> list[str]:
        lines = [
            one.detail
            + ", which is too near it to count" * (not one.is_plain)
            + " (beyond repair)" * (one.name in self._case.outage.beyond_repair)
            for one in troubles
        ]
        return lines or ["nothing is broken, at once or by the next day"]
