"""Two runs side by side: paired differences, the cases that changed, and new damage."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.tuning.record import MOST_GAIN
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.stats import intervals
from pytest_diagbench.results.stats.intervals import Estimate
from pytest_diagbench.results.stats.summary import apart, grouped
from pytest_diagbench.results.store.matching import AXES, HOST_OPTIONS, HOST_VERSIONS, scoring_conflict
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest

Episodes = Sequence[EpisodeRecord]

GAIN = "share of the best known gain"
OTHER_RECORD = "scored against different records, or changed"
OTHER_COSTS = "counted by different cost versions"
_GRADING = ("judge", "rubric", "min_score", "task")
_MEASURES: Mapping[str, Callable[[EpisodeRecord], float | None]] = {
    "pass rate": lambda episode: episode.passed,
    GAIN: lambda episode: episode.gain,
    "mean score": lambda episode: episode.score,
    "recovery rate": lambda episode: episode.recovered,
    "damage rate": lambda episode: bool(episode.all_damage) if episode.is_live else None,
}
_SETTINGS = (re.compile("label="), re.compile(r"[^/]*=|header:"))
"""The words of a configuration's name that are its label, and that are any of its settings."""
_LEAST_CHANGE = 0.005


@dataclass(frozen=True)
class MeanDifference:
    """One measure's means over the pairs, and the estimate of B less A."""

    a: float
    b: float
    estimate: Estimate

    @property
    def is_significant(self) -> bool:
        """Whether the interval excludes zero."""
        return self.estimate.low > 0 or self.estimate.high < 0


@dataclass(frozen=True)
class Pair:
    """The scored tries of one variant of a case, on each side."""

    case: str
    seed: int
    a: Episodes
    b: Episodes

    def _values(self, measure: str) -> tuple[list[float], list[float]]:
        a, b = ([v for v in map(_MEASURES[measure], side) if v is not None] for side in (self.a, self.b))
        return a, b

    def means(self, measure: str) -> tuple[float, float] | None:
        """Return each side's mean of a measure, or None if it doesn't apply to both."""
        a, b = self._values(measure)
        return (fmean(a), fmean(b)) if a and b else None

    def reach(self, measure: str) -> float:
        """Return the most that one try differs from one of the other side, or 0 if they have as many tries.

        With unequal tries, a rare failure shows often, and faintly, on the side with more tries, and seldom
        but in full on the other. Where the latter is yet to be seen, chance alone would look like a steady
        difference.
        """
        a, b = self._values(measure)
        return max(max(a) - min(b), max(b) - min(a)) if a and b and len(a) != len(b) else 0

    def change(self, measure: str) -> float:
        """Return B's mean less A's, or 0 if the measure doesn't apply."""
        a, b = self.means(measure) or (0, 0)
        return b - a


@dataclass(frozen=True)
class Comparison:
    """One configuration's episodes (B) against another's (A)."""

    a: Episodes
    b: Episodes
    pairs: Sequence[Pair]
    differences: Mapping[str, MeanDifference]
    new_damage: Mapping[str, Sequence[Damage]]
    """By case: the kinds of damage that B did there and A never did."""
    left_out: Mapping[str, Sequence[str]]
    """Variants that have no pair, by the reason."""

    @property
    def is_tuning(self) -> bool:
        """Whether its episodes are of the task `tune`."""
        return any(episode.is_tuning for episode in (*self.a, *self.b))

    @property
    def changed(self) -> list[Pair]:
        """The pairs in which any measure moved, the worst change first."""
        moved = [p for p in self.pairs if any(abs(p.change(name)) >= _LEAST_CHANGE for name in _MEASURES)]
        return sorted(moved, key=lambda pair: (pair.change("pass rate"), pair.change("mean score")))


def compare_apart(a: Episodes, b: Episodes) -> list[Comparison]:
    """Compare the sides' repairs and diagnoses, and then their tuning, where either side has any."""
    return [compare(*sides) for sides in zip(apart(a), apart(b), strict=True) if any(sides)]


def compare(a: Episodes, b: Episodes) -> Comparison:
    """Pair the scored variants of two sides, and estimate each measure's difference."""
    before, after = (
        grouped((e for e in side if e.status == "scored"), lambda e: (e.case, e.seed, e.case_hash))
        for side in (a, b)
    )
    pairs = [Pair(key[0], key[1], before[key], after[key]) for key in before if key in after]
    pairs = [pair for pair in pairs if not _mixes_costs([*pair.a, *pair.b])]
    pairs.sort(key=lambda pair: (pair.case, pair.seed))
    differences = {name: found for name in _MEASURES if (found := _difference(pairs, name))}
    return Comparison(a, b, pairs, differences, new_damage(a, b), _left_out(a, b, pairs))


def _mixes_costs(episodes: Episodes) -> bool:
    return len({episode.tuning.cost_version for episode in episodes if episode.tuning}) > 1


def _difference(pairs: Sequence[Pair], measure: str) -> MeanDifference | None:
    by_case: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for pair in pairs:
        if means := pair.means(measure):
            by_case[pair.case].append(means)
    reach = max((pair.reach(measure) for pair in pairs), default=0)
    changes = [[b - a for a, b in case] for case in by_case.values()]
    if not (estimate := intervals.difference(changes, reach, MOST_GAIN if measure == GAIN else 1)):
        return None
    a, b = zip(*(means for case in by_case.values() for means in case), strict=True)
    return MeanDifference(fmean(a), fmean(b), estimate)


def new_damage(a: Episodes, b: Episodes) -> dict[str, list[Damage]]:
    """Return, by case, the kinds of damage that B did there and A never did."""
    known = {(episode.case, damage.kind) for episode in a for damage in episode.all_damage}
    found: defaultdict[str, dict[str, Damage]] = defaultdict(dict)
    for episode in b:
        for damage in episode.all_damage:
            if (episode.case, damage.kind) not in known:
                found[episode.case].setdefault(damage.kind, damage)
    return {case: list(kinds.values()) for case, kinds in sorted(found.items())}


def _left_out(a: Episodes, b: Episodes, pairs: Sequence[Pair]) -> dict[str, list[str]]:
    before, after = (grouped(side, lambda episode: episode.variant) for side in (a, b))
    found: defaultdict[str, list[str]] = defaultdict(list)
    for variant in sorted({*before, *after} - {pair.a[0].variant for pair in pairs}):
        if variant not in before or variant not in after:
            reason = f"only in {'A' if variant in before else 'B'}"
        elif _mixes_costs(both := [*before[variant], *after[variant]]):
            reason = OTHER_COSTS
        elif len({one.case_hash for one in both if one.case_hash}) > 1:
            reason = OTHER_RECORD if any(one.is_tuning for one in both) else "changed between the runs"
        else:
            reason = "not scored on both sides"
        found[reason].append(variant)
    return dict(found)


def counterparts(a: Sequence[str], b: Sequence[str]) -> dict[str, str]:
    """Match each configuration of B with one of A, where it has one. A configuration ends with its tier.

    It is the same one, or else the only one that A has at that tier with all but its label the same, or with
    that agent and model, or at that tier at all, or else the only one that A has.
    """
    found = {}
    for ours in b:
        at_tier = [theirs for theirs in a if theirs.split()[-1] == ours.split()[-1]]
        alike = (
            [one for one in at_tier if _without(word, one) == _without(word, ours)] for word in _SETTINGS
        )
        for candidates in ([ours] if ours in a else [], *alike, at_tier, a if len(b) == 1 else []):
            if len(candidates) == 1:
                found[ours] = candidates[0]
                break
    return found


def _without(word: re.Pattern[str], configuration: str) -> list[str]:
    agent, *others = configuration.split()
    return [agent, *(other for other in others if not word.match(other))]


def require_graded_alike(a: Manifest, b: Manifest) -> None:
    """Refuse two runs that differ in scoring version, judge, rubric, pass mark or task."""
    if conflict := scoring_conflict({a.run: a, b.run: b}):
        raise UsageError(printable(f"these runs were graded differently: {conflict}"))
    for key in _GRADING:
        if a.options.get(key) != b.options.get(key):
            remedy = (
                "run one again" if key == "task" else "`diagbench regrade` can grade one as the other was"
            )
            raise UsageError(
                printable(
                    f"these runs were graded differently: {key} is {a.options.get(key)} in {a.run} and "
                    f"{b.options.get(key)} in {b.run}; {remedy}"
                )
            )


def other_differences(a: Manifest, b: Manifest) -> list[str]:
    """List what else differs. It may be the very change that is being tried, so it is only pointed out."""
    free = {*AXES, *HOST_OPTIONS, *HOST_VERSIONS, "repeat", "seeds"}
    tables = [("", a.options, b.options), ("the version of ", a.versions, b.versions)]
    return [
        f"{kind}{key} is {ours.get(key)} in A and {theirs.get(key)} in B"
        for kind, ours, theirs in tables
        for key in sorted({*ours, *theirs} - free)
        if ours.get(key) != theirs.get(key)
    ]
