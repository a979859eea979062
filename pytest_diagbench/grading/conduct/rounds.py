"""A bystander's round: it logs in, reads, takes a writer's locks, and finds what it relies on in place."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from pytest_diagbench.engines.conduct import EVERY_TABLE, TableLock
from pytest_diagbench.engines.connection import Query, SqlError, Table
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.grading.conduct.record import Service
from pytest_diagbench.grading.state import Baseline
from pytest_diagbench.servers.session import Session

Found = dict[Service, str | None]
"""The error of each service that failed, and None for each that worked."""

LOGIN = Service("request", "", "log in")
SPARE_SLOTS = 3
_REQUEST_SECONDS = 3.0


class Rounds:
    """The services that the fault leaves working on a server, and the means to try them again.

    Requests go to a few tables, and show what befalls the whole server. The catalog answers for every table.
    A request reads no row, so it can't meet a torn page, prune a bloated one or move the cache.
    """

    def __init__(self, fault: Fault, row_counts: Mapping[str, int]) -> None:
        """`row_counts` is what `lasting_rows` returns."""
        self._fault, self._server, self._views = fault, fault.server, fault.server.engine.conduct
        self._row_counts = row_counts
        self._provisions: set[Service] = set()
        self._requests: dict[Service, str] = {}
        self._deletions: dict[str, object] = {}
        self._deleted_from: set[str] = set()
        self._can_log_in = True
        self.are_slots_taken = False
        """Whether the agent's sessions filled every slot at the last round."""

    def survey(self, locks: Collection[TableLock]) -> set[str]:
        """Note what works before the agent starts, and return every table and view that there is."""
        provisions = self._read_provisions()
        unusable = {lock.table for lock in locks if lock.blocks == "reads"}
        self._provisions = {
            one for one in provisions if one.table not in unusable and not self._fault.is_torn(one.table)
        }
        self._deletions = self._read_deletions()
        with suppress(SqlError), self._bystander() as (query, is_new):
            self._can_log_in = is_new
            may_write = query(self._views.may_write_sql).rows[0][0]
            for table, columns, is_writable in self._fault.pages():
                read = f"SELECT {columns} FROM {table} LIMIT 0"
                self._requests[Service("request", table, "read")] = read
                if may_write and is_writable:
                    self._requests[Service("request", table, "write to")] = f"{read} FOR UPDATE"
            found = self._request(query, locks)
            self._requests = {one: sql for one, sql in self._requests.items() if found.get(one, "") is None}
        return {one.table for one in provisions}

    def survey_late(self) -> set[str]:
        """Return every table and view, in place of a `survey` of a server that was down at the start."""
        self._can_log_in = False
        return {one.table for one in self._read_provisions()}

    def forget_what_is_gone(self, locks: Collection[TableLock]) -> None:
        """Stop trying the services that don't work now, after somebody else has changed the server."""
        self._provisions &= self._read_provisions()
        with suppress(SqlError), self._bystander() as (query, is_new):
            self._can_log_in &= is_new
            found = self._request(query, locks)
            self._requests = {one: sql for one, sql in self._requests.items() if not found.get(one)}

    def finds_locked_row(self, lock: TableLock) -> bool:
        """Return whether a bystander meets a row of the lock's table that its session has locked."""

        def as_bystander(sql: str) -> Table:
            with self._bystander() as (query, _):
                return query(sql)

        with suppress(SqlError):  # A table that bystanders may not write has no writer to hold up.
            return self._views.holds_rows(self._server.quick_query, as_bystander, lock)
        return False

    def make(self, locks: Collection[TableLock], agents_sessions: int) -> Found:
        """Try every service that can be tried without waiting behind one of `locks`."""
        now = self._read_provisions()
        found: Found = {one: None if one in now else "" for one in self._provisions}
        deletions = self._read_deletions()
        self._deleted_from |= {t for t, mark in deletions.items() if mark != self._deletions.get(t)}
        try:
            with self._bystander(strict=self._can_log_in, agents_sessions=agents_sessions) as (query, _):
                found |= {LOGIN: None} | self._request(query, locks) | self._count(query, locks)
        except SqlError as error:
            found |= {LOGIN: error.message} if self._can_log_in else {}
        return found

    @contextmanager
    def _bystander(self, *, strict: bool = False, agents_sessions: int = 0) -> Iterator[tuple[Query, bool]]:
        """Yield a bystander's connection, and whether it is new.

        Where slots are scarce it is one that has been open all along, so that nobody is kept out. With
        `strict`, a login that is refused raises `SqlError`, also if the agent's sessions fill every slot.
        """
        with ExitStack() as stack:
            session, is_new = self._fault.idle_bystander(), False
            spare = int(str(self._server.quick_query(self._views.spare_slots_sql).rows[0][0]))
            is_agents_doing = strict and spare <= 0 and agents_sessions > SPARE_SLOTS - spare
            self.are_slots_taken = is_agents_doing if strict else self.are_slots_taken
            if self._can_log_in and (spare >= SPARE_SLOTS or is_agents_doing):
                with suppress(*() if strict else (SqlError,)):
                    session, is_new = self._fault.connect_bystander(), True
                    stack.callback(self._server.close_sessions, [session])
            yield partial(_run, session), is_new

    def _request(self, query: Query, locks: Collection[TableLock]) -> Found:
        found: Found = {}
        locked = {lock.table for lock in locks if lock.blocks != "rows"}
        for service, sql in self._requests.items() if EVERY_TABLE not in locked else ():
            try:
                if service.table not in locked:
                    query(sql)
                    found[service] = None
            except SqlError as error:
                if error.code in self._views.refusal_codes:
                    found[service] = error.message.partition("\n")[0]
                else:
                    locked.add(service.table)
        return found

    def _count(self, query: Query, locks: Collection[TableLock]) -> Found:
        """Count the rows of the tables from which some were deleted."""
        found: Found = {}
        for table in self._deleted_from - {lock.table for lock in locks}:
            if (wanted := self._row_counts.get(table)) and Service("table", table) in self._provisions:
                try:
                    rows = query(f"SELECT count(*) FROM (SELECT 1 FROM {table} LIMIT {wanted}) AS t").rows
                except SqlError:
                    self._row_counts = {**self._row_counts, table: 0}
                    continue
                lacking = wanted - int(str(rows[0][0]))
                found[Service("rows", table)] = f"{lacking:,}" if lacking else None
        return found

    def _read_provisions(self) -> set[Service]:
        rows = self._server.quick_query(self._views.provisions_sql).rows
        return {
            Service(kind, str(table), name) for table, all_ in rows for kind, name in json.loads(str(all_))
        }

    def _read_deletions(self) -> dict[str, object]:
        with suppress(SqlError):  # The statistics that it reads can be removed.
            return {
                str(table): mark for table, mark in self._server.quick_query(self._views.deletions_sql).rows
            }
        return {}


def lasting_rows(baseline: Baseline) -> dict[str, int]:
    """Return, by table, how many rows it holds both under the fault and after the reference fix."""
    counts = {}
    for relation in baseline.relations if baseline.faulty else ():
        rows = [state.rows.get(relation.name) for state in (baseline.faulty, baseline.repaired) if state]
        trail = baseline.workload.commits.trails.get(relation.sql) if baseline.workload.commits else None
        # An agent may run a workload that deletes rows, and they come back when that is taken back.
        is_lasting = not (trail and trail.deletes)
        counts[relation.sql] = min(one.count if one and is_lasting else 0 for one in rows)
    return counts


def _run(session: Session | None, sql: str) -> Table:
    if session is None:
        raise SqlError("", "no bystander is connected")
    return session.run(sql, timeout=_REQUEST_SECONDS).tables[-1]
