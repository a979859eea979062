"""A script with the files that it includes, as one stream of pieces."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pytest_diagbench.cases.dumps.opening import appended_to, is_archive, script_chunks
from pytest_diagbench.cases.dumps.splitting import SPLITTERS, Piece
from pytest_diagbench.errors import CaseError

Rewording = Callable[[str], str]
Restore = Callable[[Path], Iterator[bytes]]
"""Yields the SQL in an archive of `pg_dump`."""

_FILE = rb"""(?:'(?P<quoted>(?:[^']|'')+)'|"(?P<double>[^"]+)"|(?P<bare>%b))"""
_INCLUDES = {
    "postgres": re.compile(
        rb"\\(?:(?P<relative>ir|include_relative)|i|include)\s+%b\s*\Z" % (_FILE % rb"[^\s;]+" + b";*")
    ),
    "mysql": re.compile(rb"(?:source|\\\.)\s+%b[\s;]*\Z" % (_FILE % rb".+?"), re.IGNORECASE),
}
_COPY_FROM_FILE = re.compile(
    rb"""\\(?P<head>copy\s(?:[^'"]|"[^"]*")+?\bfrom\s+)(?!(?:p?stdin|program)\b)%b(?P<options>.*?)[\s;]*\Z"""
    % (_FILE % rb"[^\s;]+"),
    re.IGNORECASE,
)
_QUIT = re.compile(rb"(?:\\q(?:uit)?|exit|quit)\b", re.IGNORECASE)
_BRANCH = re.compile(rb"\\(if|endif)\b")
# Where `flattened` put an included file's text, so that an error still names that file and its line.
_PLACE = re.compile(rb"^-- From line (\d+) of (.+) \(diagbench\)\n", re.MULTILINE)


@dataclass
class ScriptReader:
    """Reads one script. It may include only files in `folder`, or none if there is no folder."""

    engine: str
    folder: Path | None
    restore: Restore
    rewordings: tuple[Rewording, ...] = ()
    files: list[Path] = field(default_factory=list)
    """The files that have been read so far."""
    _open: list[Path] = field(default_factory=list)
    _delimiter: bytes = b";"

    def of_file(self, path: Path, origin: str) -> Iterator[Piece]:
        """Yield the pieces of a file, which errors call `origin`."""
        self.files.append(path)
        self._open.append(path.resolve())
        if not is_archive(path):
            yield from self.of_bytes(script_chunks(path), origin, path.parent)
        elif self.engine == "postgres":
            yield from self.of_bytes(
                self.restore(path), f"{origin} (as pg_restore -f - prints it)", path.parent
            )
            yield from self.of_bytes(iter([appended_to(path)]), f"{origin} (the appended SQL)", path.parent)
        else:
            raise CaseError(f"{origin}: this is an archive of pg_dump, and the engine is {self.engine}")
        self._open.pop()

    def of_bytes(self, chunks: Iterator[bytes], origin: str, here: Path | None = None) -> Iterator[Piece]:
        """Yield the pieces of a script that lies in the folder `here`."""
        splitter = SPLITTERS[self.engine](self._reworded(chunks), origin)
        splitter.delimiter, branches = self._delimiter, 0
        for piece in splitter:
            if piece.kind != "command":
                if piece.kind == "comment" and (places := list(_PLACE.finditer(piece.text))):
                    splitter.origin = os.fsdecode(places[-1][2])
                    splitter.line = int(places[-1][1]) + piece.text.count(b"\n", places[-1].end())
                yield piece
                continue
            self._delimiter = splitter.delimiter
            if branch := _BRANCH.match(piece.text):
                branches += 1 if branch[1] == b"if" else -1
            if _QUIT.match(piece.text) and not branches:
                return
            yield from self._expanded(piece, here)
            splitter.delimiter = self._delimiter

    def _expanded(self, command: Piece, here: Path | None) -> Iterator[Piece]:
        if include := _INCLUDES[self.engine].match(command.text):
            places = [here, self.folder] if include.groupdict().get("relative") else [self.folder, here]
            name, where = _name_in(include), f"{command.origin}:{command.line}"
            if (path := self._find(name, places)) is None:
                raise CaseError(
                    f"{where}: there is no file {name} in {self.folder or 'the folder of this script'}. "
                    "A script can include only files in its own folder or below it"
                )
            if path.resolve() in self._open:
                raise CaseError(f"{where}: {name} includes itself")
            yield from self.of_file(path, str(path))
        elif (copy := _COPY_FROM_FILE.match(command.text)) and (
            path := self._find(_name_in(copy), [self.folder, here])
        ):
            self.files.append(path)
            yield command._replace(kind="statement", text=copy["head"] + b"STDIN" + copy["options"], end=b";")
            yield from _rows_of(self._reworded(script_chunks(path)), str(path))
        else:
            yield command

    def _find(self, name: str, places: Iterable[Path | None]) -> Path | None:
        for path in (Path(os.path.normpath(place / name)) for place in places if place):
            if self.folder and path.is_file() and path.resolve().is_relative_to(self.folder.resolve()):
                return path
        return None

    def _reworded(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        if not self.rewordings:
            yield from chunks
            return
        for lines in whole_lines(chunks):
            text = lines.decode(errors="surrogateescape")
            for reword in self.rewordings:
                text = reword(text)
            yield text.encode(errors="surrogateescape")


def whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the same bytes, cut only at the ends of lines."""
    held = b""
    for chunk in chunks:
        lines, newline, held = (held + chunk).rpartition(b"\n")
        if newline:
            yield lines + newline
    if held:
        yield held


def flattened(pieces: Iterable[Piece]) -> Iterator[bytes]:
    """Yield one script that does what `pieces` do, and whose errors name the places that they came from."""
    place = None
    for piece in pieces:
        if piece.kind != "rows" and place != (piece.origin, piece.line):
            yield place_mark(piece.origin, piece.line)
        ending = b"\n" if piece.kind == "command" else b"\n\\." if piece.is_last else piece.end
        yield piece.text.removesuffix(b"\n" * piece.is_last) + ending
        is_whole = piece.kind not in ("command", "rows")
        place = (piece.origin, piece.line + piece.text.count(b"\n")) if is_whole else None


def place_mark(origin: str, line: int) -> bytes:
    """Return a comment after which a script's errors are reported as those of another file."""
    name = b" ".join(os.fsencode(origin).splitlines())
    return b"\n-- From line %d of %b (diagbench)\n" % (line, name)


def _name_in(found: re.Match[bytes]) -> str:
    name = found["double"] or found["bare"] or found["quoted"].replace(b"''", b"'")
    return os.fsdecode(name.replace(b"\0", b""))


def _rows_of(chunks: Iterable[bytes], origin: str) -> Iterator[Piece]:
    """Yield a file as the input of a COPY, which begins with the end of the statement's own line."""
    line, last = 0, b"\n"
    yield Piece("rows", last, origin, line)
    for last in whole_lines(chunks):
        if ending := re.search(rb"^\\\.\r?$", last, re.MULTILINE):
            last = last[: ending.start()]
        yield Piece("rows", last, origin, line + 1)
        line += last.count(b"\n")
        if ending:
            break
    yield Piece("rows", b"" if last[-1:] in b"\n" else b"\n", origin, line + 1, b"\\.")
