"""The `local` backend: conda-forge's servers in a bubblewrap sandbox."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from pytest_diagbench.backends.box import SUPERVISOR_FILES, supervisor_command
from pytest_diagbench.backends.host_box import ChildTransport, HostBox
from pytest_diagbench.backends.install import SERVER_PREFIX, TOOLS_PREFIX, Target, install
from pytest_diagbench.backends.local.bubblewrap import REMEDY, host_bubblewraps
from pytest_diagbench.backends.local.confinement import Confinement
from pytest_diagbench.backends.protocol import Backend, Box
from pytest_diagbench.cache.store import INSTALLED_MARKER, Cache
from pytest_diagbench.cases.builds import OwnFiles
from pytest_diagbench.engines import NAMES, get_engine
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import Progress

# A Python of its own runs the supervisor, because the host's may hold the cases among its packages.
TOOLS = ("bubblewrap 0.11.*", "python 3.12.*", "psutil", "procps-ng")
ROOT = "/srv/db"
DISK_BYTES = 8 << 30
SCRATCH_BYTES = 512 << 20

# Programs and libraries only. /usr/local, /usr/src, /usr/share and /opt are where people keep projects.
_SYSTEM = [f"{top}/{name}" for top in ("/usr", "") for name in ("bin", "sbin", "lib", "lib64", "libexec")]
_SYSTEM_FILES = ("/etc/alternatives", "/etc/ld.so.cache", "/usr/share/zoneinfo", "/usr/share/perl")


class LocalBackend(Backend):
    """Runs each box in a bubblewrap sandbox."""

    name = "local"
    isolated = True

    def __init__(self, cache: Cache, progress: Progress) -> None:
        self._cache = cache
        self._progress = progress
        self._bubblewrap: str | None = None

    def probe(self) -> None:
        if sys.platform != "linux":
            raise HarnessError("the sandbox needs Linux. On this host, use the backend docker.")
        tools = self._tools()
        failures = []
        for bubblewrap in (str(tools / "bin" / "bwrap"), *host_bubblewraps()):
            try:
                self._start(bubblewrap, tools, get_engine(NAMES[0])).close()
            except (HarnessError, OSError) as error:
                failures.append(str(error))
            else:
                self._bubblewrap = bubblewrap
                return
        raise HarnessError(f"the sandbox can't start here: {failures[0]}\n{REMEDY}")

    def open(self, engine: Engine, disks: Mapping[str, int] = {}) -> Box:
        if self._bubblewrap is None:
            self.probe()
        assert self._bubblewrap
        own = engine.build.own
        prefix = own.prefix if own else install_server(self._cache, engine, self._progress)
        return self._start(self._bubblewrap, prefix, engine, disks)

    def _tools(self) -> Path:
        return install_tools(self._cache, self._progress)

    def _start(self, bubblewrap: str, prefix: Path, engine: Engine, disks: Mapping[str, int] = {}) -> Box:
        tools = self._tools()
        own = engine.build.own
        path = (
            f"{own.prefix if own else SERVER_PREFIX}/bin",
            f"{TOOLS_PREFIX}/bin",
            "/usr/bin",
            "/bin",
            "/usr/sbin",
            "/sbin",
        )
        confinement = Confinement()
        user = confinement.user
        uid, gid = (os.getuid(), os.getgid()) if user is None else (user, user)
        contents = {
            "/etc/passwd": f"db:x:{uid}:{gid}::{ROOT}/home:/bin/bash\n",
            "/etc/group": f"db:x:{gid}:\n",
            "/etc/hosts": "127.0.0.1 localhost db\n",
            **{f"/init/{name}": file.read_text(encoding="utf-8") for name, file in SUPERVISOR_FILES.items()},
        }
        command = [
            bubblewrap,
            *_isolation(as_root=user is not None),
            *_system_mounts(),
            *_installed(tools, TOOLS_PREFIX),
        ]
        command += _own_mounts(own) if own else _installed(prefix, SERVER_PREFIX)
        for folder, size in disks.items():
            command += ["--size", str(size), "--perms", "0700", "--tmpfs", f"{ROOT}/{folder}"]
        with ExitStack() as stack:
            files = []
            for target, text in contents.items():
                # Not os.memfd_create, which conda's builds of Python lack.
                file = stack.enter_context(tempfile.TemporaryFile())
                file.write(text.encode())
                file.seek(0)
                files.append(file.fileno())
                command += ["--perms", "0444", "--ro-bind-data", str(file.fileno()), target]
            command += ["--remount-ro", "/", f"{TOOLS_PREFIX}/bin/python", "-I", "-B", "/init"]
            try:
                transport = ChildTransport(command, files, confinement.release)
            except BaseException:
                confinement.release()
                raise
        layout = Layout(ROOT, path, private_network=True)
        return HostBox(transport, layout, engine, prefix, user=user, bounds=confinement.bounds)


def install_server(cache: Cache, engine: Engine, progress: Progress) -> Path:
    """Return the prefix that holds an engine's builds for the sandbox, installing it if need be."""
    return install(cache, engine.name, engine.packages, progress, Target(None, SERVER_PREFIX))


def install_tools(cache: Cache, progress: Progress) -> Path:
    """Return the prefix that holds bubblewrap and the supervisor's Python, installing it if need be."""
    return install(cache, "sandbox", TOOLS, progress, Target(None, TOOLS_PREFIX), finish=_write_bytecode)


def _write_bytecode(tools: Path) -> None:
    """Compile the supervisor's imports, which would take most of the time that a box needs to start.

    conda-forge's bytecode is out of date once installed, and the sandbox can't write any.
    """
    # With no input it exits after its imports.
    with suppress(OSError):  # The probe says why these builds can't run here.
        subprocess.run(supervisor_command(tools / "bin" / "python"), input=b"", capture_output=True)


def _isolation(as_root: bool) -> Iterator[str]:
    yield from ("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try")
    yield from ("--as-pid-1", "--hostname", "db", "--cap-drop", "ALL")
    if as_root:
        # In a user namespace, root would still be root to the host's files. The supervisor really drops.
        yield from ("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add", "CAP_CHOWN")
    else:
        yield "--unshare-user"


def _system_mounts() -> Iterator[str]:
    yield from ("--proc", "/proc", "--dev", "/dev")
    yield from ("--size", str(DISK_BYTES), "--perms", "0755", "--tmpfs", ROOT)
    for folder in ("/tmp", "/dev/shm"):
        yield from ("--size", str(SCRATCH_BYTES), "--perms", "1777", "--tmpfs", folder)
    for folder in ("/etc", "/opt", "/usr", "/usr/share"):
        yield from ("--perms", "0755", "--dir", folder)
    for system in map(Path, [*_SYSTEM, *_SYSTEM_FILES]):
        if system.is_symlink():
            yield from ("--symlink", str(system.readlink()), str(system))
        elif system.exists():
            yield from ("--ro-bind", str(system), str(system))
    # A distribution's Python keeps its packages, and so perhaps our cases, among the libraries.
    for packages in Path("/usr").glob("lib*/python*/*-packages"):
        if packages.resolve() == packages:
            yield from ("--tmpfs", str(packages), "--remount-ro", str(packages))


def _installed(prefix: Path, inside: str) -> Iterator[str]:
    yield from ("--ro-bind", str(prefix), inside)
    # The records of the installation name the host's folders.
    yield from ("--tmpfs", f"{inside}/conda-meta", "--remount-ro", f"{inside}/conda-meta")
    yield from ("--ro-bind", os.devnull, f"{inside}/{INSTALLED_MARKER}")


def _own_mounts(own: OwnFiles) -> Iterator[str]:
    """Mount what the user's build needs where the host has it, and no more of a prefix such as /usr/local."""
    mounted = list(map(Path, [*_SYSTEM, *_SYSTEM_FILES]))
    for path in (Path(os.path.normpath(path)) for path in own.paths):
        if not any(map(path.is_relative_to, mounted)):
            mounted.append(path)
            for parent in reversed(path.parents[:-1]):
                yield from ("--perms", "0755", "--dir", str(parent))
            yield from ("--ro-bind", str(path), str(path))
            for packages in path.glob("python*/*-packages"):
                yield from ("--tmpfs", str(packages), "--remount-ro", str(packages))
