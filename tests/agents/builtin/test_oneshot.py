"""`oneshot`, through the real SDKs, against a scripted endpoint."""

import json

import pytest

from pytest_diagbench.agents.builtin.oneshot import oneshot
from pytest_diagbench.engines import get_engine
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.submission import script_for
from pytest_diagbench.episode.telemetry.cache import Capture
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm.models import Model
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.endpoint import APIS, Endpoint, HttpError, Say, in_order
from tests.support.episodes import broken, episode_on

ANSWER = {
    "report": "A desk held the row:\n```sql\nSELECT 1\n```",
    "causes": [{"code": "idle_in_transaction", "objects": ["seats"]}],
}
RIGHT = json.dumps(ANSWER)
FILES = {
    "server.log": "still waiting\n```\n",
    "pg_stat_activity.csv": "pid\n7\n",
    "pg_locks.csv": "mode\nShareLock\n",
}


@pytest.fixture
def case(tmp_path):
    return make_case(tmp_path / "seat", blocked_case_files("postgres"))


@pytest.fixture
def run(bench, case):
    def run(*answers, api="responses", tier="full", files=FILES, budget=Limits.telemetry):
        episode = episode_on(bench, Capture(case, files), Terms(tier, "rca", Limits(telemetry=budget)))
        with Endpoint(in_order(*answers), apis=[api]) as endpoint:
            episode.run(oneshot(Model("anthropic" if api == "messages" else "openai", "m", endpoint.url)))
        return episode, endpoint.requests

    return run


@pytest.mark.parametrize("api", APIS)
def test_one_prompt_gets_one_structured_answer_and_both_are_archived(run, case, api):
    episode, (request,) = run(RIGHT, api=api)
    assert (episode.verdict.score, episode.submission.report) == (1, ANSWER["report"])
    assert (request.api, request.tools, list(request.schema["properties"])) == (api, [], ["report", "causes"])
    assert request.schema["properties"]["causes"]["items"]["properties"]["code"]["enum"] == list(
        case.catalogue
    )
    assert "````\nstill waiting\n```\n````" in request.prompt
    assert "tool calls" not in request.prompt
    files = episode.files()
    assert (files["prompt.md"], files["response.txt"]) == (request.prompt, RIGHT)
    assert episode.transcript.tokens["input_tokens"] == 100


def test_the_prompt_holds_only_its_tiers_files(run):
    shown = {tier: run(RIGHT, tier=tier)[1][0].prompt for tier in ("none", "partial", "full")}
    assert ["still waiting" in prompt for prompt in shown.values()] == [False, True, True]
    assert ["ShareLock" in prompt for prompt in shown.values()] == [False, False, True]


def test_the_prompt_says_what_was_cut_and_the_folder_keeps_it_all(run):
    log = "connection received\n" * 9000 + "disk full\n"
    episode, (request,) = run(RIGHT, files=FILES | {"server.log": log}, budget=2000)
    assert request.prompt.count("was reduced") == 1
    assert all(part in request.prompt for part in ("of 9,001 entries shown", "disk full", "ShareLock"))
    assert episode.files()["telemetry/server.log"] == log


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{RIGHT}\n```",
        f'<think>Perhaps {{"causes": []}}</think>\n{RIGHT}',
        f'Here {{"it" is:\n```json\n{RIGHT}\n```\nHope that helps. {{"ok": 1}}',
        RIGHT.replace("\\n", "\n"),
        json.dumps(ANSWER | {"confidence": 0.9, "report": None}),
    ],
)
def test_a_sound_answer_from_a_server_that_ignores_the_schema_is_read(run, text):
    assert run(text)[0].verdict.score == 1


@pytest.mark.parametrize(
    ("answer", "ending"),
    [
        ("It is a lock.", "the answer is not JSON"),
        (RIGHT[:-2], "the answer doesn't fit the schema: causes: Field required"),
        ("[" * 100_000, "the answer is not JSON"),
        ("", "the answer is empty"),
        ('{"causes": 7}', "the answer doesn't fit the schema: causes: "),
        (Say(RIGHT, stop="truncated"), "the answer was cut off at the length limit"),
        (Say("No.", stop="refusal"), "refused"),
        (Say("So", stop="context_full"), "context window full"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_answer_is_graded_with_the_reason_and_never_asked_for_again(run, answer, ending):
    episode, requests = run(answer, api="messages")
    assert (episode.verdict.score, len(requests)) == (0, 1)
    assert episode.transcript.ending.startswith(ending)
    assert episode.files()["response.txt"] == getattr(answer, "text", answer)


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (HttpError(503), "gave up"),
        (HttpError(400, "response_format is not supported"), "rejected"),
        (HttpError(400, "too long", "context_length_exceeded"), "lower --diag-telemetry-budget"),
    ],
)
def test_an_outage_or_a_prompt_that_the_model_can_not_take_is_an_error(run, failure, message):
    with pytest.raises(ProviderError, match=message):
        run(failure)


@pytest.mark.parametrize("engine", ENGINES)
def test_on_a_repair_it_answers_with_a_script(bench, tmp_path, engine):
    files = blocked_case_files(engine)
    case = make_case(tmp_path / "seat", files)
    script = script_for(files["fixes/end_the_session.sql"], get_engine(engine))
    with (
        broken(bench, case) as fault,
        Endpoint(in_order(json.dumps(ANSWER | {"script": script, "workload": ""}))) as endpoint,
    ):
        verdict = episode_on(bench, fault, Terms("none")).run(oneshot(Model("openai", "m", endpoint.url)))
    assert (verdict.passed, verdict.repair.graded_on) == (True, "replay")
    (request,) = endpoint.requests
    assert "script" in request.schema["required"]
    assert "You can't reach the server yourself" in request.prompt
    assert "You have SQL" not in request.prompt


@pytest.mark.parametrize(("written", "read"), [("Escalated", "escalated"), ("all good", None)])
def test_the_outcome_of_a_repair_is_read_and_an_unknown_one_spares_the_rest(case, written, read):
    brief = Brief.of(case, "repair", {}, Limits())
    with Endpoint(in_order(json.dumps(ANSWER | {"outcome": written}))) as endpoint:
        submission = oneshot(Model("openai", "m", endpoint.url))(brief, Tools(brief, None, Transcript()))
    assert (submission.outcome, submission.report) == (read, ANSWER["report"])
