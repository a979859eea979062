"""The real CLIs on compatible servers and clouds, and with a run's settings."""

import json
from dataclasses import replace

import pytest

from pytest_diagbench.agents.coding.run import run_program
from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm.model_options import ModelOptions
from pytest_diagbench.llm.models import choose_models
from tests.support.clouds import CloudEndpoint
from tests.support.coding_agents import DIAGNOSIS, KEY, PROGRAMS, Desk, read_the_log, submit
from tests.support.endpoint import Call, Endpoint, Say, Tokens, in_order

CODEX, CLAUDE = PROGRAMS.values()
OPTIONS = ModelOptions(request_fields=["metadata.team=ours"], headers=["anthropic-beta: ours-1"])


def run_tuned(program, name, env):
    desk = Desk.of()
    (model,) = choose_models([name], [], env, options=OPTIONS)
    brief = replace(desk.brief, options={"instructions": "Mind the gap."})
    run_program(program, model.at_effort("high"), brief, desk.tools)
    assert desk.tools.finished
    assert {reply.extra["effort"] for reply in desk.transcript.replies} == {"high"}


def test_codex_on_a_server_without_namespaces_gets_plain_functions_and_the_runs_settings():
    # llama.cpp answers with the name that it was given, and Ollama may put a dot in it.
    calls = (
        Call("mcp__diagbench__read_telemetry", {"file": "server.log"}),
        Call("mcp__diagbench.submit", DIAGNOSIS),
    )

    with Endpoint(in_order(*calls)) as endpoint:
        run_tuned(CODEX, "openai/a", {"OPENAI_BASE_URL": endpoint.url, "OPENAI_ORG_ID": "org-ours"})

    last = endpoint.requests[-1]
    assert {tool["type"] for tool in last.body["tools"]} == {"function"}
    assert not any("namespace" in item for item in last.body["input"])
    assert (last.results[0].name, "座" in last.results[0].text) == ("mcp__diagbench__read_telemetry", True)
    assert (last.body["reasoning"]["effort"], last.body["metadata"]["team"]) == ("high", "ours")
    assert (last.headers["openai-organization"], last.headers["anthropic-beta"]) == ("org-ours", "ours-1")
    assert "Mind the gap." in json.dumps(last.body)


def test_claude_code_on_bedrock_gets_the_runs_settings_beside_its_own():
    with CloudEndpoint(in_order(submit)) as cloud:
        env = {
            "ANTHROPIC_BEDROCK_BASE_URL": cloud.url,
            "AWS_REGION": "eu-west-1",
            "AWS_BEARER_TOKEN_BEDROCK": KEY,
        }
        run_tuned(CLAUDE, "bedrock/us.anthropic.claude-sonnet-5-6", env)

    (request,) = cloud.requests
    assert (request.model, request.headers["authorization"]) == (
        "us.anthropic.claude-sonnet-5-6",
        f"Bearer {KEY}",
    )
    assert (request.body["output_config"]["effort"], request.body["thinking"]["type"]) == ("high", "adaptive")
    assert "ours-1" in request.body["anthropic_beta"] and len(request.body["anthropic_beta"]) > 1
    assert "Mind the gap." in request.system


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=list(PROGRAMS))
def test_a_server_that_drops_a_clis_messages_gives_an_error_and_the_clis_own_effort_is_recorded(program):
    def with_input(call, count):
        return lambda request: Say(calls=[call(request)], tokens=Tokens(input=count))

    desk = Desk.of()
    with pytest.raises(ProviderError, match="fell from 3900 tokens to 3000"):
        desk.run(
            program,
            in_order(with_input(read_the_log, 3900), with_input(submit, 3000)),
            "gpt-5.5" if program is CODEX else "claude-sonnet-5-6",
        )

    body = desk.requests[0].body
    assert (
        desk.transcript.replies[0].extra["effort"]
        == (body.get("reasoning") or body["output_config"])["effort"]
    )
    assert not desk.tools.finished
