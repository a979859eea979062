"""The commands, markers and agents on a case of tuning. No server is started."""

import json

import pytest

from pytest_diagbench.agents.builtin.oneshot import oneshot
from pytest_diagbench.agents.mcp.client_agent import specs_ahead
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.oncall.shifts.loading import load_part
from pytest_diagbench.cli.main import main
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.llm.models import Model
from tests.support.endpoint import Endpoint, in_order
from tests.support.outages import make_outage
from tests.support.tuning import make_tuning


@pytest.fixture
def case(tmp_path):
    return make_tuning(tmp_path, "postgres", smoke=True)


def test_it_is_listed_counted_and_copied_as_tuning_and_is_no_part_of_a_shift(case, tmp_path, capsys):
    copy = tmp_path / "mine" / "copy"
    for words, told in {
        ("list", case.folder): "cost in bank",
        ("stats", case.folder, "--markdown"): "| busy_bank | postgres | bank | 2 MB |",
        ("schema", "--tuning"): '"objective"',
        ("new", copy, "--like", case.folder): "diagbench measure",
    }.items():
        assert main(list(map(str, words))) == 0 and told in capsys.readouterr().out
    assert load_case(copy).digest == case.digest
    assert "objective" in json.loads((copy / ".schemas" / "case.json").read_text())["properties"]
    assert load_part(case.folder, "bank") is None


def test_its_marker_is_tune_and_the_task_rca_skips_it(case, tmp_path, pytester):
    make_outage(tmp_path, "postgres")

    def chosen(marker):
        found = pytester.runpytest(
            tmp_path, "--agent=noop", "--collect-only", "-q", "-m", marker, "--diag-task=repair"
        )
        return ["busy_bank" in line for line in found.outlines if "test_agent[" in line]

    assert [chosen(marker) for marker in ("tune and tune_smoke", "oncall or smoke or repair")] == [
        [True],
        [False],
    ]
    skipped = pytester.runpytest(case.folder, "--agent=noop", "--diag-task=rca", "--diag-out=out")
    assert "a case of tuning has nothing to diagnose" in skipped.stdout.str()
    assert (
        json.loads((pytester.path / "out" / "evaluation_result.json").read_text())["summary"]["tuning"][
            "skipped"
        ]
        == 1
    )


def test_submit_asks_for_no_diagnosis(case):
    specs = {
        spec.name: spec.as_function()["function"]["parameters"]
        for spec in specs_ahead(case, Terms(task="repair"))
    }
    assert set(specs["submit"]["properties"]) == {"report", "sql", "script"}
    assert "sql" in specs and not specs["submit"].get("required")


@pytest.mark.heavy
def test_methods_of_diagnosis_are_skipped_before_a_model_is_asked(case, pytester):
    with Endpoint(in_order()) as endpoint:
        model = ("--model=openai/m", f"--diag-base-url={endpoint.url}")
        result = pytester.runpytest(case.folder, "--agent=dbot", "--agent=dbaiops", *model)
    result.assert_outcomes(skipped=2)
    assert "a case of tuning has none" in result.stdout.str() and not endpoint.requests


def test_oneshot_is_asked_for_a_script_alone(case):
    brief = Brief.of(case, "tune", {}, Limits(), {}, "full", "app")
    tools = Tools(brief, None, Transcript())
    with Endpoint(in_order(json.dumps({"report": "why", "script": "true"}))) as endpoint:
        assert oneshot(Model("openai", "m", endpoint.url))(brief, tools) == Submission((), "why", "true")
    (request,) = endpoint.requests
    assert list(request.schema["properties"]) == ["report", "script"] and "`causes`" not in request.prompt
