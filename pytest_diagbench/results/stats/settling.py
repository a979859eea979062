"""Settling whether one configuration fell against its baseline: which cases to rerun, and what they show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Protocol

from pytest_diagbench.results.stats.falls import Passes, chance_of_breaks, chance_of_fall, evidence_of_break

MOST_RERUNS = 25
"""Of one case, by default. It is enough to convict one case of 100 that had passed three tries of three."""
LARGE_FALL = 0.10

# `scripts/simulate_gate.py` measures how often these, together, turn an unchanged agent red.
_LEVELS = {"pass rate": 0.015, "mean score": 0.005}
_BREAK_LEVEL = 0.04
_DOUBT_LEVEL = 0.125

_FEW_RERUNS = 3
_FEW_CASES = 10
_NOISE = 0.05
_TRIES_TO_SUGGEST = (2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100)


class Try(Protocol):
    """A scored episode."""

    @property
    def passed(self) -> bool:
        """Whether it passed."""

    @property
    def score(self) -> float | None:
        """Its score, from 0 to 1."""


_PASSED: Callable[[Try], bool] = attrgetter("passed")
_VALUES: Mapping[str, Callable[[Try], float]] = {
    "pass rate": _PASSED,
    "mean score": lambda one: one.score or 0,
}
_STEPS = {"pass rate": 1, "mean score": 20}
"""The exact test counts in whole steps."""


def passes(tries: Sequence[Try]) -> Passes:
    """Count how many of `tries` passed."""
    return Passes(sum(map(_PASSED, tries)), len(tries))


def _mean(tries: Sequence[Try], measure: str = "pass rate") -> float:
    return sum(map(_VALUES[measure], tries)) / len(tries)


@dataclass(eq=False)
class CaseTries:
    """The scored tries of one variant of a case, each kind in the order of its numbers."""

    name: str
    baseline: Sequence[Try]
    planned: Sequence[Try]
    reruns: list[Try] = field(default_factory=list)

    @property
    def later(self) -> Passes:
        """The tries after the first, which only makes the case a suspect."""
        return passes([*self.planned[1:], *self.reruns])

    @property
    def looks_broken(self) -> bool:
        """Whether it failed its first try, and has since passed under a third as often as in the baseline."""
        if self.planned[0].passed:
            return False
        later, (before, _) = self.later, self._means["pass rate"]
        return later.passed < max(later.tries, 1) * before / 3

    def fall(self, measure: str = "pass rate", *, planned: bool = False) -> float:
        """Return the baseline's mean less that of the reruns, or of the planned tries without any."""
        before, after = self._means[measure]
        return round(before - (after if planned or not self.reruns else _mean(self.reruns, measure)), 9)

    @cached_property
    def _means(self) -> Mapping[str, tuple[float, float]]:
        return {name: (_mean(self.baseline, name), _mean(self.planned, name)) for name in _VALUES}


class Settlement:
    """What a configuration's tries say so far. Add the `wanted` reruns to its cases until there are none.

    The planned tries alone can show a fall over the suite, which reruns may then clear but never cause.
    Reruns can show that single cases broke.
    """

    def __init__(
        self,
        cases: Sequence[CaseTries],
        most_reruns: int = MOST_RERUNS,
        *,
        siblings: int = 1,
        shards: int = 1,
    ) -> None:
        """The chance of a false alarm is divided among a run's `siblings` configurations and its `shards`."""
        self.cases = cases
        self._most = most_reruns
        self._enough = max(most_reruns, MOST_RERUNS)
        self._share = 1 / (siblings * shards)
        self._is_shard = shards > 1
        self._suspects = sum(not case.planned[0].passed for case in cases)

    @cached_property
    def _fallen(self) -> Mapping[str, Sequence[CaseTries]]:
        """By each measure that fell significantly in the planned tries, the cases in which it did."""
        found = {}
        for measure, level in _LEVELS.items():
            strata = tuple((_steps(c.baseline, measure), _steps(c.planned, measure)) for c in self.cases)
            if chance_of_fall(strata) <= level * self._share + 1e-9:
                found[measure] = [case for case in self.cases if case.fall(measure, planned=True) > 0]
        return found

    @cached_property
    def flipped(self) -> Sequence[CaseTries]:
        """The cases that passed less often than in the baseline, or had a part in a significant fall."""
        fallen = {case for cases in self._fallen.values() for case in cases}
        return [case for case in self.cases if case in fallen or case.fall(planned=True) > 0]

    @property
    def fall(self) -> float:
        """The fall in the pass rate, in which a case's reruns stand in for its planned tries."""
        return round(sum(case.fall() for case in self.cases) / max(len(self.cases), 1), 9)

    @property
    def falls(self) -> list[str]:
        """The measures that fell significantly, unless the reruns of those cases match the baseline."""

        def has_lasted(measure: str, cases: Sequence[CaseTries]) -> bool:
            at_first = sum(case.fall(measure, planned=True) for case in cases)
            return sum(case.fall(measure) for case in cases) > min(_NOISE * len(cases), at_first / 2)

        return [measure for measure, cases in self._fallen.items() if has_lasted(measure, cases)]

    @property
    def broken(self) -> list[CaseTries]:
        """The cases that are shown to have broken."""
        return self._breaks(_BREAK_LEVEL)

    @property
    def wanted(self) -> list[CaseTries]:
        """The cases to rerun once more now."""
        return [case for case in self._unsettled() if len(case.reruns) < self._most]

    @property
    def is_inconclusive(self) -> bool:
        """Whether a large fall is neither shown nor cleared, for lack of reruns or of baseline tries."""
        if self.fall <= LARGE_FALL or self.falls or self.broken:
            return False
        in_doubt = any(len(case.reruns) >= self._enough for case in self._breaks(_DOUBT_LEVEL))
        return in_doubt or bool(self._unsettled())

    @property
    def tries_needed(self) -> int | None:
        """How many tries of each case, in both runs, would show the fall if their pass rates held."""
        rates = [(_mean(case.baseline), _mean([*case.planned, *case.reruns])) for case in self.cases]
        had = min(min(len(case.baseline), len(case.planned)) for case in self.cases)
        for tries in (tries for tries in _TRIES_TO_SUGGEST if tries > had):
            strata = tuple((_outcomes(a, tries), _outcomes(b, tries)) for a, b in rates)
            if chance_of_fall(strata) <= _LEVELS["pass rate"] * self._share + 1e-9:
                return tries
        return None

    def _unsettled(self) -> list[CaseTries]:
        least = _FEW_RERUNS if self._fallen and len(self.flipped) <= _FEW_CASES else 1
        if untried := [case for case in self.flipped if len(case.reruns) < least]:
            return untried
        if self.falls or self.broken:
            return []
        still = [case for case in self.flipped if case.looks_broken and len(case.reruns) < self._enough]
        if not still:
            return []
        return still if self._can_matter() else [case for case in still if len(case.reruns) < _FEW_RERUNS]

    def _can_matter(self) -> bool:
        """Whether further reruns could turn the gate red. A shard's may do so once they are merged."""
        if self._is_shard or self._breaks(_BREAK_LEVEL, at_worst=True):
            return True
        return bool(self._breaks(_DOUBT_LEVEL, at_worst=True)) and self.fall > LARGE_FALL

    def _breaks(self, level: float, *, at_worst: bool = False) -> list[CaseTries]:
        """With `at_worst`, as if the cases that look broken had failed all the reruns that they have left."""
        evidence = {}
        for case in self.flipped:
            if not case.planned[0].passed:
                passed, tries = case.later
                tries += max(self._enough - len(case.reruns), 0) if at_worst and case.looks_broken else 0
                evidence[case] = evidence_of_break(passes(case.baseline), Passes(passed, tries))
        ranked = sorted(evidence, key=evidence.__getitem__, reverse=True)
        chance, count = chance_of_breaks([evidence[case] for case in ranked], self._suspects)
        return ranked[:count] if chance <= level * self._share else []


def _steps(tries: Sequence[Try], measure: str) -> tuple[int, ...]:
    steps = _STEPS[measure]
    return tuple([round(value * steps) for value in map(_VALUES[measure], tries)])


def _outcomes(rate: float, tries: int) -> tuple[int, ...]:
    return tuple(int(index < round(rate * tries)) for index in range(tries))
