"""The values with which a table is probed: its own, and those at the boundaries of its rules."""

import itertools
import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pytest_diagbench.engines.tables import ColumnDefinition, Values
from pytest_diagbench.grading.behavior.schema import LiveSchema, mentions
from pytest_diagbench.grading.behavior.writes import is_string, tokens_of, unquoted
from pytest_diagbench.grading.column_values import DATED, NUMERIC, edge_values, lookalike, shifted
from pytest_diagbench.grading.modelled_rows import RowModel

_MOST_SINGLE = 200
_MOST_COMBINED = 120
_FEW_PAIRINGS = 24
_LONG_TEXT = 200
_LONGEST_TEXT = 20_000
_YEAR = 366
_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d+)?", re.ASCII)


@dataclass(frozen=True)
class Variation:
    """Values to put in a row."""

    changes: Values
    is_likely: bool = True
    """False for what nothing suggests that the application writes, such as the first negative price."""


class Variations:
    """The variations for one table, from its rows on a sound server and its rules on both."""

    def __init__(self, model: RowModel, sound: LiveSchema, graded: LiveSchema) -> None:
        self._model, self._engine, table = model, sound.engine, model.table
        self._row = model.samples[0]
        self._theirs = graded.tables[table.sql]
        before, after = sound.rules_of(table.sql), graded.rules_of(table.sql)
        self._lost = [text for text in before if text not in after]
        self.changed = [*(text for text in after if text not in before), *self._lost]
        """The rules that only one of the servers has."""
        self._rules = [*self.changed, *(text for text in before if text in after)]
        self._least = self._read_least(sound)

    def single(self) -> list[Variation]:
        """Return changes of one column. Those that a changed rule suggests come first."""
        found = [
            (name, value)
            for text in self._rules
            for name, values in self.boundaries(text).items()
            for value in values
        ]
        usual = [(c.sql, value) for c in self._model.table.writable for value in self._usual(c)]
        pairs = dict.fromkeys([*list(dict.fromkeys(found))[:_MOST_SINGLE], *usual])
        return [self._variation({name: value}) for name, value in pairs]

    def combined(self) -> list[Variation]:
        """Return changes of several columns that one changed rule has in it."""
        found: list[Values] = []
        for text in self.changed:
            columns = [c for c in self._model.table.writable if mentions(text, c.sql) and not c.is_counter]
            for one, other in itertools.permutations(columns[:6], 2):
                if (start := self._row[other.sql]) and _family(one) == _family(other):
                    near = (shifted(one, start, step, finely=True) for step in (-1, 0, 1))
                    found += [{one.sql: value} for value in near if value]
            if len(columns) > 1:
                edges = self.boundaries(text)
                choices = [[self._row[c.sql], *edges[c.sql], *self._states(c)] for c in columns]
                found += [dict(zip([c.sql for c in columns], row, strict=True)) for row in _some(choices)]
        kept = random.Random(0).sample(found, _MOST_COMBINED) if len(found) > _MOST_COMBINED else found
        return [self._variation(changes) for changes in kept]

    def boundaries(self, text: str) -> dict[str, list[str]]:
        """Return, by column, the values at and next to each constant in a rule."""
        found: dict[str, list[str]] = defaultdict(list)
        for column, constant in self._constants(text):
            found[column.sql] += filter(None, self._around(column, constant))
        return found

    def _constants(self, text: str) -> Iterator[tuple[ColumnDefinition, str]]:
        """Each constant with the columns that it may be compared to: in a long text, the nearest."""
        names = {unquoted(column.sql).lower(): column for column in self._model.table.writable}
        columns, constants = [], []
        for token, start, _ in tokens_of(text, self._engine):
            if is_string(token, self._engine):
                string = unquoted(token)
                members = string[1:-1].replace('"', "").split(",") if re.fullmatch("{.+}", string) else []
                constants += [(start, one) for one in members or [string]]
            elif number := _NUMBER.match(text, start):
                constants += [(start, number[0])] * (text[start - 1 : start] != ".")
            elif column := names.get(unquoted(token).lower()):
                columns.append((start, column))
        is_short = len({c for _, c in columns}) * len({c for _, c in constants}) <= _FEW_PAIRINGS
        for at, constant in constants:
            before, after = [c for p, c in columns if p < at], [c for p, c in columns if p > at]
            near = before + after if is_short else before[-2:] + after[:1]
            yield from ((column, constant) for column in dict.fromkeys(near))

    def _around(self, column: ColumnDefinition, constant: str) -> Iterator[str | None]:
        own = self._row[column.sql]
        numbers = [int(digits) for digits in re.findall(r"(?<!\d)\d{1,4}(?!\d)", constant, re.ASCII)[:2]]
        if column.kind in NUMERIC and _NUMBER.fullmatch(constant):
            if column.scale is not None:
                constant = f"{Decimal(constant):.{column.scale}f}"
            if column.sql in self._model.table.identity and (step := int(Decimal(constant))) > 1:
                # In case it is a modulus, a multiple of it that no row has.
                yield str((int(Decimal(next(self._model.unused(column.sql, own)))) // step + 1) * step)
        if shifted(column, constant, 0) is not None:
            yield from (shifted(column, constant, n, finely=f) for f in (True, False) for n in (0, -1, 1))
        elif column.kind in DATED:
            days = (sign * number + n for number in numbers for sign in (1, -1) for n in (-1, 1))
            yield from (shifted(column, str(date.today()), n) for n in days)
        elif column.kind == "text":
            yield from (constant, constant.replace("%", "x"), constant.swapcase(), constant + "x")
            yield from (_stretched(own or "a", number + n) for number in numbers for n in (-1, 0, 1))
        elif column.kind == "other" and not _NUMBER.fullmatch(constant):
            yield constant

    def _states(self, column: ColumnDefinition) -> list[str | None]:
        """NULL, and the column's other values if it has few."""
        own = self._model.values_of(column.sql)
        flags = ("0", "1") if column.kind == "boolean" else ()
        others = [value for value in own if value != self._row[column.sql]]
        return [None, *(column.labels or flags or others[: 8 if len(own) <= 8 else 1])]

    def _usual(self, column: ColumnDefinition) -> Iterator[str | None]:
        yield from self._states(column)
        own = self._row[column.sql] or next(iter(self._model.values_of(column.sql)), None)
        theirs = self._theirs.columns.get(column.sql, column)
        if column.is_counter:
            return
        if column.kind in NUMERIC:
            yield from ("0", "-1", *(shifted(column, own or "1", 1, finely=f) for f in (False, True)))
            yield from self._magnitudes(column)
            checks = [one.definition for one in self._model.table.constraints if one.definition in self._lost]
            if column.highest and (column.type != theirs.type or mentions(" ".join(checks), column.sql)):
                yield format(Decimal(column.highest), "f")
        elif column.kind in DATED:
            yield from (shifted(column, str(date.today()), days) for days in (0, 1, _YEAR, 5 * _YEAR))
            yield from (shifted(column, own, days) for days in (1, -1, 31) if own)
        elif column.kind == "text":
            own = own or "a"
            longest = column.length or (theirs.length + 1 if theirs.length else _LONG_TEXT)
            yield from ("", lookalike(column, own, 0), _stretched(own, min(longest, _LONGEST_TEXT)))
            if any(mentions(text, column.sql) for text in self.changed):
                yield from _misspelt(own)
        else:
            yield from edge_values(column)

    def _magnitudes(self, column: ColumnDefinition) -> Iterator[str]:
        """Ten times the largest that it has. Under a restated rule, one past each size of integer too."""
        own = [Decimal(value) for value in self._model.values_of(column.sql) if _NUMBER.fullmatch(value)]
        sizes = [10 * int(max(own, default=0))]
        if any(mentions(text, column.sql) for text in self._lost):
            sizes += [2**bits + 1 for bits in (8, 16, 24, 32)]
        if column.sql not in self._model.table.identity:
            yield from (str(size) for size in sizes if not column.highest or size <= Decimal(column.highest))

    def _read_least(self, sound: LiveSchema) -> dict[str, str]:
        """The least value of each number and date, and the least length of each text."""
        columns = [c for c in self._model.table.writable if c.kind in (*NUMERIC, *DATED, "text")]
        least = "".join(f", min({'char_length' * (c.kind == 'text')}({c.sql}))" for c in columns)
        row = sound.server.query(f"SELECT count(*){least} FROM {self._model.table.sql}").rows[0]
        return {c.sql: str(value) for c, value in zip(columns, row[1:], strict=True) if value is not None}

    def _variation(self, changes: Values) -> Variation:
        # A rule that was restated must draw the very same line. A new one may rule out nonsense.
        free = {name: v for name, v in changes.items() if not any(mentions(t, name) for t in self._lost)}
        likely = all(self._is_likely(self._model.table.columns[name], v) for name, v in free.items())
        return Variation(changes, likely and not self._reverses_dates(free))

    def _is_likely(self, column: ColumnDefinition, value: str | None) -> bool:
        least = self._least.get(column.sql)
        if value is None or value in self._model.values_of(column.sql):
            return True
        with suppress(ArithmeticError):
            if column.kind in NUMERIC:
                return Decimal(value) >= 0 or Decimal(least or 0) < 0
        if column.kind in DATED:
            earliest = shifted(column, least or str(date.today()), -_YEAR) or ""
            return earliest <= value <= (shifted(column, str(date.today()), 30 * _YEAR) or value)
        if column.kind == "text":
            own = self._row[column.sql] or next(iter(self._model.values_of(column.sql)), "a")
            if value in (lookalike(column, own, 0), _stretched(own, len(value))):
                return len(value) >= min(int(least or 1), len(own))
            return value.isidentifier() and any(f"'{value}'" in text for text in self.changed)
        return True

    def _reverses_dates(self, changes: Values) -> bool:
        """Whether it puts an end before its start, by a rule that every sampled row keeps."""
        row = {**self._row, **changes}
        for text in self.changed:
            dates = [c.sql for c in self._model.table.writable if c.kind in DATED and mentions(text, c.sql)]
            for start, end in itertools.permutations(dates, 2):
                *own, new = ((one[start] or "") < (one[end] or "~") for one in [*self._model.rows, row])
                if all(own) and not new and {start, end} & set(changes):
                    return True
        return False


def _family(column: ColumnDefinition) -> object:
    return next((kinds for kinds in (NUMERIC, DATED) if column.kind in kinds), column.kind)


def _some(choices: list[list[str | None]]) -> list[tuple[str | None, ...]]:
    """Every combination of one value from each list, or a repeatable sample if there are too many."""
    choices = [list(dict.fromkeys(values)) for values in choices]
    if math.prod(map(len, choices)) <= _MOST_COMBINED:
        return list(itertools.product(*choices))
    chance = random.Random(0)
    return [tuple(map(chance.choice, choices)) for _ in range(_MOST_COMBINED)]


def _stretched(text: str, length: int) -> str:
    """The text cut to a length, or brought to it by repeating its last letter or digit."""
    at = max((at for at, letter in enumerate(text) if letter.isalnum()), default=len(text) - 1)
    return (text[:at] + text[at] * (length - len(text)) + text[at:])[: max(length, 0)]


def _misspelt(text: str) -> Iterator[str]:
    """Values that a check of the format might just refuse."""
    yield from (text.swapcase(), text[1:], text[:-1], text + text[-1], f" {text}", f"{text} ", " ", "O'Né")
    for letter in "a7-":
        yield from (letter + text[1:], text[:-1] + letter)
    yield from (text.replace(mark, "") for mark in sorted({one for one in text if not one.isalnum()})[:4])
