"""The `docker` backend: conda-forge's servers in containers, through Testcontainers."""

import resource
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pytest_diagbench.backends.docker.address import require_address
from pytest_diagbench.backends.install import SERVER_PREFIX, TOOLS_PREFIX
from pytest_diagbench.backends.protocol import Backend, Box
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.builds import Build
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import UsageError
from pytest_diagbench.progress import Progress

if TYPE_CHECKING:
    from pytest_diagbench.backends.docker.daemon import Daemon

ROOT = "/srv/db"
_OPEN_FILES = 1024


class DockerBackend(Backend):
    """Runs each box in a container."""

    name = "docker"
    isolated = True

    def __init__(self, cache: Cache, progress: Progress) -> None:
        self._cache = cache
        self._progress = progress
        self._daemon: Daemon | None = None

    def probe(self) -> None:
        require_address()
        from pytest_diagbench.backends.docker.daemon import Daemon
        from pytest_diagbench.backends.docker.ownership import sweep

        self._daemon = Daemon()
        sweep(self._daemon)
        _allow_open_files()

    def open(self, engine: Engine, disks: Mapping[str, int] = {}) -> Box:
        refuse_own(engine.build)
        if self._daemon is None:
            self.probe()
        assert self._daemon
        from pytest_diagbench.backends.docker.box import DockerBox
        from pytest_diagbench.backends.docker.container import Container
        from pytest_diagbench.backends.docker.images import Images

        image = Images(self._daemon, self._cache, self._progress).ensure(engine)
        path = (f"{SERVER_PREFIX}/bin", f"{TOOLS_PREFIX}/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin")
        return DockerBox(
            Container(self._daemon, image, ROOT, disks), Layout(ROOT, path, private_network=True), engine
        )


def refuse_own(build: Build) -> None:
    """Raise `UsageError` for a build of the user's own."""
    if build.own:
        raise UsageError(f"{build.name} is on this host, and no container has it: use the backend local")


def _allow_open_files() -> None:
    """Raise macOS's limit of 256 to Linux's usual one, since each session takes up to four descriptors."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
