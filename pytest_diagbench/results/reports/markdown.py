"""Runs as GitHub's Markdown, for a job summary."""

import re
from collections.abc import Sequence

from pytest_diagbench.results.reports.gathering import RunGroup
from pytest_diagbench.results.reports.records import record_lines
from pytest_diagbench.results.reports.text import episode_lines, printable, summary_notes, summary_tables
from pytest_diagbench.results.store.matching import uneven_legs
from pytest_diagbench.results.store.record import RunRecord

# GitHub drops a summary of more than 1 MiB.
_MOST_LISTED = 200

OPENING = "<!-- diagbench report -->\n"


def markdown_report(groups: Sequence[RunGroup]) -> str:
    """Return a report with a section for each run."""
    sections = [OPENING]
    for group in groups:
        for run in group.runs:
            remarks = [f"INCOMPLETE: {run.gap}"] if run.gap else []
            if group.differences:
                remarks += ["note: graded differently, so not comparable with the runs named here:"]
                remarks += [f"  {difference}" for difference in group.differences]
            remarks += [f"note: {note}" for note in uneven_legs(run.record.episodes)]
            remarks += record_lines("RUN", run.record.episodes)
            sections.append(markdown(run.record, remarks, name=run.name))
    return "\n".join(sections)


def markdown(run: RunRecord, remarks: Sequence[str] = (), *, name: str = "") -> str:
    """Return one run's section: `remarks`, its summary, and the episodes that did not pass."""
    lines = [f"## diagbench: {escaped(name)}" if name else "## diagbench", ""]
    if remarks:
        lines += _verbatim(remarks)
    if run.episodes:
        lines += [line for rows in summary_tables(run.summary, breakdowns=False) for line in table(rows)]
        lines += [*map(escaped, summary_notes(run.summary)), ""]
    else:
        lines += ["This run has no episodes.", ""]
    if others := [episode for episode in run.episodes if not episode.passed]:
        cut = f", of which the first {_MOST_LISTED} are listed" if len(others) > _MOST_LISTED else ""
        lines += [f"### Not passed: {len(others)} of {len(run.episodes)}{cut}", ""]
        lines += _verbatim(episode_lines(others[:_MOST_LISTED]))
    return "\n".join(lines) + "\n"


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return a table's lines. The first row is the heading, and a column that is empty is left out."""
    kept = [column for column in zip(*rows, strict=True) if any(column[1:])]
    heading, *body = ([escaped(cell) for cell in row] for row in zip(*kept, strict=True))
    return [f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *body]] + [""]


def escaped(text: str) -> str:
    """Return `text` as one line in which nothing is markup."""
    return re.sub(r"[\\`*_\[\]<>|&~$:@#]", r"\\\g<0>", printable(text).replace("\n", " "))


def code_span(text: str) -> str:
    """Return an agent's words as inline code, where nothing becomes a link, an image or a mention."""
    line = printable(text).replace("\n", " ")
    return f"{_fence(line, 1)} {line} {_fence(line, 1)}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _verbatim(lines: Sequence[str]) -> list[str]:
    """Agents' words go in a code block, where nothing becomes a link, an image or a mention."""
    text = printable("\n".join(lines))
    fence = _fence(text, 3)
    return [f"{fence}text", text, fence, ""]
