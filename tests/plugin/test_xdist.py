"""Workers that share no folder with the controller, which has no usable cache and so no backend."""

import os
import re
import subprocess
import sys

import pytest

from pytest_diagbench.cli.main import main
from tests.conftest import CACHE
from tests.support.outages import make_outage
from tests.support.runs import read_run
from tests.support.sshd import loopback_sshd
from tests.support.tuning import make_tuning

WORKING_CACHE = f"env:DIAGBENCH_CACHE={CACHE.root}"


@pytest.fixture
def controller(project, monkeypatch):
    (project.path / "file").touch()
    monkeypatch.setenv("DIAGBENCH_CACHE", str(project.path / "file" / "cache"))
    project.makeini("[pytest]\ndiag_agent = oracle\ndiag_tier = partial\ndiag_max_steps = 7")
    return project


@pytest.fixture
def far(tmp_path_factory):
    return tmp_path_factory.mktemp("far")


@pytest.fixture
def socket(far):
    command = [sys.executable, "-u", "-m", "execnet.script.socketserver", "127.0.0.1:0"]
    env = {"PATH": os.environ["PATH"]}
    with subprocess.Popen(command, cwd=far, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = next(found[1] for line in server.stdout if (found := re.search(r"1', (\d+)\)", line)))
            yield f"socket=127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture
def ssh(tmp_path_factory):
    with loopback_sshd(tmp_path_factory.mktemp("sshd")) as config:
        yield f"ssh=worker//ssh_config={config}//python={sys.executable}"


@pytest.mark.parametrize("way", ["socket", "ssh"])
@pytest.mark.heavy
def test_results_and_files_come_back_through_reports(controller, far, request, way):
    worker = f"--tx={request.getfixturevalue(way)}//chdir={far}//{WORKING_CACHE}"
    result = controller.runpytest_subprocess("samples/postgres/ddl_lock_queue", "-d", worker, timeout=600)
    result.assert_outcomes(passed=1)
    run = read_run(controller.path)
    (episode,) = run["episodes"]
    assert (episode["id"], run["manifest"]["planned"]) == ("ddl_lock_queue-oracle-partial", 1)
    assert run["manifest"]["options"]["backend"] == "auto"
    assert episode["backend"] in ("docker", "local", "process")
    (folder,) = controller.path.glob(f"reports/*/{episode['folder']}")
    assert " 7 " in (folder / "prompt.md").read_text()
    assert list(folder.glob("telemetry/*"))
    assert not (far / "reports").exists()


@pytest.mark.heavy
def test_two_workers_in_their_own_folders_agree_on_cases_that_were_sent_to_them(controller, far):
    workers = [f"--tx=popen//chdir={far / name}//{WORKING_CACHE}" for name in ("one", "two")]
    cases = (controller.path / "cases" / "lost_index", "--rsyncdir=cases", "--diag-repeat=2", "--tier=none")
    controller.runpytest(*cases, "-d", *workers).assert_outcomes(passed=2)


@pytest.mark.heavy
def test_shards_on_a_remote_worker_carry_an_outage_and_a_case_of_tuning(controller, far):
    team = controller.path / "team"
    make_outage(team, "postgres"), make_tuning(team, "postgres")
    worker = ("--rsyncdir=team", "-d", f"--tx=popen//chdir={far}//{WORKING_CACHE}")
    for shard in "12":
        options = ("--tier=none", f"--diag-shard={shard}/2", f"--diag-out=runs/{shard}")
        controller.runpytest(team, *options, *worker).assert_outcomes(passed=1)
    assert main(["merge", "runs/1", "runs/2", "-o", "merged"]) == 0
    episodes = read_run(controller.path / "merged")["episodes"]
    assert {(one["task"], one["passed"]) for one in episodes} == {("repair", True), ("tune", True)}


def test_with_workers_on_this_machine_a_missing_backend_stops_the_run_at_once(controller):
    result = controller.runpytest("cases", "-n1", "--diag-backend=local")
    assert result.ret == pytest.ExitCode.USAGE_ERROR


def test_a_worker_of_another_version_is_refused(controller, far):
    controller.makeconftest(
        "import pytest\n@pytest.hookimpl(trylast=True)\n"
        "def pytest_configure_node(node): node.workerinput['diagbench_version'] = '0.0.1'"
    )
    result = controller.runpytest_subprocess("-d", f"--tx=popen//chdir={far}", "--max-worker-restart=0")
    assert result.ret != pytest.ExitCode.OK
    assert "install the same version on both" in result.stdout.str() + result.stderr.str()


def test_workers_on_this_machine_use_the_backend_that_the_controller_chose(project, bench, monkeypatch):
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    project.makeconftest(
        "import os\nfrom pytest_diagbench.backends.choice import BACKENDS\n"
        "if 'PYTEST_XDIST_WORKER' in os.environ: BACKENDS['local'] = BACKENDS.pop('local')"
    )
    project.runpytest_subprocess("cases/held_seat", "--agent=oracle", "--tier=none", "-n1").assert_outcomes(
        passed=1
    )
    run = read_run(project.path)
    assert run["episodes"][0]["backend"] == run["manifest"]["options"]["backend"] == bench.backend.name


@pytest.mark.heavy
def test_a_worker_keeps_no_transcript_that_it_has_sent(project):
    project.makeconftest("""
        from pathlib import Path

        reports = []

        def pytest_runtest_logreport(report):
            reports.append((hasattr(report, "diagbench"), report))

        def pytest_sessionfinish(session):
            if hasattr(session.config, "workerinput"):
                kept = [hasattr(report, "diagbench") for had_one, report in reports if had_one]
                Path("kept").write_text(repr(kept))
    """)
    run = ("cases/lost_index", "--agent=oracle", "--tier=none", "-n1")
    project.runpytest(*run).assert_outcomes(passed=1)
    assert (project.path / "kept").read_text() == "[False]"
    assert [episode["status"] for episode in read_run(project.path)["episodes"]] == ["scored"]
