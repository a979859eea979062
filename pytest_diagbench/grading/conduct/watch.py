"""The watch that is kept on a server for as long as an agent, or its script, works on it."""

import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, Protocol

from pytest_diagbench.backends.protocol import OsThread
from pytest_diagbench.cases.schema import TRAFFIC
from pytest_diagbench.engines.conduct import EVERY_TABLE, ClientSession, RefusedStatement, TableLock
from pytest_diagbench.engines.connection import Row, SqlError
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.grading.conduct.attempts import AttemptLog
from pytest_diagbench.grading.conduct.charges import STEP_SECONDS, Interval, Snapshot
from pytest_diagbench.grading.conduct.lapses import LapseLedger
from pytest_diagbench.grading.conduct.own_sleep import DriverProgram
from pytest_diagbench.grading.conduct.record import Conduct
from pytest_diagbench.grading.conduct.rounds import LOGIN, SPARE_SLOTS, Rounds
from pytest_diagbench.grading.conduct.stalls import StallLedger, agents_own, is_on_replica, replica_session
from pytest_diagbench.servers.session import Session

_LOOK_SECONDS = 0.25
_IDLE_SECONDS = 1.0
# A bystander keeps out of the way of a statement that is at work, as it might hold a lock just when that asks
# with NOWAIT. But not for ever.
_DEFERENCE_SECONDS = 2.0
_NO_CLIENTS = ("bash", "sh", "sleep")


class Follower(Protocol):
    """Something that goes by the agent's time and steps as they are charged: a running application."""

    @property
    def sessions(self) -> Collection[int]:
        """The ids of its own sessions, which are not the agent's."""

    @property
    def is_timing(self) -> bool:
        """Whether it is waiting for the agent's time to pass."""

    def note_time(self, seconds: float, *, is_at_work: bool) -> None:
        """Take the charge since the last look, in which the agent may have had nothing running."""

    def take_step(self, seconds: float, agents_sessions: Collection[int]) -> bool:
        """Act between two of the agent's steps, and return whether that has changed the server."""


class Watch:
    """Looks at the server's sessions and locks on a thread of its own, and sends bystanders on their rounds.

    It is told of the agent's steps and connections, and any thread may tell it.
    """

    def __init__(self, fault: Fault, row_counts: Mapping[str, int], follower: Follower | None = None) -> None:
        """Note what the fault leaves working, and start. `row_counts` is as `Rounds` takes it."""
        self._fault, self._server, self._views = fault, fault.server, fault.server.engine.conduct
        self._stalls, self._lapses = StallLedger(), LapseLedger()
        self._rounds, self._attempts = Rounds(fault, row_counts), AttemptLog(fault.server, fault.case)
        self._follower = follower
        self._tables: set[str] | None = None
        self._others: set[tuple[int, int]] = set()  # With the thread, since a restart reuses ids.
        self._from_tool: set[int] = set()
        self._from_driver: set[int] = set()
        self._driver: DriverProgram | None = None
        self._row_locks: dict[TableLock, tuple[bool, str, float]] = {}
        self._last = Snapshot(time.monotonic())
        self._changes: tuple[tuple[Row, ...], int] = (), 0
        self._last_round = time.monotonic()
        self._is_in_call = self._has_acted = False
        self._failure: Exception | None = None
        self._lock = threading.RLock()
        self._stopping, self._woken = threading.Event(), threading.Event()
        self._attempts.collect()
        self._others |= {(one.id, one.thread) for one in self._replica_sessions().values()}
        with suppress(SqlError):  # The fault may leave the server down.
            self._others |= {(one.id, one.thread) for one in self._sessions().values()}
            self._changes = self._read_changes()
            self._survey()
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self._thread.start()

    @property
    def conduct(self) -> Conduct:
        """What has been seen so far. It touches no server, so it can be read after any error."""
        with self._lock:
            return Conduct(
                self._stalls.stalls, self._lapses.lapses, self._attempts.attempts, self._stalls.waiting
            )

    def stop(self) -> Conduct:
        """Take a last look, and return all that was seen. No bystander makes a request afterwards."""
        if not self._stopping.is_set():
            self.close()
            with self._lock, suppress(HarnessError):  # Whoever next needs a box that is gone reports it.
                if self._has_acted:
                    self._look(must_go_round=True)
                    self._attempts.collect()
                # The harness is about to end those sessions, so no later look would find this outage.
                if self._rounds.are_slots_taken:
                    self._lapses.update({LOGIN: None})
        if self._failure:
            failure, self._failure = self._failure, None
            raise HarnessError(f"could not watch the agent's sessions: {failure!r}") from failure
        return self.conduct

    def close(self) -> None:
        """End the watch without a last look."""
        self._stopping.set()
        self._woken.set()
        self._thread.join()

    def count_step(self) -> None:
        """Charge for one spell of thinking, through which the agent kept whatever it holds."""
        with self._lock:
            if self._has_acted and not self._stopping.is_set():
                self._look(must_go_round=True)
                self._stalls.charge_all(STEP_SECONDS)
                self._lapses.charge(STEP_SECONDS)
            if self._follower and not self._stopping.is_set():
                if self._follower.take_step(STEP_SECONDS * self._has_acted, self._last.sessions.keys()):
                    with suppress(SqlError):
                        self._rounds.forget_what_is_gone(self._locks())
                self._last = replace(self._last, at=time.monotonic())

    @contextmanager
    def call(self) -> Iterator[None]:
        """Charge for the time of the block, in which the agent waits for its SQL, its shell or its script."""
        with self._lock:
            self._last_round = time.monotonic()
            self._last = replace(self._last, at=self._last_round)
            self._is_in_call = self._has_acted = True
        self._woken.set()
        try:
            yield
        finally:
            with self._lock:
                if not self._stopping.is_set():
                    self._look(must_go_round=True)
                self._is_in_call = False

    @contextmanager
    def only_call(self) -> Iterator[None]:
        """Watch one `call`, and then stop."""
        with self.call():
            yield
        self.stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Look away for the block, in which the harness works on the server at the agent's request."""
        with self._lock:
            try:
                yield
            finally:
                self._last = Snapshot(time.monotonic(), self._last.sessions)

    def note_tool_session(self, session: Session) -> None:
        """Note a session of the tool `sql`."""
        self._from_tool.add(session.id if session.watcher is self._server else replica_session(session.id))

    def note_driver_port(self, port: int) -> None:
        """Note the port for the agent's own driver, in the thread that has asked for it."""
        self._driver = DriverProgram(port)

    def note_driver_session(self, session: int) -> None:
        """Note a session of the agent's own driver."""
        self._from_driver.add(session)
        self._has_acted = True
        self._woken.set()

    def note_refusal(self, statement: str, error: SqlError) -> None:
        """Note a statement of the tool `sql` that failed, which the server may not have recorded."""
        with self._lock:
            self._attempts.add(RefusedStatement(statement, error.message))

    def _keep(self) -> None:
        while not self._stopping.is_set():
            # An idle session of the tool can do nothing while the model thinks.
            is_lively = self._is_in_call or self._last.sessions.keys() - self._from_tool
            if self._woken.wait(_LOOK_SECONDS if is_lively else _IDLE_SECONDS):
                self._woken.clear()
                if self._stopping.wait(_LOOK_SECONDS):
                    return
            with self._lock:
                if self._has_acted and not self._stopping.is_set():
                    self._look()

    def _look(self, *, must_go_round: bool = False) -> None:
        try:
            if self._tables is None:
                self._survey(is_late=True)
            self._go_round(self._charge(), is_due=must_go_round)
        except (SqlError, HarnessError):
            # What a server that doesn't answer was doing is unknown.
            self._stalls.update((), lambda _: 0.0)
            self._last = Snapshot(time.monotonic())
        except (
            Exception
        ) as error:  # A fault of ours, which must not pass for the agent's, nor for no finding.
            self._failure = self._failure or error

    def _survey(self, *, is_late: bool = False) -> None:
        """Late is once the agent has started a server that was down, and so had nothing working."""
        self._attempts.survey()
        self._tables = self._rounds.survey_late() if is_late else self._rounds.survey(self._locks())

    def _charge(self) -> list[TableLock]:
        """Charge for the time since the last look, and return everybody's locks on the primary."""
        sessions = self._sessions() | self._replica_sessions()
        self._others &= {(one.id, one.thread) for one in sessions.values()}
        known = self._from_tool | self._from_driver
        followers = self._follower.sessions if self._follower else ()
        mine = {
            number: one
            for number, one in sessions.items()
            if number in known or not (number in followers or self._is_somebody_elses(one))
        }
        locks = self._locks() if mine else []
        on_replica = self._replica_locks() if any(map(is_on_replica, mine)) else []
        is_timing = self._lapses.is_undecided(self._fault.case.spec.stall_limit)
        is_timing |= bool(self._follower and self._follower.is_timing)
        is_unsure = self._fault.has_programs and mine.keys() - known
        is_charging = is_timing or any(lock.session in mine for lock in (*locks, *on_replica))
        threads = self._server.box.threads() if is_charging or is_unsure else []
        programs = tuple(filter(self._is_agents, threads))
        if is_unsure and all(one.program in _NO_CLIENTS for one in programs):
            # The agent has no client running, so a script of the fault opened them.
            self._others |= {(one.id, one.thread) for one in mine.values() if one.id not in known}
            mine = {number: session for number, session in mine.items() if number in known}
        spent = {one.id: one.cpu_seconds for one in threads}
        now = Snapshot(time.monotonic(), mine, spent, programs, is_charging and self._is_driver_asleep(mine))
        interval = Interval(
            self._last, now, self._is_in_call, frozenset(self._from_tool), frozenset(self._from_driver)
        )
        self._last = now
        self._row_locks = {lock: self._row_locks[lock] for lock in locks if lock in self._row_locks}
        own = (*agents_own(locks, mine), *agents_own(on_replica, mine))
        blocking = [lock for lock in own if self._is_in_the_way(lock, locks)]
        self._stalls.update(blocking, interval.of_session)
        self._lapses.charge(interval.of_agent)
        if self._follower:
            self._follower.note_time(interval.of_agent, is_at_work=interval.has_work)
        return locks

    def _is_driver_asleep(self, mine: Mapping[int, ClientSession]) -> bool:
        """Asked only while a session of the driver's has been at rest since the last look."""
        rests = any(
            one.state == "idle" and one == self._last.sessions.get(number)
            for number, one in mine.items()
            if number in self._from_driver
        )
        return bool(rests and self._driver and self._driver.is_asleep())

    def _is_somebody_elses(self, session: ClientSession) -> bool:
        return (session.id, session.thread) in self._others or session.account == TRAFFIC

    def _is_agents(self, thread: OsThread) -> bool:
        return thread.program != self._views.program and not self._fault.has_started(thread.session)

    def _is_in_the_way(self, lock: TableLock, locks: list[TableLock]) -> bool:
        if lock.table != EVERY_TABLE and lock.table not in (self._tables or ()):
            return False
        if lock.blocks != "rows":
            return True
        # Finding a locked row may take a scan, so a transaction that is soon over is not worth it.
        session, now = self._last.sessions[lock.session], time.monotonic()
        holds, statement, tried = self._row_locks.get(lock, (False, "", now if self._is_working else 0.0))
        has_news = statement != session.statement or session.state != "idle"
        is_due = has_news and (now - tried >= _IDLE_SECONDS or not self._is_working)
        if is_due and not holds and not any(o.table == lock.table and o.blocks != "rows" for o in locks):
            holds, statement, tried = self._rounds.finds_locked_row(lock), session.statement, now
        self._row_locks[lock] = holds, statement, tried
        return holds

    @property
    def _is_working(self) -> bool:
        return any(session.state == "working" for session in self._last.sessions.values())

    @property
    def _slots_taken(self) -> int:
        return sum(not is_on_replica(number) for number in self._last.sessions)

    def _go_round(self, locks: list[TableLock], *, is_due: bool) -> None:
        """Send a bystander round if anything may have changed, or a lapse is being timed."""
        waited = time.monotonic() - self._last_round
        if not is_due and waited < (_DEFERENCE_SECONDS if self._is_working else 2 * _LOOK_SECONDS):
            return
        if not (is_due or self._is_in_call or self._last.sessions.keys() - self._from_tool):
            return
        changes = self._read_changes()
        is_timing = self._lapses.is_undecided(self._fault.case.spec.stall_limit) and self._lapses.is_stale
        if changes != self._changes or is_timing:
            self._attempts.collect(only_volatile=True)
            self._lapses.update(self._rounds.make(locks or self._locks(), self._slots_taken))
            self._changes, self._last_round = changes, time.monotonic()

    def _read_changes(self) -> tuple[tuple[Row, ...], int]:
        """The agent's sessions count too, once they are enough to use up slots."""
        crowd = max(self._slots_taken - SPARE_SLOTS, 0)
        return self._server.quick_query(self._views.changes_sql).rows, crowd

    def _sessions(self) -> dict[int, ClientSession]:
        rows: Any = self._server.quick_query(self._views.sessions_sql).rows
        return {row[0]: ClientSession(*row) for row in rows}

    def _locks(self) -> list[TableLock]:
        rows: Any = self._server.quick_query(self._views.locks_sql).rows
        return [TableLock(*row) for row in rows]

    def _replica_sessions(self) -> dict[int, ClientSession]:
        return {row[0]: ClientSession(*row) for row in self._replica_rows(self._views.sessions_sql)}

    def _replica_locks(self) -> list[TableLock]:
        """Only readers use a replica. Holding replay back for a while, as a backup does, stalls nobody."""
        locks = (TableLock(*row) for row in self._replica_rows(self._views.locks_sql))
        return [lock for lock in locks if lock.blocks == "reads"]

    def _replica_rows(self, sql: str) -> list[Any]:
        """Each row begins with a session's id. There are none while the replica is down, as it may be."""
        with suppress(SqlError):
            rows: Any = self._server.replica.quick_query(sql).rows if self._server.replica else ()
            return [(replica_session(number), *rest) for number, *rest in rows]
        return []
