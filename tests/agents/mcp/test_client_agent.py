"""An MCP client's side of an episode that is slow to set up or to grade."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_diagbench.agents.mcp import client_agent as module
from pytest_diagbench.agents.mcp.client_agent import ClientAgent, specs_ahead
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.llm.tools import Observation
from tests.support.cases import blocked_case_files, make_case
from tests.support.coding_agents import DIAGNOSIS, Desk
from tests.support.episodes import broken, episode_on
from tests.support.waiting import eventually


def test_no_call_waits_for_set_up_or_grading_and_neither_is_on_the_clock(monkeypatch):
    monkeypatch.setattr(module, "PATIENCE", 0)
    client, desk, monotonic = ClientAgent(), Desk.of(), module.time.monotonic
    assert "still being set up" in client.call("submit", DIAGNOSIS).text
    with ThreadPoolExecutor() as pool:
        working = pool.submit(client.agent, desk.brief, desk.tools)
        try:
            eventually(client._ready.is_set)
            monkeypatch.setattr(module.time, "monotonic", lambda: monotonic() + 1e6)
            assert client.call("brief", {}).text == desk.brief.prompt
            assert client.call("submit", DIAGNOSIS).text.startswith("submitted\n\nGrading goes on")
        finally:
            client.leave()
        working.result()
    client.conclude(Observation("the verdict"))
    assert (client.call("brief", {}).text, desk.tools.budget.steps_used) == ("the verdict", 0)


def test_a_client_that_gave_up_during_set_up_is_not_graded():
    client, desk = ClientAgent(), Desk.of()
    client.leave()
    with pytest.raises(HarnessError, match="left while the incident was being set up"):
        client.agent(desk.brief, desk.tools)


def test_the_tools_that_are_announced_are_those_of_the_episode(bench, tmp_path):
    case = make_case(tmp_path / "seat", blocked_case_files("postgres"))
    with broken(bench, case) as fault:
        for terms in (Terms("none", "repair"), Terms("none", "rca"), Terms("partial", "repair")):
            assert specs_ahead(case, terms)[1:] == episode_on(bench, fault, terms).tools.specs
