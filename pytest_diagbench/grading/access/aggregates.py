"""Finding the columns of new tables that hold sums or averages of older ones."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from pytest_diagbench.engines.access import Right
from pytest_diagbench.engines.catalog import Relation
from pytest_diagbench.engines.connection import Row, Value
from pytest_diagbench.grading.column_values import NUMERIC

_MOST_GROUPS = 200
_SHARE = 0.9
# A match in fewer digits than these, over all of a column's values, may be chance.
_LEAST_DIGITS = 4
_LEAST_DIGITS_OF_A_VALUE = 3

Reader = Callable[[str], Sequence[Row]]


def aggregated(
    read: Reader, new: Mapping[str, Relation], old: Mapping[str, Relation]
) -> dict[Right, list[Right]]:
    """Return the old columns that each new one sums up. Tables are given by their securables' keys."""
    summaries = {}
    for column, table, sql in _numbers(new):
        values = _decimals(read(f"SELECT DISTINCT {sql} FROM {table} LIMIT {_MOST_GROUPS + 1}"), 0)
        summaries[column] = values, _decimals(read(f"SELECT sum({sql}) FROM {table}"), 0)
    found = defaultdict(list)
    for source, groupings in _groupings(read, old) if any(v for v, _ in summaries.values()) else ():
        for column, (values, total) in summaries.items():
            # Sums add up to their source's total, however they were grouped.
            if _match(total, groupings[0]) or any(_match(values, groups) for groups in groupings):
                found[column].append(source)
    return found


def _numbers(tables: Mapping[str, Relation]) -> Iterator[tuple[Right, str, str]]:
    """Each column of quantities, with its table's SQL name and its own."""
    for key, table in sorted(tables.items()):
        for column in table.columns:
            name = column.sql.strip('"`').replace('""', '"').replace("``", "`")
            if column.kind in NUMERIC and name.lower().rpartition("_")[2] != "id":
                yield Right(key, "SELECT", name), table.sql, column.sql


def _groupings(read: Reader, tables: Mapping[str, Relation]) -> Iterator[tuple[Right, list[list[Decimal]]]]:
    """Each column's total, its average, and then its sums and averages by each column with few values."""
    for key, table in sorted(tables.items()):
        if not (numbers := list(_numbers({key: table}))):
            continue
        terms = ", ".join(f"sum({sql}), avg({sql})" for _, _, sql in numbers)
        clauses = ["", *(f"GROUP BY {column.sql}" for column in table.columns if column.kind != "other")]
        results = [read(f"SELECT {terms} FROM {table.sql} {by} LIMIT {_MOST_GROUPS + 1}") for by in clauses]
        few = [rows for rows in results if len(rows) <= _MOST_GROUPS]
        for at, (column, _, _) in enumerate(numbers):
            yield column, [_decimals(rows, 2 * at + which) for rows in few for which in (0, 1)]


def _decimals(rows: Iterable[Sequence[Value]], at: int) -> list[Decimal]:
    numbers = (Decimal(str(row[at])) for row in rows if row[at] is not None)
    return [number for number in numbers if number.is_finite()]


def _match(values: Sequence[Decimal], groups: Sequence[Decimal]) -> bool:
    """Whether the values are those of at least half of the groups, however they were rounded."""
    if not values or not len(set(groups)) / 2 <= len(values) <= _MOST_GROUPS:
        return False
    found = [value for value in values if any(_is_rounded(value, exact) for exact in groups)]
    digits = [len(value.as_tuple().digits) for value in found]
    telling = sum(count for count in digits if count >= _LEAST_DIGITS_OF_A_VALUE)
    return len(found) >= _SHARE * len(values) and telling >= _LEAST_DIGITS


def _is_rounded(value: Decimal, exact: Decimal) -> bool:
    unit = Decimal(1).scaleb(min(int(value.as_tuple().exponent), 0))
    return abs(value - exact) < unit or math.isclose(value, exact, rel_tol=1e-9)
