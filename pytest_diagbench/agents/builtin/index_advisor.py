"""What `playbook` does for the task `tune`: a greedy index advisor, with no model.

It builds an index for each filter of the dear endpoints, measures, and keeps those that save the most for
their size until the space is used. Its SQL is in `playbooks/indexes.yaml`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.engines.programs import StoredProgram
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.workload.reach import Reach

_PREFIX = "advised_"
_MOST_CANDIDATES = 24
_LEAST_ROWS, _LEAST_SHARE = 500, 0.002
_BYTES_A_ROW = 50
_SHARE_OF_SPACE = 0.8
_COST_LINE = re.compile(r"^ *([\d,.]+)  (\w+): ", re.M)
_ENDPOINT = re.compile(r"^-- (\w+): \S+ a second.*\n", re.M)
_NAME = r"(?:\w+\.)?\(?(\w+)\)?(?:::\w+)?"
_EQUALS = re.compile(rf"{_NAME} *(?:=|\bin\b)|(?<![<>:])= *\(?{_NAME}|\busing *\((\w+)")
_RANGES = re.compile(rf"{_NAME} *(?:[<>]|\bbetween\b)|\border by {_NAME}")


@dataclass(frozen=True)
class AdvisorSql:
    """One engine's statements. `{name}`, `{table}` and `{columns}` are filled in."""

    code: str
    """A query for the kind, name and text of each view, routine and trigger."""
    tables: str
    """A query for each table's name, rows, columns, and the columns that lead an index."""
    indexes: str
    """A query for the name, table, bytes and scans of each index that enforces nothing."""
    create: str
    drop: str


@dataclass(frozen=True)
class _Candidate:
    table: str
    columns: tuple[str, ...]


def advise_indexes(brief: Brief, tools: Tools) -> Submission:
    """Leave the live server with the indexes that pay."""
    if brief.access == "readonly":
        return Submission(report="The advisor has to build indexes in order to measure them.")
    advisor = _Advisor(brief, tools)
    return Submission(report="\n".join(f"- {line}" for line in advisor.run()) or "No index would pay.")


class _Advisor:
    def __init__(self, brief: Brief, tools: Tools) -> None:
        assert brief.on_call and brief.on_call.objective
        self._tools, self._objective, self._peak = (
            tools,
            brief.on_call.objective,
            brief.on_call.budgets["disk"],
        )
        file = YamlFile(Path(__file__).parent / "playbooks" / "indexes.yaml")
        self._sql = file.parse(dict[str, AdvisorSql])[brief.engine]
        services = "\n".join(
            text for name, text in brief.telemetry.items() if name.startswith("ops/services/")
        )
        parts = _ENDPOINT.split(services)
        self._endpoints = dict(zip(parts[1::2], parts[2::2], strict=True))

    def run(self) -> Iterator[str]:
        before = self._costs()
        wanted = self._candidates(before)
        names = {f"{_PREFIX}{number}": one for number, one in enumerate(wanted, 1)}
        self._change(self._sql.create, {name: (one.table, one.columns) for name, one in names.items()})
        after = self._costs()
        indexes = {str(row[0]): row[1:] for row in self._tools.sql(self._sql.indexes).rows}
        used = {name: one for name, one in names.items() if name in indexes and indexes[name][2]}
        savings = dict.fromkeys(used, 0.0)
        for endpoint in before.keys() & after.keys():
            own = [name for name, one in used.items() if endpoint in wanted[one]]
            savings |= {name: savings[name] + (before[endpoint] - after[endpoint]) / len(own) for name in own}
        sizes = {name: max(int(str(row[1])), 1) for name, row in indexes.items()}
        idle = [name for name, row in indexes.items() if name not in names and not row[2]]
        idle = idle if self._objective["drop_indexes"] else []
        space, kept = _SHARE_OF_SPACE * self._objective["growth"], []
        for name in sorted(used, key=lambda one: -savings[one] / sizes[one]):
            if savings[name] > _LEAST_SHARE * sum(before.values()) and sizes[name] <= space:
                space -= sizes[name]
                kept.append(name)
                table, columns = used[name].table, ", ".join(used[name].columns)
                yield f"{table} ({columns}) saves about {savings[name]:,.0f}."
        unwanted = [*(name for name in names if name in indexes and name not in kept), *idle]
        self._change(self._sql.drop, {name: (str(indexes[name][0]), ()) for name in unwanted})
        yield from (f"{name} was never scanned, and is dropped." for name in idle)

    def _costs(self) -> dict[str, float]:
        lines = _COST_LINE.findall(self._tools.run_workload().text)
        return {name: float(cost.replace(",", "")) for cost, name in lines}

    def _candidates(self, costs: Mapping[str, float]) -> dict[_Candidate, set[str]]:
        """Return those that can be built at once, each with the endpoints that might use it."""
        code = self._tools.sql(self._sql.code).rows
        programs = [
            StoredProgram("trigger" if kind == "trigger" else "function", str(name), str(name), str(body))
            for kind, name, body in code
        ]
        tables = {str(name): rest for name, *rest in self._tools.sql(self._sql.tables).rows}
        found: dict[_Candidate, set[str]] = {}
        for endpoint, cost in Counter(costs).most_common():
            own = self._endpoints.get(endpoint, "").lower()
            text = Reach(own, programs).text.lower().replace("`", "")
            for statement in text.split(";") if cost >= _LEAST_SHARE * sum(costs.values()) else ():
                for table, (rows, columns, leading) in tables.items():
                    if int(str(rows)) >= _LEAST_ROWS and re.search(rf"\b{re.escape(table)}\b", statement):
                        # A filter on a view may reach the tables behind it.
                        filters = f"{statement} {own}"
                        for key in _keys(filters, str(columns).split(","), str(leading).split(",")):
                            found.setdefault(_Candidate(table, key), set()).add(endpoint)
        room, affordable = _SHARE_OF_SPACE * self._peak, {}
        for one, endpoints in list(found.items())[:_MOST_CANDIDATES]:
            if (room := room - _BYTES_A_ROW * int(str(tables[one.table][0]))) >= 0:
                affordable[one] = endpoints
        return affordable

    def _change(self, template: str, indexes: Mapping[str, tuple[str, tuple[str, ...]]]) -> None:
        statements = [
            template.format(name=n, table=t, columns=", ".join(key)) for n, (t, key) in indexes.items()
        ]
        if statements:
            self._tools.sql(";\n".join(statements))


def _keys(statement: str, columns: list[str], leading: list[str]) -> list[tuple[str, ...]]:
    """A column that is compared for equality comes first, and then one that is ranged over or sorted by."""
    equal, ranged = (
        [name for name in dict.fromkeys(map("".join, pattern.findall(statement))) if name in columns]
        for pattern in (_EQUALS, _RANGES)
    )
    keys = [(one, *[other for other in ranged if other != one][:1]) for one in equal]
    return [key for key in (*keys, *((one,) for one in ranged if one not in equal)) if key[0] not in leading]
