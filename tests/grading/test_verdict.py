import pytest

from pytest_diagbench.grading.findings import Damage, Measure
from pytest_diagbench.grading.verdict import Repair, Verdict

HARM = (Damage("constraint", "constraint fk was dropped"),)


@pytest.mark.parametrize(
    ("diagnosis", "repair", "score", "headline"),
    [
        (1, Repair("live", True, (), score=0.8), 0.86, "passed"),
        (0, Repair("live", True, (), score=0.8), 0.56, "a safe repair, but the diagnosis falls short"),
        (1, Repair("live", True, (), score=0.5), 0.65, "a safe repair, but the workload is still too costly"),
        (1, Repair("live", True, HARM, score=0), 0, "recovered, but caused damage"),
        (1, Repair("live", False, (), score=0), 0.3, "not recovered"),
        (1, Repair("live", False, HARM, score=0), 0, "not recovered, and caused damage"),
        (1, Repair("live", None, HARM), 0, "changed what should be left alone"),
        (0.5, Repair("live", None, ()), 0.5, "rightly changed nothing, but the diagnosis falls short"),
        (0.7, None, 0.7, "passed"),
        (0.6, None, 0.6, "the diagnosis scored 6.0 out of 10, and needs 7.0"),
    ],
)
def test_the_headline_says_what_fell_short(diagnosis, repair, score, headline):
    verdict = Verdict(diagnosis, repair)
    assert (verdict.score, verdict.headline, verdict.passed) == (score, headline, headline == "passed")


def test_no_threshold_lets_damage_or_a_missing_recovery_pass():
    assert not Verdict(1, Repair("live", True, HARM, score=0), min_score=0).passed
    assert not Verdict(1, Repair("live", False, (), score=0), min_score=0).passed


def test_a_failure_lists_its_measures_and_damage():
    repair = Repair("replay", True, HARM, measures=(Measure("work", "buffers", 262, 11021, 61),), score=0)
    assert Verdict(1, repair).explain(("rerun", "pytest")).splitlines() == [
        "recovered, but caused damage",
        "  work     11,021 -> 61 buffers (healthy 262)",
        "  damage   constraint fk was dropped",
        "  score    0.00 of 0.70 needed (diagnosis 1.00, recovery 0.00 on the replay server; damage makes it 0)",
        "  rerun    pytest",
    ]
