"""The results of tuning that beat a record, and the command that keeps one."""

import shlex
from collections.abc import Sequence

from pytest_diagbench.results.stats.summary import grouped
from pytest_diagbench.results.store.record import EpisodeRecord


def record_breakers(episodes: Sequence[EpisodeRecord]) -> list[EpisodeRecord]:
    """Return, for each case whose record was beaten, the episode that beat it by most."""
    cases = grouped((episode for episode in episodes if episode.beats_record), lambda episode: episode.case)
    return [min(cases[name], key=_share_of_record) for name in sorted(cases)]


def margin(episode: EpisodeRecord) -> str:
    """Return by how much an episode beats the record, in words."""
    return f"{episode.case} costs {1 - _share_of_record(episode):.0%} less than the best known"


def record_command(run: object, episode: EpisodeRecord) -> str:
    """Return the shell line that makes an episode of the folder `run` its case's record."""
    return shlex.join(["diagbench", "record", str(run), episode.id])


def record_lines(run: object, episodes: Sequence[EpisodeRecord]) -> list[str]:
    """Return a line for each record that the run in the folder `run` has beaten."""
    return [
        f"RECORD: {margin(episode)}. To keep it: {record_command(run, episode)}"
        for episode in record_breakers(episodes)
    ]


def _share_of_record(episode: EpisodeRecord) -> float:
    return episode.tuning.after / episode.tuning.best if episode.tuning else 1.0
