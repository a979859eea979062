"""Reading the manual's pages."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def tokens_of(page):
    """The page's blocks, each followed by the spans inside it."""
    blocks = MarkdownIt().enable("table").parse(page.read_text())
    return [token for block in blocks for token in (block, *(block.children or ()))]


def blocks_of(page, language):
    """The text of the page's code blocks in that language."""
    return [token.content for token in tokens_of(page) if token.type == "fence" and token.info == language]


def files_of(page):
    """The examples that are files, by name. That is in a comment on the first line, or in a caption such as `name.sql`:"""
    text = page.read_text()
    commented = re.findall(r"^```\w+\n(# (\S+\.\w+)\n.*?)^```", text, re.DOTALL | re.MULTILINE)
    captioned = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return {name: content for content, name in commented} | dict(captioned)
