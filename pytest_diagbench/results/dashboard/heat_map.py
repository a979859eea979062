"""Every case against every configuration."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from pytest_diagbench.results.dashboard import wording
from pytest_diagbench.results.dashboard.boards import Board, Contender
from pytest_diagbench.results.dashboard.rendering import link
from pytest_diagbench.results.stats.summary import grouped
from pytest_diagbench.results.store.record import EpisodeRecord

SHADES = 5
_TASK_ORDER: dict[str | None, int] = {"repair": 0, "rca": 1}


@dataclass(frozen=True)
class Cell:
    address: str
    score: float | None
    """The mean of the scored tries."""
    results: Counter[str]

    @property
    def shade(self) -> str:
        return "none" if self.score is None else str(min(int(self.score * SHADES), SHADES - 1))


@dataclass(frozen=True)
class Row:
    case: EpisodeRecord
    """An episode that knows the case's engine, task and so on, if any does."""
    cells: Sequence[Cell | None]


@dataclass(frozen=True)
class HeatMap:
    board: Board
    rows: Sequence[Row]


def heat_map(board: Board) -> HeatMap:
    columns = [(c, grouped(c.episodes, lambda episode: episode.case)) for c in board.contenders]
    episodes = [episode for contender in board.contenders for episode in contender.episodes]
    cases = {episode.case: episode for episode in sorted(episodes, key=lambda e: e.task is not None)}
    rows = [
        Row(case, [_cell(c, tries[name]) if name in tries else None for c, tries in columns])
        for name, case in sorted(cases.items(), key=lambda item: (_TASK_ORDER.get(item[1].task, 2), item[0]))
    ]
    return HeatMap(board, rows)


def _cell(contender: Contender, tries: Sequence[EpisodeRecord]) -> Cell:
    if len(tries) == 1:
        address = link("episode", id=contender.key(tries[0]))
    else:
        address = link("episodes", case=tries[0].case, configuration=contender.name)
    scores = [episode.score for episode in tries if episode.score is not None]
    return Cell(address, fmean(scores) if scores else None, Counter(map(wording.result, tries)))
