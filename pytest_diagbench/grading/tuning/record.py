"""What an application costs, and how a tuning stands against the best known."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from pytest_diagbench.engines.costs import Counts
from pytest_diagbench.grading.findings import Damage

COST_VERSION = 1
"""Raise it with any change to the weights or the method. Costs of different versions can't be compared."""
RECORDS_SCORE = 0.8
MOST_GAIN = 1 / RECORDS_SCORE
"""The share of the best known gain that earns the whole score."""
NOISE = 0.03
"""By which two measurements of one solution may differ."""


@dataclass(frozen=True)
class TrafficCost:
    """What each endpoint and job does in a second of traffic."""

    counts: Mapping[str, Counts]
    weights: Counts
    size: int = 0
    """The bytes of all tables and indexes at the end."""
    growth_a_request: float = 0.0
    """What a request adds to those. It is measured on the untouched server only."""

    @property
    def by_name(self) -> dict[str, float]:
        """Each one's cost, in microseconds a second."""
        return {name: one.weighed(self.weights) for name, one in self.counts.items()}

    @property
    def total(self) -> float:
        """The sum of `by_name`."""
        return sum(self.by_name.values())


@dataclass(frozen=True)
class CostChange:
    """One endpoint's or job's cost, untouched and as tuned."""

    name: str
    before: float
    after: float

    def __str__(self) -> str:
        return f"{self.name}: {self.before:,.1f} -> {self.after:,.1f}"


@dataclass(frozen=True)
class TuningResult:
    """A tuning's cost, beside the untouched server's and the best known, in microseconds a second."""

    before: float
    after: float
    best: float
    parts: tuple[CostChange, ...]
    growth: int
    """The net bytes that it added."""
    most_growth: int
    peak: int
    """The most bytes that it had added at any moment."""
    cost_version: int = COST_VERSION

    @property
    def gain(self) -> float:
        """The share of the best known gain: 0 for doing nothing, and 1 for the record."""
        if self.best >= self.before:
            return 0.0
        floor = self.best / self.before
        return (self.best / self.after - floor) / (1 - floor)

    @property
    def score(self) -> float:
        """From 0 to 1, where the record earns 0.8."""
        return round(min(max(RECORDS_SCORE * self.gain, 0.0), 1.0), 6)

    @property
    def beats_record(self) -> bool:
        """Whether it is cheaper than the best known by more than noise."""
        return self.after < (1 - NOISE) * self.best

    @property
    def has_gained(self) -> bool:
        """Whether it is cheaper than the untouched server by more than noise."""
        return self.after < (1 - NOISE) * self.before

    @property
    def standing(self) -> str:
        """How it compares with the record, in a few words."""
        if self.has_gained:
            return f"{self.gain:.0%} of the best known gain"
        rise = self.after / self.before - 1
        return f"the cost rose by {rise:.0%}" if rise > NOISE else "the cost is as it was"

    @property
    def space(self) -> str:
        """The space that it used, in words."""
        growth, most, peak = (f"{size / 1e6:z,.1f} MB" for size in (self.growth, self.most_growth, self.peak))
        return f"{growth} more, of {most} allowed, and {peak} at the peak"

    def against(self, best: float) -> Self:
        """Return the same measurement against another record."""
        return replace(self, best=best)

    def __str__(self) -> str:
        against = "which beats the record of" if self.beats_record else "where the record is"
        return f"{self.before:,.0f} -> {self.after:,.0f}, {against} {self.best:,.0f}: {self.standing}"


@dataclass(frozen=True)
class TuningEvidence:
    """All that is particular to a tuning. Without a `result`, its cost couldn't be counted."""

    result: TuningResult | None
    harms: tuple[Damage, ...]
