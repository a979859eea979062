"""Comparing what two runs of a workload returned."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal, InvalidOperation
from itertools import islice

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.engines.connection import Row, Table, Value

_EXACT = Context(prec=1000)
# A sum of floats depends on the order of its terms, which a new index or a parallel plan changes.
_APPROXIMATE = Context(prec=9)


def canonical(value: Value) -> str | None:
    """Return the same text for the same value, whatever its type or scale."""
    if value is None or isinstance(value, str):
        return value
    number = Decimal(value)
    if not number.is_finite():
        return str(number)
    context = _APPROXIMATE if isinstance(value, float) else _EXACT
    return format(number.normalize(context), "f") if number else "0"


def is_written_as(value: Value, text: str | None) -> bool:
    """Return whether `text`, from a YAML file, stands for `value`."""
    if value is None or text is None or isinstance(value, str):
        return value == text
    try:
        number = Decimal({"true": "1", "t": "1", "false": "0", "f": "0"}.get(text.lower(), text))
    except InvalidOperation:
        return False
    return canonical(value) == canonical(float(number) if isinstance(value, float) else number)


def preview(rows: Sequence[Row], count: int) -> str:
    """Return the row count and the first rows, for a message."""
    shown = ", ".join(f"({', '.join('NULL' if v is None else str(v) for v in row)})" for row in rows[:2])
    return f"{count} row{'s' * (count != 1)}{': ' if rows else ''}{shown[:120]}{', ...' * (count > 2)}"


def row_digest(row: Row) -> int:
    """Return a number that is the same for the same values, in any process."""
    text = repr([canonical(value) for value in row])
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


@dataclass(frozen=True)
class Ties:
    """All the results that a statement may rightly return, where its ORDER BY or LIMIT leaves a choice."""

    groups: tuple[tuple[int, tuple[int, ...] | None], ...]
    """In order: how many rows come next, and the digests to choose them from. None if there are too many."""

    def admits(self, rows: Sequence[int]) -> bool:
        """Return whether the digests of a result's rows are one of the choices."""
        left = iter(rows)
        chosen = [(Counter(islice(left, taken)), members) for taken, members in self.groups]
        return len(rows) == sum(taken for taken, _ in self.groups) and all(
            members is None or own <= Counter(members) for own, members in chosen
        )


@dataclass(frozen=True)
class VaryingValues:
    """The values of a result that differ between healthy runs, and so are not compared."""

    columns: tuple[int, ...]
    steady: frozenset[int]
    """The digests of the rows that are the same every time, in which these columns count too."""
    may_be_null: bool = False
    """Whether it varies even if there is a value."""

    def hide(self, row: Row) -> Row:
        """Return a row with a star for each value that is not compared."""
        if row_digest(row) in self.steady:
            return row
        return tuple(
            "*" if at in self.columns and (self.may_be_null or value is not None) else value
            for at, value in enumerate(row)
        )


@dataclass(frozen=True)
class ResultSet:
    """One result set of a workload, small enough to cache."""

    line: int
    ordered: bool
    in_order: str
    in_any_order: str
    preview: str
    count: int
    is_whole: bool
    """Whether every row was kept, and so can be compared."""
    rows: tuple[int, ...] = ()
    """The digest of each row. A result that is cached has none."""
    ties: Ties | None = None
    values: tuple[Row, ...] = ()
    """The rows themselves. A result that is cached has none."""
    variation: VaryingValues | None = None

    @classmethod
    def of(cls, table: Table, line: int, ordered: bool) -> "ResultSet":
        """Summarize what the statement at `line` returned."""
        rows = tuple(map(row_digest, table.rows))
        in_order, in_any_order = content_hash(table.count, rows), content_hash(table.count, sorted(rows))
        shown = preview(table.rows, table.count)
        is_whole = len(rows) == table.count
        return cls(
            line, ordered, in_order, in_any_order, shown, table.count, is_whole, rows, None, table.rows
        )

    def under(self, variation: VaryingValues | None) -> "ResultSet":
        """Return the result without the values that vary, unless it is without them already."""
        if variation is None or self.variation:
            return self
        table = Table((), tuple(map(variation.hide, self.values)), self.count)
        return replace(ResultSet.of(table, self.line, self.ordered), variation=variation)


def difference(expected: Sequence[ResultSet], actual: Sequence[ResultSet]) -> str | None:
    """Say how `actual` differs, if it does. Order counts only where the original statement asks for one."""
    if len(actual) != len(expected):
        return f"the workload returned {len(actual)} result sets, not {len(expected)}"
    for want, returned in zip(expected, actual, strict=True):
        got = returned.under(want.variation)
        if want.ties and want.ties.admits(got.rows):
            continue
        if got.in_any_order != want.in_any_order:
            return f"the statement at line {got.line} returned {got.preview}; expected {want.preview}"
        if want.ordered and got.in_order != want.in_order:
            return f"the statement at line {got.line} returned its rows in another order"
    return None
