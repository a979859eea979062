"""The controller's part in resuming: checking stored episodes against today's cases, and judging again."""

from collections.abc import Mapping
from functools import cache

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.errors import CaseError
from pytest_diagbench.llm.cost.meter import CostMeter
from pytest_diagbench.plugin.run import Run
from pytest_diagbench.results.regrading import Regrader, with_earlier_hearing
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.reading import read_episode
from pytest_diagbench.results.store.record import EpisodeRecord
from pytest_diagbench.results.store.redaction import redacted_episode
from pytest_diagbench.results.store.resuming import UnfinishedRun
from pytest_diagbench.results.store.run_folder import RunFolder


class CurrentCases:
    """The cases under the run's paths, since under xdist the controller never sees the items."""

    def __init__(self, run: Run) -> None:
        self._folders = {folder.name: folder for folder in reversed(list(run.case_folders()))}
        self.load = cache(self._load)
        self._digest = cache(self._digest_of)

    def _load(self, name: str) -> Case:
        return load_case(self._folders[name])

    def _digest_of(self, name: str, seed: int) -> str | None:
        try:
            return variant(self.load(name), seed).digest if name in self._folders else None
        except CaseError:
            return None

    def match(self, episode: EpisodeRecord) -> bool:
        """Return whether the episode's case is still as it was."""
        digest = self._digest(episode.case, episode.seed)
        return digest is not None and digest == episode.case_hash

    def changed(self, unfinished: UnfinishedRun) -> list[str]:
        """Return the cases that have changed since they were scored. One that only erred may be mended."""
        episodes = (detail.episode for detail in unfinished.finished.values())
        return sorted({episode.case for episode in episodes if not self.match(episode)})


def judge_again(run: Run, cases: Mapping[str, Case], folder: RunFolder, meter: CostMeter) -> None:
    """Send stored submissions back to the judge that failed on them, so that no agent is paid again.

    `cases` are as written, by the id of the episode. One that can't be judged stays an error.
    """
    settings, terms = run.settings, run.settings.terms
    regrader = Regrader(None, terms.judge, terms.min_score, terms.limits.telemetry, settings.prices)
    for name, case in cases.items():
        if meter.status.capped:
            return
        run.progress(printable(f"judging the stored submission of {name}"))
        earlier = read_episode(folder.path, run.finished[name].episode)
        later = regrader.regrade(*earlier, case, as_executed=True)
        meter.report(later[0].episode.judge_cost)
        detail, files = redacted_episode(*with_earlier_hearing(earlier, later), settings.secrets)
        folder.amend(detail, files)
        run.finished[name] = detail
