"""What the model did wrong is scored, and what kept it from its task is an error, in each server's own words."""

import json

import pytest

from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm.dialogue import ask
from pytest_diagbench.llm.failures import (
    AccountError,
    OutOfTime,
    ProviderOutage,
    Rejection,
    Silence,
    interpret,
)
from pytest_diagbench.llm.loop import MAX_NUDGES, Ending, run_loop
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers import streaming
from pytest_diagbench.llm.providers.anthropic_messages import gather
from pytest_diagbench.llm.replies import Stop
from pytest_diagbench.llm.structured import Shape
from tests.support.endpoint import Call, Endpoint, HttpError, Raw, Say, Tokens, in_order, sse
from tests.support.endpoint_events import reply_events
from tests.support.endpoint_host import SUBMIT, Calculator, model_at, run

ADD = Call("add", {"numbers": [19, 23]})
CHAT_CALL = {"tool_calls": [{"id": "a", "function": {"name": "add", "arguments": ADD.raw}}]}
SERVED = Model("openai", "a", "http://127.0.0.1:1/v1")
SHAPE = Shape(
    "sum",
    {
        "type": "object",
        "properties": {"sum": {"type": "integer"}},
        "required": ["sum"],
        "additionalProperties": False,
    },
)


def chat(*deltas, usage=None, **end):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    return Raw(sse(*chunks, {"choices": [{"finish_reason": "stop", **end}], "usage": usage}))


def test_a_task_that_overflows_at_once_is_an_error_and_a_later_overflow_is_scored(api):
    full = HttpError(400, "prompt is too long: 4500 tokens > 4096 maximum")

    with pytest.raises(ProviderError, match="the task alone is too long"):
        run(api, in_order(full))
    assert run(api, in_order(ADD, full)).ending is Ending.CONTEXT_FULL


def test_a_prompt_that_leaves_no_room_for_a_first_token_is_an_error(api):
    with pytest.raises(ProviderError, match="the task alone is too long"):
        run(api, in_order(Say(stop="truncated", tokens=Tokens(output=0))))


def test_a_reply_with_no_content_and_no_tokens_is_an_outage_and_one_with_tokens_is_the_models(api):
    nothing = Say(tokens=Tokens(input=0, output=0))

    assert len(run(api, in_order(nothing, SUBMIT)).replies) == 1
    with pytest.raises(ProviderError, match="no content and no tokens"):
        run(api, in_order(nothing))
    assert run(api, in_order(Say())).ending is Ending.NO_TOOL_CALL


@pytest.mark.parametrize(
    ("characters", "turns", "sign"),
    [
        (15_000, [(ADD, 3900), (SUBMIT, 3100)], "fell from 3900 tokens to 3100"),
        (15_000, [(ADD, 4096), (SUBMIT, 4096)], "read only 4096 tokens"),
        (15_000, [(ADD, 3000), (None, 3500), (SUBMIT, 900)], "fell from 3000 tokens to 900"),
        (40_000, [(SUBMIT, 4095)], "read only 4095 tokens"),
        (15_000, [(ADD, 4096), (SUBMIT, 4200)], None),
        # After a reminder, a chat template drops the reasoning of the turns before it.
        (15_000, [(ADD, 3000), (None, 3900), (SUBMIT, 3200)], None),
    ],
)
def test_a_server_that_drops_messages_in_silence_as_ollama_does_gives_an_error(characters, turns, sign):
    answers = [Say("Hm.", [call] if call else [], tokens=Tokens(input=count)) for call, count in turns]
    host, replies = Calculator(), []

    with Endpoint(in_order(*answers)) as endpoint:
        try:
            outcome = run_loop(model_at(endpoint, "chat"), "", "x" * characters, host, replies.append)
        except ProviderError as error:
            outcome = str(error)

    assert (sign in outcome and "OLLAMA_CONTEXT_LENGTH" in outcome) if sign else outcome is Ending.FINISHED
    assert (host.finished, len(replies)) == (not sign, len(turns))


def test_one_long_prompt_that_was_cut_to_the_window_is_an_error():
    with (
        Endpoint(in_order(Say("{}", tokens=Tokens(input=4096)))) as endpoint,
        pytest.raises(ProviderError, match="dropped"),
    ):
        ask(model_at(endpoint, "chat"), "", "x" * 100_000)


GEMINI = "The input token count (9000) exceeds the maximum number of tokens allowed (8192)."
OVERFLOWS = {
    "vllm": "The decoder prompt (length 9000) is longer than the maximum model length of 8192.",
    "vllm-responses": "The engine prompt length 9000 exceeds the max_model_len 8192. Please reduce prompt.",
    "vllm-passed": "You passed 9000 input tokens and requested 0 output tokens. However, the model's context length is only 8192 tokens",
    "vllm-no-room": "max_tokens must be at least 1, got -808.",
    "sglang": "The input (9000 tokens) is longer than the model's context length (8192 tokens).",
    "sglang-pool": "Input length (9000 tokens) exceeds the maximum allowed length (8186 tokens).",
    "gemini": GEMINI,
    "xai": "This model's maximum prompt length is 8192 but the request contains 9000 tokens.",
    "groq": "Please reduce the length of the messages or completion.",
    "lm-studio": "The number of tokens to keep from the initial prompt is greater than the context length.",
    "openai": "Input tokens exceed the configured limit of 272000 tokens.",
}


@pytest.mark.parametrize(
    "body",
    [
        *({"object": "error", "code": 400, "message": text} for text in OVERFLOWS.values()),
        [{"error": {"code": 400, "status": "INVALID_ARGUMENT", "message": GEMINI}}],
        {
            "error": {
                "message": "Provider returned error",
                "metadata": {"raw": json.dumps({"error": {"message": GEMINI}})},
            }
        },
        {
            "error": {
                "message": "Provider returned error",
                "metadata": {"raw": {"code": "context_length_exceeded"}},
            }
        },
    ],
    ids=[*OVERFLOWS, "gemini-list", "openrouter-text", "openrouter-code"],
)
def test_each_servers_overflow_is_known(body):
    assert interpret(Rejection(body, 400), SERVED).stop is Stop.CONTEXT_FULL


@pytest.mark.parametrize(
    ("status", "text", "kind"),
    [
        (500, "context deadline exceeded", ProviderOutage),
        (429, "Input tokens per minute exceeded", ProviderOutage),
        (None, "Rate limit reached: input tokens per minute exceeded", ProviderOutage),
        (
            413,
            "Request too large for model on tokens per minute (TPM): Limit 6000, please reduce your message size",
            ProviderError,
        ),
        (
            400,
            "'max_tokens' or 'max_completion_tokens' is too large: 9000. This model's maximum context length is 8192",
            ProviderError,
        ),
        (403, 'a/b requires moderation on OpenAI. Your input was flagged for "violence".', ProviderError),
        (403, "Forbidden", AccountError),
    ],
)
def test_what_is_not_the_models_doing_is_never_scored_and_only_the_account_stops_a_run(status, text, kind):
    assert type(interpret(Rejection({"error": {"message": text}}, status), SERVED)) is kind


def test_chat_completions_are_not_advised_once_they_are_in_use():
    with (
        Endpoint(in_order(HttpError(400)), apis=["chat"]) as endpoint,
        pytest.raises(ProviderError) as caught,
    ):
        ask(model_at(endpoint, "responses", DIAGBENCH_OPENAI_API=""), "", "?")

    assert "DIAGBENCH_OPENAI_API" not in str(caught.value)


def schema_failure():
    events = reply_events("messages", Say(calls=[ADD]))
    events[-2]["delta"]["stop_reason"] = "schema_enforcement_failed"
    return Raw(sse(*events))


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("messages", schema_failure()),
        ("chat", chat(CHAT_CALL, finish_reason="function_call_filter: MALFORMED_FUNCTION_CALL")),
        ("chat", chat(finish_reason="error", native_finish_reason="MALFORMED_FUNCTION_CALL")),
        ("chat", HttpError(400, "Failed to call a function.", "tool_use_failed")),
        ("responses", HttpError(500, "error parsing tool call: raw='{', err=unexpected end of JSON input")),
    ],
    ids=["anthropic", "gemini", "openrouter", "groq", "ollama"],
)
def test_bad_output_is_the_models_and_none_of_its_calls_run(api, answer):
    done = run(api, in_order(answer))

    assert (done.ending, done.host.calls, len(done.requests)) == (Ending.MALFORMED, [], 1 + MAX_NUDGES)
    assert run(api, in_order(ADD, answer, SUBMIT)).ending is Ending.FINISHED


START = {"type": "message_start", "message": {"usage": {"input_tokens": 4500, "output_tokens": 1}}}
THINKING = {"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}}
END = [{"type": "message_delta", "delta": {"stop_reason": "end_turn"}}, {"type": "message_stop"}]


class Minutes:
    """A stream with a minute between its events, on a clock of its own. None stands for a read that times out."""

    def __init__(self, monkeypatch, *events):
        self.now, self.events = 0, events
        monkeypatch.setattr(streaming, "time", self)

    def monotonic(self):
        return self.now

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        pass

    def iter_bytes(self):
        for event in self.events:
            self.now += 60 if event else 300
            if event is None:
                raise TimeoutError
            yield sse(event)

    def read(self, total):
        return gather(streaming.read_events(lambda: self, streaming.RequestLimits(total, 300)))


def test_pings_while_a_model_thinks_are_no_hang_and_spend_its_time(monkeypatch):
    events = [START, THINKING, *[{"type": "ping"}] * 10, *END]

    assert Minutes(monkeypatch, *events).read(900)[1] is Stop.COMPLETE
    with pytest.raises(OutOfTime) as caught:
        Minutes(monkeypatch, *events).read(400)
    assert caught.value.usage.input_tokens == 4500
    with pytest.raises(Silence):
        Minutes(monkeypatch, *events[2:]).read(400)


@pytest.mark.parametrize(
    ("events", "total", "outcome"),
    [
        ([START, THINKING, None], 200, OutOfTime),
        ([START, THINKING, None], 900, Silence),
        ([START, None], 200, Silence),
    ],
)
def test_silent_thinking_past_the_budget_is_out_of_time(monkeypatch, events, total, outcome):
    with pytest.raises(outcome):
        Minutes(monkeypatch, *events).read(total)


def test_a_reply_that_is_abandoned_at_the_deadline_has_its_tokens_counted():
    host, replies = Calculator(seconds_left=1e-9), []

    with Endpoint(in_order(Raw(sse(START, THINKING)))) as endpoint:
        ending = run_loop(model_at(endpoint, "messages"), "", "?", host, replies.append, patience=60)

    assert (ending, replies[0].usage.input_tokens) == (Ending.OUT_OF_TIME, 4500)


def test_llama_cpp_is_told_the_type_of_an_assistants_turn():
    done = run("responses", in_order(Say("And so", stop="truncated"), SUBMIT))

    assert done.requests[-1].body["input"][1] == {"type": "message", "role": "assistant", "content": "And so"}


@pytest.mark.parametrize(
    ("text", "apis", "answer", "asked"),
    [
        ("It is 42.", ["responses", "chat"], '{"sum": 42}', 2),
        ("It is 42.", ["responses"], "It is 42.", 1),
        ('So: {"sum": 1}', ["responses", "chat"], 'So: {"sum": 1}', 1),
    ],
)
def test_a_server_that_ignores_the_format_as_llama_cpp_does_is_asked_over_chat(text, apis, answer, asked):
    def script(request):
        return (
            '{"sum": 42}'
            if request.api == "chat" and request.schema
            else Raw(sse(*reply_events("responses", Say(text))))
        )

    with Endpoint(script, apis=apis) as endpoint:
        reply = ask(model_at(endpoint, "responses", DIAGBENCH_OPENAI_API=""), "", "?", shape=SHAPE)

    assert (reply.text, len(endpoint.requests), reply.usage.output_tokens) == (answer, asked, 10 * asked)


def test_a_server_that_names_the_format_in_its_response_gives_the_model_no_second_try():
    with Endpoint(in_order("It is 42.")) as endpoint:
        ask(model_at(endpoint, "responses", DIAGBENCH_OPENAI_API=""), "", "?", shape=SHAPE)

    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(("refused", "last"), [(1, {"type": "json_object"}), (2, None)])
def test_a_server_with_no_json_schema_such_as_deepseek_is_asked_for_less(refused, last):
    refusal = HttpError(400, "This response_format type is unavailable now", "invalid_request_error")

    with Endpoint(in_order(*[refusal] * refused, '{"sum": 42}'), apis=["chat"]) as endpoint:
        reply = ask(model_at(endpoint, "responses", DIAGBENCH_OPENAI_API=""), "", "JSON?", shape=SHAPE)

    assert (reply.text, endpoint.requests[-1].body.get("response_format")) == ('{"sum": 42}', last)


def test_openrouters_reasoning_goes_back_in_whole_blocks():
    def piece(kind, index=0, **fields):
        return {"type": f"reasoning.{kind}", "index": index, **fields}

    opaque = [piece("encrypted", data="a"), piece("encrypted", data="b")]
    pieces = [
        piece("text", text="Let", signature=""),
        piece("text", text=" me."),
        piece("summary", 1, summary="A"),
    ]
    pieces += [piece("text", signature="signed"), piece("summary", 1, summary="dd."), *opaque]

    done = run("chat", in_order(chat(*({"reasoning_details": [one]} for one in pieces), CHAT_CALL), SUBMIT))

    assert done.requests[-1].body["messages"][2]["reasoning_details"] == [
        piece("text", text="Let me.", signature="signed"),
        piece("summary", 1, summary="Add."),
        *opaque,
    ]


def test_reasoning_content_goes_back_even_when_empty_but_only_to_a_server_that_sent_it():
    done = run("chat", in_order(ADD, chat({"reasoning_content": ""}, CHAT_CALL), ADD, SUBMIT))

    turns = [one for one in done.requests[-1].body["messages"] if one["role"] == "assistant"]
    assert [turn.get("reasoning_content") for turn in turns] == [None, "", ""]


def test_thinking_that_gemini_counts_only_in_the_total_is_output():
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 910}

    first = run("chat", in_order(chat(CHAT_CALL, usage=usage), SUBMIT)).replies[0]

    assert (first.usage.input_tokens, first.usage.output_tokens) == (100, 810)
