"""Taking up a stored run: what it has finished, and whether it is the run that is asked for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.results.reports.text import first_of
from pytest_diagbench.results.stats.summary import grouped, total_cost
from pytest_diagbench.results.store.matching import AXES, HOST_VERSIONS
from pytest_diagbench.results.store.reading import read_detail, read_details, read_run
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, ScoreDetail
from pytest_diagbench.results.store.run_folder import DETAIL_FILE, RESULT_FILE, RETRIED, RunFolder

_MOST_CHANGES = 10
_NAMES = {
    "rubric": "the judge's rubric",
    "outage_max_steps": "--diag-max-steps for outages",
    "outage_timeout": "--diag-timeout for outages",
}


@dataclass(frozen=True)
class UnfinishedRun:
    """A stored run that is to be resumed: what it keeps, and what it tries again."""

    path: Path
    manifest: Manifest
    finished: Mapping[str, ScoreDetail]
    """By id, the scored episodes, and those that lack only the judge's marks."""
    to_retry: tuple[Path, ...]
    """The folders of the other errors, and of skips."""
    abandoned: tuple[float | None, ...]
    """The costs of those, and of the tries that earlier resumptions set aside."""
    abandoned_damage: Mapping[str, tuple[Damage, ...]]
    """By id, the damage of all those tries."""
    rebuilt: bool
    """Whether its result file was cut short."""

    @classmethod
    def read(cls, path: Path, is_current: Callable[[EpisodeRecord], bool]) -> "UnfinishedRun":
        """Read the run from its episodes' folders, since the index of a killed run may lag behind them.

        `is_current` says whether an episode's case is still as it was.
        """
        if not (path / RESULT_FILE).exists():
            raise UsageError(f"--diag-resume: {path} holds no run; check --diag-out, or drop --diag-resume")
        run = read_run(path)
        if run.manifest.parts or run.manifest.regraded_from:
            raise UsageError(
                f"--diag-resume: {path} was merged or regraded; resume the run that it came from"
            )
        details = read_details(path)
        for folder, detail in details.items():
            # The item reports the verdict, and the summary counts the record.
            passed = detail.verdict and detail.verdict.passed
            if detail.episode.status == "scored" and passed != detail.episode.passed:
                raise UsageError(
                    f"--diag-resume: the verdict in {folder / DETAIL_FILE} is missing, or disagrees with "
                    "its record; copy the run again"
                )
        kept = {
            folder: detail
            for folder, detail in details.items()
            if detail.episode.status == "scored" or (_is_unjudged(detail) and is_current(detail.episode))
        }
        finished = {detail.episode.id: detail for detail in kept.values()}
        for episode in run.episodes:
            if episode.status == "scored" and episode.id not in finished:
                raise UsageError(
                    f"--diag-resume: {path} has lost the folder of {episode.id!r}; copy the whole run"
                )
        to_retry = tuple(folder for folder in details if folder not in kept)
        earlier = [read_detail(path, file.parent) for file in path.glob(f"{RETRIED}/*/{DETAIL_FILE}")]
        abandoned = [detail.episode for detail in (*earlier, *(details[folder] for folder in to_retry))]
        costs = tuple(cost for episode in abandoned for cost in (episode.cost, episode.judge_cost))
        tries = grouped(abandoned, lambda episode: episode.id)
        damage = {
            name: tuple(dict.fromkeys(d for e in some for d in e.damage)) for name, some in tries.items()
        }
        return cls(path, run.manifest, finished, to_retry, costs, damage, run.rebuilt)

    @property
    def spent(self) -> float:
        """The dollars that it is known to have spent."""
        episodes = [detail.episode for detail in self.finished.values()]
        costs = [*self.abandoned, *(e.cost for e in episodes), *(e.judge_cost for e in episodes)]
        return sum(cost or 0 for cost in costs)

    def require_same(self, wanted: Manifest, changed_cases: Sequence[str]) -> None:
        """Refuse to resume with other options, versions or cases, and list the changes."""
        if self.manifest.scoring_version != wanted.scoring_version:
            raise UsageError(
                f"can't resume {self.path}: its scoring version is {self.manifest.scoring_version}, and this "
                f"release's is {wanted.scoring_version}. Finish it with the release that began it and then "
                "use `diagbench regrade`, or give --diag-out a new folder"
            )
        if changes := list(self._changes(wanted, changed_cases)):
            heading = f"can't resume {self.path}; undo these changes, or give --diag-out a new folder:"
            raise UsageError("\n  ".join([heading, *first_of(changes, _MOST_CHANGES)]))

    def _changes(self, wanted: Manifest, cases: Sequence[str]) -> Iterator[str]:
        before, after = _settings(self.manifest), _settings(wanted)
        for name in sorted({*before, *after}):
            if before.get(name) != after.get(name):
                yield f"{name} was {before.get(name) or 'not set'}, and is now {after.get(name) or 'not set'}"
        yield from (f"the case {case} has changed, or is gone, since it was scored" for case in cases)

    def reopen(self) -> RunFolder:
        """Set the errors and skips aside, whole, so that they are tried again."""
        update = {"finished": None, "held_back": 0, "abandoned_cost": total_cost(self.abandoned)}
        kept = [detail.episode for detail in self.finished.values()]
        folder = RunFolder(self.path, self.manifest.model_copy(update=update), kept)
        folder.earlier_damage = self.abandoned_damage
        folder.reserve(set_aside=self.to_retry)
        return folder


def _is_unjudged(detail: ScoreDetail) -> bool:
    """An episode gets its grounds once all but the judge is done."""
    return detail.episode.status == "error" and detail.grounds is not None


def _settings(manifest: Manifest) -> dict[str, str]:
    """Under the names that the user knows them by."""
    found = {f"the version of {k}": v for k, v in manifest.versions.items() if k not in HOST_VERSIONS}
    for key, value in manifest.options.items():
        if key in AXES:
            prefix = "--" if key in ("agents", "models", "tiers") else "--diag-"
            name = key if key == "access" else key.removesuffix("s")
            found[prefix + name.replace("_", "-")] = ", ".join(sorted(value))
        elif value is not None:
            name = _NAMES.get(key, f"--diag-{key.replace('_', '-')}")
            found[name] = f"{value:.12g}" if isinstance(value, float) else str(value)
    if shard := manifest.shard:
        found["--diag-shard"] = f"{shard.index}/{shard.count}"
    return found | manifest.selection
