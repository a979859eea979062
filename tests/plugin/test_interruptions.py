"""A run is stopped in one phase after another, resumed each time, and in the end is whole."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.engines import get_engine
from tests.support.cases import slow_case_files, write_files
from tests.support.runs import read_run
from tests.support.waiting import eventually

pytestmark = pytest.mark.heavy

# Each phase is held open after the real call that is named here, while its server still runs.
PHASES = {
    "template": "backends.box:SupervisedBox.pack",
    "baseline": "episode.baseline:measure_workload",
    "fault": "workload.background:Traffic.start",
    "agent": "episode.lifecycle:call_agent",
    "replay": "episode.lifecycle:gather_evidence",
}
CONFTEST = """
import os, pkgutil, signal, time
from pathlib import Path

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job inherits it as ignored.
if held := os.environ.get("HELD"):
    module, _, path = f"pytest_diagbench.{held}".partition(":")
    inner, _, name = path.rpartition(".")
    owner = pkgutil.resolve_name(f"{module}:{inner}")
    real = getattr(owner, name)

    def hold(*arguments):
        real(*arguments)
        Path("pid").write_text(str(os.getpid()))
        Path("pid").rename("holder")
        time.sleep(600)

    setattr(owner, name, hold)
"""
RUN = ("cases", "--agent=oracle", "--tier=none", "--diag-out=out")
BLOWS = (signal.SIGINT, signal.SIGTERM, signal.SIGKILL)


@contextmanager
def started(*arguments, **options):
    command = [sys.executable, "-m", "pytest", *RUN, *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True, **options) as run:
        try:
            yield run
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def strike(run, pid, blow):
    family = psutil.Process(run.pid).children(recursive=True)
    os.kill(pid, blow)
    assert run.wait(120) != 0
    eventually(lambda: all(map(has_ended, family)))
    return family


def finish(pytester, *arguments):
    pytester.runpytest_subprocess(*RUN, *arguments).assert_outcomes(passed=1)
    run = read_run(pytester.path / "out")
    assert [episode["status"] for episode in run["episodes"]] == ["scored"]
    assert run["manifest"]["finished"]


@pytest.mark.parametrize(
    ("victim", "blow", "phases"),
    [
        # Ctrl-C unwinds each phase, and a kill leaves each as it stood. The other blows end in one of those.
        ("alone", signal.SIGINT, PHASES),
        ("alone", signal.SIGKILL, ["template", "baseline"]),
        ("worker", signal.SIGKILL, ["fault", "agent", "replay"]),
        ("controller", signal.SIGTERM, ["agent"]),
        ("controller", signal.SIGKILL, ["agent"]),
    ],
    ids=["Ctrl-C", "killed as it builds", "worker killed", "controller terminated", "controller killed"],
)
def test_a_blow_in_any_phase_leaves_nothing_in_the_way(pytester, bench, victim, blow, phases):
    files = slow_case_files("postgres")
    files["setup.sql"] += f"-- {os.urandom(8).hex()}, so that no earlier run has cached its template\n"
    case = load_case(write_files(pytester.path / "cases" / "lost_index", files))
    bench.templates.empty_template(get_engine("postgres"))
    template = bench.cache.root / "templates" / f"postgres-{bench.templates.key(case)}.tar"
    if victim == "worker":  # One that is killed as it builds has no item yet, and is only replaced.
        bench.baseline(case)
    pytester.makeconftest(CONFTEST)
    holder, resume = pytester.path / "holder", []
    for phase in phases:
        workers = "-n0" if victim == "alone" else "-n1"
        with started(workers, *resume, env=os.environ | {"HELD": PHASES[phase]}) as run:
            eventually(lambda: holder.exists() or run.poll() is not None, 300)
            family = strike(run, run.pid if victim == "controller" else int(holder.read_text()), blow)
        assert len(family) > 1
        assert template.exists() == (phase != "template")
        holder.unlink()
        resume = ["--diag-resume"]
    finish(pytester, *resume)
    assert not list(template.parent.glob(f"{template.name}.partial"))
    template.unlink()


def test_a_blow_in_the_middle_of_a_download_leaves_nothing_in_the_way(pytester, bench, monkeypatch):
    if not bench.backend.isolated:
        pytest.skip("this host can't run the sandbox")
    write_files(pytester.path / "cases" / "lost_index", slow_case_files("postgres"))
    pytester.makeconftest(CONFTEST)
    cache = Cache(pytester.path / "cache")
    monkeypatch.setenv("DIAGBENCH_CACHE", str(cache.root))
    for blow in BLOWS:
        shutil.rmtree(cache.root / "downloads" / "packages", ignore_errors=True)
        with started("--diag-backend=local", stderr=subprocess.PIPE, text=True) as run:
            assert any("downloaded" in line for line in run.stderr)
            strike(run, run.pid, blow)
        assert not list(cache.root.glob("servers/*/.complete"))
    finish(pytester, "--diag-backend=local")
