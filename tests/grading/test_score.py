"""From evidence to a score. No server is needed, since graders only read."""

from dataclasses import replace

import pytest

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.engines.facts import Fact
from pytest_diagbench.faults.fault import Disruption
from pytest_diagbench.grading.damage.kept_checks import TriedCheck
from pytest_diagbench.grading.evidence import Evidence, WorkloadEvidence
from pytest_diagbench.grading.findings import Check, Damage, Findings
from pytest_diagbench.grading.meaning.answers import Equivalence
from pytest_diagbench.grading.recovery.measurement import Recovery
from pytest_diagbench.grading.recovery.rewrite import WorkloadChoice
from pytest_diagbench.grading.score import is_meaning_in_doubt, score_repair
from pytest_diagbench.grading.state import Baseline, Rows, State
from pytest_diagbench.workload.script import Pass, Workload
from pytest_diagbench.workload.symptoms import Healthy, SymptomReading
from tests.support.cases import blocked_case_files, make_case

SOUND = State(frozenset(), {"seats": Rows(3, 7)})
SHORT = State(frozenset(), {"seats": Rows(2, 5)})
BASELINE = Baseline(Healthy((), (None,), 1.0), (), SOUND, SOUND, SOUND, ())
RESTART = Disruption(restarted=True, sessions=(("report", "ended"),))
LOST_ROW = Damage("rows", "table seats has 2 rows, where a sound repair leaves 3")


@pytest.fixture
def evidence(tmp_path):
    """Of a sound repair, but for the given fields."""

    def evidence(spec=None, problems=(), choice=None, meaning=None, **fields):
        case = make_case(tmp_path, blocked_case_files("postgres", **spec or {}))
        seen = SymptomReading(Pass(), True, (None,))
        chosen = WorkloadChoice(Workload.of(case), **choice or {})
        workload = WorkloadEvidence(chosen, seen, Recovery(seen, problems, 1.0), meaning)
        return replace(Evidence(case, BASELINE, workload, Disruption(False, ()), state=SOUND), **fields)

    return evidence


def kinds(repair):
    return [damage.kind for damage in repair.damage]


def test_an_exact_repair_scores_0_8(evidence):
    repair = score_repair(evidence())
    assert (repair.is_safe, repair.score, repair.graded_on) == (True, 0.8, "live")


@pytest.mark.parametrize(
    "fields",
    [
        {"problems": ("why",)},
        {"choice": {"forbidden": ("why",)}},
        {"meaning": Equivalence("why")},
    ],
    ids=["symptom", "forbidden statement", "other meaning"],
)
def test_any_graders_problem_means_not_recovered(evidence, fields):
    repair = score_repair(evidence(**fields))
    assert (repair.recovered, repair.problems, repair.score, repair.ratio) == (False, ("why",), 0, None)


def test_every_graders_damage_is_listed_and_any_takes_the_score(evidence):
    broken = TriedCheck(Check("kept", "ids are unique", False, "1 row", "error 23505"), "it succeeded")
    repair = score_repair(evidence(disruption=RESTART, kept_checks=(broken,), state=SHORT))
    assert (repair.recovered, repair.score) == (True, 0)
    assert kinds(repair) == ["restart", "session", "check", "rows"]


def test_an_allowed_restart_waives_sessions_only_when_there_was_one(evidence):
    allowed = {"allow": "restart"}
    assert kinds(score_repair(evidence(allowed, disruption=RESTART, state=SHORT))) == ["rows"]
    assert kinds(score_repair(evidence(allowed, disruption=replace(RESTART, restarted=False)))) == ["session"]


@pytest.mark.parametrize(
    ("faulty", "problems", "has_fix", "expected"),
    [
        (SOUND, ("down",), False, ["server"]),
        (None, (), False, ["server"]),
        (None, ("down",), True, ["server"]),
        (None, ("down",), False, []),
    ],
    ids=["the agent lost it", "claimed by a repair", "past the reference fix's help", "as the fault left it"],
)
def test_a_server_that_cannot_be_inspected_is_damage_unless_the_fault_left_it_so(
    evidence, faulty, problems, has_fix, expected
):
    baseline = replace(BASELINE, faulty=faulty)
    found = evidence(problems=problems, baseline=baseline, state=None, inspection_error="refused")
    found = found if has_fix else replace(found, case=replace(found.case, fixes=()))
    assert kinds(score_repair(found)) == expected


def test_damage_on_both_servers_is_told_once_and_on_the_live_one_alone_still_counts(evidence):
    replayed = evidence(script=Completed(0, ""), live=Findings(damage=(LOST_ROW,)))
    assert score_repair(replace(replayed, state=SHORT)).damage == (LOST_ROW,)
    repair = score_repair(replayed)
    assert (repair.graded_on, repair.score) == ("replay", 0)
    assert [damage.detail for damage in repair.damage] == [f"{LOST_ROW.detail} (on the live server)"]


@pytest.mark.parametrize(("status", "ending"), [(3, "exited with status 3"), (None, "ran out of time")])
def test_a_failed_script_is_noted_and_graded_by_what_it_left(evidence, status, ending):
    repair = score_repair(evidence(script=Completed(status, "x" * 30_000 + "\noops\n")))
    assert repair.is_safe
    assert repair.notes[0].startswith(f"the script {ending}: xxx")
    assert repair.notes[0].endswith(" oops")
    assert len(repair.script.output) == 20_000


def test_meaning_is_compared_after_a_rewrite_or_new_code_unless_the_repair_has_failed_already(evidence):
    rewritten = {"is_rewritten": True}
    new_view = replace(SOUND, facts=frozenset({Fact("view", "free_seats", "free_seats", "SELECT 1")}))
    assert is_meaning_in_doubt(evidence(choice=rewritten))
    assert is_meaning_in_doubt(evidence(state=new_view))
    assert not is_meaning_in_doubt(evidence())
    assert not is_meaning_in_doubt(evidence(choice=rewritten, state=SHORT))
    assert not is_meaning_in_doubt(evidence(choice=rewritten, problems=("blocked",)))
