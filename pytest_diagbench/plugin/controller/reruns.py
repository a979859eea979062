"""The baseline gate's reruns, which are stored as a run of their own inside the run's folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pytest_diagbench.plugin.rerunning import Job
from pytest_diagbench.results.store.reading import read_reruns
from pytest_diagbench.results.store.record import EpisodeRecord, ScoreDetail
from pytest_diagbench.results.store.run_folder import RunFolder, reruns_folder


class Reruns:
    """The reruns of one run, with those from before it was resumed."""

    def __init__(self, run: RunFolder, repeat: int, *, resumed: bool) -> None:
        """`repeat` is the number of planned tries, after which the reruns are numbered."""
        self._repeat = repeat
        self._folder = reruns_folder(run, read_reruns(run.path) if resumed else [])
        self._earlier = len(self._folder.episodes)
        self.lost: list[str] = []
        """Why reruns of this session left no record."""

    @property
    def path(self) -> Path:
        """Their folder."""
        return self._folder.path

    @property
    def episodes(self) -> Sequence[EpisodeRecord]:
        """Their records, scored or not."""
        return self._folder.episodes

    @property
    def spent(self) -> float:
        """The dollars that they are known to have cost."""
        return sum((episode.cost or 0) + (episode.judge_cost or 0) for episode in self.episodes)

    @property
    def are_troubled(self) -> bool:
        """Whether one of this session was an error, or was lost."""
        return bool(self.lost) or any(one.status == "error" for one in self.episodes[self._earlier :])

    @property
    def can_go_on(self) -> bool:
        """Whether every one of this session got a score."""
        return not self.lost and all(one.status == "scored" for one in self.episodes[self._earlier :])

    def job_for(self, planned: EpisodeRecord) -> Job:
        """Return the job that reruns a planned episode's case once more."""
        key = (planned.variant, planned.configuration)
        numbers = [one.repeat for one in self.episodes if (one.variant, one.configuration) == key]
        return planned.id, max([self._repeat - 1, *numbers]) + 1

    def keep(self, payload: dict[str, Any] | str) -> None:
        """Store the rerun that `payload` holds, or note the reason why there is none."""
        if isinstance(payload, str):
            self.lost.append(payload)
            return
        try:
            self.path.mkdir(exist_ok=True)
            self._folder.add(ScoreDetail.model_validate(payload["detail"]), payload["files"])
        except OSError as error:
            self.lost.append(f"can't write to {self.path}: {error.strerror}")

    def finish(self) -> None:
        """Write their result file in full, if there are any."""
        if self.episodes:
            self._folder.finish()
