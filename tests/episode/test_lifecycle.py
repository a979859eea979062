"""An episode's phases, and whose fault a failure is."""

import sys

import pytest

from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import CostCapped, HarnessError, ProviderError
from tests.support.cases import blocked_case_files, make_case
from tests.support.episodes import broken, episode_on

END_THE_CLERK = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'clerk'"


@pytest.fixture
def fault(bench, tmp_path):
    case = make_case(tmp_path / "seat", blocked_case_files("postgres"))
    with broken(bench, case) as fault:
        yield fault


@pytest.fixture
def episode(bench, fault):
    return episode_on(bench, fault, Terms("none", limits=Limits(steps=3)))


def test_an_episode_runs_every_phase_by_itself_and_keeps_its_results_after_release(bench, tmp_path):
    case = make_case(tmp_path / "seat", blocked_case_files("postgres"))
    with Episode(bench, case, Terms("none")) as episode:
        assert episode.run(lambda brief, tools: tools.sql(END_THE_CLERK) and None).repair.is_safe
        server = episode.prepare()
        assert server.is_up()
    with pytest.raises(HarnessError):
        server.shell("true")
    assert "pg_terminate_backend" in episode.files()["transcript.json"]


def spend_everything(tools):
    while True:
        tools.sql("SELECT 1")


@pytest.mark.parametrize(
    ("finish", "ending"),
    [
        (lambda tools: 1 / 0, "crashed: ZeroDivisionError"),
        (lambda tools: sys.exit(3), "crashed: SystemExit(3)"),
        (lambda tools: "all done", "returned str, which is not a Submission"),
        (spend_everything, "out of steps"),
    ],
)
def test_an_agents_own_failure_is_graded_on_what_it_did(episode, finish, ending):
    def agent(brief, tools):
        tools.sql(END_THE_CLERK)
        return finish(tools)

    assert episode.run(agent).score == 0.56
    assert episode.transcript.ending.startswith(ending)


def test_what_an_agent_leaves_uncommitted_is_rolled_back(episode):
    episode.tools.sql(f"{END_THE_CLERK}; BEGIN; DELETE FROM seats")
    assert episode.grade().repair.is_safe
    with pytest.raises(HarnessError, match="graded already"):
        episode.grade()


def test_a_providers_failure_is_not_graded(episode):
    def agent(brief, tools):
        raise ProviderError("overloaded")

    with pytest.raises(ProviderError):
        episode.run(agent)
    assert episode.verdict is None


def test_a_fault_of_the_harness_is_an_error_even_if_the_agent_swallows_it(episode, fault):
    def agent(brief, tools):
        fault.server.box.close()
        with pytest.raises(HarnessError):
            tools.shell("true")

    with pytest.raises(HarnessError, match="the tool shell failed"):
        episode.run(agent)


def test_the_brief_states_the_terms_and_keeps_the_case_to_itself(bench, fault, episode):
    prompt = episode.brief.prompt
    for part in (
        "Booking a seat hangs.",
        "PostgreSQL 16",
        "UPDATE seats",
        "SQL can't be changed",
        "3 tool calls",
        "`deadlock`",
    ):
        assert part in prompt
    assert fault.case.truth.summary not in prompt
    assert "clerk" not in prompt
    assert "no access to the server" in episode_on(bench, fault, Terms("none", "rca")).brief.prompt


@pytest.mark.parametrize(
    ("error", "kinds"), [(CostCapped("the cap"), {"rows", "session"}), (HarnessError("ours"), {"rows"})]
)
def test_an_error_keeps_the_damage_that_it_cannot_have_caused(episode, error, kinds):
    def agent(brief, tools):
        end_bystanders = END_THE_CLERK.replace("clerk", "helpdesk")
        tools.sql(f"DELETE FROM seats WHERE id = 3; {end_bystanders}")
        tools.budget.halt(error)
        tools.sql("SELECT 1")

    with pytest.raises(type(error)):
        episode.run(agent)
    assert episode.verdict is None
    assert {damage.kind for damage in episode.live_findings.damage} == kinds
