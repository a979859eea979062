"""Agents of real frameworks, which know only the database URL and the base URL, from the run to its export."""

import json
import shlex
import sys

import pytest

from tests.support.cases import blocked_case_files, write_files
from tests.support.endpoint import Call, Endpoint, Say
from tests.support.exported import valid_examples
from tests.support.own_agents import CAUSES, END_THE_CLERK
from tests.support.runs import episodes_of

AGENTS = '''
import psycopg
from pydantic import BaseModel

class Finding(BaseModel):
    code: str
    objects: list[str]

class Answer(BaseModel):
    causes: list[Finding]
    report: str

def tool_for(url):
    def run_sql(query: str) -> str:
        """Run SQL."""
        try:
            with psycopg.connect(url, autocommit=True) as connection:
                return str(connection.execute(query).fetchall())
        except psycopg.Error as error:
            return f"failed: {error}"
    return run_sql

def with_pydantic_ai(brief, tools, model):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    chat = OpenAIChatModel(model.name, provider=OpenAIProvider(base_url=model.base_url, api_key=model.api_key))
    agent = Agent(chat, instructions="You are a DBA.", tools=[tool_for(tools.database_url())], output_type=Answer)
    return agent.run_sync(brief.ticket).output

async def with_openai_agents(brief, tools, model):
    from agents import Agent, RunConfig, Runner, StopAtTools, function_tool

    @function_tool
    def final_result(causes: list[Finding], report: str) -> str:
        return Answer(causes=causes, report=report).model_dump_json()

    offered = [function_tool(tool_for(tools.database_url())), final_result]
    last = StopAtTools(stop_at_tool_names=["final_result"])
    agent = Agent("dba", instructions="You are a DBA.", model=model.name, tools=offered, tool_use_behavior=last)
    result = await Runner.run(agent, brief.ticket, run_config=RunConfig(tracing_disabled=True))
    return Answer.model_validate_json(result.final_output)
'''
NO_MODEL = f"""
import json, os, psycopg
primary, replica = (psycopg.connect(os.environ[name], autocommit=True) for name in ("DATABASE_URL", "DATABASE_REPLICA_URL"))
replica.execute("SELECT pg_is_in_recovery()")
primary.execute({END_THE_CLERK.replace("'clerk'", "%s")!r}, ["clerk"])
json.dump({{"causes": {CAUSES}}}, open(os.environ["DIAGBENCH_SUBMISSION"], "w"))
"""
STEPS = [
    Say("Who holds the lock?", [Call("run_sql", {"query": "SELECT * FROM pg_lokcs"})]),
    Say("I will end the clerk.", [Call("run_sql", {"query": END_THE_CLERK})]),
    Call("final_result", {"causes": CAUSES, "report": "A clerk left a transaction open."}),
]


@pytest.mark.heavy
def test_an_agent_with_no_code_for_us_leaves_a_whole_transcript_and_a_usable_trajectory(pytester):
    prices = {"format": 1, "models": {"openai/m": {"input": 10, "output": 100}}}
    write_files(pytester.path, {"own.py": AGENTS, "no_model.py": NO_MODEL, "prices.yaml": prices})
    write_files(pytester.path / "cases" / "seat", blocked_case_files("postgres", replica=True))
    names = [
        "own:with_pydantic_ai",
        "own:with_openai_agents",
        f"cmd:{shlex.quote(sys.executable)} no_model.py",
    ]
    with Endpoint(lambda request: STEPS[len(request.results)]) as endpoint:
        result = pytester.runpytest_subprocess(
            *("cases", "--tier=none", "--model=openai/m", f"--diag-base-url={endpoint.url}"),
            *("--diag-prices=prices.yaml", *(f"--agent={name}" for name in names)),
        )
    result.assert_outcomes(passed=3)
    (index,) = pytester.path.rglob("evaluation_result.json")
    records = {record["agent"]: record for record in episodes_of(pytester.path).values()}
    examples = {example["agent"]: example for example in valid_examples(index.parent)}

    for name in names[:2]:
        record, messages = records[name], examples[name]["messages"]
        assert (record["tokens"], record["cost"]) == ({"input_tokens": 300, "output_tokens": 30}, 0.006)
        events = json.loads((index.parent / record["folder"] / "transcript.json").read_text())["events"]
        turn = ["model", "statement", "observation"]
        assert [event["kind"] for event in events] == ["system", "user", *turn, *turn, "model"]
        failed, worked = events[3], events[6]
        assert (failed["sql"], failed["is_error"]) == ("SELECT * FROM pg_lokcs", True)
        assert failed["result"] == 'ERROR 42P01: relation "pg_lokcs" does not exist'
        assert (worked["sql"], worked["rows"], worked["is_error"]) == (END_THE_CLERK, 1, False)
        assert [(message["role"], message["content"][:21]) for message in messages[:6]] == [
            ("system", "You are a DBA."),
            ("user", "Booking a seat hangs."),
            ("assistant", "Who holds the lock?"),
            ("tool", 'failed: relation "pg_'),
            ("assistant", "I will end the clerk."),
            ("tool", "[(True,)]"),
        ]
        assert examples[name]["message_details"][5]["inner_calls"][0]["arguments"] == {"sql": END_THE_CLERK}
        assert [tool["function"]["name"] for tool in examples[name]["tools"]] == [
            "run_sql",
            "final_result",
            "submit",
        ]

    messages = examples[names[2]]["messages"]
    assert [
        json.loads(call["function"]["arguments"]) for one in messages for call in one.get("tool_calls", ())
    ] == [
        {"sql": "SELECT pg_is_in_recovery()", "account": "admin@replica"},
        {"sql": END_THE_CLERK},
        {"causes": CAUSES},
    ]
    assert messages[2]["content"] == "pg_is_in_recovery\nt\n(1 row)"
