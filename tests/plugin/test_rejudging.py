"""Resuming a run whose judge failed after the agent had been paid."""

import shutil

import pytest

from tests.support.cases import write_files
from tests.support.endpoint import Endpoint, Say, Tokens
from tests.support.judging import levels
from tests.support.paid import PRICES, RIGHT, paid_run
from tests.support.runs import read_run

pytestmark = pytest.mark.heavy

FOLDER = "out/lost_index-react-openai_a-full"


class Sittings:
    """Each reply costs a dollar, the judge's too."""

    def __init__(self, project):
        self.project = project
        self.endpoint = Endpoint(self.answer)
        self.judge_says = "I can't say."

    def answer(self, request):
        return Say(self.judge_says, tokens=Tokens(input=1000)) if request.model == "judge" else RIGHT

    def run(self, *more):
        arguments = paid_run(self.project, self.endpoint, 1)
        prices = PRICES + "  openai/judge: {input: 1000, output: 0}\n"
        (self.project.path / "prices.yaml").write_text(prices)
        return self.project.runpytest(*arguments, "--diag-judge=openai/judge", *more)

    def asked(self, model):
        return sum(request.model == model for request in self.endpoint.requests)


@pytest.fixture
def sittings(project):
    sittings = Sittings(project)
    with sittings.endpoint:
        sittings.run().assert_outcomes(errors=1)
        yield sittings


def test_only_the_judge_is_asked_again(project, sittings):
    assert "stored submissions to judge: 1" in sittings.run("--diag-resume", "--diag-dry-run").stdout.str()
    still_down = sittings.run("--diag-resume", "--diag-fail-under=0")
    assert (still_down.ret, "The submission is kept" in still_down.stdout.str()) == (1, True)

    sittings.judge_says = levels()
    sittings.run("--diag-resume", "-n1").assert_outcomes(passed=1)
    run = read_run(project.path / "out")
    (episode,) = run["episodes"]
    assert (sittings.asked("a"), episode["cost"], episode["judge_score"]) == (1, 1, 1)
    assert (episode["judge_cost"], run["manifest"]["abandoned_cost"]) == (sittings.asked("judge"), 0)
    assert len(list((project.path / FOLDER).glob("judge_transcript*.json"))) == 3


def test_the_judge_is_not_asked_once_the_cap_is_spent(sittings):
    before = sittings.asked("judge")
    result = sittings.run("--diag-resume", "--diag-max-cost=1")
    assert (result.ret, sittings.asked("judge"), sittings.asked("a")) == (1, before, 1)


@pytest.mark.parametrize("change", ["case", "folder"])
def test_the_agent_runs_afresh_if_the_case_has_changed_or_the_folder_was_deleted(project, sittings, change):
    if change == "folder":
        shutil.rmtree(project.path / FOLDER)
    else:
        truth = project.path / "cases/lost_index/ground_truth.yaml"
        write_files(
            truth.parent, {truth.name: truth.read_text().replace("missing_index", "stale_statistics")}
        )
    sittings.judge_says = levels()
    sittings.run("--diag-resume").assert_outcomes(passed=1)
    assert sittings.asked("a") == 2
