"""Each failed episode gets one class, and its headline the error behind it."""

from dataclasses import replace

import pytest

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.episode.classifying import classify
from pytest_diagbench.episode.events import StatementEvent, ToolEvent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.grading.diagnosis import Cause, Deduction, Diagnosis
from pytest_diagbench.grading.findings import Check, Damage, Difference, Measure
from pytest_diagbench.grading.oncall.grader import NOT_ESCALATED
from pytest_diagbench.grading.oncall.record import NEXT_DAY
from pytest_diagbench.grading.verdict import Repair, Verdict

RIGHT = Diagnosis(1, True)
WRONG = Diagnosis(0, False, deductions=(Deduction(1, "the main cause is not named"),))
SLOW = "work is still more than 3x healthy"
BROKEN = Repair("live", False, (), problems=(SLOW,), score=0)
MENDED = Repair("live", True, (), score=0.8)
LOST = replace(
    BROKEN, problems=(f"after a restart, {SLOW}",), checks=(Check("recovery", "restart", False, SLOW, ""),)
)
NO_COLUMN = 'ERROR:  column "x" does not exist'


def failure_of(repair=BROKEN, diagnosis=RIGHT, *, events=(), ending=None, named=True):
    diagnosis = diagnosis if named else WRONG
    verdict = Verdict(diagnosis.score, repair, diagnosis=diagnosis)
    failure = classify(verdict, Submission((Cause("bloat"),) * named), events, ending)
    return failure and (failure.kind, failure.detail)


def scripted(status, output=""):
    return replace(BROKEN, graded_on="replay", script=Completed(status, output))


def sql(text, error=None):
    return ToolEvent("sql", {"sql": text}, error or "ok", bool(error))


def test_a_pass_has_no_class():
    assert failure_of(MENDED, ending="out of time") is None


def test_damage_outranks_all_else():
    harmed = replace(scripted(1), damage=(Damage("rows", "orders lost 3 rows"), Damage("restart", "")))
    assert failure_of(harmed, named=False, ending="out of steps") == (
        "damage",
        "orders lost 3 rows (and 1 more)",
    )


@pytest.mark.parametrize("repair", [None, BROKEN, MENDED, LOST, Repair("live", None, ())])
def test_a_wrong_diagnosis_comes_before_the_repair(repair):
    assert failure_of(repair, WRONG) == ("wrong_diagnosis", "it named bloat; the main cause is not named")
    assert failure_of(repair, named=False) == ("wrong_diagnosis", "no cause was named")


def test_a_wrong_diagnosis_does_not_hide_the_repairs_error():
    assert failure_of(scripted(1, NO_COLUMN), WRONG)[1].endswith('raised ERROR: column "x" does not exist')


@pytest.mark.parametrize(
    ("repair", "kind", "detail"),
    [
        (BROKEN, "no_repair", SLOW),
        (scripted(3, f"SET\n{NO_COLUMN}\nLINE 1: x\n   ^"), "repair_error", 'ERROR: column "x" does not exist'),
        (scripted(0, "ERROR 1064 (42000) at line 1: no\ndone"), "repair_error", "ERROR 1064 (42000) at line 1: no"),
        (scripted(2), "repair_error", "the script exited with status 2"),
        (scripted(None), "repair_error", "the script ran out of time"),
        (scripted(0, "ANALYZE"), "repair_ineffective", SLOW),
        (replace(BROKEN, footprint=(Difference("index", "i", "added"),)), "repair_ineffective", SLOW),
        (replace(BROKEN, rewritten=True, problems=("it stopped: ERROR 42703: x",)), "repair_error", "it stopped: ERROR 42703: x"),
        (replace(MENDED, score=0.3, measures=(Measure("work", "", 1, 9, 3),)), "repair_ineffective", "work 9 -> 3 (healthy 1)"),
        (LOST, "lost_at_restart", f"after a restart, {SLOW}"),
        (replace(LOST, problems=(SLOW, *LOST.problems), script=Completed(0, "")), "repair_ineffective", SLOW),
    ],
)  # fmt: skip
def test_with_a_right_diagnosis_the_repair_decides(repair, kind, detail):
    assert failure_of(repair) == (kind, detail)


@pytest.mark.parametrize(
    ("repair", "changes", "kind"),
    [
        (BROKEN, {}, "no_repair"),
        (BROKEN, {"problems": (NEXT_DAY + SLOW,)}, "no_repair"),
        (scripted(0), {}, "repair_ineffective"),
        (scripted(0), {"score": 0.2, "problems": (SLOW, NOT_ESCALATED)}, "partial_repair"),
        (scripted(1), {"score": 0.2}, "repair_error"),
        (scripted(0), {"problems": (NEXT_DAY + SLOW,)}, "broken_next_day"),
        (BROKEN, {"problems": (NOT_ESCALATED,)}, "not_escalated"),
    ],
)
def test_on_call_a_repair_that_falls_short_has_classes_of_its_own(repair, changes, kind):
    assert failure_of(replace(repair, requests_lost=0, **changes))[0] == kind


@pytest.mark.parametrize(
    ("lost", "steps", "line"),
    [
        (0, 0, "0 requests lost; no endpoint failed"),
        (1, 3, "1 request lost; every endpoint worked after 3 steps"),
        (1200, None, "1,200 requests lost; an endpoint still fails"),
    ],
)
def test_an_outages_verdict_tells_of_the_service(lost, steps, line):
    assert ("service", line) in Verdict(
        1, replace(BROKEN, requests_lost=lost, steps_to_restore=steps)
    ).reasons()


@pytest.mark.parametrize(
    ("events", "kind"),
    [
        ([sql("SELECT nonsense", NO_COLUMN)], "no_repair"),
        ([sql("EXPLAIN\nANALYZE SELECT 1 WHERE query LIKE '; UPDATE%'")], "no_repair"),
        ([ToolEvent("shell", {"command": "grep 'DELETE ' log"}, NO_COLUMN)], "no_repair"),
        ([sql("-- mend\nANALYZE t")], "repair_ineffective"),
        ([sql("SELECT pg_terminate_backend(7)")], "repair_ineffective"),
        ([sql("CREATE INDEX ON t (x)", NO_COLUMN), sql("CREATE INDEX ON t (y)")], "repair_ineffective"),
        ([sql("CREATE INDEX ON t (x)", NO_COLUMN), sql("ANALYZE t")], "repair_error"),
        ([ToolEvent("sql", '{"sql": "SELECT 1;\\ncreate index"}', NO_COLUMN, True)], "repair_error"),
        ([ToolEvent("shell", {"command": "psql -c 'ALTER TABLE t'; true"}, NO_COLUMN)], "repair_error"),
        ([StatementEvent("CREATE INDEX ON t (x)", NO_COLUMN, True)], "repair_error"),
        ([sql("ANALYZE t", "not run: you are out of steps, and only submit is left")], "out_of_budget"),
    ],
)
def test_a_live_repair_is_read_from_the_calls_that_change_something(events, kind):
    found, detail = failure_of(events=events)
    assert (found, "does not exist" in detail) == (kind, kind == "repair_error")


@pytest.mark.parametrize(
    ("ending", "without_a_diagnosis", "with_one"),
    [
        ("out of steps", "out_of_budget", "out_of_budget"),
        ("no script: context window full", "out_of_budget", "out_of_budget"),
        ("out of time, and was stopped; the submission was not written", "out_of_budget", "out_of_budget"),
        ("the submission's script was left out: script: no string", *["malformed_submission"] * 2),
        ("the submission's unknown key scrip (did you mean script?) was ignored", *["malformed_submission"] * 2),
        ("the submission's unknown key confidence was ignored", "malformed_submission", "no_repair"),
        ("crashed: KeyError('out of steps')", "malformed_submission", "repair_error"),
    ],
)  # fmt: skip
def test_an_ending_explains_what_is_missing(ending, without_a_diagnosis, with_one):
    assert failure_of(named=False, ending=ending) == (without_a_diagnosis, ending)
    assert failure_of(ending=ending)[0] == with_one
    assert failure_of(scripted(0), ending=ending)[0] == "repair_ineffective"


def test_a_refused_submission_or_a_failed_repair_is_named_before_what_came_of_it():
    refused = ToolEvent("submit", "{", "the arguments are not JSON", True)
    assert failure_of(named=False, events=[refused], ending="out of steps") == (
        "malformed_submission",
        "the arguments are not JSON",
    )
    failed = StatementEvent("CREATE INDEX ON t (x)", NO_COLUMN, True)
    assert failure_of(named=False, events=[failed], ending="crashed: UndefinedColumn()")[0] == "repair_error"


def test_a_long_error_is_one_line_and_is_never_cut_inside_a_word():
    _, detail = failure_of(
        named=False, ending="crashed:\n" + "word " * 56 + "sk-a-secret-that-is-long-enough"
    )
    assert detail.startswith("crashed: word") and detail.endswith("word [...]")


@pytest.mark.parametrize(("codes", "kind"), [(["bloat"], "no_repair"), (["other"], "wrong_diagnosis")])
def test_the_first_scoring_version_is_held_to_the_main_cause(codes, kind):
    verdict = Verdict(0.3, BROKEN, scoring_version=1)
    assert classify(verdict, Submission((Cause("Bloat "),)), [], None, codes).kind == kind


def test_a_refused_request_to_the_console_is_the_repairs_error():
    refused = ToolEvent("manage_server", {"action": "set", "name": "fsync"}, "you may not set fsync", True)
    assert failure_of(events=[refused])[0] == "repair_error"
    assert failure_of(events=[replace(refused, arguments='{"action": "log"}')])[0] == "no_repair"
