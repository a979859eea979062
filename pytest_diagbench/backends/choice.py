"""Choosing a backend by name."""

from collections.abc import Callable, Mapping, Sequence

from pytest_diagbench.backends.docker.backend import DockerBackend, refuse_own
from pytest_diagbench.backends.local.backend import LocalBackend
from pytest_diagbench.backends.process import ProcessBackend
from pytest_diagbench.backends.protocol import Backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.builds import Build
from pytest_diagbench.errors import HarnessError, UnwritableCache, UsageError
from pytest_diagbench.progress import Progress

# In the order in which `auto` tries them.
BACKENDS: Mapping[str, Callable[[Cache, Progress], Backend]] = {
    "docker": DockerBackend,
    "local": LocalBackend,
    "process": ProcessBackend,
}


def choose_backend(
    name: str, cache: Cache, progress: Progress, *, trusted: bool, builds: Sequence[Build] = ()
) -> Backend:
    """Return a backend that works on this host.

    `trusted` says that nothing a model wrote will run, so that `auto` may do without a sandbox. `builds` are
    the servers that were asked for.
    """
    if name != "auto" and name not in BACKENDS:
        raise UsageError(f"unknown backend {name}; choose from auto, {', '.join(BACKENDS)}")
    own = next((build for build in builds if build.own), None)
    if own and name == "docker":
        refuse_own(own)
    failures = []
    for candidate in BACKENDS if name == "auto" else [name]:
        if own and candidate == "docker":
            continue
        backend = BACKENDS[candidate](cache, progress)
        if name == "auto" and not (backend.isolated or trusted):
            continue
        try:
            backend.probe()
        except UnwritableCache:
            raise
        except HarnessError as error:
            failures.append(f"{candidate}: {error}")
        else:
            backend.is_fallback = name == "auto" and not backend.isolated
            if backend.is_fallback:
                progress("no sandbox can run here, so servers run without one; `diagbench doctor` says why")
            return backend
    raise HarnessError("no backend can run this.\n" + "\n".join(failures))
