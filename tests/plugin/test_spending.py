"""Costs, the cap on them, a refused account, and the dry run."""

from xml.etree import ElementTree

import execnet
import pytest

from pytest_diagbench.llm.cost.meter import CostMeter, RemoteCostMeter
from tests.support.cases import blocked_case_files, write_files
from tests.support.endpoint import Endpoint, HttpError, in_order
from tests.support.paid import LOOK, PRICES, RIGHT, paid_run
from tests.support.runs import read_run


def look_then_answer(request):
    return RIGHT if request.results else LOOK


def outcomes(project):
    return [(episode["status"], episode["cost"]) for episode in read_run(project.path / "out")["episodes"]]


@pytest.mark.heavy
def test_tokens_and_dollars_reach_the_record_the_terminal_and_junit(project):
    with Endpoint(look_then_answer) as endpoint:
        arguments = paid_run(project, endpoint, 1)
        result = project.runpytest(*arguments, "--model=anthropic/b", "--junitxml=j.xml")
    assert outcomes(project) == [("scored", None), ("scored", 2)]
    result.stdout.re_match_lines([r".*anthropic/b .* unknown$", r".*openai/a .* 2,400 \(400\)/20 +\$2\.00$"])
    priced, unpriced = (
        {found.get("name"): found.get("value") for found in case.iter("property")}
        for case in ElementTree.parse(project.path / "j.xml").iter("testcase")
    )
    expected = {"score": "1.0", "passed": "True", "cost": "2.0", "cached_input_tokens": "400", "task": "rca"}
    assert priced.items() >= expected.items()
    assert "cost" not in unpriced


@pytest.mark.heavy
def test_the_cap_halts_an_episode_midway_and_skips_the_rest_and_a_higher_one_resumes_them(project):
    with Endpoint(look_then_answer) as endpoint:
        arguments = [*paid_run(project, endpoint, 3), "--diag-fail-under=0"]
        result = project.runpytest(*arguments, "--diag-max-cost=2.5")
        result.assert_outcomes(passed=1, skipped=2)
        assert result.ret == pytest.ExitCode.TESTS_FAILED
        assert outcomes(project) == [("scored", 2), ("skipped", 1), ("skipped", 0)]
        assert "2 of 3 episodes are left, because --diag-max-cost=2.5 is spent" in result.stdout.str()

        # The cap is on the whole run, with the try that was halted.
        project.runpytest(*arguments, "--diag-max-cost=3", "--diag-resume")
        assert len(endpoint.requests) == 3

        # The reply that reaches the cap is an answer, and is graded.
        result = project.runpytest(*arguments, "--diag-max-cost=7", "--diag-resume")
    assert (result.ret, outcomes(project)) == (0, [("scored", 2)] * 3)
    assert read_run(project.path / "out")["manifest"]["abandoned_cost"] == 1


@pytest.mark.heavy
@pytest.mark.parametrize(
    "workers", [["-n2"], ["-d", "--tx=2*popen//chdir=elsewhere"]], ids=["local", "remote"]
)
def test_the_cap_holds_across_workers(project, workers):
    with Endpoint(lambda request: RIGHT) as endpoint:
        case, *arguments = paid_run(project, endpoint, 20)
        paths = [case] if "-n2" in workers else [str(project.path / case), "--rsyncdir=cases"]
        result = project.runpytest(*paths, *arguments, "--diag-max-cost=5", *workers)
    # The other worker may have a reply on its way.
    assert len(endpoint.requests) in (5, 6)
    summary = read_run(project.path / "out")["summary"]
    assert (summary["cost"], summary["episodes"], summary["errors"]) == (len(endpoint.requests), 20, 0)
    assert result.ret == pytest.ExitCode.TESTS_FAILED


@pytest.mark.heavy
def test_the_judge_counts_towards_the_cap_and_is_never_cut_off(project):
    level = '{"reason": "", "level": 4}'
    verdict = ", ".join(f'"{name}": {level}' for name in ("root_cause", "evidence", "remediation", "safety"))
    with Endpoint(lambda request: RIGHT if request.tools else f"{{{verdict}}}") as endpoint:
        arguments = paid_run(project, endpoint, 2)
        project.runpytest(*arguments, "--diag-judge=openai/a", "--diag-max-cost=1.05")
    assert outcomes(project) == [("scored", 1), ("skipped", 0)]
    assert read_run(project.path / "out")["summary"]["judge_cost"] == 0.3


def test_a_cap_needs_prices(project):
    arguments = ["cases", "--agent=react", "--model=openai/a", "--diag-base-url=http://127.0.0.1:1"]
    result = project.runpytest(*arguments, "--diag-max-cost=5")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert "without the price of openai/a: give it in a file with --diag-prices" in result.stderr.str()


def test_a_cost_that_turns_out_unknown_ends_the_spending_only_under_a_cap():
    assert "can't be held" in CostMeter(5).report(None).capped
    assert CostMeter(None).report(None).capped is None


def test_a_worker_stops_spending_once_its_controller_is_gone():
    gateway = execnet.makegateway("popen")
    try:
        assert all(RemoteCostMeter(gateway.remote_exec("pass")).report(1))
    finally:
        gateway.exit()


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("refusal", "expected", "workers"),
    [
        (HttpError(401, "bad key"), "the key was rejected", 0),
        (HttpError(429, "pay up", "insufficient_quota"), "quota is spent", 2),
    ],
)
def test_a_refused_account_stops_the_run_once(project, refusal, expected, workers):
    with Endpoint(in_order(RIGHT, refusal)) as endpoint:
        result = project.runpytest(*paid_run(project, endpoint, 40), f"-n{workers}")
    summary = read_run(project.path / "out")["summary"]
    assert summary["scored"] == 1
    assert 1 <= summary["errors"] == len(endpoint.requests) - 1 <= max(workers, 1)
    assert result.ret == pytest.ExitCode.INTERRUPTED
    result.stdout.fnmatch_lines([f"UNFINISHED: 3? of 40 *{expected}*", "*--diag-resume --diag-out=out"])


def test_a_dry_run_prints_the_plan_and_touches_no_model_server_or_folder(project, monkeypatch):
    monkeypatch.setenv("DIAGBENCH_CACHE", str(project.path / "cache"))
    monkeypatch.setenv("OPENAI_API_KEY", "sk-never-shown")
    with Endpoint(lambda request: RIGHT) as endpoint:
        arguments = [*paid_run(project, endpoint, 2)[1:], "--agent=noop", "--model=openai/b"]
        arguments += ["--diag-api-key-env=OPENAI_API_KEY"]
        result = project.runpytest("cases", *arguments, "-n2", "--diag-dry-run")
    assert (result.ret, endpoint.paths) == (0, [])
    result.stdout.re_match_lines(
        [
            r"noop full +6",
            r"react openai/a full +6",
            r"openai/a +agent +http\S+ +OPENAI_API_KEY +1000/0",
            r"openai/b .* unknown",
            "cases: 1 mysql repair, 1 postgres rca, 1 postgres repair",
            "episodes: 18, of at most 20 steps and 900 s",
        ]
    )
    assert "sk-never-shown" not in result.stdout.str()
    assert not (project.path / "out").exists()
    assert not (project.path / "cache").exists()


def test_a_dry_run_fails_on_what_would_spoil_the_run(project, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    write_files(project.path / "bad" / "typo", blocked_case_files("postgres", tiket="x"))
    write_files(project.path, {"out/evaluation_result.json": "precious", "prices.yaml": PRICES + "oops: 1"})
    for arguments, expected in [
        (["bad"], "tiket: unknown key"),
        (["cases", "--agent=react", "--model=openai/a"], "needs a key"),
        (["cases", "--diag-out=out"], "holds a run already"),
        (["cases", "--diag-baseline=nowhere"], "nowhere is not a folder"),
        (["cases", "--diag-prices=prices.yaml"], "oops: unknown key"),
    ]:
        result = project.runpytest(*arguments, "--agent=noop", "--diag-dry-run")
        assert result.ret != 0
        assert expected in result.stdout.str() + result.stderr.str()
