"""Running a workload as the application would."""

import re
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.schema import APP, AT_REPLICA
from pytest_diagbench.cases.sql import Dialect, Statement, split
from pytest_diagbench.engines import engine_of
from pytest_diagbench.engines.catalog import Counters
from pytest_diagbench.engines.connection import SqlError, Table
from pytest_diagbench.errors import CaseError
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session
from pytest_diagbench.workload.prepared import spelled_out
from pytest_diagbench.workload.results import ResultSet
from pytest_diagbench.workload.sessions import BeforeStatement, step_through

# Longer than PostgreSQL's deadlock_timeout, after which autovacuum gives up a lock that someone needs.
PATIENCE_SECONDS = 2.0
_QUIET_SECONDS = 20.0

_WRITES = ("INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE")
_SESSION = re.compile(r"\s*--\s+session:\s*(\S+)\s*")


@dataclass(frozen=True)
class Workload:
    """The application's statements, with the sessions that run them."""

    origin: str
    init: tuple[Statement, ...]
    statements: tuple[Statement, ...]
    owners: tuple[str, ...]
    """Each statement's session, as the last `-- session: NAME` line above it says."""

    @classmethod
    def of(cls, case: Case, rewritten: Source | None = None) -> "Workload":
        """Parse the case's workload, or a `rewritten` one."""
        dialect = engine_of(case).dialect
        source = rewritten or case.workload
        statements = tuple(split(source.text, dialect))
        if not statements and not rewritten:
            raise CaseError(f"{source.origin}: a workload needs at least one statement")
        # Markers in a rewrite are only comments, and a case with several sessions allows no rewrite.
        lines = enumerate([] if rewritten else source.text.split("\n"), 1)
        markers = [(number, found[1]) for number, line in lines if (found := _SESSION.fullmatch(line))]
        owners = tuple(next((name for n, name in reversed(markers) if n < s.line), "") for s in statements)
        if len(set(owners)) > 1 and case.spec.rewrite:
            raise CaseError(f"{source.origin}: a workload of several sessions can't have `rewrite: true`")
        for number, name in markers:
            if name.endswith(AT_REPLICA) and not case.spec.replica:
                raise CaseError(f"{source.origin}:{number}: {name} needs `replica: true` in case.yaml")
            if name.endswith(AT_REPLICA) and case.spec.rewrite:
                raise CaseError(
                    f"{source.origin}:{number}: a workload on the replica can't have `rewrite: true`"
                )
        init = tuple(split(case.init.text if case.init else "", dialect))
        return cls(source.origin, init, statements, owners)

    @classmethod
    def holdout_of(cls, case: Case) -> "Workload | None":
        """Parse the case's `holdout.sql`, if it has one."""
        return cls.of(replace(case, workload=case.holdout)) if case.holdout else None

    @property
    def uses_replica(self) -> bool:
        """Whether any of its sessions is on the replica."""
        return any(owner.endswith(AT_REPLICA) for owner in self.owners)

    @cached_property
    def autocommitted(self) -> tuple[Statement, ...]:
        """The statements that run outside any transaction."""
        never = any(one.tokens[:1] == ("SET",) and "AUTOCOMMIT" in one.tokens for one in self.init)
        found, open_ = [], set()
        for statement, owner in zip(self.statements, self.owners, strict=True):
            if statement.verb in ("BEGIN", "START"):
                open_.add(owner)
            elif owner not in open_ and not never:
                found.append(statement)
            elif statement.verb in ("COMMIT", "END") or (
                statement.is_rollback and "TO" not in statement.tokens
            ):
                open_.discard(owner)
        return tuple(found)

    @property
    def commits(self) -> bool:
        """Whether its text commits a write, so that a pass which stops half way may leave other rows."""
        return any(one.verb in ("COMMIT", "END") for one in self.statements) or any(
            one.verb in ("CALL", *_WRITES) or (one.verb == "WITH" and set(_WRITES) & set(one.tokens))
            for one in self.autocommitted
        )

    def spelled_out(self, dialect: Dialect) -> dict[Statement, Statement]:
        """Return each statement as plain SQL, with the values that are bound to it."""
        return spelled_out(self.init, self.statements, self.owners, dialect)

    def text(self, dialect: Dialect) -> str:
        """Return all of it as plain SQL, with what runs before it."""
        return ";\n".join(one.text for one in (*self.init, *self.spelled_out(dialect).values()))

    def is_repeatable_on(self, server: Server) -> bool:
        """Return whether a pass leaves a server's rows as they were, even one that stops half way."""
        return bool(server.journal) or not self.commits

    def server_of(self, statement: Statement, primary: Server) -> Server:
        """Return the server on which `statement` runs."""
        return primary.locate(self.owners[self.statements.index(statement)])[0]


@dataclass
class Pass:
    """One run of a workload, as far as it got."""

    results: list[ResultSet] = field(default_factory=list)
    tables: list[tuple[Statement, Table]] = field(default_factory=list)
    """The rows behind each of `results`, if they were asked for."""
    seconds: dict[Statement, float] = field(default_factory=dict)
    used: Counters = field(default_factory=lambda: Counters(None, None))
    error: SqlError | None = None
    stopped_at: Statement | None = None

    @property
    def slowest_first(self) -> list[Statement]:
        """The statements that ran, by the time that they took."""
        return sorted(self.seconds, key=self.seconds.__getitem__, reverse=True)

    @property
    def failure(self) -> str | None:
        """Where and why it stopped, or None if it ran to its end."""
        if self.error is None:
            return None
        where = f"at `{self.stopped_at.headline}`" if self.stopped_at else "while connecting"
        return f"the workload stopped {where}: {str(self.error).splitlines()[0]}"


def run_pass(
    server: Server,
    workload: Workload,
    *,
    patience: float = PATIENCE_SECONDS,
    count: bool = False,
    before: BeforeStatement | None = None,
    keep_rows: bool = False,
    take_back: bool = True,
) -> Pass:
    """Run `workload` once, on new connections as `app`. With `count`, read the work counters around it.

    On a server that has a journal, what it commits is taken back afterwards.
    """
    plain = workload.spelled_out(server.engine.dialect)
    outcome = Pass()
    returned: dict[int, list[ResultSet]] = {}
    kept: dict[int, Sequence[Table]] = {}
    journal = server.journal if take_back else None
    own: list[int] = []
    not_its_work = 0

    def announce(statement: Statement) -> int:
        text = plain.get(statement, statement).text
        return journal.before_statement(text, own) if journal and statement.verb != "PREPARE" else 0

    def prepare(session: Session, statement: Statement) -> None:
        nonlocal not_its_work
        if before:
            before(session, statement)
        not_its_work += announce(statement)

    try:
        with ExitStack() as stack:
            places = {owner: server.locate(owner) for owner in workload.owners}
            if journal:
                logins = sum(at is server for at, _ in places.values())
                stack.enter_context(journal.taking_back(workload.text(server.engine.dialect), logins))
            sessions = {
                owner: stack.enter_context(at.session(APP, name)) for owner, (at, name) in places.items()
            }
            own += [session.id for session in sessions.values() if session.watcher is server]
            for session in sessions.values():
                for outcome.stopped_at in workload.init:
                    announce(outcome.stopped_at)
                    session.run(outcome.stopped_at.text, patience=patience)
            starts = {at: _settled_counters(at) for at in {at for at, _ in places.values()} if count}
            for step in step_through(workload.statements, workload.owners, sessions, patience, prepare):
                statement = outcome.stopped_at = workload.statements[step.index]
                outcome.seconds[statement] = outcome.seconds.get(statement, 0) + step.seconds
                if isinstance(step.outcome, SqlError):
                    raise step.outcome
                tables = step.outcome.tables
                is_ordered = plain[statement].is_ordered
                returned[step.index] = [ResultSet.of(table, statement.line, is_ordered) for table in tables]
                kept[step.index] = tables if keep_rows else ()
            if starts:
                outcome.used = _used(server, workload, starts)
            if outcome.used.work:
                outcome.used = replace(outcome.used, work=outcome.used.work - not_its_work)
    except SqlError as error:
        outcome.error = error
    # In the script's order, up to the first statement that didn't end.
    for index in takewhile(returned.__contains__, range(len(returned))):
        outcome.results += returned[index]
        outcome.tables += [(workload.statements[index], table) for table in kept[index]]
    return outcome


def _used(primary: Server, workload: Workload, starts: Mapping[Server, Counters]) -> Counters:
    """The sum over the servers that the workload ran on."""
    parts = []
    for server, start in starts.items():
        owned = zip(workload.statements, workload.owners, strict=True)
        own = [statement for statement, owner in owned if primary.locate(owner)[0] is server]
        parts.append(server.engine.meter.used(start, server.engine.meter.read(server.query), own))
    return Counters(_total([part.work for part in parts]), _total([part.temp for part in parts]))


def _total(counts: Sequence[int | None]) -> int | None:
    return None if None in counts else sum(filter(None, counts))


def _settled_counters(server: Server) -> Counters:
    """The counters, once purge and the like have stopped moving them."""
    counters = server.engine.meter.read(server.query)
    deadline = time.monotonic() + _QUIET_SECONDS
    while server.engine.meter.is_shared and time.monotonic() < deadline:
        time.sleep(0.02)
        previous, counters = counters, server.engine.meter.read(server.query)
        if counters == previous:
            break
    return counters
