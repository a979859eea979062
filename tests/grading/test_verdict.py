from dataclasses import asdict, replace

import pytest
from pydantic import TypeAdapter

from pytest_diagbench.grading.diagnosis import Diagnosis
from pytest_diagbench.grading.findings import Damage, Difference, Measure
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


def test_damage_is_rewarded_below_doing_nothing():
    repairs = [
        Repair("live", True, HARM, score=0),
        Repair("live", None, HARM),
        Repair("live", False, (), score=0),
    ]
    assert [Verdict(1, repair).reward for repair in repairs] == [-1, -1, 0.3]


def test_the_best_repair_does_not_pass_without_the_main_cause():
    verdict = Verdict(0, Repair("live", True, (), score=1), diagnosis=Diagnosis(0, has_main_cause=False))
    assert (verdict.score, verdict.passed) == (0.7, False)
    assert verdict.headline == "a safe repair, but the diagnosis misses the main cause"
    assert replace(verdict, diagnosis=Diagnosis(0, has_main_cause=True)).passed


def test_a_stored_verdict_keeps_the_rules_of_its_version():
    stored = asdict(Verdict(1, Repair("live", True, HARM, score=0)))
    read = TypeAdapter(Verdict).validate_python
    assert (read(stored).score, read(stored).reward) == (0, -1)
    del stored["scoring_version"]
    assert (read(stored).score, read(stored).reward, read(stored).passed) == (0.3, 0.3, False)


def test_a_verdict_shows_changes_attempts_and_a_false_claim():
    footprint = tuple(Difference("index", f"i{n}", "added") for n in range(9))
    repair = Repair("live", False, (), score=0, footprint=footprint, attempts=("DROP\nTABLE t",))
    assert Verdict(1, repair, outcome="resolved", false_claim=True).reasons()[7:-1] == [
        ("changed", "index i7 was added"),
        ("changed", "and 1 more"),
        ("attempt", "DROP TABLE t"),
        ("outcome", "resolved, which is a false claim"),
    ]
