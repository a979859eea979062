"""Index advice from the server's own plans: which large tables are read whole, and by what columns.

Neither engine has hypothetical indexes built in, and building a real one would change the server. So a
candidate is what the plan suggests, and its benefit is not measured.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pytest_diagbench.agents.published.probes import Probes

_STRING = re.compile(r"'(?:[^']|'')*'")
_EQUALITY = r"=|IN\b|IS NULL"
_RANGE = r"[<>]=?(?!>)|BETWEEN\b"


@dataclass
class _Table:
    name: str
    columns: list[str]
    indexes: dict[str, list[str]] = field(default_factory=dict)


def advise(plan: str, statement: str, schema: str, probes: Probes) -> Iterator[str]:
    """Yield a line for each large scan in `plan`. `schema` is in the form of the telemetry's `schema.txt`."""
    tables = _tables(schema)
    joins = " AND ".join(probes.join.findall(plan))
    for scan in probes.scans:
        for found in scan.pattern.finditer(plan):
            parts = found.groupdict()
            table = _resolve(parts["name"], statement, tables)
            if not table or float(parts["size"]) < scan.smallest:
                continue
            where = "".join(re.split(r"(?i)\bWHERE\b", statement, maxsplit=1)[1:])
            condition = (parts.get("filter") or "") if scan.shows_filter else where
            yield _advice(table, parts.get("alias") or parts["name"], condition, joins, probes)


def _advice(table: _Table, alias: str, condition: str, joins: str, probes: Probes) -> str:
    condition = _STRING.sub("''", condition).replace("`", "")
    equal = [column for column in table.columns if _compares(condition, alias, column, _EQUALITY)]
    ranged = [column for column in table.columns if _compares(condition, alias, column, _RANGE)]
    # An index is of no use for the columns after its first range.
    columns = list(dict.fromkeys([*equal, *ranged[:1]]))
    scan = f"{table.name} is read whole"
    if not columns and (hidden := [c for c in table.columns if re.search(rf"\b{re.escape(c)}\b", condition)]):
        return f"{scan}, but no plain index serves the test of {', '.join(hidden)}: {condition.strip()}"
    if len(columns) > 1 and re.search(r"(?i)\bOR\b", condition):
        return f"{scan}, and its filter has OR: each of {', '.join(columns)} may need an index of its own."
    columns = columns or [c for c in table.columns if re.search(rf"\b{alias}\.{re.escape(c)}\b", joins)]
    if not columns:
        return f"{scan}, with no condition that an index could serve."
    for name, keys in table.indexes.items():
        if set(keys[: len(columns)]) == set(columns):
            return (
                f"{scan} although {name} covers {', '.join(columns)}. Another index won't help: check that "
                "this one is valid and visible, and look at selectivity, types, statistics and settings."
            )
    return f"{scan}. Candidate: {probes.create_index.format(table=table.name, columns=', '.join(columns))}"


def _compares(condition: str, alias: str, column: str, operators: str) -> bool:
    """Return whether the bare column is compared. One that follows `name(` is a function's argument."""
    bare = rf"(?<![\w(.])\(*(?:{alias}\.)?{re.escape(column)}(?:\)::text)?"
    return bool(re.search(rf"{bare}\s*(?:{operators})", condition, re.IGNORECASE))


def _resolve(name: str, statement: str, tables: dict[str, _Table]) -> _Table | None:
    aliased = re.findall(rf"(?i)(\w+)`?\s+(?:AS\s+)?{name}\b", statement)
    return next((tables[word] for word in (name, *aliased) if word in tables), None)


def _tables(schema: str) -> dict[str, _Table]:
    tables = []
    for line in schema.splitlines():
        if table := re.match(r"table (\S+) \((.*)", line):
            tables.append(_Table(table[1], re.findall(r"(?:^|, )(\w+) ", table[2])))
        elif tables and (index := re.match(r"  (?:unique )?index (\S+) [^(]*\(([^)]*)", line)):
            tables[-1].indexes[index[1]] = [key.partition(" ")[0] for key in index[2].split(", ")]
    # Plans leave the schema out of a name.
    return {table.name.rpartition(".")[2]: table for table in tables}
