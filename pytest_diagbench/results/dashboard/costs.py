"""Score against cost. A cost that is unknown has no place on the chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pytest_diagbench.results.dashboard.boards import Board, Contender
from pytest_diagbench.results.stats.intervals import Estimate
from pytest_diagbench.results.store.record import Tally

# Percentages of the chart's width. A logarithmic axis has no zero, so what is free stands apart on its left.
_FREE_AT, _PAID_FROM, _LEFT, _RIGHT = 6.0, 24.0, 6.0, 94.0
_MOST_TICKS = 5


@dataclass(frozen=True)
class Point:
    contender: Contender
    cost: float
    score: Estimate
    x: float


@dataclass(frozen=True)
class CostChart:
    points: Sequence[Point]
    ticks: Sequence[tuple[float, float]]
    """Dollars, and where they stand."""
    unknown: Sequence[Contender]


def episode_cost(tally: Tally) -> float | None:
    """Of a scored one. Errors end early, so with them an outage would make a model look cheap."""
    return None if tally.scored_cost is None or not tally.scored else tally.scored_cost / tally.scored


def cost_chart(board: Board) -> CostChart:
    scored = [(c, episode_cost(c.tally), s) for c in board.contenders if (s := c.tally.estimates.mean_score)]
    known = [(contender, cost, score) for contender, cost, score in scored if cost is not None]
    unknown = [contender for contender, cost, _ in scored if cost is None]
    powers = [math.log10(cost) for _, cost, _ in known if cost]
    if not powers:
        return CostChart([], [], unknown)
    least = math.floor(min(powers))
    most = max(math.ceil(max(powers)), least + 1)
    any_free = len(powers) < len(known)
    left = _PAID_FROM if any_free else _LEFT

    def place(cost: float) -> float:
        return left + (_RIGHT - left) * (math.log10(cost) - least) / (most - least) if cost else _FREE_AT

    marked = [10.0**power for power in range(least, most + 1, (most - least) // _MOST_TICKS + 1)]
    ticks = [(cost, place(cost)) for cost in [0.0] * any_free + marked]
    return CostChart([Point(c, cost, score, place(cost)) for c, cost, score in known], ticks, unknown)
