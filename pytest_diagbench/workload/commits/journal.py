"""Keeping track of the tables that a workload commits to on one server, and taking its commits back."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace

from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.programs import StoredProgram
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.servers.server import CommitJournal, Server
from pytest_diagbench.workload.commits.changes import Delta, RowChange, changes_in, delta_of
from pytest_diagbench.workload.commits.images import TableImage
from pytest_diagbench.workload.commits.sightings import most_runs
from pytest_diagbench.workload.commits.trail import Checkpoint, Commits, RunMatcher, Trail
from pytest_diagbench.workload.reach import Reach

# A trigger that can't be kept from firing makes changes of its own, which the next round takes back.
_ROUNDS = 3
_PASSES_KEPT = 8


@dataclass
class _Account:
    """One table's changes, by whose they are."""

    image: TableImage
    owed: Delta = field(default_factory=Counter)
    """The workload's, which have yet to be taken back."""
    others: Delta = field(default_factory=Counter)
    """Everybody else's, since the agent began."""
    passes: list[Checkpoint] = field(default_factory=list)
    """What the latest passes did."""
    spent: float = 0
    """How many of the agent's own runs have been taken back."""

    def changes(self, delta: Delta) -> list[RowChange]:
        return changes_in(delta, self.image.table.identity)


def keep_journal(server: Server, commits: Commits | None) -> None:
    """Take back from now on what any pass commits on `server`, if the workload is one that `commits`."""
    if commits and not server.journal:
        server.journal = Journal(server, commits)


def written_tables(
    sql: str, programs: Sequence[StoredProgram], tables: Sequence[TableDefinition]
) -> set[str]:
    """Return the tables that `sql` may write, by itself or through routines, triggers and foreign keys."""
    found: set[str] = set()
    while True:
        reach = Reach(sql + "".join(f"; DELETE FROM {table}" for table in found), programs)
        more = {table.sql for table in reach.written(reach.tables(tables))}
        more |= {
            t.sql for t in tables for key in t.foreign_keys if key.acts_on_children and key.parent in more
        }
        if more <= found:
            return found
        found |= more


class Journal(CommitJournal):
    """The rows of the tables that a workload writes, read before and after each pass.

    What a pass of the harness's changed is put back exactly. What changed between passes stays, unless it is
    what the agent's own runs of the workload leave. A table that can't be read or written for now, as behind
    a lock or on a server that is down, is dealt with the next time.
    """

    def __init__(self, server: Server, commits: Commits) -> None:
        self._server, self._commits = server, commits
        self._accounts: dict[str, _Account] = {}
        self._watched = set(commits.trails)
        self._tables: Mapping[str, TableDefinition] = {}
        self._sources: Mapping[str, str] = {}
        self._triggers: set[tuple[str, str]] = set()
        self._triggers_as_found: set[tuple[str, str]] = set()
        self._original_columns: Mapping[str, Collection[str]] = {}
        self._senders: list[Callable[[], Sequence[str]]] = []
        self.settle()

    @contextmanager
    def taking_back(self, sql: str) -> Iterator[None]:
        self._settle(sql)
        try:
            yield
        finally:
            with suppress(SqlError), self._working() as query:
                for table, delta in self._refresh(query).items():
                    account = self._accounts[table]
                    account.owed.update(delta)
                    if (checkpoint := Checkpoint(1, tuple(account.changes(delta)))).changes:
                        account.passes = [
                            *account.passes[:1],
                            *account.passes[1:][-_PASSES_KEPT:],
                            checkpoint,
                        ]
                self._undo(query)

    def listen(self, sent: Callable[[], Sequence[str]]) -> None:
        if not self._senders:
            self.settle()
            self._triggers_as_found = self._triggers
            self._original_columns = {name: table.columns.keys() for name, table in self._tables.items()}
            for account in self._accounts.values():
                account.others.clear()
        self._senders.append(sent)

    def settle(self, *, is_last: bool = False) -> None:
        self._settle("")
        if is_last:
            self._senders.clear()

    def committed_so_far(self) -> dict[str, list[RowChange]]:
        """Return by table what the pass that is under way has committed so far."""
        with suppress(SqlError), self._working() as query:
            self._note_as_owed(query)
        return self.owed()

    def owed(self) -> dict[str, list[RowChange]]:
        """Return by table the workload's changes that are still there."""
        return {t: found for t, one in self._accounts.items() if (found := one.changes(one.owed))}

    def others(self) -> dict[str, list[RowChange]]:
        """Return by table what else has changed, since the first `listen`."""
        self.settle()
        return {t: found for t, one in self._accounts.items() if (found := one.changes(one.others))}

    def _working(self) -> AbstractContextManager[Query]:
        undo = self._server.engine.undo
        return self._server.exclusive(undo.reading_sql, undo.done_sql)

    def _settle(self, sql: str) -> None:
        with suppress(SqlError), self._working() as query:
            self._survey(query, sql)
            for table, delta in self._refresh(query).items():
                account = self._accounts[table]
                # A row that someone has changed again is no longer as the workload left it.
                overwritten = [
                    one for one in account.changes(account.owed) if delta[tuple(one.row.items())] < 0
                ]
                account.owed.subtract(moved := delta_of(overwritten))
                account.others.update(moved)
                account.others.update(delta)
            if self._claim_reruns() and not self._triggers <= self._triggers_as_found:
                self._undo_through_triggers(query)
            self._undo(query)

    def _survey(self, query: Query, sql: str) -> None:
        """Find the tables that `sql` may write now, since a fault or a repair may have added some."""
        engine = self._server.engine
        with _unless_refused():
            self._sources, self._tables = engine.undo.sources(query), engine.rows.definitions(query)
            programs = engine.programs.programs(query)
            self._triggers = {(one.sql, one.body) for one in programs if one.kind == "trigger"}
            sql = ";\n".join([sql, *self._commits.writers])
            self._watched |= written_tables(sql, programs, list(self._tables.values()))

    def _refresh(self, query: Query) -> dict[str, Delta]:
        deltas = {}
        for name in sorted(self._watched & self._sources.keys() & self._tables.keys()):
            table, source = self._tables[name], self._sources[name]
            with _unless_refused():
                if name in self._accounts:
                    deltas[name] = self._accounts[name].image.refresh(query, table, source)
                else:
                    self._accounts[name] = _Account(TableImage(self._server.engine, query, table, source))
        return deltas

    def _claim_reruns(self) -> bool:
        """Count what the agent's own runs have left as the workload's, and return whether there was any."""
        has_found = False
        sent = [text for sender in self._senders for text in sender()]
        runs = most_runs(self._commits.writers, sent, self._server.engine.dialect)
        for table, account in self._accounts.items():
            if runs > account.spent and any(account.others.values()):
                key = account.image.table.identity
                reruns = RunMatcher(self._trail(table), account.passes, key, runs - account.spent)
                if own := delta_of(reruns.among(account.changes(account.others))):
                    account.others.subtract(own)
                    account.owed.update(own)
                    account.spent = runs if math.isfinite(runs) else account.spent
                    has_found = True
        return has_found

    def _undo(self, query: Query) -> None:
        owed = self.owed()
        for _ in range(_ROUNDS):
            if not [table for table, changes in owed.items() if self._write(query, table, changes)]:
                break
            self._note_as_owed(query)
            # A trigger that has just stamped a row would only do so again.
            owed = {
                table: left
                for table, changes in self.owed().items()
                if (left := [one for one in changes if not self._trail(table).is_stamp(one)])
            }
        for account in self._accounts.values():
            account.owed = delta_of(account.changes(account.owed))

    def _undo_through_triggers(self, query: Query) -> None:
        """Let a repair's own triggers see an agent's runs go, to keep its tables and columns in step."""
        left = self.owed()
        for _ in range(_ROUNDS):  # Foreign keys decide which table can be first.
            left = {t: own for t, own in left.items() if not self._write(query, t, own, with_triggers=True)}
        self._note_as_owed(query)
        for table, account in self._accounts.items():
            known = self._original_columns.get(table, ())
            changes = account.changes(account.owed) if known else []
            account.others.update(account.owed)
            account.owed = delta_of(one.within(known) for one in changes)
            account.others.subtract(account.owed)

    def _write(
        self, query: Query, table: str, changes: Sequence[RowChange], *, with_triggers: bool = False
    ) -> bool:
        """Reverse some changes, and return whether the server let us."""
        kinds = {RowChange(one.after, one.before).kind for one in changes}
        with _unless_refused():
            with self._server.engine.undo.writing(query, table, kinds, with_triggers=with_triggers):
                for statement in self._accounts[table].image.undo_sql(changes):
                    query(statement)
            return True
        return False

    def _note_as_owed(self, query: Query) -> None:
        for table, delta in self._refresh(query).items():
            self._accounts[table].owed.update(delta)

    def _trail(self, table: str) -> Trail:
        """Return a table's trail. One that only the faulty server writes to has none, so its types decide."""
        if (trail := self._commits.trails.get(table)) and trail.checkpoints:
            return trail
        columns = self._accounts[table].image.table.writable
        volatile = (one.sql for one in columns if one.is_counter or one.kind in ("date", "time", "zoned"))
        return replace(trail or Trail(), volatile=frozenset(volatile))


@contextmanager
def _unless_refused() -> Iterator[None]:
    try:
        yield
    except SqlError as error:
        if error.lost:
            raise
