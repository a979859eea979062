"""Measuring a case of tuning that is still being written: each endpoint's cost, untouched and with fixes."""

from collections.abc import Iterator, Sequence

from pytest_diagbench.authoring.measuring import titled
from pytest_diagbench.cases.case import Fix
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.tuning.costs import cost_of
from pytest_diagbench.episode.tuning.desk import cost_lines

_UNCHECKED = "Exactness, the peak of space, stalls and other damage are left to the proof."


class TuningMeasurements:
    """An author's measurements of one case of tuning. Each state takes one server, and is cached."""

    is_symptom_missing = False
    """Nothing is meant to be broken."""

    def __init__(self, bench: Bench, case: TuningCase) -> None:
        self._bench, self._case = bench, case

    def take(self, fixes: Sequence[Fix] = ()) -> Iterator[str]:
        """Yield a titled block of text for each state, as it is measured. Raises `CaseError` if SQL fails."""
        before = cost_of(self._bench, self._case, None)
        yield titled("untouched", list(cost_lines(before)))
        for fix in fixes:
            after = cost_of(self._bench, self._case, fix)
            growth, most = (after.size - before.size) / 1e6, self._case.outage.objective.growth / 1e6
            change = (
                f"{after.total / before.total:.1%} of the untouched cost, "
                f"for {growth:z,.1f} MB more, of {most:,.1f} MB allowed"
            )
            yield titled(f"after the fix {fix.name}", [*cost_lines(after), change, _UNCHECKED])
