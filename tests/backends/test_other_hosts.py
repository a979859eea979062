"""macOS and Ubuntu 24.04, as far as their differences can be brought about on any Linux."""

import errno
import os
import socket
import sys
from pathlib import Path

import psutil
import pytest

from pytest_diagbench.agents.external import sandbox, subprocess_runner
from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.backends.docker import address
from pytest_diagbench.backends.local.bubblewrap import LOAD_APPARMOR_PROFILE, host_bubblewraps
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent
from tests.support.waiting import eventually

AS_ON_MACOS = "import ctypes, sys, psutil; sys.platform = 'darwin'; ctypes.CDLL = lambda name: object(); "


def program(path):
    path.parent.mkdir(exist_ok=True)
    path.touch(0o755)
    return str(path.resolve())


def test_on_macos_a_command_runs_and_its_orphans_are_ended_without_prctl(tmp_path, monkeypatch):
    launch = subprocess_runner._LAUNCH.replace("runpy.run_path", f"{AS_ON_MACOS}runpy.run_path")
    monkeypatch.setattr(subprocess_runner, "_LAUNCH", launch)
    code = "import subprocess as s; print(s.Popen(['sleep', '600'], start_new_session=True).pid); exit(3)"
    command, env = [sys.executable, "-c", code], {"PATH": os.defpath}
    with subprocess_runner.start_agent_process(command, env, "", tmp_path, tmp_path / "scratch") as agent:
        eventually(lambda: agent.status is not None)
        assert agent.status == 3
        orphan = psutil.Process(int(agent.output))

    def has_ended():
        try:
            return orphan.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(has_ended)


def test_on_macos_a_reaper_that_has_gone_can_still_be_ended(monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOTCONN, "Socket is not connected")

    reaper = subprocess_runner.Reaper()
    reaper.process.kill()
    monkeypatch.setattr(socket.socket, "shutdown", refuse)
    reaper.end()
    reaper.release()


def test_on_macos_a_command_is_marked_unconfined_and_no_linux_build_is_fetched(tmp_path, monkeypatch):
    monkeypatch.delenv(sandbox.OPT_OUT, raising=False)
    monkeypatch.setattr(sandbox, "install_tools", lambda *arguments: pytest.fail("fetched"))
    monkeypatch.setattr(sandbox, "host_bubblewraps", lambda: ["true"])
    monkeypatch.setattr(sys, "platform", "darwin")
    confinement = sandbox.CommandSandbox(tmp_path, [])
    assert (confinement.prefix(None), confinement.gap) == ([], "bubblewrap can't run on this host")


@pytest.mark.parametrize("has_address", [False, True])
def test_on_macos_a_stopped_engine_gets_advice_that_works_there(tmp_path, monkeypatch, has_address):
    import pytest_diagbench.backends.docker.daemon  # noqa: F401  Its SDK looks at the platform as it loads.

    for name in [name for name in os.environ if name.startswith("DOCKER_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(address, "DEFAULT_SOCKET", tmp_path / "gone.sock")
    if has_address:
        monkeypatch.setenv("DOCKER_HOST", f"unix:///tmp/diagbench-gone-{os.getpid()}.sock")
    monkeypatch.setattr("requests.utils.proxy_bypass", lambda host: True)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(HarnessError) as failure:
        choose_backend("auto", Cache(tmp_path), silent, trusted=True)
    assert "`open -a Docker`" in str(failure.value)
    assert str(failure.value).count("use the backend docker") == 2
    assert "--diag-backend=" not in str(failure.value)


def test_a_host_with_podman_is_told_how_to_reach_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "podman" not in address.advice_to_start("Start Docker")
    program(tmp_path / "podman")
    assert "podman.socket" in address.advice_to_start("Start Docker")


def test_the_distributions_bubblewrap_is_tried_even_if_another_comes_first(tmp_path, monkeypatch):
    both = [program(tmp_path / folder / "bwrap") for folder in ("conda", "system")]
    monkeypatch.setattr(os, "defpath", str(tmp_path / "system"))
    for path, expected in (("conda", both), ("system", both[1:])):
        monkeypatch.setenv("PATH", str(tmp_path / path))
        assert host_bubblewraps() == expected


@pytest.mark.parametrize("page", ["docs/reference/backends.md", "docs/examples/benchmark.yml"])
def test_the_manual_and_the_workflow_load_the_profile_as_the_remedy_says(page):
    lines = [line.strip() for line in (Path(__file__).parents[2] / page).read_text().splitlines()]
    assert "\n".join(LOAD_APPARMOR_PROFILE) in "\n".join(lines)
