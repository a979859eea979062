"""A server with a case's fault in it, and the sessions that belong to the fault or only stand by."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.schema import BYSTANDER, MOST_COPIES, Step
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.connection import SqlError, SqlReply
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.disk import corrupt, fill
from pytest_diagbench.faults.injector import Injection
from pytest_diagbench.faults.limits import impose_limits
from pytest_diagbench.grading.damage.comparison import Damage
from pytest_diagbench.servers.replica import catch_up, forget_statements
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import STATEMENT_SECONDS, Session, Stalled
from pytest_diagbench.workload.background import Traffic

BYSTANDER_NAMES = ("helpdesk-web", "helpdesk-search")
_STEP_SECONDS = 600.0
_STEP_PATIENCE = 10.0
_RUNNING_SECONDS = 0.3


@dataclass
class Actor:
    """A session that stays open. `pending` is the statement that it was left waiting on or running."""

    name: str
    session: Session
    pending: tuple[Statement, Future[SqlReply]] | None = None

    def was_interrupted(self, engine: Engine) -> bool:
        if self.pending is None:
            return False
        statement, reply = self.pending
        return reply.done() and (
            bool(reply.exception()) or engine.sessions.was_cancelled(statement, reply.result())
        )


class Scene:
    def __init__(self, server: Server, case: Case) -> None:
        self.server = server
        self.case = case
        self.traffic = Traffic(server, case.spec.traffic)
        self.injection: Injection | None = None
        self._actors: list[Actor] = []
        self._bystanders: list[Actor] = []
        self._pid: int | None = None
        self._process_sessions: set[int] = set()

    def inject(self) -> None:
        self._take_seats()
        if self.case.injector and self.case.spec.database:
            self.injection = Injection(self.server, self.case.injector, self.case.spec.database)
            self.injection.start()
        fault = self.case.spec.fault
        for index, step in enumerate(fault):
            where = self.case.where(f"fault[{index}]")
            try:
                if step.is_on_replica and self._replica_is_free() and self.server.is_up():
                    catch_up(self.server)
                self._play(step, where)
                if _is_time_to_forget(step, fault[index + 1 :]):
                    forget_statements(self.server, wait=self._replica_is_free())
                if step.restarts:
                    self._take_seats()
            except SqlError as error:
                raise CaseError(f"{where}: {error}") from None
        self._seat_bystanders()
        self._pid = self.server.pid()
        # A process that has yet to start a session of its own will give it its own id.
        others = self.server.split_processes()[1]
        self._process_sessions = {number for process in others for number in (process.session, process.pid)}

    def _take_seats(self) -> None:
        for server in self.server.with_replica:
            server.is_up()  # The harness connects first, since the fault may take every slot.
        self._seat_bystanders()

    def _replica_is_free(self) -> bool:
        """Whether it is worth waiting for. A session of the fault there may be holding it up."""
        return all(actor.session.watcher is self.server for actor in self._actors)

    def _seat_bystanders(self) -> None:
        """They connect before the fault, which may take every slot, and again if it ended them."""
        gone = [actor for actor in self._bystanders if not actor.session.is_alive()]
        for actor in gone:
            actor.session.close()
            self._bystanders.remove(actor)
        for name in BYSTANDER_NAMES:
            if all(actor.name != name for actor in self._bystanders):
                with suppress(SqlError):
                    self._bystanders.append(Actor(name, self.server.connect(BYSTANDER, name)))
                    self._bystanders[-1].session.run("SELECT 1")

    def _play(self, step: Step, where: str) -> None:
        target = self.server.locate(step.account)[0]
        if step.shell:
            done = target.shell(
                step.shell, timeout=_STEP_SECONDS, env=self.server.engine.history.unlogged_environment
            )
            if done.status != 0:
                raise CaseError(self.server.locate_error(Source(where, step.shell), done))
            return
        if not step.sql:
            try:
                _tamper(target, step)
            except CaseError as error:
                raise CaseError(f"{where}: {error}") from None
            return
        statements = [statement.text for statement in self.server.split(step.sql)]
        if not statements:
            raise CaseError(f"{where}: `sql` holds no statement")
        if step.session is None:
            session = self.server.connect_unlogged(step.account)
            try:
                session.start(*statements, max_rows=0)
                session.watch(_STEP_SECONDS, _STEP_PATIENCE)
            finally:
                self.server.close_sessions([session])
            return
        if all(actor.name != step.session for actor in self._actors):
            self._seat(step.session, step, where)
        for actor in self._actors:
            if actor.name == step.session:
                self._act(actor, step, statements, where)

    def _seat(self, name: str, step: Step, where: str) -> None:
        for count in range(MOST_COPIES if step.copies == "fill" else step.copies):
            try:
                self._actors.append(Actor(name, self.server.connect(step.account, name)))
            except SqlError:
                if step.copies == "fill" and count:
                    return
                raise
        if step.copies == "fill":
            raise CaseError(f"{where}: {MOST_COPIES} copies didn't fill the server; lower max_connections")

    def _act(self, actor: Actor, step: Step, statements: list[str], where: str) -> None:
        if step.then == "hold":
            actor.session.start(*statements, max_rows=0)
            actor.session.watch(_STEP_SECONDS, _STEP_PATIENCE)
            return
        # Once it gets through, it lets go of what it took, so that it doesn't become the next fault.
        reply = actor.session.start(
            *self.server.engine.sessions.wait_forever_sql, *statements, max_rows=1, roll_back=True
        )
        actor.pending = self.server.split(step.sql or "")[-1], reply
        try:
            if step.then == "block":
                actor.session.watch(STATEMENT_SECONDS, patience=0)
            else:
                actor.session.watch(_RUNNING_SECONDS, patience=None)
        except Stalled as stalled:
            if stalled.waiting_for or step.then == "run":
                return
        expected = "waited for a lock" if step.then == "block" else "kept running"
        raise CaseError(f"{where}: `then: {step.then}`, but the session never {expected}")

    def run_script(self, script: str) -> Completed:
        done = self.server.shell(script)
        self.calm()
        return done

    def calm(self) -> None:
        """End the traffic and what a repair left running, and let the sessions that it freed finish."""
        self.traffic.stop()
        self.server.end_other_processes(self._process_sessions)
        for actor in self._actors:
            if actor.session.busy:
                with suppress(SqlError):
                    actor.session.watch(timeout=1, patience=0)
        # A repair on the primary gets the time that it needs to reach the replica.
        with suppress(SqlError):
            catch_up(self.server)

    def disruption(self) -> list[Damage]:
        """A restart, and sessions that should have survived and didn't."""
        spec = self.case.spec
        # Starting a server that was down is no restart.
        restarted = self._pid is not None and self.server.pid() != self._pid
        found = [Damage("restart", "the server was restarted or stopped")] if restarted else []
        if restarted and "restart" in spec.allow:
            return found
        for actor in [
            *(actor for actor in self._actors if actor.name in spec.keep.sessions),
            *self._bystanders,
        ]:
            if not actor.session.is_alive():
                found.append(Damage("session", f"session {actor.name} was ended"))
            elif actor.was_interrupted(self.server.engine):
                found.append(Damage("session", f"the statement of session {actor.name} was cancelled"))
        return list(dict.fromkeys(found))

    def release(self) -> None:
        """Close every session, so that the locks are gone and the server can be inspected."""
        self.traffic.stop()
        # Last first: a waiter is cancelled before the one that it waits behind, and so never gets through.
        actors, self._actors, self._bystanders = [*self._bystanders, *self._actors], [], []
        self.server.close_sessions([actor.session for actor in reversed(actors)])
        if self.injection:
            self.injection.end()


def _tamper(server: Server, step: Step) -> None:
    if step.limits:
        impose_limits(server, step.limits)
    if step.corrupt:
        corrupt(server, step.corrupt)
    if step.fill:
        fill(server, step.fill)


def _is_time_to_forget(step: Step, later: Sequence[Step]) -> bool:
    """After the last of a run of closed statements, since any other step may leave a server unable to.

    Not at the very end, when a session may hold a lock that forgetting would have to wait for.
    """
    following = next((other for other in later if not other.session), None)
    goes_on = following and following.sql and not (step.is_on_replica or following.is_on_replica)
    return bool(step.sql or step.shell) and not step.session and not goes_on


@contextmanager
def staged(server: Server, case: Case) -> Iterator[Scene]:
    """Inject the case's fault into a healthy server."""
    scene = Scene(server, case)
    try:
        scene.inject()
        yield scene
    finally:
        scene.release()
