"""Fitting telemetry into a prompt: what repeats is folded, and what is rare is kept."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

_LONGEST_ENTRY = 4000
_RULES = re.compile(r"ops/(.*\.md|runbooks/.*|services/.*|changes\.log)")
_ENTRY_START = re.compile(r"(# Time: )?\d{4}-\d\d-\d\d")
_SEQUEL = re.compile(r"\b(DETAIL|HINT|CONTEXT|STATEMENT|QUERY):  ")
_ALARM = re.compile(r"\b(PANIC|FATAL|ERROR|WARNING|Warning)\b")
_NUMBER = re.compile(r"(\d+)(?:\.\d+)?")
_VALUES = re.compile(r"'[^'\n]*'|\b[\da-f-]{8,}\b|\d[\d., ]*")

Groups = Sequence[Sequence[int]]
"""For each shape, the positions of the entries that have it."""


@dataclass(frozen=True)
class Excerpt:
    """What is shown of a file, and what was done to shorten it."""

    text: str
    cut: str = ""
    """What was left out, in words. Empty for a whole file."""


def reduce_telemetry(files: Mapping[str, str], budget: int) -> dict[str, Excerpt]:
    """Fit the files into `budget` characters. The team's rules come first, for up to two thirds of it."""
    rules = {name: text for name, text in files.items() if _RULES.fullmatch(name)}
    rest = {name: text for name, text in files.items() if name not in rules}
    excerpts = _share_out(rules, max(budget * 2 // 3, budget - sum(map(len, rest.values()))))
    excerpts |= _share_out(rest, budget - sum(len(one.text) for one in excerpts.values()))
    return {name: excerpts[name] for name in files}


def _share_out(files: Mapping[str, str], budget: int) -> dict[str, Excerpt]:
    """Small files stay whole, and the others share what is left."""
    excerpts = {}
    for done, name in enumerate(sorted(files, key=lambda name: (len(files[name]), name))):
        share = budget // (len(files) - done)
        text = files[name]
        excerpts[name] = Excerpt(text) if len(text) <= share else _reduce(name, text, share)
        budget -= len(excerpts[name].text)
    return excerpts


def _reduce(name: str, text: str, share: int) -> Excerpt:
    lines = re.findall(r"[^\n]*\n", text if text.endswith("\n") else f"{text}\n")
    if name.endswith(".csv"):
        (header, *whole), unit = _rows(lines), "rows"
    else:
        header, whole, unit = "", _log_entries(lines), "entries"
    longest = min(_LONGEST_ENTRY, share // 3)
    entries = [entry if len(entry) <= longest else f"{entry[:longest]} [cut]\n" for entry in whole]

    def render(groups: Groups, examples: int) -> str:
        return header + _fold(entries, groups, examples, unit)

    groups = _group(entries, _magnitudes)
    if len(render(groups, 1)) > share:
        groups = _group(entries, lambda entry: _VALUES.sub("#", entry))
    groups = sorted(groups, key=lambda group: _priority(entries, group))
    kept = groups[: _most(len(groups), lambda count: len(render(groups[:count], 1)) <= share)]
    most = max(map(len, kept), default=1)
    examples = max(_most(most, lambda count: len(render(kept, count)) <= share), 1)

    shown = [position for group in kept for position in _spread(group, examples)]
    losses = {
        "folded into counts, as they differ from a shown one only in their values": (
            sum(map(len, kept)) - len(shown)
        ),
        "left out": len(entries) - sum(map(len, kept)),
        "of those shown shortened": sum(entries[position] != whole[position] for position in shown),
    }
    parts = [f"{len(shown):,} of {len(entries):,} {unit} shown"]
    parts += [f"{count:,} {what}" for what, count in losses.items() if count]
    return Excerpt(render(kept, examples)[:share], "; ".join(parts))


def _rows(lines: Sequence[str]) -> list[str]:
    """A CSV's rows as they were written. A quoted value may span lines."""
    reader = csv.reader(lines)
    try:
        ends = [reader.line_num for _ in reader]
    except csv.Error:
        return list(lines)
    return ["".join(lines[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def _log_entries(lines: Sequence[str]) -> list[str]:
    """Each message with its details and its statement. Where there are no timestamps, each line."""
    first = next((n for n, line in enumerate(lines) if _ENTRY_START.match(line)), len(lines))
    starts = [
        n
        for n, line in enumerate(lines)
        if n <= first or (_ENTRY_START.match(line) and not _SEQUEL.search(line))
    ]
    return ["".join(lines[start:end]) for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]


def _magnitudes(entry: str) -> str:
    """Only the size of each number counts, so that one 9000 ms among many 3 ms is a rare line."""
    return _NUMBER.sub(lambda number: "#" * len(number[1]), entry)


def _group(entries: Sequence[str], shape: Callable[[str], str]) -> Groups:
    groups = defaultdict(list)
    for position, entry in enumerate(entries):
        groups[shape(entry)].append(position)
    return list(groups.values())


def _priority(entries: Sequence[str], group: Sequence[int]) -> tuple[bool, bool, int]:
    """Where not even one of each shape fits: alarms, shapes that stand for many, then the file's two ends."""
    return not _ALARM.search(entries[group[0]]), len(group) < 10, min(group[0], len(entries) - 1 - group[-1])


def _spread(group: Sequence[int], examples: int) -> Sequence[int]:
    """Evenly, from the first to the last."""
    if len(group) <= examples:
        return group
    return [group[n * (len(group) - 1) // max(examples - 1, 1)] for n in range(examples)]


def _fold(entries: Sequence[str], groups: Groups, examples: int, unit: str) -> str:
    shown = {position: entries[position] for group in groups for position in _spread(group, examples)}
    for group in groups:
        if len(group) > examples:
            shown[group[0]] += f"[{len(group):,} {unit} like the one above, {examples:,} shown]\n"
    return "".join(shown[position] for position in sorted(shown))


def _most(limit: int, fits: Callable[[int], bool]) -> int:
    """The largest count up to `limit` that fits, or 0."""
    low, high = 0, limit
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(middle) else (low, middle - 1)
    return low
