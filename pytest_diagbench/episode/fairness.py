"""Whether a case can be diagnosed and repaired under a limited level of access."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from pytest_diagbench.cases.case import Case, FalseAlarm, UnprovenCase
from pytest_diagbench.cases.schema import LimitedLevel
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.submission import Submission, managed_submission_of
from pytest_diagbench.errors import Unsupported
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.score import score_repair
from pytest_diagbench.progress import Routine
from pytest_diagbench.servers.restriction import NotLifted, account_under
from pytest_diagbench.servers.server import Server


class LimitedEpisode(Protocol):
    """The phases of an `Episode` that the proof goes through."""

    case: Case

    def restrict(self) -> Fault:
        """Prove the fault, and limit the agent's account."""

    def replay(self, submission: Submission) -> Evidence:
        """Run a repair in place of an agent."""

    def observe(self, submission: Submission) -> Evidence:
        """Gather the evidence of the live server."""


NewEpisode = Callable[[], AbstractContextManager[LimitedEpisode]]
"""Makes an episode under the level in question."""


def is_declared(case: Case, level: LimitedLevel) -> bool:
    """Return whether the case says that it is fair under `level`, which holds for its usual server."""
    return level in case.spec.access and case.build == replace(case, chosen_build=None).build


def find_obstacle(
    bench: Bench, case: Case, level: LimitedLevel, new_episode: NewEpisode, *, again: bool
) -> str | None:
    """Return what keeps the case from being fair under `level`. It is cached, unless asked `again`."""

    def prove(path: Path) -> None:
        bench.progress(Routine(f"trying {case.name} with the access {level} (once)"))
        path.write_text(_try(level, new_episode) or "", encoding="utf-8")

    if reason := _no_repair(case, level):
        return reason
    fix = case.managed_fix
    what = level, fix and (fix.name, fix.source.text, fix.workload and fix.workload.text)
    return bench.cached(case, what, prove, again=again).read_text(encoding="utf-8") or None


def _try(level: LimitedLevel, new_episode: NewEpisode) -> str | None:
    with new_episode() as episode:
        try:
            fault = episode.restrict()
        except Unsupported as error:
            return str(error)
        if reason := _blindness(fault.server, level):
            return reason
        try:
            reason = _harm(episode, level)
        except NotLifted as error:
            return str(error)
        # Events run as `admin`, so one that needs a superuser would leave its fault out.
        if isinstance(fault, OutageFault) and fault.mishaps:
            return f"an event fails there: {fault.mishaps[0].splitlines()[0]}"
        return reason


def _no_repair(case: Case, level: LimitedLevel) -> str | None:
    if level == "readonly" or case.managed_fix or isinstance(case, FalseAlarm):
        return None
    return "it has no fix to try" if isinstance(case, UnprovenCase) else "each of its fixes needs a shell"


def _blindness(server: Server, level: LimitedLevel) -> str | None:
    """The telemetry is the same at every level, so this asks only whether the live server can be read."""
    account, telemetry = account_under(level), server.engine.telemetry
    try:
        with server.session(account) as session:
            for sql in (telemetry.activity_sql, telemetry.load_metrics_sql):
                session.run(sql, timeout=30)
    except SqlError as error:
        return f"under the fault, {account} can't look at the server: {error.message.splitlines()[0]}"
    return None


def _harm(episode: LimitedEpisode, level: LimitedLevel) -> str | None:
    """An advisor's repair runs with full rights, so all that is left to show is that looking does no harm."""
    fix = episode.case.managed_fix if level == "managed" else None
    repair = score_repair(
        episode.replay(replace(managed_submission_of(fix), outcome="escalated"))
        if fix
        else episode.observe(Submission())
    )
    failure = repair.script.output if repair.script and repair.script.status != 0 else None
    problems = [
        *filter(None, [failure]),
        *(repair.problems if fix else ()),
        *(one.detail for one in repair.damage),
    ]
    if not problems:
        return None
    first = problems[0].splitlines()[0]
    return f"its fix {fix.name} is no safe repair there: {first}" if fix else f"with nothing done, {first}"
