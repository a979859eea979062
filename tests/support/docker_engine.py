"""Reaching the real engine that Docker tests need."""

import pytest

from pytest_diagbench.backends.choice import BACKENDS
from pytest_diagbench.backends.docker.daemon import Daemon
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent

# For a module whose tests want the `backend` and `templates` fixtures on Docker alone.
on_docker = pytest.mark.parametrize("backend", ["docker"], indirect=True)


def backend_or_skip(name):
    backend = BACKENDS[name](Cache.default(), silent)
    try:
        backend.probe()
    except HarnessError as error:
        pytest.skip(f"the {name} backend can't run here: {str(error).splitlines()[0]}")
    return backend


def docker_client():
    backend_or_skip("docker")
    return Daemon().testcontainers.client
