"""Deciding the exit code from the run's episodes."""

from pathlib import Path

import pytest

from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.verdict import SCORING_VERSION
from pytest_diagbench.plugin.settings import Settings
from pytest_diagbench.results.reports.comparison_text import comparison_lines
from pytest_diagbench.results.reports.gate_text import rerun_lines
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.stats.comparison import (
    Comparison,
    Episodes,
    compare_apart,
    counterparts,
    other_differences,
    require_graded_alike,
)
from pytest_diagbench.results.stats.gate import BaselineGate, ceiling_gate, pass_rate_gate
from pytest_diagbench.results.stats.summary import grouped, summarize
from pytest_diagbench.results.store.matching import unfinished
from pytest_diagbench.results.store.reading import REBUILT, read_run
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest
from pytest_diagbench.results.store.work import with_failures


class Gates:
    """The run's gates: `--diag-fail-under`, `--diag-baseline`, and the limits such as `--diag-max-damage`."""

    def __init__(self, settings: Settings, manifest: Manifest) -> None:
        """It reads the baseline at once, so that a useless one is refused before anything is paid for."""
        self._settings = settings
        self._shards = manifest.shard.count if manifest.shard else 1
        self._baseline: dict[str, Episodes] = {}
        self._notes: list[str] = []
        self.lines: list[str] = []
        """What `decide` found."""
        if settings.baseline:
            try:
                self._read(settings.here / Path(settings.baseline).expanduser(), manifest)
            except UsageError as error:
                raise UsageError(printable(f"--diag-baseline: {error}")) from None

    def _read(self, path: Path, manifest: Manifest) -> None:
        settings = self._settings
        if settings.out and path.resolve() == (settings.here / Path(settings.out).expanduser()).resolve():
            raise UsageError(
                f"{path} is --diag-out too, and a run never differs from itself; name another run"
            )
        run = with_failures(path, read_run(path))
        require_graded_alike(run.manifest, manifest)
        if not any(episode.status == "scored" for episode in run.episodes):
            raise UsageError(f"nothing was scored in {path}")
        theirs = grouped(run.episodes, lambda episode: episode.configuration)
        ours = list(dict.fromkeys(configuration.label for configuration in self._settings.configurations()))
        matched = counterparts(list(theirs), ours)
        if lone := [label for label in ours if label not in matched]:
            raise UsageError(f"{path} has no counterpart for {'; '.join(lone)}; it has {'; '.join(theirs)}")
        self._baseline = {label: theirs[counterpart] for label, counterpart in matched.items()}
        for episodes in self._baseline.values():
            if not any(episode.status == "scored" and episode.seed in settings.seeds for episode in episodes):
                raise UsageError(
                    f"{path} has no score for {episodes[0].configuration} at any of this run's seeds; "
                    "finish that run, or give the same --diag-seeds"
                )
        self._notes = [f"note: {note}" for note in other_differences(run.manifest, manifest)]
        self._notes += [f"note: A is unfinished: {why}"] if (why := unfinished(run)) else []
        self._notes += [f"note: A: {REBUILT}"] if run.rebuilt else []

    def _compared(self, episodes: Episodes) -> list[Comparison]:
        ran = grouped(episodes, lambda episode: episode.configuration)
        return [one for label in sorted(ran) for one in compare_apart(self._baseline[label], ran[label])]

    def wanted(self, episodes: Episodes, reruns: Episodes) -> list[EpisodeRecord]:
        """Return a planned episode of each case that the baseline gate wants rerun now."""
        if not self._baseline:
            return []
        return BaselineGate(self._compared(episodes), reruns, self._settings.reruns, self._shards).wanted

    def decide(
        self, status: int, episodes: Episodes, reruns: Episodes, *, troubled: bool, unseen: int
    ) -> int:
        """Return the exit code, given pytest's own. A gate takes the place of the items' outcomes.

        `unseen` are the failures from before a resumption that pytest has not selected this time.
        """
        if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            return status
        summary, needed = summarize(episodes, breakdowns=False), self._settings.fail_under
        gates = {}
        if needed is not None:
            gates[f"--diag-fail-under={needed:g}"] = pass_rate_gate(summary, needed, troubled=troubled)
        if self._baseline:
            comparisons = self._compared(episodes)
            gate = BaselineGate(comparisons, reruns, self._settings.reruns, self._shards)
            self.lines += [line for one in comparisons for line in [*comparison_lines(one), ""]]
            self.lines += [*self._notes, *rerun_lines(gate, reruns)]
            gates[f"--diag-baseline={self._settings.baseline}"] = gate.result(troubled=troubled)
        self.lines += [result.line(option) for option, result in gates.items()]
        if gates:
            succeeded = all(result.is_met for result in gates.values())
        elif episodes and not summary.scored:
            self.lines.append("nothing was scored")
            succeeded = False
        else:
            succeeded = status == pytest.ExitCode.OK and not (troubled or unseen or summary.errors)
        # These say nothing of repairs, so they stand beside the items' outcomes, and never in their place.
        for name, most in self._settings.ceilings.items():
            result = ceiling_gate(summary, name, most, SCORING_VERSION)
            self.lines.append(result.line(f"--diag-{name}={most}"))
            succeeded = succeeded and result.is_met
        return pytest.ExitCode.OK if succeeded else pytest.ExitCode.TESTS_FAILED
