"""Putting an episode's record and files on its pytest report, which carries them to the controller."""

import time
from collections.abc import Generator
from typing import Any

import pytest

from pytest_diagbench.agents.kind import SHARES_OUR_PROCESS
from pytest_diagbench.cases.case import Case
from pytest_diagbench.episode.agent_thread import SelfTimed
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.errors import CostCapped, DiagbenchError, Unsupported
from pytest_diagbench.grading.verdict import Verdict
from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.collect.collection import CaseAssignment, assignment_of
from pytest_diagbench.plugin.fixtures import EPISODE
from pytest_diagbench.plugin.settings import Settings
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.describing import detail_of
from pytest_diagbench.results.store.record import EpisodeRecord, ScoreDetail, Status, unscored_fields
from pytest_diagbench.results.store.redaction import redacted, redacted_episode
from pytest_diagbench.results.store.rerun import shell_line

PAYLOAD = "diagbench"
"""The report's attribute."""
_PROPERTIES = {
    *("case", "engine", "task", "category", "difficulty", "agent", "model", "tier", "seed", "repeat"),
    *("status", "score", "diagnosis_score", "recovery_score", "recovered", "steps", "cost", "outcome"),
    *("unconfined", "gain"),
}


class Reporting:
    """The plugin that describes each episode, in the process that ran it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._started = 0.0

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_setup(self) -> Generator[None]:
        """Start the item's clock."""
        self._started = time.monotonic()
        yield

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Attach the episode's record and files to the item's deciding report, and explain a failure."""
        report = yield
        assignment = assignment_of(item)
        is_last_word = call.when == "call" or (call.when == "setup" and not report.passed)
        if not assignment or not is_last_word:
            return report
        error = call.excinfo.value if call.excinfo else None
        if assignment.finished:
            record = assignment.finished.episode
            if call.when == "call":
                self._explain(report, assignment, assignment.finished.verdict, record.ending)
                pytest_compat.attach(report, PAYLOAD, {})
        else:
            stored = self._record(item, report, assignment, error)
            detail, files = redacted_episode(*stored, self._settings.secrets)
            record = detail.episode
            pytest_compat.attach(report, PAYLOAD, {"detail": detail.model_dump(mode="json"), "files": files})
        item.user_properties += properties(record)
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Drop the attachment, which a worker has sent by now and would keep until the run ends."""
        pytest_compat.detach(report, PAYLOAD)

    def _record(
        self,
        item: pytest.Item,
        report: pytest.TestReport,
        assignment: CaseAssignment,
        error: BaseException | None,
    ) -> tuple[ScoreDetail, dict[str, str]]:
        configuration, episode = assignment.configuration, item.stash.get(EPISODE, None)
        rerun = self._settings.rerun(assignment.folder, configuration)
        status: Status
        if episode and episode.verdict:
            status, reason = "scored", episode.verdict.headline
            self._explain(report, assignment, episode.verdict, episode.transcript.ending)
        elif isinstance(error, CostCapped | Unsupported):
            status, reason = "skipped", str(error)
            report.outcome, report.longrepr = "skipped", (report.location[0], 1, f"Skipped: {reason}")
        else:
            status = "skipped" if report.skipped else "error"
            reason = str(error) if report.skipped or isinstance(error, DiagbenchError) else repr(error)
            if isinstance(error, DiagbenchError):
                found = unscored_fields(episode)["damage"] if episode else ()
                lines = [
                    reason,
                    *(f"  damage   {one.detail}" for one in found),
                    f"  rerun    {shell_line(rerun)}",
                ]
                report.longrepr = printable(self._redact("\n".join(lines)))
        fields: dict[str, Any] = {"cost": 0.0}
        if episode:
            fields["cost"] = self._settings.cost_of(configuration, episode)
            # A conftest may have put a function of its own in the named agent's place.
            is_named = isinstance(pytest_compat.fixture_value(item, "diag_agent"), SelfTimed | None)
            fields["unconfined"] = configuration.kind.unconfined() if is_named else SHARES_OUR_PROCESS
            judge = configuration.terms.judge
            fields["judge_cost"] = self._settings.prices.of_replies(episode.judge_transcript.replies, judge)
        bench = pytest_compat.fixture_value(item, "diag_bench")
        task = configuration.terms.task or (isinstance(assignment.case, Case) and assignment.case.spec.task)
        if bench and bench.has_chosen and task != "rca":
            fields["backend"] = bench.backend.name
            if episode and not (bench.backend.isolated or configuration.kind.trusted):
                fields["unconfined"] = f"the backend {bench.backend.name} has no sandbox"
        detail = describe(assignment, status, reason, episode, time.monotonic() - self._started, **fields)
        return detail.model_copy(update={"rerun": tuple(rerun)}), episode.files() if episode else {}

    def _explain(
        self,
        report: pytest.TestReport,
        assignment: CaseAssignment,
        verdict: Verdict | None,
        ending: str | None,
    ) -> None:
        if verdict and report.failed and not verdict.passed:
            rerun = self._settings.rerun(assignment.folder, assignment.configuration)
            more = [*([("agent", ending)] if ending else []), ("rerun", shell_line(rerun))]
            report.longrepr = printable(self._redact(verdict.explain(*more)))

    def _redact(self, data: Any) -> Any:
        return redacted(data, self._settings.secrets)


def properties(record: EpisodeRecord) -> list[tuple[str, object]]:
    """Return a record's JUnit properties. What is unknown, or doesn't apply, is left out."""
    values = record.model_dump(include=_PROPERTIES) | record.tokens
    if record.unproven:
        values["unproven"] = True
    if record.status == "scored":
        values["passed"] = record.passed
    values |= {"effort": record.effort, "label": record.label, "settings": record.settings}
    values |= {"access": None if record.access == "full" else record.access, "server": record.server}
    values["damage"] = " ".join(sorted({one.kind for one in record.damage}))
    rare = {
        "failure": record.failure and record.failure.kind,
        "changes": len(record.footprint),
        "attempts": len(record.attempts),
        "false_claim": record.false_claim,
        "beats_record": record.beats_record,
    }
    values |= {name: value for name, value in rare.items() if value}
    return [(name, value) for name, value in values.items() if value not in (None, "")]


def describe(
    assignment: CaseAssignment,
    status: Status,
    reason: str,
    episode: Episode | None = None,
    seconds: float = 0.0,
    **fields: Any,
) -> ScoreDetail:
    """Return the stored form of an item's episode. `fields` are further ones of its record."""
    configuration = assignment.configuration
    case = assignment.case if isinstance(assignment.case, Case) else None
    fields |= {
        "id": configuration.id_for(assignment.folder.name),
        "case": assignment.folder.name,
        "agent": configuration.agent,
        "model": str(configuration.model) if configuration.model else None,
        **configuration.settings.settings_fields(),
        "seed": configuration.seed,
        "repeat": configuration.repeat,
        "status": status,
        "reason": reason,
    }
    return detail_of(case, configuration.terms, episode, seconds, fields)


class ExpectedFailures:
    """The plugin by which `xfail` excuses an agent's failure, and never a harness's or provider's error."""

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Make an error count despite the mark. This wraps pytest's own hook, and `Reporting`'s wraps it."""
        report = yield
        # `xfail(run=False)` raises this, and is a skip.
        is_error = (
            call.when != "call" and call.excinfo and not call.excinfo.errisinstance(pytest.xfail.Exception)
        )
        if is_error and assignment_of(item):
            pytest_compat.revoke_xfail(report)
        return report
