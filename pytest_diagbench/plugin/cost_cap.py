"""Holding items back once the money is spent, or once a provider has refused the account."""

from collections.abc import Generator, Sequence
from typing import Any

import pytest

from pytest_diagbench.episode.events import ModelEvent
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.errors import CostCapped
from pytest_diagbench.llm.cost.meter import ReportCost
from pytest_diagbench.llm.failures import AccountError
from pytest_diagbench.llm.models import Model
from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.collect.collection import assignment_of
from pytest_diagbench.plugin.fixtures import EPISODE
from pytest_diagbench.plugin.settings import Settings
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.redaction import redacted


class CostCap:
    """The plugin that reports spending, and enforces `--diag-max-cost`."""

    def __init__(self, settings: Settings, report: ReportCost) -> None:
        self._settings = settings
        self._report = report

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool | None:
        """Start no item once the run is stopped. xdist would let a worker finish all that it was handed."""
        if not (stopped := self._report(0, None).stopped):
            return None
        pytest_compat.stop_run(item.session, stopped)
        return True

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """Skip an item once the cap is spent."""
        assignment = assignment_of(item)
        if assignment and not assignment.finished and (capped := self._report(0, None).capped):
            raise CostCapped(capped)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(
        self, fixturedef: pytest.FixtureDef[Any], request: pytest.FixtureRequest
    ) -> Generator[None, object, object]:
        """Meter each reply of an episode that has just been opened."""
        value = yield
        capped = self._settings.max_cost is not None
        is_open = fixturedef.argname == "diag_episode"
        if capped and is_open and isinstance(value, Episode) and (assignment := assignment_of(request.node)):
            self._watch(value, assignment.configuration.model, assignment.configuration.terms.judge)
        return value

    def _watch(self, episode: Episode, model: Model | None, judge: Model | None) -> None:
        prices = self._settings.prices

        def spend(dollars: float | None) -> None:
            if capped := self._report(dollars, None).capped:
                episode.tools.budget.halt(CostCapped(capped))

        def hear(event: ModelEvent) -> None:
            # The judge always finishes: the agent's work has been paid for, and would be wasted.
            self._report(prices.of_reply(event, judge), None)

        def meter(event: ModelEvent) -> None:
            dollars = prices.of_reply(event, model)
            # A user's agent may yet say what a relayed reply cost. If it doesn't, the run ends after it.
            spend(0 if dollars is None and event.relayed else dollars)

        def reprice(dollars: float, replies: Sequence[ModelEvent]) -> None:
            spend(max(dollars - sum(prices.of_reply(reply, model) or 0 for reply in replies), 0))

        episode.transcript.on_reply, episode.transcript.on_price = meter, reprice
        episode.judge_transcript.on_reply = hear
        spend(0)  # Others went on spending while the server was made ready.

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        """Stop the run if the account was refused, and report a cost that turned out unknown."""
        if not (assignment := assignment_of(item)):
            return
        if call.excinfo and isinstance(call.excinfo.value, AccountError):
            reason = printable(redacted(str(call.excinfo.value), self._settings.secrets))
            pytest_compat.stop_run(item.session, self._report(0, reason).stopped or reason)
        configuration = assignment.configuration
        episode = item.stash.get(EPISODE, None)
        spends = configuration.kind.uses_model or configuration.kind.accepts_model
        if episode and episode.verdict and spends and self._settings.cost_of(configuration, episode) is None:
            self._report(None, None)
