"""Effort, request fields, headers, agent options and labels, from the command line to the stored run."""

import json
import shlex

import pytest

from pytest_diagbench.cli.main import main
from tests.support.endpoint import Endpoint
from tests.support.judging import levels
from tests.support.runs import collected, episodes_of, read_run

ANSWER = {"report": "No index.", "causes": [{"code": "missing_index", "objects": ["parcels.customer"]}]}
MODEL = ("--model=openai/a", "--diag-base-url=http://127.0.0.1:1/v1")
OWN_AGENT = """
def agent(brief, tools):
    return {"causes": [], "report": f"{brief.options['depth']} deep, with {brief.options['api_key']}"}
"""


def test_each_effort_is_an_item_and_an_agent_has_only_the_settings_that_reach_it(project):
    result = project.runpytest(
        *(
            "cases/lost_index",
            "--agent=dbot",
            "--agent=noop",
            *MODEL,
            "--diag-effort=low",
            "--diag-effort=high",
        ),
        *("--diag-agent-option=rollouts=1", "--diag-request-field=seed=7", "--diag-header=X-Team: ours"),
        *("--diag-label=v2", "--co", "-q"),
    )

    rest = "seed=7-header:x-team-option:rollouts=1-label=v2-full"
    assert collected(result) == [
        f"lost_index-dbot-openai/a-effort=low-{rest}",
        f"lost_index-dbot-openai/a-effort=high-{rest}",
        "lost_index-noop-label=v2-full",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--agent=react", *MODEL, "--diag-effort=lots"], "must be one of none, minimal, low"),
        (
            ["--agent=react", "--model=anthropic/a", MODEL[1], "--diag-effort=minimal"],
            "for anthropic/a, not minimal",
        ),
        (["--agent=noop", "--diag-effort=high"], "this run has none"),
        (["--agent=noop", "--diag-header=A: b"], "this run has none"),
        (["--agent=react", *MODEL, "--diag-agent-option=depth=2"], "option depth (react takes instructions)"),
        (["--agent=dbot", *MODEL, "--diag-agent-option=depth=0"], "dbot can't use depth=0"),
        (["--agent=noop", "--diag-agent-option=depth"], "takes KEY=VALUE"),
        (["--agent=noop", "--diag-label=a\x1b[2J"], "printable characters"),
    ],
)
def test_a_bad_setting_stops_the_run_with_one_line(project, arguments, message):
    result = project.runpytest("cases", "--co", *arguments)

    (line,) = filter(None, result.errlines)
    assert (result.ret, message in line) == (pytest.ExitCode.USAGE_ERROR, True), line


@pytest.mark.heavy
def test_settings_are_sent_stored_kept_apart_and_given_again_with_no_secret(project, monkeypatch, capsys):
    def script(request):
        if request.model == "judge":
            return levels(2, 2, 2, 2)
        is_right = request.body["reasoning"]["effort"] == "high"
        return json.dumps(
            ANSWER | {"report": f"I was sent {request.headers}."} | ({} if is_right else {"causes": []})
        )

    monkeypatch.setenv("OURS", "hunter2-key")
    project.makepyfile(mine=OWN_AGENT)
    with Endpoint(script) as endpoint:
        common = [
            "cases/lost_index",
            "--agent=oneshot",
            "--model=openai/a",
            f"--diag-base-url={endpoint.url}",
        ]
        common += [
            "--diag-api-key-env=OURS",
            "--diag-request-field=seed=7",
            "--diag-header=X-Route: hunter2-route",
        ]
        common += ["--diag-agent-option=instructions=Mind the gap.", "--diag-label=trial-27", "--diag-out=a"]
        common += ["--diag-header=X-Trial: trial-27"]
        efforts = ["--diag-effort=low", "--diag-effort=high"]
        first = project.runpytest(*common, *efforts, "-n1", "--junitxml=junit.xml")
        first.assert_outcomes(passed=1, failed=1)
        request = endpoint.requests[0]
        assert (request.body["seed"], request.headers["x-route"]) == (7, "hunter2-route")
        assert (request.headers["authorization"], request.system[-13:]) == (
            "Bearer hunter2-key",
            "Mind the gap.",
        )

        run = read_run(project.path / "a")
        wanted = {
            "efforts": ["low", "high"],
            "labels": ["trial-27"],
            "agent_options": ["instructions=Mind the gap."],
            "request_fields": ["openai/a=seed=7"],
            "headers": ["openai/a=x-route", "openai/a=x-trial"],
        }
        assert wanted.items() <= run["manifest"]["options"].items()
        assert [(one["effort"], one["passed"]) for one in run["summary"]["configurations"]] == [
            ("high", 1),
            ("low", 0),
        ]

        refused = project.runpytest(*common, efforts[0], "--diag-resume")
        refused.stderr.fnmatch_lines(["*--diag-effort was high, low, and is now low"])
        project.runpytest(*common, *efforts, "--diag-resume").assert_outcomes(passed=1, failed=1)
        assert len(endpoint.requests) == 2

        monkeypatch.setenv("X_ROUTE", "hunter2-route")
        monkeypatch.setenv("X_TRIAL", "trial-27")
        line = next(line for line in first.outlines if line.lstrip().startswith("rerun"))
        (again,) = collected(project.runpytest(*shlex.split(line)[2:], "--co", "-q"))
        assert episodes_of(project.path / "a")[again]["effort"] == "low"

        own = ["--agent=mine:agent", "--diag-agent-option=depth=3", "--diag-agent-option=api_key=hunter2-own"]
        second = project.runpytest("cases/lost_index", *own, "--diag-out=b")
        assert list(episodes_of(project.path / "b")) == collected(
            project.runpytest("cases/lost_index", *own, "--co", "-q")
        )
        assert main(["merge", "a", "b", "-o", "both"]) == 0
        assert main(["compare", "both", "both", "-a", "effort=low", "-b", "effort=high"]) == 0
        judge = [
            "--judge=openai/judge",
            f"--base-url={endpoint.url}",
            "--api-key-env=OURS",
            "--request-field=seed=1",
        ]
        assert main(["regrade", "both", "-o", "judged", "--cases=cases", *judge]) == 0

    judged = read_run(project.path / "judged")
    assert judged["manifest"]["options"]["judge"] == "openai/judge seed=1"
    assert endpoint.requests[-1].headers["authorization"] == "Bearer hunter2-key"
    assert [one["effort"] for one in judged["summary"]["configurations"]] == [None, "high", "low"]
    files = [
        path
        for name in ("a", "b", "both", "judged")
        for path in (project.path / name).rglob("*")
        if path.is_file()
    ]
    written = [path.read_text(errors="replace") for path in (*files, project.path / "junit.xml")]
    assert any("3 deep, with [redacted" in text for text in written)
    assert not any(
        "hunter2" in text
        for text in (*written, first.stdout.str(), second.stdout.str(), capsys.readouterr().out)
    )
