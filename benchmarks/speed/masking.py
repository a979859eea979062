"""Masking a record's long runs, on which a careless pattern takes quadratic time."""

from collections.abc import Iterator

from benchmarks.speed.common import Figure, seconds
from pytest_diagbench.authoring.records.masking import Masker
from pytest_diagbench.episode.bench import Bench

UNITS = (
    "a",
    "a.",
    "a-",
    "1.",
    "a@",
    " ",
    "*",
    "password ",
    "token'",
    "a:",
    "://",
    "where a=1; ",
    "a='",
    "1 ",
)


def _fastest(unit: str, length: int) -> float:
    text = unit * (length // len(unit))
    return min(seconds(lambda: Masker([text]).mask(text)) for _ in range(5))


def measure(bench: Bench) -> Iterator[Figure]:
    worst = max(_fastest(unit, 30_000) / _fastest(unit, 3_000) for unit in UNITS)
    yield Figure("masking a run of 30,000 characters / 3,000, at worst", worst, most=30)
