"""The protocol, against a server that we didn't write. The model is far too small for its scores to mean anything."""

import json
import re
from contextlib import closing
from dataclasses import replace

import pytest

from pytest_diagbench.agents.builtin.oneshot import oneshot
from pytest_diagbench.agents.builtin.react import react
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm.dialogue import Dialogue, ask
from pytest_diagbench.llm.loop import MAX_NUDGES, Ending, run_loop
from pytest_diagbench.llm.model_options import ModelOptions
from pytest_diagbench.llm.models import choose_models
from pytest_diagbench.llm.replies import Stop
from pytest_diagbench.llm.structured import Lenient, Shape, read_answer
from pytest_diagbench.llm.tools import Observation, ToolSpec
from tests.support.coding_agents import Desk
from tests.support.endpoint_host import Calculator
from tests.support.llama_cpp import WINDOW, llama_server

pytestmark = [pytest.mark.llama, pytest.mark.heavy]

COLOUR = {
    "type": "object",
    "properties": {"colour": {"type": "string", "enum": ["red", "blue"]}},
    "required": ["colour"],
    "additionalProperties": False,
}
PAINT = ToolSpec("paint", "Paint the wall.", COLOUR)
CALL = '<tool_call>\n{"name": "paint", "arguments": {"colour": "red"}}\n</tool_call>'
TOO_LONG = "7 " * WINDOW


class Colour(Lenient):
    colour: str


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("llama") / "server.log") as url:
        yield url


def model_at(url, api, tokens, *fields):
    limit = "max_output_tokens" if api == "responses" else "max_tokens"
    name = "anthropic/smol" if api == "messages" else "openai/smol"
    env = {"DIAGBENCH_OPENAI_API": "chat" if api == "chat" else "", "DIAGBENCH_MAX_RETRY_WAIT": "0"}
    options = ModelOptions(request_fields=[f"{limit}={tokens}", *fields])
    return choose_models([name], [url], env, options=options)[0]


def test_a_call_and_its_result_go_round_and_a_full_window_is_the_models(url, api):
    model, prompt = model_at(url, api, 32), f"Reply with exactly this:\n{CALL}"

    with closing(Dialogue(model, "", prompt, [PAINT], Calculator(seconds_left=600))) as dialogue:
        first = dialogue.next_reply()
        (call,) = first.tool_calls
        dialogue.answer([(call, Observation("Done. Reply with one word."))])
        second = dialogue.next_reply()
        if second.tool_calls:
            dialogue.answer([(again, Observation(TOO_LONG)) for again in second.tool_calls])
        else:
            dialogue.say(TOO_LONG)
        assert dialogue.next_reply().stop is Stop.CONTEXT_FULL

    assert (call.name, json.loads(call.arguments)) == ("paint", {"colour": "red"})
    assert 0 < first.usage.input_tokens < second.usage.input_tokens
    assert first.usage.output_tokens


def test_a_task_that_does_not_fit_is_an_error(url, api):
    with pytest.raises(ProviderError, match="the task alone is too long"):
        run_loop(model_at(url, api, 2), "", TOO_LONG, Calculator(seconds_left=600), lambda reply: None)


def test_an_answer_is_held_to_its_schema_though_the_responses_api_ignores_it(url):
    model = model_at(url, "responses", 32, "max_tokens=32")

    reply = ask(model, "", "What colour is the sky?", shape=Shape("colour", COLOUR))

    assert read_answer(reply, Colour).colour in ("red", "blue")


def brief_and_tools():
    """Those of a real episode, with one cause in the catalogue and one line of telemetry."""
    brief = replace(Desk.of(seconds=1800).brief, telemetry={"server.log": "idle in transaction"})
    return brief, Tools(brief, None, Transcript())


def test_react_is_reminded_and_its_ending_is_the_models(url, api):
    brief, tools = brief_and_tools()

    react(model_at(url, api, 2))(brief, tools)

    counts = [reply.tokens["input_tokens"] for reply in tools.transcript.replies]
    assert tools.transcript.ending in (Ending.TRUNCATED, Ending.NO_TOOL_CALL)
    assert (len(counts), counts) == (1 + MAX_NUDGES, sorted(set(counts)))


def test_oneshot_gets_an_answer_that_begins_as_its_schema_does(url):
    brief, tools = brief_and_tools()

    submission = oneshot(model_at(url, "chat", 10))(brief, tools)

    assert re.match(r'(```json)?\s*\{\s*"report"', tools.transcript.response)
    assert (submission, tools.transcript.ending) == (None, "the answer was cut off at the length limit")
