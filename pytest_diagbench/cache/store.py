"""The user's cache: the only thing that workers and concurrent runs share."""

import errno
import hashlib
import json
import os
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from pytest_diagbench.cache.ledger import Ledger
from pytest_diagbench.errors import UnwritableCache

INSTALLED_MARKER = ".complete"

_GAP = os.urandom(16).hex()
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_CHECKSUMS: dict[Path, tuple[object, bytes]] = {}


@dataclass(frozen=True)
class LongText:
    """Text that is too long to hold, and that `content_hash` takes as it would the whole."""

    chunks: Callable[[], Iterable[str]]


def content_hash(*parts: object) -> str:
    """Return a short, stable hash of JSON-like parts."""
    texts: list[LongText] = []

    def plain(value: object) -> str:
        if not isinstance(value, LongText):
            return str(value)
        texts.append(value)
        return _GAP

    first, *rest = json.dumps(parts, sort_keys=True, default=plain).split(_GAP)
    digest = hashlib.sha256(first.encode())
    for text, following in zip(texts, rest, strict=True):
        for chunk in text.chunks():
            digest.update(json.dumps(chunk)[1:-1].encode())
        digest.update(following.encode())
    return digest.hexdigest()[:20]


def write_atomically(path: Path, text: str) -> None:
    """Replace `path` so that a reader, or a kill, finds the old content or the new and nothing between."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}")
    try:
        partial.write_text(text, encoding="utf-8", errors="backslashreplace")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@dataclass(frozen=True)
class Cache:
    """A folder of entries, each named by its path there."""

    root: Path

    @classmethod
    def default(cls) -> "Cache":
        """Return the cache that DIAGBENCH_CACHE names, or else the user's own."""
        chosen = os.environ.get("DIAGBENCH_CACHE") or platformdirs.user_cache_dir("pytest-diagbench")
        return cls(Path(chosen).expanduser().resolve())

    def use(self, name: str) -> Path:
        """Return the path of the entry `name`, and keep it from being pruned while this process lives."""
        Ledger(self.root).note_use(name)
        return self.root / name

    @contextmanager
    def lock(self, name: str) -> Iterator[Path]:
        """Hold the entry `name` against other threads and processes. The lock dies with its holder."""
        self.use(name)
        path = self.root / name
        lock = FileLock(path.with_name(f"{path.name}.lock"))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except OSError as error:
            raise self._unwritable(error) from error
        try:
            yield path
        finally:
            lock.release()

    def file(self, name: str, build: Callable[[Path], object]) -> Path:
        """Return the entry `name`, which `build` writes once for all workers, and again if it is damaged."""
        path, checksum = self.use(name), Ledger(self.root).checksum_file(name)
        if _is_intact(path, checksum):
            return path
        with self.lock(name):
            if not _is_intact(path, checksum):
                partial = path.with_name(f"{path.name}.partial")
                try:
                    build(partial)
                    checksum.parent.mkdir(parents=True, exist_ok=True)
                    checksum.write_bytes(_checksum(partial))
                    partial.replace(path)
                except OSError as error:
                    if error.errno in _NO_ROOM:
                        raise self._unwritable(error) from error
                    raise
                finally:
                    partial.unlink(missing_ok=True)
        return path

    def _unwritable(self, error: OSError) -> UnwritableCache:
        remedy = (
            "Free some space, as with `diagbench cache prune`, or set" if error.errno in _NO_ROOM else "Set"
        )
        return UnwritableCache(
            f"can't write to the cache in {self.root}: {error.strerror}. "
            f"{remedy} DIAGBENCH_CACHE to a folder that you can write to."
        )


def _is_intact(path: Path, checksum: Path) -> bool:
    """Check an entry, since a changed byte in a template or a baseline could silently change a score."""
    try:
        return _checksum(path) == checksum.read_bytes()
    except OSError:
        return False


def _checksum(path: Path) -> bytes:
    """Return a file's size and CRC. A process reads it again only if it has been written since."""
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        key = status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns
        if (known := _CHECKSUMS.get(path)) and known[0] == key:
            return known[1]
        crc = 0
        while chunk := file.read(1 << 20):
            crc = zlib.crc32(chunk, crc)
    _CHECKSUMS[path] = known = key, f"{status.st_size} {crc:08x}".encode()
    return known[1]


def is_installed(prefix: Path) -> bool:
    """Return whether a server's installation was finished, and in this very folder."""
    # The builds have their prefix compiled in, so a cache that was moved must be installed again.
    marker = prefix / INSTALLED_MARKER
    return marker.is_file() and marker.read_bytes() == bytes(prefix)
