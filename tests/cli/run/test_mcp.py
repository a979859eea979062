"""`diagbench mcp`, through the MCP SDK's own client."""

import json
import os
import signal
import subprocess

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from pytest_diagbench.cli.main import main
from tests.support.cases import blocked_case_files, write_files
from tests.support.coding_agents import DIAGNOSIS, KEY
from tests.support.commands import DIAGBENCH
from tests.support.runs import episodes_of, read_run
from tests.support.waiting import eventually

END_THE_CLERK = {"sql": "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'clerk'"}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write_files(tmp_path / "held_seat", blocked_case_files("postgres"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def visit(project):
    """Runs `work(client)` against a server with these options, and gives what that told the user."""

    def visit(work, *options, mode="auto"):
        command = [*DIAGBENCH, "mcp", "held_seat", "-o", "out", *options]
        env = {**os.environ, "OPENAI_API_KEY": KEY}
        server = StdioServerParameters(command=command[0], args=command[1:], env=env)

        async def connect():
            with (project / "log").open("w") as log:
                async with Client(stdio_client(server, log), mode=mode) as client:
                    await work(client)

        anyio.run(connect)
        return (project / "log").read_text()

    return visit


async def call(client, name, arguments=None):
    """As a model would, it calls again while it is told to."""
    while "Call again" in (text := (await client.call_tool(name, arguments)).content[0].text):
        pass
    while "Grading goes on" in text:
        text = (await client.call_tool("brief")).content[0].text
    return text


def the_episode(project):
    eventually(lambda: read_run(project / "out")["manifest"]["finished"])
    (episode,) = episodes_of(project / "out").values()
    return episode


@pytest.mark.heavy
def test_a_client_repairs_a_case_and_the_run_can_be_regraded(visit, project, capsys):
    seen = []

    async def work(client):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["brief", "sql", "shell", "run_workload", "submit"]
        seen.extend([client.instructions, repr(tools), await call(client, "brief")])
        assert "invalid arguments" in await call(client, "sql", {"query": "SELECT 1"})
        seen.append(await call(client, "sql", END_THE_CLERK))
        assert "out of steps" in await call(client, "shell", {"command": "true"})
        assert "PASSED with 0.86" in await call(client, "submit", DIAGNOSIS | {"report": KEY})
        assert "not run: the episode is over" in await call(client, "sql", END_THE_CLERK)

    log = visit(work, "--tier=none", "--max-steps=2", "--name=mine")
    assert "PASSED with 0.86" in log
    assert "out/evaluation_result.json" in log
    assert (project / "out" / "index.html").exists()
    assert not any(secret in "".join(seen) for secret in ("held_seat", "A desk left"))
    episode = the_episode(project)
    assert [episode[key] for key in ("agent", "passed", "steps", "ending", "cost")] == [
        "mine",
        True,
        2,
        None,
        None,
    ]
    folder = project / "out" / episode["folder"]
    assert (folder / "prompt.md").read_text() == seen[2]
    assert (folder / "diagnosis_report.md").read_text() == "[redacted]"
    assert main(["regrade", "out", "--no-replay", "--min-score=0.9", "--cases=held_seat"]) == 0
    assert "0.86 -> 0.86" in capsys.readouterr().out


@pytest.mark.heavy
def test_an_older_client_diagnoses_from_telemetry(visit, project):
    async def work(client):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["brief", "read_telemetry", "search_telemetry", "submit"]
        assert set(tools[-1].input_schema["properties"]) == {"causes", "report", "outcome"}
        assert "clerk" in await call(client, "search_telemetry", {"text": "UPDATE seats"})
        assert "the catalogue has no" in await call(client, "submit", {"causes": [{"code": "gremlins"}]})
        assert "PASSED with 1.00" in await call(client, "submit", DIAGNOSIS)

    visit(work, "--task=rca", "--tier=partial", mode="legacy")
    assert the_episode(project)["task"] == "rca"


def test_a_client_that_only_looks_starts_no_server_and_leaves_no_run(visit, project):
    async def work(client):
        assert len((await client.list_tools()).tools) == 7

    # This backend can't run here, so even choosing it would show.
    log = visit(work, "--backend=docker")
    assert log == "diagbench: the client left without calling a tool, so there was no episode\n"
    assert not (project / "out").exists()


@pytest.mark.heavy
def test_the_episode_ends_when_its_time_is_up(visit, project):
    async def work(client):
        await call(client, "brief")
        assert "out of time" in await call(client, "submit", DIAGNOSIS)

    visit(work, "--task=rca", "--timeout=1e-9")
    assert [the_episode(project)[key] for key in ("ending", "score")] == ["out of time", 0]


@pytest.mark.heavy
def test_a_fault_of_the_harness_is_an_error_whose_cause_only_the_user_sees(visit, project):
    write_files(project / "held_seat", blocked_case_files("postgres", fault=[{"sql": "SELECT 1"}]))

    async def work(client):
        told = await call(client, "brief")
        assert ("The harness failed" in told, "held_seat" in told) == (True, False)

    assert "the fault doesn't show" in visit(work, "--tier=none")
    assert [the_episode(project)[key] for key in ("status", "score")] == ["error", None]


@pytest.mark.heavy
def test_a_client_that_kills_the_server_without_submitting_is_graded_on_what_it_did(project):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [*DIAGBENCH, "mcp", "held_seat", "-o", "out", "--tier=none"]
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as server:

        def ask(method, params):
            print(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            return json.dumps(json.loads(server.stdout.readline())["result"])

        assert "Call `brief` first" in ask("initialize", hello)
        while "Call again" in ask("tools/call", {"name": "sql", "arguments": END_THE_CLERK}):
            pass
        server.stderr.close()
        os.killpg(server.pid, signal.SIGKILL)
        assert server.stdout.read() == ""
    episode = the_episode(project)
    assert (episode["ending"], episode["recovered"], episode["passed"]) == (
        "left without submitting",
        True,
        False,
    )


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--max-steps=0", "--max-steps must be 1 or more"),
        ("--timeout=nan", "--timeout must be above 0"),
        ("--min-score=2", "--min-score must be a number from 0 to 1"),
        ("--out=old", "holds a run already; give -o another folder"),
        ("--out=held_seat/case.yaml/out", "can't write to"),
    ],
)
def test_a_bad_option_is_reported_before_any_client_waits(project, capsys, option, message):
    write_files(project, {"old/evaluation_result.json": "{}"})
    assert main(["mcp", "held_seat", option]) == 2
    out, err = capsys.readouterr()
    assert (out, message in err) == ("", True)
