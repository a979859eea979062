"""Whole runs of the task `rca`, and with a judge."""

import json
import os
import re
import shlex
import shutil
from collections import defaultdict
from pathlib import Path

import pytest

from pytest_diagbench.cache.ledger import FOLDER
from pytest_diagbench.cases.discovery import cases_under, packaged
from pytest_diagbench.cases.loading import load_case
from tests.support.endpoint import Endpoint, HttpError, in_order
from tests.support.judging import levels
from tests.support.runs import episodes_of, read_run

ANSWER = json.dumps(
    {"report": "No index.", "causes": [{"code": "missing_index", "objects": ["parcels.customer"]}]}
)


@pytest.mark.heavy
def test_two_models_at_two_tiers_share_one_capture_of_each_incident(pytester):
    incidents = [load_case(folder) for folder in list(cases_under(packaged("incidents")))[:2]]

    def script(request):
        """Both know each answer, but A only when it has the plans."""
        (case,) = [case for case in incidents if case.spec.ticket.strip() in request.prompt]
        knows = request.model == "B" or "## explain.txt" in request.prompt
        causes = [{"code": cause.code, "objects": cause.objects} for cause in case.truth.causes if knows]
        return json.dumps({"report": "", "causes": causes})

    with Endpoint(script) as endpoint:
        command = "--agent=oneshot --model=openai/A --model=anthropic/B --tier=partial --tier=full -n2"
        paths = [f"incidents/{case.name}" for case in incidents]
        result = pytester.runpytest(*paths, *command.split(), f"--diag-base-url={endpoint.url}")
    count = len(incidents)
    result.assert_outcomes(passed=3 * count, failed=count)
    episodes = episodes_of(pytester.path).values()
    assert len(episodes) == len(endpoint.requests) == 4 * count
    assert (
        len({(e["case"], e["capture_hash"]) for e in episodes})
        == len({e["capture_hash"] for e in episodes})
        == count
    )
    logs = defaultdict(set)
    for episode in episodes:
        (folder,) = pytester.path.glob(f"reports/*/{episode['folder']}")
        logs[episode["case"]].add((folder / "telemetry" / "server.log").read_text())
        assert (folder / "prompt.md").read_bytes().decode() in [
            request.prompt for request in endpoint.requests
        ]
        assert "causes" in json.loads((folder / "response.txt").read_text())
    assert [len(versions) for versions in logs.values()] == [1] * count
    result.stdout.re_match_lines(
        [
            r"diagnosis out of 10 +anthropic/B +openai/A",
            r"incident +partial +full +gain +partial +full +gain",
            r"average +10\.0 +10\.0 +\+0\.0 +0\.0 +10\.0 +\+10\.0",
        ]
    )


@pytest.mark.heavy
def test_repair_cases_of_both_engines_run_as_rca(project):
    result = project.runpytest("cases/held_seat", "cases/row_lock", "--agent=oracle", "--diag-task=rca")
    assert result.ret == pytest.ExitCode.OK
    episodes = episodes_of(project.path).values()
    assert [(e["task"], e["score"], e["recovered"]) for e in episodes] == [("rca", 1, None)] * 2


@pytest.mark.heavy
def test_a_rerun_needs_nothing_but_the_capture(project, monkeypatch, tmp_path):
    project.runpytest("cases/lost_index", "--agent=oracle", "--diag-out=first").assert_outcomes(passed=1)
    shutil.copytree(Path(os.environ["DIAGBENCH_CACHE"]) / "captures", tmp_path / "captures")
    monkeypatch.setenv("DIAGBENCH_CACHE", str(tmp_path))
    with Endpoint(in_order(ANSWER)) as endpoint:
        options = (
            "--agent=oneshot",
            "--model=openai/a",
            f"--diag-base-url={endpoint.url}",
            "--diag-out=second",
        )
        result = project.runpytest("cases/lost_index", *options, "--setup-show")
    result.assert_outcomes(passed=1)
    assert "diag_server" not in result.stdout.str()
    assert {path.name for path in tmp_path.iterdir()} == {"captures", FOLDER}
    first, second = (read_run(project.path / name) for name in ("first", "second"))
    assert first["episodes"][0]["capture_hash"] == second["episodes"][0]["capture_hash"]
    assert second["manifest"]["options"].items() >= {"backend": "auto", "judge": None, "rubric": None}.items()


NO_SANDBOX = """
from pytest_diagbench.backends import choice

choice.BACKENDS = {"process": choice.BACKENDS["process"]}
"""


@pytest.mark.heavy
def test_a_model_needs_a_sandbox_for_a_repair_and_none_for_rca(project):
    project.makeconftest(
        NO_SANDBOX
        + "from pytest_diagbench.episode.telemetry import cache\ncache._read = lambda *_: None\ncache._write = lambda path, taken: taken"
    )
    with Endpoint(in_order(ANSWER)) as endpoint:
        options = ("cases", "--agent=oneshot", "--model=openai/a", f"--diag-base-url={endpoint.url}")
        stopped = project.runpytest_subprocess(*options)
        assert (stopped.ret, endpoint.requests) == (pytest.ExitCode.USAGE_ERROR, [])
        assert "no backend can run this" in stopped.stderr.str()
        project.runpytest_subprocess(*options, "-m", "postgres").assert_outcomes(passed=1, errors=1)


@pytest.mark.heavy
def test_a_users_own_rca_test_gets_the_capture_unless_it_asks_for_the_fault(project):
    project.makepyfile(
        """
        import pytest

        pytestmark = pytest.mark.diag_case("cases/lost_index")

        def test_captured(diag_episode, diag_capture):
            assert diag_episode.brief.telemetry == diag_capture.at("partial")

        def test_live(diag_episode, diag_fault):
            assert diag_episode.capture_hash is None
        """
    )
    project.runpytest("--tier=partial").assert_outcomes(passed=2)


@pytest.mark.heavy
def test_a_judge_has_its_own_key_server_tokens_and_place_in_the_manifest(project, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-agent-0123456789")
    monkeypatch.setenv("JUDGE_API_KEY", "sk-judge-0123456789")
    verdict = levels(2, 2, 2, 2).replace("it is", "sk-judge-0123456789")
    with Endpoint(in_order(ANSWER)) as agent, Endpoint(in_order(verdict)) as judge:
        urls = (f"--diag-base-url={agent.url}", f"--diag-base-url=openai/j={judge.url}")
        urls += ("--diag-api-key-env=OPENAI_API_KEY",)
        result = project.runpytest(
            "cases/lost_index", "--agent=oneshot", "--model=openai/a", "--diag-judge=openai/j", *urls, "-n1"
        )
    result.assert_outcomes(failed=1)
    assert [request.headers["authorization"] for request in agent.requests + judge.requests] == [
        "Bearer sk-agent-0123456789",
        *["Bearer sk-judge-0123456789"] * 3,
    ]
    run = read_run(project.path)
    (episode,) = run["episodes"]
    assert [episode[name] for name in ("score", "diagnosis_score", "judge_score", "causes_score")] == [
        0.5,
        0.5,
        0.5,
        1,
    ]
    for holder in (episode, run["summary"]):
        assert (holder["tokens"]["input_tokens"], holder["judge_tokens"]["input_tokens"]) == (100, 300)
    assert run["manifest"]["options"]["judge"] == "openai/j"
    assert re.fullmatch(r"\w+", run["manifest"]["options"]["rubric"])
    written = "".join(path.read_text() for path in (project.path / "reports").rglob("*") if path.is_file())
    assert "[redacted] a 2" in next(project.path.rglob("judge_transcript.json")).read_text()
    assert "sk-judge" not in written + result.stdout.str()
    rerun = next(shlex.split(line) for line in result.outlines if line.startswith("  rerun"))
    assert {"--diag-judge=openai/j", urls[1], f"--diag-base-url=openai/a={agent.url}"} <= set(rerun)


@pytest.mark.heavy
def test_a_rejected_judge_is_an_error_that_names_its_key(project, monkeypatch):
    monkeypatch.setenv("JUDGE_API_KEY", "sk-judge-0123456789")
    with Endpoint(in_order(HttpError(401, "bad key sk-judge-0123456789"))) as judge:
        result = project.runpytest(
            "cases/lost_index", "--agent=oracle", "--diag-judge=anthropic/j", f"--diag-base-url={judge.url}"
        )
    result.assert_outcomes(errors=1)
    result.stdout.re_match_lines([r"the judge failed: .*check JUDGE_API_KEY", r"lost_index +error"])
    assert "sk-judge" not in result.stdout.str()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--diag-judge=j"], "bad model 'j'"),
        (["--diag-judge=openai/j"], "openai/j needs a key"),
        (["--diag-judge=openai/j", "--diag-base-url=openai/k=http://127.0.0.1:1"], "not a model of this run"),
        (["--diag-telemetry-budget=5"], "--diag-telemetry-budget must be a number from 1,000"),
    ],
)
def test_a_bad_judge_or_budget_stops_the_run(project, options, message):
    result = project.runpytest("cases", "--agent=oracle", *options, "--co")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()
