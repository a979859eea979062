"""Calling a routine with arguments that are modelled on the data and on its constants."""

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.programs import Parameter, StoredProgram
from pytest_diagbench.engines.tables import ColumnDefinition, Values
from pytest_diagbench.grading.column_values import DATED, NUMERIC, edge_values, plain_value, shifted
from pytest_diagbench.grading.meaning.answers import ERROR, Answer, Part
from pytest_diagbench.grading.meaning.effects import WRITES, WrittenTables
from pytest_diagbench.grading.meaning.focus import constants_in, fitting
from pytest_diagbench.grading.meaning.locks import LockingRead
from pytest_diagbench.grading.meaning.predicates import Place, Predicates
from pytest_diagbench.grading.meaning.probes import LOCKS, Question, Side
from pytest_diagbench.grading.modelled_rows import RowModels
from pytest_diagbench.servers.session import Session
from pytest_diagbench.workload.reach import Reach, bare
from pytest_diagbench.workload.results import preview

Arguments = tuple[str | None, ...]

_CALLS = 40
_CALL_SECONDS = 20.0
_PLANNED = "is IMMUTABLE though it reads tables, so prepared statements keep old answers"
_OWN_ORDER = re.compile(r"\border by\b[^()]*?(?:\([^()]*\)[^()]*?)*?(?:;|\$|$)", re.I)


class ArgumentModel:
    """Finds arguments for a routine. Those of one call come from one row, as far as they can."""

    def __init__(
        self, routine: StoredProgram, models: RowModels, tables: Sequence[str], asked: Predicates
    ) -> None:
        self._inputs, self._models = routine.inputs, models
        columns = {(table, c.sql): c for table in tables for c in models.tables[table].writable}
        self._sources = [_sources(one, at, columns, asked) for at, one in enumerate(self._inputs, 1)]

    def of_rows(self, rows: Sequence[tuple[str, Values]]) -> list[Arguments]:
        """Return arguments that lead to some rows, each given with its table."""
        rows = [(t, row) for t, row in rows if any(t == table for own in self._sources for table, _ in own)]
        spread = rows[:: -(-len(rows) // _CALLS)] if rows else []
        return list(dict.fromkeys(self._from(at, *row) for at, row in enumerate(spread))) or [
            self._from(0, "", {})
        ]

    def unusual(self, usual: Sequence[Arguments], code: str, workload: str) -> Iterator[Arguments]:
        """Yield usual arguments with one changed: to a constant of the code, to a neighbor or to an edge."""
        bases = itertools.cycle(usual)
        for at, parameter in enumerate(self._inputs):
            column = _element(parameter)
            constants = fitting(column, constants_in(code))[:_CALLS]
            near = [*constants, *filter(None, (arguments[at] for arguments in usual[:3]))]
            values = [*constants, *fitting(column, constants_in(workload))[:12]]
            values += [shifted(column, one, step, finely=True) or one for one in near for step in (-1, 1)]
            values += [
                one
                for one in edge_values(column)
                if one is not None and len(one) < 11 and one != column.highest
            ]
            for value in [None, *(_wrapped(parameter, one) for one in fitting(column, values))]:
                for base in (next(bases), next(bases)) if len(self._inputs) > 1 else (next(bases),):
                    yield (*base[:at], value, *base[at + 1 :])
            if parameter.is_optional:
                yield next(bases)[:at]

    def _from(self, turn: int, table: str, row: Values) -> Arguments:
        found: list[str | None] = []
        used: set[Place] = set()
        for parameter, sources in zip(self._inputs, self._sources, strict=True):
            column = _element(parameter)
            own = [place for place in sources if place[0] == table and place not in used]
            used.update(own[:1])
            known = [self._models[of].values_of(name) for of, name in sources]
            values = fitting(column, (row.get(name) for _, name in own[:1])) or fitting(
                column, itertools.chain(*known)
            )
            value = values[(turn + len(found)) % len(values)] if values else plain_value(column)
            found.append(_wrapped(parameter, value))
        return tuple(found)


def _element(parameter: Parameter) -> ColumnDefinition:
    return Parameter(parameter.sql, parameter.type.removesuffix("[]"), "in", False).column


def _wrapped(parameter: Parameter, value: str) -> str:
    is_bare = parameter.type.endswith("[]") and not value.startswith("{")
    return '{"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"}' if is_bare else value


def _sources(
    parameter: Parameter, at: int, columns: dict[Place, ColumnDefinition], asked: Predicates
) -> list[Place]:
    """The columns that a parameter is compared with, or else named after, or else any of its type."""
    name, wanted = bare(parameter.sql), _element(parameter)
    family = next((kinds for kinds in (NUMERIC, DATED) if wanted.kind in kinds), (wanted.kind,))
    alike = [
        p for p, c in columns.items() if c.kind in family and (c.kind != "other" or c.type == wanted.type)
    ]
    open_filters = [one for one in asked.filters if one.value is None and one.place in columns]
    stem = re.sub(r"^(p|in|v|arg)?_", "", name)
    return list(
        dict.fromkeys(
            [one.place for one in open_filters if one.variable in (name, str(at))]
            or [place for place in alike if stem and stem in bare(place[1])]
            or [one.place for one in open_filters if one.place in alike]
            or alike
        )
    )


@dataclass
class RoutineProbe(Question):
    """Makes some calls in one transaction, for their results, their errors and their writes."""

    routine: StoredProgram
    calls: Sequence[Arguments]
    account: str
    watch: WrittenTables
    locks: Sequence[LockingRead]
    commits: bool
    is_overloaded: bool
    is_on_other_data: bool

    def __post_init__(self) -> None:
        self.subject = f"{self.routine.kind} {self.routine.name}"

    def ask(self, side: Side, *, shuffle: bool = False) -> Answer:
        answer = Answer()
        namesakes = [one for one in side.programs if one.is_routine and one.sql == self.routine.sql]
        same = [one for one in namesakes if one.inputs == self.routine.inputs] or namesakes
        others = [one for one in side.programs if one not in namesakes]
        body = ";".join(one.body for one in same)
        self.watch.prepare(side.server)
        try:
            with side.session(self.account) as session:
                start = self.watch.read(session)
                session.run("SELECT 1" if self.commits else "START TRANSACTION")
                for arguments in self.calls:
                    self._call(side, session, arguments, answer)
                self.watch.add(answer, {"end": self.watch.since(start, session)})
            answer.parts["", ERROR] = False
        except SqlError as error:
            answer.parts["", ERROR], answer.words[""] = True, f"fails: {error.message.splitlines()[0]}"
        for read in self.locks:
            answer.parts[f"{LOCKS}{read}", ""] = read.is_kept_by(body, others)
        code = Reach(body, others).text
        reads = re.search(r"\bIMMUTABLE\b", body) and re.search(
            r"\bselect\b[^;]*\bfrom [\w.\"]+\b(?![.(])", code, re.I
        )
        answer.parts[_PLANNED, ""] = bool(reads) and "IMMUTABLE" not in self.routine.body
        return answer

    def _call(self, side: Side, session: Session, arguments: Arguments, answer: Answer) -> None:
        runner, topic = side.server.engine.programs, self._topic(arguments)
        statements = runner.call_sql(self.routine, arguments, overloaded=self.is_overloaded)
        try:
            session.run("SELECT 1" if self.commits else "SAVEPOINT one_call")
            tables = [table for sql in statements for table in session.run(sql, timeout=_CALL_SECONDS).tables]
        except SqlError as error:
            if error.lost:
                raise
            with suppress(SqlError):
                session.run("ROLLBACK" if self.commits else "ROLLBACK TO SAVEPOINT one_call")
            answer.parts[topic, ERROR], answer.parts[topic, "code"] = True, error.code
            answer.words[topic] = f"fails with {str(error).splitlines()[0]}"
            return
        answer.parts[topic, ERROR], answer.parts[topic, "results"] = False, len(tables)
        is_ordered = bool(_OWN_ORDER.search(Reach(self.routine.body, ()).text))
        for at, table in enumerate(tables):
            answer.add_rows(topic, table, ordered=is_ordered, label=f"{at} ")
        answer.words[topic] = f"returns {'; '.join(preview(t.rows, t.count) for t in tables) or 'nothing'}"

    def _topic(self, arguments: Arguments) -> str:
        return f"({', '.join('NULL' if value is None else value for value in arguments)})"

    def excused(self, control: Side, expected: Answer, actual: Answer) -> set[str]:
        runner, excused = control.server.engine.programs, set()
        for (topic, aspect), code in expected.parts.items():
            if aspect == "code" and isinstance(code, str):
                if code in runner.overflows and not actual.parts.get((topic, ERROR)):
                    excused |= {topic, *(WRITES + table.name for table in self.watch.tables)}  # A wider type.
                elif actual.parts.get((topic, ERROR)) and (
                    code in runner.overflows or not runner.deliberate.fullmatch(code)
                ):
                    excused.add(topic)
                elif self.is_on_other_data and not (self.watch.tables or runner.deliberate.fullmatch(code)):
                    excused.add(topic)  # The original trips over rows that we made up.
        return excused

    def complaint(self, part: Part, expected: Answer, actual: Answer) -> str:
        topic = part[0]
        if topic.startswith(LOCKS):
            return f"{self.subject} no longer reads {topic.removeprefix(LOCKS)}"
        if topic == _PLANNED or "" in actual.words:
            return f"{self.subject} {actual.words.get('', topic)}"
        if topic.startswith(WRITES):
            return f"{self.subject} no longer writes what it did to {topic.removeprefix(WRITES)}"
        now, before = (answer.words.get(topic, "fails") for answer in (actual, expected))
        how = (
            f"{now}; on a sound server it {before}"
            if now != before
            else "returns other rows, or another order"
        )
        return f"{self.subject}{topic} {how}"
