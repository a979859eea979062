"""Debian 12 has Python 3.11.2, and before 3.11.5 `(?:ab?c)*+` keeps part of a repeat that failed (gh-106052).

`(?>ab?c)*+` means the same, and is right in every version.
"""

import re
from pathlib import Path

import pytest_diagbench


def unsafe_groups(source):
    """The offsets of the groups that are repeated possessively, and are not atomic."""
    for end in re.finditer(r"(?<!\\)\)[*+?]\+", source):
        depth = 0
        for bracket in reversed(list(re.finditer(r"(?<!\\)[()]", source[: end.start() + 1]))):
            if not (depth := depth + (1 if bracket[0] == ")" else -1)):
                yield from [] if source.startswith("(?>", bracket.start()) else [bracket.start()]
                break


def test_no_pattern_meets_the_bug():
    assert list(unsafe_groups(r"(?>a(?:b|\)c)*+)++")) == [4]
    files = Path(pytest_diagbench.__file__).parent.rglob("*.py")
    assert not [path for path in files if list(unsafe_groups(path.read_text(encoding="utf-8")))]
