"""An unproven case with no judge is graded on its repair, and no figure takes its diagnosis for a 0."""

import pytest

from pytest_diagbench.episode.judging import Attempt, verdict_of
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.verdict import Repair, Verdict
from pytest_diagbench.results.reports.comparison_text import comparison_lines
from pytest_diagbench.results.reports.text import summary_lines
from pytest_diagbench.results.stats.comparison import compare
from pytest_diagbench.results.stats.gate import pass_rate_gate
from pytest_diagbench.results.stats.summary import summarize
from pytest_diagbench.results.store.record import EpisodeRecord, score_fields
from tests.support.cases import unproven_case

EXACT = Repair("live", True, (), score=0.8)
UNTOUCHED = Repair("live", False, (), score=0.0)


@pytest.fixture
def grade(tmp_path):
    case = unproven_case(tmp_path)

    def grade(repair, ending=None):
        return verdict_of(Attempt(case, Submission(), repair, {}, [], ending=ending), 0.7, None, Transcript())

    return grade


@pytest.mark.parametrize(
    ("repair", "ending", "reward", "failure"),
    [
        (EXACT, None, 0.8, None),
        (EXACT, "out of steps", 0.8, None),
        (Repair("live", True, (), score=0.65), None, 0.65, "repair_ineffective"),
        (Repair("live", True, (Damage("rows", "gone"),), score=0.0), None, -1, "damage"),
        (UNTOUCHED, None, 0, "no_repair_tried"),
        (UNTOUCHED, "out of steps", 0, "out_of_budget"),
    ],
)
def test_recovery_and_damage_decide_and_the_diagnosis_is_never_blamed(grade, repair, ending, reward, failure):
    verdict = grade(repair, ending)
    assert (verdict.diagnosis_score, verdict.reward, verdict.passed) == (None, reward, failure is None)
    assert (verdict.failure and verdict.failure.kind) == failure
    assert "diagnosis" not in verdict.headline and "diagnosis unscored" in verdict.explain()


def test_a_diagnosis_alone_has_nothing_to_grade(grade):
    with pytest.raises(UsageError, match="only a judge"):
        grade(None)


def test_means_leave_it_out_and_rates_say_that_they_count_it(grade):
    def record(case, verdict):
        who = {
            "agent": "react",
            "model": None,
            "tier": "full",
            "task": "repair",
            "unproven": verdict.unproven,
        }
        return EpisodeRecord(id=case, case=case, status="scored", reason="", **who, **score_fields(verdict))

    imported, proven = record("imported", grade(EXACT)), record("proven", Verdict(0.5, UNTOUCHED))
    assert summarize([imported]).estimates.mean_diagnosis_score is None
    summary = summarize([imported, proven])
    mean = summary.estimates.mean_diagnosis_score
    assert (mean.value, mean.n, summary.unscored_diagnoses) == (0.5, 1, 1)
    shown = " ".join(" ".join(summary_lines(summary)).split())
    assert "proof proven 0/1" in shown and "proof unproven 1/1" in shown
    assert "In 1 of 2 scored episodes the diagnosis is unscored" in shown
    assert "unscored in 1 of 2" in pass_rate_gate(summary, 0.5, troubled=False).why
    for side, row in (([imported], "unscored unscored"), ([imported, proven], "(1 of 2 pairs) 0.50 0.50")):
        assert f"diagnosis score {row}" in " ".join(" ".join(comparison_lines(compare(side, side))).split())
