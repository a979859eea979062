"""The rows that some code selects, which are the ones worth changing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.tables import ColumnDefinition, Values
from pytest_diagbench.grading.column_values import DATED, NUMERIC
from pytest_diagbench.grading.meaning.predicates import Filter, Predicates
from pytest_diagbench.grading.modelled_rows import RowModel, RowModels

_ROWS = 60
_LITERAL = re.compile(r"'((?:[^']|'')*)'|(?<![\w$.])(\d+(?:\.\d+)?)\b")


@dataclass(frozen=True)
class Focus:
    """The rows of one table that pass the code's filters and join to such rows of other tables."""

    model: RowModel
    where: str
    """Empty if nothing narrows the table down."""
    rows: list[Values]
    """Some of them, beginning with `extremes`."""
    extremes: list[Values]
    """Those that come first and last in each order that the code asks for."""


def constants_in(sql: str) -> list[str]:
    """Return the numbers and the quoted values in SQL, with the members of any list among them."""
    found = []
    for text, number in _LITERAL.findall(sql):
        found.append(number or text.replace("''", "'"))
        found += re.findall(r"[\w.-]+", text) if text.startswith(("{", "[")) else ()
    return list(dict.fromkeys(found))


def fitting(column: ColumnDefinition, values: Iterable[str | None]) -> list[str]:
    """Return those of `values` that are of a column's type, each once."""

    def fits(value: str) -> bool:
        if column.kind in NUMERIC:
            pattern = r"-?\d+" if column.kind == "number" else r"-?\d+(\.\d+)?"
            return bool(re.fullmatch(pattern, value)) and abs(float(value)) <= float(column.highest or "inf")
        if column.kind in DATED:
            return bool(re.match(r"\d{4}-\d\d-\d\d", value))
        if column.kind == "time":
            return bool(re.match(r"\d\d:\d\d", value))
        if column.kind == "boolean":
            return value in ("0", "1", "true", "false")
        if column.type.startswith("json") or column.type.endswith("[]"):
            return value.startswith(("{", "["))
        return value in column.labels if column.labels else len(value) <= (column.length or len(value))

    return [value for value in dict.fromkeys(values) if value is not None and fits(value)]


def find_focus(
    models: RowModels, tables: Sequence[str], asked: Predicates, arguments: Sequence[str]
) -> dict[str, Focus]:
    """Return each table's focus. `arguments` are the values that a parameter may have.

    The table that its own filters narrow down most comes first, and the joins lead on from there.
    """
    own = {table: list(_conditions(models[table], asked.filters, arguments, models)) for table in tables}
    narrowed = {table: _narrow(models, table, own[table]) for table in tables}
    left = sorted(tables, key=lambda table: (not narrowed[table][0], narrowed[table][1]))
    joins = [*asked.joins, *((b, a) for a, b in asked.joins)]
    found: dict[str, Focus] = {}
    while left:
        table = next((t for t in left if any(a[0] == t and b[0] in found for a, b in joins)), left[0])
        left.remove(table)
        model = models[table]
        links = [
            _one_of(models, model.table.columns[a[1]], a[1], (row.get(b[1]) for row in found[b[0]].rows))
            for a, b in joins
            if a[0] == table and b[0] in found
        ]
        where = _narrow(models, table, [*links, *own[table]])[0] if links else narrowed[table][0]
        keys = dict.fromkeys(column for of, column in asked.sort_keys if of == table)
        extremes = [row for key in list(keys)[:3] for row in _extremes(models, model, key, where)]
        ends = zip(model.read(where, _ROWS // 2), model.read(where, _ROWS // 2, backwards=True), strict=True)
        rows = _distinct([*extremes, *(row for pair in ends for row in pair)])
        found[table] = Focus(model, where, rows, _distinct(extremes))
    return found


def _distinct(rows: Iterable[Values]) -> list[Values]:
    return list({tuple(row.values()): row for row in rows}.values())


def _one_of(models: RowModels, column: ColumnDefinition, operand: str, values: Iterable[str | None]) -> str:
    literals = (models.engine.rows.literal_sql(column, value) for value in dict.fromkeys(values))
    return f"{operand} IN ({', '.join(literals) or 'NULL'})"


def _conditions(
    model: RowModel, filters: Sequence[Filter], arguments: Sequence[str], models: RowModels
) -> Iterator[str]:
    own = [one for one in filters if one.place[0] == model.table.sql]
    for place, operand in dict.fromkeys((one.place, one.operand) for one in own if one.sign == "="):
        column = model.table.columns[place[1]]
        values = [one.value for one in own if one.operand == operand and one.sign == "="]
        if None in values:
            values += fitting(column, arguments)
        yield _one_of(models, column, operand, (value for value in values if value is not None))
    for one in own:
        if one.sign != "=" and one.value is not None:
            literal = models.engine.rows.literal_sql(model.table.columns[one.place[1]], one.value)
            yield f"{one.operand} {one.sign} {literal}"


def _narrow(models: RowModels, table: str, conditions: Sequence[str]) -> tuple[str, int]:
    """Join as many of the conditions as leave some rows, and count those. Statements may contradict."""
    where, count = "", 0
    for condition in list(dict.fromkeys(conditions))[:12]:
        both = f"{where} AND {condition}" if where else condition
        with suppress(SqlError):
            if found := int(str(models.query(f"SELECT count(*) FROM {table} WHERE {both}").rows[0][0])):
                where, count = both, found
    return where, count


def _extremes(models: RowModels, model: RowModel, key: str, where: str) -> Iterator[Values]:
    with suppress(SqlError):
        sql = f"SELECT min({key}), max({key}) FROM {model.table.sql} WHERE {where or 'true'}"
        for value in models.query(sql).rows[0]:
            if value is not None:
                yield from model.read(f"{where or 'true'} AND {model.where_sql({key: str(value)})}", 1)
