"""Telemetry's CSV files as tables, and its metrics as lines over time."""

import csv
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

_LONGEST_TABLE = 100_000
_MOST_POINTS = 400

Table = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Series:
    """One metric's line over time."""

    name: str
    least: float
    most: float
    points: Sequence[tuple[float, float]]
    """In a box of 100 by 100, whose foot is zero and whose head is the largest value."""


@dataclass(frozen=True)
class Timeline:
    """The lines of all metrics, and the time that they span."""

    start: str
    end: str
    samples: int
    series: Sequence[Series]


def table_of(text: str) -> Table | None:
    """Return a CSV file's heading and rows. None if it is better shown as text."""
    rows = _rows(text) if len(text) <= _LONGEST_TABLE else []
    return rows if len({len(row) for row in rows}) == 1 else None


def timeline(metrics: str) -> Timeline | None:
    """Plot a CSV file whose first column is the time. Every other that holds numbers is a series."""
    heading, *rows = _rows(metrics) or [[]]
    if not (rows := [row for row in rows if len(row) == len(heading)]):
        return None
    stamps, *columns = zip(*rows, strict=True)
    places = _places(stamps)
    found = [_series(name, places, column) for name, column in zip(heading[1:], columns, strict=True)]
    series = [one for one in found if one]
    return Timeline(stamps[0], stamps[-1], len(rows), series) if series else None


def _rows(text: str) -> list[list[str]]:
    try:
        return [row for row in csv.reader(io.StringIO(text, newline="")) if row]
    except csv.Error:
        return []


def _places(stamps: Sequence[str]) -> list[float]:
    try:
        moments = [datetime.fromisoformat(stamp) for stamp in stamps]
        offsets = [(moment - moments[0]).total_seconds() for moment in moments]
    except (ValueError, TypeError):
        offsets = list(range(len(stamps)))
    first, span = min(offsets), max(offsets) - min(offsets)
    return [100 * (offset - first) / span if span else 50 for offset in offsets]


def _series(name: str, places: Sequence[float], cells: Sequence[str]) -> Series | None:
    samples = [
        (x, value) for x, cell in zip(places, cells, strict=True) if (value := _number(cell)) is not None
    ]
    if not samples:
        return None
    least, most = min(value for _, value in samples), max(value for _, value in samples)
    foot = min(least, 0)
    # Of each stretch of a long series the peak is kept, since that is what a reader looks for.
    stretch = math.ceil(len(samples) / _MOST_POINTS)
    kept = [max(samples[i : i + stretch], key=lambda s: s[1]) for i in range(0, len(samples), stretch)]
    points = [(round(x, 1), round(100 - 100 * (value - foot) / (most - foot or 1), 1)) for x, value in kept]
    return Series(name, least, most, points)


def _number(cell: str) -> float | None:
    try:
        value = float(cell)
    except ValueError:
        return None
    return value if math.isfinite(value) else None
