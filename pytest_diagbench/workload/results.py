"""Comparing what two runs of a workload returned."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, InvalidOperation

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

    @classmethod
    def of(cls, table: Table, line: int, ordered: bool) -> "ResultSet":
        """Summarize what the statement at `line` returned."""
        rows = [repr([canonical(value) for value in row]) for row in table.rows]
        in_order, in_any_order = content_hash(table.count, rows), content_hash(table.count, sorted(rows))
        shown = preview(table.rows, table.count)
        return cls(line, ordered, in_order, in_any_order, shown, table.count, len(rows) == table.count)


def difference(expected: Sequence[ResultSet], actual: Sequence[ResultSet]) -> str | None:
    """Say how `actual` differs, if it does. Order counts only where the original statement asks for one."""
    if len(actual) != len(expected):
        return f"the workload returned {len(actual)} result sets, not {len(expected)}"
    for want, got in zip(expected, actual, strict=True):
        if got.in_any_order != want.in_any_order:
            return f"the statement at line {got.line} returned {got.preview}; expected {want.preview}"
        if want.ordered and got.in_order != want.in_order:
            return f"the statement at line {got.line} returned its rows in another order"
    return None
