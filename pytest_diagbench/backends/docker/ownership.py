"""Whose a container is, and sweeping away those of runs that have died.

A running container ends itself when its run hangs up. What is left to sweep is one that was never started,
one that is paused, and one whose engine missed the hang-up.
"""

import os
import socket
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from docker.errors import APIError

from pytest_diagbench.backends.docker.daemon import Daemon, docker_errors
from pytest_diagbench.cache.store import content_hash

LABEL = "pytest-diagbench"
PLACE, PID = f"{LABEL}.place", f"{LABEL}.pid"
# Far longer than from creating a container to starting it, even between two clocks that disagree.
_ABANDONED_SECONDS = 3600
# Docker's states, then Podman's own.
_IDLE = ("created", "exited", "dead", "configured", "initialized", "stopped")


def labels() -> dict[str, str]:
    """Return the labels that mark a container as this process's."""
    return {LABEL: "server", PLACE: _place(), PID: str(os.getpid())}


def sweep(daemon: Daemon) -> None:
    """Remove the containers of runs that have died."""
    with docker_errors("list containers"):
        for container in daemon.api.containers(all=True, filters={"label": f"{LABEL}=server"}):
            if is_abandoned(container, time.time()):
                with suppress(APIError):  # Another run is sweeping too.
                    daemon.api.remove_container(container["Id"], force=True)


def is_abandoned(container: Mapping[str, Any], now: float) -> bool:
    """Return whether a container's run has died.

    In doubt it has not: a process id from another host or namespace says nothing here.
    """
    pid = container["Labels"].get(PID, "")
    if container["Labels"].get(PLACE) == _place() and pid.isdecimal():
        return not psutil.pid_exists(int(pid))
    is_idle = container["State"] in _IDLE
    return is_idle and now - container["Created"] > _ABANDONED_SECONDS


def _place() -> str:
    """Return a key that two processes share only if a process id means the same to both."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii")
        return content_hash(socket.gethostname(), boot, Path("/proc/self/ns/pid").readlink())
    except OSError:
        return content_hash(socket.gethostname(), uuid.getnode())
