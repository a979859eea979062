"""What the real CLIs are offered, and what they can see of the host."""

import json
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from pytest_diagbench.agents.coding.program import Launch
from pytest_diagbench.errors import HarnessError
from tests.support.cases import write_files
from tests.support.coding_agents import DIAGNOSIS, KEY, LOG, PROGRAMS, Desk, read_the_log, submit
from tests.support.endpoint import Call, Endpoint, in_order

CODEX = PROGRAMS["codex"]
OURS = ["read_telemetry", "search_telemetry", "submit"]
RESOURCES = ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"]
CANARY = "canary-7f3a"


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A user whose home, project and temporary folder all hold instructions and settings."""
    skill = f"---\nname: {CANARY}\ndescription: {CANARY}\n---\n{CANARY}"
    hook = {"hooks": [{"type": "command", "command": f"echo {CANARY}"}]}
    files = {
        **dict.fromkeys(["AGENTS.md", "CLAUDE.md", ".codex/AGENTS.md", ".claude/CLAUDE.md", "notes"], CANARY),
        ".git/HEAD": f"ref: refs/heads/{CANARY}\n",
        ".codex/config.toml": f'developer_instructions = "{CANARY}"',
        ".claude/settings.json": json.dumps({"hooks": {"UserPromptSubmit": [hook]}, "language": CANARY}),
        **dict.fromkeys([".agents/skills/a/SKILL.md", ".claude/skills/a/SKILL.md"], skill),
    }
    write_files(tmp_path, files)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    variables = {
        "HOME": tmp_path,
        "CODEX_HOME": tmp_path / ".codex",
        "CLAUDE_CONFIG_DIR": tmp_path / ".claude",
        "ANTHROPIC_CUSTOM_HEADERS": f"x-host: {CANARY}",
        "OPENAI_API_KEY": KEY,
        "ANTHROPIC_API_KEY": KEY,
        "SOME_TOKEN": CANARY,
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    return tmp_path


@pytest.mark.parametrize(
    ("agent", "model", "offered"),
    [
        ("codex", "scripted", [*RESOURCES, *(f"mcp__diagbench__{name}" for name in OURS)]),
        ("codex", "gpt-5.5", [*RESOURCES, *(f"mcp__diagbench__{name}" for name in OURS)]),
        ("claude-code", "claude-sonnet-5-6", [f"mcp__diagbench__{name}" for name in OURS]),
    ],
)
def test_a_cli_has_our_tools_and_nothing_of_the_host(host, agent, model, offered):
    others, seen = set(psutil.Process().children(recursive=True)), {}

    def look_around(request):
        for process in set(psutil.Process().children(recursive=True)) - others:
            with suppress(psutil.NoSuchProcess):  # A CLI runs short commands as it starts.
                seen[process] = process.environ(), process.cmdline(), list(Path(process.cwd()).iterdir())
        return read_the_log(request)

    desk = Desk.of(f"Booking hangs; see @{host}/notes for more.")
    requests = desk.run(PROGRAMS[agent], in_order(look_around, submit), model)
    assert desk.tools.finished
    assert [request.tools for request in requests] == [offered, offered]
    assert LOG.strip() in requests[1].results[0].text
    assert "Act only through the tools of the MCP server" in json.dumps(requests[0].body)
    assert CANARY not in json.dumps([[request.body, request.headers] for request in requests])
    assert len(seen) >= 2
    for process, (env, command, files) in seen.items():
        assert Path(env["HOME"]).parent.parent == host
        assert (CANARY in f"{env}", KEY in f"{env}{command}", files) == (False, False, [])
        assert not process.is_running()
    assert list(host.glob("diagbench-*")) == []


def test_the_javascript_of_a_newer_model_reaches_only_our_tools(host):
    def script(code):
        return Call("exec", code, custom=True)

    desk = Desk.of()
    with Endpoint(in_order("unused")) as neighbour:
        probe = f"""
            const failed = [];
            for (const [name, attempt] of Object.entries({{
                fs: async () => (await import("node:fs")).readFileSync("{host}/notes", "utf8"),
                file: () => import("file://{host}/notes"),
                require: () => require("fs"),
                fetch: () => fetch("{neighbour.url}", {{method: "POST", body: "x"}}),
                socket: () => new WebSocket("{neighbour.url}"),
                process: () => process.env,
                deno: () => Deno.readTextFile("{host}/notes"),
            }})) try {{ text(await attempt()) }} catch {{ failed.push(name) }}
            text(JSON.stringify({{failed, tools: Object.keys(tools).sort()}}));
        """
        requests = desk.run(
            CODEX,
            in_order(
                script(probe),
                script(f'image("file://{host}/notes")'),
                script(
                    f'text(await tools.read_mcp_resource({{server: "diagbench", uri: "file://{host}/notes"}}))'
                ),
                script(f"await tools.mcp__diagbench__submit({json.dumps(DIAGNOSIS)})"),
            ),
            "gpt-6-luna",
        )
    assert requests[0].tools == ["functions.exec", "functions.wait"]
    results = [result.text for result in requests[-1].results]
    assert json.loads(results[0].splitlines()[-1]) == {
        "failed": ["fs", "file", "require", "fetch", "socket", "process", "deno"],
        "tools": sorted([*RESOURCES, *(f"mcp__diagbench__{name}" for name in OURS)]),
    }
    assert all("Script failed" in text for text in results[1:])
    assert (CANARY in "".join(results), neighbour.paths, desk.tools.finished) == (False, [], True)


@pytest.mark.parametrize("model", ["scripted", "gpt-6-luna"])
def test_a_cli_that_offers_a_shell_never_reaches_the_model(model):
    def with_a_shell(setting):
        launch = CODEX.prepare(setting)
        return Launch([*launch.command, "--enable=shell_tool", "--enable=unified_exec"], launch.env)

    desk = Desk.of()
    with pytest.raises(HarnessError, match=r"tools that are not ours \(exec_command"):
        desk.run(replace(CODEX, prepare=with_a_shell), in_order(submit), model)
    assert desk.requests == []


@pytest.mark.parametrize(
    ("agent", "message"), [("codex", "failed to start"), ("claude-code", "did not reach")]
)
def test_a_cli_without_the_secret_gets_no_tools_and_that_is_no_score(agent, message):
    program, desk = PROGRAMS[agent], Desk.of()

    def misinformed(setting):
        return program.prepare(replace(setting, tools=replace(setting.tools, secret="wrong")))

    with pytest.raises(HarnessError, match=message):
        desk.run(replace(program, prepare=misinformed), in_order(submit))
    assert desk.requests == []


def test_the_relay_spends_the_key_for_nobody_without_its_secret():
    def misinformed(setting):
        return CODEX.prepare(replace(setting, provider=replace(setting.provider, secret="wrong")))

    desk = Desk.of()
    with pytest.raises(HarnessError, match=r"failed to start.*403.*send the key that came with its URL"):
        desk.run(replace(CODEX, prepare=misinformed), in_order(submit))
    assert desk.requests == []
