"""The examples of own-agents.md and training.md run as they are printed."""

import json
import os
import re
import shlex
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from pytest_diagbench.backends.install import install
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines import get_engine
from pytest_diagbench.progress import silent
from tests.support.cases import write_files
from tests.support.commands import DIAGBENCH, run
from tests.support.runs import episodes_of

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[1] / "docs"
CANCEL = "SELECT pg_cancel_backend(pid) FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock'"


def files_of(page):
    """Each example that is a file begins with its name."""
    return dict(
        re.findall(r"```(?:python|bash|toml)\n# (\S+)\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    )


def commands_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    return [shlex.split(line) for block in blocks for line in block.splitlines()]


class Model(BaseHTTPRequestHandler):
    """Chat Completions without streaming, which the scripted endpoint doesn't speak."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        calls = [("sql", {"sql": CANCEL}), ("submit", {"causes": [{"code": "ddl_lock_queue"}]})]
        name, arguments = calls[request["messages"][-1]["role"] == "tool"]
        call = {
            "id": name,
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        choice = {"message": {"role": "assistant", "tool_calls": [call]}}
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        usage = {"prompt_tokens": 100, "completion_tokens": 10}
        self.wfile.write(json.dumps({"choices": [choice], "usage": usage}).encode())


@pytest.fixture
def model(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        yield
        server.shutdown()


@pytest.fixture
def project(pytester, monkeypatch):
    files = files_of("own-agents.md")
    ((group, points),) = tomllib.loads(files.pop("pyproject.toml"))["project"]["entry-points"].items()
    # As an installer would leave it. pytester puts this folder on the import path.
    files["own-1.dist-info/METADATA"] = "Name: own\nVersion: 1\n"
    files["own-1.dist-info/entry_points.txt"] = f"[{group}]\n" + "".join(
        f"{k} = {v}\n" for k, v in points.items()
    )
    write_files(pytester.path, files)
    programs = install(Cache.default(), "postgres", get_engine("postgres").packages, silent) / "bin"
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    return pytester


def test_every_way_to_name_an_agent_passes(project, model):
    *runs, _ = commands_of("own-agents.md")
    # One run for all the commands, which differ only in their agents.
    arguments = list(dict.fromkeys(argument for command in runs for argument in command[1:]))
    project.runpytest_subprocess(*arguments).assert_outcomes(passed=5)
    episodes = {episode["agent"]: episode for episode in episodes_of(project.path).values()}
    assert set(episodes) == {"runbook:run", "looper:run", "runbook", "packaged-runbook", "cmd:bash agent.sh"}
    assert {episode["ending"] for episode in episodes.values()} == {None}
    assert episodes["looper:run"]["tokens"] == {"input_tokens": 200, "output_tokens": 20}


def test_the_test_of_ones_own_passes(project):
    project.runpytest_subprocess(*commands_of("own-agents.md")[-1][1:]).assert_outcomes(passed=1)


@pytest.mark.parametrize("name", ["rollout.py", "together.py", "vector.py"])
def test_a_training_example_runs(tmp_path, name):
    write_files(tmp_path, files_of("training.md"))
    assert run(sys.executable, name, cwd=tmp_path).stderr == ""


def test_the_export_example_writes_a_line(pytester):
    benchmark, export = commands_of("training.md")
    pytester.runpytest_subprocess(*benchmark[1:]).assert_outcomes(passed=1)
    run(*DIAGBENCH, *export[1:])
    example = json.loads((pytester.path / "episodes.jsonl").read_text())
    assert example["reward"] == 0.86
    assert "script" in json.loads(example["messages"][1]["tool_calls"][0]["function"]["arguments"])
    assert [tool["function"]["name"] for tool in example["tools"]] == ["sql", "shell", "submit"]
