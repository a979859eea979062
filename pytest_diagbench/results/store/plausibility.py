"""Values of the right type that no run writes. Taken as they are, they could meet a gate."""

from collections.abc import Iterator

from pytest_diagbench.results.store.matching import AXES
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, RunRecord, ScoreDetail

_SCORES = ("score", "diagnosis_score", "causes_score", "judge_score", "recovery_score")
_LARGEST = 1e15


def oddities(stored: RunRecord | ScoreDetail) -> Iterator[str]:
    if isinstance(stored, RunRecord):
        yield from _of_manifest(stored.manifest)
    for episode in stored.episodes if isinstance(stored, RunRecord) else [stored.episode]:
        yield from (f"episode {episode.id!r} has {what}" for what in _of_episode(episode))


def _of_episode(episode: EpisodeRecord) -> Iterator[str]:
    if not all(0 <= (getattr(episode, name) or 0) <= 1 for name in _SCORES):
        yield "a score that is not from 0 to 1"
    if episode.status == "scored" and episode.score is None:
        yield "the status scored, and no score"
    if episode.status != "scored" and (episode.passed or episode.score is not None):
        yield f"the status {episode.status}, and yet a result"
    if not _are_amounts(episode.cost, episode.judge_cost):
        yield "a cost that is no sum of money"
    if not _are_amounts(*episode.tokens.values(), *episode.judge_tokens.values(), episode.steps):
        yield "an impossible count of tokens or steps"
    if not all(abs(seconds) < _LARGEST for seconds in (episode.seconds.agent, episode.seconds.harness)):
        yield "an impossible time"


def _of_manifest(manifest: Manifest) -> Iterator[str]:
    options = manifest.options
    for axis in AXES:
        names = options.get(axis, [])
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            yield f"the option {axis} is not a list of names"
    for name in ("min_score", "telemetry_budget"):
        if not isinstance(options.get(name, 0), int | float):
            yield f"the option {name} is not a number"
    if not _are_amounts(manifest.abandoned_cost, manifest.planned, manifest.held_back):
        yield "the manifest has an impossible count or cost"
    if (shard := manifest.shard) and not 1 <= shard.index <= shard.count:
        yield f"there is no shard {shard.index}/{shard.count}"
    for part in manifest.parts:
        yield from _of_manifest(part)


def _are_amounts(*values: float | None) -> bool:
    return all(0 <= (value or 0) < _LARGEST for value in values)
