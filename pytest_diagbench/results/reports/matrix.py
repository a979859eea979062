"""The `rca` episodes of a run as a table: incident by model by tier, out of 10."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from pytest_diagbench.episode.telemetry.capture import TIERS
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.record import EpisodeRecord

_GAP = "    "
_Tries = Sequence[EpisodeRecord]
_Column = Mapping[str, _Tries]
"""One tier's episodes, by incident."""


def matrix_lines(episodes: Sequence[EpisodeRecord], width: int = 120) -> list[str]:
    """Return the table's lines: none without `rca` episodes. Models beyond `width` get a further table."""
    incidents = sorted({episode.case for episode in episodes if episode.task == "rca"})
    # The record of a crashed worker doesn't know its task.
    ours = [episode for episode in episodes if episode.case in incidents and episode.task != "repair"]
    if not ours:
        return []
    contenders: defaultdict[tuple[str, str], list[EpisodeRecord]] = defaultdict(list)
    for episode in ours:
        contenders[episode.agent, f"{episode.model or ''} {episode.settings}".strip()].append(episode)
    one_agent = len({agent for agent, _ in contenders}) == 1
    labels = _padded(["diagnosis out of 10", "incident", *incidents, "average", "incidents counted"])
    tables = [labels]
    for (agent, model), group in sorted(contenders.items()):
        block = _block(model if one_agent and model else f"{agent} {model}".strip(), group, incidents)
        if tables[-1] is not labels and len(tables[-1][0] + _GAP + block[0]) > width:
            tables.append(labels)
        tables[-1] = [left + _GAP + right for left, right in zip(tables[-1], block, strict=True)]
    lines = [printable(line.rstrip()) for table in tables for line in [*table, ""]]
    return [*lines[:-1], *_notes(ours, any("*" in line for line in lines)), ""]


def _block(title: str, episodes: _Tries, incidents: Sequence[str]) -> list[str]:
    tiers: dict[str, _Column] = {
        tier: {name: [e for e in episodes if (e.tier, e.case) == (tier, name)] for name in incidents}
        for tier in TIERS
        if any(episode.tier == tier for episode in episodes)
    }
    columns = [[tier, *map(_cell, column.values()), *_foot(_means(column))] for tier, column in tiers.items()]
    if "partial" in tiers and "full" in tiers:
        partial, full = _means(tiers["partial"]), _means(tiers["full"])
        gains = {name: full[name] - partial[name] for name in partial if name in full}
        cells = [_number(gains[name], "+") if name in gains else "-" for name in incidents]
        columns.append(["gain", *cells, *_foot(gains, "+")])
    aligned = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return _padded([title, *("  ".join(row) for row in zip(*aligned, strict=True))])


def _scores(tries: _Tries) -> list[float]:
    return [10 * episode.score for episode in tries if episode.score is not None]


def _means(column: _Column) -> dict[str, float]:
    return {name: fmean(scores) for name, tries in column.items() if (scores := _scores(tries))}


def _cell(tries: _Tries) -> str:
    failed = any(episode.status == "error" for episode in tries)
    if scores := _scores(tries):
        return "*" * failed + _number(fmean(scores))
    return "error" if failed else "skipped" if tries else "-"


def _foot(values: Mapping[str, float], sign: str = "") -> list[str]:
    return [_number(fmean(values.values()), sign) if values else "-", str(len(values))]


def _number(value: float, sign: str = "") -> str:
    return f"{value:{sign}z.1f}"


def _padded(cells: Sequence[str]) -> list[str]:
    return [cell.ljust(max(map(len, cells))) for cell in cells]


def _notes(episodes: _Tries, starred: bool) -> Iterator[str]:
    if starred:
        yield "* the mean of the tries that were scored; the others were errors"
    captures = defaultdict(set)
    for episode in episodes:
        if episode.capture_hash:
            captures[episode.case, episode.seed].add(episode.capture_hash)
    if mixed := sorted({name for (name, _), hashes in captures.items() if len(hashes) > 1}):
        yield printable(f"not all episodes saw the same capture of: {', '.join(mixed)}")
