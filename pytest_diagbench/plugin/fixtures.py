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
    from pytest_diagbench.faults.fault import Fault
    from pytest_diagbench.grading.verdict import Verdict
    from pytest_diagbench.plugin.collect.collection import CaseAssignment
    from pytest_diagbench.servers.server import Server

EPISODE: pytest.StashKey[Episode] = pytest.StashKey()


@pytest.fixture
def diag_assignment() -> CaseAssignment | None:
    """The case and configuration of a collected item. In a test of your own it is None."""
    return None


@pytest.fixture(scope="session")
def diag_bench(pytestconfig: pytest.Config) -> Bench:
    """The backend, with its cached templates and baselines."""
    from pytest_diagbench.plugin.run import run_of

    return run_of(pytestconfig).bench


@pytest.fixture
def diag_case(request: pytest.FixtureRequest, diag_assignment: CaseAssignment | None) -> Case:
    """The item's case, or the one that the test names with `@pytest.mark.diag_case`."""
    from pytest_diagbench.cases.discovery import find_case
    from pytest_diagbench.cases.loading import load_case
    from pytest_diagbench.cases.server_choice import on_server
    from pytest_diagbench.cases.variants import variant
    from pytest_diagbench.errors import CaseError
    from pytest_diagbench.plugin.run import run_of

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
    return on_server(variant(case, marker.kwargs.get("seed", 0)), run_of(request.config).settings.builds)


@pytest.fixture
def _diag_phases(
    pytestconfig: pytest.Config, diag_assignment: CaseAssignment | None, diag_case: Case, diag_bench: Bench
) -> Iterator[Episode]:
    """The test's one episode. Each of the fixtures below takes it a phase further, and this releases it."""
    from pytest_diagbench.episode.lifecycle import Episode
    from pytest_diagbench.plugin.run import run_of

    run, configuration = run_of(pytestconfig), diag_assignment and diag_assignment.configuration
    terms, seed = (configuration.terms, configuration.seed) if configuration else (run.settings.terms, 0)
    with Episode(diag_bench, diag_case, terms, seed=seed, capturing=run.capturing_bench) as episode:
        yield episode


@pytest.fixture
def diag_server(_diag_phases: Episode) -> Server:
    """A fresh server with the case's healthy database."""
    return _diag_phases.prepare()


@pytest.fixture
def diag_fault(_diag_phases: Episode, diag_server: Server) -> Iterator[Fault]:
    """The case's fault, injected into `diag_server`, with its symptom proven."""
    yield (fault := _diag_phases.prove())
    fault.release()  # Now, so that its locks can't hold up the teardown of a fixture that uses the server.


@pytest.fixture
def diag_capture(_diag_phases: Episode) -> Capture:
    """The case's cached telemetry. It takes a server only the first time."""
    return _diag_phases.capture()


@pytest.fixture
def diag_episode(
    request: pytest.FixtureRequest, diag_assignment: CaseAssignment | None, _diag_phases: Episode
) -> Iterator[Episode]:
    """The `brief` and `tools` for `diag_fault`, or for `diag_capture` where the task is `rca`.

    Its `run(agent)` or `grade(submission)` gives a verdict.
    """
    from pytest_diagbench.episode.judging import require_gradable

    episode = _diag_phases
    if diag_assignment:
        diag_assignment.configuration.kind.require_suited(episode.case)
    require_gradable(episode.case, episode.task, episode.terms.judge)
    # A test of the user's that asks for the server as well means the episode to be about it.
    own_fault = diag_assignment is None and "diag_server" in request.fixturenames
    live = own_fault or episode.task != "rca"
    subject = request.getfixturevalue("diag_fault" if live else "diag_capture")
    request.node.stash[EPISODE] = episode.open(subject)
    yield episode
    del request.node.stash[EPISODE]
    episode.tools.close()


@pytest.fixture
def diag_agent(diag_assignment: CaseAssignment | None, diag_case: Case) -> Agent:
    """The agent that `--agent` names. For tests of your own, override this fixture."""
    if diag_assignment is None:
        pytest.fail("define a `diag_agent` fixture, or call `diag_episode.run(agent)`", pytrace=False)
    configuration = diag_assignment.configuration
    return configuration.kind.build(diag_case, configuration.model)


@pytest.fixture
def diag_verdict(diag_case: Case, diag_episode: Episode, diag_agent: Agent) -> Verdict:
    """The scores of `diag_agent` in `diag_episode`."""
    return diag_episode.run(diag_agent)
