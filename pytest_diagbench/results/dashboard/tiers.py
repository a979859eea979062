"""What full telemetry adds to partial, on the variants that were scored with both."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from pytest_diagbench.results.dashboard.boards import Board, Contender
from pytest_diagbench.results.stats import intervals
from pytest_diagbench.results.stats.comparison import compare
from pytest_diagbench.results.stats.intervals import Estimate
from pytest_diagbench.results.stats.summary import grouped

_Variant = tuple[str, int]


@dataclass(frozen=True)
class Gain:
    contender: Contender
    partial: Estimate
    full: Estimate
    difference: Estimate


def tier_gains(board: Board) -> list[Gain]:
    tiers = {(c.run.name, c.tally.agent, c.tally.model, c.tally.tier): c for c in board.contenders}
    gains = []
    for (run, agent, model, tier), contender in tiers.items():
        if tier == "full" and (other := tiers.get((run, agent, model, "partial"))):
            partial, full = _scores(other), _scores(contender)
            both = [variant for variant in full if variant in partial]
            before = intervals.mean(_by_case({variant: partial[variant] for variant in both}))
            after = intervals.mean(_by_case({variant: full[variant] for variant in both}))
            difference = compare(other.episodes, contender.episodes).differences.get("mean score")
            if before and after and difference:
                gains.append(Gain(contender, before, after, difference.estimate))
    return gains


def _scores(contender: Contender) -> dict[_Variant, float]:
    variants = grouped((e for e in contender.episodes if e.status == "scored"), lambda e: (e.case, e.seed))
    return {variant: fmean(episode.score or 0 for episode in tries) for variant, tries in variants.items()}


def _by_case(values: Mapping[_Variant, float]) -> Sequence[Sequence[float]]:
    cases: defaultdict[str, list[float]] = defaultdict(list)
    for (case, _), value in values.items():
        cases[case].append(value)
    return list(cases.values())
