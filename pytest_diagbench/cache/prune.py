"""Measuring and pruning the cache. Only what the ledger lists is ours: the folder may hold other files."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pytest_diagbench.cache.ledger import FOLDER, Ledger, our_version
from pytest_diagbench.cache.store import Cache, is_installed
from pytest_diagbench.errors import HarnessError

_DAY = 86400


@dataclass(frozen=True)
class CacheEntry:
    """A file or folder of ours in the cache."""

    name: str
    paths: tuple[Path, ...]
    """The entry, or what a build that was killed left of it, or both."""
    idle_days: float
    stale: bool
    """It was never finished, or was last used by another version."""

    @property
    def folder(self) -> str:
        """The top folder that it is in, such as `templates`."""
        return self.name.partition("/")[0]


@dataclass
class Pruned:
    """What a prune removed, what it kept for live processes, and the bytes that it freed."""

    removed: list[CacheEntry] = field(default_factory=list)
    in_use: list[CacheEntry] = field(default_factory=list)
    size: int = 0


def entries(cache: Cache) -> Iterator[CacheEntry]:
    """Yield the entries that the ledger lists and that still exist."""
    for use in Ledger(cache.root).uses():
        whole = cache.root / use.name
        paths = tuple(filter(os.path.lexists, [whole, whole.with_name(f"{whole.name}.partial")]))
        if paths:
            finished = is_installed(whole) if use.name.startswith("servers/") else whole in paths
            stale = not finished or use.version != our_version()
            yield CacheEntry(use.name, paths, max(time.time() - use.time, 0) / _DAY, stale)


def size_of(paths: Iterable[Path]) -> int:
    """Return the bytes on disk. Servers are hard links into the downloads, so each file counts once."""
    blocks = {}
    for top in paths:
        below = () if top.is_symlink() else os.walk(top)
        for path in [top, *(Path(folder, name) for folder, _, names in below for name in names)]:
            with suppress(OSError):
                status = path.lstat()
                blocks[status.st_dev, status.st_ino] = status.st_blocks
    return 512 * sum(blocks.values())


def prune(cache: Cache, chosen: Callable[[CacheEntry], bool], *, dry_run: bool = False) -> Pruned:
    """Remove the chosen entries that no live process uses."""
    pruned = Pruned()
    if not (cache.root / FOLDER).is_dir():
        return pruned
    ledger, trash = Ledger(cache.root), cache.root / FOLDER / "trash"
    try:
        with ledger.paused() as in_use:
            for entry in filter(chosen, entries(cache)):
                (pruned.in_use if entry.name in in_use else pruned.removed).append(entry)
            pruned.size = size_of(path for entry in pruned.removed for path in entry.paths)
            if dry_run:
                return pruned
            # Moved aside first, so that runs wait only briefly and a kill leaves no half of a server.
            trash.mkdir(exist_ok=True)
            for entry in pruned.removed:
                for path in entry.paths:
                    shutil.move(path, trash / secrets.token_hex(8))
                ledger.forget(entry.name)
            discarded = list(trash.iterdir())
        for path in discarded:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path, ignore_errors=True)  # Another prune may be at it too.
            else:
                path.unlink(missing_ok=True)
    except OSError as error:
        raise HarnessError(f"can't prune {cache.root}: {error}. Run this as the cache's owner.") from None
    return pruned
