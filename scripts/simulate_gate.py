"""Measure how often the baseline gate turns red, by seeded simulation of its own tests and rerun policy.

    python scripts/simulate_gate.py [RUNS]

It prints the tables of docs/reference/gates.md. A regression gets a fifth of the RUNS.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pytest_diagbench.results.stats.settling import MOST_RERUNS, CaseTries, Settlement

SIZES = [(cases, tries) for cases in (7, 30, 100) for tries in (1, 3)]

Rate = Callable[[random.Random], float]
RATES: dict[str, Rate] = {
    "all 0.05": lambda _: 0.05,
    "all 0.2": lambda _: 0.2,
    "all 0.5": lambda _: 0.5,
    "all 0.8": lambda _: 0.8,
    "all 0.95": lambda _: 0.95,
    "uniform from 0 to 1": lambda rng: rng.random(),
    "a third each at 0.1, 0.5 and 0.9": lambda rng: rng.choice((0.1, 0.5, 0.9)),
    "70% at 0.98, the rest at 0.02": lambda rng: 0.98 if rng.random() < 0.7 else 0.02,
    "70% at 1, the rest at 0.04": lambda rng: 1 if rng.random() < 0.7 else 0.04,
}


class Outcome(NamedTuple):
    """One simulated try."""

    passed: bool
    score: float


class Shares(NamedTuple):
    """The shares of runs that fail and that are inconclusive, and the mean number of reruns."""

    failed: float
    inconclusive: float
    reruns: float

    @property
    def red(self) -> float:
        """The share of runs that exit non-zero."""
        return self.failed + self.inconclusive


PASSES = [Outcome(True, score) for score in (0.75, 0.86, 0.86, 1.0)]
FAILURES = [Outcome(False, score) for score in (0.0, 0.0, 0.3, 0.56)]

Suite = Callable[[random.Random], Sequence[tuple[float, float]]]
"""Draws each case's pass rate in the baseline, and now."""


def unchanged(cases: int, rate: Rate) -> Suite:
    """Return a suite in which nothing has changed."""
    return lambda rng: [(drawn := rate(rng), drawn) for _ in range(cases)]


def breaking(broken: int, cases: int, rate: Rate) -> Suite:
    """Return a suite in which some cases passed every try of the baseline, and now always fail."""
    return lambda rng: [*[(1.0, 0.0)] * broken, *unchanged(cases - broken, rate)(rng)]


def sinking(cases: int, before: float, after: float) -> Suite:
    """Return a suite in which every case's pass rate has fallen."""
    return lambda _: [(before, after)] * cases


def simulate(suite: Suite, tries: int, runs: int, most_reruns: int = MOST_RERUNS, seed: object = 0) -> Shares:
    """Gate `runs` pairs of a baseline and a run. With no reruns, that is `diagbench compare --gate`."""
    rng, seen = random.Random(str(seed)), Counter[str]()

    def draw(rate: float, count: int) -> list[Outcome]:
        return [(PASSES if rng.random() < rate else FAILURES)[rng.getrandbits(2)] for _ in range(count)]

    for _ in range(runs):
        rates = {CaseTries("", draw(a, tries), draw(b, tries)): b for a, b in suite(rng)}
        settlement = Settlement(list(rates), most_reruns)
        while wanted := settlement.wanted:
            seen["reruns"] += len(wanted)
            for case in wanted:
                case.reruns += draw(rates[case], 1)
        seen["failed"] += bool(settlement.falls or settlement.broken)
        seen["inconclusive"] += settlement.is_inconclusive
    return Shares(*(seen[name] / runs for name in Shares._fields))


def _table(title: str, rows: dict[str, Callable[[int, int], str]]) -> None:
    print(f"\n| {title} | {' | '.join(f'{cases} × {tries}' for cases, tries in SIZES)} |")  # noqa: RUF001
    print("|---" * (len(SIZES) + 1) + "|")
    for name, cell in rows.items():
        print(f"| {name} | {' | '.join(cell(*size) for size in SIZES)} |", flush=True)


def main(runs: int) -> None:
    """Print each table."""
    few = runs // 5

    def gated(suite: Callable[[int], Suite], count: int, seed: str) -> Callable[[int, int], str]:
        def cell(cases: int, tries: int) -> str:
            shares = simulate(suite(cases), tries, count, seed=(seed, cases, tries))
            return f"{shares.red:.1%} ({shares.reruns:.0f})"

        return cell

    def compared(suite: Callable[[int], Suite], seed: str) -> Callable[[int, int], str]:
        def cell(cases: int, tries: int) -> str:
            shares = simulate(suite(cases), tries, few, 0, (seed, cases, tries))
            return f"{shares.failed:.0%} + {shares.inconclusive:.0%}"

        return cell

    def among_all(broken: Callable[[int], int]) -> Callable[[int], Suite]:
        """The other cases' rates are each of `RATES` in turn."""
        return lambda n: lambda rng: breaking(broken(n), n, rng.choice(list(RATES.values())))(rng)

    def same(name: str) -> Callable[[int], Suite]:
        return lambda cases: unchanged(cases, RATES[name])

    changes = {
        "four in seven break": among_all(lambda cases: cases * 4 // 7),
        "four break": among_all(lambda _: 4),
        "one breaks": among_all(lambda _: 1),
        "all fall from 0.9 to 0.6": lambda cases: sinking(cases, 0.9, 0.6),
    }
    _table("Unchanged, with pass rates", {name: gated(same(name), runs, name) for name in RATES})
    _table("Changed", {name: gated(suite, few, name) for name, suite in changes.items()})
    steady = {f"unchanged, {name}": same(name) for name in ("all 0.5", "all 0.8", "all 0.95")}
    _table("No reruns", {name: compared(suite, name) for name, suite in (steady | changes).items()})


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
