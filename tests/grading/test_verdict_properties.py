"""What holds of an episode's score, whatever was measured."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.recovery.measurement import recovery_score
from pytest_diagbench.grading.verdict import Repair, Verdict
from tests.support.properties import repeatably

shares = st.floats(0, 1)
ratios = st.floats(0, 10) | st.floats(min_value=0)
repairs = st.builds(
    Repair, st.just("replay"), st.sampled_from([True, False, None]), st.just(()), score=st.none() | shares
)
verdicts = st.builds(Verdict, shares, st.none() | repairs, shares)


@repeatably
@given(ratios, ratios)
def test_a_cheaper_workload_never_scores_less(one, other):
    assert 1 >= recovery_score(min(one, other)) >= recovery_score(max(one, other)) >= 0


@repeatably
@given(verdicts)
def test_a_score_is_from_0_to_1_and_only_a_pass_says_so(verdict):
    assert 0 <= verdict.score <= 1
    assert verdict.explain().startswith("passed") == verdict.passed


@repeatably
@given(verdicts, shares)
def test_a_better_diagnosis_never_does_worse(verdict, other):
    better = replace(verdict, diagnosis_score=max(other, verdict.diagnosis_score))
    assert better.score >= verdict.score
    assert better.passed >= verdict.passed


@repeatably
@given(shares, repairs, shares)
def test_no_score_or_threshold_lets_damage_or_a_missed_recovery_pass(diagnosis, repair, least):
    assert not Verdict(diagnosis, replace(repair, damage=(Damage("rows", "lost"),)), least).passed
    assert not Verdict(diagnosis, replace(repair, recovered=False), least).passed
