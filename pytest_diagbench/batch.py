"""Running the jobs of a batch side by side."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, as_completed
from itertools import islice
from typing import Any, Self, TypeVar

T = TypeVar("T")


class BatchRunner:
    """Threads that run up to `workers` jobs at a time. A job may start further jobs, but not wait for them.

    Leaving its block drops the jobs that have not begun, and doesn't wait for those that have. Nor does the
    process as it exits, which it would for a `ThreadPoolExecutor`. So Ctrl-C stops a batch at once.
    """

    def __init__(self, workers: int) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        self._is_over = False
        self._workers = workers
        for _ in range(workers):
            threading.Thread(target=self._work, name="diagbench-batch", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over = True
        for _worker in range(self._workers):
            self._jobs.put(None)

    def start(self, job: Callable[[], T]) -> Future[T]:
        """Start `job` as soon as a thread is free."""
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future

    def as_finished(self, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
        """Start `jobs` now, and return their results in the order in which they finish."""
        futures = list(map(self.start, jobs))
        return (future.result() for future in as_completed(futures))

    def in_order(self, jobs: Iterable[Callable[[], T]], ahead: int | None = None) -> Iterator[T]:
        """Start `jobs` now, and return their results in the order given.

        With `ahead`, only so many start now, and one more each time that the caller comes back for a result.
        """
        submitting = map(self.start, jobs)
        started = deque(islice(submitting, ahead))

        def results() -> Iterator[T]:
            while started:
                yield started.popleft().result()
                started.extend(islice(submitting, 1))

        return results()

    def _work(self) -> None:
        for job, future in iter(self._jobs.get, None):
            if self._is_over:
                future.cancel()
                continue
            try:
                future.set_result(job())
            except BaseException as error:
                future.set_exception(error)
