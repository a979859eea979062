"""Hosts on which no engine is of use. None of these tests needs one."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.backends.docker import address, daemon
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent


@pytest.fixture
def home(monkeypatch):
    """A short path, as a socket needs, on a host that has no trace of Docker."""
    for name in [name for name in os.environ if name.startswith("DOCKER_")]:
        monkeypatch.delenv(name)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        monkeypatch.setenv("HOME", folder)
        monkeypatch.setattr(address, "DEFAULT_SOCKET", Path(folder, "default.sock"))
        yield Path(folder)


@pytest.fixture
def engine_socket(home, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{home}/engine.sock")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{home}/engine.sock")
        yield listener


def complaint():
    with pytest.raises(HarnessError) as failure:
        choose_backend("docker", Cache.default(), silent, trusted=True)
    _, cause, remedy = str(failure.value).splitlines()
    assert "--diag-backend=local" in remedy
    return f"{cause} {remedy}"


def test_no_engine(home):
    assert "no Docker engine: there is no DOCKER_HOST" in complaint()
    assert "Install and start Docker" in complaint()


def test_an_address_with_no_socket(home, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{home}/gone.sock")
    assert f"at unix://{home}/gone.sock: there is no such socket. Start Docker" in complaint()


def test_a_stale_socket(engine_socket):
    engine_socket.close()
    assert "engine.sock: nothing listens there, so the address is stale. Start Docker again" in complaint()


def test_an_engine_that_never_answers(engine_socket, monkeypatch):
    engine_socket.listen()
    monkeypatch.setattr(daemon, "PROBE_SECONDS", 0.2)
    assert "it doesn't answer. Wait until Docker has started" in complaint()


def test_a_socket_that_is_not_ours_to_use(engine_socket, home):
    engine_socket.listen()
    (home / "engine.sock").chmod(0)
    script = "import os, pytest_diagbench.backends.docker.daemon as d\nos.geteuid() or os.setuid(65534)\nd.Daemon()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "you may not use its socket.\nJoin the group" in done.stderr


def test_an_address_that_makes_no_sense(home, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", "carrier-pigeon://loft")
    assert "no Docker engine at carrier-pigeon://loft: Invalid bind address" in complaint()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".docker/config.json", '{"currentContext": "desktop-linux"}'),
        (".testcontainers.properties", "tc.host=x"),
    ],
)
def test_a_context_or_a_testcontainers_property_counts_as_an_address(home, name, text):
    (home / ".docker").mkdir()
    (home / name).write_text("{}")
    with pytest.raises(HarnessError):
        address.require_address()
    (home / name).write_text(text)
    address.require_address()


@pytest.mark.heavy
def test_auto_passes_over_a_missing_engine_quietly_and_without_its_sdk(home):
    script = f"""
import pathlib, sys
from pytest_diagbench.backends import choice
from pytest_diagbench.backends.docker import address
address.DEFAULT_SOCKET = pathlib.Path({str(address.DEFAULT_SOCKET)!r})
backend = choice.choose_backend("auto", choice.Cache.default(), lambda notice: None, trusted=True)
print(backend.name == "docker", {{"docker", "testcontainers", "requests"}} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("False set()\n", "")


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"OSType": "windows"}, "runs windows containers"),
        ({"Architecture": "s390x"}, "on s390x"),
        ({"MemoryLimit": False, "PidsLimit": False}, "can't limit memory or processes"),
    ],
)
def test_an_engine_that_cannot_run_or_confine_our_containers_is_refused(facts, cause):
    fit = {
        "OSType": "linux",
        "Architecture": "aarch64",
        "CpuCfsQuota": True,
        "MemoryLimit": True,
        "PidsLimit": True,
    }
    daemon.require_supported(fit)
    with pytest.raises(HarnessError, match=cause):
        daemon.require_supported(fit | facts)


def test_ci_turns_a_skip_for_want_of_an_engine_into_a_failure(home, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{home}/gone.sock")
    test = "tests/backends/test_docker_ownership.py::test_the_container_of_a_killed_run_removes_itself"
    for options, status in (([], 0), (["-p", "tests.support.no_skips"], 1)):
        command = [sys.executable, "-m", "pytest", "-rs", "-p", "no:cacheprovider", *options, test]
        done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
        assert done.returncode == status, done.stdout
        assert "the docker backend can't run here: no Docker engine" in done.stdout
