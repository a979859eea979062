"""One running server: an engine in a box."""

import io
import shlex
import tarfile
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from typing import Protocol, Self

from pytest_diagbench.backends.protocol import Box, Completed, Process
from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.ops import OPS_FOLDER
from pytest_diagbench.cases.schema import ADMIN, AT_REPLICA, HARNESS
from pytest_diagbench.cases.sql import Statement, split
from pytest_diagbench.engines.connection import Connection, Endpoint, Query, SqlError, Table
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.errors import CaseError, HarnessError
from pytest_diagbench.servers.kills import KillWatch
from pytest_diagbench.servers.session import Session

SCRIPT_SECONDS = 300.0
LOAD_SECONDS = 3600.0
_QUERY_SECONDS = 600.0
_QUICK_SECONDS = 10.0
_LOCKED_OUT_SECONDS = 5.0
_CATALOG_ROWS = 2_000_000


class CommitJournal(Protocol):
    """The means to take back what a workload commits on a server. See `workload.commits`."""

    def taking_back(self, sql: str, logins: int) -> AbstractContextManager[None]:
        """Return the context for a pass of the workload `sql`, after which its commits are taken back.

        In it the pass opens and closes `logins` sessions on this server, and raises `SqlError` if it stops.
        """

    def before_statement(self, sql: str, sessions: Collection[int]) -> int:
        """Note that a pass with these sessions is about to send `sql`. Return the work that this has cost."""

    def listen(self, sent: Callable[[], Sequence[str]]) -> None:
        """Note that an agent begins. `sent` returns its SQL and shell so far, which may run the workload."""

    def settle(self, *, is_last: bool = False) -> None:
        """Take back what is left of any run, the agent's too. After the last time, nobody is listened to."""


class Server:
    """A database server, with its shell, its connections and its processes."""

    def __init__(self, engine: Engine, box: Box, *, is_replica: bool = False) -> None:
        self.engine = engine
        self.box = box
        self.twin: Server | None = None
        """A healthy server to time this one against, where a case is measured in time."""
        self.replica: Server | None = None
        """A second server in the same box, which follows this one."""
        self.journal: CommitJournal | None = None
        """Set where the workload commits writes."""
        self.committed_traffic = ""
        """The SQL of the background traffic that no rollback follows."""
        self.log_marks = ""
        """What identifies the logs that it had when the fault was complete. See `servers.logs`."""
        self.lift_restriction: Callable[[], None] = lambda: None
        """Takes back what a limited level of access has changed. See `servers.restriction`."""
        self._is_replica = is_replica
        self._layout = box.layout.replica if is_replica else box.layout
        self.environment = {**self._layout.environment(), **engine.control.environment(self._layout)}
        self.kills = KillWatch(box, self.environment)
        self._harness: Session | None = None
        self._refused_since: float | None = None
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the box, which ends the server and its replica."""
        self.box.close()
        for server in self.with_replica:
            server.disconnect()

    @property
    def with_replica(self) -> tuple["Server", ...]:
        """This server, and then its replica if it has one."""
        return (self, self.replica) if self.replica else (self,)

    def locate(self, login: str) -> tuple["Server", str]:
        """Return the server that a login such as `app` or `app@replica` means, and its name there."""
        name = login.removesuffix(AT_REPLICA)
        return (self.replica, name) if self.replica and name not in (login, HARNESS) else (self, login)

    # The shell.

    def shell(
        self, script: str, *, timeout: float = SCRIPT_SECONDS, stdin: str = "", env: Mapping[str, str] = {}
    ) -> Completed:
        """Run bash beside the server, where the bare client connects as `admin`."""
        started = time.monotonic()
        done = self.box.run(script, {**self.environment, **env}, timeout, stdin.encode())
        self.kills.hear(script, done, time.monotonic() - started)
        return done

    def output(self, script: str) -> str:
        """Run a script of ours and return what it prints, whether or not it succeeds."""
        return self.shell(f"{{\n{script}\n}} 2>/dev/null", timeout=60).output

    def require(self, script: str, purpose: str) -> None:
        """Run a script of ours. If it fails, raise HarnessError: "could not `purpose` ..."."""
        done = self.shell(script)
        if done.status != 0:
            raise HarnessError(f"could not {purpose} {self.engine.title}:\n{done.output.strip()[-3000:]}")

    def configure(self, settings: Mapping[str, str]) -> None:
        """Write the configuration, with `settings`, and the commands that start and stop the server."""
        writes = [
            f'printf %s {shlex.quote(text)} > "$DB_ROOT/{path}"'
            for path, text in self.engine.control.files(self._layout, settings).items()
        ]
        self.require("\n".join(["set -e", *writes, 'chmod +x "$DB_ROOT"/bin/*']), "configure")

    def put_ops(self, files: Mapping[str, str]) -> None:
        """Write a case's runbooks and notes beside the server, in the folder that `$OPS` then names."""
        self.environment["OPS"] = f"{self._layout.root}/{OPS_FOLDER}"
        # As one archive, so that an application's many files take one command and have one time.
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
            for name, text in files.items():
                entry = tarfile.TarInfo(name)
                entry.size, entry.mtime = len(data := text.encode()), int(time.time())
                archive.addfile(entry, io.BytesIO(data))
        script = 'mkdir -p "$OPS" && tar -xf - --no-same-owner -C "$OPS"'
        if (done := self.box.run(script, self.environment, SCRIPT_SECONDS, packed.getvalue())).status != 0:
            raise HarnessError(f"could not write {OPS_FOLDER}/: {done.output.strip()}")

    def load(self, source: Source, database: str | None = None) -> None:
        """Run SQL of our own as `admin`, in the client. A user's set-up goes through `DumpLoader`."""
        control = self.engine.control
        command = control.load_script_in(database) if database else control.load_script
        done = self.shell(command, timeout=LOAD_SECONDS, stdin=source.text)
        if done.status != 0:
            raise CaseError(self.describe_error(source, done))

    def describe_error(self, source: Source, done: Completed) -> str:
        """Return what a failed script printed, behind its file and the line that the client named."""
        if found := self.engine.control.load_error.search(done.output):
            return f"{source.origin}:{found['line']}: {found['message'].strip()[:2000]}"
        ending = "did not finish in time" if done.status is None else f"exited with status {done.status}"
        return f"{source.origin}: {ending}\n{done.output.strip()[-2000:]}".strip()

    # Connections.

    def connect(self, account: str = ADMIN, name: str = "") -> Session:
        """Open a session with no settings of ours. `name` is shown as its application's name."""
        server, user = self.locate(account)
        return Session(server._open(lambda at: self.engine.connector.connect(at, user, name)), server)

    def connect_unlogged(self, account: str) -> Session:
        """Open a session for a fault's steps, which must leave no trace in the log."""
        server, user = self.locate(account)
        return Session(server._open(lambda at: self.engine.connector.connect_unlogged(at, user)), server)

    def endpoint(self) -> AbstractContextManager[Endpoint]:
        """Return the context in which the host can reach this server at the address that it yields."""
        return self.box.endpoint(replica=self._is_replica)

    def _open(self, connect: Callable[[Endpoint], Connection]) -> Connection:
        try:
            with self.endpoint() as endpoint:
                return connect(endpoint)
        except ConnectionRefusedError as error:
            raise SqlError("", f"the server is not running: {error}", lost=True) from None

    def query(self, sql: str, timeout: float = _QUERY_SECONDS) -> Table:
        """Run a statement on the harness's own connection, which is kept so that it always has a slot."""
        with self._lock:
            was_open = self._harness is not None
            if self._harness is None:
                self._refused_since = self._refused_since or time.monotonic()
                connection = self._open(lambda at: self.engine.connector.connect(at, HARNESS, HARNESS))
                self._harness, self._refused_since = Session(connection, None), None
            try:
                return _last_table(self._harness, sql, timeout)
            except SqlError as error:
                if error.lost:
                    self.disconnect()
                    if was_open:
                        return self.query(sql, timeout)
                raise

    @contextmanager
    def exclusive(self, first: Sequence[str], last: Sequence[str]) -> Iterator[Query]:
        """Keep the harness's connection for one thread, between some statements, and yield its `query`."""
        with self._lock:
            for statement in first:
                self.query(statement)
            session = self._harness
            assert session
            try:
                # It never connects again, since a new connection would lack the settings.
                yield lambda sql: _last_table(session, sql, _QUERY_SECONDS)
            finally:
                for statement in last:
                    self.query(statement)

    @contextmanager
    def database(self, name: str) -> Iterator[Query]:
        """Open a connection of the harness's to another database, and yield its `query`."""
        connector = self.engine.connector.for_database(name)
        session = Session(self._open(lambda at: connector.connect(at, HARNESS, HARNESS)), None)
        try:
            yield lambda sql: _last_table(session, sql, _QUERY_SECONDS)
        finally:
            session.close()

    @contextmanager
    def viewed_in(self, database: str) -> Iterator["Server"]:
        """Yield this server with every connection, of any account, going to another database."""
        engine = replace(
            self.engine, database=database, connector=self.engine.connector.for_database(database)
        )
        view = Server(engine, self.box, is_replica=self._is_replica)
        view.kills = self.kills
        try:
            yield view
        finally:
            view.disconnect()

    def disconnect(self) -> None:
        """Close the harness's own connection. The next query opens another."""
        with self._lock:
            if self._harness:
                self._harness.close()
            self._harness = None

    def quick_query(self, sql: str) -> Table:
        """Run `query` with a short time limit, for what a working server answers at once."""
        return self.query(sql, _QUICK_SECONDS)

    def is_up(self) -> bool:
        """Return whether the server answers a query."""
        try:
            return bool(self.quick_query("SELECT 1").rows)
        except SqlError:
            return False

    def waiting_for(self, session: int) -> str | None:
        """Return the lock that a session waits for, or None if there is none or the server won't say.

        A server that keeps refusing the harness can't be graded anyway, so there every wait counts as one.
        """
        with suppress(SqlError, HarnessError):
            return self.engine.sessions.waiting_for(self.quick_query, session)
        if (since := self._refused_since) and time.monotonic() - since > _LOCKED_OUT_SECONDS:
            return f"something unseen, since the account {HARNESS} can't log in"
        return None

    def cancel(self, session: int) -> None:
        """Cancel a session's statement, if the server can be reached."""
        with suppress(SqlError, HarnessError):
            self.quick_query(self.engine.sessions.cancel_sql(session))

    def close_sessions(self, sessions: Collection[Session]) -> None:
        """Close sessions, and wait until the server has let go of their slots and locks."""
        for session in sessions:
            session.cancel()  # All first, or closing one could let another's statement through.
        for session in sessions:
            session.close()
        deadline = time.monotonic() + _QUICK_SECONDS
        for server in self.with_replica:
            ids = [session.id for session in sessions if session.watcher is server]
            remaining = self.engine.sessions.count_sql(ids)
            with suppress(SqlError):
                while ids and server.quick_query(remaining).rows[0][0] and time.monotonic() < deadline:
                    time.sleep(0.002)

    @contextmanager
    def session(self, account: str, name: str = "") -> Iterator[Session]:
        """Open a session that ends without a commit, and is gone from the server afterwards."""
        session = self.connect(account, name)
        try:
            yield session
        finally:
            self.close_sessions([session])

    def split(self, sql: str) -> list[Statement]:
        """Split SQL into statements, in this engine's dialect."""
        return split(sql, self.engine.dialect)

    # Processes.

    def pid(self) -> int | None:
        """Return the server's process id, which a restart changes, or None if it isn't running."""
        script = f'read -r pid < "$DB_ROOT/{self.engine.control.pid_file}"; kill -0 "$pid" && echo "$pid"'
        first = self.output(script).strip()
        return int(first) if first.isdecimal() else None

    def split_processes(self) -> tuple[list[Process], list[Process]]:
        """Return the server's own processes with its replica's, and then all the others in its box."""
        family = {server.pid() for server in self.with_replica}
        processes = self.box.processes()
        while more := {p.pid for p in processes if p.parent in family} - family:
            family |= more
        return [p for p in processes if p.pid in family], [p for p in processes if p.pid not in family]

    def end_other_processes(self, spared_sessions: Collection[int]) -> None:
        """End what was left running beside the server, except in the given process sessions."""
        for _ in range(20):
            strays = [str(p.pid) for p in self.split_processes()[1] if p.session not in spared_sessions]
            if not strays:
                return
            self.shell(f"kill -KILL {' '.join(strays)}")


def _last_table(session: Session, sql: str, timeout: float) -> Table:
    tables = session.run(sql, timeout=timeout, max_rows=_CATALOG_ROWS).tables
    return tables[-1] if tables else Table((), (), 0)
