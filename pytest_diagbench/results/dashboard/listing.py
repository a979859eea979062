"""The list of episodes: its filters, its rows, and the words that its search looks in."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

from pytest_diagbench.clipping import clip
from pytest_diagbench.results.dashboard import formatting
from pytest_diagbench.results.dashboard.episode import ShownEpisode
from pytest_diagbench.results.dashboard.leaderboard import DIMENSIONS, Contender, Leaderboard
from pytest_diagbench.results.reports.trust import CONTROLS, conduct_tags
from pytest_diagbench.results.store.record import EpisodeRecord

FILTERS = ("failure", "conduct", "agent", "configuration", "case", "tier", *DIMENSIONS)
"""Beside `result`, whose choices are always the same."""

_LONGEST_REASON = 240
_LONGEST_SEARCHED = 20_000


def list_entry(board: Leaderboard, contender: Contender, episode: EpisodeRecord, part: str) -> dict[str, Any]:
    """Return what the page filters and lists an episode by. A filter finds it by any value of a list."""
    reason = "" if episode.passed else episode.headline.partition("\n")[0][:_LONGEST_REASON]
    reason = "it beats the record" if episode.passed and episode.beats_record else reason
    return {
        "key": contender.key(episode),
        "part": part,
        "group": board.group.number,
        "isRerun": contender.is_reruns,
        "isControl": episode.agent in CONTROLS,
        "case": formatting.visible(episode.case),
        "configuration": formatting.visible(contender.name),
        "agent": formatting.visible(episode.agent),
        "model": episode.model,
        "tier": episode.tier,
        "seed": episode.seed,
        **{by: getattr(episode, by) or "unknown" for by in DIMENSIONS},
        "variant": ", ".join(
            compress([f"seed {episode.seed}", f"try {episode.repeat + 1}"], contender.varies)
        ),
        "badge": formatting.result(episode),
        "result": formatting.results(episode),
        "failure": [episode.failure.label] if episode.failure else [],
        "conduct": conduct_tags(episode),
        "score": episode.score,
        "scoreText": formatting.score(episode.score, episode.task),
        "steps": episode.steps,
        "cost": episode.cost,
        "costText": formatting.dollars(episode.cost),
        "reason": formatting.visible(reason),
    }


def facets(rows: Sequence[dict[str, Any]]) -> dict[str, list[str]]:
    """Return the choices of each filter."""

    def values(row: dict[str, Any], name: str) -> list[str]:
        return row[name] if isinstance(row[name], list) else [row[name]]

    choices = {name: sorted({value for row in rows for value in values(row, name)}) for name in FILTERS}
    return choices if "unproven" in choices["proof"] else choices | {"proof": []}


def searched_words(episode: EpisodeRecord, shown: ShownEpisode) -> str:
    """Return the words that find an episode, beyond its row's. A search is by word, so each is given once."""
    texts = [episode.headline, episode.ending or "", *episode.attempts, *shown.searched]
    texts += [damage.detail for damage in episode.all_damage]
    texts += [f"{change.kind} {change.name}" for change in episode.footprint]
    words = dict.fromkeys(word for text in texts for word in formatting.visible(text).lower().split())
    return clip(" ".join(words), _LONGEST_SEARCHED)
