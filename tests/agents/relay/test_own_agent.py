"""A user's agent whose model is behind the relay. No test here needs a server."""

import functools
import http.client
import json
import os
import shlex
import sys
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import anthropic
import openai
import pytest

from pytest_diagbench import AccountError, Model, ProviderError
from pytest_diagbench.agents.registry import Registration, find_agent
from pytest_diagbench.errors import CostCapped
from pytest_diagbench.llm.cost.prices import Prices
from tests.support.endpoint import APIS, Call, Endpoint, Fault, HttpError, Raw, Say, Tokens, in_order, sse
from tests.support.episodes import events_of
from tests.support.own_agents import CAUSES, paper_episode
from tests.support.waiting import eventually

KEY = "sk-the-real-key-0123456789"
HELLO = [{"role": "user", "content": "Hello"}]
LOOK = {"name": "look", "description": "Looks.", "parameters": {"type": "object"}}


@pytest.fixture
def episode(tmp_path):
    return paper_episode(tmp_path)


def run(episode, function, endpoint, provider="openai", **settings):
    kind = find_agent("own", None, {"own": Registration("own", function, "a test")})
    return episode.run(kind.build(None, Model(provider, "m", endpoint.url, KEY, **settings)))


def chat(**more):
    """With the SDK's defaults, which it reads from the environment."""
    client = openai.OpenAI(max_retries=0)
    return client.chat.completions.create(**{"model": "m", "messages": HELLO, **more})


def ask(model, path, body=b"", method="POST", key=None):
    to = urlsplit(model.base_url)
    connection = http.client.HTTPConnection(to.hostname, to.port)
    connection.request(method, path, body, {"authorization": f"Bearer {key or model.api_key}"})
    return connection.getresponse()


def converse(api, model, stream):
    """Two turns through the real SDK, with a call of a tool between them."""
    if api == "messages":
        client = anthropic.Anthropic(api_key=model.api_key, base_url=model.base_url)
        tools = [{"name": "look", "description": "Looks.", "input_schema": LOOK["parameters"]}]

        def send(history):
            request = {
                "model": "m",
                "max_tokens": 99,
                "system": "Be brief.",
                "tools": tools,
                "messages": history,
            }
            if not stream:
                return client.messages.create(**request)
            with client.messages.stream(**request) as reply:
                return reply.get_final_message()

        call = send(HELLO).content[-1]
        asked = {"type": "tool_use", "id": call.id, "name": call.name, "input": call.input}
        answer = {"type": "tool_result", "tool_use_id": call.id, "content": "a lock"}
        return send(
            [*HELLO, {"role": "assistant", "content": [asked]}, {"role": "user", "content": [answer]}]
        )
    client = openai.OpenAI(api_key=model.api_key, base_url=model.base_url)
    if api == "responses":
        tools = [{"type": "function", **LOOK}]
        send = functools.partial(client.responses.create, model="m", instructions="Be brief.", tools=tools)
        reply = list(send(input=HELLO, stream=True))[-1].response if stream else send(input=HELLO)
        call = reply.output[-1]
        answer = {"type": "function_call_output", "call_id": call.call_id, "output": "a lock"}
        return list(send(input=[*HELLO, call, answer], stream=stream))
    history = [{"role": "system", "content": "Be brief."}, *HELLO]
    tools = [{"type": "function", "function": LOOK}]
    # As LangChain asks, with a header that is meant for the SDK itself.
    send = functools.partial(
        client.chat.completions.with_raw_response.create, model="m", tools=tools, stream=stream
    )
    reply = send(messages=history).parse()
    parts = [chunk.choices[0].delta for chunk in reply] if stream else [reply.choices[0].message]
    call = next(part.tool_calls[0].id for part in parts if part.tool_calls)
    asked = {"id": call, "type": "function", "function": {"name": "look", "arguments": "{}"}}
    history += [
        {"role": "assistant", "tool_calls": [asked]},
        {"role": "tool", "tool_call_id": call, "content": "a lock"},
    ]
    return list(send(messages=history).parse())


@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("api", APIS)
def test_a_conversation_is_recorded_with_no_code_of_the_agents(episode, api, stream):
    def agent(brief, tools, model):
        assert KEY not in (model.api_key, *os.environ.values())
        converse(api, model, stream)
        return {"causes": CAUSES}

    first = Say("Let me see.", [Call("look", {"at": "locks"})], tokens=Tokens(100, 40, 0, 7))
    before = dict(os.environ)
    with Endpoint(in_order(first, "A lock.")) as endpoint:
        run(episode, agent, endpoint, "anthropic" if api == "messages" else "openai", effort="low")
    assert (episode.verdict.score, episode.transcript.ending, dict(os.environ)) == (1, None, before)
    assert all(KEY in request.headers["authorization"] for request in endpoint.requests)
    system, user, asking, result, answer = events_of(episode.transcript)
    assert (system["text"], system["tools"]) == ("Be brief.", [{"type": "function", "function": LOOK}])
    assert (user["text"], asking["text"], answer["text"]) == ("Hello", "Let me see.", "A lock.")
    (call,) = asking["calls"]
    assert (call["name"], json.loads(call["arguments"]), asking["effort"]) == ("look", {"at": "locks"}, "low")
    assert (result["name"], result["result"], result["call"]) == ("look", "a lock", call["id"])
    assert episode.transcript.tokens == {"input_tokens": 200, "cached_input_tokens": 40, "output_tokens": 17}


def test_a_stream_is_passed_on_before_it_has_ended(episode):
    def agent(brief, tools):
        with openai.OpenAI().chat.completions.create(model="m", messages=HELLO, stream=True) as stream:
            next(chunk for chunk in stream if chunk.choices[0].delta.content)
        return {"causes": CAUSES}

    with Endpoint(in_order(Fault("stall"))) as endpoint:
        assert run(episode, agent, endpoint).score == 1


@pytest.mark.parametrize(
    ("reports", "tokens", "cost"),
    [
        ([("Hi", {"input_tokens": 100, "output_tokens": 10}, {})] * 2, 220, 220e-6),
        ([("", {"input_tokens": 999}, {"model": "openai/m-2031-01-02"})], 220, 220e-6),
        ([("", {"output_tokens": 20}, {"dollars": 0.5})], 220, 0.5),
        ([("Hi", {"output_tokens": 10}, {"dollars": 0.25})] * 2, 220, 0.5),
        (
            [("From elsewhere", {"output_tokens": 5}, {"model": "anthropic/other", "dollars": 1})],
            225,
            1 + 220e-6,
        ),
    ],
    ids=["each", "total", "dollars", "dollars-each", "another-model"],
)
def test_what_an_agent_reports_itself_is_not_counted_twice(episode, reports, tokens, cost):
    def agent(brief, tools):
        chat(), chat()
        for text, counts, fields in reports:
            tools.transcript.add_reply(text, counts, **fields)

    with Endpoint(in_order("Hi")) as endpoint:
        run(episode, agent, endpoint)
    transcript, prices = (
        episode.transcript,
        Prices(format="1", models={"openai/m": {"input": 1, "output": 1}}),
    )
    assert (transcript.ending, transcript.tokens.total()) == (None, tokens)
    assert [reply.text for reply in transcript.replies].count("Hi") == 2
    assert prices.of_replies(transcript.replies, Model("openai", "m")) == pytest.approx(cost)


def swallows(brief, tools):
    with suppress(Exception):
        list(chat(stream=True))
    return {"causes": [{"code": "unknown"}], "report": "The model failed."}


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (HttpError(503), ProviderError),
        (HttpError(429), ProviderError),
        (HttpError(401, f"bad key {KEY}"), AccountError),
        (HttpError(400, "reasoning_effort is not supported"), ProviderError),
        (Fault("drop"), ProviderError),
        (Fault("cut"), ProviderError),
        (Fault("error"), ProviderError),
        (Raw(b"<html>Log in</html>", "text/html"), ProviderError),
        (HttpError(400, "messages[0] is invalid"), None),
        (HttpError(400, "too long", "context_length_exceeded"), None),
        (HttpError(500, "error parsing tool call"), None),
        (Say(stop="refusal"), None),
    ],
    ids=str,
)
def test_a_providers_failure_is_an_error_though_the_agent_hides_it_and_its_own_is_scored(
    episode, answer, error
):
    with Endpoint(in_order(answer)) as endpoint:
        if error is None:
            assert run(episode, swallows, endpoint, effort="low").score == 0
            return
        with pytest.raises(ProviderError, match="the agent's provider failed: openai/m at") as raised:
            run(episode, swallows, endpoint, effort="low")
    assert (raised.type, KEY in str(raised.value)) == (error, False)


def test_a_failure_that_the_agent_got_over_or_answered_in_spite_of_is_scored(tmp_path):
    def crashes_later(brief, tools):
        openai.OpenAI().chat.completions.create(model="m", messages=HELLO)
        raise KeyError("its own bug")

    def answers(brief, tools):
        chat()
        swallows(brief, tools)
        return {"causes": CAUSES}

    for agent, script, score, ending in [
        (crashes_later, in_order(HttpError(503), "Hi"), 0, "crashed: KeyError"),
        (answers, in_order("Hi", HttpError(503)), 1, "answered, though its last request failed"),
    ]:
        with Endpoint(script) as endpoint:
            assert run(episode := paper_episode(tmp_path), agent, endpoint).score == score
        assert episode.transcript.ending.startswith(ending)


def test_a_server_that_drops_the_agents_messages_in_silence_is_an_error(episode):
    def agent(brief, tools, model):
        turns = [{"role": role, "content": "x" * 9000} for role in ("user", "assistant", "user")]
        with openai.OpenAI(api_key=model.api_key, base_url=model.base_url) as client:
            for count in (1, 3):
                client.chat.completions.create(model=model.name, messages=turns[:count])

    script = in_order(*(Say("Hm.", tokens=Tokens(input=count)) for count in (3000, 2500)))
    with Endpoint(script) as endpoint, pytest.raises(ProviderError, match="fell from 3000 tokens to 2500"):
        run(episode, agent, endpoint)


def test_a_provider_that_never_answers_is_an_error(episode):
    def agent(brief, tools):
        threading.Thread(target=swallows, args=(brief, tools), daemon=True).start()
        eventually(lambda: endpoint.requests)

    with Endpoint(in_order(Fault("hang"))) as endpoint, pytest.raises(ProviderError, match="no answer"):
        run(episode, agent, endpoint)


def test_a_spent_cap_lets_no_more_through(episode):
    def agent(brief, tools):
        for _ in range(3):
            with suppress(openai.BadRequestError):
                chat()

    episode.transcript.on_reply = lambda event: episode.tools.budget.halt(CostCapped("spent"))
    with Endpoint(in_order("Hi")) as endpoint, pytest.raises(CostCapped):
        run(episode, agent, endpoint)
    assert len(endpoint.requests) == 1


def test_a_command_is_relayed_and_may_hand_in_the_reply_that_spent_the_cap(tmp_path, monkeypatch):
    (tmp_path / "agent.py").write_text(
        "import json, os, urllib.request as web\n"
        f"assert {KEY!r} not in str(os.environ)\n"
        f"body = json.dumps(dict(model='m', messages={HELLO})).encode()\n"
        "login = {'Authorization': 'Bearer ' + os.environ['OPENAI_API_KEY'], 'Content-Type': 'application/json'}\n"
        "request = web.Request(os.environ['OPENAI_BASE_URL'] + '/chat/completions', iter([body]), login)\n"
        "reply = json.load(web.urlopen(request))\n"
        "answer = json.loads(reply['choices'][0]['message']['content']) | {'usage': {'output_tokens': 10}}\n"
        "json.dump(answer, open(os.environ['DIAGBENCH_SUBMISSION'], 'w'))\n"
    )
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr("pytest_diagbench.agents.external.command.GRACE_SECONDS", 600)
    kind = find_agent(f"cmd:{shlex.quote(sys.executable)} agent.py", tmp_path)
    with Endpoint(in_order(json.dumps({"causes": CAUSES}), HttpError(500))) as endpoint:
        agent, episode = kind.build(None, Model("openai", "m", endpoint.url, KEY)), paper_episode(tmp_path)
        episode.transcript.on_reply = lambda event: episode.tools.budget.halt(CostCapped("spent"))
        assert episode.run(agent).score == 1, events_of(episode.transcript)
        assert episode.transcript.tokens == {"input_tokens": 100, "output_tokens": 10}
        with pytest.raises(ProviderError, match="HTTP 500"):
            paper_episode(tmp_path).run(agent)


def test_a_client_that_is_kept_between_episodes_goes_on_working(tmp_path):
    client = functools.cache(openai.OpenAI)

    def agent(brief, tools):
        client().chat.completions.create(model="m", messages=HELLO)

    with Endpoint(in_order("Hi")) as endpoint:
        for _ in range(2):
            run(episode := paper_episode(tmp_path), agent, endpoint)
            assert (episode.transcript.ending, len(episode.transcript.replies)) == (None, 1)
        with pytest.raises(openai.BadRequestError, match="the episode is over"):
            agent(None, None)


def test_other_routes_pass_and_bad_requests_are_the_agents_own(episode):
    def agent(brief, tools, model):
        agent.statuses = [
            ask(model, "/v1/embeddings", b"{}").status,
            ask(model, "/v1/chat/completions", b"{}", key="a guess").status,
            ask(model, "/v1/chat/completions", b"not JSON").status,
            ask(model, "/v1/../elsewhere", b"{}").status,
        ]

    with Endpoint(in_order("Hi")) as endpoint:
        assert run(episode, agent, endpoint).score == 0
    assert (agent.statuses, endpoint.paths) == ([404, 403, 400, 404], ["/v1/embeddings"])


def test_a_server_that_counts_no_stream_is_not_asked_to_and_the_agents_count_stands(episode):
    def script(request):
        if "stream_options" in request.body:
            return HttpError(422, "extra inputs are not permitted: stream_options")
        return Raw(sse({"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]}))

    def agent(brief, tools):
        assert len(list(openai.OpenAI().chat.completions.create(model="m", messages=HELLO, stream=True))) == 1
        return {"usage": {"output_tokens": 3}}

    with Endpoint(script) as endpoint:
        run(episode, agent, endpoint)
    assert (episode.transcript.ending, episode.transcript.tokens) == (None, {"output_tokens": 3})
