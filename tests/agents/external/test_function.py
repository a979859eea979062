"""`module:callable`, and registered names."""

import os
import subprocess
import sys
import threading
from unittest.mock import Mock

import pytest

from pytest_diagbench import Model
from pytest_diagbench.agents.external.output_limit import KEPT
from pytest_diagbench.agents.registry import Registration, by_name, find_agent
from pytest_diagbench.episode import agent_thread
from pytest_diagbench.errors import HarnessError, UsageError
from pytest_diagbench.plugin.pytest_compat import capture_files
from tests.support.cases import blocked_case_files, write_files
from tests.support.own_agents import CAUSES, is_gone, paper_episode, pids_in, use_up_the_time
from tests.support.runs import episodes_of
from tests.support.waiting import eventually

MODULE = """
import functools
number = 3
class Agent:
    def __call__(self, brief, tools): return {"report": "instance"}
    async def method(self, brief, tools, *, model): return {"report": str(model)}
instance = Agent()
def short(brief): ...
def long(brief, tools, extra): ...
def generator(brief, tools): yield
bound = functools.partial(lambda brief, tools, extra: {"report": extra}, extra="partial")
"""


@pytest.fixture
def here(pytester):
    """pytester puts the import path and the modules back afterwards."""
    files = {
        "mine/agents.py": MODULE,
        "needy.py": "\nimport absent_library",
        "typo.py": "def (",
        "quits.py": "exit(0)",
    }
    return write_files(pytester.path, files | {"confused.py": "import os\nos.nothing"})


def named(function, here):
    return find_agent("own", here, {"own": Registration("own", function, "a test")}, capture_files).build(
        None, None
    )


@pytest.mark.parametrize(
    ("name", "report"), [("instance", "instance"), ("instance.method", "openai/a"), ("bound", "partial")]
)
def test_any_callable_will_do_and_may_ask_for_the_model(here, name, report):
    kind, episode = find_agent(f"mine.agents:{name}", here), paper_episode(here)
    episode.run(kind.build(None, Model("openai", "a")))
    assert episode.submission.report == report
    assert (kind.accepts_model, kind.uses_model, kind.trusted) == (True, False, False)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.agent:run", "there is no module absent in"),
        ("needy:run", r"importing needy failed at .*needy.py:2: ModuleNotFoundError: .*absent_library"),
        ("typo:run", r"SyntaxError: .*typo.py, line 1"),
        ("quits:run", "SystemExit"),
        ("confused:run", r"confused.py:2: AttributeError"),
        ("mine.agents:absent", r"agents.py has no absent"),
        ("mine/agents.py:run", "write module:callable"),
        ("mine.agents:", "write module:callable"),
        ("mine.agents:number", "can't be called"),
        ("mine.agents:Agent", "this is a class"),
        ("mine.agents:generator", "this is a generator"),
        ("mine.agents:short", r"it takes \(brief\): too many"),
        ("mine.agents:long", "missing a required argument: 'extra'"),
    ],
)
def test_a_function_that_cannot_be_an_agent_is_refused_with_the_cause(here, name, message):
    with pytest.raises(UsageError, match=f"--agent={name}: .*{message}"):
        find_agent(name, here)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["react"], "source 0 registers react, which is a built-in agent"),
        (["cmd:x"], "use one word, with no colon"),
        ([""], "use one word"),
        (["twice", "twice"], "source 0 and source 1 both register the agent twice"),
    ],
)
def test_a_name_that_is_taken_or_unusable_is_refused(names, message):
    with pytest.raises(UsageError, match=message):
        by_name(Registration(name, f"module:f{n}", f"source {n}") for n, name in enumerate(names))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return {'noop': print}", "built-in agent"),
        ("return [print]", "returned a list"),
        ("1 / 0", "ZeroDivision"),
    ],
)
def test_a_bad_hook_stops_the_run_with_one_line(pytester, body, message):
    pytester.makeconftest(f"def pytest_diagbench_agents(): {body}")
    result = pytester.runpytest_inprocess("--agent=noop", "--collect-only")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    (line,) = filter(None, result.errlines)
    assert message in line


@pytest.mark.parametrize("ending", ["out of time", "crashed"])
def test_the_children_of_an_agent_that_fails_are_killed_and_no_others(tmp_path, monkeypatch, ending):
    monkeypatch.setattr(agent_thread, "GRACE_SECONDS", 0)

    def agent(brief, tools):
        subprocess.run("setsid sleep 600 & echo $! > pids", shell=True, cwd=tmp_path)
        agent.child = subprocess.Popen(["/bin/sleep", "600"], env={})
        if ending == "crashed":
            raise ValueError
        use_up_the_time(tools)
        agent.child.wait()

    episode, variables = paper_episode(tmp_path), set(os.environ)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as earlier:
        episode.run(named(agent, tmp_path))
        assert earlier.poll() is None
    assert episode.transcript.ending.startswith(ending)
    assert list(map(is_gone, [agent.child.pid, *pids_in(tmp_path / "pids")])) == [True, True]
    assert set(os.environ) == variables
    eventually(lambda: agent.child.poll() is not None)


def test_a_helper_outlives_an_agent_that_returns(tmp_path):
    def agent(brief, tools):
        agent.helper = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    paper_episode(tmp_path).run(named(agent, tmp_path))
    assert agent.helper.communicate(b"still here")[0] == b"still here"


def test_a_function_that_floods_its_output_is_stopped(tmp_path, capsys):
    def agent(brief, tools):
        tools.submit(CAUSES)
        agent.stream = sys.stdout
        while True:
            print("flood" * 10_000)

    episode = paper_episode(tmp_path)
    assert episode.run(named(agent, tmp_path)).score == 1
    assert episode.transcript.ending == "flooded its output, and was stopped"
    agent.stream.write("from a logger, later")
    printed = capsys.readouterr().out
    assert printed.endswith("[the rest is left out]\nfrom a logger, later")
    assert len(printed) < KEPT + 100


def test_a_function_whose_child_floods_is_stopped_too(tmp_path, capfd):
    def agent(brief, tools):
        tools.submit(CAUSES)
        subprocess.run("yes flood | head -c 70000000; exec sleep 600", shell=True)

    episode = paper_episode(tmp_path, seconds=60)
    assert episode.run(named(agent, tmp_path)).score == 1
    assert episode.transcript.ending == "flooded its output, and was stopped"
    printed = capfd.readouterr().out
    assert printed.endswith("[the rest is left out]\n")
    assert len(printed) < KEPT + 100


@pytest.mark.heavy
def test_a_run_scores_hangs_and_skips_and_counts_a_providers_failure_apart(pytester):
    write_files(pytester.path / "cases" / "seat", blocked_case_files("postgres", task="rca"))
    pytester.makepyfile(
        own=f"""
        import asyncio, time, pytest
        from pytest_diagbench import ProviderError

        async def run(brief, tools, model):
            if model.name == "hangs":
                await asyncio.to_thread(time.sleep, 6000)
            if model.name == "skips":
                pytest.skip("too hard")
            if model.name == "down":
                raise ProviderError("overloaded")
            return {{"causes": {CAUSES}, "usage": {{"output_tokens": 7}}}}
        """
    )
    pytester.makeconftest(
        "from pytest_diagbench.episode import agent_thread\n"
        "import own\n"
        "async def hurried(brief, tools, model):\n"
        "    if model.name == 'hangs': agent_thread.GRACE_SECONDS = 0; tools.refund(-1e6)\n"
        "    return await own.run(brief, tools, model)\n"
        "def pytest_diagbench_agents(): return {'own': hurried}"
    )
    models = [f"--model=openai/{name}" for name in ("right", "skips", "down", "hangs")]
    result = pytester.runpytest_subprocess(
        "cases", "--agent=own", *models, "--diag-base-url=http://models.invalid", timeout=600
    )
    result.assert_outcomes(passed=1, failed=2, errors=1)
    episodes = {
        episode["model"].removeprefix("openai/"): episode for episode in episodes_of(pytester.path).values()
    }
    assert episodes["right"]["tokens"] == {"output_tokens": 7}
    assert (episodes["hangs"]["score"], episodes["hangs"]["ending"]) == (0, "out of time, and was stopped")
    assert (episodes["skips"]["score"], episodes["skips"]["ending"]) == (0, "crashed: Skipped(too hard)")
    assert (episodes["down"]["status"], episodes["down"]["score"]) == ("error", None)


@pytest.mark.parametrize(
    ("owner", "name", "error"),
    [(subprocess, "Popen", OSError("no more")), (threading.Thread, "start", RuntimeError("no more"))],
    ids=["process", "thread"],
)
def test_a_host_that_has_run_out_gives_no_score(tmp_path, monkeypatch, owner, name, error):
    episode = paper_episode(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(HarnessError, match=r"could not start .*: no more"):
        patch.setattr(owner, name, Mock(side_effect=error))
        episode.run(named(lambda brief, tools: None, tmp_path))
