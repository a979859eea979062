"""Finding the values that differ between healthy runs of a workload, such as generated ids and times."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from pytest_diagbench.engines.connection import Row, Value
from pytest_diagbench.workload.results import ResultSet, VaryingValues, canonical

CLOCK_TICK_SECONDS = 1.05
"""After this, a clock that counts whole seconds shows another time."""
CHANCE = re.compile(r"\b(random\w*|rand|\w*uuid\w*)\s*\(|\btablesample\b", re.I)
"""Finds a call that leaves a value to chance."""
RANDOM = re.compile(r"\b(random\w*|rand)\s*\(|\btablesample\b", re.I)
"""Finds those of them whose values may come again."""

_WHOLE_MINUTE = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d)(?::00(?:\.0+)?)?(?:\+00(?::00)?)?")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d")


def shows_the_clock(results: Sequence[ResultSet]) -> bool:
    """Return whether a result holds a time within a day of the present, or later."""
    yesterday = f"{datetime.now(UTC) - timedelta(days=1):%Y-%m-%d %H:%M}"
    values = (value for result in results for row in result.values for value in row)
    return any(isinstance(value, str) and _MOMENT.match(value) and value >= yesterday for value in values)


def with_variation(runs: Sequence[ResultSet], *, by_chance: bool) -> ResultSet:
    """Return one statement's result, owing only what all its `runs` agree on. They have as many rows.

    `by_chance` says that runs may agree on a row by luck, so that a column which varies is open in every row.
    """
    first = runs[0]
    clocks = {digest for digest, row in zip(first.rows, first.values, strict=True) if any(map(_is_now, row))}
    counts = [Counter(run.rows) for run in runs]
    steady = {row for row, count in counts[0].items() if all(one[row] == count for one in counts)} - clocks
    seen = list(runs)
    if len(steady) < len(counts[0]):
        others = [
            [v for row, v in zip(run.rows, run.values, strict=True) if row not in steady] for run in runs
        ]
        for variation in _variations(others, frozenset(() if by_chance else steady)):
            seen = [run.under(variation) for run in runs]
            if len({run.in_any_order for run in seen}) == 1:
                break
    return replace(seen[0], ordered=first.ordered and len({run.in_order for run in seen}) == 1)


def _variations(runs: Sequence[Sequence[Row]], steady: frozenset[int]) -> Iterator[VaryingValues]:
    """Yield what may vary among some runs' rows, the least first. The last leaves every value open."""
    every = tuple(range(len(runs[0][0])))
    series = [[Counter(canonical(row[at]) for row in rows) for rows in runs] for at in every]
    columns = tuple(
        at
        for at, (first, *rest) in enumerate(series)
        if any(other != first for other in rest) or any(map(_is_now, first))
    )
    yield VaryingValues(columns, steady)
    yield VaryingValues(columns, steady, may_be_null=True)
    yield VaryingValues(every, frozenset(), may_be_null=True)


def _is_now(value: Value) -> bool:
    """Whether it is the present minute or hour, which will change though no two runs were that far apart."""
    if not (isinstance(value, str) and (found := _WHOLE_MINUTE.fullmatch(value))):
        return False
    now = datetime.now(UTC)
    moments = (now, now - timedelta(minutes=1))
    shown = {f"{one:%Y-%m-%d %H}:{minute:02}" for one in moments for minute in (0, one.minute)}
    return found[1].replace("T", " ") in shown
