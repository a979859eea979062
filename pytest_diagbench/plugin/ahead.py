"""Work that is done ahead of its item: building new cases, and the next item's server."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import Any

import pytest

from pytest_diagbench.cases.case import Case
from pytest_diagbench.episode.building import build_all
from pytest_diagbench.episode.judging import require_gradable
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.errors import CaseError, Unsupported, UsageError
from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.collect.collection import CaseAssignment, assignment_of
from pytest_diagbench.plugin.run import Run


class BuildingAhead:
    """The plugin that builds what the cache lacks for the selected items. One process of a run has it."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """In a worker, build now, since xdist hands out no item until every worker has collected."""
        if pytest_compat.worker_input(session.config):
            self._build(session.items)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        """With no workers, build after pytest has said what it collected."""
        config = session.config
        if not (
            pytest_compat.worker_input(config) or pytest_compat.has_workers(config) or session.testsfailed
        ):
            self._build(session.items)

    def _build(self, items: Sequence[pytest.Item]) -> None:
        run, episodes = self._run, []
        distinct = {
            (one.folder, one.configuration.seed, one.configuration.build, one.configuration.terms.access): one
            for one in filter(None, map(_to_run, items))
        }
        # Whatever goes wrong is for the item to report, which meets it again.
        with suppress(Exception):
            for one in distinct.values():
                assert isinstance(one.case, Case)
                terms, seed = one.configuration.terms, one.configuration.seed
                with suppress(CaseError, Unsupported, UsageError):
                    require_gradable(one.case, terms.task, terms.judge)
                    episode = Episode(run.bench, one.case, terms, seed=seed, capturing=run.capturing_bench)
                    episodes += [] if episode.is_built else [episode]
            build_all(episodes, run.status_line)


class NextServer:
    """The plugin that tells each episode which case comes after it."""

    def __init__(self) -> None:
        self._next: CaseAssignment | None = None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, nextitem: pytest.Item | None) -> Generator[None, object, object]:
        """Note the next item, which under xdist is the one that this worker will run."""
        self._next = _to_run(nextitem)
        try:
            return (yield)
        finally:
            self._next = None

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> Generator[None, object, object]:
        """Have the next item's server made ready, once an episode is open."""
        value = yield
        if fixturedef.argname == "diag_episode" and isinstance(value, Episode):
            case = self._next.case if self._next else None
            value.expect(case if isinstance(case, Case) else None)
        return value


def _to_run(item: pytest.Item | None) -> CaseAssignment | None:
    """Return the assignment of an item that will take a server or a capture."""
    assignment = assignment_of(item)
    if not (item and assignment and isinstance(assignment.case, Case)) or assignment.finished:
        return None
    try:
        assignment.configuration.kind.require_suited(assignment.case)
    except Unsupported:
        return None
    # A conftest's own `diag_verdict` may need no episode.
    has_episode = "diag_episode" in getattr(item, "fixturenames", ())
    return assignment if has_episode and not item.get_closest_marker("skip") else None
