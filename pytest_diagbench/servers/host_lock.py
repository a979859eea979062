"""Episodes share the host, except that one whose fault is about time has it alone.

Its neighbours would spoil its measurements, and a fault that takes the CPU would spoil theirs.
"""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from pytest_diagbench.cache.store import Cache
from pytest_diagbench.errors import UnwritableCache
from pytest_diagbench.progress import Progress, Routine

# Newcomers hold back for a timed episode that is waiting, or it might never get its turn. They don't for
# ever, since what it is waiting for may itself be waiting for them.
HOLD_BACK_SECONDS = 120.0
_NOTICE = Routine("waiting: an episode that is measured in time needs the host to itself")


class _Hold:
    """One thread's claims. An episode opens servers while it has others, and must not wait for itself."""

    def __init__(self, cache: Cache) -> None:
        self.claims: list[bool] = []
        self._cache = cache
        self._file: IO[bytes] | None = None

    def adjust(self, progress: Progress) -> None:
        """Take, change or release the lock to match the claims."""
        if not self.claims:
            if self._file:
                self._file.close()
            self._file = None
            return
        is_newcomer = self._file is None
        self._file = self._file or self._open("host")
        if any(self.claims):
            if not _try_lock(self._file, fcntl.LOCK_EX):
                with self._open("host-queue") as queue:
                    fcntl.flock(queue, fcntl.LOCK_SH)
                    progress(_NOTICE)
                    fcntl.flock(self._file, fcntl.LOCK_EX)
            return
        if is_newcomer:
            self._hold_back(progress)
        if not _try_lock(self._file, fcntl.LOCK_SH):
            progress(_NOTICE)
            fcntl.flock(self._file, fcntl.LOCK_SH)

    def _hold_back(self, progress: Progress) -> None:
        deadline = time.monotonic() + HOLD_BACK_SECONDS
        with self._open("host-queue") as queue:
            tries = 0
            while not _try_lock(queue, fcntl.LOCK_EX) and time.monotonic() < deadline:
                tries += 1
                if tries == 3:  # Once or twice, it may only be another newcomer having a look.
                    progress(_NOTICE)
                time.sleep(0.05)

    def _open(self, name: str) -> IO[bytes]:
        try:
            with self._cache.lock(name) as path:
                return path.open("ab")
        except UnwritableCache:
            with suppress(OSError):
                return self._cache.use(name).open("rb")  # Enough for a lock, in a cache that is read-only.
            raise


def _try_lock(file: IO[bytes], mode: int) -> bool:
    """Take a lock if that needs no wait, and return whether it did."""
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


_threads = threading.local()


@contextmanager
def hold_host(cache: Cache, progress: Progress, *, alone: bool) -> Iterator[None]:
    """Hold the host, `alone` or shared, and wait for it if need be.

    Take this before a template's or baseline's lock, or two workers could each wait for the other.
    """
    hold: _Hold = vars(_threads).setdefault(str(cache.root), _Hold(cache))
    hold.claims.append(alone)
    try:
        hold.adjust(progress)
        yield
    finally:
        hold.claims.remove(alone)
        hold.adjust(progress)
