"""A set-up that stays on disk: a dump, or any script that isn't one small file of text."""

import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pytest_diagbench.cache.store import LongText, content_hash
from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.dumps.opening import (
    is_archive,
    is_gzipped,
    script_chunks,
    text_chunks,
    unpacked_chunks,
)
from pytest_diagbench.cases.dumps.script import Restore, Rewording, ScriptReader, flattened, whole_lines
from pytest_diagbench.cases.dumps.splitting import Piece
from pytest_diagbench.cases.files import MOST_TEXT_MB, decode
from pytest_diagbench.errors import CaseError

SUFFIXES = (".sql", ".sql.gz", ".dump", ".dump.gz")
"""How the name of a set-up or a dataset may end. Of two files, the earlier is the one that runs."""
HEADING = re.compile(
    rb"^-- (PostgreSQL database (?:cluster )?|MySQL |MariaDB )dump\b(?! complete)", re.MULTILINE
)
"""The line with which the tools begin a dump."""

_HELD_BYTES = 4 << 20
_MAY_INCLUDE = re.compile(r"\\(?:i|copy|\. )|\bsource\s", re.IGNORECASE)
_DECLARES_ENCODING = re.compile(r"^SET client_encoding = '(?!UTF8')", re.MULTILINE)
_IN_CONTENTS = re.compile(rb"(?:CREATE|ALTER) [^\0\\]*;\n")
_DATABASE = r"""(?:[`"'](?P<quoted>[^`"'\n]+)|(?P<bare>[\w$]+))"""
_NAMES_DATABASE = {
    "postgres": re.compile(
        rf"^\s*(?:CREATE\s+DATABASE|\\c(?:onnect)?)\s+(?!template1\b){_DATABASE}", re.I | re.M
    ),
    "mysql": re.compile(rf"^\s*USE\s+{_DATABASE}", re.I | re.M),
}
_READ: dict[tuple[Path, str], tuple[list[object], "Dump"]] = {}


@dataclass(frozen=True)
class Dump(Source):
    """A script that is streamed from its files. Its `text` is an outline: its first statements, no rows."""

    files: tuple[Path, ...]
    """Its own file, and then those that it includes."""
    checksum: str
    is_text: bool
    """Whether it is one file that `read_text` could read. Stored runs know such a script by its text."""
    rewordings: tuple[Rewording, ...] = ()

    @property
    def identity(self) -> str | LongText:
        return LongText(self._whole_text) if self.is_text else self.checksum

    def reworded(self, reword: Rewording, key: object) -> Self:
        return replace(
            super().reworded(reword, key),
            checksum=content_hash(self.checksum, key),
            rewordings=(*self.rewordings, reword),
        )

    def _whole_text(self) -> Iterator[str]:
        for text in text_chunks(self.files[0]):
            for reword in self.rewordings:
                text = reword(text)
            yield text


def find_script(folder: Path, stem: str) -> Path:
    """Return the file in `folder` with this stem and one of `SUFFIXES`, or else the first such name."""
    paths = [folder / f"{stem}{suffix}" for suffix in SUFFIXES]
    return next(filter(Path.exists, paths), paths[0])


def read_script(path: Path, engine: str) -> Source:
    """Return a set-up, a dataset or a dump: held if it is one small file of text, and otherwise a `Dump`."""
    with suppress(OSError, KeyError):
        stamps, known = _READ[path.absolute(), engine]
        if known.files[0] == path and stamps == _stamps(known):
            return known
    text = _small_text(path)
    if text is not None and not _MAY_INCLUDE.search(text):
        return Source(str(path), text)
    reader, outline = ScriptReader(engine, path.parent, _contents), bytearray()
    for piece in reader.of_file(path, str(path)):
        if piece.kind in ("statement", "command") and len(outline) + len(piece.text) < _HELD_BYTES:
            outline += piece.text + piece.end * (piece.kind == "statement") + b"\n"
    files = tuple(dict.fromkeys(reader.files))
    if text is not None and len(files) == 1:
        return Source(str(path), text)
    checksum = content_hash([sha256_of(file) for file in files])
    dump = Dump(
        str(path), outline.decode(errors="replace"), files, checksum, len(files) == 1 and _is_text(path)
    )
    _READ[path.absolute(), engine] = _stamps(dump), dump
    return dump


def pieces_of(script: Source, engine: str, restore: Restore) -> Iterator[Piece]:
    """Yield a script's pieces, with those of the files that it includes in their places."""
    if isinstance(script, Dump):
        reader = ScriptReader(engine, script.files[0].parent, restore, script.rewordings)
        return reader.of_file(script.files[0], script.origin)
    return ScriptReader(engine, None, restore).of_bytes(iter([script.text.encode()]), script.origin)


def mentions(script: Source, pattern: re.Pattern[str]) -> bool:
    """Return whether `pattern` is in a script, even in the rows or the includes of one that isn't held."""
    if pattern.search(script.text) or not isinstance(script, Dump):
        return bool(pattern.search(script.text))
    chunks = (
        lines for file in script.files if not is_archive(file) for lines in whole_lines(script_chunks(file))
    )
    return any(pattern.search(lines.decode(errors="replace")) for lines in chunks)


def databases_created(script: Source, engine: str) -> set[str]:
    """Return the databases that a script seems to create or go to. Only loading it can tell for sure."""
    return {found["quoted"] or found["bare"] for found in _NAMES_DATABASE[engine].finditer(script.text)}


def is_same_script(one: Source, other: Source) -> bool:
    """Return whether two scripts have the same content, wherever they are kept."""
    return content_hash(one.identity) == content_hash(other.identity)


def suffix_for(script: Source) -> str:
    """Return how the name of the file that `save_script` writes should end."""
    if not isinstance(script, Dump) or len(script.files) > 1:
        return ".sql"
    return (".dump" if is_archive(script.files[0]) else ".sql") + ".gz" * is_gzipped(script.files[0])


def save_script(script: Source, engine: str, target: Path) -> None:
    """Write a script as one file, with whatever it includes."""
    if not isinstance(script, Dump):
        target.write_bytes(script.text.encode())
    elif len(script.files) == 1:
        shutil.copyfile(script.files[0], target)
    else:
        with target.open("wb") as file:
            file.writelines(flattened(pieces_of(script, engine, refuse_archive)))


def refuse_archive(path: Path) -> Iterator[bytes]:
    """Raise `CaseError`: the `Restore` for where a script is copied, and there is no `pg_restore`."""
    raise CaseError(f"{path}: an archive can't be copied into the script that includes it; give it by itself")


def sha256_of(path: Path) -> str:
    """Return the SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _small_text(path: Path) -> str | None:
    """Return a file's text, if it is small and nothing is lost by reading it as text."""
    data = b""
    for chunk in unpacked_chunks(path):
        if len(data := data + chunk) > _HELD_BYTES:
            return None
    # Carriage returns that are not the line endings are in a dump's values.
    if HEADING.search(data) and data.count(b"\r") not in (0, data.count(b"\n")):
        return None
    try:
        text = decode(data)
    except UnicodeDecodeError:
        return None
    return None if is_gzipped(path) or _DECLARES_ENCODING.search(text) else text


def _is_text(path: Path) -> bool:
    if path.stat().st_size > MOST_TEXT_MB << 20 or is_gzipped(path):
        return False
    try:
        for _ in text_chunks(path):
            pass
    except UnicodeError:
        return False
    return True


def _contents(archive: Path) -> Iterator[bytes]:
    """Yield the definitions in an archive's table of contents, which is never compressed, for an outline."""
    return (found[0] for found in _IN_CONTENTS.finditer(next(unpacked_chunks(archive))))


def _stamps(dump: Dump) -> list[object]:
    return [(status.st_ino, status.st_size, status.st_ctime_ns) for status in map(Path.stat, dump.files)]
