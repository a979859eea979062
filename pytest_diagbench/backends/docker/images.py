"""The server images: named by their content, and built when first needed."""

import io
import os
import re
import tarfile
import tempfile
from collections import deque
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

from docker.errors import NotFound

from pytest_diagbench.backends.box import SUPERVISOR_FILES
from pytest_diagbench.backends.docker.address import advice
from pytest_diagbench.backends.docker.credentials import login_for
from pytest_diagbench.backends.docker.daemon import Daemon, docker_errors
from pytest_diagbench.backends.install import SERVER_PREFIX, TOOLS_PREFIX, Target, pack
from pytest_diagbench.cache.store import Cache, content_hash
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import Progress

BASE_VARIABLE = "DIAGBENCH_BASE_IMAGE"
# In full, since Podman has no default registry.
DEFAULT_BASE = "docker.io/library/debian:12-slim"
TOOLS = ("python 3.12.*", "psutil", "procps-ng")

_STEP = re.compile(r"(?:Step|STEP) (\d+/\d+) ?: (.*)")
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
        self._base = os.environ.get(BASE_VARIABLE) or DEFAULT_BASE
        supervisor = {f"init/{name}": path for name, path in SUPERVISOR_FILES.items()}
        self._files = {"Dockerfile": dockerfile(), **supervisor}

    def tag(self, engine: Engine) -> str:
        """Return the image's tag, which is a hash of all that goes into it."""
        texts = [path.read_bytes() for path in self._files.values()]
        key = content_hash(texts, self._base, engine.packages, TOOLS, self._daemon.subdir)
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
            except NotFound:  # The SDK's ImageNotFound goes by Docker's wording.
                return False
        return True

    def _build(self, engine: Engine, tag: str) -> None:
        # Fetched here and not in the build, which thus needs no network, proxy or certificates of its own.
        prefixes = {
            "tools": self._pack("tools", TOOLS, TOOLS_PREFIX),
            "server": self._pack(engine.name, engine.packages, SERVER_PREFIX),
        }
        self._progress(f"building the image {tag} (once)")
        with (
            tempfile.TemporaryFile(dir=self._cache.root) as context,
            docker_errors(f"build {tag}"),
            login_for(self._daemon.api, self._base) as login_failure,
        ):
            self._write_context(context, prefixes)
            events = self._daemon.api.build(
                fileobj=context,
                custom_context=True,
                tag=tag,
                buildargs={"BASE": self._base},
                network_mode="none",
                use_config_proxy=False,
                rm=True,
                forcerm=True,
                decode=True,
            )
            recent: deque[str] = deque(maxlen=3)
            for event in events:
                if "error" in event:
                    raise self._failure(f"could not build {tag}: {event['error']}", recent, login_failure)
                self._follow(event.get("stream", ""), recent)

    def _pack(self, name: str, packages: tuple[str, ...], prefix: str) -> Path:
        target = Target(self._daemon.subdir, prefix)
        return pack(self._cache, f"image-{name}", packages, self._progress, target)

    def _write_context(self, context: IO[bytes], prefixes: Mapping[str, Path]) -> None:
        """Write a tar file of our own files, and of each packed prefix in a folder of its name."""
        with tarfile.open(fileobj=context, mode="w") as archive:
            for name, path in self._files.items():
                entry = tarfile.TarInfo(name)  # Without the host's owner and umask.
                entry.size = len(content := path.read_bytes())
                archive.addfile(entry, io.BytesIO(content))
            for name, path in prefixes.items():
                with tarfile.open(path) as prefix:
                    for entry in prefix:
                        source = prefix.extractfile(entry) if entry.isreg() else None
                        entry.name, entry.pax_headers = f"{name}/{entry.name}", {}
                        if entry.islnk():
                            entry.linkname = f"{name}/{entry.linkname}"
                        archive.addfile(entry, source)
        context.seek(0)

    def _follow(self, output: str, recent: deque[str]) -> None:
        """Report the slow steps, and keep the last lines of the current one."""
        for line in map(str.strip, output.splitlines()):
            if step := _STEP.match(line):
                recent.clear()
                if step[2].startswith(("FROM ", "COPY ")):
                    self._progress(f"image step {step[1]} : {step[2]}")
            if line and not line.startswith(("-->", "--->", "Removing ")):
                recent.append(f"  {line[:200]}")

    def _failure(self, cause: str, recent: Iterable[str], login_failure: str | None) -> HarnessError:
        remedy = advice(
            f"Check that Docker has disk space and can get {self._base}, "
            f"or name another Debian 12 image in {BASE_VARIABLE}"
        )
        return HarnessError("\n".join(filter(None, [cause.strip()[:600], *recent, login_failure, remedy])))
