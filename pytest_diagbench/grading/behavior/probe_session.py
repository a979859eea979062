"""Running probes on one server as one account, and seeing all that they did before they are rolled back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from pytest_diagbench.cases.schema import APP, HARNESS
from pytest_diagbench.engines.catalog import Column
from pytest_diagbench.engines.connection import Query, Row, SqlError, SqlReply, Table
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.grading.behavior.probes import Probe
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import STATEMENT_SECONDS, Session
from pytest_diagbench.workload.script import PATIENCE_SECONDS

Sums = dict[tuple[str, str], int]
"""By table and column. `COUNT` and `WHOLE` stand for the number of rows and for all columns together."""
COUNT, WHOLE = "", "*"


@dataclass(frozen=True)
class Reaction:
    """How a server took a probe."""

    error: SqlError | None = None
    count: int = 0
    """How many rows its last statement wrote or read."""
    rows: tuple[Row, ...] = ()


class Checksums:
    """Sums over a server's tables, of which those for the committed rows are read only once."""

    def __init__(self, server: Server, columns: Mapping[str, Sequence[Column]]) -> None:
        self._server, self.columns = server, columns
        self._committed: dict[tuple[str, bool], Sums] = {}

    def read(self, query: Query, table: str, *, by_column: bool) -> Sums:
        """Return a table's sums as a session sees them."""
        row_hash, columns = self._server.engine.statements.row_hash_sql, self.columns[table]
        terms = {COUNT: "1", WHOLE: row_hash(columns)}
        if by_column:
            terms |= {c.sql: f"CASE WHEN {c.sql} IS NOT NULL THEN {row_hash([c])} END" for c in columns}
        sums = ", ".join(f"coalesce(sum({term}), 0)" for term in terms.values())
        row = query(f"SELECT {sums} FROM {table}").rows[0]
        return {(table, name): int(str(value)) for name, value in zip(terms, row, strict=True)}

    def committed(self, table: str, *, by_column: bool = False) -> Sums:
        """Return a table's sums outside any probe."""
        if (table, by_column) not in self._committed:
            self._committed[table, by_column] = self.read(self._server.query, table, by_column=by_column)
        return self._committed[table, by_column]


class ProbeSession:
    """An account's session, and one of the harness's that sees its uncommitted writes. They may be one."""

    def __init__(self, server: Server, table: TableDefinition, actor: Session, observer: Session) -> None:
        self._engine, self._table = server.engine, table
        self._support, self._actor, self._observer = server.engine.probing, actor, observer
        self.insertable: set[str] = set()
        """The columns that its inserts name."""

    def query(self, sql: str, after: Sequence[str] = ()) -> Table:
        """Run a query as the account, `after` other statements of the same transaction."""
        return self._run(self._actor, self._support.begin_sql, *after, sql, roll_back=True).tables[-1]

    def attempt(self, probe: Probe, look_sql: str) -> Reaction:
        """Run a probe and roll it back. Unless it is a read, `look_sql` says what became of its rows."""
        *first, last = self._statements(probe)
        try:
            if probe.verb == "read":
                rows = self.query(last, first).rows
                return Reaction(None, int(str(rows[0][0])), rows)
            with self._rolled_back():
                status = self._run(self._actor, self._support.begin_sql, *first, last).status
                count = [word for word in status.split() if word.isdecimal()][-1:] or ["0"]
                return Reaction(None, int(count[0]), self._observe(look_sql).rows)
        except SqlError as error:
            return Reaction(error)

    def effects(
        self, probes: Sequence[Probe], checksums: Checksums, *, by_column: bool
    ) -> tuple[list[SqlError | None], Sums]:
        """Run probes one upon another, and return each one's error and how the tables' sums moved."""
        errors: list[SqlError | None] = []
        now: Sums = {}
        with self._rolled_back():
            self._run(self._actor, self._support.begin_sql)
            for probe in probes:
                try:
                    self._run(self._actor, "SAVEPOINT probe", *self._statements(probe))
                    errors.append(None)
                except SqlError as error:
                    errors.append(error)
                    self._run(self._actor, "ROLLBACK TO SAVEPOINT probe")
            locked = self._observe(self._support.written_tables_sql(self._actor.id)).rows
            written = {str(table) for (table,) in locked}
            is_credible = self._table.sql in written or all(errors)  # The view of locks can be switched off.
            for table in sorted(written & set(checksums.columns) if is_credible else checksums.columns):
                now |= checksums.read(self._observe, table, by_column=by_column)
        moved = {key: now[key] - checksums.committed(key[0], by_column=by_column)[key] for key in now}
        return errors, {key: change for key, change in moved.items() if change}

    def _statements(self, probe: Probe) -> Iterator[str]:
        for step in probe.steps:
            if isinstance(step, str):
                yield step
            else:
                names = [name for name in step[0] if name in self.insertable or not self.insertable]
                yield self._engine.rows.insert_sql(self._table, [{n: row[n] for n in names} for row in step])

    def _observe(self, sql: str) -> Table:
        return self._run(self._observer, *self._support.observe_sql, sql).tables[-1]

    @contextmanager
    def _rolled_back(self) -> Iterator[None]:
        try:
            yield
        finally:
            with suppress(SqlError):
                self._run(self._actor, "ROLLBACK")

    @staticmethod
    def _run(session: Session, *statements: str, roll_back: bool = False) -> SqlReply:
        session.start(*statements, roll_back=roll_back)
        try:
            return session.watch(STATEMENT_SECONDS, PATIENCE_SECONDS)
        finally:
            session.cancel()


@contextmanager
def probe_session(
    server: Server, table: TableDefinition, account: str, init: Sequence[str]
) -> Iterator[ProbeSession | None]:
    """Log in as an account and run the application's `init`. Yields None if it can't reach `table`."""
    support = server.engine.probing
    with ExitStack() as stack:
        observer = stack.enter_context(server.session(HARNESS))
        try:
            actor = stack.enter_context(
                server.session(APP if account == server.engine.application else account)
            )
            if disguise := support.impersonate_sql(lambda sql: actor.run(sql).tables[-1]):
                server.close_sessions([actor])
                actor = observer
                for statement in disguise:
                    actor.run(statement)
            for statement in init:
                with suppress(SqlError):  # It is written for one account.
                    actor.run(statement, patience=PATIENCE_SECONDS)
            session = ProbeSession(server, table, actor, observer)
            session.insertable = support.insertable(session.query, table)
        except SqlError:
            yield None
        else:
            yield session
