"""A leaderboard's heat map, and the gain from full telemetry."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from pytest_diagbench.results.dashboard import formatting
from pytest_diagbench.results.dashboard.leaderboard import Contender, Leaderboard
from pytest_diagbench.results.reports.addresses import link
from pytest_diagbench.results.stats import intervals
from pytest_diagbench.results.stats.comparison import compare
from pytest_diagbench.results.stats.intervals import Estimate
from pytest_diagbench.results.stats.summary import grouped
from pytest_diagbench.results.store.record import EpisodeRecord

SHADES = 5
_TASK_ORDER: dict[str | None, int] = {"repair": 0, "rca": 1, "tune": 2}
_Variant = tuple[str, int]


@dataclass(frozen=True)
class HeatMapCell:
    """One configuration's tries of one case."""

    address: str
    score: float | None
    """The mean of the scored tries."""
    results: Counter[str]
    found_by: Sequence[str]
    """The values of the filter `result` that find any of the tries."""

    @property
    def shade(self) -> str:
        """The name of its colour in the style sheet."""
        return "none" if self.score is None else str(min(int(self.score * SHADES), SHADES - 1))


@dataclass(frozen=True)
class HeatMapRow:
    """One case, with a cell for each configuration that ran it."""

    case: EpisodeRecord
    """An episode that knows the case's engine, task and so on, if any does."""
    cells: Sequence[HeatMapCell | None]


@dataclass(frozen=True)
class HeatMap:
    """Every case against every configuration."""

    board: Leaderboard
    rows: Sequence[HeatMapRow]


def heat_map(board: Leaderboard) -> HeatMap:
    """Lay out a leaderboard's heat map, with the repairs first."""
    columns = [(c, grouped(c.episodes, lambda episode: episode.case)) for c in board.contenders]
    episodes = [episode for contender in board.contenders for episode in contender.episodes]
    cases = {episode.case: episode for episode in sorted(episodes, key=lambda e: e.task is not None)}
    rows = [
        HeatMapRow(case, [_cell(c, tries[name]) if name in tries else None for c, tries in columns])
        for name, case in sorted(cases.items(), key=lambda item: (_TASK_ORDER.get(item[1].task, 3), item[0]))
    ]
    return HeatMap(board, rows)


def _cell(contender: Contender, tries: Sequence[EpisodeRecord]) -> HeatMapCell:
    if len(tries) == 1:
        address = link("episode", id=contender.key(tries[0]))
    else:
        address = link("episodes", case=tries[0].case, configuration=contender.name)
    scores = [episode.score for episode in tries if episode.score is not None]
    found_by = sorted({result for episode in tries for result in formatting.results(episode)})
    results = Counter(map(formatting.result, tries))
    return HeatMapCell(address, fmean(scores) if scores else None, results, found_by)


@dataclass(frozen=True)
class TierGain:
    """A configuration's mean score with partial and with full telemetry, and the difference."""

    contender: Contender
    partial: Estimate
    full: Estimate
    difference: Estimate

    @property
    def reading(self) -> str:
        """What the difference says, in words."""
        change = self.difference
        if change.low > 0 or change.high < 0:
            return "full is better" if change.low > 0 else "partial is better"
        return "may be chance" if round(change.value, 2) else "no difference seen"


def tier_gains(board: Leaderboard) -> list[TierGain]:
    """Return what full telemetry adds to partial, on the variants that were scored with both."""
    tiers = {
        (c.run.name, c.tally.agent, c.tally.model, c.tally.settings, c.tally.tier): c
        for c in board.contenders
    }
    gains = []
    for (run, agent, model, settings, tier), contender in tiers.items():
        if tier == "full" and (other := tiers.get((run, agent, model, settings, "partial"))):
            partial, full = _scores(other), _scores(contender)
            both = [variant for variant in full if variant in partial]
            before = intervals.mean(_by_case({variant: partial[variant] for variant in both}))
            after = intervals.mean(_by_case({variant: full[variant] for variant in both}))
            difference = compare(other.episodes, contender.episodes).differences.get("mean score")
            if before and after and difference:
                gains.append(TierGain(contender, before, after, difference.estimate))
    return gains


def _scores(contender: Contender) -> dict[_Variant, float]:
    variants = grouped((e for e in contender.episodes if e.status == "scored"), lambda e: (e.case, e.seed))
    return {variant: fmean(episode.score or 0 for episode in tries) for variant, tries in variants.items()}


def _by_case(values: Mapping[_Variant, float]) -> Sequence[Sequence[float]]:
    cases: defaultdict[str, list[float]] = defaultdict(list)
    for (case, _), value in values.items():
        cases[case].append(value)
    return list(cases.values())
