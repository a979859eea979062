"""A first run by an ordinary user: an empty cache, no system tools beyond the basics, and two workers that race."""

import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import pytest_diagbench
from pytest_diagbench.backends.local.backend import install_tools
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.progress import silent
from tests.support.cases import ENGINES, blocked_case_files, write_files

pytestmark = pytest.mark.heavy

USER = 65534
DROP = "import os, sys; os.setgroups([]); os.setgid({0}); os.setuid({0}); os.execv(sys.executable, [sys.executable, *sys.argv[1:]])"


def python_of_an_ordinary_user(user=USER):
    """Under root, Python and the checkout may lie in root's home, so a private mount opens the way to them."""
    if os.geteuid() != 0:
        return [sys.executable]
    needed = [
        Path(path).resolve()
        for path in (sys.base_prefix, sys.prefix, Path(pytest_diagbench.__file__).parents[1])
    ]
    closed = {
        parent for path in needed for parent in path.parents if not parent.stat().st_mode & stat.S_IXOTH
    }
    command = [install_tools(Cache.default(), silent) / "bin" / "bwrap", "--dev-bind", "/", "/"]
    for folder in sorted(closed):
        command += ["--tmpfs", folder]
    for path in sorted(path for path in needed if closed & set(path.parents)):
        for parent in reversed(path.parents[:-1]):
            command += ["--perms", "0755", "--dir", parent]
        command += ["--ro-bind", path, path]
    return [*command, sys.executable, "-c", DROP.format(user)]


@pytest.fixture
def home():
    folder = Path(tempfile.mkdtemp(dir="/tmp"))
    if os.geteuid() == 0:
        os.chown(folder, USER, USER)
    yield folder
    shutil.rmtree(folder)


def test_an_ordinary_user_installs_and_builds_everything_once(home, bench):
    if not bench.backend.isolated:
        pytest.skip("this host can't run the sandbox")
    for engine in ENGINES:
        write_files(home / "cases" / f"seat_{engine}", blocked_case_files(engine))
    passed_on = {name: text for name, text in os.environ.items() if "SSL" in name or "proxy" in name.lower()}
    env = {**passed_on, "HOME": str(home), "PATH": "/nonexistent:/bin"}

    def run(backend):
        arguments = [
            "cases",
            "--agent=oracle",
            "--tier=none",
            "--tier=partial",
            "-n2",
            "-v",
            f"--diag-backend={backend}",
        ]
        command = [*python_of_an_ordinary_user(), "-m", "pytest", *arguments, f"--diag-out={backend}"]
        done = subprocess.run(command, cwd=home, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert json.loads((home / backend / "evaluation_result.json").read_text())["summary"]["passed"] == 4
        return done.stderr

    notices = run("process")
    for once in (
        "installing postgresql",
        "installing mysql-server",
        "initializing MySQL",
        "template of seat_mysql",
    ):
        assert notices.count(once) == 1
    assert "downloaded" in notices
    assert (home / "process").stat().st_uid != 0
    assert "template" not in run("local")
    (python,) = home.glob(".cache/*/servers/sandbox-*/bin/python")
    imports = subprocess.run([python, "-IBv", "-c", "import ctypes, socket"], capture_output=True, text=True)
    assert "socket.cpython" in imports.stderr and "stale" not in imports.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become a user who has no name")
def test_a_user_who_has_no_name_is_told_what_to_do(bench):
    if not bench.backend.isolated:
        pytest.skip("this host can't run the sandbox")
    command = [*python_of_an_ordinary_user(54321), "-m", "pytest_diagbench", "check", "--backend=process"]
    done = subprocess.run(command, cwd="/", env={"HOME": "/tmp"}, capture_output=True, text=True)
    assert "user 54321, who has no name" in done.stderr
