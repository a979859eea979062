import json

import pytest

from pytest_diagbench.llm.dialogue import ask
from pytest_diagbench.llm.loop import LAST_TURNS, MAX_NUDGES, Ending, run_loop
from pytest_diagbench.llm.replies import Stop, Usage
from tests.support.endpoint import Call, Endpoint, Fault, HttpError, Say, Tokens, in_order
from tests.support.endpoint_host import KEY, SUBMIT, Calculator, model_at, run

ADD = Call("add", {"numbers": [19, 23]})


def test_the_next_step_can_depend_on_a_real_result(api):
    done = run(api, in_order(ADD, lambda request: Call("submit", {"answer": request.results[-1].text})))

    assert (done.ending, done.host.answer) == (Ending.FINISHED, "42")
    first, _ = done.requests
    assert (first.api, first.model, first.system, first.prompt) == (
        api,
        "scripted",
        "Be exact.",
        "Add things.",
    )
    assert first.tools == ["add", "echo", "submit"]
    assert KEY in first.headers["authorization"]


def test_parallel_calls_are_answered_in_order(api):
    done = run(api, in_order(Say("Both.", [ADD, Call("add", {"numbers": [1]})]), SUBMIT))

    assert [result.text for result in done.requests[-1].results] == ["42", "1"]


def test_nothing_runs_after_the_finishing_call():
    done = run("chat", in_order(Say(calls=[SUBMIT, ADD])))

    assert [name for name, _ in done.host.calls] == ["submit"]


def test_a_reply_is_reported_before_its_calls_run(api):
    host, seen = Calculator(), []
    with Endpoint(in_order(Say("Line\u2028break, é", [ADD]), SUBMIT)) as endpoint:
        run_loop(model_at(endpoint, api), "", "Go.", host, lambda r: seen.append((r.text, len(host.calls))))

    assert seen == [("Line\u2028break, é", 0), ("", 1)]


def test_tokens_are_counted_alike_on_every_api(api):
    first = Say(calls=[ADD], tokens=Tokens(input=1000, written=900, output=30))
    second = Say(calls=[SUBMIT], tokens=Tokens(input=1200, cached=900, written=200, output=7))

    done = run(api, in_order(first, second))

    assert sum((reply.usage for reply in done.replies), Usage()) == Usage(2200, 900, 1100, 37)


def test_reasoning_is_sent_back(api):
    done = run(api, in_order(Say(calls=[ADD], thinking="perhaps a sum"), SUBMIT))

    assert "perhaps a sum" in json.dumps(done.requests[-1].body)
    assert done.replies[0].text == ""


@pytest.mark.parametrize(
    "call",
    [
        Call("add", '{"numbers": [1,'),
        Call("add", "[1, 2]"),
        Call("add", '{"x": NaN}'),
        Call("add", '{"x": "\\ud800"}'),
        Call("functions.no such tool", "{}"),
        Call("", "{}"),
    ],
    ids=["broken", "array", "nan", "surrogate", "unknown", "nameless"],
)
def test_a_malformed_call_reaches_the_host_as_written_and_the_history_stays_valid(api, call):
    done = run(api, in_order(call, SUBMIT))

    assert done.ending is Ending.FINISHED
    assert done.host.calls[0] == (call.name, call.raw)
    [result] = done.requests[-1].results
    assert result.text.startswith("bad call")
    assert result.is_error == (api == "messages")


def test_no_arguments_are_an_empty_object(api):
    assert run(api, in_order(Call("add", ""), SUBMIT)).host.calls[0] == ("add", "{}")


def test_empty_and_undecodable_results_can_be_sent(api):
    done = run(api, in_order(Say(" ", [Call("echo", {"hex": ""}), Call("echo", {"hex": "61ff"})]), SUBMIT))

    assert [result.text for result in done.requests[-1].results] == ["(no text)", "a?"]


@pytest.mark.parametrize("arguments", ['{"numbers": [1, 2', '{"numbers": [1]}'])
def test_a_truncated_reply_runs_no_call_and_the_model_is_told(api, arguments):
    done = run(api, in_order(Say(calls=[Call("add", arguments)], stop="truncated", thinking="hm"), SUBMIT))

    assert [name for name, _ in done.host.calls] == ["submit"]
    assert "cut off" in done.requests[-1].user[-1]
    assert (done.replies[0].stop, done.replies[0].usage.output_tokens) == (Stop.TRUNCATED, 10)


@pytest.mark.parametrize(
    ("say", "ending"),
    [
        (Say("Shall I go on?"), Ending.NO_TOOL_CALL),
        (Say(), Ending.NO_TOOL_CALL),
        (Say(thinking="hm"), Ending.NO_TOOL_CALL),
        (Say("And", stop="truncated"), Ending.TRUNCATED),
    ],
    ids=["text", "empty", "reasoning", "truncated"],
)
def test_nudges_are_bounded(api, say, ending):
    done = run(api, in_order(say))

    assert (done.ending, len(done.requests)) == (ending, MAX_NUDGES + 1)


def test_a_call_restores_the_nudges():
    chatter = ["Hm."] * MAX_NUDGES

    assert run("chat", in_order(*chatter, ADD, *chatter, SUBMIT)).ending is Ending.FINISHED


def test_a_paused_turn_goes_on_but_not_for_ever():
    paused = Say("One moment. ", stop="paused")

    assert run("messages", in_order(paused, SUBMIT)).ending is Ending.FINISHED
    assert run("messages", in_order(paused)).ending is Ending.NO_TOOL_CALL


@pytest.mark.parametrize(
    "answer",
    [
        Say("I won't.", [ADD], stop="refusal"),
        Say("Well", [ADD], stop="filtered"),
        HttpError(400, "Flagged.", code="content_filter"),
        HttpError(400, "Output blocked by content filtering policy"),
    ],
    ids=["refusal", "filter", "code", "text"],
)
def test_a_refusal_is_an_ending_and_runs_nothing(api, answer):
    done = run(api, in_order(answer))

    assert (done.ending, done.host.calls, len(done.requests)) == (Ending.REFUSED, [], 1)
    assert done.replies[0].text


@pytest.mark.parametrize(
    ("api", "answer"),
    [
        ("responses", HttpError(400, "Too much.", code="context_length_exceeded")),
        ("chat", HttpError(400, "This model's maximum context length is 8192 tokens.")),
        ("chat", HttpError(400, "the request exceeds the available context size")),
        ("messages", HttpError(400, "prompt is too long: 210000 tokens > 200000 maximum")),
        ("messages", Say("So", [ADD], stop="context_full")),
    ],
)
def test_a_full_context_window_is_an_ending(api, answer):
    done = run(api, in_order(ADD, answer))

    assert (done.ending, len(done.host.calls)) == (Ending.CONTEXT_FULL, 1)


def test_a_model_out_of_steps_may_still_finish():
    def script(request):
        return SUBMIT if request.results and "no steps" in request.results[-1].text else ADD

    assert run("chat", script, Calculator(steps_left=2)).ending is Ending.FINISHED


def test_last_turns_are_bounded():
    done = run("chat", in_order(ADD), Calculator(steps_left=2))

    assert (done.ending, len(done.requests)) == (Ending.OUT_OF_STEPS, 2 + LAST_TURNS)


def test_the_model_is_not_asked_once_time_is_up():
    done = run("chat", in_order(ADD), Calculator(seconds_left=60, seconds_a_call=30))

    assert (done.ending, len(done.requests)) == (Ending.OUT_OF_TIME, 2)


def test_a_model_still_writing_at_the_deadline_is_out_of_time(api):
    done = run(api, in_order(ADD, Fault("endless")), Calculator(seconds_left=60, seconds_a_call=59.9))

    assert (done.ending, len(done.host.calls), len(done.requests)) == (Ending.OUT_OF_TIME, 1, 2)


def test_a_single_prompt_offers_no_tools_and_is_retried(api):
    with Endpoint(in_order(HttpError(503), "Seven.")) as endpoint:
        reply = ask(model_at(endpoint, api), "Judge.", "How good?")

    assert (reply.text, reply.stop, reply.usage) == ("Seven.", Stop.COMPLETE, Usage(100, 0, 0, 10))
    assert "tools" not in endpoint.requests[-1].body


def test_each_request_begins_with_the_whole_of_the_last_so_that_providers_can_cache_it(api):
    done = run(api, in_order(ADD, "Thinking aloud.", ADD, SUBMIT))

    mark = ', "cache_control": {"type": "ephemeral"}'
    bodies = [json.loads(json.dumps(request.body).replace(mark, "")) for request in done.requests]
    histories = [body.pop("input" if api == "responses" else "messages") for body in bodies]
    assert bodies == [bodies[0]] * 4
    assert [histories[-1][: len(history)] for history in histories] == histories


@pytest.mark.parametrize("recurring", [False, True])
def test_a_lone_prompt_is_written_to_anthropics_cache_only_if_it_will_come_again(recurring):
    with Endpoint(in_order("Yes.")) as endpoint:
        ask(model_at(endpoint, "messages"), "", "Well?", recurring=recurring)

    assert ("cache_control" in json.dumps(endpoint.requests[0].body)) == recurring
