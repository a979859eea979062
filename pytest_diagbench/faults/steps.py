"""The kind of fault that `case.yaml` spells out as steps: SQL, shell scripts, limits and damage to disks."""

from collections.abc import Sequence

from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.schema import MOST_COPIES, Step
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.fault import Fault, OpenSession
from pytest_diagbench.faults.host import corrupt, fill, impose_limits
from pytest_diagbench.servers.replica import catch_up, erase_history
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import STATEMENT_SECONDS, Stalled
from pytest_diagbench.workload.symptoms import Healthy

_STEP_SECONDS = 600.0
_STEP_PATIENCE = 10.0
_RUNNING_SECONDS = 0.3


class StepFault(Fault):
    """A fault that is made by running a case's steps in order."""

    def await_onset(self, healthy: Healthy) -> None:
        """Return at once, since each step is watched until it has had its effect."""

    def _break(self) -> None:
        fault = self.case.fault.steps
        for index, step in enumerate(fault):
            where = self.case.where(f"fault[{index}]")
            try:
                if step.is_on_replica and self._replica_is_free() and self.server.is_up():
                    catch_up(self.server)
                self._run_step(step, where)
                if _is_time_to_forget(step, fault[index + 1 :]):
                    erase_history(self.server, wait=self._replica_is_free())
                if step.restarts:
                    self._connect_first()
            except SqlError as error:
                raise CaseError(f"{where}: {error}") from None

    def _replica_is_free(self) -> bool:
        """Whether it is worth waiting for. A session of the fault there may be holding it up."""
        return all(one.session.watcher is self.server for one in self._sessions)

    def _run_step(self, step: Step, where: str) -> None:
        target = self.server.locate(step.account)[0]
        if step.shell:
            done = target.shell(
                step.shell, timeout=_STEP_SECONDS, env=self.server.engine.history.unlogged_environment
            )
            if done.status != 0:
                raise CaseError(self.server.describe_error(Source(where, step.shell), done))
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
        if all(one.name != step.session for one in self._sessions):
            self._open(step.session, step, where)
        for one in self._sessions:
            if one.name == step.session:
                self._run_in(one, step, statements, where)

    def _open(self, name: str, step: Step, where: str) -> None:
        for count in range(MOST_COPIES if step.copies == "fill" else step.copies):
            try:
                self._sessions.append(OpenSession(name, self.server.connect(step.account, name)))
            except SqlError:
                if step.copies == "fill" and count:
                    return
                raise
        if step.copies == "fill":
            raise CaseError(f"{where}: {MOST_COPIES} copies didn't fill the server; lower max_connections")

    def _run_in(self, one: OpenSession, step: Step, statements: list[str], where: str) -> None:
        if step.then == "hold":
            one.session.start(*statements, max_rows=0)
            one.session.watch(_STEP_SECONDS, _STEP_PATIENCE)
            return
        patient = self.server.engine.sessions.wait_forever_sql
        one.leave(*patient, *statements, last=self.server.split(step.sql or "")[-1])
        try:
            if step.then == "block":
                one.session.watch(STATEMENT_SECONDS, patience=0)
            else:
                one.session.watch(_RUNNING_SECONDS, patience=None)
        except Stalled as stalled:
            if stalled.waiting_for or step.then == "run":
                return
        expected = "waited for a lock" if step.then == "block" else "kept running"
        raise CaseError(f"{where}: `then: {step.then}`, but the session never {expected}")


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
