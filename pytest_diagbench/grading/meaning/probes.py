"""The questions that are put to each server: run the workload, or read a whole view."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

from pytest_diagbench.cases.schema import APP
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.programs import StoredProgram
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.grading.meaning.answers import ERROR, ORDER, Answer, Part, Sums
from pytest_diagbench.grading.meaning.effects import WRITES, Totals, WrittenTables
from pytest_diagbench.grading.meaning.locks import locking_reads
from pytest_diagbench.grading.meaning.shuffling import shuffled
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session
from pytest_diagbench.workload.prepared import restated
from pytest_diagbench.workload.reach import Reach
from pytest_diagbench.workload.results import ResultSet
from pytest_diagbench.workload.script import Workload, run_pass
from pytest_diagbench.workload.ties import ranking_of, with_ties

LOCKS = "locks "
_END = "end"
COMMITS = re.compile(r"\b(commit|start transaction|truncate|(create|drop|alter|rename) table)\b", re.I)
"""Finds what ends a transaction from inside a routine."""


@dataclass(frozen=True)
class Side:
    """A server with the workload to run on it: the control, or the candidate."""

    server: Server
    workload: Workload

    @cached_property
    def programs(self) -> list[StoredProgram]:
        """The code that the server holds."""
        return self.server.engine.programs.programs(self.server.query)

    @property
    def text(self) -> str:
        """The workload, with what runs before it."""
        return self.workload.text(self.server.engine.dialect)

    @contextmanager
    def session(self, account: str) -> Iterator[Session]:
        """Open a session. The application's is set up as for the workload."""
        with self.server.session(account) as session:
            for statement in self.workload.init if account == APP else ():
                with suppress(SqlError):
                    session.run(statement.text)
            yield session

    def error_of(self, account: str, sql: str) -> str | None:
        """Return the code of the error that a statement gives, if any."""
        try:
            with self.session(account) as session:
                session.run(sql)
        except SqlError as error:
            return error.code
        return None


class Question(Protocol):
    """One question, which sound servers with the same data answer alike."""

    subject: str
    """What it is about, as in "view sales". A subject is asked about until it first differs."""
    commits: bool
    """Whether asking may change the data, so that each server must be asked exactly once."""

    def ask(self, side: Side, *, shuffle: bool = False) -> Answer:
        """Return a server's answer. With `shuffle`, chance decides what the question leaves open."""

    def excused(self, control: Side, expected: Answer, actual: Answer) -> set[str]:
        """Return the topics in which the two answers need not agree."""

    def complaint(self, part: Part, expected: Answer, actual: Answer) -> str:
        """Say how the candidate differs."""


@dataclass
class _Run(Answer):
    results: list[ResultSet] = field(default_factory=list)


class WorkloadProbe(Question):
    """Runs each side's own workload, for its results, its writes and its locks."""

    subject = "the workload"

    def __init__(self, control: Side, candidate: Side, tables: Sequence[TableDefinition]) -> None:
        sides = (control, candidate)
        reaches = [Reach(side.text, side.programs) for side in sides]
        written = {table.sql: table for reach in reaches for table in reach.written(tables)}
        self._watch = WrittenTables(control.server.engine.programs, list(written.values()))
        is_taken_back = all(side.server.journal for side in sides)
        self.commits = (
            bool(written)
            and not is_taken_back
            and (
                any(COMMITS.search(program.body) for reach in reaches for program in reach.programs)
                or any(side.workload.commits for side in sides)
                or any(
                    Reach(one.text, side.programs).written(tables)
                    for side in sides
                    for one in side.workload.autocommitted
                )
            )
        )
        self._queries = _queries(control.workload)
        self._locks = [
            (at, read)
            for at, statement in enumerate(self._queries)
            if statement not in control.workload.autocommitted
            for read in locking_reads(statement.text, [p for p in control.programs if p.is_view], tables)
        ]
        self._ordered: list[bool] = []
        self._control = control

    def ask(self, side: Side, *, shuffle: bool = False) -> Answer:
        self._watch.prepare(side.server)
        workload = shuffled_workload(side) if shuffle else side.workload
        answer, writes = _Run(), _Writes(self._watch, side, workload)
        run = run_pass(side.server, writes.workload, before=writes.before, keep_rows=True)
        answer.results = run.results
        if side is self._control:
            self._ordered = max(self._ordered, [result.ordered for result in run.results], key=len)
        for at, (_, table) in enumerate(run.tables):
            answer.add_rows(str(at), table, ordered=any(self._ordered[at : at + 1]))
        answer.parts[_END, ERROR] = run.error and run.error.code
        answer.parts[_END, "results"] = len(run.results)
        answer.words[_END] = run.failure or ""
        if not run.error:
            self._watch.add(answer, writes.moments())
        queries = _queries(side.workload)
        for at, read in self._locks:
            own = queries[at : at + 1] if len(queries) == len(self._queries) else side.workload.statements
            text = ";".join(one.text for one in own if one not in side.workload.autocommitted)
            answer.parts[f"{LOCKS}{read}", str(at)] = read.is_kept_by(text, side.programs)
        return answer

    def excused(self, control: Side, expected: Answer, actual: Answer) -> set[str]:
        assert isinstance(expected, _Run) and isinstance(actual, _Run)
        results = (
            expected.results
            if self.commits
            else with_ties(control.server, control.workload, expected.results)
        )
        pairs = enumerate(zip(results, actual.results, strict=False))
        excused = {str(at) for at, (want, got) in pairs if want.ties and want.ties.admits(got.rows)}
        if expected.words[_END]:
            # The original can't cope with this data, so only what both returned until then is compared.
            excused |= {_END, *map(str, range(len(actual.results), len(results)))}
        return excused

    def complaint(self, part: Part, expected: Answer, actual: Answer) -> str:
        assert isinstance(expected, _Run) and isinstance(actual, _Run)
        topic, aspect = part
        if topic.startswith(LOCKS):
            return f"the workload no longer reads {topic.removeprefix(LOCKS)}"
        if actual.words[_END] and not (topic.isdecimal() and int(topic) < len(actual.results)):
            return actual.words[_END]
        if topic.startswith(WRITES):
            return f"the workload no longer writes what the original does to {topic.removeprefix(WRITES)}"
        if topic == _END or int(topic) >= len(actual.results):
            return f"the workload returned {len(actual.results)} result sets, not {len(expected.results)}"
        want, got = expected.results[int(topic)], actual.results[int(topic)]
        if aspect.startswith(ORDER) and got.in_any_order == want.in_any_order:
            return f"the statement at line {got.line} returned its rows in another order"
        return f"the statement at line {got.line} returned {got.preview}; expected {want.preview}"


def _queries(workload: Workload) -> list[Statement]:
    return [statement for statement in workload.statements if statement.verb in ("SELECT", "WITH")]


def shuffled_workload(side: Side) -> Workload:
    """Return a side's workload with chance deciding each order that it leaves open."""
    runner, workload = side.server.engine.programs, side.workload
    plain, is_repeatable = (
        workload.spelled_out(side.server.engine.dialect),
        workload.is_repeatable_on(side.server),
    )

    def shuffle(statement: Statement) -> Statement:
        # A query's own ties are known exactly, where a further pass can be made to find them.
        is_ranked = is_repeatable and ranking_of(statement, plain[statement], runner.sqlglot_dialect)
        sql = shuffled(plain[statement].text, runner.random_sql, outermost=not is_ranked)
        is_same = sql == plain[statement].text or statement.verb in ("PREPARE", "\\set")
        return statement if is_same else restated(statement, sql)

    return replace(workload, statements=tuple(map(shuffle, workload.statements)))


class _Writes:
    """Reads what a pass has written before each rollback, and after each commit."""

    def __init__(self, watch: WrittenTables, side: Side, workload: Workload) -> None:
        self._watch, self._side, self.workload = watch, side, workload
        self._start: Totals | None = None
        self._moments: dict[str, Totals] = {}
        self._rollbacks: Counter[str] = Counter()
        self._committed: list[Totals] = []
        self._is_due = False
        if watch.tables:  # A transaction that is left open is rolled back too.
            owners = tuple(dict.fromkeys(workload.owners))
            last = tuple(Statement("ROLLBACK", -at, ("ROLLBACK",)) for at in range(len(owners)))
            self.workload = Workload(
                workload.origin, workload.init, workload.statements + last, workload.owners + owners
            )
        self._owners = dict(zip(self.workload.statements, self.workload.owners, strict=True))
        self._autocommitted = set(self.workload.autocommitted)
        self._plain = self.workload.spelled_out(side.server.engine.dialect)

    def before(self, session: Session, statement: Statement) -> None:
        if not self._watch.tables:
            return
        if self._start is None:
            self._start = self._watch.read(session)
        # Among several sessions, the order of the commits depends on which locks a sound repair takes.
        if self._is_due and len(set(self._owners.values())) == 1:
            self._committed.append(self._watch.since(self._start, session))
        is_ending = statement.is_rollback and statement not in self._autocommitted
        if is_ending and (change := self._watch.since(self._start, session)):
            self._rollbacks[owner := self._owners[statement]] += 1
            self._moments[f"rollback {self._rollbacks[owner]} {owner}"] = change
        self._is_due = statement.verb in ("COMMIT", "END") or (
            statement in self._autocommitted
            and bool(Reach(self._plain[statement].text, self._side.programs).written(self._watch.tables))
        )

    def moments(self) -> dict[str, Totals]:
        """Of what was committed, the furthest and the last state count: statements may be split or joined."""
        furthest: Totals = {}
        for name, change in (pair for state in self._committed for pair in state.items()):
            if name not in furthest or abs(change["count"]) > abs(furthest[name]["count"]):
                furthest[name] = change
        return self._moments | {"commit": furthest, "end": self._committed[-1] if self._committed else {}}


@dataclass
class ViewProbe(Question):
    """Sums up all the rows of a view, over the columns that it has on the control."""

    view: StoredProgram
    account: str
    commits = False

    def __post_init__(self) -> None:
        self.subject = f"view {self.view.name}"

    def ask(self, side: Side, *, shuffle: bool = False) -> Answer:
        columns = [parameter.column for parameter in self.view.parameters]
        sums, answer = Sums.of(side.server.engine.programs, columns, is_table=False), Answer()
        try:
            with side.session(self.account) as session:
                row = session.run(f"SELECT {', '.join(sums.numbers.values())} FROM {self.view.sql}").rows[0]
        except SqlError as error:
            return Answer({("", ERROR): True}, {"": error.message.splitlines()[0]})
        answer.parts = {("", ERROR): False} | {("", name): value for name, value in sums.read(row).items()}
        return answer

    def excused(self, control: Side, expected: Answer, actual: Answer) -> set[str]:
        return set(expected.words)  # A view that fails on the control has no rows to keep.

    def complaint(self, part: Part, expected: Answer, actual: Answer) -> str:
        if actual.words:
            return f"{self.subject} can no longer be read: {actual.words['']}"
        if part[1] == "count":
            return f"{self.subject} returns {actual.parts[part]} rows, not {expected.parts[part]}"
        differing = (key[1] for key, value in expected.parts.items() if actual.parts[key] != value)
        names = [aspect.removeprefix("column ") for aspect in differing if aspect.startswith("column ")]
        return f"{self.subject} returns other values{' in ' * bool(names)}{', '.join(names)}"
