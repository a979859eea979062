"""Whether a Docker engine may be there, found out without the cost of importing its SDK."""

import json
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from pytest_diagbench.errors import HarnessError

DEFAULT_SOCKET = Path("/var/run/docker.sock")


def advice(remedy: str) -> str:
    """Return `remedy`, followed by what else this host could do."""
    if sys.platform == "linux":
        return f"{remedy}; or do without Docker: --diag-backend=local"
    return f"{remedy}. No other backend runs on this host."


def advice_to_start(remedy: str) -> str:
    """Return `advice` for an engine that isn't running, with the commands that start one on this host."""
    if sys.platform == "darwin":
        remedy += " (to start one: `open -a Docker`, `colima start` or `podman machine start`)"
    elif shutil.which("podman"):
        remedy += (
            " (for Podman: `systemctl --user start podman.socket`, "
            "and DOCKER_HOST=unix://$XDG_RUNTIME_DIR/podman/podman.sock)"
        )
    return advice(remedy)


def require_address() -> None:
    """Raise HarnessError if none of the places where Testcontainers looks names an engine."""
    if not (os.environ.get("DOCKER_HOST") or _has_context() or _has_property() or DEFAULT_SOCKET.exists()):
        raise HarnessError(
            f"no Docker engine: there is no DOCKER_HOST, no Docker context and no {DEFAULT_SOCKET}.\n"
            + advice_to_start("Install and start Docker, or set DOCKER_HOST")
        )


def _has_context() -> bool:
    context = os.environ.get("DOCKER_CONTEXT")
    with suppress(OSError, ValueError, AttributeError):
        folder = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker")
        context = context or json.loads((folder / "config.json").read_bytes()).get("currentContext")
    return bool(context) and context != "default"


def _has_property() -> bool:
    with suppress(OSError):
        return b"tc.host" in (Path.home() / ".testcontainers.properties").read_bytes()
    return False
