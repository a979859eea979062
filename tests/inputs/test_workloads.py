"""Cases whose workloads are written as applications write them."""

from pathlib import Path

import pytest

from pytest_diagbench.authoring.proof.trials import Trials
from pytest_diagbench.cases.loading import load_case
from tests.support.grading import play, problems

HERE = Path(__file__).parent


def test_a_workload_may_commit_its_insert_and_so_may_the_agent(bench):
    case = load_case(HERE / "workload_commits_its_insert")
    verdict = play(bench, case, case.reference.source.text + case.workload.text * 2)
    assert verdict.passed, verdict.explain()


@pytest.mark.parametrize("fixes", ["fixes", "wrong_fixes"])
def test_parameters_are_bound(bench, fixes):
    case = load_case(HERE / "orm_bind_parameters")
    verdict = play(bench, case, getattr(case, fixes)[0].source.text)
    assert problems(verdict) == ("" if fixes == "fixes" else "work is still more than 3x healthy")


def test_a_time_that_a_trigger_stamps_on_perturbed_rows_is_no_difference(bench):
    trials = Trials(bench, load_case(HERE / "pg_updated_at_trigger")).all()
    assert trials["a rewrite can be told from constants"]() == ""
