"""Showing text that an agent or a server wrote."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markupsafe import Markup

from pytest_diagbench.clipping import clip

_LONGEST = 200_000
_LONGEST_FORMATTED = 50_000
# Control characters, and those that reorder text so that a script reads as something it is not.
_HIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_HEADING_OFFSET = 3


def visible(text: str) -> str:
    return _HIDDEN.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def clipped(text: str, longest: int = _LONGEST) -> str:
    """Return the start and the end of a text that would slow the page down if it were whole."""
    return clip(text, longest, marker="characters are left out here; the episode's folder has them")


def formatted(text: str) -> Markup:
    """Markdown's headings, lists, tables and code. Its HTML, links and images stay as they were written."""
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
