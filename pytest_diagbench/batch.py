"""Running the jobs of a batch side by side."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from typing import Self, TypeVar

T = TypeVar("T")


class BatchRunner:
    """Threads that run up to `workers` jobs at a time. A job may start further jobs, but not wait for them.

    Leaving its block drops the jobs that have not begun, and doesn't wait for those that have. So Ctrl-C
    stops a batch at once.
    """

    def __init__(self, workers: int) -> None:
        self._pool = ThreadPoolExecutor(workers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def as_finished(self, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
        """Start `jobs` now, and return their results in the order in which they finish."""
        futures = [self._pool.submit(job) for job in jobs]
        return (future.result() for future in as_completed(futures))

    def in_order(self, jobs: Iterable[Callable[[], T]], ahead: int | None = None) -> Iterator[T]:
        """Start `jobs` now, and return their results in the order given.

        With `ahead`, only so many start now, and one more each time that the caller comes back for a result.
        """
        submitting = (self._pool.submit(job) for job in jobs)
        started = deque(islice(submitting, ahead))

        def results() -> Iterator[T]:
            while started:
                yield started.popleft().result()
                started.extend(islice(submitting, 1))

        return results()
