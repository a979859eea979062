"""The `process` backend: the same builds as `local`, with no sandbox."""

import os
import pwd
import shutil
import stat
import sys
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from pytest_diagbench.backends.box import supervisor_command
from pytest_diagbench.backends.host_box import NOBODY, ChildTransport, HostBox
from pytest_diagbench.backends.install import install
from pytest_diagbench.backends.protocol import Backend, Box
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import HarnessError, Unsupported
from pytest_diagbench.progress import Progress

_SHARED_CACHE = Path("/var/cache/pytest-diagbench")
_ROOMY_BYTES = 4 << 30


class ProcessBackend(Backend):
    """Runs each box as plain processes in a temporary folder."""

    name = "process"
    isolated = False

    def __init__(self, cache: Cache, progress: Progress) -> None:
        # Under root the server runs as another user, who usually can't enter root's home.
        reachable = all(
            p.stat().st_mode & stat.S_IXOTH for p in [cache.root, *cache.root.parents] if p.exists()
        )
        self._cache = cache if _server_user() is None or reachable else Cache(_SHARED_CACHE)
        self._progress = progress

    def probe(self) -> None:
        if sys.platform != "linux" or not shutil.which("bash", path=os.defpath):
            raise HarnessError(
                "the process backend needs Linux and bash. On this host, use the backend docker."
            )
        user = _server_user() or os.geteuid()
        try:
            pwd.getpwuid(user)
        except KeyError:
            raise HarnessError(
                f"PostgreSQL won't run as user {user}, who has no name. Add a line for it to /etc/passwd."
            ) from None

    def open(self, engine: Engine, disks: Mapping[str, int] = {}) -> Box:
        if disks:
            raise Unsupported(
                "the case needs a disk of limited size, which the process backend can't mount; "
                "use the backend local or docker"
            )
        own = engine.build.own
        prefix = own.prefix if own else install(self._cache, engine.name, engine.packages, self._progress)
        root = Path(tempfile.mkdtemp(prefix="diagbench-", dir=_scratch()))
        if _server_user() is not None and not own:
            for folder in (self._cache.root, prefix.parent):
                folder.chmod(folder.stat().st_mode | stat.S_IXOTH)
        path = (f"{prefix}/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin")
        layout = Layout(str(root), path, private_network=False)
        remove = partial(shutil.rmtree, root, ignore_errors=True)  # In case the supervisor is killed first.
        try:
            transport = ChildTransport(supervisor_command(sys.executable), [], remove)
        except BaseException:
            remove()
            raise
        return HostBox(transport, layout, engine, prefix, user=_server_user())


def _server_user() -> int | None:
    """Return the user that a box drops to, if it must: neither server runs as root, and no agent should."""
    return NOBODY if os.geteuid() == 0 else None


def _scratch() -> str:
    """Return where boxes go: in memory if there is room, since that makes durability cheap.

    Never TMPDIR: a socket's path must be short.
    """
    try:
        memory = os.statvfs("/dev/shm")
    except OSError:
        return "/tmp"
    usable = memory.f_bavail * memory.f_frsize >= _ROOMY_BYTES and not memory.f_flag & os.ST_NOEXEC
    return "/dev/shm" if usable else "/tmp"
