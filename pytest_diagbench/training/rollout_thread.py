"""A rollout on a thread of its own, since a claim on the host belongs to the thread that made it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from pytest_diagbench.cases.case import Case
from pytest_diagbench.training.rollout import Rollout, Step


class Lane:
    """It starts at once, and each member waits until the episode is ready, or has failed to start."""

    def __init__(self, case: Case, seed: int, start: Callable[[Case, int], Rollout]) -> None:
        self.plan = case, seed
        self._thread = ThreadPoolExecutor(1, "diagbench-rollout")
        self._started = self._thread.submit(start, case, seed)
        self._is_closed = False

    @property
    def rollout(self) -> Rollout:
        return self._started.result()

    @property
    def failure(self) -> BaseException | None:
        return self._started.exception()

    def step(self, action: object) -> Step:
        return self._thread.submit(self.rollout.step, action).result()

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            with self._thread:
                if not self.failure:
                    self._thread.submit(self.rollout.close).result()
