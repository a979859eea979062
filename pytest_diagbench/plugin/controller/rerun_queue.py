"""Handing the baseline gate's reruns to the processes that run items, in rounds."""

import threading
from collections.abc import Callable, Generator, Hashable, Sequence
from contextlib import suppress
from typing import Any

import pytest

from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.rerunning import Job, Message

RERUN_CHANNEL = "diagbench_reruns"
"""The key of a worker's channel in its input."""


class RerunQueue:
    """The controller's plugin that plans a round whenever every process is waiting for a job.

    Workers' messages come on execnet's threads, while xdist's own loop waits for the workers to end.
    """

    def __init__(
        self, plan: Callable[[], Sequence[Job]], keep: Callable[[dict[str, Any] | str], None]
    ) -> None:
        """`plan` gives the next round's jobs. `keep` takes a rerun's payload, or why it has none."""
        self._plan = plan
        self._keep = keep
        self._lock = threading.RLock()
        self._jobs: list[Job] = []
        self._working: dict[Hashable, Job | None] = {}
        """The processes that aren't waiting, each with its job once it is past its items."""
        self._waiting: dict[Hashable, Callable[[Job | None], object]] = {}
        self._unheard = 0
        """The items that waiting processes have run, and whose reports pytest has yet to hand us."""
        self._is_over = False

    def exchange(self, message: Message) -> Job | None:
        """Take a message from this process, in a run without workers, and return its next job."""
        answers: list[Job | None] = []
        self._hear(None, answers.append, message)
        return answers[0] if answers else None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Give a worker a channel to ask on."""
        channel = pytest_compat.worker_input(node)[RERUN_CHANNEL] = pytest_compat.new_channel(node)
        with self._lock:
            self._working[node] = None
        channel.setcallback(lambda message: self._hear(node, channel.send, message))

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Stop waiting for a worker that has ended or died."""
        with self._lock:
            self._waiting.pop(node, None)
            if job := self._working.pop(node, None):
                self._keep(f"a worker died in the rerun of {job[0]}")
            self._advance()

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logfinish(self) -> None:
        """Note that all of an item's reports have come."""
        with self._lock:
            self._unheard -= 1
            self._advance()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        """Let the workers go if the run is interrupted."""
        try:
            return (yield)
        except BaseException:
            with self._lock:
                self._is_over = True
                self._advance()
            raise

    def _hear(self, process: Hashable, answer: Callable[[Job | None], object], message: Message) -> None:
        with self._lock:
            self._working.pop(process, None)
            self._waiting[process] = answer
            if isinstance(message, int):
                self._unheard += message
            else:
                self._keep(message)
            self._advance()

    def _advance(self) -> None:
        if self._waiting and not (self._is_over or self._jobs or self._working or self._unheard > 0):
            self._jobs = list(self._plan())
            self._is_over = not self._jobs
        while self._waiting and (self._is_over or self._jobs):
            process, answer = self._waiting.popitem()
            job = None if self._is_over else self._jobs.pop(0)
            if job:
                self._working[process] = job
            with suppress(OSError):  # The worker has died, which xdist reports.
                answer(job)
