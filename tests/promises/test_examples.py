"""The programs and case files that the release's docs print still run, on a real server."""

import json
import os
import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import anyio
import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.promises.release import EXAMPLES, PROGRAMS, command, example, printed_commands, read_json
from tests.promises.scripted import CANCEL, unstreamed_model
from tests.support.commands import run
from tests.support.runs import episodes_of

# The docs print a case.yaml, a variants.yaml and some keys, but not the rest of their case.
REST_OF_THE_CASE = {
    "setup.sql": """
        CREATE TABLE orders (id int PRIMARY KEY, total int, billing text, shipping text, day date);
        INSERT INTO orders VALUES (1, 5, 'a', 'b', '2025-04-21');
        CREATE TABLE carts (cart int);
        CREATE TABLE shoppers (id int);
        CREATE TABLE products (id int, title text);
    """,
    "workload.sql": "SELECT billing FROM orders WHERE day = '2025-04-21';",
    "ground_truth.yaml": "summary: A migration waits.\ncauses: [{code: ddl_lock_queue, objects: [orders]}]",
    "fixes/cancel.sql": CANCEL,
}


@pytest.fixture
def project(tmp_path):
    """A folder with the printed agents, hook and tests."""
    for path in (*EXAMPLES.glob("*.py"), EXAMPLES / "agent.sh"):
        shutil.copy(path, tmp_path)
    return tmp_path


def write_case(folder, text):
    (folder / "fixes").mkdir(parents=True)
    for name, content in {"case.yaml": text, **REST_OF_THE_CASE}.items():
        (folder / name).write_text(content)


@pytest.mark.heavy
def test_every_way_to_name_an_agent_passes(project, monkeypatch):
    # The entry point, as an installer would leave it.
    ((group, points),) = tomllib.loads(example("pyproject.toml"))["project"]["entry-points"].items()
    (project / "own-1.dist-info").mkdir()
    (project / "own-1.dist-info/METADATA").write_text("Name: own\nVersion: 1\n")
    lines = [f"[{group}]", *(f"{name} = {value}" for name, value in points.items())]
    (project / "own-1.dist-info/entry_points.txt").write_text("\n".join(lines))
    monkeypatch.setenv("PYTHONPATH", str(project), prepend=os.pathsep)
    # agent.sh needs a psql, and the host may have none but the cached server's.
    command("diagbench cache prefetch ddl_lock_queue", project)
    for psql in Path(os.environ["DIAGBENCH_CACHE"]).glob("servers/*/bin/psql"):
        monkeypatch.setenv("PATH", str(psql.parent), prepend=os.pathsep)

    # One run for all the commands, which differ only in their agents.
    *runs, _ = printed_commands("own-agents.md")
    line = shlex.join(dict.fromkeys(word for line in runs for word in shlex.split(line)))
    with unstreamed_model() as url:
        command(f"{line} --diag-base-url={url}", project)
    episodes = {episode["agent"]: episode for episode in episodes_of(project).values()}
    assert set(episodes) == {"runbook:run", "looper:run", "runbook", "packaged-runbook", "cmd:bash agent.sh"}
    assert {(episode["passed"], episode["ending"]) for episode in episodes.values()} == {(True, None)}
    assert episodes["looper:run"]["tokens"] == {"input_tokens": 200, "output_tokens": 20}


@pytest.mark.heavy
def test_the_tests_that_use_the_fixtures_pass(project):
    line = printed_commands("own-agents.md")[-1]
    assert "2 passed" in command(f"{line} test_fixtures.py", project)


@pytest.mark.heavy
def test_the_names_in_the_tables_are_there(project):
    shutil.copy(Path(__file__).with_name("uses_every_name.py"), project / "test_names.py")
    assert "3 passed" in command("pytest test_names.py --tier=partial", project)


@pytest.mark.heavy
@pytest.mark.parametrize("name", ["rollout.py", "together.py", "vector.py"])
def test_a_training_loop_runs(project, name):
    assert run(sys.executable, name, cwd=project).stderr == ""


@pytest.mark.heavy
def test_a_run_is_exported(tmp_path):
    for line in printed_commands("training.md"):
        command(line, tmp_path)
    assert read_json(tmp_path / "episodes.jsonl")["reward"] == 0.86


@pytest.mark.heavy
def test_the_case_is_repaired_with_its_traffic_at_another_seed(tmp_path):
    write_case(tmp_path / "orders_freeze", example("case.yaml") + example("traffic.yaml"))
    shutil.copy(EXAMPLES / "variants.yaml", tmp_path / "orders_freeze")
    assert "1 passed" in command("pytest orders_freeze --agent=oracle --tier=none --diag-seeds=1", tmp_path)
    (prompt,) = tmp_path.glob("reports/*/*/prompt.md")
    assert "SELECT shipping FROM orders WHERE day = '2025-04-12'" in prompt.read_text()


def test_the_other_faults_load(tmp_path):
    head = "format: 1\nengine: postgres\ncategory: other\nticket: Help.\nsymptom: {kind: down}\n"
    names = {"limits", "corrupt", "disks", "replica"}
    for name in names:
        write_case(tmp_path / "cases" / name, head + example(f"{name}.yaml"))
    assert names <= set(command("diagbench list cases", tmp_path).split())


@pytest.mark.heavy
def test_the_settings_of_an_mcp_client_serve_an_episode(tmp_path):
    settings = (
        example("mcp.json").replace("/path/to/.venv/bin", str(PROGRAMS)).replace("/path/to", str(tmp_path))
    )
    server = StdioServerParameters(**json.loads(settings)["mcpServers"]["diagbench"], env=dict(os.environ))

    async def work():
        async with stdio_client(server, sys.__stderr__) as streams, ClientSession(*streams) as client:
            await client.initialize()
            await client.call_tool("brief", {})
            await client.call_tool("sql", {"sql": CANCEL})
            await client.call_tool("submit", {"causes": [{"code": "ddl_lock_queue"}], "report": "A queue."})

    anyio.run(work)
    assert [episode["passed"] for episode in episodes_of(tmp_path / "reports/first-try").values()] == [True]
