"""The statements that are tried on a table, on a sound server and on the graded one alike."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pytest_diagbench.engines.tables import Constraint, TableDefinition, Values
from pytest_diagbench.grading.behavior.schema import LiveSchema, mentions
from pytest_diagbench.grading.behavior.variations import Variation, Variations
from pytest_diagbench.grading.behavior.writes import tokens_of
from pytest_diagbench.grading.column_values import DATED, lookalike, plain_value, shifted
from pytest_diagbench.grading.modelled_rows import RowModel

Verb = Literal["read", "insert", "update", "delete", "truncate"]
_MOST_FOUND = 12
_MOST_TWINS = 60
_MOST_PAIRS = 28
_MOST_MOVED = 20
# Counts the rows that the policies let through, and names no column, so that those for reading don't apply.
# The hashes make it too dear for the planner to put before the policies.
_COUNTED = (
    "set_config('probe.n', (current_setting('probe.n')::int"
    " + length(md5(md5(md5(md5(md5(md5(current_setting('probe.n')))))))) / 32)::text, true)::int"
)


@dataclass(frozen=True)
class Probe:
    """Something that an application might do to a table, in one transaction."""

    verb: Verb
    what: str
    """As in "an insert with qty = 0"."""
    steps: tuple[str | list[Values], ...]
    """Each is a statement, or rows to insert with the columns that the account may write."""
    rows: tuple[Values, ...] = ()
    """The rows to look at afterwards."""
    is_likely: bool = True
    is_basic: bool = False
    """Whether every account tries it. The others stop at the first account that gets through."""
    omitted: tuple[str, ...] = ()
    """The columns that are left to their defaults."""


class ProbePlan:
    """The probes of one table. They are modelled on the sound server's rows."""

    def __init__(self, table: TableDefinition, sound: LiveSchema, graded: LiveSchema) -> None:
        self.table = table
        self.model = sound.models[table.sql]
        self._sound, self._graded, self._theirs = sound, graded, graded.tables[table.sql]
        self._variations = Variations(self.model, sound, graded)
        self._has_code = any(p.kind != "partition" for s in self._schemas for p in s.attached_to(table.sql))
        self._linked = {name for key in table.foreign_keys for name in key.columns}
        keyed = {name for key in table.keys for name in key.columns} | self._linked
        self._free = [
            column for column in table.writable if column.sql not in keyed and not column.is_counter
        ]

    @property
    def verbs_with_effects(self) -> tuple[Verb, ...]:
        """The kinds of statement that may write more than their own rows, on either server."""
        if self._has_code:
            return "insert", "update", "delete"
        keys = (key for schema in self._schemas for _, key in schema.children_of(self.table.sql))
        return ("update", "delete") if any(key.acts_on_children for key in keys) else ()

    def all(self, visible: Sequence[Values], *, can_insert: bool) -> list[Probe]:
        """Return every probe of writes. `visible` are rows that the application is known to see."""
        rows = [*visible, *(row for row in self.model.samples if row not in visible)]
        single, combined = self._variations.single(), self._variations.combined()
        probes = [
            *self._with_defaults(rows[0]),
            *self.basic(rows),
            *self._in_bulk(rows),
            *self._by_bare_name(rows[0]),
        ]
        for one in (*single, *combined):
            probes.append(self._insert(rows[0], one))
            if self._has_code or not can_insert:  # To a constraint, the two are all one.
                probes += self._update(rows[0], one)
        probes += self._duplicates(rows[0], single)
        probes += self._as_child(rows[0])
        probes += self._as_parent()
        if self._has_code:
            probes += self._together(rows[0])
            probes += self._transitions([*rows[1:], *self._at_boundaries()])
        return probes

    def basic(self, rows: Sequence[Values]) -> list[Probe]:
        """Return an insert, an update and a delete for each of some rows."""
        probes = []
        for row in rows:
            twin, nudge = self._insert(row), self._nudge(row)
            probes += [twin, *self._update(row, nudge), *self._delete(row)]
            # An old row may be held by its children.
            new = self._insert(row)
            probes += [_after(new, one) for one in self._delete(new.rows[0], "a new row")]
        return [replace(probe, is_basic=True) for probe in probes]

    def moves(self, row: Values, others: Sequence[Values]) -> Iterator[Probe]:
        """Yield updates that give a row what another has in a column that a policy looks at."""
        for changes in self._moved(row, others):
            yield from self._update(row, Variation(changes))

    def _moved(self, row: Values, others: Sequence[Values]) -> Iterator[Values]:
        policies = [
            p.text for s in self._schemas for p in s.attached_to(self.table.sql) if p.kind == "policy"
        ]
        for name in (name for name in row if any(mentions(text, name) for text in policies)):
            for value in dict.fromkeys(other[name] for other in others):
                yield {name: value}

    def unfiltered(self, row: Values | None, others: Sequence[Values]) -> Iterator[Probe]:
        """Yield writes that read no column, which only the policies for writing hold back.

        They are `moves` of a visible `row`, or else counts of the rows that would be written.
        """
        table = self.table.sql

        def probe(what: str, sql: str, most: int) -> Probe:
            start = "SELECT set_config('probe.n', '0', true), set_config('synchronize_seqscans', 'off', true)"
            steps = (start, f"{sql} WHERE {_COUNTED} <= {most}", "SELECT current_setting('probe.n')::int")
            return Probe("read", what, steps, is_likely=not most, is_basic=True)

        if row is None:
            for column in (self._free or self.table.writable)[:1]:
                sql = f"UPDATE {table} SET {column.sql} = DEFAULT"
                yield probe("a count of what an update with no WHERE reaches", sql, 0)
            yield probe("a count of what a delete with no WHERE reaches", f"DELETE FROM {table}", 0)
            return
        for changes in self._moved(row, others):
            if any(row[name] != v and not self.table.columns[name].is_counter for name, v in changes.items()):
                sql = f"UPDATE {table} SET {self._set_sql(changes)}"
                yield probe(f"an update with no WHERE to {_told(changes)}", sql, _MOST_MOVED)

    def locate(self, row: Values) -> Values:
        """Return the part of a row by which it is found."""
        columns = self.table.columns
        names = self.table.identity or [name for name in row if columns[name].kind not in ("other", "float")]
        return {name: row[name] for name in names if name in row}

    def where_sql(self, rows: Sequence[Values]) -> str:
        """Return a condition for these rows."""
        return " OR ".join(f"({self.model.where_sql(self.locate(row)) or 'false'})" for row in rows)

    @property
    def _schemas(self) -> tuple[LiveSchema, LiveSchema]:
        return self._sound, self._graded

    def _insert(self, row: Values, variation: Variation | None = None, keep: Collection[str] = ()) -> Probe:
        changes, is_likely = (variation.changes, variation.is_likely) if variation else ({}, True)
        new = self.model.like(row, changes, keep)
        what = f"an insert with {_told(changes)}" if changes else "an insert of a row like its own"
        return Probe("insert", what, (*new.parents_sql, [new.values]), (new.values,), is_likely)

    def _update(self, row: Values, variation: Variation) -> Iterator[Probe]:
        changes = {n: v for n, v in variation.changes.items() if not self.table.columns[n].is_counter}
        if changes:
            sql = f"UPDATE {self.table.sql} SET {self._set_sql(changes)} WHERE {self.where_sql([row])}"
            what = f"an update to {_told(changes)}"
            yield Probe("update", what, (sql,), (row, {**row, **changes}), variation.is_likely)

    def _delete(self, row: Values, which: str = "") -> Iterator[Probe]:
        what = f"a delete of {which or f'the row with {_told(self.locate(row))}'}"
        yield Probe("delete", what, (f"DELETE FROM {self.table.sql} WHERE {self.where_sql([row])}",), (row,))

    def _set_sql(self, changes: Values) -> str:
        literal = self._sound.engine.rows.literal_sql
        return ", ".join(f"{name} = {literal(self.table.columns[name], v)}" for name, v in changes.items())

    def _nudge(self, row: Values) -> Variation:
        """A change that an ordinary update might make: a value that another row has."""
        for column in sorted(self._free or self.table.writable, key=lambda c: c.kind in DATED):
            if others := [value for value in self.model.values_of(column.sql) if value != row[column.sql]]:
                return Variation({column.sql: others[0]})
        return Variation({name: row[name] for name in list(row)[-1:]})

    def _with_defaults(self, row: Values) -> Iterator[Probe]:
        """Inserts that leave columns out: each alone, all that have a default, and the counters too."""
        others = [c for c in self.table.writable if c.sql not in self.table.identity and not c.is_counter]
        optional = [c.sql for c in others if c.default is not None or c.is_nullable]
        filled = [c.sql for c in self.table.writable if c not in others and (c.is_counter or c.default)]
        for names in dict.fromkeys(
            map(tuple, [filled, filled + optional, optional, *([c.sql] for c in others)])
        ):
            if names:
                # Twice, or a constant could pass for a counter.
                news = [self.model.like(row) for _ in range(1 + bool(set(names) & set(filled)))]
                rows = [{name: v for name, v in new.values.items() if name not in names} for new in news]
                steps: list[str | list[Values]] = [sql for new in news for sql in new.parents_sql]
                steps += ([row] for row in rows)
                what = f"an insert that leaves out {', '.join(names)}"
                is_basic = len(names) > 1 or names[0] in filled
                yield Probe("insert", what, tuple(steps), tuple(rows), is_basic=is_basic, omitted=names)

    def _in_bulk(self, rows: Sequence[Values]) -> Iterator[Probe]:
        """Statements that write several rows, some of which tie."""
        for verb in ("insert", "update", "delete"):
            news = [self.model.like(row) for row in (rows[0], rows[0], *rows[:3])]
            values = [new.values for new in news]
            steps: list[str | list[Values]] = [*(sql for new in news for sql in new.parents_sql), values]
            where = self.where_sql(values)
            if verb == "update":
                changes = self._nudge(rows[0]).changes
                if any(self.table.columns[name].is_counter for name in changes):
                    continue
                steps.append(f"UPDATE {self.table.sql} SET {self._set_sql(changes)} WHERE {where}")
            elif verb == "delete":
                steps.append(f"DELETE FROM {self.table.sql} WHERE {where}")
            yield Probe(verb, f"one {verb} of several rows", tuple(steps), tuple(values))

    def _by_bare_name(self, row: Values) -> Iterator[Probe]:
        """An update that names no schema, and so misses the table if a namesake has come before it."""
        bare = tokens_of(self.table.sql, self._sound.engine)[-1]
        for probe in self._update(row, self._nudge(row)):
            sql = str(probe.steps[0]).replace(self.table.sql, self.table.sql[bare[1] :], 1)
            yield replace(probe, what=f"{probe.what} that names no schema", steps=(sql,), is_basic=True)

    def _duplicates(self, row: Values, variations: Sequence[Variation]) -> Iterator[Probe]:
        """Two rows that share a key of either server. If the key changed, also with each near miss."""
        ours, theirs = ({_shape(key): key for key in table.keys} for table in (self.table, self._theirs))
        differing = [key for shape, key in (ours | theirs).items() if (shape in ours) != (shape in theirs)]
        involved = " ".join(f"{key.definition} {' '.join(key.columns)}" for key in differing)
        near = [one for one in variations if any(mentions(involved, name) for name in one.changes)]
        for key in (ours | theirs).values():
            if not (shared := self.model.sources(key, None if key in self.table.keys else self._theirs)):
                continue
            what = f"a second row with the same {', '.join(shared)}"
            firsts = [Variation({}), *(near[:_MOST_TWINS] if key in differing else ())]
            for one in firsts:
                first = self._insert(row, one)
                second = self._insert(first.rows[0], keep=shared)
                yield replace(_after(first, second), what=what, is_likely=one.is_likely)
                if one.changes and not set(one.changes) & set(shared):
                    yield replace(self._insert(row, one, shared), what=what)
            others = {name: v for name, v in self.model.samples[-1].items() if name not in shared}
            yield replace(self._insert({**row, **others}, keep=shared), what=what)
            for name in shared:
                if self.table.columns[name].kind == "text" and name not in self._linked and (v := row[name]):
                    for spelling in (v.swapcase(), f"{v} ", v[:-1] + "~", v.replace("e", "é")):
                        yield self._insert(row, Variation({name: spelling}), shared)

    def _as_child(self, row: Values) -> Iterator[Probe]:
        """Rows that point at another parent, at none, and at one that comes later in the transaction."""
        keys = {_shape(key): key for key in (*self._theirs.foreign_keys, *self.table.foreign_keys)}
        for key in keys.values():
            if not set(key.columns) <= set(row):
                continue
            moves = [Variation(parent) for parent in self.model.parents(key)[:2]]
            if new := self.model.new_parent(key):
                # Where no row is an orphan, a new key that only keeps it so shows in the parent's deletes.
                moves.append(Variation(new.values, key in self.table.foreign_keys))
            for move in moves:
                yield self._insert(row, move)
                yield from self._update(row, move)
            if new := self.model.new_parent(key):
                child = self._insert(row, Variation(new.values))
                steps = (*child.steps, *new.statements)
                is_likely = "DEFERRED" in key.definition and key in self.table.foreign_keys
                yield replace(child, what="an insert before its parent's", steps=steps, is_likely=is_likely)

    def _as_parent(self) -> Iterator[Probe]:
        """Deletes of rows that have children on either server, and changes of their keys."""
        keys = {
            (child.sql, _shape(key)): (schema.models[child.sql], key)
            for schema in reversed(self._schemas)
            for child, key in schema.children_of(self.table.sql)
            if set(key.parent_columns) <= set(self.table.columns)
        }
        for children, key in keys.values():
            yield from self._with_children(children, key)

    def _with_children(self, children: RowModel, key: Constraint) -> Iterator[Probe]:
        which = f"a row that {children.table.name} points at"
        for child in children.samples if children.rows else ():
            pointed = {
                theirs: child.get(own) for own, theirs in zip(key.columns, key.parent_columns, strict=True)
            }
            for row in self.model.read(self.model.where_sql(pointed), 1):
                yield from self._delete(row, which)
                if (name := key.parent_columns[-1]) in row:
                    moved = Variation({name: self.model.like(row).values[name]})
                    yield from (replace(p, what=f"a new key for {which}") for p in self._update(row, moved))
        if children.table.sql in self._sound.tables:  # One that no other table holds on to.
            parent = self._insert(self.model.samples[0])
            pairs = zip(key.columns, key.parent_columns, strict=True)
            model = self._sound.models[children.table.sql]
            if set(key.columns) <= set(model.samples[0]):
                new = model.like(model.samples[0], {own: parent.rows[0].get(theirs) for own, theirs in pairs})
                both = replace(parent, steps=(*parent.steps, *new.statements))
                yield from (_after(both, probe) for probe in self._delete(parent.rows[0], which))

    def _at_boundaries(self) -> list[Values]:
        """Existing rows that have the constants of the changed rules, which may be rare."""
        edges = [
            {name: value}
            for text in self._variations.changed
            for name, values in self._variations.boundaries(text).items()
            for value in values
            if self.table.columns[name].kind != "other" and f"'{value}'" in text
        ]
        return [row for edge in edges[:_MOST_FOUND] for row in self.model.read(self.model.where_sql(edge), 1)]

    def _together(self, row: Values) -> Iterator[Probe]:
        """Updates of two columns at once, and of all, each on a new row so that none undoes another."""
        code = " ".join(self._variations.changed)
        others = {
            name: value
            for name in row
            if mentions(code, name) and name not in self.table.identity
            for value in [v for v in self.model.values_of(name) if v != row[name]][:1]
        }
        pairs = itertools.islice(itertools.combinations(others, 2), _MOST_PAIRS)
        for names in dict.fromkeys([*pairs, tuple(others)]):
            new = self._insert(row)
            variation = Variation({name: others[name] for name in names})
            yield from (_after(new, probe) for probe in self._update(new.rows[0], variation))

    def _transitions(self, rows: Sequence[Values]) -> Iterator[Probe]:
        """For code that looks at the old row: each column changed in each kind of row, and its delete."""
        for row in rows:
            yield from self._delete(row)
            for column in self._free:
                own, value = self.model.values_of(column.sql), row[column.sql] or plain_value(column)
                other = shifted(column, value, 1) or lookalike(column, value, 0) if not own else own[-1]
                for new in own if 0 < len(own) <= 4 else [other]:
                    yield from self._update(row, Variation({column.sql: new}, column.kind not in DATED))


def _shape(key: Constraint) -> tuple[object, ...]:
    return key.definition, key.columns, key.parent


def _after(first: Probe, second: Probe) -> Probe:
    return replace(second, steps=(*first.steps, *second.steps))


def _told(values: Values) -> str:
    return ", ".join(
        f"{name} = {'NULL' if v is None else repr(v[:30] + '...' * (len(v) > 30))}"
        for name, v in values.items()
    )
