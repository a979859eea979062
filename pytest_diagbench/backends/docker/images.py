"""The server images: named by their content, and built when first needed."""

import os
import tarfile
import tempfile
from collections import deque
from collections.abc import Mapping
from pathlib import Path

from docker.errors import ImageNotFound

from pytest_diagbench.backends.box import SUPERVISOR_FILES
from pytest_diagbench.backends.docker.address import WITHOUT_DOCKER
from pytest_diagbench.backends.docker.daemon import Daemon, docker_errors
from pytest_diagbench.backends.install import SERVER_PREFIX, TOOLS_PREFIX, Target, install
from pytest_diagbench.cache.store import Cache, content_hash
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import Progress

BASE_VARIABLE = "DIAGBENCH_BASE_IMAGE"
TOOLS = ("python 3.12.*", "psutil", "procps-ng")

_PACKAGE = Path(__file__).parents[2]


def dockerfile() -> Path:
    """Return the Dockerfile's path: in the installed package, or else beside it in a checkout."""
    packaged = _PACKAGE / "docker" / "Dockerfile"
    return packaged if packaged.exists() else _PACKAGE.parent / "docker" / "Dockerfile"


class Images:
    """The servers' images on one Docker engine."""

    def __init__(self, daemon: Daemon, cache: Cache, progress: Progress) -> None:
        self._daemon = daemon
        self._cache = cache
        self._progress = progress
        base = os.environ.get(BASE_VARIABLE)
        self._arguments = {"BASE": base} if base else {}
        supervisor = {f"init/{name}": path for name, path in SUPERVISOR_FILES.items()}
        self._files = {"Dockerfile": dockerfile(), **supervisor}

    def tag(self, engine: Engine) -> str:
        """Return the image's tag, which is a hash of all that goes into it."""
        texts = [path.read_bytes() for path in self._files.values()]
        key = content_hash(texts, self._arguments, engine.packages, TOOLS, self._daemon.subdir)
        return f"pytest-diagbench-{engine.name}:{key}"

    def ensure(self, engine: Engine) -> str:
        """Return the image's tag, building it if it is missing. One worker builds while the others wait."""
        tag = self.tag(engine)
        if not self._exists(tag):
            with self._cache.lock(f"images/{tag.replace(':', '-')}"):
                if not self._exists(tag):
                    self._build(engine, tag)
        return tag

    def _exists(self, tag: str) -> bool:
        with docker_errors("look for an image"):
            try:
                self._daemon.testcontainers.client.images.get(tag)
            except ImageNotFound:
                return False
        return True

    def _build(self, engine: Engine, tag: str) -> None:
        # Fetched here and not in the build, which thus needs no network, proxy or certificates of its own.
        prefixes = {
            "tools": self._install("tools", TOOLS, TOOLS_PREFIX),
            "server": self._install(engine.name, engine.packages, SERVER_PREFIX),
        }
        self._progress(f"building the image {tag} (once)")
        with tempfile.TemporaryFile(dir=self._cache.root) as context, docker_errors(f"build {tag}"):
            with tarfile.open(fileobj=context, mode="w") as archive:
                for name, path in {**self._files, **prefixes}.items():
                    archive.add(path if path.is_dir() else path.resolve(), name, filter=_for_anyone)
            context.seek(0)
            events = self._daemon.api.build(
                fileobj=context,
                custom_context=True,
                tag=tag,
                buildargs=self._arguments,
                network_mode="none",
                use_config_proxy=False,
                rm=True,
                forcerm=True,
                decode=True,
            )
            recent: deque[str] = deque(maxlen=3)
            for event in events:
                self._follow(event, recent, tag)

    def _follow(self, event: Mapping[str, str], recent: deque[str], tag: str) -> None:
        if "error" in event:
            base = self._arguments.get("BASE", "the base image")
            raise HarnessError(
                "\n".join([f"could not build {tag}: {event['error'].strip()[:500]}", *recent, ""])
                + f"Check that Docker has disk space and can get {base}, or name another Debian 12 image "
                f"in {BASE_VARIABLE}; {WITHOUT_DOCKER}"
            )
        for line in map(str.strip, event.get("stream", "").splitlines()):
            if line.startswith("Step "):
                recent.clear()
                if " : FROM " in line or " : COPY " in line:
                    self._progress(f"image {line.replace('Step', 'step', 1)}")
            if line and not line.startswith(("--->", "Removing ")):
                recent.append(f"  {line[:200]}")

    def _install(self, name: str, packages: tuple[str, ...], prefix: str) -> Path:
        target = Target(self._daemon.subdir, prefix)
        return install(self._cache, f"image-{name}", packages, self._progress, target)


def _for_anyone(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    """Leave out the host's owner and umask, and the records that hold its paths."""
    if Path(entry.name).name in ("conda-meta", ".complete"):
        return None
    mode = 0o755 if entry.isdir() or entry.mode & 0o100 else 0o644
    entry.mode, entry.uid, entry.gid, entry.uname, entry.gname = mode, 0, 0, "", ""
    return entry
