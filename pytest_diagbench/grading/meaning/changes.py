"""Making the same changes to the data of two servers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session
from pytest_diagbench.workload.reach import bare, without_comments

_SECONDS = 600.0
_NAME = r"""(?:(?:"[^"]+"|`[^`]+`|\w+)\.)?(?:"[^"]+"|`[^`]+`|\w+)"""
_BARE_INSERT = re.compile(
    rf"\b(?:insert|replace)\s+(?:ignore\s+)?(?:into\s+)?({_NAME})(?:\s+as\s+\w+)?"
    r"(?=\s*\(\s*select\b|\s+(?:values?|select|with|table|overriding)\b)",
    re.I,
)
_STAR = re.compile(rf"(?:(?<=\bselect )|(?<=\breturning )|(?<=\bdistinct ))\*|({_NAME})\.\*", re.I)
_TABLE = re.compile(rf"(?<=\) )table ({_NAME})|(?<=\()table ({_NAME})", re.I)


@dataclass(frozen=True, eq=False)
class DataChange:
    """Statements that stand or fall together, and changes to try in their place if they are refused."""

    statements: tuple[str, ...]
    fallbacks: tuple["DataChange", ...] = ()
    seconds: float = _SECONDS
    """How long the control may take over it, before it is left out."""
    after: "DataChange | None" = None
    """The change that it undoes. It is left out if that was."""


@dataclass
class Applied:
    """What became of some changes."""

    made: list[str] = field(default_factory=list)
    """The statements that both servers committed."""
    done: set[DataChange] = field(default_factory=set)
    """The changes that were made, in their own form or a fallback's."""
    impossible: list[SqlError] = field(default_factory=list)
    """Why the control refused a change that had no fallback."""
    refused: list[SqlError] = field(default_factory=list)
    """Why the candidate refused a change that the control took."""


def apply(changes: Sequence[DataChange], control: Server, candidate: Server) -> Applied:
    """Make each change on both servers or on neither."""
    applied = Applied()
    pending = [(change, change) for change in reversed(changes)]
    with changing(control) as ours, changing(candidate) as theirs:
        while pending:
            change, origin = pending.pop()
            if error := _attempt(control, ours, change, change.seconds):
                applied.impossible += [] if change.fallbacks else [error]
            elif error := _attempt(candidate, theirs, change, _SECONDS):
                applied.refused.append(error)
                ours.run("ROLLBACK")
            else:
                ours.run("COMMIT")
                theirs.run("COMMIT")
                applied.made += change.statements
                applied.done.add(origin)
                continue
            pending += [(fallback, origin) for fallback in reversed(change.fallbacks)]
    return applied


def repeat(statements: Sequence[str], server: Server, *, twice: bool = False) -> None:
    """Make on a further server what two have committed. `twice` rolls back a first go, to use up ids."""
    with changing(server) as session:
        for statement in statements:
            for ending in ("ROLLBACK", "COMMIT") if twice else ("COMMIT",):
                if not _attempt(server, session, DataChange((statement,)), _SECONDS):
                    session.run(ending)


@contextmanager
def changing(server: Server) -> Iterator[Session]:
    """Open a session whose changes come out the same on every server."""
    with server.session(ADMIN) as session:
        for statement in server.engine.statements.perturbation_settings_sql:
            session.run(statement)
        yield session


def _attempt(server: Server, session: Session, change: DataChange, seconds: float) -> SqlError | None:
    session.start(*server.engine.statements.begin_perturbation_sql, *change.statements)
    try:
        session.watch(seconds, None)
    except SqlError as error:
        session.cancel()
        session.run("ROLLBACK")
        return error
    return None


def spelled_out(statement: str, tables: Sequence[TableDefinition]) -> DataChange:
    """Return a statement of `perturb.sql` with its columns named, to fit a table that has gained one.

    Its fallbacks name fewer, since an insert may leave out the last columns. The last is as it was written.
    """
    columns = {bare(table.name): list(table.columns) for table in tables}
    text = without_comments(statement) if "#" not in statement else statement

    def expand(star: re.Match[str]) -> str:
        if star[1]:
            source = re.search(rf"\b(?:from|join) ({_NAME})(?: as)? {re.escape(star[1])}(?!\w)", text, re.I)
        else:
            source = re.search(rf"\bfrom ({_NAME})", text[star.end() :], re.I)
        names = columns.get(bare(source[1] if source else star[1] or ""), ())
        return ", ".join(f"{star[1]}.{name}" if star[1] else name for name in names) or star[0]

    def listing(fewer: int) -> str:
        def listed(insert: re.Match[str]) -> str:
            names = columns.get(bare(insert[1]), [])
            return f"{insert[0]} ({', '.join(names[: max(len(names) - fewer, 1)])})" if names else insert[0]

        def selected(table: re.Match[str]) -> str:
            name = table[1] or table[2]
            return f"SELECT {', '.join(columns.get(bare(name), '*'))} FROM {name}"

        return _TABLE.sub(selected, _BARE_INSERT.sub(listed, _STAR.sub(expand, text)))

    widest = max(map(len, columns.values()), default=1)
    forms = [form for form in dict.fromkeys(map(listing, range(widest))) if form != text]
    change = DataChange((statement,))
    for form in reversed(forms):
        change = DataChange((form,), (change,))
    return change
