"""The difference between two states of a table, as rows that were added, changed or deleted."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal

from pytest_diagbench.engines.tables import Values
from pytest_diagbench.engines.undo import Write
from pytest_diagbench.workload.results import canonical

Cells = tuple[tuple[str, str | None], ...]
"""A row's `Values` in a form that can be counted."""
Delta = Counter[Cells]
"""How many more of each row a table has than before. `update` and `subtract` keep the negative counts."""

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_TIME_PADDING = re.compile(r"(:\d\d)(?:\.0+|(\.\d*[1-9])0*)?(?:\+00)?$")


@dataclass(frozen=True)
class RowChange:
    """One row before and after. A row that was added has no `before`, and a deleted one no `after`."""

    before: Values | None
    after: Values | None

    @property
    def kind(self) -> Write:
        """The statement that makes such a change."""
        return "INSERT" if self.before is None else "DELETE" if self.after is None else "UPDATE"

    @property
    def row(self) -> Values:
        """The row as it last was."""
        return self.after or self.before or {}

    @property
    def columns(self) -> list[str]:
        """The columns that an update changed."""
        before, after = self.before or {}, self.after or {}
        return [name for name, value in before.items() if after.get(name, value) != value]

    def within(self, columns: Collection[str]) -> "RowChange":
        """Return as much of an update as is in `columns`. Any other change is returned whole."""
        if not (self.before and self.after):
            return self
        return RowChange({**self.after, **{n: v for n, v in self.before.items() if n in columns}}, self.after)


def number(text: str | None) -> Decimal | None:
    """Return the number that a value is, if it is one."""
    return Decimal(text) if text and _NUMBER.fullmatch(text) else None


def plain(text: str | None) -> str | None:
    """Return the same text for the same value, also after a repair has widened its column."""
    value = number(text)
    if text is None or value is None or re.match(r"0\d", text):
        return text and _TIME_PADDING.sub(r"\1\2", text)
    return canonical(value)


def projection(row: Values, columns: Iterable[str]) -> tuple[str | None, ...]:
    """Return some of a row's values, in a form to compare."""
    return tuple(plain(row.get(name)) for name in columns)


def delta_of(changes: Iterable[RowChange]) -> Delta:
    """Return what some changes add up to."""
    delta: Delta = Counter()
    for change in changes:
        delta.update([tuple(change.after.items())] if change.after else ())
        delta.subtract([tuple(change.before.items())] if change.before else ())
    return delta


def changes_in(delta: Delta, key: Collection[str]) -> list[RowChange]:
    """Pair a delta's rows by their `key`. Without one, a changed row is one deleted and one added."""
    gone, new = ([dict(cells) for cells in side.elements()] for side in (-delta, +delta))
    if not (key and all(name in row for row in (*gone, *new) for name in key)):
        # Rows that have only gained a column, or a wider one, are the same rows still.
        key = [name for name in (gone or [{}])[0] if all(name in row for row in new)]
    earlier = defaultdict(list)
    for row in gone:
        earlier[projection(row, key)].append(row)
    changes = [RowChange(same.pop() if (same := earlier[projection(row, key)]) else None, row) for row in new]
    return [*(RowChange(row, None) for rows in earlier.values() for row in rows), *changes]
