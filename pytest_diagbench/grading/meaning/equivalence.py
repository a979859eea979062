"""Whether a workload, a view or a routine still means what it does on a sound server.

Both servers are asked the same on the data as it is, and after each round of changes. That spoils the data of
both, so it is the last thing done with them.
"""

from collections.abc import Iterator, Sequence

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import ADMIN, APP
from pytest_diagbench.engines.programs import StoredProgram
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.grading.meaning.answers import Answer, Equivalence
from pytest_diagbench.grading.meaning.calls import ArgumentModel, RoutineProbe
from pytest_diagbench.grading.meaning.caps import arbitrary_caps
from pytest_diagbench.grading.meaning.comparison import Witnesses
from pytest_diagbench.grading.meaning.data import OtherData
from pytest_diagbench.grading.meaning.effects import WrittenTables
from pytest_diagbench.grading.meaning.locks import locking_reads
from pytest_diagbench.grading.meaning.perturbation import Round
from pytest_diagbench.grading.meaning.probes import COMMITS, Question, Side, ViewProbe, WorkloadProbe
from pytest_diagbench.workload.reach import Reach


def compare_meaning(
    case: Case,
    control: Side,
    candidate: Side,
    witnesses: Witnesses | None = None,
    *,
    programs: Sequence[str] = (),
    with_workload: bool = True,
    volatile: Sequence[str] = (),
) -> Equivalence:
    """Compare the two sides' workloads, and the views and routines whose SQL names are `programs`.

    `volatile` names the tables in which a sound repair leaves other values each time.
    """
    subjects = [one for one in control.programs if one.sql in programs and (one.is_view or one.is_routine)]
    if not (subjects or with_workload):
        return Equivalence(None)
    names = "".join(f"; SELECT * FROM {one.sql}" for one in subjects)
    ours, theirs = (side.text * with_workload + names for side in (control, candidate))
    data = OtherData(control, candidate, ours, theirs, witnesses)
    if "rows" in case.spec.allow:
        data.align([table.name for table in data.all_tables])
    elif volatile:
        data.align(volatile)
    hearing = _Hearing(data, subjects, with_workload=with_workload)
    hearing.ask(None)
    for one in hearing.while_open(data.rounds(case.perturb)):
        hearing.ask(one)
    for wholesale in (False, True):
        if hearing.is_open and (not wholesale or hearing.has_unmoved_answer):
            for one in hearing.while_open(data.last_rounds(wholesale=wholesale)):
                hearing.ask(one)
    hearing.find_caps()
    problem = hearing.complaints.pop(WorkloadProbe.subject, None)
    if with_workload and not problem and data.refusals and not hearing.has_moved:
        reason = str(data.refusals[0]).splitlines()[0]
        problem = f"the repair keeps the workload from being tried on other data: {reason}"
    return Equivalence(problem, hearing.has_moved, tuple(hearing.complaints.values()))


class _Hearing:
    """The subjects that are asked about in each round, and the first difference in each."""

    def __init__(self, data: OtherData, programs: Sequence[StoredProgram], *, with_workload: bool) -> None:
        self._data, self._programs = data, programs
        self._control, self._candidate = data.comparison.control, data.comparison.candidate
        self._workload = (
            WorkloadProbe(self._control, self._candidate, data.all_tables) if with_workload else None
        )
        self._accounts: dict[str, str] = {}
        self._arguments: dict[StoredProgram, ArgumentModel] = {}
        self._first: dict[str, Answer] = {}
        self._moved: set[tuple[str, str]] = set()
        self._subjects: set[str] = set()
        self._named: dict[str, str] = {}
        self.complaints: dict[str, str] = {}

    @property
    def is_open(self) -> bool:
        """Whether some subject has yet to differ."""
        return bool(self._subjects - self.complaints.keys())

    @property
    def has_moved(self) -> bool:
        """Whether the rounds changed what the original workload returns or writes."""
        return any(subject == WorkloadProbe.subject for subject, _ in self._moved)

    @property
    def has_unmoved_answer(self) -> bool:
        """Whether a result or a view has rows that no round changed, so that constants would pass for it."""
        return any(
            (subject, topic) not in self._moved
            for subject, answer in self._first.items()
            for (topic, aspect), value in answer.parts.items()
            if aspect == "count" and value and subject not in self.complaints
        )

    def while_open(self, rounds: Iterator[Round]) -> Iterator[Round]:
        while self.is_open and (one := next(rounds, None)):
            yield one

    def ask(self, latest: Round | None) -> None:
        """Put each open question to both servers, after the `latest` round or on the data as it is."""
        for question in list(self._questions(latest)):
            self._subjects.add(question.subject)
            if question.subject in self.complaints:
                continue
            expected, complaint = self._data.comparison.ask(question)
            if complaint:
                self.complaints[question.subject] = "once the data has changed, " * bool(latest) + complaint
            first = self._first.setdefault(question.subject, expected)
            self._moved |= {
                (question.subject, part[0])
                for part, value in expected.parts.items()
                if first.parts.get(part) != value
            }
            if question is self._workload and (failure := expected.words["end"]):
                if latest is None:
                    raise HarnessError(f"on the control server, {failure}")
                self._data.undo()  # Or the original would stop at these rows in every later round.

    def find_caps(self) -> None:
        """Complain of each subject that now stops at a number of rows, whether or not a round reached it."""
        subjects: dict[str, str | None] = {WorkloadProbe.subject: None} if self._workload else {}
        subjects |= self._named
        for subject, name in subjects.items():
            if subject in self.complaints:
                continue

            def code(side: Side, name: str | None = name) -> str:
                return Reach(name or side.text, side.programs).text

            added = arbitrary_caps(code(self._control), code(self._candidate))
            others = self._data.comparison.others()
            while added and (other := next(others, None)):
                added &= arbitrary_caps(code(other), code(self._candidate))
            if added:
                self.complaints[subject] = f"{subject} now stops at {min(added):,} rows, and drops any more"

    def _questions(self, latest: Round | None) -> Iterator[Question]:
        if self._workload:
            yield self._workload
        for program in self._programs:
            if program.sql not in self._accounts:
                self._accounts[program.sql] = self._account_for(program)
            account = self._accounts[program.sql]
            question = (
                ViewProbe(program, account) if program.is_view else self._calls(program, account, latest)
            )
            self._named[question.subject] = program.sql
            yield question

    def _account_for(self, program: StoredProgram) -> str:
        """The application's, if both servers let it in. Whether they should is a matter of access."""
        denied = self._control.server.engine.programs.denied
        for side in (self._control, self._candidate):
            if program.is_view:
                codes: list[object] = [side.error_of(APP, f"SELECT 1 FROM {program.sql} LIMIT 0")]
            else:
                question = self._calls(program, APP, Round())
                question.calls = [] if question.commits else question.calls[:1]
                codes = [value for part, value in question.ask(side).parts.items() if part[1] == "code"]
            if any(code in denied for code in codes):
                return ADMIN
        return APP

    def _calls(self, routine: StoredProgram, account: str, latest: Round | None) -> RoutineProbe:
        data, sides = self._data, (self._control, self._candidate)
        reaches = [Reach(routine.sql, side.programs) for side in sides]
        code = "; ".join(reach.text for reach in reaches)
        if routine not in self._arguments:
            self._arguments[routine] = ArgumentModel(routine, data.models, data.tables, data.predicates(code))
        model = self._arguments[routine]
        calls = model.of_rows(latest.rows if latest and latest.rows else data.samples())
        if latest is None:
            calls += model.unusual(list(calls), code, self._control.text)
        written = {table.sql: table for reach in reaches for table in reach.written(data.all_tables)}
        others = [one for one in self._control.programs if one.sql != routine.sql]
        return RoutineProbe(
            routine,
            list(dict.fromkeys(calls)),
            account,
            WrittenTables(self._control.server.engine.programs, list(written.values())),
            locking_reads(routine.body, others, data.all_tables),
            commits=bool(written and COMMITS.search(code)),
            is_overloaded=sum(one.sql == routine.sql for one in self._control.programs) > 1,
            is_on_other_data=bool(latest),
        )
