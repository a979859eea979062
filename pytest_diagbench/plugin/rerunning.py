"""Running the baseline gate's reruns, in each process that ran items, once it has no item left."""

from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any

import pytest

from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.collect.collection import assignment_of
from pytest_diagbench.plugin.reporting import PAYLOAD

Job = tuple[str, int]
"""The id of a planned episode, and the number of the try that reruns it."""
Message = int | dict[str, Any] | str
"""What a process has done: at first how many items it ran, and then a rerun's payload, or why it has none."""
Exchange = Callable[[Message], Job | None]
"""Hands the controller a message, and waits for a job. None means that there are no more."""


def exchange_over(channel: Any) -> Exchange:
    """Return a worker's link to the controller, at the other end of an execnet channel."""

    def exchange(message: Message) -> Job | None:
        try:
            channel.send(message)
            job: Job | None = channel.receive()
        except (OSError, EOFError):
            return None  # The controller is gone.
        return job

    return exchange


class Rerunning:
    """The plugin that reruns items through their own fixtures. No report of a rerun is logged.

    So pytest's counts, the JUnit file and `--lf` are those of the planned items alone.
    """

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._finished = 0

    def pytest_runtest_logfinish(self) -> None:
        """Count an item."""
        self._finished += 1

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """After the items, take reruns from the controller until it has no more."""
        result = yield
        if pytest_compat.has_workers(session.config) or pytest_compat.was_stopped(session):
            return result
        assignments = {item: one for item in session.items if (one := assignment_of(item))}
        items = {one.configuration.id_for(one.folder.name): item for item, one in assignments.items()}
        message: Message = self._finished
        while job := self._exchange(message):
            name, repeat = job
            if not (item := items.get(name)):
                message = f"{name} can't be rerun, since it was not selected this time"
                continue
            configuration = replace(assignments[item].configuration, repeat=repeat)
            again = replace(assignments[item], configuration=configuration, finished=None)
            reports = pytest_compat.run_unlogged(item, diag_assignment=again)
            payloads = [pytest_compat.detach(report, PAYLOAD) for report in reports]
            message = next(filter(None, payloads), f"the rerun of {name} left no record")
        return result
