"""The connection to a Docker engine, and what its failures mean to a user."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from docker.errors import APIError, DockerException
from testcontainers.core.docker_client import DockerClient, get_docker_host

from pytest_diagbench.backends.docker.address import DEFAULT_SOCKET, WITHOUT_DOCKER
from pytest_diagbench.errors import HarnessError

PROBE_SECONDS = 5.0
_REQUEST_SECONDS = 300
_SUBDIRS = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}
_LIMITS = {"CpuCfsQuota": "CPU", "MemoryLimit": "memory", "PidsLimit": "processes"}
_UNREACHABLE: Mapping[type[BaseException], tuple[str, str]] = {
    FileNotFoundError: (
        "there is no such socket",
        "Start Docker, or correct DOCKER_HOST or the Docker context",
    ),
    ConnectionRefusedError: (
        "nothing listens there, so the address is stale",
        "Start Docker again, or correct DOCKER_HOST or the Docker context",
    ),
    PermissionError: ("you may not use its socket", "Join the group that owns the socket and log in again"),
    TimeoutError: ("it doesn't answer", "Wait until Docker has started, or restart it"),
}


class Daemon:
    """A connection to a Docker engine that can run and confine our containers."""

    def __init__(self) -> None:
        address = get_docker_host() or f"unix://{DEFAULT_SOCKET}"
        try:
            self.testcontainers = DockerClient(timeout=PROBE_SECONDS)
            self.api = self.testcontainers.client.api
            self.api.timeout = _REQUEST_SECONDS
            facts = self.api.info()
        except (DockerException, OSError, ValueError) as error:
            root = _root_cause(error)
            cause, remedy = _UNREACHABLE.get(type(root), (str(root), "Check that `docker info` works"))
            raise HarnessError(
                f"no Docker engine at {address}: {cause}.\n{remedy}; {WITHOUT_DOCKER}"
            ) from None
        require_supported(facts)
        self.cpus: int = facts["NCPU"]
        self.subdir = _SUBDIRS[facts["Architecture"]]
        """conda-forge's name for the engine's platform, which need not be this host's."""


def require_supported(facts: Mapping[str, Any]) -> None:
    """Refuse an engine that, by its own account, can't run our images or can't confine them."""
    if facts["OSType"] != "linux" or facts["Architecture"] not in _SUBDIRS:
        raise HarnessError(
            f"the Docker engine runs {facts['OSType']} containers on {facts['Architecture']}.\n"
            f"Use one for Linux on {' or '.join(_SUBDIRS)}; {WITHOUT_DOCKER}"
        )
    if missing := [what for key, what in _LIMITS.items() if not facts.get(key)]:
        raise HarnessError(
            f"the Docker engine can't limit {' or '.join(missing)}.\n"
            f"If it is rootless, delegate those cgroup v2 controllers to it; {WITHOUT_DOCKER}"
        )


@contextmanager
def docker_errors(purpose: str) -> Iterator[None]:
    """Turn a failure of the Docker SDK into a HarnessError that says "could not `purpose`"."""
    try:
        yield
    except (DockerException, OSError) as error:
        cause = error.explanation if isinstance(error, APIError) else _root_cause(error)
        raise HarnessError(
            f"Docker could not {purpose}: {cause}\nCheck that `docker info` works; {WITHOUT_DOCKER}"
        ) from error


def _root_cause(error: BaseException) -> BaseException:
    """Return the error that the SDK, requests and urllib3 have each wrapped."""
    while type(error) not in _UNREACHABLE and (inner := error.__cause__ or error.__context__):
        error = inner
    return error
