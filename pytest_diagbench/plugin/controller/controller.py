"""The controller's part: it alone writes the run's folder, prints the summary and sets the exit code."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pytest

from pytest_diagbench.errors import CaseError, DiagbenchError
from pytest_diagbench.llm.cost.meter import CostMeter
from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.collect.collection import CaseAssignment
from pytest_diagbench.plugin.collect.item import test_agent
from pytest_diagbench.plugin.collect.sharding import Sharding
from pytest_diagbench.plugin.controller.gates import Gates
from pytest_diagbench.plugin.controller.reruns import Reruns
from pytest_diagbench.plugin.controller.resuming import CurrentCases, judge_again
from pytest_diagbench.plugin.controller.run_setup import (
    early_backend,
    interrupted_by_sigterm,
    manifest_of,
    out_path,
)
from pytest_diagbench.plugin.reporting import PAYLOAD, describe
from pytest_diagbench.plugin.rerunning import Job
from pytest_diagbench.plugin.run import Run
from pytest_diagbench.results.publishing import publish
from pytest_diagbench.results.reports.matrix import matrix_lines
from pytest_diagbench.results.reports.text import dollars, episode_lines, first_of, printable, summary_lines
from pytest_diagbench.results.stats.summary import summarize
from pytest_diagbench.results.store.reading import REBUILT
from pytest_diagbench.results.store.record import Manifest, ScoreDetail
from pytest_diagbench.results.store.resuming import UnfinishedRun
from pytest_diagbench.results.store.run_folder import RERUNS, RunFolder, held

_MOST_LISTED = 50
_MOST_NAMED = 5
_RAN_TO_THE_END = (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)


class Controller:
    """The plugin of pytest's main process, which receives every episode's record."""

    def __init__(self, run: Run, sharding: Sharding, meter: CostMeter) -> None:
        self._run = run
        self._sharding = sharding
        self._meter = meter
        self._settings = run.settings
        self._hold = ExitStack()
        self._folder: RunFolder | None = None
        self._gates: Gates | None = None
        self._session: pytest.Session | None = None
        self._reruns: Reruns | None = None
        self._pointers: list[str] = []
        self._other_failures = False
        self._unseen_failures = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Choose the backend, read the baseline, and open or resume the run's folder."""
        self._session = session
        session.config.add_cleanup(self._hold.close)
        self._hold.enter_context(interrupted_by_sigterm())
        try:
            if pytest_compat.runs_items_here(session.config):
                with self._run.status_line:  # Whole lines, since pytest's heading comes next.
                    self._run.backend = early_backend(session.config, self._run)
            manifest = manifest_of(session.config, self._run, self._sharding.shard)
            self._gates = Gates(self._settings, manifest)
            self._folder = self._open(out_path(self._run, manifest), manifest)
            self._reruns = Reruns(self._folder, self._settings.repeat, resumed=self._settings.resume)
            self._meter.report(self._reruns.spent)
        except DiagbenchError as error:
            raise pytest.UsageError(printable(str(error))) from None

    def _open(self, path: Path, manifest: Manifest) -> RunFolder:
        self._hold.enter_context(held(path))
        if not self._settings.resume:
            folder = RunFolder(path, manifest)
            folder.reserve()
            return folder
        cases = CurrentCases(self._run)
        unfinished = UnfinishedRun.read(path, cases.match)
        unfinished.require_same(manifest, cases.changed(unfinished))
        self._run.finished.update(unfinished.finished)
        self._meter.report(unfinished.spent)
        folder = unfinished.reopen()
        if unfinished.rebuilt:
            self._run.progress(printable(f"{path}: {REBUILT}\n"))
        unjudged = {one.id: cases.load(one.case) for one in folder.episodes if one.status != "scored"}
        judge_again(self._run, unjudged, folder, self._meter)
        self._unseen_failures = sum(not episode.passed for episode in folder.episodes)
        return folder

    def pytest_report_header(self) -> str:
        """Return the line that names the run's agents, models, tiers and backend."""
        settings = self._settings
        parts = {"agent": settings.agents, "model": map(str, settings.models), "tier": settings.tiers}
        listed = [f"{name} {text}" for name, values in parts.items() if (text := ", ".join(values))]
        listed += [f"judge {settings.terms.judge}"] if settings.terms.judge else []
        listed += [f"access {', '.join(settings.levels)}"] if settings.levels != ["full"] else []
        listed += [f"server {', '.join(one.name for one in settings.builds)}"] if settings.builds else []
        listed += [f"backend {self._run.backend}"]
        listed += [f"resuming, with {len(self._run.finished)} finished"] if settings.resume else []
        return f"diagbench: {'; '.join(listed)}"

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Record how many episodes are planned."""
        self.pytest_xdist_node_collection_finished([item.nodeid for item in session.items])

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        """Record how many episodes are planned, from the ids that a worker has collected."""
        assert self._folder
        nodes = filter(None, map(pytest_compat.parse_node_id, ids))
        planned = sum(node.file.endswith(".yaml") and node.function == test_agent.__name__ for node in nodes)
        # What `--lf` or `--deselect` leaves out of a resumed run is still part of it.
        planned = max(planned, self._folder.manifest.planned or 0)
        with self._writing():
            self._folder.update(planned=planned, shard=self._sharding.shard)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A run whose results can't be kept stops at once, and pays for no more of them."""
        assert self._folder
        try:
            yield
        except OSError as error:
            path, self._folder = self._folder.path, None
            pytest.exit(
                printable(
                    f"can't write to {path}: {error.strerror}. The episodes in it are safe. "
                    f"Mend that, and add: --diag-resume --diag-out={path}"
                ),
                pytest.ExitCode.INTERNAL_ERROR,
            )

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        """Note an error in collection, which no gate excuses."""
        self._other_failures |= report.failed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Store the episode that a report carries, or note a failure that is no episode's."""
        assert self._folder
        # That of a resumed item is empty.
        payload = pytest_compat.detach(report, PAYLOAD)
        if payload:
            with self._writing():
                self._folder.add(ScoreDetail.model_validate(payload["detail"]), payload["files"])
        elif payload is None and report.failed:
            self._other_failures = True
        elif payload is not None and not report.passed:
            self._unseen_failures -= 1

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str, report: pytest.TestReport) -> None:
        """Store an error for the episode of an xdist worker that died, and took its record with it."""
        assert self._folder
        node = pytest_compat.parse_node_id(crashitem)
        if not node or node.function != test_agent.__name__:
            return
        # It may have died in the teardown, after its record was sent.
        if any(episode.id == node.parameters for episode in self._folder.episodes):
            return
        for configuration in self._settings.configurations():
            name = node.parameters.removesuffix(f"-{configuration.id_for('')}")
            if name != node.parameters:
                lost = CaseAssignment(Path(name), CaseError(), configuration)
                cost = 0.0 if configuration.kind.trusted else None
                judge_cost = None if configuration.terms.judge else 0.0
                detail = describe(lost, "error", str(report.longrepr), cost=cost, judge_cost=judge_cost)
                with self._writing():
                    self._folder.add(detail, {})
                return

    def plan_reruns(self) -> list[Job]:
        """Return the next round of the baseline gate's reruns. There is none once the money is spent."""
        if not (self._folder and self._gates and self._reruns and self._reruns.can_go_on):
            return []
        if self._is_troubled() or any(self._meter.status):
            return []
        if wanted := self._gates.wanted(self._folder.episodes, self._reruns.episodes):
            names = sorted({episode.variant for episode in wanted})
            self._run.progress(printable(f"rerunning {', '.join(first_of(names, _MOST_NAMED))}"))
        return [self._reruns.job_for(episode) for episode in wanted]

    def keep_rerun(self, payload: dict[str, Any] | str) -> None:
        """Store a rerun, or note why it left no record."""
        assert self._reruns
        self._reruns.keep(payload)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Finish the run's folder, write its dashboard, and set the exit code."""
        if self._folder is None or self._gates is None or self._reruns is None:
            return
        folder, shard = self._folder, self._sharding.shard
        is_shard = bool(shard and shard.selection)
        with self._writing():
            folder.update(shard=shard, held_back=self._held_back())
            self._reruns.finish()
            to_be_resumed = bool(self._settings.out) and session.exitstatus == pytest.ExitCode.INTERRUPTED
            if folder.episodes or is_shard or to_be_resumed or self._settings.resume:
                # One that was stopped before it had a plan must not pass for a whole run of no episodes.
                if folder.manifest.planned or session.exitstatus in _RAN_TO_THE_END:
                    folder.finish()
                self._pointers = publish(folder.path, self._settings.here)
            else:
                folder.discard()
        self._hold.close()
        if is_shard and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            # There were more shards than items. `merge` still needs to hear from this one.
            session.exitstatus = pytest.ExitCode.OK
            return
        session.exitstatus = self._gates.decide(
            session.exitstatus,
            folder.episodes,
            self._reruns.episodes,
            troubled=self._is_troubled(),
            unseen=max(self._unseen_failures, 0),
        )

    def _is_troubled(self) -> bool:
        """Whether something failed, or was left undone, which the planned episodes don't show."""
        assert self._session and self._reruns
        cut_short = pytest_compat.was_stopped(self._session) or self._left_undone()
        return bool(self._other_failures or cut_short or self._reruns.are_troubled)

    def _held_back(self) -> int:
        assert self._folder
        capped = self._meter.status.capped
        return sum(one.status == "skipped" and one.reason == capped for one in self._folder.episodes)

    def _left_undone(self) -> int:
        assert self._folder
        return max((self._folder.manifest.planned or 0) - len(self._folder.episodes), 0) + self._held_back()

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        """Print the results, and what each gate found."""
        lines = list(self._results(terminalreporter.config)) if self._folder and self._folder.episodes else []
        lines += self._gates.lines if self._gates else []
        if lines:
            terminalreporter.section("diagbench")
            terminalreporter.write(printable("\n".join(lines)) + "\n")

    def _results(self, config: pytest.Config) -> Iterator[str]:
        assert self._folder
        episodes = sorted(self._folder.episodes, key=lambda e: (e.case, e.configuration, e.seed, e.repeat))
        if len(episodes) <= _MOST_LISTED:
            yield from [*episode_lines(episodes), ""]
        yield from matrix_lines(episodes, shutil.get_terminal_size((120, 24)).columns)
        yield from summary_lines(summarize(episodes), breakdowns=config.get_verbosity() > 0)
        path, here = self._folder.path, self._settings.here
        path = path.relative_to(here) if path.is_relative_to(here) else path
        yield ""
        if (abandoned := self._folder.manifest.abandoned_cost) != 0:
            yield f"cost of the tries that were made again: {dollars(abandoned)}"
        yield from self._pointers
        if undone := self._left_undone():
            why = self._meter.status.stopped or self._meter.status.capped
            yield f"UNFINISHED: {undone} of {self._folder.manifest.planned} episodes are left" + (
                f", because {why}" if why else ""
            )
        assert self._reruns
        yield from [f"reruns: {path / RERUNS}"] if self._reruns.episodes else []
        yield from self._reruns.lost
        capped = self._meter.status.capped
        are_lacking = bool(
            capped and not undone and self._gates and self._gates.wanted(episodes, self._reruns.episodes)
        )
        yield from [f"the gate wants more reruns, but {capped}"] if are_lacking else []
        if undone or are_lacking or self._reruns.are_troubled or any(e.status == "error" for e in episodes):
            yield f"to go on, and retry errors, add: --diag-resume --diag-out={path}"
