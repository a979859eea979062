"""Whether a case can be diagnosed and repaired under a limited level of access."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_diagbench.cases.case import Case, FalseAlarm, UnprovenCase
from pytest_diagbench.cases.schema import LimitedLevel
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.submission import Submission, managed_submission_of
from pytest_diagbench.errors import Unsupported
from pytest_diagbench.grading.score import score_repair
from pytest_diagbench.servers.restriction import NotLifted, account_under
from pytest_diagbench.servers.server import Server

if TYPE_CHECKING:
    from pytest_diagbench.episode.lifecycle import Episode

NewEpisode = Callable[[], "Episode"]
"""Makes an episode under the level in question."""


def require_fair(bench: Bench, case: Case, level: LimitedLevel, new_episode: NewEpisode) -> None:
    """Raise `Unsupported`, with the reason, unless the case says that it is fair or proves to be.

    What a case says holds for its usual server. What is proven here is cached.
    """
    if level in case.spec.access and case.build == replace(case, chosen_build=None).build:
        return

    def prove(path: Path) -> None:
        bench.progress(f"trying {case.name} with the access {level} (once)")
        path.write_text(obstacle(case, level, new_episode) or "", encoding="utf-8")

    fix = case.managed_fix
    texts = fix and (fix.source.text, fix.workload and fix.workload.text)
    reason = _no_repair(case, level) or bench.cached(case, (level, texts), prove).read_text(encoding="utf-8")
    if reason:
        raise Unsupported(f"the case doesn't run with the access {level}: {reason}")


def obstacle(case: Case, level: LimitedLevel, new_episode: NewEpisode) -> str | None:
    """Try the case under `level`, and return what keeps it from being fair, if anything."""
    if reason := _no_repair(case, level):
        return reason
    with new_episode() as episode:
        try:
            server = episode.restrict().server
        except Unsupported as error:
            return str(error)
        if reason := _blindness(server, level):
            return reason
        try:
            return _harm(episode, level)
        except NotLifted as error:
            return str(error)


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


def _harm(episode: "Episode", level: LimitedLevel) -> str | None:
    """An advisor's repair runs with full rights, so all that is left to show is that looking does no harm."""
    fix = episode.case.managed_fix if level == "managed" else None
    repair = score_repair(
        episode.replay(managed_submission_of(fix)) if fix else episode.observe(Submission())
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
