"""Changes to the data that a true equivalent follows, and a remembered or cut-down answer doesn't."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pytest_diagbench.engines.catalog import Column
from pytest_diagbench.engines.programs import StoredProgram
from pytest_diagbench.engines.tables import ColumnDefinition, TableDefinition, Values
from pytest_diagbench.grading.column_values import DATED, NUMERIC, edge_values, lookalike, shifted
from pytest_diagbench.grading.meaning.changes import DataChange
from pytest_diagbench.grading.meaning.focus import Focus, fitting
from pytest_diagbench.grading.meaning.predicates import Predicates
from pytest_diagbench.grading.modelled_rows import NewRow, RowModels
from pytest_diagbench.workload.reach import Reach

_UPDATED = 12
_BOUNDS = 6
_STAR = re.compile(r"(select|returning|\.|,) ?\*", re.I)
# An insert with no list of columns writes them all, and names none.
_WHOLE_ROWS = re.compile(
    r"\b(?:insert|ignore|replace)\s+into\s+([^\s(]+)\s+(?:as\s+\w+\s+)?(?:select|values|with)\b", re.I
)


@dataclass
class Round:
    """The changes that are made before one comparison."""

    changes: list[DataChange] = field(default_factory=list)
    undo: list[DataChange] = field(default_factory=list)
    """What takes its new rows out again, should the original be unable to cope with them."""
    rows: list[tuple[str, Values]] = field(default_factory=list)
    """The rows that it adds or changes, each with its table, to model a routine's arguments on."""


def kept_by_triggers(
    programs: Sequence[StoredProgram], tables: Sequence[TableDefinition]
) -> dict[str, set[str]]:
    """Return the columns that triggers keep in step with other tables. Changing one would falsify it."""
    kept: dict[str, set[str]] = {}
    for trigger in (program for program in programs if program.kind == "trigger"):
        reach = Reach(trigger.body, (program for program in programs if program.is_routine))
        whole = Reach(" ".join(_WHOLE_ROWS.findall(reach.text)), ()).tables(tables)
        for table in reach.written(reach.tables(tables)):
            if table.sql != trigger.sql:
                named = filter(reach.mentions, table.columns)
                kept.setdefault(table.sql, set()).update(table.columns if table in whole else named)
    return kept


class Perturbation:
    """The rounds for some code. They are worked out on the control, each after the one before is made.

    `asked` and `code` cover the candidate's code too, so that its own constants are tried.
    """

    def __init__(
        self,
        models: RowModels,
        focus: dict[str, Focus],
        asked: Predicates,
        code: Reach,
        kept: dict[str, set[str]],
    ) -> None:
        self._models, self._focus, self._asked, self._code, self._kept = models, focus, asked, code, kept
        self._serial = itertools.count(1)
        self._joined = {place for pair in asked.joins for place in pair}
        self._filtered = {one.place for one in asked.filters}
        self._has_star = bool(_STAR.search(code.text))

    def rounds(self) -> Iterator[Round]:
        """Yield the rounds, those first that are least likely to hide a later one or to stop the code."""
        for fill in (self._new_values, self._ties, self._near_misses, self._edges, self._moves):
            found = Round()
            for table, focus in self._focus.items():
                if focus.rows and (table not in self._kept or fill == self._new_values):
                    fill(found, focus)
            yield found

    def crowd(self, count: int) -> Round:
        """Return a round that adds `count` selected rows to each table, for a LIMIT to cut short."""
        found = Round()
        for table, focus in self._focus.items():
            if focus.rows and table not in self._kept:
                like = self._models_of(focus)[0]
                news = [focus.model.like(like) for _ in range(count)]
                insert = self._models.engine.rows.insert_sql(focus.model.table, [new.values for new in news])
                found.changes.append(DataChange((*(sql for new in news for sql in new.parents_sql), insert)))
        return found

    def removal(self) -> Round:
        """Return a round that deletes the rows in focus, children first, for an answer about nothing."""
        found = Round()
        for table, focus in reversed(self._focus.items()):
            if focus.where and table not in self._kept and (found.changes == [] or len(self._focus) > 2):
                found.changes.append(DataChange((f"DELETE FROM {table} WHERE {focus.where}",), seconds=5))
        return found

    def wholesale(self) -> Iterator[Round]:
        """Yield rounds that change whole tables and then empty them, for an answer that nothing moved."""
        statements = self._models.engine.statements
        # Numbers come first, while the filters on text and dates still select rows.
        for kinds in (NUMERIC, ("text", "boolean", *DATED)):
            found = Round()
            for table, focus in self._focus.items():
                keyed = {name for key in focus.model.table.constraints for name in key.columns}
                free = [c for c in self._columns(focus) if c.kind in kinds and c.sql not in keyed]
                values = {c.sql: statements.other_value_sql(Column(c.sql, c.kind, True)) for c in free}
                found.changes += _updates(
                    table, [f"{name} = {value}" for name, value in values.items()], "true"
                )
            yield found
        # Each sweep gets one more parent past the foreign keys, and takes long if one of those has no index.
        emptying = [
            DataChange((f"DELETE FROM {t}",), seconds=10)
            for t in reversed(self._focus)
            if t not in self._kept
        ]
        yield Round(emptying * min(len(emptying), 3))

    def _columns(self, focus: Focus) -> list[ColumnDefinition]:
        table = focus.model.table
        kept = self._kept.get(table.sql, set())
        return [
            c for c in table.writable if c.sql not in kept and (self._has_star or self._code.mentions(c.sql))
        ]

    def _selects(self, focus: Focus, column: ColumnDefinition) -> bool:
        """Whether a column decides which rows are selected, or how they are joined."""
        table = focus.model.table
        is_link = any(column.sql in key.columns for key in table.foreign_keys)
        place = (table.sql, column.sql)
        return is_link or column.kind == "boolean" or place in self._joined or place in self._filtered

    def _payload(self, focus: Focus, *, sorted_too: bool) -> list[ColumnDefinition]:
        table = focus.model.table
        return [
            column
            for column in self._columns(focus)
            if not (self._selects(focus, column) or column.sql in table.identity or column.is_counter)
            and (sorted_too or (table.sql, column.sql) not in self._asked.sort_keys)
        ]

    def _other(self, focus: Focus, column: ColumnDefinition, value: str | None) -> str | None:
        """Another value, and not the same step away each time."""
        serial = next(self._serial)
        if column.kind == "boolean":
            return "0" if value in ("1", "true") else "1"
        if value is not None and any(key.columns == (column.sql,) for key in focus.model.table.keys):
            others = focus.model.unused(column.sql, value)
            free = (
                one for one in others if not focus.model.read(focus.model.where_sql({column.sql: one}), 1)
            )
            return next(free, f"{serial}{value}"[: column.length])
        is_small = column.kind == "decimal" and value is not None and value.startswith("0.")
        if value is not None and (moved := shifted(column, value, 1 + serial % 3, finely=is_small)):
            return moved
        if known := [one for one in focus.model.values_of(column.sql) if one != value]:
            return known[serial % len(known)]
        return value and lookalike(column, value, serial)

    def _varied(self, focus: Focus, row: Values, *, sorted_too: bool = False) -> Values:
        return {c.sql: self._other(focus, c, row[c.sql]) for c in self._payload(focus, sorted_too=sorted_too)}

    def _new_values(self, found: Round, focus: Focus) -> None:
        for row in focus.rows[:_UPDATED]:
            self._update(found, focus, row, self._varied(focus, row, sorted_too=True))

    def _ties(self, found: Round, focus: Focus) -> None:
        for row in self._models_of(focus):
            self._insert(found, focus, row, {})

    def _near_misses(self, found: Round, focus: Focus) -> None:
        """Rows that differ from a selected one in one column that selects, and that would come first."""
        for column in self._columns(focus):
            if self._selects(focus, column):
                for at, row in enumerate(self._models_of(focus)[:2]):
                    for value in self._alternatives(focus, column, row[column.sql]):
                        ahead = self._pushed(focus, row, 1 if at else -1)
                        if new := self._insert(found, focus, row, {**ahead, column.sql: value}):
                            self._give_children(found, focus, row, new)

    def _edges(self, found: Round, focus: Focus) -> None:
        rows = itertools.cycle(self._models_of(focus))
        for column in self._columns(focus):
            if not column.is_counter:
                for value in [None] if self._selects(focus, column) else edge_values(column):
                    # The limits of a type would make a sum overflow under one sound wording and not another.
                    is_huge = value is not None and column.kind in NUMERIC and len(value) > 2
                    value = str(min(int(float(value)) // 100, 1_000_000)) if value and is_huge else value
                    if (value is not None or column.is_nullable) and len(value or "") < 100:
                        self._insert(found, focus, next(rows), {column.sql: value})

    def _moves(self, found: Round, focus: Focus) -> None:
        """Rows leave the selection or go to its edge, others come in, and some change keys or go."""
        model, table = focus.model, focus.model.table
        movable = iter(focus.rows[: (len(focus.rows) + 1) // 2])
        outside = model.read(f"NOT ({focus.where})", 2) if focus.where else []
        selecting = [column for column in self._columns(focus) if self._selects(focus, column)]
        for row, like in zip(outside, reversed(focus.rows), strict=False):
            keys = {key.columns for key in table.keys}
            self._update(found, focus, row, {c.sql: like[c.sql] for c in selecting if (c.sql,) not in keys})
        if len(focus.rows) > 2:
            gone = next(movable)
            found.changes.append(
                DataChange((f"DELETE FROM {table.sql} WHERE {self._where(focus, gone)}",), seconds=5)
            )
            if table.identity and (name := table.identity[-1]) in (row := next(movable)):
                self._update(found, focus, row, {name: next(model.unused(name, row[name]))})
        options = [[(c, v) for v in self._alternatives(focus, c, focus.rows[0][c.sql])] for c in selecting]
        in_turn = filter(None, itertools.chain(*itertools.zip_longest(*options)))
        for (column, value), row in zip(in_turn, movable, strict=False):
            if len(focus.rows) > 1 or column.sql not in table.identity:
                self._update(found, focus, row, {column.sql: value})

    def _models_of(self, focus: Focus) -> list[Values]:
        """The extremes and a few more, as they are now."""
        wanted = focus.rows[: max(len(focus.extremes), 3)]
        if not focus.model.table.identity:
            return wanted
        return [row for old in wanted for row in focus.model.read(self._where(focus, old), 1) or [old]]

    def _pushed(self, focus: Focus, row: Values, direction: int) -> Values:
        table = focus.model.table
        return {
            column.sql: moved
            for column in self._payload(focus, sorted_too=True)
            if (table.sql, column.sql) in self._asked.sort_keys and (value := row[column.sql])
            if (moved := shifted(column, value, direction * next(self._serial), finely=True))
        }

    def _alternatives(self, focus: Focus, column: ColumnDefinition, value: str | None) -> list[str]:
        """A column's constants in the code, their neighbors, another row's value and a new one."""
        place = (focus.model.table.sql, column.sql)
        compared = (one.value for one in self._asked.filters if one.place == place)
        constants = fitting(column, (one and one.strip("%") for one in compared))
        found: list[str | None] = []
        for constant in dict.fromkeys([*constants[: _BOUNDS // 2], *constants[-_BOUNDS // 2 :]]):
            found += [constant, *(shifted(column, constant, step, finely=True) for step in (-1, 1))]
        if column.kind == "boolean":
            return ["0" if value in ("1", "true") else "1"]
        found += [one for one in focus.model.values_of(column.sql) if one != value][: 4 if constants else 1]
        if not constants or column.kind == "text":
            found.append(next(focus.model.unused(column.sql, value), None))
        return [one for one in fitting(column, found) if one != value]

    def _give_children(self, found: Round, focus: Focus, old: Values, new: NewRow) -> None:
        """Without a child, an inner join would hide a new parent."""
        table = focus.model.table
        for pair in dict.fromkeys(self._asked.joins):
            for (own, key), (other, link) in (pair, pair[::-1]):
                child = self._focus.get(other)
                is_parent = (
                    own == table.sql != other and table.identity == (key,) and old[key] != new.values[key]
                )
                if is_parent and child and child.rows and other not in self._kept and link in child.rows[0]:
                    self._insert(found, child, child.rows[0], {link: new.values[key]})

    def _insert(self, found: Round, focus: Focus, row: Values, changes: Values) -> NewRow:
        """Add a row like `row` with `changes`, and with other values to tell it by if the checks allow."""
        model = focus.model
        plain = model.like(row, changes)
        varied = {
            name: value for name, value in self._varied(focus, row).items() if plain.values[name] == row[name]
        }
        sql = self._models.engine.rows.insert_sql(model.table, [{**plain.values, **varied, **changes}])
        found.changes.append(DataChange((*plain.parents_sql, sql), (DataChange(plain.statements),)))
        found.rows.append((model.table.sql, plain.values))
        if model.table.identity and not any(
            self._where(focus, plain.values) == self._where(focus, r) for r in focus.rows
        ):
            delete = f"DELETE FROM {model.table.sql} WHERE {self._where(focus, plain.values)}"
            found.undo.insert(0, DataChange((delete,), after=found.changes[-1]))
        return plain

    def _update(self, found: Round, focus: Focus, row: Values, changes: Values) -> None:
        table, literal = focus.model.table, self._models.engine.rows.literal_sql
        assignments = [f"{name} = {literal(table.columns[name], value)}" for name, value in changes.items()]
        found.changes += _updates(table.sql, assignments, self._where(focus, row))
        found.rows.append((table.sql, {**row, **changes}))
        if not table.identity and row in focus.rows:  # Such a row is found again by all of its values.
            focus.rows[focus.rows.index(row)] = {**row, **changes}

    def _where(self, focus: Focus, row: Values) -> str:
        table = focus.model.table
        exact = [c.sql for c in table.writable if c.kind not in ("other", "float")]
        names = table.identity if table.identity and set(table.identity) <= set(row) else exact
        return focus.model.where_sql({name: row[name] for name in names}) or "true"


def _updates(table: str, assignments: Sequence[str], where: str) -> list[DataChange]:
    each = tuple(DataChange((f"UPDATE {table} SET {one} WHERE {where}",)) for one in assignments)
    return (
        [DataChange((f"UPDATE {table} SET {', '.join(assignments)} WHERE {where}",), each)]
        if each[1:]
        else [*each]
    )
