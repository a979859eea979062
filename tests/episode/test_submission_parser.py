"""What an agent hands in, and what it says of its costs."""

import json
from dataclasses import make_dataclass
from enum import Enum

import pytest
from pydantic import BaseModel

from pytest_diagbench import Cause, ProviderError, Submission
from pytest_diagbench.episode.submission_parser import accept, accept_json
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import UsageError
from tests.support.episodes import events_of
from tests.support.own_agents import CAUSES, paper_episode

SOUND = (Cause("idle_in_transaction", ("seats",)),)
Code = Enum("Code", {"IDLE": "idle_in_transaction"})


class Finding(BaseModel):
    code: Code
    objects: list[str] | str


class Answer(BaseModel):
    causes: list[Finding]
    script: str | None = None


@pytest.mark.parametrize(
    "returned",
    [
        Submission(SOUND),
        Submission(CAUSES, None),
        Submission([Cause("idle_in_transaction", "seats")]),
        {"causes": CAUSES, "script": None, "provider_error": None},
        {"causes": SOUND},
        {"causes": {"code": "idle_in_transaction", "objects": "seats"}},
        Answer(causes=[Finding(code="idle_in_transaction", objects=["seats"])]),
        make_dataclass("Plain", ["causes", "report"])([Finding(code=Code.IDLE, objects="seats")], ""),
    ],
)
def test_the_same_answer_in_any_form_is_the_same_submission(returned):
    transcript = Transcript()
    assert accept(returned, transcript) == Submission(SOUND)
    assert transcript.ending is None


def test_a_lone_code_is_a_list_of_one_in_a_returned_answer_and_in_the_tool(tmp_path):
    assert accept({"causes": "deadlock"}, Transcript()).causes == (Cause("deadlock"),)
    tools = paper_episode(tmp_path).tools
    tools.call("submit", {"causes": {"code": "idle_in_transaction", "objects": "seats"}})
    assert tools.submission.causes == SOUND


def test_an_objects_unknown_fields_and_an_overlong_text_are_named():
    transcript, claim = Transcript(), make_dataclass("Claim", ["code", "object"])("deadlock", "seats")
    returned = make_dataclass("Other", ["causes", "summary", "report"])([claim], "A lock.", "x" * (17 << 20))
    assert accept(returned, transcript) == Submission((Cause("deadlock"),))
    for problem in (
        "unknown key summary",
        "unknown key object (did you mean objects?)",
        "report was left out",
    ):
        assert problem in transcript.ending


def test_text_that_is_not_unicode_is_kept():
    assert accept({"report": "half a pair \ud83d"}, Transcript()).report == "half a pair \ud83d"


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({"report": 7}, "report was left out: report: Input should be a valid string"),
        ({"scirpt": "true"}, "unknown key scirpt (did you mean script?) was ignored"),
        ({"usage": {"input_tokens": -1}}, "usage.input_tokens"),
        ({"usage": {"prompt_tokens": 1}}, "usage.prompt_tokens"),
        ({"usage": {"dollars": float("nan")}}, "usage.dollars"),
        ({"usage": 3}, "usage: expected an object"),
        ({"causes": [CAUSES[0] | {"object": "x"}]}, "unknown key object (did you mean objects?)"),
    ],
)
def test_a_bad_part_is_named_and_the_others_count(more, reason):
    transcript = Transcript()
    assert accept_json(json.dumps({"causes": CAUSES} | more), transcript) == Submission(SOUND)
    assert reason in transcript.ending
    assert not transcript.tokens


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"causes": [', "not valid JSON: Expecting value: line 1"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "not a JSON object"),
        ('{"causes": [7]}', "causes.0: expected an object"),
        ('{"causes": [{}]}', "causes.0.code: Field required"),
    ],
    ids=range(5),
)
def test_nonsense_is_no_submission(text, reason):
    transcript = Transcript()
    assert accept_json(text, transcript) is None
    assert reason in transcript.ending


def test_a_submission_with_wrong_types_is_graded_and_breaks_nothing(tmp_path):
    def agent(brief, tools):
        tools.transcript.ending = 5
        tools.transcript.add_reply("", {}, seen={(1, 2): object()})
        return Submission(causes=(Cause(None, 3),), report=["text"])

    episode = paper_episode(tmp_path)
    assert episode.run(agent).score == 0
    assert json.loads(episode.files()["transcript.json"])["ending"].startswith("5; the submission's causes")


def test_usage_alone_leaves_the_tools_submission_standing(tmp_path):
    def agent(brief, tools):
        tools.submit(CAUSES)
        return {"usage": {"input_tokens": 30, "output_tokens": 4, "dollars": 0.25}}

    episode = paper_episode(tmp_path)
    assert episode.run(agent).score == 1
    assert episode.transcript.tokens == {"input_tokens": 30, "output_tokens": 4}
    assert events_of(episode.transcript)[-1]["dollars"] == 0.25


def test_what_was_spent_before_a_provider_failed_still_counts():
    transcript = Transcript()
    with pytest.raises(ProviderError, match="the agent's provider failed: 529"):
        accept({"causes": CAUSES, "usage": {"output_tokens": 4}, "provider_error": "529"}, transcript)
    assert transcript.tokens == {"output_tokens": 4}


@pytest.mark.parametrize(
    ("tokens", "fields"),
    [
        ({"prompt_tokens": 1}, {}),
        ({"input_tokens": None}, {}),
        ({"input_tokens": -1}, {}),
        ({}, {"dollars": "1"}),
    ],
)
def test_wrong_bookkeeping_is_an_error_and_not_a_zero(tmp_path, tokens, fields):
    with pytest.raises(UsageError, match="add_reply got"):
        paper_episode(tmp_path).run(lambda brief, tools: tools.transcript.add_reply("", tokens, **fields))
