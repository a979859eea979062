"""Writing the whole dashboard."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pytest_diagbench.cache.store import write_atomically
from pytest_diagbench.errors import UsageError
from pytest_diagbench.progress import Progress, silent
from pytest_diagbench.results.dashboard.charts import heat_map, tier_gains
from pytest_diagbench.results.dashboard.cost_chart import cost_chart
from pytest_diagbench.results.dashboard.episode import add_episode
from pytest_diagbench.results.dashboard.leaderboard import Leaderboard, leaderboards_of
from pytest_diagbench.results.dashboard.listing import facets, list_entry, searched_words
from pytest_diagbench.results.dashboard.parts import Parts
from pytest_diagbench.results.dashboard.rendering import load_assets, render
from pytest_diagbench.results.reports.addresses import PAGE
from pytest_diagbench.results.reports.gathering import gather
from pytest_diagbench.results.reports.overwriting import ELSEWHERE, require_replaceable, writing_to
from pytest_diagbench.results.reports.trust import CONTROLS, trust_report
from pytest_diagbench.results.store.run_folder import RESULT_FILE

_OPENING = "<!doctype html>\n<!-- diagbench report -->\n"


def write_dashboard(folders: Sequence[Path], out: Path, *, notify: Progress = silent) -> Path:
    """Show the runs in `folders` in the folder `out`, and return its page.

    An episode whose files can't be read is shown without them. `notify` is told of that, of incomplete runs
    and of runs that were graded differently. Whatever else goes wrong is a `UsageError`.
    """
    groups = gather(folders)
    runs = [run for group in groups for run in group.runs]
    boards = [board for group in groups for board in leaderboards_of(group, several_runs=len(runs) > 1)]
    for group in groups:
        for remark in group.remarks():
            notify(remark)
    with writing_to(out):
        if (out / RESULT_FILE).exists() and out.resolve() not in [folder.resolve() for folder in folders]:
            raise UsageError(f"{out} holds another run; {ELSEWHERE}")
        require_replaceable(out / PAGE, _OPENING)
        parts = Parts(out)
        rows, searched = _episodes(boards, parts, notify)
        page = render(
            "index.html",
            assets=load_assets(),
            runs=runs,
            overviews=[_overview(board) for board in boards],
            facets=facets(rows),
            heat_part=parts.add(render("heat_map.html", maps=[heat_map(board) for board in boards])),
            episodes_part=parts.add(rows),
            search_part=parts.add(searched),
            trust_parts=_trust_reports(boards, parts),
            slice_parts=_slices(boards, parts),
        )
        write_atomically(out / PAGE, _OPENING + page)
        parts.remove_stale()
    return out / PAGE


def _overview(board: Leaderboard) -> dict[str, Any]:
    return {"board": board, "gains": tier_gains(board), "costs": cost_chart(board)}


def _slices(boards: Sequence[Leaderboard], parts: Parts) -> dict[tuple[str, str], str]:
    """The leaderboards again for each engine, category and so on, so that the page computes no statistics."""
    slices = sorted(
        {(by, value) for board in boards for by, values in board.slices.items() for value in values}
    )
    return {key: parts.add(render("leaderboard.html", boards=boards, slice=key)) for key in slices}


def _trust_reports(boards: Sequence[Leaderboard], parts: Parts) -> dict[str, str]:
    """By configuration, with the controls last, since nobody means to deploy them."""
    contenders = sorted(
        (c for board in boards for c in board.contenders), key=lambda c: c.tally.agent in CONTROLS
    )
    return {
        name: parts.add(render("trust.html", contender=c, report=trust_report(c.run, c.tally.configuration)))
        for name, c in {c.name: c for c in contenders}.items()
    }


def _episodes(
    boards: Sequence[Leaderboard], parts: Parts, notify: Progress
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Write each episode's view. Return the list's rows, and what the page loads only for a search."""
    rows, words, tickets = [], [], {}
    for board in boards:
        for contender in [*board.contenders, *(c.reruns for c in board.contenders if c.reruns)]:
            for record in contender.episodes:
                shown = add_episode(contender, record, parts, notify)
                rows.append(row := list_entry(board, contender, record, shown.part))
                words.append((row["key"], searched_words(record, shown)))
                if shown.ticket:
                    tickets[row["case"]] = shown.ticket
    return sorted(rows, key=lambda row: (row["isRerun"], row["case"])), {
        "words": words,
        "tickets": list(tickets.items()),
    }
