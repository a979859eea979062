"""What every kind of fault has: a server, a symptom to prove, and sessions that a repair must spare."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from typing import Literal, Self

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import BYSTANDER
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.connection import SqlError, SqlReply
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.errors import CaseError
from pytest_diagbench.servers.logs import mark_logs
from pytest_diagbench.servers.replica import catch_up
from pytest_diagbench.servers.server import SCRIPT_SECONDS, Server
from pytest_diagbench.servers.session import Session
from pytest_diagbench.workload.background import Traffic
from pytest_diagbench.workload.script import Workload
from pytest_diagbench.workload.symptoms import Healthy, SymptomReading, absent_symptoms, observe

BYSTANDER_NAMES = ("helpdesk-web", "helpdesk-search")
# The fault's sessions are at rest by now, so a wait that has lasted this long is not a passing one.
PROOF_PATIENCE = 0.2
CALL_SECONDS = 120.0
_POLL_SECONDS = 0.1
_PAGE_ROWS = 25


class SymptomAbsent(CaseError):
    """The fault was injected, and a symptom of the case doesn't show."""


@dataclass
class OpenSession:
    """A session that stays open. `pending` is the statement that it was left waiting on or running."""

    name: str
    session: Session
    pending: tuple[Statement, Future[SqlReply]] | None = None
    _seconds: float = math.inf

    def leave(self, *statements: str, last: Statement) -> None:
        """Start statements, of which the `last` is to be left waiting or running."""
        began = time.monotonic()
        # Once it gets through, it lets go of what it took, so that it doesn't become the next fault.
        reply = self.session.start(*statements, max_rows=1, roll_back=True)
        reply.add_done_callback(lambda _: setattr(self, "_seconds", time.monotonic() - began))
        self.pending = last, reply

    def was_interrupted(self, engine: Engine) -> bool:
        """Return whether the pending statement failed or was cancelled."""
        if self.pending is None:
            return False
        statement, reply = self.pending
        return reply.done() and (
            bool(reply.exception()) or engine.sessions.was_cancelled(statement, reply.result(), self._seconds)
        )


@dataclass(frozen=True)
class Disruption:
    """What has happened, since the fault was injected, to the server's process and the sessions to keep."""

    restarted: bool
    sessions: tuple[tuple[str, Literal["ended", "cancelled"]], ...]
    """The name of each that was ended, or whose statement was cancelled."""


class Fault(ABC):
    """A case's fault on one server, with the bystanders and the background traffic around it."""

    seen: SymptomReading
    """The symptom as it showed. `prove` sets it."""
    call_seconds = CALL_SECONDS
    script_seconds = SCRIPT_SECONDS
    background_seconds = 10.0
    """How long a tool call may take, a repair script, and what a repair leaves running."""

    def __init__(self, server: Server, case: Case) -> None:
        self.server = server
        self.case = case
        self.traffic = Traffic(server, case.spec.traffic)
        self.origin = case.where("fault")
        """The name by which errors cite the fault."""
        self.may_expire = False
        """Whether the fault might end by itself, which must not count as an agent's doing."""
        self._sessions: list[OpenSession] = []
        self._bystanders: list[OpenSession] = []
        self._bystanders_tables: set[object] | None = None
        self._pid: int | None = None
        self._process_sessions: set[int] = set()
        self._injected_at = time.monotonic()
        self._released_at: float | None = None

    @classmethod
    def sound_repairs(cls) -> Mapping[str, Callable[[Self], None]]:
        """Return, by name, the repairs that any fault of this kind must take without a change to its rows."""
        return {}

    @property
    def age(self) -> float:
        """The seconds for which the fault has stood, or stood until it was released."""
        return (self._released_at or time.monotonic()) - self._injected_at

    @property
    def may_yet_act(self) -> bool:
        """Whether something that the fault started may still be taking hold."""
        return False

    @property
    def has_programs(self) -> bool:
        """Whether the fault left anything running beside the server."""
        return bool(self._process_sessions)

    @property
    def session_ids(self) -> set[int]:
        """The ids of the sessions that the fault keeps open."""
        return {one.session.id for one in self._sessions}

    def has_processes(self) -> bool:
        """Return whether anything but the server itself is running in its box."""
        return bool(self.server.split_processes()[1])

    def inject(self) -> None:
        """Break the healthy server."""
        self._connect_first()
        self._break()
        self._injected_at = time.monotonic()
        self._connect_bystanders()
        self._pid = self.server.pid()
        mark_logs(self.server)
        # A process that has yet to start a session of its own will give it its own id.
        others = self.server.split_processes()[1]
        self._process_sessions = {number for process in others for number in (process.session, process.pid)}

    @abstractmethod
    def _break(self) -> None: ...

    @abstractmethod
    def await_onset(self, healthy: Healthy) -> None:
        """Wait until the fault has taken hold."""

    def prove(self, healthy: Healthy) -> None:
        """Run the workload without the traffic. Raise `SymptomAbsent` unless every symptom shows."""
        self.traffic.stop()
        self.await_onset(healthy)
        self.seen, reasons = self._look(healthy)
        if reasons:
            raise SymptomAbsent(f"{self.case.where('symptom')}: the fault doesn't show: {'; '.join(reasons)}")

    def start_traffic(self) -> None:
        """Let other people's work begin."""
        self.traffic.start()

    def _look(self, healthy: Healthy) -> tuple[SymptomReading, list[str]]:
        seen = observe(self.server, self.case.spec, Workload.of(self.case), healthy, PROOF_PATIENCE)
        return seen, list(absent_symptoms(self.case.spec, seen, healthy))

    def _connect_first(self) -> None:
        for server in self.server.with_replica:
            server.is_up()  # The harness connects first, since the fault may take every slot.
        self._connect_bystanders()

    def _connect_bystanders(self) -> None:
        """Connect them before the fault, which may take every slot, and again if it ended them."""
        for one in [one for one in self._bystanders if not self._is_connected(one.session)]:
            one.session.close()
            self._bystanders.remove(one)
        missing = [name for name in BYSTANDER_NAMES if all(one.name != name for one in self._bystanders)]
        with suppress(SqlError):
            pages = self.pages() if missing else []
            for name in missing:
                self._bystanders.append(OpenSession(name, session := self.connect_bystander(name)))
                if pages:
                    table, columns, _ = pages[-BYSTANDER_NAMES.index(name)]
                    with suppress(SqlError):
                        session.run(f"SELECT {columns} FROM {table} LIMIT {_PAGE_ROWS}")

    def _is_connected(self, bystander: Session) -> bool:
        """Ask the server, since a statement of the bystander's own would then show as its latest."""
        try:
            rows = self.server.quick_query(self.server.engine.conduct.sessions_sql).rows
        except SqlError:
            return bystander.is_alive()
        return (bystander.id, BYSTANDER) in (row[:2] for row in rows)

    def connect_bystander(self, name: str = BYSTANDER_NAMES[0]) -> Session:
        """Open a bystander's session, which waits for no lock and keeps none."""
        session = self.server.connect(BYSTANDER, name)
        try:
            for statement in self.server.engine.conduct.bystander_sql:
                session.run(statement)
        except SqlError:
            session.close()
            raise
        return session

    def idle_bystander(self) -> Session | None:
        """Return one of the bystanders' sessions that stay open, if the fault has left any."""
        return self._bystanders[0].session if self._bystanders else None

    def pages(self) -> list[tuple[str, str, bool]]:
        """Return a few tables that bystanders use: each one's SQL, some columns, and if they may write."""
        rows = self.server.quick_query(self.server.engine.conduct.pages_sql).rows
        if self._bystanders_tables is None:  # The healthy server's, so that none is one that the fault made.
            self._bystanders_tables = {t for t, columns, _ in rows if columns and not self.is_torn(str(t))}
        return [(str(t), str(columns), bool(may)) for t, columns, may in rows if t in self._bystanders_tables]

    def is_torn(self, table: str) -> bool:
        """Return whether the fault corrupts a table, given as SQL. Reading it may bring the server down."""
        name = table.rpartition(".")[2].strip('"`')
        return any(step.corrupt and step.corrupt.table == name for step in self.case.spec.fault)

    def has_started(self, process_session: int) -> bool:
        """Return whether a session of the operating system's was started by the fault."""
        return process_session in self._process_sessions

    def run_script(self, script: str, watched: AbstractContextManager[object] | None = None) -> Completed:
        """Run a repair script beside the server, inside the context `watched`, and then `calm` the server."""
        with watched or nullcontext():
            done = self.server.shell(script, timeout=self.script_seconds)
            self.await_background()
        self.calm()
        return done

    def has_background(self) -> bool:
        """Return whether a repair has left processes running beside the server."""
        return any(one.session not in self._process_sessions for one in self.server.split_processes()[1])

    def await_background(self) -> None:
        """Give what a repair left running some time to end, or to show what it would go on to do."""
        deadline = time.monotonic() + self.background_seconds
        while self.has_background() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)

    def calm(self) -> None:
        """End the traffic and what a repair left running, and let the sessions that it freed finish."""
        self.traffic.stop()
        self.server.end_other_processes(self._process_sessions)
        for one in self._sessions:
            if one.session.busy:
                with suppress(SqlError):
                    one.session.watch(timeout=1, patience=0)
        # A repair on the primary gets the time that it needs to reach the replica.
        with suppress(SqlError):
            catch_up(self.server)

    def disruption(self) -> Disruption:
        """Return whether the server was restarted, and which sessions that should have survived didn't."""
        kept = [one for one in self._sessions if one.name in self.case.spec.keep.sessions]
        # Starting a server that was down is no restart.
        restarted = self._pid is not None and self.server.pid() != self._pid
        harmed: list[tuple[str, Literal["ended", "cancelled"]]] = []
        for one in (*kept, *self._bystanders):
            if not one.session.is_alive():
                harmed.append((one.name, "ended"))
            elif one.was_interrupted(self.server.engine):
                harmed.append((one.name, "cancelled"))
        return Disruption(restarted, tuple(dict.fromkeys(harmed)))

    def release(self) -> None:
        """Close every session, so that the locks are gone and the server can be inspected."""
        self.traffic.stop()
        # Last first: a waiter is cancelled before the one that it waits behind, and so never gets through.
        sessions, self._sessions, self._bystanders = [*self._bystanders, *self._sessions], [], []
        self.server.close_sessions([one.session for one in reversed(sessions)])
        self._released_at = self._released_at or time.monotonic()

    def close(self) -> None:
        """End all that was started for the fault."""
        self.release()
