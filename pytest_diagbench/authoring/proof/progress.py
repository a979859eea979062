"""Saying how far the proofs have got while they take long."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from pytest_diagbench.progress import Progress

INTERVAL_SECONDS = 5.0
_UNCHANGED_INTERVALS = 6


@dataclass
class TrialCount:
    """How far the trials of one proof have got."""

    name: str
    total: int
    done: int = 0
    running: tuple[str, ...] = ()
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @contextmanager
    def trying(self, claim: str) -> Iterator[None]:
        """Count a trial as running for the length of the block, and then as done."""
        with self._lock:
            self.running += (claim,)
        try:
            yield
        finally:
            with self._lock:
                self.running = tuple(one for one in self.running if one != claim)
                self.done += 1

    def __str__(self) -> str:
        return f"{self.name}: {self.done} of {self.total} trials done; trying: {'; '.join(self.running)}"


class ProofProgress:
    """A thread that reports on the trials under way every few seconds, and less often if nothing moves."""

    def __init__(self, progress: Progress, interval: float = INTERVAL_SECONDS) -> None:
        self._progress = progress
        self._interval = interval
        self._counts: list[TrialCount] = []
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._report, name="diagbench-progress", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._thread.join()

    def add(self, name: str, trials: int) -> TrialCount:
        """Begin to report on a proof of so many trials."""
        self._counts.append(count := TrialCount(name, trials))
        return count

    def _report(self) -> None:
        started, said, unchanged = time.monotonic(), list[str](), 0
        while not self._over.wait(self._interval):
            lines = [str(count) for count in self._counts if count.running]
            unchanged = unchanged + 1 if lines == said else 0
            if unchanged % _UNCHANGED_INTERVALS == 0:
                for line in lines:
                    self._progress(f"[{time.monotonic() - started:.0f} s] {line}")
            said = lines
