"""A hash of our own code, for the keys of cache entries that only that code can vouch for."""

import functools
import hashlib
import io
import tokenize
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pytest_diagbench.cache.ledger import FOLDER
from pytest_diagbench.cache.store import Cache, content_hash, write_atomically

EPISODE_PACKAGES = (
    "backends",
    "cache",
    "cases",
    "engines",
    "episode",
    "faults",
    "grading",
    "llm",
    "redaction",
    "servers",
    "workload",
)
"""The packages that an episode imports, and with them all the code behind a baseline or a capture."""

_ROOT = Path(__file__).parents[1]


@functools.cache
def fingerprint(cache: Cache, packages: tuple[str, ...] = EPISODE_PACKAGES, root: Path = _ROOT) -> str:
    """Return a hash of every file in `packages`, such as "authoring/proof", and of the top-level modules.

    Python's comments, docstrings and blank lines don't count, nor does the version of Python. Leaving them
    out is slow, so the cache remembers the result until a file changes.
    """
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in covered_files(packages, root)}
    exact, memo = _hash(files), cache.root / FOLDER / "fingerprints" / content_hash(packages)
    with suppress(OSError, ValueError):
        files_then, remembered = memo.read_text(encoding="ascii").split()
        if files_then == exact:
            return remembered
    result = _hash(
        {name: strip_prose(data) if name.endswith(".py") else data for name, data in files.items()}
    )
    with suppress(OSError):  # A cache that can't be written may still be read.
        memo.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(memo, f"{exact} {result}")
    return result


def covered_files(packages: tuple[str, ...], root: Path = _ROOT) -> list[Path]:
    """Return the files that a fingerprint of `packages` reads."""
    files = list(root.glob("*.py"))
    for package in packages:
        if not (root / package).is_dir():
            raise ValueError(f"{root} has no package {package!r}")
        files += (root / package).rglob("*")
    return [path for path in files if path.parent.name != "__pycache__" and path.is_file()]


def strip_prose(source: bytes) -> bytes:
    """Return Python source without its comments, its blank lines and the strings that stand alone."""
    # Not with `ast`, whose parser fails in Python 3.11 when several threads use it at once.
    lines = dict(enumerate(source.splitlines(), start=1))
    statement: list[tokenize.TokenInfo] = []
    for token in tokenize.tokenize(io.BytesIO(source).readline):
        row, column = token.start
        if token.type == tokenize.COMMENT:
            lines[row] = lines[row].decode()[:column].rstrip().encode()
        elif token.type == tokenize.NL:
            if not lines[row].strip():
                del lines[row]
        elif token.type == tokenize.NEWLINE:
            # An f-string runs code, and is a STRING only before Python 3.12.
            if len(statement) == 1 and statement[0].string.lstrip("r").startswith(('"', "'")):
                for prose in range(statement[0].start[0], row + 1):
                    del lines[prose]
            statement = []
        elif token.type not in (tokenize.ENCODING, tokenize.INDENT, tokenize.DEDENT):
            statement.append(token)
    return b"\n".join(lines.values())


def _hash(files: Mapping[str, bytes]) -> str:
    return content_hash({name: hashlib.sha256(data).hexdigest() for name, data in files.items()})
