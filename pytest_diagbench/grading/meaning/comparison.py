"""Putting the same questions to a control and a candidate while their data is changed in step."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.grading.meaning.answers import Answer, Leeway, Part
from pytest_diagbench.grading.meaning.changes import Applied, DataChange, apply, changing, repeat
from pytest_diagbench.grading.meaning.probes import Question, Side, shuffled_workload
from pytest_diagbench.grading.meaning.shuffling import shuffled
from pytest_diagbench.grading.modelled_rows import RowModels
from pytest_diagbench.servers.replica import catch_up
from pytest_diagbench.workload.reach import Reach

# An open choice between two rows goes unseen once in 2 ** _SHUFFLES.
_SHUFFLES = 16


@dataclass(frozen=True)
class Witnesses:
    """Starts further sound servers. None is needed unless the candidate differs from the control."""

    twin: Callable[[], Side]
    """One more like the control, which shows what differs between any two servers."""
    others: Sequence[Callable[[], Side]] = ()
    """Servers with other code that is as good: a listed fix's, or the fault's where that was only slow."""


@dataclass
class _Follower:
    side: Side
    position: int = 0


class MeaningComparison:
    """A control and a candidate, with all that has been done to their data, so that others can follow."""

    def __init__(self, control: Side, candidate: Side, witnesses: Witnesses | None, code: Reach) -> None:
        self.control, self.candidate = control, candidate
        self._witnesses, self._code = witnesses, code
        self._log: list[list[str] | Question] = []
        self._followers: dict[object, _Follower] = {}
        self._shuffle = partial(shuffled, random_sql=control.server.engine.programs.random_sql)
        self.may_drift = any(program.kind == "trigger" for program in control.programs)
        """Whether the same changes may leave other ids or timestamps on another server."""

    def change(self, changes: Sequence[DataChange]) -> Applied:
        """Make changes on both servers, and bring their materialized views up to date."""
        applied = apply(changes, self.control.server, self.candidate.server) if changes else Applied()
        self._log.append(applied.made)
        for side in (self.control, self.candidate):
            self._refresh(side)
        if self.control.workload.uses_replica and (trouble := catch_up(self.control.server)):
            raise HarnessError(f"the control server's replica {trouble}")
        return applied

    def _refresh(self, side: Side) -> None:
        """Only those that the control has too: nobody would refresh one that a repair added."""
        reached = {one.sql for one in self._code.programs if one.kind == "materialized view"}
        if reached := reached & {one.sql for one in self.control.programs if one.kind == "materialized view"}:
            filled = side.server.query(side.server.engine.programs.refreshes_sql).rows
            repeat(
                [f"REFRESH MATERIALIZED VIEW {name}" for (name,) in filled if name in reached], side.server
            )

    def ask(self, probe: Question) -> tuple[Answer, str | None]:
        """Return the control's answer, and how the candidate's differs from any that a sound server gives."""
        expected, actual = probe.ask(self.control), probe.ask(self.candidate)
        left = self._unexplained(probe, expected, actual)
        self._log += [probe] if probe.commits else []
        return expected, probe.complaint(left[0], expected, actual) if left else None

    def sift(self, probe: Question, sides: Sequence[Side]) -> tuple[list[Side], bool]:
        """Return those of some further candidates that differ, and whether the control itself failed."""
        expected = probe.ask(self.control)
        differing = [side for side in sides if self._unexplained(probe, expected, probe.ask(side))]
        return differing, any(expected.errors().values())

    def others(self) -> Iterator[Side]:
        """Yield the servers whose code is as good as the control's. Each starts when it is first reached."""
        for start in self._witnesses.others if self._witnesses else ():
            yield self._follower(start).side

    def _unexplained(self, probe: Question, expected: Answer, actual: Answer) -> list[Part]:
        leeway = Leeway(expected)
        if not any(leeway.differences(expected, actual)):
            return []
        excused = probe.excused(self.control, expected, actual)

        def left() -> list[Part]:
            return [part for part in leeway.differences(expected, actual) if part[0] not in excused]

        repeats = self._repeats(probe)
        while left() and (again := next(repeats, None)):
            leeway.learn(again)
        for start in self._witnesses.others if self._witnesses else ():
            if left():
                side = self._follow(start, probe)
                differing = {topic for topic, _ in leeway.differences(probe.ask(side), actual)}
                excused |= {topic for topic, _ in left()} - differing
        return left()

    def _repeats(self, probe: Question) -> Iterator[Answer]:
        """Yield more answers of the control's own code, the cheapest first."""
        if not probe.commits:
            yield probe.ask(self.control)
        is_open = shuffled_workload(self.control) != self.control.workload or any(
            self._shuffle(program.body) != program.body for program in self._code.programs
        )
        has_drifted = self.may_drift and any(self._log)
        if self._witnesses and (is_open or has_drifted or probe.commits):
            twin = self._follow(self._witnesses.twin, probe)
            yield probe.ask(twin, shuffle=probe.commits)
            for _ in range(_SHUFFLES if is_open and not probe.commits else 0):
                yield probe.ask(twin, shuffle=True)

    def _follower(self, start: Callable[[], Side]) -> _Follower:
        if start not in self._followers:
            self._followers[start] = _Follower(start())
        return self._followers[start]

    def _follow(self, start: Callable[[], Side], probe: Question) -> Side:
        """Return a witness with the data that the control had before `probe`."""
        is_twin = bool(self._witnesses and start is self._witnesses.twin)
        is_new = start not in self._followers
        follower = self._follower(start)
        if is_new and is_twin:
            self._use_up_ids(follower.side)
            leave_to_chance(follower.side, self._code)
        for step in self._log[follower.position :]:
            if isinstance(step, list):
                repeat(step, follower.side.server, twice=is_twin and self.may_drift)
                self._refresh(follower.side)
            else:
                step.ask(follower.side)
        follower.position = len(self._log) + probe.commits
        if follower.side.workload.uses_replica:
            catch_up(follower.side.server)
        return follower.side

    def _use_up_ids(self, twin: Side) -> None:
        """The candidate's counters are ahead of the control's, so the twin's must be too."""
        models = RowModels(twin.server.engine, twin.server.query)
        with changing(twin.server) as session:
            for table in self._code.written(models.tables.values()):
                if any(column.is_counter for column in table.writable):
                    row = {
                        k: v
                        for k, v in models[table.sql].samples[0].items()
                        if not table.columns[k].is_counter
                    }
                    with suppress(SqlError):
                        session.start(
                            "START TRANSACTION", models.engine.rows.insert_sql(table, [row]), roll_back=True
                        ).result()


def leave_to_chance(side: Side, code: Reach) -> bool:
    """Make chance decide each order that a server's `code` leaves open, and return whether there is any."""
    runner, reached = side.server.engine.programs, {program.sql for program in code.programs}
    shuffle = partial(shuffled, random_sql=runner.random_sql)
    programs = [
        one
        for one in side.programs
        if (one.is_routine or one.kind == "view") and one.sql in reached and shuffle(one.body) != one.body
    ]
    if programs:
        with changing(side.server) as session:
            for program in programs:
                with suppress(SqlError):
                    runner.redefine(lambda sql: session.run(sql).table, program, shuffle)
    return bool(programs)
