"""New rows for a table, modelled on those that it has.

They are worked out on one server and come as plain statements with column lists, so two servers can be given
the very same rows.

    model = RowModels(control.engine, control.query)[relation.sql]
    for row in model.variants(model.samples[0]):
        statements = row.statements
"""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from pytest_diagbench.engines.catalog import Column
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.tables import Constraint, TableDefinition, Values
from pytest_diagbench.grading.column_values import edge_values, lookalike, plain_value, shifted

_ROWS_READ = 150
_SAMPLES = 6
_FEW_VALUES = 12
_TRIES = 12
# Far enough ahead that the application's own inserts don't get there.
_COUNTER_GAP = 73_331


@dataclass(frozen=True)
class NewRow:
    """A row that the table doesn't have yet. A check or a trigger may still refuse it."""

    values: Values
    sql: str
    parents_sql: tuple[str, ...] = ()
    """Inserts that must come first, where no existing parent would do."""

    @property
    def statements(self) -> tuple[str, ...]:
        """All that it takes to insert the row."""
        return (*self.parents_sql, self.sql)


class RowModels:
    """A `RowModel` for each table of a database, by `Relation.sql`."""

    def __init__(self, engine: Engine, query: Query, *, with_views: bool = False) -> None:
        self.engine, self.query = engine, query
        found = engine.rows.definitions(query)
        self.tables = {sql: table for sql, table in found.items() if with_views or not table.is_view}
        self._models: dict[str, RowModel] = {}

    def __getitem__(self, table: str) -> "RowModel":
        if table not in self._models:
            self._models[table] = RowModel(self, self.tables[table])
        return self._models[table]


class RowModel:
    """A bounded sample of one table's rows, and new rows like them. No two of these share a key."""

    def __init__(self, models: RowModels, table: TableDefinition) -> None:
        self.table = table
        self._models, self._writer = models, models.engine.rows
        self._issued: set[tuple[str, tuple[str | None, ...]]] = set()
        self._highest: dict[str, str] = {}
        self._serial = itertools.count(1)
        self._is_making_parent = False

    def read(
        self, where: str = "", limit: int = _ROWS_READ, *, backwards: bool = False, query: Query | None = None
    ) -> list[Values]:
        """Return the first rows that meet a condition, in an order that is the same on every server."""
        columns = self.table.writable
        by_hash = self._models.engine.statements.row_hash_sql([Column(c.sql, c.kind, True) for c in columns])
        # Qualified, or PostgreSQL would sort by the text in the result.
        order = [f"{self.table.sql}.{name}" for name in self.table.identity] or [by_hash]
        found = (query or self._models.query)(
            f"SELECT {', '.join(map(self._writer.text_sql, columns))} FROM {self.table.sql} "
            f"WHERE {where or 'true'} ORDER BY {', '.join(one + ' DESC' * backwards for one in order)} "
            f"LIMIT {limit}"
        )
        return [
            {c.sql: None if value is None else str(value) for c, value in zip(columns, row, strict=True)}
            for row in found.rows
        ]

    @cached_property
    def rows(self) -> list[Values]:
        """The last and the first rows of the table."""
        last = self.read(backwards=True)
        return last + [row for row in self.read() if row not in last] if len(last) == _ROWS_READ else last

    @cached_property
    def samples(self) -> list[Values]:
        """A few of `rows`, which between them show each state and each NULL. Made up if there are none."""
        if not self.rows:
            return [self._made_up()]
        few = {name for name in self.rows[0] if len(self.values_of(name)) <= _FEW_VALUES}
        traits = [{(n, v if n in few else v is None) for n, v in row.items()} for row in self.rows]
        chosen = list(dict.fromkeys([0, len(traits) - 1]))
        while len(chosen) < _SAMPLES:
            seen = set().union(*(traits[at] for at in chosen))
            best = max(range(len(traits)), key=lambda at: len(traits[at] - seen))
            if traits[best] <= seen:
                break
            chosen.append(best)
        return [self.rows[at] for at in chosen]

    def values_of(self, column: str) -> list[str]:
        """Return the values that a column has in `rows`, the commonest first."""
        counts = Counter(value for row in self.rows if (value := row[column]) is not None)
        return [value for value, _ in counts.most_common()]

    def where_sql(self, values: Values) -> str:
        """Return a condition for the rows that have these values."""
        return " AND ".join(
            f"{name} IS NULL"
            if text is None
            else f"{name} = {self._writer.literal_sql(self.table.columns[name], text)}"
            for name, text in values.items()
        )

    def like(self, row: Values, changes: Values | None = None, keep: Collection[str] = ()) -> NewRow:
        """Return a row that ties with `row` in all but its unique keys and `changes`.

        Neither `changes` nor the columns in `keep` are touched, even if that leaves a key taken.
        """
        values, fixed = {**row, **(changes or {})}, {*keep, *(changes or ())}
        parents: list[str] = []
        keys = [(key, self.sources(key)) for key in self.table.keys]
        for key, columns in keys:
            if self._is_taken(key, columns, values):
                parents += self._free(key, columns, values, fixed)
        self._issued |= {(key.name, tuple(values[name] for name in columns)) for key, columns in keys}
        return NewRow(values, self._writer.insert_sql(self.table, [values]), tuple(parents))

    def variants(self, row: Values) -> Iterator[NewRow]:
        """Yield a tie with `row`, then rows that differ in one column: a NULL, an edge or another parent."""
        yield self.like(row)
        linked = {name for key in self.table.foreign_keys for name in key.columns}
        for column in self.table.writable:
            if not column.is_counter:
                for value in [None] if column.sql in linked else edge_values(column):
                    if value != row[column.sql] and (value is not None or column.is_nullable):
                        yield self.like(row, {column.sql: value})
        for key in self.table.foreign_keys:
            yield from (self.like(row, parent) for parent in self.parents(key)[:2])

    def parents(self, key: Constraint) -> list[Values]:
        """Return values for a foreign key's columns that point at existing parents."""
        rows = self._models[key.parent].rows if key.parent in self._models.tables and key.parent else []
        return [_pointing_at(key, row) for row in rows]

    def unused(self, column: str, near: str | None) -> Iterator[str]:
        """Yield values like `near` that the column is ever less likely to have."""
        definition = self.table.columns[column]
        near = plain_value(definition) if near is None else near
        if shifted(definition, near, 1) is None:
            yield from (lookalike(definition, near, next(self._serial)) for _ in range(_TRIES))
            return
        if column not in self._highest:
            highest = self._models.query(f"SELECT max({column}) FROM {self.table.sql}").rows[0][0]
            self._highest[column] = near if highest is None else str(highest)
        room = Decimal(definition.highest) - Decimal(self._highest[column]) if definition.highest else None
        gap = _COUNTER_GAP * (definition.is_counter and (room is None or room > 2 * _COUNTER_GAP))
        # Close by first, where a check or a partition's bounds are most likely to let it in.
        if not gap and self.table.identity != (column,):
            yield from filter(None, (shifted(definition, near, step) for step in (1, -1, 2)))
        for _ in range(_TRIES):
            step = gap + next(self._serial)
            start, step = (self._highest[column], step) if room is None or step <= room else (near, -step)
            yield shifted(definition, start, step) or near

    def sources(self, key: Constraint, of: TableDefinition | None = None) -> list[str]:
        """Return the writable columns that decide a key, which may be `of` the table on another server."""
        columns = [(of or self.table).columns[name] for name in key.columns]
        computed = " ".join(column.default or "" for column in columns if column.is_generated)
        names = [column.sql for column in self.table.writable]
        return [n for n in names if n in key.columns or re.search(rf"(?<!\w){re.escape(n)}(?!\w)", computed)]

    def _is_taken(self, key: Constraint, columns: Sequence[str], values: Values) -> bool:
        held = {name: values[name] for name in columns}
        if not held or (None in held.values() and "NULLS NOT DISTINCT" not in key.definition):
            return False
        if (key.name, tuple(held.values())) in self._issued:
            return True
        partial = key.definition.partition(" WHERE ")[2] or "true"
        try:
            sql = f"SELECT 1 FROM {self.table.sql} WHERE {self.where_sql(held)} AND {partial} LIMIT 1"
            return bool(self._models.query(sql).rows)
        except SqlError as error:
            if error.lost:
                raise
            return False  # No row has a value that isn't of the column's type.

    def _free(
        self, key: Constraint, columns: Sequence[str], values: dict[str, str | None], fixed: set[str]
    ) -> tuple[str, ...]:
        """Change `values` until the key is free, and return the inserts of any new parent."""
        linked = {name for link in self.table.foreign_keys for name in link.columns}
        own = [self.table.columns[name] for name in reversed(columns) if name not in fixed | linked]
        for column in sorted(own, key=lambda c: (not c.is_counter, c.kind not in ("number", "text"))):
            for value in self.unused(column.sql, values[column.sql]):
                if not self._is_taken(key, columns, {**values, column.sql: value}):
                    values[column.sql] = value
                    return ()
        links = [
            link
            for link in reversed(self.table.foreign_keys)
            if set(link.columns) & set(columns) and not fixed.intersection(link.columns)
        ]
        for link in links:
            parents = self.parents(link)
            for parent in itertools.islice(itertools.cycle(parents), at := next(self._serial), at + _TRIES):
                if not self._is_taken(key, columns, {**values, **parent}):
                    values.update(parent)
                    return ()
        for link in links:
            if new := self.new_parent(link):
                values.update(new.values)
                return new.statements
        return ()

    def new_parent(self, key: Constraint) -> NewRow | None:
        """Return the insert of a childless parent, with the `values` that point a foreign key at it."""
        if self._is_making_parent or not key.parent or key.parent not in self._models.tables:
            return None
        self._is_making_parent = True  # Tables may point at each other.
        try:
            model = self._models[key.parent]
            new = model.like(model.samples[0])
        finally:
            self._is_making_parent = False
        return NewRow(_pointing_at(key, new.values), new.sql, new.parents_sql)

    def _made_up(self) -> Values:
        values = {c.sql: None if c.is_nullable else plain_value(c) for c in self.table.writable}
        for key in self.table.foreign_keys:
            values.update(next(iter(self.parents(key)), {}))
        return values


def _pointing_at(key: Constraint, parent: Values) -> Values:
    return {own: parent.get(theirs) for own, theirs in zip(key.columns, key.parent_columns, strict=True)}
