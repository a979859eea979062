"""Leaderboards: the configurations of runs that were graded alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from pytest_diagbench.grading.failure import FAILURE_LABELS, FailureKind
from pytest_diagbench.results.reports.addresses import episode_key
from pytest_diagbench.results.reports.gathering import NamedRun, RunGroup
from pytest_diagbench.results.reports.records import record_breakers
from pytest_diagbench.results.store.record import ConfigurationTally, EpisodeRecord, Tally
from pytest_diagbench.results.store.run_folder import RERUNS

# The tier is a part of the configuration, so it would split no row.
DIMENSIONS = ("task", "engine", "difficulty", "category", "proof")

Slice = tuple[str, str]
"""A dimension and one of its values, such as ("engine", "mysql")."""


@dataclass(frozen=True)
class Contender:
    """One configuration in one run: its tuning, or all its other episodes."""

    run: NamedRun
    run_name: str
    """Empty where only one run is shown."""
    tally: ConfigurationTally
    episodes: Sequence[EpisodeRecord]
    is_reruns: bool = False

    @property
    def name(self) -> str:
        """Its configuration, and its run where several are shown."""
        return self.episodes[0].configuration + (f" in {self.run_name}" if self.run_name else "")

    @cached_property
    def reruns(self) -> "Contender | None":
        """The tries that its run's gate added, if there are any."""
        run = self.run.reruns
        if not (
            run
            and (found := run.configurations(tuning=self.episodes[0].is_tuning).get(self.tally.configuration))
        ):
            return None
        return Contender(run, f"{self.run_name}/{RERUNS}".lstrip("/"), *found, is_reruns=True)

    @cached_property
    def varies(self) -> tuple[bool, bool]:
        """Whether it has seeds, and tries, beyond the first."""
        return any(e.seed for e in self.episodes), any(e.repeat for e in self.episodes)

    def key(self, episode: EpisodeRecord) -> str:
        """Return what names the episode in a link."""
        return episode_key(episode, self.run_name)

    def within(self, slice: Slice | None) -> Tally | None:
        """Return its tally in a slice, or overall without one. None if it has no episode there."""
        return self.tally.breakdowns[slice[0]].get(slice[1]) if slice else self.tally

    def scored_cases(self, slice: Slice | None) -> frozenset[str]:
        """Return the cases on which it has a score, in a slice or overall."""
        scored = (episode for episode in self.episodes if episode.status == "scored")
        return frozenset(
            e.case for e in scored if not slice or (getattr(e, slice[0]) or "unknown") == slice[1]
        )


@dataclass(frozen=True)
class Leaderboard:
    """The configurations of one group of runs, ranked."""

    group: RunGroup
    contenders: Sequence[Contender]
    """The best first."""
    slices: Mapping[str, Sequence[str]]
    """The values of each dimension."""
    is_tuning: bool = False
    """Whether it ranks the group's tuning, or all its other episodes."""

    def ranking(self, slice: Slice | None) -> list[tuple[int | None, Contender, Tally]]:
        """Return the places in a slice. Equal results share one, and nothing scored has none."""
        rows = [(contender, tally) for contender in self.contenders if (tally := contender.within(slice))]
        rows.sort(key=lambda row: _merit(row[1]))
        merits = [_merit(tally) for _, tally in rows]
        return [(merits.index(_merit(t)) + 1 if t.scored else None, contender, t) for contender, t in rows]

    def is_uneven(self, slice: Slice | None) -> bool:
        """Return whether the configurations that have rates in a slice were scored on different cases."""
        return len({cases for contender in self.contenders if (cases := contender.scored_cases(slice))}) > 1

    @property
    def failures(self) -> dict[FailureKind, str]:
        """The label of each class in which an episode failed."""
        return {
            k: label
            for k, label in FAILURE_LABELS.items()
            if any(k in c.tally.failures for c in self.contenders)
        }

    @property
    def unclassed(self) -> int:
        """How many failed episodes have no class, as when an old run has lost their files."""
        return sum(c.tally.scored - c.tally.passed - sum(c.tally.failures.values()) for c in self.contenders)

    @property
    def records(self) -> list[tuple[Contender, EpisodeRecord]]:
        """For each case whose record was beaten, the episode that beat it by most."""
        owners = {id(episode): one for one in self.contenders for episode in one.episodes}
        episodes = [episode for one in self.contenders for episode in one.episodes]
        return [(owners[id(episode)], episode) for episode in record_breakers(episodes)]

    @property
    def shift_sizes(self) -> list[int]:
        """Each size of which a shift was run."""
        return sorted({size for contender in self.contenders for size in contender.tally.shifts})

    @property
    def tries(self) -> list[int]:
        """Each k for which there is a pass@k."""
        return sorted({k for contender in self.contenders for k in contender.tally.pass_at_k})


def leaderboard_of(group: RunGroup, *, several_runs: bool, tuning: bool = False) -> Leaderboard:
    """Rank the configurations of a group of runs, by their `tuning` or by all the rest."""
    contenders = [
        Contender(run, run.name if several_runs else "", tally, episodes)
        for run in group.runs
        for tally, episodes in run.configurations(tuning=tuning).values()
    ]
    contenders.sort(key=lambda contender: _merit(contender.tally))
    slices = {by: sorted({v for c in contenders for v in c.tally.breakdowns[by]}) for by in DIMENSIONS}
    if "unproven" not in slices["proof"]:
        del slices["proof"]
    return Leaderboard(group, contenders, slices, tuning)


def leaderboards_of(group: RunGroup, *, several_runs: bool) -> list[Leaderboard]:
    """Return a group's leaderboard, and another for its tuning. There is always one."""
    boards = [leaderboard_of(group, several_runs=several_runs, tuning=tuning) for tuning in (False, True)]
    return [board for board in boards if board.contenders] or boards[:1]


def episode_cost(tally: Tally) -> float | None:
    """Return the mean cost of a scored episode. Errors end early, and would make a model look cheap."""
    return None if tally.scored_cost is None or not tally.scored else tally.scored_cost / tally.scored


def _merit(tally: Tally) -> tuple[bool, float, float]:
    if gain := tally.estimates.mean_gain:
        return False, -gain.value, -(tally.pass_rate or 0)
    return not tally.scored, -(tally.pass_rate or 0), -(tally.mean_score or 0)
