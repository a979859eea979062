import pytest

from pytest_diagbench.grading.recovery.measurement import recovery_score


@pytest.mark.parametrize(
    ("r", "score"), [(0, 1), (0.19, 1), (0.2, 0.96), (0.5, 0.9), (1, 0.8), (3, 0.6), (7.9, 0.11), (8, 0)]
)
def test_the_curve_is_the_published_one(r, score):
    assert recovery_score(r) == pytest.approx(score)
