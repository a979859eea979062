"""The fixtures: a server, then a fault, then an agent, then its verdict."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_diagbench.cases.case import Case
    from pytest_diagbench.episode.bench import Bench
    from pytest_diagbench.episode.lifecycle import Agent, Episode
    from pytest_diagbench.episode.telemetry.cache import Capture
    from pytest_diagbench.faults.symptom import Fault
    from pytest_diagbench.grading.verdict import Verdict
    from pytest_diagbench.plugin.collect.collection import Assignment
    from pytest_diagbench.servers.server import Server

EPISODE: pytest.StashKey[Episode] = pytest.StashKey()


@pytest.fixture
def diag_assignment() -> Assignment | None:
    """The case and configuration of a collected item. In a test of your own it is None."""
    return None


@pytest.fixture(scope="session")
def diag_bench(pytestconfig: pytest.Config) -> Bench:
    """The backend, with its cached templates and baselines."""
    from pytest_diagbench.plugin.run import run_of

    return run_of(pytestconfig).bench


@pytest.fixture
def diag_case(request: pytest.FixtureRequest, diag_assignment: Assignment | None) -> Case:
    """The item's case, or the one that the test names with `@pytest.mark.diag_case`."""
    from pytest_diagbench.cases.discovery import find_case
    from pytest_diagbench.cases.loading import load_case
    from pytest_diagbench.cases.variants import variant
    from pytest_diagbench.errors import CaseError

    if diag_assignment:
        if isinstance(diag_assignment.case, CaseError):
            raise diag_assignment.case
        return diag_assignment.case
    marker = request.node.get_closest_marker("diag_case")
    if marker is None or len(marker.args) != 1:
        pytest.fail(
            'name a case for this test, as in @pytest.mark.diag_case("ddl_lock_queue")', pytrace=False
        )
    beside_the_test = request.path.parent / marker.args[0]
    case = load_case(find_case(str(beside_the_test if beside_the_test.exists() else marker.args[0])))
    return variant(case, marker.kwargs.get("seed", 0))


@pytest.fixture
def diag_server(diag_case: Case, diag_bench: Bench) -> Iterator[Server]:
    """A fresh server with the case's healthy database."""
    with diag_bench.server(diag_case) as server:
        yield server


@pytest.fixture
def diag_fault(diag_case: Case, diag_bench: Bench, diag_server: Server) -> Iterator[Fault]:
    """The case's fault, injected into `diag_server`, with its symptom proven."""
    from pytest_diagbench.faults.symptom import inject

    with inject(diag_server, diag_case, diag_bench.baseline(diag_case)) as fault:
        yield fault


@pytest.fixture
def diag_capture(pytestconfig: pytest.Config, diag_case: Case, diag_assignment: Assignment | None) -> Capture:
    """The case's cached telemetry. It takes a server only the first time."""
    from pytest_diagbench.episode.telemetry.cache import cached_capture
    from pytest_diagbench.plugin.run import run_of

    seed = diag_assignment.configuration.seed if diag_assignment else 0
    return cached_capture(run_of(pytestconfig).capturing_bench, diag_case, seed)


@pytest.fixture
def diag_episode(
    request: pytest.FixtureRequest, diag_assignment: Assignment | None, diag_case: Case, diag_bench: Bench
) -> Iterator[Episode]:
    """The `brief` and `tools` for `diag_fault`, or for `diag_capture` where the task is `rca`.

    Its `run(agent)` or `grade(submission)` gives a verdict.
    """
    from pytest_diagbench.episode.judging import require_judge
    from pytest_diagbench.episode.lifecycle import Episode
    from pytest_diagbench.plugin.run import run_of

    terms = diag_assignment.configuration.terms if diag_assignment else run_of(request.config).settings.terms
    require_judge(diag_case, terms.judge)
    # A test of the user's that asks for the server as well means the episode to be about it.
    own_fault = diag_assignment is None and "diag_server" in request.fixturenames
    live = own_fault or (terms.task or diag_case.spec.task) == "repair"
    subject = request.getfixturevalue("diag_fault" if live else "diag_capture")
    episode = request.node.stash[EPISODE] = Episode(diag_bench, subject, terms)
    yield episode
    del request.node.stash[EPISODE]
    episode.close()


@pytest.fixture
def diag_agent(diag_assignment: Assignment | None, diag_case: Case) -> Agent:
    """The agent that `--agent` names. For tests of your own, override this fixture."""
    if diag_assignment is None:
        pytest.fail("define a `diag_agent` fixture, or call `diag_episode.run(agent)`", pytrace=False)
    configuration = diag_assignment.configuration
    return configuration.kind.build(diag_case, configuration.model)


@pytest.fixture
def diag_verdict(diag_case: Case, diag_episode: Episode, diag_agent: Agent) -> Verdict:
    """The scores of `diag_agent` in `diag_episode`."""
    return diag_episode.run(diag_agent)
