"""Odd paths, no network, a read-only home, a damaged cache and a full disk."""

import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_diagbench.backends.local.backend import install_tools
from pytest_diagbench.progress import silent
from tests.support.cases import ENGINES, blocked_case_files, write_files
from tests.support.runs import read_run

pytestmark = pytest.mark.heavy

PYTEST = (sys.executable, "-m", "pytest", "cases", "--agent=oracle", "--tier=none", "-v")


@pytest.fixture
def confined(bench):
    """A command's prefix, by which it sees the host with the given changes."""
    if not bench.backend.isolated:
        pytest.skip("this host can't run the sandbox")
    bubblewrap = install_tools(bench.cache, silent) / "bin" / "bwrap"
    return lambda *changes: [bubblewrap, "--dev-bind", "/", "/", *changes]


def run(command, folder, status=0):
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == status, done.stdout
    return done.stdout


def test_a_cache_in_an_odd_place_is_shared_mended_and_enough_without_the_network(
    tmp_path, confined, monkeypatch
):
    home = tmp_path / "Zoë's home" / ("a rather long name, " * 5 + "données")
    project, cache = home / ("très long " * 20) / "projet (1)", home / "caché"
    for engine in ENGINES:
        write_files(project / "cases" / f"siège {engine}", blocked_case_files(engine))
    monkeypatch.setenv("DIAGBENCH_CACHE", str(cache))
    monkeypatch.setenv("HOME", str(home))

    # Two runs begin together, and each entry is made once.
    with ThreadPoolExecutor(2) as pool:
        notices = "".join(pool.map(lambda out: run([*PYTEST, f"--diag-out={out}"], project), ["é 1", "é 2"]))
    assert [notices.count(once) for once in ("installing mysql", "template of siège postgres")] == [1, 1]

    # One byte of a template changes, a baseline is emptied, and a server's program is cut short.
    for template in cache.glob("templates/postgres-*.tar"):
        with template.open("r+b") as file:
            file.seek(template.stat().st_size // 2)
            file.write(b"\xa5")
    for baseline in cache.glob("baselines/*.json"):
        baseline.write_text("")
    next(cache.glob("servers/postgres-*/bin/postgres")).write_bytes(b"")
    notices = run([*PYTEST, "--diag-out=mended"], project)
    for notice in ("is damaged", "template of siège postgres", "baseline of siège mysql"):
        assert notice in notices

    # With all that it needs, a run takes no network, and writes nothing in the home.
    offline = confined("--unshare-net", "--ro-bind", home, home)
    notices = run([*offline, *PYTEST, f"--diag-out={tmp_path / 'out'}"], project)
    assert "(once)" not in notices
    assert read_run(tmp_path / "out")["summary"]["passed"] == 2


def test_a_read_only_home_with_no_cache_names_the_remedy(tmp_path, confined, monkeypatch):
    write_files(tmp_path / "cases" / "seat", blocked_case_files("postgres"))
    monkeypatch.delenv("DIAGBENCH_CACHE")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    home.mkdir()
    output = run([*confined("--ro-bind", home, home), *PYTEST], tmp_path, pytest.ExitCode.USAGE_ERROR)
    assert "Read-only file system. Set DIAGBENCH_CACHE" in output
    assert "Traceback" not in output


FILL_AFTER_ONE = """
import subprocess, pytest

@pytest.fixture(autouse=True)
def fill():
    yield
    subprocess.run("[ -e filled ] || { touch filled; cat /dev/zero >disk/ballast; }", shell=True)
"""


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_a_run_whose_disk_fills_stops_says_why_and_can_be_resumed(tmp_path, confined, workers):
    write_files(tmp_path / "cases" / "seat", blocked_case_files("postgres", task="rca"))
    (tmp_path / "conftest.py").write_text(FILL_AFTER_ONE)
    (disk := tmp_path / "disk").mkdir()
    first = shlex.join([*PYTEST, workers, "--diag-repeat=3", "--diag-out=disk/out"])
    script = f"{first}; echo status $?; rm disk/ballast; {first} --diag-resume && cp -r disk/out kept"
    output = run([*confined("--size", str(8 << 20), "--tmpfs", disk), "bash", "-c", script], tmp_path)
    assert "No space left on device. The episodes in it are safe" in output
    assert "status 3" in output
    assert "Traceback" not in output
    assert read_run(tmp_path / "kept")["summary"]["passed"] == 3
