import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

import pytest

from tests.support.cases import slow_case_files, write_files
from tests.support.endpoint import Endpoint, Fault, HttpError, in_order
from tests.support.paid import RIGHT, WRONG, paid_run
from tests.support.runs import episodes_of, read_run
from tests.support.stored_runs import contents

pytestmark = pytest.mark.heavy

CHEAP = ("cases/lost_index", "--agent=oracle", "--diag-out=out")


@pytest.mark.parametrize(("blow", "workers"), [(signal.SIGTERM, "-n0"), (signal.SIGKILL, "-n1")])
def test_a_stopped_run_is_finished_without_paying_for_an_episode_twice(project, blow, workers):
    reached = threading.Event()

    def hang(request):
        reached.set()
        return Fault("hang")

    with Endpoint(in_order(WRONG, RIGHT, hang, RIGHT)) as endpoint:
        arguments = [*paid_run(project, endpoint, 4), workers]
        command = [sys.executable, "-m", "pytest", *arguments, "--junitxml=first.xml"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as first:
            try:
                assert reached.wait(300)
                rival = project.runpytest(*arguments, "--diag-resume")
            finally:
                os.killpg(first.pid, blow)
        if blow != signal.SIGKILL:
            assert first.returncode == pytest.ExitCode.INTERRUPTED
            assert len(ElementTree.parse(project.path / "first.xml").findall(".//testcase[@name]")) == 2
            assert (project.path / "out" / "index.html").exists()
        assert "is still going" in rival.stderr.str()
        result = project.runpytest(*arguments, "--diag-resume", "--junitxml=j.xml")
    assert len(endpoint.requests) == 5
    # The failure from before still counts, and still says why.
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(["the diagnosis scored 0.0 out of 10*", "  rerun *"])
    run = read_run(project.path / "out")
    assert (run["summary"]["scored"], run["summary"]["cost"], bool(run["manifest"]["finished"])) == (
        4,
        4,
        True,
    )
    scores = ElementTree.parse(project.path / "j.xml").findall(".//property[@name='score']")
    assert [score.get("value") for score in scores] == ["0.0", "1.0", "1.0", "1.0"]


def test_errors_are_retried_and_their_folders_kept(project):
    with Endpoint(in_order(RIGHT, HttpError(400, "not now"), RIGHT)) as endpoint:
        arguments = paid_run(project, endpoint, 2)
        project.runpytest(*arguments).assert_outcomes(passed=1, errors=1)
        plan = project.runpytest(*arguments, "--diag-resume", "--diag-dry-run")
        plan.stdout.re_match_lines([r"react openai/a full +1 +1"])
        result = project.runpytest(*arguments, "--diag-resume", "--diag-fail-under=1")
    assert (result.ret, len(endpoint.requests), len(episodes_of(project.path / "out"))) == (0, 3, 2)
    (kept,) = project.path.glob("out/retried/*/score_detail.json")
    assert "not now" in kept.read_text()


def test_a_crashed_workers_episode_is_an_error_and_is_retried(project):
    project.makeconftest("import os, pytest\n@pytest.fixture\ndef diag_agent(): os._exit(1)")
    project.runpytest(*CHEAP, "-n1")
    (episode,) = read_run(project.path)["episodes"]
    assert (episode["id"], episode["status"], episode["score"]) == ("lost_index-oracle-full", "error", None)
    project.makeconftest("")
    project.runpytest(*CHEAP, "-n1", "--diag-resume").assert_outcomes(passed=1)
    assert [episode["status"] for episode in read_run(project.path)["episodes"]] == ["scored"]


def test_a_worker_that_dies_after_its_episode_adds_no_second_record(project):
    project.makeconftest("import os, pytest\n@pytest.fixture(autouse=True)\ndef end(): yield; os._exit(1)")
    project.runpytest(*CHEAP, "-n1")
    assert [episode["status"] for episode in read_run(project.path)["episodes"]] == ["scored"]


def test_a_mended_case_is_retried(project):
    write_files(project.path / "cases" / "lost_index", slow_case_files("postgres", tiket="x"))
    project.runpytest(*CHEAP).assert_outcomes(errors=1)
    write_files(
        project.path / "cases" / "lost_index", slow_case_files("postgres", task="rca", difficulty="hard")
    )
    project.runpytest(*CHEAP, "--diag-resume").assert_outcomes(passed=1)


@pytest.fixture
def out(project):
    project.runpytest(*CHEAP).assert_outcomes(passed=1)
    return project.path / "out"


def refusal(project, out, *arguments):
    before = contents(out)
    result = project.runpytest(*arguments, "--diag-resume")
    assert (result.ret, contents(out)) == (pytest.ExitCode.USAGE_ERROR, before)
    return result.stderr.str()


def test_an_episode_that_the_index_lacks_is_not_run_again(project, out):
    (out / "evaluation_result.json").write_text(json.dumps(read_run(out) | {"episodes": []}))
    project.makeconftest("import pytest\n@pytest.fixture\ndef diag_agent(): raise AssertionError")
    project.runpytest(*CHEAP, "--diag-resume").assert_outcomes(passed=1)
    assert list(episodes_of(out)) == ["lost_index-oracle-full"]


def test_a_changed_option_or_case_is_refused_by_name(project, out):
    changes = ["--diag-max-steps=5", "--agent=noop", "--diag-shard=1/2", "-k", "lost"]
    write_files(project.path, {"cases/lost_index/workload.sql": "SELECT 1;"})
    said = refusal(project, out, *CHEAP, *changes)
    for expected in (
        "--diag-max-steps was 20, and is now 5",
        "--agent was oracle, and is now noop, oracle",
        "--diag-shard was not set, and is now 1/2",
        "-k was not set, and is now lost",
        "the case lost_index has changed",
    ):
        assert expected in said
    assert "the path was cases/lost_index, and is now not set" in refusal(
        project, out, *CHEAP[1:], "--diag-task=rca"
    )


def test_a_folder_that_is_no_whole_run_is_refused_and_left_as_it_is(project, out):
    index, run = out / "evaluation_result.json", read_run(out)
    assert "add --diag-out=DIR" in refusal(project, out, *CHEAP[:2])
    assert "holds no run" in refusal(project, out, *CHEAP, "--diag-out=misspelt")
    assert not (project.path / "misspelt").exists()
    shutil.rmtree(out / "lost_index-oracle-full")
    assert "has lost the folder of" in refusal(project, out, *CHEAP)
    for text, expected in [
        (json.dumps(run | {"manifest": run["manifest"] | {"regraded_from": "x"}}), "merged or regraded"),
        ('{"tests": []}', "not written by pytest-diagbench"),
    ]:
        index.write_text(text)
        assert expected in refusal(project, out, *CHEAP)


def test_a_result_file_that_is_cut_short_is_rebuilt_and_nothing_is_run_again(project, out):
    before, episode = read_run(out), contents(out / "lost_index-oracle-full")
    (out / "evaluation_result.json").write_text(json.dumps(before)[:30])
    assert "--diag-max-steps was 20" in refusal(project, out, *CHEAP, "--diag-max-steps=5")
    project.runpytest(*CHEAP, "--diag-resume").assert_outcomes(passed=1)
    after = read_run(out)
    assert (after["episodes"], after["manifest"]["run"]) == (before["episodes"], before["manifest"]["run"])
    assert contents(out / "lost_index-oracle-full") == episode


def test_a_worker_with_another_copy_of_a_case_does_not_vouch_for_its_score(project, out):
    project.makeconftest(
        """
        from pathlib import Path

        def pytest_configure(config):
            if hasattr(config, "workerinput"):
                Path("cases/lost_index/workload.sql").write_text("SELECT 1;")
        """
    )
    result = project.runpytest(*CHEAP, "--diag-resume", "-n1", "--diag-fail-under=0")
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert "copy of the case lost_index is not the one that was scored" in result.stdout.str()


def test_a_scored_case_that_is_gone_is_refused_by_name(project):
    arguments = ("cases", "-k", "lost", *CHEAP[1:])
    project.runpytest(*arguments).assert_outcomes(passed=1)
    (project.path / "cases" / "lost_index").rename(project.path / "cases" / "lost_key")
    assert "the case lost_index has changed, or is gone" in refusal(project, project.path / "out", *arguments)


def test_a_verdict_that_disagrees_with_its_record_is_refused(project, out):
    path = out / "lost_index-oracle-full" / "score_detail.json"
    detail = json.loads(path.read_text())
    for verdict in (None, detail["verdict"] | {"diagnosis_score": 0}):
        path.write_text(json.dumps(detail | {"verdict": verdict}))
        assert "is missing, or disagrees with its record" in refusal(project, out, *CHEAP)


def test_an_earlier_failure_fails_the_run_though_it_is_not_selected_again(project):
    arguments = (*CHEAP, "--agent=noop")
    project.runpytest(*arguments).assert_outcomes(passed=1, failed=1)
    failure = "cases/lost_index/case.yaml::test_agent[lost_index-noop-full]"
    result = project.runpytest(*arguments, "--diag-resume", f"--deselect={failure}")
    result.assert_outcomes(passed=1, deselected=1)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
