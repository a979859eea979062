"""Splitting a stream of bytes where `psql` or `mysql` would, in memory for one statement at a time.

`cases.sql` splits text that is held whole into tokens. A dump is neither text nor small, and has rows and
commands of the client between its statements.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from pytest_diagbench.errors import CaseError

MOST_STATEMENT_MB = 256
PieceKind = Literal["comment", "statement", "inserts", "rows", "command"]

_LOOKAHEAD = 1 << 16


class Piece(NamedTuple):
    """A part of a script, with the place where it begins."""

    kind: PieceKind
    """`inserts` are whole INSERT statements of one line each, and `rows` are the input of a COPY."""
    text: bytes
    origin: str
    line: int
    end: bytes = b""
    """What ends a statement, unless a command does; what closes rows; or what DELIMITER chooses."""
    is_last: bool = False
    """Whether these rows run to the end of the file, with nothing to close them."""


class Splitter(ABC):
    """The pieces of one file. `delimiter` is shared with the files that it includes."""

    delimiter = b";"
    _BLANK: re.Pattern[bytes]
    _INSERTS: re.Pattern[bytes]

    def __init__(self, chunks: Iterator[bytes], origin: str) -> None:
        self.origin, self.line = origin, 1
        self._chunks, self._data, self._at, self._is_all = chunks, b"", 0, False
        self._escapes = False

    def __iter__(self) -> Iterator[Piece]:
        while self._at < len(self._data) or self._read():
            if len(self._data) - self._at < _LOOKAHEAD:
                self._read()
            if blank := self._BLANK.match(self._data, self._at):
                yield self._comment(blank.end())
            elif self.delimiter == b";" and (run := self._inserts()):
                yield self._take("inserts", run.end())
            else:
                yield from self._next()

    @abstractmethod
    def _next(self) -> Iterator[Piece]:
        """Yield the statement or command at the position, or else read more."""

    def _inserts(self) -> re.Match[bytes] | None:
        return self._INSERTS.match(self._data, self._at)

    def _comment(self, end: int) -> Piece:
        """Take blank lines and comments, but not the start of a line whose end is yet to be read."""
        while end == len(self._data) and not self._is_all:
            if (whole := self._data.rfind(b"\n", self._at)) >= 0:
                return self._take("comment", whole + 1)
            self._read()
            end = _end_of(self._BLANK, self._data, self._at)
        return self._take("comment", end)

    def _read(self) -> bool:
        """Read at least as much again as is waiting, so that a long statement is scanned only a few times."""
        if self._is_all:
            return False
        parts = [self._data[self._at :]]
        if len(parts[0]) > MOST_STATEMENT_MB << 20:
            raise CaseError(
                f"{self.origin}:{self.line}: this statement is longer than {MOST_STATEMENT_MB} MiB; "
                "is a quote left open?"
            )
        size = 0
        for chunk in self._chunks:
            parts.append(chunk)
            if (size := size + len(chunk)) > len(parts[0]):
                break
        if not size:
            self._is_all = True
            return False
        self._data, self._at = b"".join(parts), 0
        return True

    def _take(self, kind: PieceKind, stop: int, end: bytes = b"", skip: int = 0) -> Piece:
        piece = Piece(kind, self._data[self._at : stop], self.origin, self.line, end)
        self._at = stop + skip
        self.line += piece.text.count(b"\n")
        return piece

    def _last_statement(self) -> Iterator[Piece]:
        """Read more. At the file's end, take what is left, which a client runs without its delimiter."""
        if not self._read():
            piece = self._take("statement", len(self._data), self.delimiter)
            yield piece._replace(text=piece.text + b"\n")


def _end_of(pattern: re.Pattern[bytes], data: bytes, start: int) -> int:
    found = pattern.match(data, start)
    return found.end() if found else start


_ESCAPED = rb"'(?>[^'\\]++|\\.|'')*+'"
_TAG = rb"\$(?:[A-Za-z_\x80-\xff][\w\x80-\xff]*+)?\$"


@cache
def _psql_body(escapes: bool) -> re.Pattern[bytes]:
    """All of a statement up to a semicolon, a command, a block comment or a dollar quote."""
    string = _ESCAPED if escapes else rb"'[^']*+'"
    return re.compile(
        rb"""(?>[^'"$;\\/\-\w\x80-\xff]++|[eE]%b|(?![eE]')[\w\x80-\xff][\w$\x80-\xff]*+|%b|"[^"]*+"|"""
        rb"--[^\n\r]*+|-|/(?!\*)|(?!%b)\$|\\[;:])*+" % (_ESCAPED, string, _TAG),
        re.DOTALL,
    )


class PsqlSplitter(Splitter):
    """Splits as `psql` does, except that a semicolon in a rule or in BEGIN ATOMIC also ends a piece."""

    _BLANK = re.compile(rb"(?>\s++|--[^\n\r]*+)++")
    _INSERTS = re.compile(
        rb"""(?>INSERT INTO (?>[^'"$;\\/\n-]++|-(?!-)|(?<![eE])'[^'\n]*+'|"[^"\n]*+")*+;\n)++"""
    )
    _TAG = re.compile(_TAG)
    _COMMENT_EDGE = re.compile(rb"/\*|\*/")
    # Some commands take the rest of the line. Another ends at a backslash outside quotes.
    _COMMAND = re.compile(
        rb"\\(?:(?:!|(?i:copy)\b|(?:[gow]x?|out|write)\s*\|)[^\n]*+"
        rb"""|(?>[^\\\n'"`]++|'(?>[^'\\\n]++|\\.)*+'?|"[^"\n]*+"?|`[^`\n]*+`?)*+)"""
    )
    _COPY = re.compile(rb"\\?COPY\b(?:[^'\"]|\"[^\"]*+\")*?\bFROM\s+STDIN\b", re.IGNORECASE)
    _END_OF_ROWS = re.compile(rb"\n\\\.\r?(?:\n|\Z)")
    _CONFORMING = re.compile(rb"SET\s+standard_conforming_strings\s*(?:=|TO)\s*'?(\w+)", re.IGNORECASE)

    def _inserts(self) -> re.Match[bytes] | None:
        return None if self._escapes else super()._inserts()

    def _next(self) -> Iterator[Piece]:
        data, at = self._data, self._at
        if data.startswith(b"/*", at) and (end := self._comment_end(at)) < len(data):
            yield self._take("comment", end)
            return
        end = self._statement_end()
        if data.startswith(b";", end):
            piece = self._take("statement", end, b";", skip=1)
        elif not data.startswith(b"\\", end):
            yield from self._last_statement()
            return
        elif len(data) - end < _LOOKAHEAD and self._read():
            return
        elif end > at:
            piece = self._take("statement", end)
        else:
            end = _end_of(self._COMMAND, data, at)
            piece = self._take("command", end, skip=2 * data.startswith(b"\\\\", end))
        yield piece
        if found := self._CONFORMING.match(piece.text):
            self._escapes = found[1].lower() in (b"off", b"false")
        elif self._COPY.match(piece.text):
            yield from self._rows()

    def _statement_end(self) -> int:
        data, at = self._data, self._at
        while True:
            at = _end_of(_psql_body(self._escapes), data, at)
            if data.startswith(b"/*", at):
                at = self._comment_end(at)
            elif tag := self._TAG.match(data, at):
                close = data.find(tag[0], tag.end())
                at = len(data) if close < 0 else close + len(tag[0])
            else:
                return at

    def _comment_end(self, start: int) -> int:
        depth = 0
        for edge in self._COMMENT_EDGE.finditer(self._data, start):
            if (depth := depth + (1 if edge[0] == b"/*" else -1)) == 0:
                return edge.end()
        return len(self._data)

    def _rows(self) -> Iterator[Piece]:
        """Yield a COPY's input, from the end of its own line. The last piece has `end` if `\\.` closes it."""
        while True:
            found = self._END_OF_ROWS.search(self._data, self._at)
            if found and (found[0].endswith(b"\n") or self._is_all):
                yield self._take("rows", found.start() + 1, b"\\.", skip=2)
                return
            if self._is_all:
                yield self._take("rows", len(self._data))._replace(is_last=True)
                return
            if (whole := self._data.rfind(b"\n", self._at)) > self._at:
                yield self._take("rows", whole)
            self._read()


@cache
def _mysql_body(delimiter: bytes, escapes: bool) -> re.Pattern[bytes]:
    """All of a statement up to its delimiter. The server reads /*! ... */, so that hides no delimiter."""
    strings = rb"""'(?>[^'\\]++|\\.)*+'|"(?>[^"\\]++|\\.)*+\"""" if escapes else rb"""'[^']*+'|"[^"]*+\""""
    return re.compile(
        rb"""(?>[^'"`#/\\\-%b]++|(?!%b)(?:%b|`[^`]*+`|/\*(?!!).*?\*/|(?:#|--\s)(?:(?<=\n)|[^\n]*+)"""
        rb"""|(?!/\*[^!]|\\[gG])[^'"`]))*+""" % (re.escape(delimiter[:1]), re.escape(delimiter), strings),
        re.DOTALL,
    )


class MysqlSplitter(Splitter):
    """Splits as `mysql` does."""

    _BLANK = re.compile(rb"(?>\s++|(?:#|--)[^\n]*+|/\*(?![!+]).*?\*/|/\*M?!999999\\-[^\n]*?\*/)++", re.DOTALL)
    _INSERTS = re.compile(
        rb"""(?>INSERT INTO (?>[^'"`#;\\/\n-]++|-(?!-)|'(?>[^'\\\n]++|\\.)*+'|`[^`\n]*+`)*+;\n)++"""
    )
    _COMMAND = re.compile(
        rb"(?:use|connect|charset|(?:no)?(?:tee|pager)|warnings|nowarning|status|exit|quit)\b[^\n;]*+;?"
        rb"|source\s[^\n;]*+;?|(?:delimiter|system)\s[^\n]*+|\\[^\n;]*+;?",
        re.IGNORECASE,
    )
    _DELIMITER = re.compile(rb"""(?:delimiter|\\d)\s+(['"`]?)(\S+?)\1(?:\s|\Z)""", re.IGNORECASE)
    _SQL_MODE = re.compile(rb"(?:/\*!\d+\s+)?SET\s+(?:SESSION\s+|@@)?sql_mode\s*=", re.IGNORECASE)

    def __init__(self, chunks: Iterator[bytes], origin: str) -> None:
        super().__init__(chunks, origin)
        self._escapes = True

    def _inserts(self) -> re.Match[bytes] | None:
        return super()._inserts() if self._escapes else None

    def _next(self) -> Iterator[Piece]:
        data, at = self._data, self._at
        if command := self._COMMAND.match(data, at):
            if chosen := self._DELIMITER.match(command[0]):
                self.delimiter = chosen[2]
            yield self._take("command", command.end(), chosen[2] if chosen else b"")
            return
        end = _end_of(_mysql_body(self.delimiter, self._escapes), data, at)
        if not (
            ending := next((e for e in (self.delimiter, b"\\g", b"\\G") if data.startswith(e, end)), b"")
        ):
            yield from self._last_statement()
            return
        piece = self._take("statement", end, self.delimiter, skip=len(ending))
        if self._SQL_MODE.match(piece.text):
            self._escapes = b"NO_BACKSLASH_ESCAPES" not in piece.text.upper()
        yield piece


SPLITTERS: dict[str, type[Splitter]] = {"postgres": PsqlSplitter, "mysql": MysqlSplitter}
