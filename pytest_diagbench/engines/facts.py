"""The objects of a server, in terms that are the same for both engines."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import TypeAdapter

from pytest_diagbench.engines.connection import Query, SqlError, Value

FactKind = Literal[
    # What holds data.
    "database",
    "schema",
    "table",
    "partition",
    "column",
    "sequence",
    "large objects",
    "prepared transaction",
    # What decides how rows are written and who sees them.
    "constraint",
    "default",
    "trigger",
    "policy",
    "row security",
    "rule",
    # Code.
    "view",
    "routine",
    "trigger function",
    "job",
    "built-in code",
    # The rest. The variant of an "object" or of "replication" says what it is, such as a cast or a slot.
    "index",
    "statistics",
    "storage",
    "comment",
    "type",
    "object",
    "replication",
    "replica identity",
]
FactKey = tuple[FactKind, str, str, str, str, str]


@dataclass(frozen=True)
class ColumnType:
    """The values that a column can hold, and how they compare."""

    name: str
    """As the server prints it. A domain gives way to its base type, and an enum lists its labels."""
    collation: str = ""
    character_set: str = ""


@dataclass(frozen=True)
class IndexKey:
    """One key of an index. `operators` and `collation` are empty where they are the column's own."""

    expression: str
    operators: str = ""
    collation: str = ""
    prefix: int | None = None
    is_descending: bool = False
    has_nulls_moved: bool = False


@dataclass(frozen=True)
class IndexLayout:
    """All that decides which queries an index serves."""

    method: str
    keys: tuple[IndexKey, ...]
    is_unique: bool
    included: tuple[str, ...] = ()
    predicate: str = ""


@dataclass(frozen=True)
class KeyCounter:
    """A sequence or an AUTO_INCREMENT counter, with the quoted table and column that it fills, if any."""

    most: int
    least: int = 1
    next: int = 1
    step: int = 1
    cycles: bool = False
    table: str = ""
    column: str = ""
    taken: tuple[int, int] | None = None
    """The lowest and the highest value in that column."""


@dataclass(frozen=True)
class Schedule:
    """When a job runs, and as whom. `starts` is empty once it has passed."""

    every: str
    starts: str
    ends: str
    definer: str


@dataclass(frozen=True)
class Fact:
    """One object of a server. What ordinary use moves, such as a counter, is no part of its equality."""

    kind: FactKind
    name: str
    shape: str = ""
    """The qualified and quoted name of the table that it belongs to, or else its own."""
    body: str = ""
    """Its definition."""
    database: str = ""
    variant: str = ""
    """What tells it from its namesakes: a trigger's event, a routine's arguments, or its column, quoted."""
    partition: str = ""
    """The partition that it is, or that it alone belongs to. `shape` is then the partitioned table."""
    is_active: bool = True
    """False if it is disabled, invalid, invisible, unpopulated or closed."""
    members: tuple[str, ...] = ()
    """Such as a type's labels, a plain unique key's columns or a table's parents."""
    column_type: ColumnType | None = None
    layout: IndexLayout | None = None
    counter: KeyCounter | None = field(default=None, compare=False)
    schedule: Schedule | None = field(default=None, compare=False)
    position: int = field(default=0, compare=False)
    """Its place among its table's columns or triggers, or an idle slot's place in the log."""

    @property
    def key(self) -> FactKey:
        """What stays the same when the object is altered."""
        return self.kind, self.database, self.shape, self.partition, self.name, self.variant

    @property
    def owner(self) -> tuple[str, str]:
        """The database and the `shape`."""
        return self.database, self.shape

    @property
    def noun(self) -> str:
        """What a person would call its kind."""
        return self.variant if self.kind in ("object", "replication") else self.kind

    def __str__(self) -> str:
        return f"{self.noun} {self.name}"


_FACT = TypeAdapter(Fact)
_JSON_FIELDS = ("members", "column_type", "layout", "counter", "schedule")


def records(query: Query, statements: Iterable[str]) -> Iterator[dict[str, Value]]:
    """Yield the rows of each statement by column name, without their NULLs."""
    for statement in statements:
        table = query(statement)
        if table.count > len(table.rows):
            raise SqlError("", f"{table.count:,} objects of one kind are too many to compare")
        for row in table.rows:
            yield {name: value for name, value in zip(table.columns, row, strict=True) if value is not None}


def fact_from(record: Mapping[str, Value]) -> Fact:
    """Return the fact that a row describes. Its columns are named as the fields, and records are JSON."""
    nested = {name: json.loads(str(record[name])) for name in _JSON_FIELDS if name in record}
    return _FACT.validate_python({**record, **nested})


def with_taken_values(query: Query, counter: KeyCounter) -> KeyCounter:
    """Return a counter with the range of its column, if that can be read."""
    if not counter.table:
        return counter
    try:
        low, high = query(f"SELECT min({counter.column}), max({counter.column}) FROM {counter.table}").rows[0]
    except SqlError as error:
        if error.lost:
            raise
        return counter
    return counter if low is None or high is None else replace(counter, taken=(int(low), int(high)))
