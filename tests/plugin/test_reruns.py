"""`--diag-baseline` reruns the cases that flipped. These are incidents, whose episodes need no server."""

import json
import shutil
from xml.etree import ElementTree

import pytest

from pytest_diagbench.cli.main import main
from tests.support.endpoint import Endpoint, HttpError, in_order
from tests.support.paid import RIGHT, WRONG, paid_run

pytestmark = pytest.mark.heavy

SEVEN = ("seven", "--agent=oracle")
GATED = (*SEVEN, "--diag-baseline=main", "--diag-out=out")
AGENT = """
import os
import pytest

@pytest.fixture
def diag_agent(diag_agent, diag_assignment):
    case, repeat = int(diag_assignment.folder.name[-1]), diag_assignment.configuration.repeat
    if {dies}:
        os._exit(1)
    return (lambda brief, tools: None) if {fails} else diag_agent
"""


def result_of(folder):
    return json.loads((folder / "evaluation_result.json").read_text())


@pytest.fixture
def changed(project):
    """Stores a baseline in which six of seven cases pass, and returns a function that changes the agent."""

    def change(fails, dies="False"):
        project.makeconftest(AGENT.format(fails=f"case == 6 or ({fails})", dies=dies))

    for number in range(7):
        shutil.copytree(project.path / "cases/lost_index", project.path / f"seven/case{number}")
    change("False")
    project.runpytest(*SEVEN, "--diag-out=main").assert_outcomes(passed=6, failed=1)
    return change


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_four_of_seven_that_broke_fail_the_gate_and_their_reruns_count_in_nothing_else(
    project, changed, workers
):
    changed("case < 4")
    result = project.runpytest(*GATED, workers, "--junitxml=junit.xml")
    result.assert_outcomes(passed=2, failed=5)
    result.stdout.fnmatch_lines(
        [
            "case0  1/1  0/1  0/3",
            "reruns: 12, *",
            "*=main FAILS: oracle full has broken case0, case1, case2, case3",
        ]
    )
    assert result.ret == 1
    summary, reruns = result_of(project.path / "out")["summary"], result_of(project.path / "out/reruns")
    assert (summary["episodes"], summary["estimates"]["pass_rate"]["n"], summary["passed"]) == (7, 7, 2)
    assert sorted(one["repeat"] for one in reruns["episodes"]) == [1] * 4 + [2] * 4 + [3] * 4
    items = ElementTree.parse(project.path / "junit.xml").findall(".//testcase")
    assert [len(item.findall(".//property[@name='repeat']")) for item in items] == [1] * 7
    assert main(["compare", "main", "out", "--gate"]) == 1


def test_a_fall_that_the_reruns_show_to_be_noise_is_met(project, changed):
    changed("case < 4 and repeat == 0")
    result = project.runpytest(*GATED, "--diag-reruns=0")
    result.stdout.fnmatch_lines(["*=main is inconclusive: *fell by 57 points*2 tries of each case*"])
    assert (result.ret, main(["compare", "main", "out", "--gate"])) == (1, 1)
    result = project.runpytest(*GATED, "--diag-resume")
    result.stdout.fnmatch_lines(["pass rate *86% *29% *", "case0  1/1  0/1  1/1", "*=main is met*"])
    assert (result.ret, main(["compare", "main", "out", "--gate"])) == (0, 0)


def test_shards_rerun_their_own_cases_and_a_merge_keeps_the_reruns(project, changed, capsys):
    changed("case < 4")
    for index in (1, 2):
        project.runpytest(*GATED, f"--diag-shard={index}/2", f"--diag-out=shard{index}", "--diag-reruns=4")
    assert main(["merge", "shard1", "shard2", "-o", "out"]) == 0
    assert main(["compare", "main", "out", "--gate"]) == 1
    assert "--gate FAILS: oracle full has broken case0, case1, case2, case3" in capsys.readouterr().out
    assert result_of(project.path / "out")["summary"]["episodes"] == 7


def test_a_worker_that_dies_in_a_rerun_fails_the_gate_and_holds_nothing_up(project, changed):
    changed("case < 4 and repeat == 0", dies="case == 0 and repeat == 1")
    result = project.runpytest(*GATED, "-n2", "--max-worker-restart=0")
    result.stdout.fnmatch_lines(
        ["a worker died in the rerun of case0-*", "*=main FAILS: the run had errors*"]
    )
    assert result.ret == 1


def test_reruns_stop_at_the_cost_cap_or_an_error_and_a_resume_goes_on_from_there(project):
    with Endpoint(in_order(RIGHT, WRONG, WRONG, WRONG, HttpError(400), RIGHT)) as endpoint:
        arguments = paid_run(project, endpoint, 1)
        project.runpytest(*arguments, "--diag-out=main")
        arguments += ["--diag-baseline=main"]
        for again in ([], ["--diag-resume"]):
            result = project.runpytest(*arguments, "--diag-max-cost=3", *again)
            result.stdout.fnmatch_lines(
                [
                    "*more reruns, but --diag-max-cost=3 is spent",
                    "reruns: 2, cost $2.00*",
                    "* is inconclusive: *",
                ]
            )
            assert (result.ret, len(endpoint.requests)) == (1, 4)
        result = project.runpytest(*arguments, "--diag-resume")
        result.stdout.fnmatch_lines(["no score in a rerun of lost_index: *", "*FAILS: the run had errors*"])
        assert project.runpytest(*arguments, "--diag-resume").ret == 0
    assert result_of(project.path / "out")["summary"]["cost"] == 1
    assert [one["repeat"] for one in result_of(project.path / "out/reruns")["episodes"]] == [1, 2, 3, 4]
