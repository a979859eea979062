"""The connection to a Docker engine, and what its failures mean to a user."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from docker.auth import load_config
from docker.errors import APIError, DockerException
from testcontainers.core.docker_client import DockerClient, get_docker_host

from pytest_diagbench.backends.docker.address import DEFAULT_SOCKET, advice, advice_to_start
from pytest_diagbench.errors import HarnessError

PROBE_SECONDS = 5.0
_REQUEST_SECONDS = 300
# Docker gives the kernel's name for an architecture, and Podman gives Go's.
_SUBDIRS = {"x86_64": "linux-64", "amd64": "linux-64", "aarch64": "linux-aarch64", "arm64": "linux-aarch64"}
_LIMITS = {"CpuCfsQuota": "CPU", "MemoryLimit": "memory", "PidsLimit": "processes"}
_CONTROLLERS = {"CpuCfsQuota": "cpu", "MemoryLimit": "memory", "PidsLimit": "pids"}
_STOPPED = (FileNotFoundError, ConnectionRefusedError)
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
    """A connection to an engine, Docker or Podman, that can run and confine our containers."""

    def __init__(self) -> None:
        _require_readable_logins()
        address = get_docker_host() or f"unix://{DEFAULT_SOCKET}"
        try:
            self.testcontainers = DockerClient(timeout=PROBE_SECONDS)
            self.api = self.testcontainers.client.api
            self.api.timeout = _REQUEST_SECONDS
            facts = self.api.info()
            self.is_podman = "BuildahVersion" in facts
            if self.is_podman:
                facts |= self._podmans_limits()
        except (DockerException, OSError, ValueError) as error:
            root = _root_cause(error)
            cause, remedy = _UNREACHABLE.get(type(root), (str(root), "Check that `docker info` works"))
            remedy = advice_to_start(remedy) if isinstance(root, _STOPPED) else advice(remedy)
            raise HarnessError(f"no Docker engine at {address}: {cause}.\n{remedy}") from None
        require_supported(facts)
        self.cpus: int = facts["NCPU"]
        self.subdir = _SUBDIRS[facts["Architecture"]]
        """conda-forge's name for the engine's platform, which need not be this host's."""

    def _podmans_limits(self) -> dict[str, bool]:
        """Return what Podman can limit, by its own API. Its Docker API looks only for cgroup v1's files."""
        reply = self.api.get(f"{self.api.base_url}/v4.0.0/libpod/info", timeout=_REQUEST_SECONDS)
        reply.raise_for_status()
        host = reply.json()["host"]
        # Without root it needs both of these. It takes limits all the same, and ignores them.
        is_delegated = (host["cgroupVersion"], host["cgroupManager"]) == ("v2", "systemd")
        usable = host["cgroupControllers"] if is_delegated or not host["security"]["rootless"] else None
        return {key: controller in (usable or ()) for key, controller in _CONTROLLERS.items()}


def _require_readable_logins() -> None:
    """Refuse a config.json that the SDK would trip over, which would look like a missing engine."""
    try:
        load_config()
    except (DockerException, ValueError) as error:
        raise HarnessError(
            f"a login in Docker's config.json can't be read: {type(error).__name__}.\n"
            + advice("Remove it from `auths` in that file, which is in ~/.docker or DOCKER_CONFIG")
        ) from None


def require_supported(facts: Mapping[str, Any]) -> None:
    """Refuse an engine that, by its own account, can't run our images or can't confine them."""
    if facts["OSType"] != "linux" or facts["Architecture"] not in _SUBDIRS:
        raise HarnessError(
            f"the Docker engine runs {facts['OSType']} containers on {facts['Architecture']}.\n"
            + advice("Use one for Linux on x86-64 or Arm64")
        )
    if missing := [what for key, what in _LIMITS.items() if not facts.get(key)]:
        raise HarnessError(
            f"the Docker engine can't limit {' or '.join(missing)}.\n"
            + advice("If it is rootless, have systemd delegate those cgroup v2 controllers to it")
        )


@contextmanager
def docker_errors(purpose: str) -> Iterator[None]:
    """Turn a failure of the Docker SDK into a HarnessError that says "could not `purpose`"."""
    try:
        yield
    except (DockerException, OSError) as error:
        cause = error.explanation if isinstance(error, APIError) else _root_cause(error)
        raise HarnessError(
            f"Docker could not {purpose}: {cause}\n" + advice("Check that `docker info` works")
        ) from error


def _root_cause(error: BaseException) -> BaseException:
    """Return the error that the SDK, requests and urllib3 have each wrapped."""
    while type(error) not in _UNREACHABLE and (inner := error.__cause__ or error.__context__):
        error = inner
    return error
