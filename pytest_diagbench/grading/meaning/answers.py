"""What a server answered, in parts small enough that those which differ from run to run can be left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pytest_diagbench.engines.connection import Row, Table
from pytest_diagbench.engines.programs import ProgramRunner
from pytest_diagbench.engines.tables import ColumnDefinition
from pytest_diagbench.grading.column_values import DATED
from pytest_diagbench.workload.results import canonical

Part = tuple[str, str]
"""A topic, such as one result or the writes to one table, and an aspect of it, such as one column."""

ERROR = "error"
ORDER = "order of "
SECONDS = "seconds of "
_CLOCK_SLACK = 600


@dataclass(frozen=True)
class Equivalence:
    """How a candidate differs from the control, if it does."""

    problem: str | None
    """How its workload does."""
    discerning: bool = True
    """Whether the other data changed what the original returns or writes, so that constants would fail."""
    programs: tuple[str, ...] = ()
    """How each of its views and routines does."""


@dataclass
class Answer:
    """What one server did when it was asked something."""

    parts: dict[Part, object] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    """Each topic, for a message."""

    def add_rows(self, topic: str, table: Table, *, ordered: bool, label: str = "") -> None:
        """Add a result: its rows as a whole, and each column by itself."""
        rows = [tuple(repr(canonical(value)) for value in row) for row in table.rows]
        self.parts[topic, f"{label}count"] = table.count
        if len(rows) < table.count:
            return  # Which rows were kept depends on their order.
        series: dict[str, Sequence[object]] = {f"{label}rows": rows}
        series |= {f"{label}column {at}": column for at, column in enumerate(zip(*rows, strict=True))}
        for aspect, values in series.items():
            self.parts[topic, aspect] = hash(tuple(sorted(map(hash, values))))
            self.parts[topic, ORDER + aspect] = hash(tuple(values))
            if not ordered:
                del self.parts[topic, ORDER + aspect]

    def errors(self) -> dict[Part, object]:
        """Return the parts that say what failed."""
        return {part: value for part, value in self.parts.items() if part[1] == ERROR}


@dataclass(frozen=True)
class Sums:
    """Aggregates that stand for all the rows of a table or a view, so that none need be fetched."""

    numbers: dict[str, str]
    """The SQL of each, by its aspect."""

    @classmethod
    def of(cls, runner: ProgramRunner, columns: Sequence[ColumnDefinition], *, is_table: bool) -> "Sums":
        """Return a count, a checksum of the rows, one of each column, and the sum of each date."""
        # A clock or a counter would make the checksum of whole rows differ every time.
        steady = [c for c in columns if not (is_table and (c.is_counter or (c.kind in DATED and c.default)))]
        terms = {"rows": runner.hash_sql([runner.text_sql(column) for column in steady])}
        terms |= {f"column {column.sql}": runner.hash_sql([runner.text_sql(column)]) for column in columns}
        terms |= {SECONDS + c.sql: runner.epoch_sql(c) for c in columns if c.kind in DATED}
        return cls(
            {"count": "count(*)"} | {name: f"coalesce(sum({term}), 0)" for name, term in terms.items()}
        )

    def read(self, row: Row) -> dict[str, int]:
        """Return the numbers in a result, by their aspect."""
        return {aspect: int(str(value)) for aspect, value in zip(self.numbers, row, strict=True)}


class Leeway:
    """The parts in which sound runs differ from one another: ids, clocks, chance and open orders."""

    def __init__(self, expected: Answer) -> None:
        self._expected = expected
        self._spread: dict[Part, int] = {}

    def learn(self, other: Answer) -> None:
        """Take in one more sound run. One that fails elsewhere than the first says nothing."""
        if other.errors() != self._expected.errors():
            return
        for part, value in self._expected.parts.items():
            if (theirs := other.parts.get(part, value)) != value:
                distance = abs(value - theirs) if isinstance(value, int) and isinstance(theirs, int) else 0
                self._spread[part] = max(distance, self._spread.get(part, 0))

    def differences(self, sound: Answer, actual: Answer) -> Iterator[Part]:
        """Yield the parts in which `actual` is not as a `sound` answer. A clock need only be close."""
        for part in self._expected.parts | sound.parts:
            ours, theirs = sound.parts.get(part), actual.parts.get(part)
            # Where a column's values differ, their whole seconds may agree on two servers by luck.
            column = part[0], part[1].replace(SECONDS, "column ", 1)
            if part not in self._spread and not (part[1].startswith(SECONDS) and column in self._spread):
                if ours != theirs:
                    yield part
            elif part[1].startswith(SECONDS) and isinstance(ours, int) and isinstance(theirs, int):
                yield from [part] * (abs(ours - theirs) > _CLOCK_SLACK + 10 * self._spread.get(part, 0))
