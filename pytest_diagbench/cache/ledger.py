"""Which entries of the cache are ours, when each was last used, and which a live process needs.

`used/<entry>` is rewritten, with our version, by each process that uses the entry. `leases/<process>` lists
what that process uses, and counts for as long as the lock beside it is held. `checksums/<entry>` describes
an entry as it was built.
"""

import atexit
import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

FOLDER = ".diagbench"


@dataclass(frozen=True)
class Use:
    """The last use of an entry."""

    name: str
    time: float
    version: str


@dataclass(frozen=True)
class _Lease:
    path: Path
    lock: BaseFileLock
    names: set[str] = field(default_factory=set)


_LEASES: dict[Path, _Lease] = {}
_ONE_THREAD = threading.Lock()


@cache
def our_version() -> str:
    """Return the installed version of this package."""
    return version("pytest-diagbench")


class Ledger:
    """The record of a cache's entries, in its folder `.diagbench`."""

    def __init__(self, root: Path) -> None:
        self._folder = root / FOLDER

    def note_use(self, name: str) -> None:
        """Stamp an entry as used now, and lease it for the life of this process."""
        # A cache that can't be written may still be read, and then we can't prune it either.
        with _ONE_THREAD, suppress(OSError):
            lease = _LEASES.get(self._folder) or _LEASES.setdefault(self._folder, self._new_lease())
            if name in lease.names:
                return
            with self._lock():
                with lease.path.open("a", encoding="utf-8") as file:
                    file.write(f"{name}\n")
                stamp = self._folder / "used" / name
                stamp.parent.mkdir(parents=True, exist_ok=True)
                stamp.write_text(our_version())
            lease.names.add(name)

    def uses(self) -> Iterator[Use]:
        """Yield the last use of each entry."""
        used = self._folder / "used"
        for stamp in sorted(used.rglob("*")):
            with suppress(FileNotFoundError, IsADirectoryError):
                yield Use(stamp.relative_to(used).as_posix(), stamp.stat().st_mtime, stamp.read_text())

    def checksum_file(self, name: str) -> Path:
        """Return the path of an entry's checksum."""
        return self._folder / "checksums" / name

    def forget(self, name: str) -> None:
        """Remove an entry's stamp and checksum."""
        self.checksum_file(name).unlink(missing_ok=True)
        (self._folder / "used" / name).unlink(missing_ok=True)

    @contextmanager
    def paused(self) -> Iterator[set[str]]:
        """Yield the entries that live processes use. None can begin to use another until this ends."""
        with self._lock():
            names: set[str] = set()
            for path in self._folder.glob("leases/*.lease"):
                try:
                    with FileLock(path.with_suffix(".lock"), timeout=0):
                        _remove_lease(path)
                except Timeout:
                    with suppress(FileNotFoundError):
                        names.update(path.read_text(encoding="utf-8").splitlines())
            yield names

    def _lock(self) -> BaseFileLock:
        return FileLock(self._folder / "ledger.lock")

    def _new_lease(self) -> _Lease:
        path = self._folder / "leases" / f"{os.getpid()}-{secrets.token_hex(4)}.lease"
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_suffix(".lock"), thread_local=False)
        lock.acquire()
        atexit.register(_remove_lease, path)
        return _Lease(path, lock)


def _remove_lease(path: Path) -> None:
    with suppress(OSError):
        path.unlink(missing_ok=True)
        path.with_suffix(".lock").unlink(missing_ok=True)
