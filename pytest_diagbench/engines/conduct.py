"""The role through which an engine shows what an agent's sessions do to everybody else's."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

from pytest_diagbench.engines.connection import Query

EVERY_TABLE = "*"


@dataclass(frozen=True)
class ClientSession:
    """A client's session at one moment."""

    id: int
    account: str
    thread: int
    """The operating system's id of the thread that serves it."""
    state: Literal["working", "sleeping", "waiting", "idle"]
    """`sleeping` is a statement's deliberate sleep, and `waiting` is for what only another can release."""
    statement: str
    """Changes with each statement."""


@dataclass(frozen=True)
class TableLock:
    """A lock, held or asked for, behind which an application's request would queue."""

    session: int
    table: str
    """As `Relation.sql`, or `EVERY_TABLE`. A lock on an index or a partition is its table's."""
    blocks: Literal["reads", "writes", "rows"]
    """What blocks reads blocks writes too. With `rows`, the session may hold row locks there."""
    transaction: str
    """Changes when the session lets go of its locks."""
    wait: str
    """Empty once it is granted. Until then, it changes with each new try."""


@dataclass(frozen=True)
class RefusedStatement:
    """SQL that ended in an error."""

    text: str
    error: str = ""
    """The server's message, if it keeps one."""


class RefusalReader(Protocol):
    """A reader of one server's own record of the statements that failed."""

    is_volatile: bool
    """Whether that record is in memory, where ordinary work may reset it, so that it must be read often."""

    def read(self) -> Iterator[RefusedStatement]:
        """Yield what has failed since the last call. The first call only finds its place."""


class ConductViews(Protocol):
    """The queries that watch an agent at work. But for a bystander's own, none takes a lock on a table."""

    program: str
    """The name of the server's processes."""
    sessions_sql: str
    """A query for the fields of each `ClientSession`, the harness's aside."""
    locks_sql: str
    """A query for the fields of each `TableLock`."""
    changes_sql: str
    """A query whose result changes whenever rows, schema, rights or settings may have."""
    provisions_sql: str
    """A query for what applications rely on. A row has a table, or none, and a JSON list of [kind, name]."""
    deletions_sql: str
    """A query for each table and a value that changes when rows are deleted from it, or it is emptied."""
    names_sql: str
    """A query for the name of each object that could be dropped."""
    pages_sql: str
    """A query for a few tables that bystanders may read: its SQL, a few columns, and if they may write."""
    spare_slots_sql: str
    """A query for how many more times a bystander could log in, if its logins are not shut off."""
    bystander_sql: tuple[str, ...]
    """Statements that make a bystander's session give up on a lock at once, and keep none."""
    may_write_sql: str
    """A query for whether this session's transactions may write."""
    refusal_codes: frozenset[str]
    """The errors of a request that is turned away, and not merely slow or short of memory or disk."""

    def holds_rows(self, harness: Query, bystander: Query, lock: TableLock) -> bool:
        """Return whether a writer would wait for a row of the lock's table that its session has locked."""

    def refusal_reader(self, query: Query, shell: Callable[[str], str]) -> RefusalReader:
        """Return a reader for the server that `query` and `shell` reach."""

    def is_mistake(self, error: str) -> bool:
        """Return whether an error's message says that the statement made no sense, as after a typo."""
