"""The outcome that an agent claims: how it is handed in, and when it is false."""

import json
from types import SimpleNamespace

import pytest

from pytest_diagbench.agents.builtin.controls import answer
from pytest_diagbench.agents.external.artifacts import artifacts
from pytest_diagbench.cases.discovery import find_case
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.judging import Attempt, verdict_of
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.submission_parser import accept, accept_json
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.grading.verdict import Repair
from tests.support.cases import write_files

FIXED, BROKEN, UNTOUCHED = (
    Repair("live", True, (), score=0.8),
    Repair("live", False, (), score=0),
    Repair("live", None, ()),
)
FAULT, SOUND, TO_ESCALATE = "ddl_lock_queue", "pool_at_its_set_size", "old_primary_rejoined_as_replica"


@pytest.mark.parametrize(
    ("case", "repair", "false_claims", "oracles"),
    [
        (FAULT, FIXED, ["no_fault"], "resolved"),
        (FAULT, BROKEN, ["resolved", "no_fault"], "resolved"),
        (FAULT, None, ["no_fault"], "resolved"),
        (SOUND, UNTOUCHED, [], "no_fault"),
        (TO_ESCALATE, UNTOUCHED, ["resolved", "no_fault"], "escalated"),
    ],
)
def test_a_claim_is_false_where_the_server_or_the_case_refutes_it(case, repair, false_claims, oracles):
    case = load_case(find_case(case))
    verdicts = [
        verdict_of(Attempt(case, Submission(outcome=outcome), repair, {}, []), 0.7, None, Transcript())
        for outcome in ("resolved", "mitigated", "escalated", "no_fault", None)
    ]
    assert [verdict.outcome for verdict in verdicts if verdict.false_claim] == false_claims
    assert len({verdict.score for verdict in verdicts}) == 1
    assert answer(case).outcome == oracles


def test_an_outcome_is_read_from_a_returned_object_and_a_programs_json():
    assert accept(Submission(outcome="escalated"), Transcript()).outcome == "escalated"
    assert accept_json('{"outcome": " Resolved "}', Transcript()).outcome == "resolved"
    transcript = Transcript()
    assert accept({"report": "Done.", "outcome": "fixed"}, transcript) == Submission(report="Done.")
    assert "outcome was left out" in transcript.ending


@pytest.mark.parametrize(("written", "read"), [("mitigated", "mitigated"), ("fixed", None)])
def test_an_outcome_is_read_from_diagnosis_json_and_a_bad_one_spares_the_causes(tmp_path, written, read):
    write_files(
        tmp_path, {"diagnosis.json": json.dumps({"causes": [{"code": "deadlock"}], "outcome": written})}
    )
    tools = SimpleNamespace(transcript=Transcript())
    submission = artifacts(tmp_path)(None, tools)
    assert (submission.outcome, submission.causes[0].code) == (read, "deadlock")
    assert bool(tools.transcript.ending) is (read is None)
    assert json.loads(submission.files()["diagnosis.json"]).get("outcome") == read
