"""Score against cost, laid out so that no point or interval hides another at any width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pytest_diagbench.results.dashboard.leaderboard import Contender, Leaderboard, episode_cost
from pytest_diagbench.results.stats.intervals import Estimate

_LANE = 22
"""The pixels that a point and its interval have to themselves."""
_NARROWEST = 200
_LEFT, _RIGHT = 10.0, 90.0
_MOST_TICKS = 3


@dataclass(frozen=True)
class CostPoint:
    """A configuration on the cost chart. `number` labels it."""

    number: int
    contender: Contender
    cost: float
    score: Estimate


@dataclass(frozen=True)
class CostPanel:
    """A stretch of the chart's axis. A place is a percentage of its width, which is `least_width` or more."""

    least_width: int
    points: Sequence[tuple[CostPoint, float, float]]
    """Each with its cost's place, and the pixels by which it is moved aside from there."""
    ticks: Sequence[tuple[float, float]]
    """Dollars, and their place."""


@dataclass(frozen=True)
class CostChart:
    """Score against cost. A logarithmic axis has no zero, so what is free has a panel of its own."""

    points: Sequence[CostPoint]
    panels: Sequence[CostPanel]
    """There are none unless something has a cost."""
    unknown: Sequence[Contender]
    """Those whose cost is unknown, which have no place on it."""


def cost_chart(board: Leaderboard) -> CostChart:
    """Place a leaderboard's configurations on a logarithmic axis of dollars an episode."""
    scored = [(c, episode_cost(c.tally), s) for c in board.contenders if (s := c.tally.estimates.mean_score)]
    known = [(contender, cost, score) for contender, cost, score in scored if cost is not None]
    unknown = [contender for contender, cost, _ in scored if cost is None]
    points = [CostPoint(number, *one) for number, one in enumerate(known, 1)]
    free, paid = (
        [p for p in points if not p.cost],
        sorted((p for p in points if p.cost), key=lambda p: p.cost),
    )
    if not paid:
        return CostChart(points, [], unknown)
    least = math.floor(math.log10(paid[0].cost))
    most = max(math.ceil(math.log10(paid[-1].cost)), least + 1)

    def place(cost: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (math.log10(cost) - least) / (most - least)

    marked = [10.0**power for power in range(least, most + 1, (most - least) // (_MOST_TICKS + 1) + 1)]
    panels = [_panel(free, [50] * len(free), [(0, 50)], 0)] if free else []
    panels += [_panel(paid, [place(p.cost) for p in paid], [(c, place(c)) for c in marked], _NARROWEST)]
    return CostChart(points, panels, unknown)


def _panel(
    points: Sequence[CostPoint], places: Sequence[float], ticks: Sequence[tuple[float, float]], narrowest: int
) -> CostPanel:
    """What stands apart at the least width does so at any other, where the places only move further apart."""
    width = max(narrowest, _LANE * (len(points) + 1))
    wanted = [width * place / 100 for place in places]
    rightward = _pushed_apart(wanted, width)
    leftward = [width - x for x in reversed(_pushed_apart([width - x for x in reversed(wanted)], width))]
    shifts = [(right + left) / 2 - x for right, left, x in zip(rightward, leftward, wanted, strict=True)]
    return CostPanel(width, list(zip(points, places, shifts, strict=True)), ticks)


def _pushed_apart(wanted: Sequence[float], width: float) -> list[float]:
    """Move each rising position right until it clears the one before, leaving room for those after it."""
    placed = [-_LANE / 2]
    for index, x in enumerate(wanted):
        placed.append(min(max(x, placed[-1] + _LANE), width - _LANE * (len(wanted) - index - 0.5)))
    return placed[1:]
