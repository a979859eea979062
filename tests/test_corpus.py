"""What the shipped cases add up to. `make controls` runs them; `make prove` and `prove-oncall` prove them."""

import sys
from collections import Counter
from pathlib import Path

import pytest

from pytest_diagbench.cases.discovery import cases_under, find_cases, packaged
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.schema import CATEGORIES
from pytest_diagbench.cases.train_eval import family_of
from pytest_diagbench.cases.variants import variant
from tests.support.cases import ENGINES, blocked_case_files, write_files
from tests.support.commands import run
from tests.support.runs import episodes_of

CONTROLS = Path(__file__).parents[1] / "scripts" / "controls.py"


@pytest.fixture(scope="module")
def cases():
    return [load_case(folder) for folder in find_cases(["samples", "incidents"])]


@pytest.fixture(scope="module")
def outages():
    return [load_case(folder) for folder in cases_under(packaged("oncall") / "outages")]


@pytest.fixture(scope="module")
def samples(cases):
    """Without the false alarms."""
    return [case for case in cases if case.spec.task == "repair" and case.truth.causes[0].code != "no_fault"]


def test_the_samples_cover_each_category_on_each_engine_and_are_not_all_easy(samples):
    engines = Counter(case.spec.engine for case in samples)
    assert len(samples) >= 84 and engines["postgres"] >= 42 and engines["mysql"] >= 36
    covered = {(case.spec.category, case.spec.engine) for case in samples}
    assert covered == {(category, engine) for category in CATEGORIES for engine in ENGINES}
    difficulties = Counter(case.spec.difficulty for case in samples)
    assert difficulties["compound"] >= 20 and difficulties["hard"] >= 15
    assert all(case.wrong_fixes for case in samples)
    assert sum(len(case.fixes) > 1 for case in samples) >= len(samples) / 2


def test_a_compound_sample_has_a_wrong_fix_for_each_cause_alone(samples):
    for case in samples:
        if case.spec.difficulty == "compound":
            partial = [fix for fix in case.wrong_fixes if fix.name.startswith("only_")]
            assert len(partial) >= len(case.truth.causes) > 1, case.name


def test_twins_name_each_other_and_share_a_symptom_and_a_side_of_the_split(samples):
    twins = {case.name: case for case in samples if case.spec.twin}
    assert len(twins) >= 10
    for case in twins.values():
        other = twins[case.spec.twin]
        assert (other.spec.twin, family_of(other)) == (case.name, family_of(case))
        assert case.spec.symptom[0].kind == other.spec.symptom[0].kind


def test_every_slow_case_has_a_holdout_with_other_values_at_every_seed(cases):
    for case in cases:
        if any(symptom.kind == "slow" for symptom in case.spec.symptom):
            for one in (variant(case, seed) for seed in range(3)):
                assert one.holdout and one.holdout.text != one.workload.text, case.name


def test_twins_have_one_ticket_so_that_only_evidence_tells_them_apart(cases):
    tickets = {case.name: case.spec.ticket for case in cases}
    assert not [case.name for case in cases if case.spec.twin and tickets[case.spec.twin] != case.spec.ticket]


def test_having_notes_says_nothing_of_a_case(cases):
    for kind in {(case.spec.category, case.spec.expect) for case in cases}:
        alike = [case for case in cases if (case.spec.category, case.spec.expect) == kind]
        assert sum(bool(case.ops) for case in alike) > len(alike) / 2, kind


def test_no_ticket_or_note_gives_away_the_name_or_the_summary(cases, outages):
    for case in (*cases, *outages):
        told = " ".join(" ".join([case.spec.ticket, *case.ops, *case.ops.values()]).lower().split())
        assert case.name not in told and " ".join(case.truth.summary.lower().split()) not in told


def test_each_outage_has_a_wrong_fix_and_ci_runs_at_most_one_on_each_engine(outages):
    assert [case.name for case in outages if not case.wrong_fixes] == []
    engines = [case.spec.engine for case in outages if case.spec.smoke]
    assert len(engines) == len(set(engines))


def test_every_case_changes_with_the_seed(cases):
    assert not [case.name for case in cases if len({variant(case, seed).digest for seed in range(3)}) < 3]


@pytest.mark.heavy
def test_the_run_of_the_controls_fails_on_a_wrong_verdict(tmp_path):
    files = blocked_case_files("postgres")
    write_files(tmp_path / "samples/sound", files)
    assert "controls: 2 passed, 0 failed" in run(sys.executable, CONTROLS, cwd=tmp_path).stdout
    write_files(tmp_path / "samples/unsound", files | {"fixes/end_the_session.sql": "SELECT 1;"})
    assert (
        "WRONG unsound-oracle"
        in run(sys.executable, CONTROLS, "-k", "unsound", cwd=tmp_path, status=1).stdout
    )


def test_a_case_that_the_backend_cannot_stage_is_skipped_with_the_reason(pytester):
    case = "samples/postgres/stalled_archive_fills_disk"
    result = pytester.runpytest_subprocess(case, "--agent=oracle", "--diag-backend=process")
    result.assert_outcomes(skipped=1)
    (episode,) = episodes_of(pytester.path).values()
    assert (episode["status"], episode["backend"], "process" in episode["reason"]) == (
        "skipped",
        "process",
        True,
    )
    assert result.ret == 1
