"""What an engine reports about the state of a server, in terms that grading can compare."""

from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter

from pytest_diagbench.engines.connection import Row, Table

ColumnKind = Literal[
    "number", "decimal", "float", "text", "boolean", "date", "time", "zoned", "binary", "other"
]


@dataclass(frozen=True)
class Column:
    """A column of a table."""

    sql: str
    """The name, quoted."""
    kind: ColumnKind
    free: bool
    """Whether it is neither generated nor part of a unique or foreign key."""

    @property
    def is_temporal(self) -> bool:
        """Whether it holds dates or times."""
        return self.kind in ("date", "time", "zoned")


@dataclass(frozen=True)
class LastingRows:
    """The part of a table that an application writes to, which it never changes or deletes."""

    where: str = "1 = 0"
    columns: tuple[str, ...] = ()
    count: int = 0
    checksum: int = 0


@dataclass(frozen=True)
class Relation:
    """A table with its columns."""

    name: str
    sql: str
    """The name, qualified and quoted."""
    referenced: bool
    """Whether a foreign key points at it."""
    columns: tuple[Column, ...]
    volatile_columns: tuple[str, ...] = ()
    """Those to which a case's reference fix gives other values each time, such as the present time."""
    volatile_buckets: tuple[int, ...] = ()
    """Where the rows with such values are, by a hash of their other columns."""
    lasting: LastingRows | None = None
    """All that is compared of its rows, if a running application or a repair under traffic writes to it."""


@dataclass(frozen=True)
class Storage:
    """Where the rows of a table, or the entries of an index, are kept."""

    file: str
    """The path below the data folder."""
    page_bytes: int
    owner: int
    """What marks its pages, where the file holds those of others too."""


@dataclass(frozen=True)
class Signal:
    """An error or a timeout through which a fault can show, in the server's own words."""

    kind: Literal["error", "timeout"]
    name: str
    """An error's code as a symptom gives it, or a setting's name."""
    text: str


@dataclass(frozen=True)
class Counters:
    """Running totals. `None` means that the server isn't counting, which is never the same as 0."""

    work: int | None
    temp: int | None
    calls: int = 0

    def since(self, before: "Counters") -> "Counters":
        """Return the growth since `before`. A total that fell was reset, and is None."""
        return Counters(_growth(before.work, self.work), _growth(before.temp, self.temp))


def _growth(before: int | None, after: int | None) -> int | None:
    return None if before is None or after is None or after < before else after - before


@dataclass(frozen=True)
class ReplicaStatus:
    """How a replica stands towards a position of its primary."""

    obstacle: str | None
    """What keeps it from following until someone acts, as in "the replica has replay paused"."""
    is_connected: bool
    has_arrived: bool
    is_held_up: bool
    """Whether it waits for one of its own sessions."""
    applied: str
    """Changes whenever it gets further."""

    @classmethod
    def from_row(cls, row: Row) -> "ReplicaStatus":
        """Return the status in a row that has the fields in their order."""
        obstacle, is_connected, has_arrived, is_held_up, applied = row
        flags = bool(is_connected), bool(has_arrived), bool(is_held_up)
        return cls(str(obstacle) if obstacle else None, *flags, str(applied))


_COLUMN = TypeAdapter(Column)


def relations_from(table: Table) -> list[Relation]:
    """Return the tables in a result that has one row for each column.

    A row holds the table's name, SQL and `referenced`, then the column's SQL, kind and `free`.
    """
    grouped: dict[tuple[str, str, bool], list[Column]] = {}
    for name, sql, referenced, column, kind, free in table.rows:
        found = _COLUMN.validate_python({"sql": column, "kind": kind, "free": free})
        grouped.setdefault((str(name), str(sql), bool(referenced)), []).append(found)
    return [Relation(*key, tuple(columns)) for key, columns in grouped.items()]
