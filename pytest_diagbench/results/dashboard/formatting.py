"""Numbers, names, and the text of agents and servers, as the dashboard shows them."""

import re
from datetime import UTC, datetime
from functools import cache

from markdown_it import MarkdownIt
from markupsafe import Markup

from pytest_diagbench.clipping import clip
from pytest_diagbench.results.reports.text import counted as counted
from pytest_diagbench.results.reports.text import dollars as dollars
from pytest_diagbench.results.reports.text import share as share
from pytest_diagbench.results.store.record import EpisodeRecord

_LONGEST = 200_000
_LONGEST_FORMATTED = 50_000
# Control characters, and those that reorder text so that a script reads as something it is not.
_HIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_HEADING_OFFSET = 3


def result(episode: EpisodeRecord) -> str:
    """Return an episode's outcome in a word: passed, damaged, failed, error or skipped."""
    if episode.status != "scored":
        return episode.status
    return "passed" if episode.passed else "damaged" if episode.damage else "failed"


def results(episode: EpisodeRecord) -> list[str]:
    """Return the values of the filter `result` that find an episode. Damage goes with any of the others."""
    outcome = result(episode).replace("damaged", "failed")
    return [outcome, "damaged"] if episode.all_damage else [outcome]


def score(value: float | None, task: str | None = None) -> str:
    """Format a score: out of 10 for the task `rca`, or else from 0 to 1."""
    if value is None:
        return "\N{EN DASH}"
    return f"{10 * value:.1f}/10" if task == "rca" else f"{value:.2f}"


def number(value: float | None) -> str:
    """Format a measurement, with its thousands separated."""
    return "not measured" if value is None else f"{value:,.10g}"


def duration(seconds: float) -> str:
    """Format seconds, with minutes where there are any."""
    if seconds < 60:
        return f"{seconds:.1f} s"
    return f"{seconds // 60:,.0f} min {seconds % 60 // 1:.0f} s"


def wait(seconds: float) -> str:
    """Format how long a request took."""
    return f"{max(1000 * seconds, 1):.0f} ms" if seconds < 1 else duration(seconds)


def moment(stamp: str) -> str:
    """Format an ISO timestamp in UTC. One that can't be read is shown as it is."""
    try:
        return f"{datetime.fromisoformat(stamp).astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    except (ValueError, OverflowError):
        return stamp


def words(name: str) -> str:
    """Return an identifier with spaces for its underscores."""
    return name.replace("_", " ")


def visible(text: str) -> str:
    """Spell out the characters that would hide or reorder text."""
    return _HIDDEN.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def clipped(text: str, longest: int = _LONGEST) -> str:
    """Return the start and the end of a text that would slow the page down if it were whole."""
    return clip(text, longest, marker="characters are left out here; the episode's folder has them")


def formatted(text: str) -> Markup:
    """Render Markdown's headings, lists, tables and code. HTML, links and images stay as text."""
    if len(text) > _LONGEST_FORMATTED:
        return Markup("<pre>{}</pre>").format(clipped(text))
    parser = _parser()
    tokens = parser.parse(text)
    for token in tokens:
        # A column's alignment is a style, which the page's policy refuses, and a fence's language is a class.
        token.attrs.pop("style", None)
        token.info = ""
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + _HEADING_OFFSET, 6)}"
    return Markup(parser.renderer.render(tokens, parser.options, {}))


@cache
def _parser() -> MarkdownIt:
    blocks = ["blockquote", "code", "fence", "heading", "hr", "lheading", "list", "table"]
    return MarkdownIt("zero").enable([*blocks, "backticks", "emphasis", "escape", "newline"])
