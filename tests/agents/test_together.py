"""Agents of every make in one pytest run: their costs, the cap, a refused account and the export."""

import json
from dataclasses import replace

import pytest

from tests.support.cases import slow_case_files, write_files
from tests.support.endpoint import Call, Endpoint, HttpError, Say
from tests.support.exported import valid_examples
from tests.support.paid import LOOK, PRICES, RIGHT
from tests.support.runs import read_run
from tests.support.staged import CAUSES, after, by_stage, text_of

pytestmark = pytest.mark.heavy

KEY = "sk-planted-0123456789"
PAID = {"causes": CAUSES, "usage": {"input_tokens": 1000}}
OWN = f"""
def loops(brief, tools):
    while tools.seconds_left and not tools.finished:
        tools.transcript.add_reply("Next.", {{"input_tokens": 1000}})
        tools.submit({CAUSES}) if tools.steps_left < 20 else tools.search_telemetry("parcels")

def counts_last(brief, tools):
    tools.submit({CAUSES})
    return {{"usage": {PAID["usage"]}}}

def refused(brief, tools, model):
    import openai
    with openai.OpenAI(api_key=model.api_key, base_url=model.base_url) as client:
        client.responses.create(model=model.name, input=[{{"role": "user", "content": "?"}}], stream=True, store=False)
"""
COMMAND = 'cmd:cp paid.json "$DIAGBENCH_SUBMISSION"'
SILENT = 'cmd:cp silent.json "$DIAGBENCH_SUBMISSION"'


def model(request):
    """Each reply costs a dollar."""
    if "# Stage:" in text_of(request):
        staged = by_stage(investigate=after(Call("match_knowledge", {"symptoms": "slow scan"})))
        return replace(RIGHT, calls=[staged(request)])
    if request.schema:
        return Say(json.dumps({"causes": CAUSES}), tokens=RIGHT.tokens)
    return RIGHT if request.results else LOOK


@pytest.fixture
def run(pytester):
    write_files(pytester.path / "cases" / "lost_index", slow_case_files("postgres", task="rca"))
    answers = {"paid.json": json.dumps(PAID), "silent.json": json.dumps({"causes": CAUSES})}
    write_files(pytester.path, {"prices.yaml": PRICES, "own.py": OWN, **answers})

    def run(agents, *arguments, script=model):
        with Endpoint(script) as endpoint:
            run.result = pytester.runpytest_subprocess(
                *("cases", "--model=openai/a", f"--diag-base-url={endpoint.url}", "--diag-out=out"),
                *("--diag-prices=prices.yaml", *(f"--agent={agent}" for agent in agents), *arguments),
            )
        run.requests = endpoint.requests
        return read_run(pytester.path / "out")

    return run


def test_each_has_its_cost_and_a_valid_export(run, pytester):
    costs = {"react": 2, "oneshot": 1, "dbot": 10, "dbaiops": 1, "own:loops": 2, "own:counts_last": 1}
    costs |= {COMMAND: 1, SILENT: None}
    assert run(costs, "-n2")["summary"]["cost"] is None
    run.result.assert_outcomes(passed=len(costs))
    assert {one["agent"]: one["cost"] for one in valid_examples(pytester.path / "out")} == costs
    assert len(run.requests) == 2 + 1 + 10 + 1


@pytest.mark.parametrize(
    ("agent", "cap", "outcomes"),
    [
        ("dbot", 3, [("skipped", 3), ("skipped", 0)]),
        ("own:loops", 2, [("scored", 2), ("skipped", 0)]),
        (SILENT, 9, [("scored", None), ("skipped", 0)]),
    ],
    ids=["halted", "answered", "unknown"],
)
def test_the_cap_skips_what_it_halts_and_never_gives_a_zero(run, agent, cap, outcomes):
    episodes = run([agent], "--diag-repeat=2", f"--diag-max-cost={cap}")["episodes"]
    assert [(episode["status"], episode["cost"]) for episode in episodes] == outcomes
    assert [episode["score"] for episode in episodes] == [1 if s == "scored" else None for s, _ in outcomes]


def test_a_refused_key_of_ones_own_agent_stops_the_run_once_and_is_not_shown(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    stored = run(["own:refused"], "--diag-repeat=9", script=lambda request: HttpError(401, f"Bad key {KEY}."))
    assert (stored["summary"]["errors"], len(run.requests), run.result.ret) == (
        1,
        1,
        pytest.ExitCode.INTERRUPTED,
    )
    assert "Bad key" in str(stored)
    assert KEY not in f"{stored}{run.result.stdout}"
