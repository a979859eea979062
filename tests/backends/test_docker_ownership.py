"""What becomes of the containers of a run that dies."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest
from docker.errors import APIError

from pytest_diagbench.backends.docker import ownership
from pytest_diagbench.backends.docker.daemon import Daemon
from pytest_diagbench.backends.docker.images import Images
from pytest_diagbench.backends.local.backend import install_tools
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines import get_engine
from pytest_diagbench.progress import silent
from tests.support.docker_engine import backend_or_skip, docker_client
from tests.support.waiting import eventually

pytestmark = pytest.mark.heavy

HOLD_A_BOX = """
import sys
from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines import get_engine
from pytest_diagbench.progress import silent
box = choose_backend("docker", Cache.default(), silent, trusted=True).open(get_engine("postgres"))
print(box.container.id, flush=True)
for line in sys.stdin:
    print(box.run(line, box.layout.environment(), 60).output, end="", flush=True)
"""


@pytest.fixture
def client():
    return docker_client()


def exists(client, container):
    return bool(client.api.containers(all=True, filters={"id": container}))


@contextmanager
def another_run(*wrapper):
    command = [*wrapper, sys.executable, "-c", HOLD_A_BOX]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        container = run.stdout.readline().strip()
        assert container
        yield run, container


def test_the_container_of_a_killed_run_removes_itself(client):
    with another_run() as (run, container):
        assert exists(client, container)
        run.kill()
    eventually(lambda: not exists(client, container))


def test_the_next_run_sweeps_a_container_that_could_not_end_itself(client):
    with another_run() as (run, container):
        client.api.pause(container)
        run.kill()
    backend_or_skip("docker")
    eventually(lambda: not exists(client, container))


def test_a_live_run_is_spared_here_and_in_another_process_namespace(client):
    backend_or_skip("local")
    bubblewrap = install_tools(Cache.default(), silent) / "bin" / "bwrap"
    elsewhere = [bubblewrap, "--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc"]
    with another_run() as (near, ours), another_run(*elsewhere) as (far, theirs):
        assert len({client.containers.get(id).labels[ownership.PLACE] for id in (ours, theirs)}) == 2
        backend_or_skip("docker")
        for run in (near, far):
            print("echo alive", file=run.stdin, flush=True)
            assert run.stdout.readline() == "alive\n"


def test_another_hosts_container_is_swept_only_when_long_idle(client):
    image = Images(Daemon(), Cache.default(), silent).ensure(get_engine("postgres"))
    unused_pid = str(2**22 + 1)
    labels = {**ownership.labels(), ownership.PLACE: "another host", ownership.PID: unused_pid}
    container = client.containers.create(image, labels=labels, network="none", stdin_open=True)

    def abandoned_a_day_later():
        (listed,) = client.api.containers(all=True, filters={"id": container.id})
        return ownership.is_abandoned(listed, time.time() + 86400)

    try:
        backend_or_skip("docker")
        assert abandoned_a_day_later()
        container.start()
        backend_or_skip("docker")
        assert not abandoned_a_day_later()
    finally:
        with suppress(APIError):
            container.remove(force=True)
