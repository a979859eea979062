"""A record as its file gave it, and the values at a column or a nested path."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

# A terminal's colours, characters of no width, halves of surrogate pairs, and DOS's end of file.
_UNSEEN = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\u00ad\u200b\u2060\ufeff\ud800-\udfff\x00\x1a]")


@dataclass(frozen=True)
class SourceRow:
    """A table's row or a JSON object. A name may repeat, as a tracker's column of comments does."""

    cells: Sequence[tuple[str, "Value"]]


Value: TypeAlias = "str | bool | SourceRow | list[Value] | None"


@dataclass(frozen=True)
class RawRecord:
    """A record as it was read, with its place in its file."""

    origin: str
    row: SourceRow


@dataclass(frozen=True)
class BadRecord:
    """A record that can't be used, with its place in its file and the reason."""

    origin: str
    reason: str


def fold(name: str) -> str:
    """Return the form that spellings of a name share, such as `Root Cause`, `root_cause` and `rootCause`."""
    return re.sub(r"[\s_\-\u200b\ufeff]", "", unicodedata.normalize("NFKC", name).casefold())


def find(value: Value, path: str) -> list[Value]:
    """Return the values at `a.b` or `a[0].b`, through every item of a list, if there is such a place."""
    return list(_walk(value, fold(re.sub(r"\[\*?\]", "", path))))


def _walk(value: Value, path: str) -> Iterator[Value]:
    if not path:
        yield value
    elif value is None or value == []:
        yield None
    elif isinstance(value, list):
        if position := re.match(r"\[(\d+)\]\.?", path):
            number = int(position[1])
            yield from _walk(value[number] if number < len(value) else None, path[position.end() :])
        else:
            for item in value:
                yield from _walk(item, path)
    elif isinstance(value, SourceRow):
        # A name may hold dots and brackets itself, as in a flattened export.
        for name, inner in value.cells:
            key = fold(name)
            if key and path.startswith(key) and path[len(key) :][:1] in ("", ".", "["):
                yield from _walk(inner, path[len(key) :].removeprefix("."))


def texts(value: Value) -> list[str]:
    """Return each text in a value that isn't blank. Those in an object keep their names."""
    if isinstance(value, list):
        return [text for item in value for text in texts(item)]
    if isinstance(value, SourceRow):
        return [f"{tidy(name)}: {text}" for name, inner in value.cells for text in texts(inner)]
    text = "" if value is None else tidy(value) if isinstance(value, str) else str(value).lower()
    return [text] if text else []


def tidy(text: str) -> str:
    """Return `text` without invisible characters, which could hide an address from the masks."""
    text = _UNSEEN.sub("", unicodedata.normalize("NFC", text))
    return "\n".join(line.rstrip() for line in re.sub("[\u00a0\u202f]", " ", text).splitlines()).strip()
