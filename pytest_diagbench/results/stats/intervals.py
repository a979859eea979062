"""Means with 95% intervals, for values that come in clusters.

A cluster is all that one case gave. Its seeds and tries share a fault, so they are not independent.
"""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist

from pydantic import BaseModel, ConfigDict

Clusters = Sequence[Sequence[float]]

_TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - _TAIL)


class Estimate(BaseModel):
    """A mean of `n` values from `cases` clusters, with its 95% interval."""

    model_config = ConfigDict(frozen=True)

    value: float
    low: float
    high: float
    n: int
    cases: int


def rate(clusters: Clusters) -> Estimate | None:
    """Estimate the mean of 0s and 1s, with Wilson's interval at the sample size that clustering leaves."""
    if not (sample := _Sample.of(clusters)):
        return None
    share, size = sample.mean, sample.least_size
    if len(sample.clusters) > 1 and 0 < share < 1:
        margin = sample.margin
        size = max(size, min(sample.n, share * (1 - share) * (_Z / margin) ** 2 if margin else sample.n))
    centre = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    half = _Z * math.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return sample.estimate(max(centre - half, 0), min(centre + half, 1))


def mean(clusters: Clusters, most: float = 1) -> Estimate | None:
    """Estimate the mean of values from 0 to `most`, with a cluster-robust t interval."""
    sample = _Sample.of(clusters)
    return sample.bounded(unseen=(0, most), possible=(0, most)) if sample else None


def difference(clusters: Clusters, reach: float = 0, most: float = 1) -> Estimate | None:
    """Estimate the mean of paired differences, from -`most` to `most`.

    An unseen case may differ, either way, as much as any seen one, or by `reach` if that is more.
    """
    if not (sample := _Sample.of(clusters)):
        return None
    largest = max(reach, *(abs(value) for cluster in sample.clusters for value in cluster)) or most
    return sample.bounded(unseen=(-largest, largest), possible=(-most, most))


def pass_at(k: int, passed: int, tries: int) -> float:
    """Return pass@k: the chance that any of `k` tries passes, estimated without bias from `tries` of them."""
    return 1 - math.comb(tries - passed, k) / math.comb(tries, k)


def pass_all(k: int, passed: int, tries: int) -> float:
    """Return pass^k: the chance that all of `k` tries pass."""
    return math.comb(passed, k) / math.comb(tries, k)


class _Sample:
    def __init__(self, clusters: Clusters) -> None:
        self.clusters = clusters
        self.n = sum(map(len, clusters))
        self.mean = math.fsum(map(math.fsum, clusters)) / self.n
        self.least_size = self.n**2 / sum(len(cluster) ** 2 for cluster in clusters)
        """What the sample is worth if the values of a cluster always agree."""

    @classmethod
    def of(cls, clusters: Clusters) -> "_Sample | None":
        filled = [cluster for cluster in clusters if cluster]
        return cls(filled) if filled else None

    @property
    def margin(self) -> float:
        """Student's t times the cluster-robust standard error."""
        count = len(self.clusters)
        if count == 1:
            return math.inf
        squares = math.fsum((math.fsum(cluster) - self.mean * len(cluster)) ** 2 for cluster in self.clusters)
        return t_quantile(count - 1) * math.sqrt(squares * count / (count - 1)) / self.n

    def bounded(self, unseen: tuple[float, float], possible: tuple[float, float]) -> Estimate:
        """The t interval, widened where need be for a kind of case so rare that the sample may have none.

        Without that, a few cases that happen to agree would give an interval of no width.
        """
        share, margin = 1 - _TAIL ** (1 / self.least_size), self.margin
        least, most = (self.mean + share * (value - self.mean) for value in unseen)
        return self.estimate(
            max(min(self.mean - margin, least), possible[0]), min(max(self.mean + margin, most), possible[1])
        )

    def estimate(self, low: float, high: float) -> Estimate:
        value, low, high = (round(number, 6) + 0.0 for number in (self.mean, low, high))
        return Estimate(value=value, low=low, high=high, n=self.n, cases=len(self.clusters))


@cache
def t_quantile(freedom: int) -> float:
    """Return the 97.5th percentile of Student's t distribution with `freedom` degrees of freedom."""
    # Newton's method, on the angle whose tangent is t / sqrt(freedom). The normal quantile lies below the
    # answer and the curve is concave, so no step overshoots.
    angle, step = math.atan(_Z / math.sqrt(freedom)), 1.0
    while step > 1e-10 * angle:
        chance, slope = _chance_within(angle, freedom)
        step = (1 - 2 * _TAIL - chance) / slope
        angle += step
    return math.sqrt(freedom) * math.tan(angle)


def _chance_within(angle: float, freedom: int) -> tuple[float, float]:
    """Return the chance that |T| < sqrt(freedom) * tan(angle), and its derivative.

    The angle's density is proportional to cos ** (freedom - 1). Integration by parts raises the power by two
    at a time, from 0 or 1. `whole` is the integral up to a right angle.
    """
    sin, cos = math.sin(angle), math.cos(angle)
    chance, whole = (2 * angle / math.pi, math.pi / 2) if freedom % 2 else (sin, 1.0)
    for power in range(3 - freedom % 2, freedom, 2):
        whole *= (power - 1) / power
        chance += sin * cos ** (power - 1) / (power * whole)
    return chance, cos ** (freedom - 1) / whole
