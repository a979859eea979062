import os
import subprocess
import sys

import pytest

from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.backends.local.backend import install_tools
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.errors import UsageError
from pytest_diagbench.progress import silent
from tests.support.cases import blocked_case_files, write_files


@pytest.fixture
def without_namespaces(tmp_path):
    """Runs a module on a host that really denies new namespaces, as Ubuntu and plain containers do."""
    bubblewrap = install_tools(Cache.default(), silent) / "bin" / "bwrap"
    denying = [
        bubblewrap,
        "--unshare-user",
        "--disable-userns",
        "--uid",
        "1000",
        "--gid",
        "1000",
        "--dev-bind",
        "/",
        "/",
    ]
    if subprocess.run([*denying, "true"], capture_output=True).returncode:
        pytest.skip("this host can't make the namespace in which to deny others")
    write_files(tmp_path / "held_seat", blocked_case_files("postgres"))
    env = {**os.environ, "DOCKER_HOST": f"unix://{tmp_path}/no-engine"}
    return lambda *arguments: subprocess.run(
        [*denying, sys.executable, "-m", *arguments], cwd=tmp_path, env=env, capture_output=True, text=True
    )


@pytest.mark.heavy
def test_without_a_sandbox_auto_still_runs_an_agent_that_has_no_model(without_namespaces):
    run = without_namespaces("pytest", "held_seat", "--agent=oracle", "--tier=none")
    assert run.returncode == 0, run.stdout + run.stderr
    assert "backend process" in run.stdout
    assert "no sandbox can run here" in run.stderr


@pytest.mark.heavy
def test_without_a_sandbox_auto_stops_for_any_other_agent_and_names_the_remedies(
    without_namespaces, tmp_path
):
    run = without_namespaces("pytest", "held_seat", "--agent=artifacts:.")
    assert run.returncode == pytest.ExitCode.USAGE_ERROR
    assert "the sandbox can't start here: bwrap:" in run.stderr
    assert "--diag-backend=process" in run.stderr
    assert not (tmp_path / "reports").exists()


@pytest.mark.heavy
def test_doctor_names_the_remedy_for_a_backend_that_cannot_run(without_namespaces):
    run = without_namespaces("pytest_diagbench", "doctor")
    assert "NO  backend local" in run.stdout
    assert "allow user namespaces" in run.stdout
    assert "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict\n" in run.stdout
    assert "ok  mysql on process" in run.stdout
    assert run.returncode == 0


def test_an_unknown_backend_is_refused():
    with pytest.raises(UsageError, match="unknown backend podman"):
        choose_backend("podman", Cache.default(), silent, trusted=True)
