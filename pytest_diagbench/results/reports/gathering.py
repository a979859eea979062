"""Reading runs that are to be shown together. Their episodes are never pooled: only merging does that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.text import first_of
from pytest_diagbench.results.stats.summary import apart, grouped, summarize
from pytest_diagbench.results.store import matching
from pytest_diagbench.results.store.reading import REBUILT, damaged_transcripts, read_run
from pytest_diagbench.results.store.record import ConfigurationTally, EpisodeRecord, RunRecord
from pytest_diagbench.results.store.run_folder import RERUNS, RESULT_FILE
from pytest_diagbench.results.store.work import with_failures

_MOST_DIFFERENCES = 8


@dataclass(frozen=True)
class NamedRun:
    """A stored run, with the name under which it is shown."""

    name: str
    """The shortest end of its path that tells it from the others."""
    folder: Path
    record: RunRecord

    @property
    def gap(self) -> str | None:
        """The reason why it is incomplete, or None."""
        return matching.unfinished(self.record)

    @cached_property
    def reruns(self) -> "NamedRun | None":
        """The tries that its gate added, as a run of their own. They count in none of its figures."""
        folder = self.folder / RERUNS
        return (
            NamedRun(f"{self.name}/{RERUNS}", folder, _read(folder))
            if (folder / RESULT_FILE).exists()
            else None
        )

    def configurations(self, *, tuning: bool) -> dict[str, tuple[ConfigurationTally, list[EpisodeRecord]]]:
        """Return each configuration's tally and episodes, by its name: those of `tuning`, or the rest."""
        episodes = grouped(apart(self.record.episodes)[tuning], lambda episode: episode.configuration)
        summary = self.record.summary.tuning if tuning else self.record.summary
        return (
            {t.configuration: (t, episodes[t.configuration]) for t in summary.configurations}
            if summary
            else {}
        )


@dataclass
class RunGroup:
    """Runs that were graded alike, so that their configurations can be ranked together."""

    number: int
    runs: list[NamedRun]
    differences: list[str] = field(default_factory=list)
    """What sets it apart from the earlier groups."""

    def remarks(self) -> Iterator[str]:
        """Yield the warnings that someone who reads only the figures should get."""
        yield from (f"{run.name} is incomplete: {run.gap}" for run in self.runs if run.gap)
        yield from (f"{run.name}: {REBUILT}" for run in self.runs if run.record.rebuilt)
        for run in self.runs:
            yield from damaged_transcripts(run.folder, run.record)
        if self.differences:
            yield f"{self.runs[0].name} is kept apart, since it was graded differently: {self.differences[0]}"


def gather(folders: Sequence[Path]) -> list[RunGroup]:
    """Read the runs in `folders`, and group those that were graded alike."""
    groups: list[RunGroup] = []
    for name, folder in zip(_names(folders), folders, strict=True):
        run = NamedRun(name, folder, _read(folder))
        differences = []
        for group in groups:
            if not (found := _conflicts(group, run)):
                group.runs.append(run)
                break
            differences += found
        else:
            groups.append(RunGroup(len(groups) + 1, [run], first_of(differences, _MOST_DIFFERENCES)))
    return groups


def _names(folders: Sequence[Path]) -> list[str]:
    paths = [folder.resolve() for folder in folders]
    names = []
    for folder, path in zip(folders, paths, strict=True):
        if paths.count(path) > 1:
            raise UsageError(f"{folder} is named twice")
        depth = 1
        while sum(other.parts[-depth:] == path.parts[-depth:] for other in paths) > 1:
            depth += 1
        names.append(Path(*path.parts[-depth:]).as_posix())
    return names


def _read(folder: Path) -> RunRecord:
    run = with_failures(folder, read_run(folder))
    # The stored summary of an unfinished run has no breakdowns, and that of an old one no intervals.
    return run.model_copy(update={"summary": summarize(run.episodes)})


def _conflicts(group: RunGroup, run: NamedRun) -> list[str]:
    # Without their episodes, since the same one may stand in two runs that are only shown together.
    bare = {Path(one.name): one.record.model_copy(update={"episodes": ()}) for one in [*group.runs, run]}
    return list(matching.conflicts(bare))
