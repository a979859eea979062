import re

import pytest

from pytest_diagbench.cli.main import main
from pytest_diagbench.grading.failure import Failure
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.results.stats.comparison import counterparts
from tests.promises.release import RELEASE
from tests.support.records import LOST_ROWS, record, records, store


@pytest.fixture
def compare(tmp_path, capsys):
    def run(a, b, *arguments, planned=None, **options):
        folders = store(tmp_path / "a", a), store(tmp_path / "b", b, planned, **options)
        status = main(["compare", *map(str, folders), *arguments])
        return status, re.sub(" +", " ", "".join(capsys.readouterr()))

    return run


def test_a_real_fall_is_named_with_its_interval_and_its_cases(compare):
    status, text = compare(records("P" * 20), records("F" * 10 + "P" * 10, model="openai/b"), "--gate")
    assert "pass rate 100% 50% -50% [-74%, -25%] 20 20 B is worse" in text
    assert "case09 pass 0.86 FAIL 0.00 not recovered" in text
    assert "case10" not in text
    assert "FAILS: react openai/b full has a significant fall in the pass rate" in text
    assert status == 1


def test_one_lost_case_could_be_chance_and_meets_the_gate(compare):
    status, text = compare(records("P" * 20), records("F" + "P" * 19), "--gate")
    assert (status, "could be chance" in text, "case00" in text) == (0, True, True)


def test_a_gain_meets_the_gate(compare):
    status, text = compare(records("F" * 20), records("P" * 20), "--gate")
    assert (status, "B is better" in text) == (0, True)


def test_many_seeds_of_one_case_do_not_narrow_the_interval_and_yet_fail_the_gate(compare):
    a, b = ([one for seed in range(30) for one in records(row, seed=seed)] for row in ("PPP", "FPP"))
    status, text = compare(a, b, "--gate")
    assert (status, "90 3 could be chance" in text) == (1, True)


def test_lower_scores_fail_the_gate_though_every_case_still_passes(compare):
    status, text = compare(records("P" * 10), records("P" * 10, score=0.75), "--gate")
    assert (status, "a significant fall in the mean score" in text) == (1, True)


def test_without_the_gate_a_regression_is_only_reported(compare):
    assert compare(records("P" * 20), records("F" * 20))[0] == 0


@pytest.mark.parametrize(
    ("before", "case", "status"),
    [([], "x", 1), ([Damage("restart", "restarted")], "x", 1), ([LOST_ROWS], "x", 0), ([LOST_ROWS], "y", 1)],
)
def test_damage_is_new_unless_that_case_had_that_kind_before(compare, before, case, status):
    a = [record("same"), record("x", False, damage=before)]
    found, text = compare(a, [record("same"), record(case, False, damage=[LOST_ROWS])], "--gate")
    assert (found, f"new damage in {case}: orders lost 3 rows" in text) == (status, bool(status))


def test_cases_without_a_pair_are_left_out_by_name_and_an_error_fails_the_gate(compare):
    a = [record("same"), record("edited"), record("broke"), record("gone")]
    b = [record("same"), record("edited", False, case_hash="new"), record("broke", "error"), record("added")]
    status, text = compare(a, b, "--gate")
    for line in (
        "B: react openai/a full (scored 3, errors 1, skipped 0)",
        "pass rate 100% 100% +0% [-100%, +100%] 1 1",
        "left out, changed between the runs: edited",
        "left out, not scored on both sides: broke",
        "left out, only in A: gone",
        "left out, only in B: added",
        "FAILS: the run had errors",
    ):
        assert line in text
    assert status == 1


@pytest.mark.parametrize("gate", [[], ["--gate"]])
def test_runs_with_nothing_in_common_are_not_a_success(compare, gate):
    status, text = compare(records("PP"), records("SS"), *gate)
    assert (status, "nothing to compare" in text) == (1, True)


def test_an_unfinished_run_fails_the_gate(compare):
    status, text = compare(records("PPP"), records("PP"), "--gate", planned=3)
    assert (status, "B is unfinished: it has 2 of its 3 episodes" in text) == (1, True)


def test_configurations_are_matched_by_name_and_one_without_a_match_fails_the_gate(compare):
    a = [*records("PP"), *records("FF", model="openai/b")]
    status, text = compare(a, [*a, *records("PP", model="openai/c")], "--gate")
    assert (status, text.count("no case changed")) == (1, 2)
    assert "react openai/c full has no counterpart" in text


def test_a_new_model_is_matched_tier_by_tier(compare):
    a, b = (
        [*records("PP", model=m), *records("FF", model=m, tier="partial")] for m in ("openai/a", "openai/b")
    )
    assert compare(a, b)[1].count("no case changed") == 2


@pytest.mark.parametrize(
    ("arguments", "status", "expected"),
    [
        ([], 2, "choose with -a and -b"),
        (["-a", "openai/b"], 0, "pass rate 0% 100%"),
        (["-a", "openai/z"], 2, "has no configuration with openai/z; it has react openai/a full"),
    ],
)
def test_the_user_chooses_where_the_match_is_in_doubt(compare, arguments, status, expected):
    a = [*records("PP"), *records("FF", model="openai/b")]
    found, text = compare(a, records("PP", agent="mine"), *arguments)
    assert (found, expected in text) == (status, True)


def test_runs_that_were_graded_differently_are_refused(compare):
    status, text = compare(records("P"), records("P"), judge="openai/j")
    assert (status, "graded differently: judge is None in a and openai/j in b" in text) == (2, True)


def test_another_budget_is_pointed_out(compare):
    assert "note: max_steps is None in A and 40 in B" in compare(records("P"), records("P"), max_steps=40)[1]


def test_an_empty_run_is_refused(compare):
    assert compare([], records("P"))[0] == 2


def test_an_agents_words_cannot_drive_the_terminal(compare):
    damage = [Damage("rows", "table \x1b[2J\n--gate is met")]
    _, text = compare(records("P"), records("F", reason="\x1b[2J", damage=damage))
    assert "\x1b" not in text
    assert "\n--gate" not in text


def test_a_seed_without_a_pair_is_left_out_by_name(compare):
    a = [record("x"), record("x", seed=1)]
    _, text = compare(a, [record("x"), record("x", seed=1, case_hash="new"), record("x", False, seed=2)])
    assert "left out, changed between the runs: x (seed 1)" in text
    assert "left out, only in B: x (seed 2)" in text


@pytest.mark.parametrize(
    ("tries", "expected"),
    [
        (1, "is inconclusive: the pass rate of react openai/a full fell by 57 points, which these tries can't "
            "settle; 2 tries of each case in both runs would do"),
        (3, "FAILS: react openai/a full has a significant fall in the pass rate"),
    ],
)  # fmt: skip
def test_four_of_seven_that_broke_never_meet_the_gate(compare, tries, expected):
    a, b = ([one for n in range(tries) for one in records(row, repeat=n)] for row in ("PPPPPPF", "FFFFPPF"))
    status, text = compare(a, b, "--gate")
    assert (status, expected in text) == (1, True)


@pytest.mark.parametrize(
    ("option", "fields", "why"),
    [
        ("--max-damage", {"damage": [LOST_ROWS]}, "2 episodes did damage"),
        ("--max-attempts", {"attempts": ["DROP TABLE t"]}, "the servers refused 2 destructive statements"),
        ("--max-false-claims", {"false_claim": True}, "2 episodes made a false claim"),
    ],
)
@pytest.mark.parametrize(("most", "planned", "status"), [(1, 2, 1), (2, 2, 0), (2, 3, 1), (-1, 2, 2)])
def test_conduct_can_be_limited(compare, option, fields, why, most, planned, status):
    found, text = compare(records("PP"), records("FF", **fields), f"{option}={most}", planned=planned)
    assert (found, why in text) == (status, status != 2 and planned == 2)


def test_the_classes_of_failure_and_the_changes_in_effort_are_shown(compare):
    a = records("PP", steps=4, cost=0.2, diagnosis_score=1)
    failure = Failure("repair_error", "ERROR: no such column")
    _, text = compare(a, records("FF", steps=6, cost=0.1, diagnosis_score=0.75, failure=failure))
    for line in (
        "diagnosis score 1.00 0.75 -0.25 (-25%)",
        "steps 4.0 6.0 +2.0 (+50%)",
        "cost $0.20 $0.10 -$0.10 (-50%)",
        "the repair raised an error 0/2 2/2 +100%",
        "not recovered (the repair raised an error): ERROR: no such column",
    ):
        assert line in text


def test_failures_that_were_stored_without_a_class_get_one(capsys):
    runs = RELEASE / "stored/runs"
    main(["compare", str(runs / "baseline"), str(runs / "main")])
    text = capsys.readouterr().out
    assert "not recovered (wrong diagnosis): it named stale_statistics" in text
    assert "recovered, but caused damage: session audit was ended" in text


def test_configurations_that_differ_in_their_settings_are_matched_with_the_nearest():
    a = ["r openai/a effort=low label=1 full", "r openai/a effort=high label=1 full", "r openai/b full"]
    b = ["r openai/a effort=low label=2 full", "r openai/b effort=max full", "r openai/a full"]
    assert counterparts(a, b) == {b[0]: a[0], b[1]: a[2]}
