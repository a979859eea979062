"""Two tests of whether an agent got worse on these very cases. Both compare tries within each case.

An unchanged agent's tries of a case are alike in both runs, whatever its pass rate there. Neither test
assumes more, and neither lets a try count as evidence once it has been used to pick a case for rerunning.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

Stratum = tuple[tuple[int, ...], tuple[int, ...]]
"""The values of one case's tries, as whole numbers: the baseline's, and then the run's."""

_LEAST_Z = 1.7
_MOST_EXACT_CASES = 40
_MOST_EXACT_TRIES = 1000
_TIES = 0.3
"""With few tries, a lead that is only equalled is most of the chance. In full it would hide plain falls."""
_NEGLIGIBLE = 1e-12

# What a case that broke looks like: the weight of each pass rate, before and after.
_BEFORE = {1.0: 0.8, 0.75: 0.2}
_AFTER = {0.0: 0.75, 0.15: 0.25}


@lru_cache(maxsize=64)
def chance_of_fall(strata: tuple[Stratum, ...]) -> float:
    """Return how often the baseline would lead by this much if each case's tries were dealt out at random.

    It is the exact stratified permutation test, in which ties count in part, as in a mid-p value. A lead
    that is far from significant gives 1, and many cases or tries get the normal approximation.
    """
    varied = [(tuple(sorted(a + b)), len(a), sum(a)) for a, b in strata if len({*a, *b}) > 1]
    lead = variance = 0.0
    for values, drawn, total in varied:
        count, mean = len(values), sum(values) / len(values)
        lead += total - drawn * mean
        variance += (
            sum((value - mean) ** 2 for value in values) * drawn * (count - drawn) / count / (count - 1)
        )
    if not varied or (z := lead / math.sqrt(variance)) < _LEAST_Z:
        return 1.0
    if len(varied) > _MOST_EXACT_CASES or sum(len(values) for values, _, _ in varied) > _MOST_EXACT_TRIES:
        return NormalDist().cdf(-z)
    sums: Mapping[int, float] = {0: 1.0}
    for values, drawn, _ in varied:
        sums = _added(sums, _sums_of_draws(values, drawn))
    seen = sum(total for _, _, total in varied)
    return sum(chance for total, chance in sums.items() if total > seen) + _TIES * sums.get(seen, 0)


@lru_cache(maxsize=1024)
def _sums_of_draws(values: tuple[int, ...], drawn: int) -> Mapping[int, float]:
    """The distribution of the sum of `drawn` of the `values`."""
    ways = Counter({(0, 0): 1})
    for value in values:
        ways.update({(size + 1, total + value): n for (size, total), n in ways.items() if size < drawn})
    draws = math.comb(len(values), drawn)
    return {total: n / draws for (size, total), n in ways.items() if size == drawn}


def _added(first: Mapping[int, float], second: Mapping[int, float]) -> Mapping[int, float]:
    sums: defaultdict[int, float] = defaultdict(float)
    for x, p in first.items():
        for y, q in second.items():
            sums[x + y] += p * q
    return {total: chance for total, chance in sums.items() if chance > _NEGLIGIBLE}


class Passes(NamedTuple):
    """How many of some tries passed."""

    passed: int
    tries: int


@lru_cache(maxsize=4096)
def evidence_of_break(before: Passes, after: Passes) -> float:
    """Return the logarithm of how much better a break explains a case's tries than any one pass rate does.

    The rate that fits best stands in for the true one, so a baseline that may have been lucky counts for
    little, however often the case is rerun. For an unchanged case the ratio stays below a martingale of
    mean 1, so it may be looked at after every rerun.
    """
    pooled = Passes(before.passed + after.passed, before.tries + after.tries)
    if not (broken := _likelihood(before, _BEFORE) * _likelihood(after, _AFTER)):
        return -math.inf
    counts = (pooled.passed, pooled.tries - pooled.passed)
    return math.log(broken) - sum(count * math.log(count / pooled.tries) for count in counts if count)


def _likelihood(seen: Passes, rates: Mapping[float, float]) -> float:
    return sum(w * rate**seen.passed * (1 - rate) ** (seen.tries - seen.passed) for rate, w in rates.items())


def chance_of_breaks(evidence: Sequence[float], suspects: int) -> tuple[float, int]:
    """Return a bound on how often unchanged cases would look this broken, and how many cases it rests on.

    `evidence` is in falling order, and of some of the `suspects`. The best k of them are charged for all
    the ways to choose k, and for a share of 1 / (k (k + 1)) of the bound, which is Ville's inequality.
    """
    best, count, total = 0.0, 0, 0.0
    for k, one in enumerate(evidence, 1):
        total += one - math.log((suspects - k + 1) / k)
        if (strength := total - math.log(k * (k + 1))) > best:
            best, count = strength, k
    return math.exp(-best), count
