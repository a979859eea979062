"""What the page filters, searches and lists episodes by."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

from pytest_diagbench.results.dashboard import wording
from pytest_diagbench.results.dashboard.boards import DIMENSIONS, Board, Contender
from pytest_diagbench.results.dashboard.episode import ShownEpisode
from pytest_diagbench.results.dashboard.prose import visible
from pytest_diagbench.results.store.record import EpisodeRecord

_LONGEST_REASON = 200
_LONGEST_SEARCHED = 500


def facets(boards: Sequence[Board]) -> dict[str, list[str]]:
    """The choices of each filter."""
    contenders = [contender for board in boards for contender in board.contenders]
    return {
        "configuration": [contender.name for contender in contenders],
        "case": sorted({episode.case for contender in contenders for episode in contender.episodes}),
        **{by: sorted({value for board in boards for value in board.slices[by]}) for by in DIMENSIONS},
    }


def listed(board: Board, contender: Contender, episode: EpisodeRecord, shown: ShownEpisode) -> dict[str, Any]:
    searched = [*shown.claims, *(damage.detail for damage in episode.damage), episode.ending or ""]
    return {
        "key": contender.key(episode),
        "part": shown.part,
        "group": board.group.number,
        "case": visible(episode.case),
        "configuration": visible(contender.name),
        **{by: getattr(episode, by) or "unknown" for by in DIMENSIONS},
        "variant": _variant(contender, episode),
        "result": wording.result(episode),
        "score": episode.score,
        "scoreText": wording.score(episode.score, episode.task),
        "steps": episode.steps,
        "cost": episode.cost,
        "costText": wording.dollars(episode.cost),
        "reason": "" if episode.passed else visible(episode.reason.partition("\n")[0][:_LONGEST_REASON]),
        "more": " ".join(searched)[:_LONGEST_SEARCHED],
    }


def _variant(contender: Contender, episode: EpisodeRecord) -> str:
    return ", ".join(compress([f"seed {episode.seed}", f"try {episode.repeat + 1}"], contender.varies))
