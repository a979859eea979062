"""Adapting a script that was written on another server to this one, a piece at a time."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.dumps.dump import HEADING
from pytest_diagbench.cases.dumps.splitting import Piece
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.errors import Unsupported

_DUMPED_FROM = re.compile(
    rb"^-- (?:Dumped from database version |Server version\s+)(\d+\.\d+)(?!.*MariaDB)", re.M
)


@dataclass(frozen=True)
class LoadTerms:
    """How a script is to be loaded."""

    login: str
    """The account that runs it."""
    accounts: tuple[str, ...]
    """Those that must be able to use what it makes."""
    is_sandboxed: bool
    chosen: str | None = None
    """The database that the case asks for by name."""
    is_owners: bool = False
    """Whether `login` is to own all that it makes, whichever owners the script names."""
    is_merged: bool = False
    """Whether all goes into the first database, whichever the script creates and chooses."""


@dataclass(frozen=True)
class ClientError:
    """The error at which a client stopped."""

    line: int
    """In what the client was sent."""
    message: str
    row: int = 0
    """The line of a COPY's input, if the error is there."""
    excerpt: str = ""
    """A part of the statement's line that the server points at."""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" ", r"\s+"), re.IGNORECASE | re.DOTALL)


class SqlText:
    """A statement that is searched and edited outside its quotes and comments.

    In a pattern, a space stands for any white space. Groups have the real text, and "" is the match.
    """

    def __init__(self, data: bytes, hidden: re.Pattern[str]) -> None:
        """`hidden` finds comments, as the group `blank`, and quoted text."""
        self._hidden = hidden
        self._set(data.decode(errors="surrogateescape"))

    def __bytes__(self) -> bytes:
        return self.text.encode(errors="surrogateescape")

    def match(self, pattern: str) -> dict[str, str] | None:
        """Return the groups of `pattern`, if the statement begins with it."""
        found = _compiled(rf"\s*(?:{pattern})").match(self.code)
        return self._groups(found) if found else None

    def find(self, pattern: str) -> list[dict[str, str]]:
        """Return the groups of each match of `pattern`."""
        return [self._groups(found) for found in _compiled(pattern).finditer(self.code)]

    def replace(self, pattern: str, new: str | Callable[[dict[str, str]], str]) -> None:
        """Replace each match of `pattern`. A `new` that is text may name groups, as `{name}`."""
        text = self.text
        for found in reversed(list(_compiled(pattern).finditer(self.code))):
            groups = self._groups(found)
            other = new.format_map(groups) if isinstance(new, str) else new(groups)
            text = text[: found.start()] + other + text[found.end() :]
        if text != self.text:
            self._set(text)

    def _set(self, text: str) -> None:
        def hide(found: re.Match[str]) -> str:
            size = len(found[0])
            return " " * size if found["blank"] else found[0][0] + "_" * (size - 2) + found[0][-1]

        self.text, self.code = text, self._hidden.sub(hide, text)

    def _groups(self, found: re.Match[str]) -> dict[str, str]:
        named = {name: self.text[slice(*found.span(name))] for name in found.re.groupindex}
        return {"": self.text[slice(*found.span())], **named}


class DumpAdapter(ABC):
    """Turns one script's pieces into its client's input, and keeps what it learns on the way.

    It changes only what would fail here, or would lock the harness out.
    """

    tables_sql: ClassVar[str]
    """A query for a row if the connection's database has a table."""
    databases_sql: ClassVar[str]
    """A query for the databases that a case could run in."""
    fixed_database: ClassVar[str]
    """One that is there whatever a script has done."""
    confined_settings: ClassVar[Mapping[str, str]] = {}
    """Those under which the server needs no file outside its box."""
    remedies: ClassVar[str]
    """YAML that tells from a failed statement and its error which `versions` it needs, or other `advice`."""

    def __init__(self, terms: LoadTerms, build: Build, database: str, query: Query) -> None:
        """Read what the server has, through a connection to the `database` in which the script starts."""
        self.terms, self.build = terms, build
        self.is_dump = False
        """Whether the script shows that it comes from another server."""
        self.dumped_from = ""
        """That server's version, if the script says."""
        self.notices: dict[str, None] = {}
        """What was left out or replaced."""
        self.sandbox_need = ""
        """The first place that uses a shell or files, and how."""
        self._start = self._current = database
        self._databases = {str(name) for (name,) in query(self.databases_sql).rows}
        self._filled = {database} if query(self.tables_sql).rows else set()
        self._is_tools = False

    @property
    @abstractmethod
    def client_script(self) -> str:
        """The command that runs its input, and stops at the first error."""

    @abstractmethod
    def opening(self) -> bytes:
        """Return the lines that the client gets first."""

    def closing(self) -> bytes:
        """Return the lines that the client gets last."""
        return b""

    @abstractmethod
    def error_in(self, output: str) -> ClientError | None:
        """Return the error in what a failed `client_script` printed."""

    @abstractmethod
    def finishing_sql(self, query: Query, database: str, is_cases: bool) -> str:
        """Return SQL for a loaded database's statistics and rights. `is_cases` if the case runs there."""

    def adapt(self, piece: Piece) -> bytes:
        """Return what the client gets for a piece. Unless that is a COPY's or its rows, it ends a line."""
        if piece.kind == "comment":
            if HEADING.search(piece.text):
                self.is_dump = self._is_tools = True
            if found := _DUMPED_FROM.search(piece.text):
                self.dumped_from = found[1].decode()
        return self._adapt(piece)

    @abstractmethod
    def _adapt(self, piece: Piece) -> bytes: ...

    @property
    def _home(self) -> str | None:
        """The database for SQL that is appended to a dump of several, if it is plain which that is."""
        if self.terms.chosen or self._start in self._filled:
            return self.terms.chosen or self._start
        return next(iter(self._filled)) if len(self._filled) == 1 else None

    @property
    def _is_the_cases(self) -> bool:
        """Whether the database that the script has gone to may be one that the workload uses."""
        return self._start not in self._filled or self._current == self.terms.chosen

    def _require_sandbox(self, piece: Piece, what: str) -> None:
        need = f"{piece.origin}:{piece.line}: {what} uses a shell or files"
        self.sandbox_need = self.sandbox_need or need
        if not self.terms.is_sandboxed:
            raise without_sandbox(need)


def without_sandbox(need: str) -> Unsupported:
    """Return the error for a script that has this need of a sandbox, on a backend that has none."""
    return Unsupported(
        f"{need}, which without a sandbox would be this host's; "
        "take it out, or use the backend local or docker"
    )
