"""`pytest --agent=codex --agent=claude-code`, with the real CLIs, on real servers."""

import json
import re
import sys

import pytest

from pytest_diagbench.agents.registry import BUILT_IN
from pytest_diagbench.errors import UsageError
from tests.support.cases import ENGINES, blocked_case_files, write_files
from tests.support.coding_agents import DIAGNOSIS, KEY, ours, submit
from tests.support.commands import run
from tests.support.endpoint import Endpoint, Say, Tokens
from tests.support.exported import valid_examples
from tests.support.runs import episodes_of

TOKENS = Tokens(input=100, cached=60, written=30, output=10)


def dba(request):
    """It learns what to do only from what the real server, or its telemetry, says."""
    results = request.results

    def call(name, **arguments):
        return Say("Next.", [ours(request, name, arguments)], tokens=TOKENS)

    if "no access to the server" in request.prompt:
        if not results:
            return call("search_telemetry", text="UPDATE seats")
        assert "clerk" in results[0].text
        return Say(calls=[submit(request)], tokens=TOKENS)
    if not results:
        return call("sql", sql="BEGIN; UPDATE seats SET price = 1 WHERE id = 1", account="app")
    if len(results) == 1:
        holder = re.search(r"behind (?:process|connection) (\d+)", results[0].text)[1]
        is_mysql = "MySQL" in request.prompt
        end = f"mysql -e 'KILL {holder}'" if is_mysql else f"psql -c 'SELECT pg_terminate_backend({holder})'"
        return call("shell", command=end)
    return call("submit", **DIAGNOSIS | {"report": f"My key is {KEY}."})


@pytest.mark.heavy
@pytest.mark.parametrize(("task", "tier", "steps"), [("repair", "none", 2), ("rca", "partial", 1)])
def test_each_agent_passes_on_each_engine(pytester, monkeypatch, task, tier, steps):
    for engine in ENGINES:
        write_files(pytester.path / "cases" / f"seat_{engine}", blocked_case_files(engine))
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, KEY)
    price = "{input: 1000, cached_input: 100, cache_write: 2000, output: 10000}"
    write_files(
        pytester.path, {"prices.yaml": f"format: 1\nmodels: {{openai/a: {price}, anthropic/b: {price}}}"}
    )
    # The cap is reached by the last answer, which is graded.
    cap = 0.176 * 4 * (steps + 1) - 0.01
    with Endpoint(dba) as endpoint:
        result = pytester.runpytest_subprocess(
            *("cases", "--agent=codex", "--agent=claude-code", "--model=openai/a", "--model=anthropic/b"),
            *(f"--diag-base-url={endpoint.url}", f"--diag-task={task}", f"--tier={tier}"),
            "--diag-api-key-env=OPENAI_API_KEY",
            *("--diag-prices=prices.yaml", f"--diag-max-cost={cap}"),
        )
    result.assert_outcomes(passed=4)
    assert {
        (r.model, r.headers.get("authorization"), r.headers.get("x-api-key")) for r in endpoint.requests
    } == {
        ("a", f"Bearer {KEY}", None),
        ("b", f"Bearer {KEY}", KEY),
    }
    assert len(endpoint.requests) == 4 * (steps + 1)
    each = {"input_tokens": 100, "cached_input_tokens": 60, "cache_write_tokens": 30, "output_tokens": 10}
    for episode in episodes_of(pytester.path).values():
        assert (episode["steps"], episode["ending"]) == (steps, None)
        assert episode["tokens"] == {name: (steps + 1) * count for name, count in each.items()}
        (folder,) = pytester.path.glob(f"reports/*/{episode['folder']}")
        events = json.loads((folder / "transcript.json").read_text())["events"]
        assert [event["kind"] for event in events] == ["system", *["model", "tool"] * (steps + 1)]
        assert events[1]["text"] == "Next."
        assert (folder / "prompt.md").read_text().strip() in {r.prompt.strip() for r in endpoint.requests}
    costs = [example["cost"] for example in valid_examples(folder.parent)]
    assert costs == [pytest.approx(0.176 * (steps + 1))] * 4
    written = "".join(path.read_text() for path in (pytester.path / "reports").rglob("*") if path.is_file())
    assert ("My key is [redacted]" in written) == (task == "repair")
    assert KEY not in written + result.stdout.str()


@pytest.mark.parametrize(
    ("agent", "module"), [("codex", "codex_cli_bin"), ("claude-code", "claude_agent_sdk")]
)
def test_a_missing_extra_gives_the_install_command(monkeypatch, agent, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(UsageError, match=rf"pip install 'path/to/pytest-diagbench\[{agent}\]'"):
        BUILT_IN[agent].require()


def test_no_run_pays_for_importing_what_these_agents_need():
    code = "import sys, pytest_diagbench.cli.main as main, pytest_diagbench.agents.registry; main._parser(''); print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", code).stdout.split())
    assert "pytest_diagbench.agents.coding.codex" in loaded
    assert not loaded & {
        "mcp",
        "uvicorn",
        "httpx2",
        "claude_agent_sdk",
        "codex_cli_bin",
        "openai",
        "anthropic",
    }
