"""A table's columns and keys in the detail that it takes to write rows to it, and the SQL that does so."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from pydantic import Json, TypeAdapter

from pytest_diagbench.engines.catalog import ColumnKind
from pytest_diagbench.engines.connection import Query, Table

Values = Mapping[str, str | None]
"""A row, or part of one: the text of each value, by the column's quoted name."""


@dataclass(frozen=True)
class ColumnDefinition:
    """A column, with what it accepts and what it holds when it is left out."""

    sql: str
    """The name, quoted."""
    kind: ColumnKind
    type: str
    is_nullable: bool
    default: str | None
    """The expression of its default, or of its value if it is generated."""
    is_generated: bool
    is_counter: bool
    """Whether a sequence or AUTO_INCREMENT fills it."""
    length: int | None
    """The most characters that it holds."""
    scale: int | None
    highest: str | None
    """The largest number that it holds."""
    labels: Json[tuple[str, ...]]
    """The members of its enumeration."""


@dataclass(frozen=True)
class Constraint:
    """A key, a unique index or a check."""

    name: str
    kind: Literal["primary", "unique", "foreign", "check"]
    definition: str
    parent: str | None
    """The table that a foreign key points at."""
    columns: tuple[str, ...] = ()
    """Quoted. They include those in a unique index's expressions, and are empty for a check."""
    parent_columns: tuple[str, ...] = ()

    @property
    def acts_on_children(self) -> bool:
        """Whether it is a foreign key that changes or deletes rows along with their parent."""
        return re.search("ON (UPDATE|DELETE) (CASCADE|SET)", self.definition) is not None


@dataclass(frozen=True)
class TableDefinition:
    """A table with its columns and constraints, or a view with its columns."""

    name: str
    sql: str
    """The name, qualified and quoted, as in `Relation.sql`."""
    is_view: bool
    columns: dict[str, ColumnDefinition] = field(default_factory=dict)
    constraints: tuple[Constraint, ...] = ()

    @property
    def keys(self) -> list[Constraint]:
        """The primary key and then the other unique ones."""
        return [one for kind in ("primary", "unique") for one in self.constraints if one.kind == kind]

    @property
    def foreign_keys(self) -> list[Constraint]:
        """The keys that point at a parent."""
        return [one for one in self.constraints if one.kind == "foreign"]

    @property
    def writable(self) -> list[ColumnDefinition]:
        """The columns that can be given a value."""
        return [column for column in self.columns.values() if not column.is_generated]

    @property
    def identity(self) -> tuple[str, ...]:
        """The columns of a key that tells every row from the others. Empty if there is none."""
        for key in self.keys:
            is_whole = key.kind == "primary" or " WHERE " not in key.definition
            if key.columns and is_whole and not any(self.columns[name].is_nullable for name in key.columns):
                return key.columns
        return ()


class RowWriter(Protocol):
    """The means to read rows as text, and to write such rows to the same table on any server."""

    def definitions(self, query: Query) -> dict[str, TableDefinition]:
        """Return the tables and views that are not the server's own, by `TableDefinition.sql`."""

    def text_sql(self, column: ColumnDefinition) -> str:
        """Return an expression for a column's value as text, which `literal_sql` turns back."""

    def literal_sql(self, column: ColumnDefinition, text: str | None) -> str:
        """Return a constant for a column, which fits a wider type too."""

    def insert_sql(self, table: TableDefinition, rows: Sequence[Values]) -> str:
        """Return a statement that inserts rows. It names the first row's columns, and all must have those."""


_COLUMN = TypeAdapter(ColumnDefinition)
_CONSTRAINT = TypeAdapter(Constraint)


def definitions_from(columns: Table, constraints: Table) -> dict[str, TableDefinition]:
    """Return the tables in two results.

    The first has a row for each column: the table's name, SQL and `is_view`, then the column's
    fields. The second has one for each column of a constraint: the table's SQL, the constraint's name, kind,
    definition and parent, then the column and the parent's column.
    """
    pairs = defaultdict(list)
    for *constraint, column, parent_column in constraints.rows:
        pairs[tuple(constraint)].append((column, parent_column))
    rules = defaultdict(list)
    for (table, *head), members in pairs.items():
        own, parents = ([name for name in side if name] for side in zip(*members, strict=True))
        fields = zip(Constraint.__annotations__, (*head, own, parents), strict=True)
        rules[table].append(_CONSTRAINT.validate_python(dict(fields)))
    tables: dict[str, TableDefinition] = {}
    for name, sql, is_view, *rest in columns.rows:
        if sql not in tables:
            tables[str(sql)] = TableDefinition(str(name), str(sql), bool(is_view), {}, tuple(rules[sql]))
        found = _COLUMN.validate_python(dict(zip(ColumnDefinition.__annotations__, rest, strict=True)))
        tables[str(sql)].columns[found.sql] = found
    return tables


def values_sql(writer: RowWriter, table: TableDefinition, rows: Sequence[Values]) -> str:
    """Return the VALUES clause of an insert, in the order of the first row's columns."""
    lists = (
        ", ".join(writer.literal_sql(table.columns[name], row[name]) for name in rows[0]) for row in rows
    )
    return "VALUES " + ", ".join(f"({one})" for one in lists)
