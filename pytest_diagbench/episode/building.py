"""Building many cases' templates, baselines and captures side by side, before their episodes."""

import time
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from contextlib import suppress
from functools import partial

from pytest_diagbench.batch import BatchRunner
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.errors import CaseError, Unsupported
from pytest_diagbench.host import cores, episodes_that_fit
from pytest_diagbench.progress import StatusLine

_TICK_SECONDS = 1.0
_SHARE_FOR_AN_ESTIMATE = 0.05


def build_all(episodes: Sequence[Episode], line: StatusLine) -> list[CaseError]:
    """Build for each episode, and return what is wrong with any case. A fault of the host ends it all."""
    # A case that is measured in time keeps all others waiting, so those come last.
    ordered = sorted(episodes, key=lambda one: one.case.spec.is_timed)
    total, started = sum(_effort(one.case) for one in ordered), time.monotonic()
    with BatchRunner(episodes_that_fit(min(cores() + 1, len(ordered)))) as runner, line:
        efforts = {runner.start(partial(_build, one)): _effort(one.case) for one in ordered}
        left = set(efforts)
        while left:
            finished, left = wait(left, _TICK_SECONDS, FIRST_EXCEPTION)
            for future in finished:
                future.result()
            share = 1 - sum(map(efforts.__getitem__, left)) / total
            if (seconds := time.monotonic() - started) >= _TICK_SECONDS:
                line.show(status(len(efforts) - len(left), len(efforts), seconds, share))
    return [error for future in efforts if (error := future.result())]


def status(done: int, total: int, seconds: float, share: float) -> str:
    """Say how far the building has got, where `share` is that of the expected work."""
    if done == total:
        return f"prepared {total} case{'s' * (total != 1)} in {_duration(seconds)}"
    text = f"preparing cases for their first run: {done} of {total}"
    if share < _SHARE_FOR_AN_ESTIMATE:
        return f"{text}, {_duration(seconds)} so far"
    return f"{text}, about {_duration(seconds * (1 - share) / share)} left"


def _build(episode: Episode) -> CaseError | None:
    try:
        with suppress(Unsupported):
            episode.build()
    except CaseError as error:
        return error
    return None


def _effort(case: Case) -> int:
    """Return roughly how long a case takes, where a sample on PostgreSQL takes 1."""
    kind = 20 if isinstance(case, TuningCase) else 5 if isinstance(case, Outage) else 1
    return kind * (2 if case.spec.engine == "mysql" else 1)


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"
