"""What a post-mortem says of itself: the keys of its front matter, and its heading."""

import re
import tomllib
from contextlib import suppress

import yaml
from markdown_it import MarkdownIt

from pytest_diagbench.authoring.records.rows import SourceRow, Value
from pytest_diagbench.cases.yaml_loader import Loader

_BLOCK = re.compile(r"(---|\+\+\+)\n(.*?\n)?(?:\1|\.\.\.)(?:\n|\Z)", re.DOTALL)
_KEY_LINE = re.compile(r"^(\w[\w -]*?) *[:=] *(\S.*)", re.MULTILINE)
# The title stands near the top, and a record may have a million characters.
_HEADING_WITHIN = 20_000


def split_front_matter(text: str) -> tuple[SourceRow, str]:
    """Return the keys of a text's front matter, in YAML or TOML, and the text below it."""
    if not (found := _BLOCK.match(text)):
        return SourceRow(()), text
    block = found[2] or ""
    with suppress(yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        data = tomllib.loads(block) if found[1] == "+++" else Loader(block.encode()).get_single_data()
        if isinstance(row := _value(data), SourceRow):
            return row, text[found.end() :]
    # People write `title: Post-mortem: checkout`, which is no YAML.
    cells = [(key, value.strip("\"'")) for key, value in _KEY_LINE.findall(block)]
    return SourceRow(cells), text[found.end() :]


def heading_of(markdown: str) -> str:
    """Return the first heading, if that is of the first level."""
    tokens = MarkdownIt().parse(markdown[:_HEADING_WITHIN])
    first = next((n for n, token in enumerate(tokens) if token.type == "heading_open"), None)
    return tokens[first + 1].content if first is not None and tokens[first].tag == "h1" else ""


def _value(data: object) -> Value:
    if isinstance(data, dict):
        return SourceRow([(str(key), _value(inner)) for key, inner in data.items()])
    if isinstance(data, list):
        return [_value(item) for item in data]
    return None if data is None else str(data)
