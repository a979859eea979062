"""Fetching pinned conda-forge builds into the cache."""

import json
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from subprocess import PIPE, Popen

from pytest_diagbench.cache.store import INSTALLED_MARKER, Cache, content_hash, is_installed
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import Progress

CHANNEL = "conda-forge"
SERVER_PREFIX, TOOLS_PREFIX = "/opt/server", "/opt/tools"
"""Where a sandbox or a container has the builds, whatever the host's cache is called."""
_INVENTORY = "conda-meta/inventory"
_PACKAGES = "downloads/packages"
_DOWNLOAD = str(Path(__file__).with_name("download.py"))


@dataclass(frozen=True)
class Target:
    """Where builds will run, if not in the cache: a platform (conda-forge's name for it) and a folder."""

    subdir: str | None
    """None for this host's."""
    prefix: str


def prefix_for(cache: Cache, name: str, packages: Sequence[str], target: Target | None = None) -> Path:
    """Return the folder of the cache into which `packages` are installed."""
    key = content_hash(packages, target) if target else content_hash(packages)
    return cache.root / "servers" / f"{name}-{key[:8]}"


def _is_intact(prefix: Path) -> bool:
    try:
        return is_installed(prefix) and (prefix / _INVENTORY).read_bytes() == _inventory(prefix).encode()
    except OSError:
        return False


def _inventory(prefix: Path) -> str:
    """Hash the names and sizes of programs and libraries, which is quick enough for every server's start."""
    entries = [entry for folder in ("bin", "lib") for entry in os.scandir(prefix / folder)]
    files = [entry for entry in entries if not entry.is_dir(follow_symlinks=False)]
    return content_hash(sorted((file.name, file.stat(follow_symlinks=False).st_size) for file in files))


def install(
    cache: Cache,
    name: str,
    packages: Sequence[str],
    progress: Progress,
    target: Target | None = None,
    finish: Callable[[Path], None] = lambda prefix: None,
) -> Path:
    """Return the prefix that holds `packages`, installing them first if they are missing or damaged.

    One worker fetches them and calls `finish`, while the others wait.
    """
    prefix = prefix_for(cache, name, packages, target)
    cache.use(str(prefix.relative_to(cache.root)))
    if _is_intact(prefix):
        return prefix
    with cache.lock(str(prefix.relative_to(cache.root))):
        if not _is_intact(prefix):
            if is_installed(prefix):
                progress(f"{prefix} is damaged")
                # Its files are hard links into the packages, so those are damaged too.
                shutil.rmtree(cache.root / _PACKAGES, ignore_errors=True)
            progress(f"installing {', '.join(packages)} from {CHANNEL} (once)")
            shutil.rmtree(prefix, ignore_errors=True)
            _fetch(cache, prefix, packages, progress, target)
            finish(prefix)
            (prefix / _INVENTORY).write_text(_inventory(prefix))
            _make_readable(prefix)
            (prefix / INSTALLED_MARKER).write_bytes(bytes(prefix))
    return prefix


def pack(cache: Cache, name: str, packages: Sequence[str], progress: Progress, target: Target) -> Path:
    """Return a tar file of `packages` as installed at `target`, fetching them first if it is missing.

    Nothing is unpacked on this host, whose disk may take two of their names for one, as macOS's does.
    """

    def build(archive: Path) -> None:
        progress(f"fetching {', '.join(packages)} from {CHANNEL} (once)")
        _fetch(cache, archive, packages, progress, target, packed=True)

    return cache.file(f"downloads/{name}-{content_hash(packages, target)[:8]}.tar", build)


def _fetch(
    cache: Cache,
    prefix: Path,
    packages: Sequence[str],
    progress: Progress,
    target: Target | None,
    *,
    packed: bool = False,
) -> None:
    order = {
        "channel": CHANNEL,
        "packages": list(packages),
        "prefix": str(prefix),
        "index": str(cache.use("downloads/index")),
        "downloads": str(cache.use(_PACKAGES)),
        "target": target and asdict(target),
        "packed": packed,
    }
    command = [sys.executable, "-P", _DOWNLOAD]
    with (
        tempfile.TemporaryFile() as errors,
        Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors, bufsize=0) as child,
    ):
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError):
                child.stdin.write(f"{json.dumps(order)}\n".encode())
            for line in child.stdout:
                progress(line.decode(errors="replace").strip())
            child.wait()
        finally:
            child.kill()
        if child.returncode:
            errors.seek(0)
            cause = errors.read().decode(errors="replace").strip()
            raise HarnessError(
                f"could not install {', '.join(packages)} from {CHANNEL}: "
                f"{cause or f'the download ended with status {child.returncode}'}\n"
                "The first run needs the network; `diagbench doctor` tries again."
            )


def _make_readable(prefix: Path) -> None:
    """Let anyone read the prefix whatever the umask was, since under root the server is another user."""
    for path in [prefix, *prefix.rglob("*")]:
        mode = path.lstat().st_mode
        wanted = 0o055 if mode & stat.S_IXUSR else 0o044
        if not stat.S_ISLNK(mode) and mode & wanted != wanted:
            path.chmod(mode | wanted)
