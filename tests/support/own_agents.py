"""Episodes for tests of other people's agents."""

from contextlib import contextmanager

import psutil

from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.telemetry.cache import Capture
from tests.support.cases import blocked_case_files, make_case
from tests.support.episodes import broken, episode_on

CAUSES = [{"code": "idle_in_transaction", "objects": ["seats"]}]
END_THE_CLERK = "SELECT pg_terminate_backend(pid, 2000) FROM pg_stat_activity WHERE usename = 'clerk'"


def paper_episode(folder, **limits):
    """An episode of the task rca, which needs no server. `CAUSES` scores 1."""
    case = make_case(folder / "seat", blocked_case_files("postgres"))
    capture = Capture(case, {"server.log": "a line of evidence\n"})
    return episode_on(None, capture, Terms("full", "rca", Limits(**limits)))


@contextmanager
def live_episode(bench, folder, engine="postgres", **limits):
    """An episode with a held row, and its server."""
    case = make_case(folder / "seat", blocked_case_files(engine))
    with broken(bench, case) as fault:
        yield episode_on(bench, fault, Terms("none", limits=Limits(**limits))), fault.server


def use_up_the_time(tools):
    tools.refund(-1e6)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def pids_in(path):
    """The process ids that an agent wrote, once it has ended the line."""
    text = path.read_text() if path.exists() else ""
    return list(map(int, text.split())) if text.endswith("\n") else []
