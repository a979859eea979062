"""Keeping track of the tables that a workload commits to on one server, and taking its commits back."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace

from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.programs import StoredProgram
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.servers.server import CommitJournal, Server
from pytest_diagbench.workload.commits.accounts import TableAccount
from pytest_diagbench.workload.commits.changes import Delta, RowChange, delta_of
from pytest_diagbench.workload.commits.images import TableImage
from pytest_diagbench.workload.commits.other_writers import OtherWriters
from pytest_diagbench.workload.commits.shares import PassShare
from pytest_diagbench.workload.commits.sightings import most_runs
from pytest_diagbench.workload.commits.trail import Commits, RunMatcher, Trail
from pytest_diagbench.workload.reach import written_tables

# A trigger that can't be kept from firing makes changes of its own, which the next round takes back.
_ROUNDS = 3

_Triggers = set[tuple[str, str]]


@dataclass(frozen=True)
class _Ending:
    """A pass's workload, and how many of its statements were sent if it stopped half way."""

    sql: str
    stopped_after: int | None


@dataclass(frozen=True)
class _LonePass:
    """What a pass did when nobody else was writing, with the triggers that there were."""

    triggers: _Triggers
    changes: Mapping[str, Sequence[RowChange]]


def keep_journal(server: Server, commits: Commits | None) -> None:
    """Take back from now on what any pass commits on `server`, if the workload is one that `commits`."""
    if commits and isinstance(server.journal, Journal):
        server.journal.expect(commits)
    elif commits:
        server.journal = Journal(server, commits)


class Journal(CommitJournal):
    """The rows of the tables that a workload writes, read before and after each pass.

    What a pass of the harness's changed is put back: all that changed if no other session can have committed
    meanwhile, and otherwise its `PassShare`. What changed between passes stays, unless it is what the agent's
    own runs of the workload leave. A table that can't be read or written for now, as behind a lock or on a
    server that is down, is dealt with the next time.
    """

    def __init__(self, server: Server, commits: Commits) -> None:
        self._server, self._commits = server, commits
        self._workloads = {commits.sql: commits}
        self._lone_passes: dict[_Ending, _LonePass] = {}
        self._accounts: dict[str, TableAccount] = {}
        self._watched = set(commits.trails)
        self._tables: Mapping[str, TableDefinition] = {}
        self._sources: Mapping[str, str] = {}
        self._programs: Sequence[StoredProgram] = ()
        self._triggers: _Triggers = set()
        self._triggers_as_found: _Triggers = set()
        self._senders: list[Callable[[], Sequence[str]]] = []
        self._writers = OtherWriters(server.engine.undo)
        self._sent = 0
        self._unwritten: set[str] = set()
        """The tables that the pass under way has yet to write to."""
        self._is_all_ours = False
        self.settle()
        self._healthy_triggers = self._triggers
        self._original_columns = {name: table.columns.keys() for name, table in self._tables.items()}

    def expect(self, commits: Commits) -> None:
        """Take note of what another workload commits, such as the holdout."""
        self._workloads[commits.sql] = commits

    @contextmanager
    def taking_back(self, sql: str, logins: int) -> Iterator[None]:
        self._settle(sql)
        self._sent, self._unwritten = 0, set(self._accounts)
        is_whole = False
        try:
            yield
            is_whole = True
        finally:
            ending = _Ending(sql, None if is_whole else self._sent)
            with suppress(SqlError), self._working() as query:
                deltas = self._refresh(query)
                changes = {table: self._accounts[table].changes(delta) for table, delta in deltas.items()}
                if self._was_alone(query, logins):
                    self._lone_passes[ending] = _LonePass(self._triggers, changes)
                    for table, own in changes.items():
                        self._accounts[table].note_pass(own)
                else:
                    self._share_out(query, ending, changes)
                self._undo(query)

    @contextmanager
    def taking_back_all(self, sql: str) -> Iterator[None]:
        """Take back whatever any session commits in the block, on a server that we have to ourselves."""
        self._is_all_ours = True
        try:
            with self.taking_back(sql, 0):
                yield
        finally:
            self._is_all_ours = False

    def before_statement(self, sql: str, sessions: Collection[int]) -> int:
        """Read a table again just before a pass first writes to it, if other sessions are at work.

        All that has changed there so far is theirs, and the pass may be about to overwrite or delete it.
        """
        self._sent += 1
        tables = self._unwritten and self._unwritten & self._written_by(sql)
        self._unwritten = self._unwritten - tables
        if tables:
            meter = self._server.engine.meter
            with suppress(SqlError), self._working() as query:
                if not self._writers.are_still(query, sessions):
                    start = meter.read(query) if meter.is_shared else None
                    self._note_others(self._refresh(query, tables))
                    return (meter.read(query).since(start).work or 0) if start else 0
        return 0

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
            self._note_the_rest(query)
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
            is_writing = bool(self._watched & self._written_by(self._server.committed_traffic))
            self._writers.start(query, does_traffic_write=is_writing)
            self._note_others(self._refresh(query))
            if self._claim_reruns() and not self._triggers <= self._triggers_as_found:
                self._undo_through_triggers(query)
            self._undo(query)

    def _survey(self, query: Query, sql: str) -> None:
        """Find the tables that `sql` may write now, since a fault or a repair may have added some."""
        engine = self._server.engine
        with _unless_refused():
            self._sources, self._tables = engine.undo.sources(query), engine.rows.definitions(query)
            self._programs = engine.programs.programs(query)
            self._triggers = {(one.sql, one.body) for one in self._programs if one.kind == "trigger"}
            self._watched |= self._written_by(";\n".join([sql, *self._commits.writers]))

    def _written_by(self, sql: str) -> set[str]:
        return written_tables(sql, self._programs, list(self._tables.values()))

    def _refresh(self, query: Query, only: set[str] | None = None) -> dict[str, Delta]:
        """Return how each table has changed since it was last read, other than by taking back."""
        deltas = {}
        for name in sorted((only or self._watched) & self._sources.keys() & self._tables.keys()):
            table, source = self._tables[name], self._sources[name]
            with _unless_refused():
                if account := self._accounts.get(name):
                    deltas[name] = account.image.refresh(query, table, source)
                    deltas[name].subtract(account.unread)
                    account.unread.clear()
                else:
                    self._accounts[name] = TableAccount(TableImage(self._server.engine, query, table, source))
        return deltas

    def _was_alone(self, query: Query, logins: int = 0) -> bool:
        return self._is_all_ours or self._writers.are_still(query, ended=logins)

    def _note_others(self, deltas: Mapping[str, Delta]) -> None:
        for table, delta in deltas.items():
            self._accounts[table].note_others(delta, self._share(table))

    def _share_out(self, query: Query, ending: _Ending, changes: Mapping[str, Sequence[RowChange]]) -> None:
        """Part a pass's changes from those of other sessions, by what it does when it is alone."""
        commits = self._workloads.get(ending.sql, self._commits)
        lone, is_whole = self._lone_passes.get(ending), True
        if not (lone and lone.triggers <= self._triggers):
            whole = {t: trail.first_run[-1] for t, trail in commits.trails.items() if trail.first_run}
            lone, is_whole = _LonePass(self._healthy_triggers, whole), ending.stopped_after is None
        for table, found in changes.items():
            account, share = self._accounts[table], self._share(table, commits)
            models = [lone.changes.get(table, ()), *([] if is_whole else share.trail.first_run)]
            own = max((share.among(found, model, is_whole=is_whole) for model in models), key=len)
            theirs = delta_of(found)
            theirs.subtract(delta_of(own))
            account.note_others(theirs, share)
            account.note_pass(own)
        if not self._triggers <= lone.triggers:
            self._undo_through_triggers(query)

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
            self._note_the_rest(query)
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
        self._note_the_rest(query)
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
        account, undo = self._accounts[table], self._server.engine.undo
        with _unless_refused():
            with undo.writing(query, table, kinds, with_triggers=with_triggers) as may_fire:
                standing = account.locked(query, changes, self._share(table))
                reached = self._written_by(f"DELETE FROM {table}") & self._accounts.keys() if may_fire else ()
                watches = {name: self._accounts[name].image.watch(query) for name in reached}
                for statement in account.image.undo_sql(standing):
                    query(statement)
                set_off = {name: changed() for name, changed in watches.items()}
            if table in set_off:
                set_off[table].update(delta_of(standing))
            account.note_written(delta_of(RowChange(one.after, one.before) for one in changes))
            for name, delta in set_off.items():
                self._accounts[name].note_written(delta)
            return True
        return False

    def _note_the_rest(self, query: Query) -> None:
        """Enter what else has changed: as the workload's, unless another session may have done it."""
        deltas = self._refresh(query)
        if not self._was_alone(query):
            self._note_others(deltas)
            return
        for table, delta in deltas.items():
            self._accounts[table].owed.update(delta)

    def _share(self, table: str, commits: Commits | None = None) -> PassShare:
        return PassShare.of(self._trail(table, commits), self._accounts[table].image.table.identity)

    def _trail(self, table: str, commits: Commits | None = None) -> Trail:
        """Return a table's trail. One that only the faulty server writes to has none, so its types decide."""
        if (trail := (commits or self._commits).trails.get(table)) and trail.checkpoints:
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
