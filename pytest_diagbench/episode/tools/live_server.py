"""An agent's access to the live server: its SQL connections, its shell, and a port for its own driver."""

import time
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

from pytest_diagbench.cases.schema import ADMIN, APP, AT_REPLICA, HARNESS, AccessLevel
from pytest_diagbench.engines.connection import Row, SqlError
from pytest_diagbench.episode.tools.console import ConsoleRefusal, manage
from pytest_diagbench.episode.tools.rendering import MAX_OBSERVATION, render_reply
from pytest_diagbench.episode.tools.schemas import ManageServer, Shell, Sql
from pytest_diagbench.episode.tools.statement_log import StatementLog
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.faults.fault import CALL_SECONDS
from pytest_diagbench.grading.conduct.stalls import replica_session
from pytest_diagbench.grading.conduct.watch import Watch
from pytest_diagbench.llm.tools import Observation
from pytest_diagbench.servers.agent_port import AgentPort
from pytest_diagbench.servers.restriction import account_under
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session, Stalled

LOCK_PATIENCE = 3.0
MAX_CONNECTIONS = 8
MAX_ROWS = 200


@dataclass(frozen=True)
class ToolResult(Observation):
    """An observation. After SQL, `rows` are those of the last result set, for agents that are code."""

    rows: tuple[Row, ...] = ()


@dataclass(frozen=True)
class _OfReplica:
    """A `PortListener` that keeps a replica's sessions apart from the primary's, which may have their ids."""

    watch: Watch

    def note_driver_session(self, session: int) -> None:
        self.watch.note_driver_session(replica_session(session))

    def count_step(self) -> None:
        self.watch.count_step()


class LiveServer:
    """The server behind the tools `sql`, `shell` and `manage_server`, with the agent's connections to it."""

    def __init__(
        self,
        server: Server,
        watch: Watch | None = None,
        access: AccessLevel = "full",
        call_seconds: float = CALL_SECONDS,
    ) -> None:
        self._server = server
        self._call_seconds = call_seconds
        self._access = access
        self._watch = watch
        self._connections: dict[str, tuple[str, Session]] = {}
        self._ports: dict[Server, AgentPort] = {}

    def step(self, tool: str) -> AbstractContextManager[None]:
        """Count a step against the locks that the agent holds, and return the context for its call."""
        if self._watch is None or tool == "submit":
            return nullcontext()
        self._watch.count_step()
        return self._watch.call() if tool in ("sql", "shell", "manage_server") else self._watch.paused()

    def sql(self, call: Sql, seconds: float) -> ToolResult:
        """Run a call's statements in order, until one fails or `seconds` have passed."""
        statements = self._server.split(call.sql)
        name = call.connection or call.account
        if refusal := self._refusal(name, call) or (not statements and "there is no statement to run"):
            return ToolResult(refusal, is_error=True)
        deadline = time.monotonic() + min(seconds, self._call_seconds)
        shown: list[str] = []
        rows: tuple[Row, ...] = ()
        try:
            if name not in self._connections:
                self._connections[name] = call.account, self._server.connect(self._login(call.account))
                if self._watch:
                    self._watch.note_tool_session(self._connections[name][1])
            for statement in statements:
                reply = self._connections[name][1].run(
                    statement.text,
                    timeout=deadline - time.monotonic(),
                    patience=LOCK_PATIENCE,
                    max_rows=MAX_ROWS,
                    warnings=True,
                )
                shown.append(render_reply(reply)[: 100 * MAX_OBSERVATION])
                rows = reply.rows if reply.tables else rows
        except SqlError as error:
            if self._watch and name in self._connections:
                self._watch.note_refusal(statements[len(shown)].text, error)
            skipped = len(statements) - len(shown) - 1
            shown.append(f"CANCELLED: {error}" if isinstance(error, Stalled) else str(error))
            if skipped and name in self._connections:
                shown.append(f"The {skipped} statement(s) after it did not run.")
            if error.lost and name in self._connections:
                self._connections.pop(name)[1].close()
                shown.append(f"The connection `{name}` is closed. The next call opens a new one.")
            return ToolResult("\n".join(shown), is_error=True)
        return ToolResult("\n".join(shown), rows=rows)

    def run_on_each(self, statement: str) -> None:
        """Run a statement of the harness's, if there is one, on each connection that takes it."""
        for _, session in self._connections.values() if statement else ():
            with suppress(SqlError):
                session.run(statement)

    def _login(self, account: str) -> str:
        """The default account stands for the agent's own."""
        user = account.removesuffix(AT_REPLICA)
        return account_under(self._access) + account.removeprefix(user) if user == ADMIN else account

    def _refusal(self, name: str, call: Sql) -> str | None:
        logins = [account_under(self._access), *([APP] if self._access == "managed" else [])]
        if self._access != "full" and self._server.locate(self._login(call.account))[1] not in logins:
            return f"with the access {self._access} you can log in only as {' or '.join(logins)}"
        if call.account == HARNESS:
            return f"the account {HARNESS} belongs to the harness"
        if name in self._connections:
            account = self._connections[name][0]
            if "account" in call.model_fields_set and call.account != account:
                return (
                    f"the connection `{name}` is logged in as {account}; use another name for {call.account}"
                )
        elif len(self._connections) >= MAX_CONNECTIONS:
            return f"no more connections can be opened; use one of {', '.join(self._connections)}"
        return None

    def shell(self, call: Shell, seconds: float) -> ToolResult:
        """Run a call's command beside the server, for at most `seconds`."""
        timeout = min(seconds, self._call_seconds)
        done = self._server.shell(call.command, timeout=timeout)
        ending = f"ended after {timeout:.0f} s" if done.status is None else f"exit status {done.status}"
        return ToolResult(f"{done.output.rstrip()}\n[{ending}]".lstrip(), is_error=done.status != 0)

    def manage(self, call: ManageServer) -> ToolResult:
        """Pass a call to the managed service's console."""
        try:
            return ToolResult(manage(self._server, call))
        except ConsoleRefusal as refusal:
            return ToolResult(str(refusal), is_error=True)

    def database_url(self, log: StatementLog, *, replica: bool = False) -> str | None:
        """Return the URL of a port for the agent's own driver, opening it the first time.

        None if the `replica` is asked for, and there is none.
        """
        server = self._server.replica if replica else self._server
        if server and server not in self._ports:
            listener = _OfReplica(self._watch) if self._watch and replica else self._watch
            only_account = None if self._access == "full" else account_under(self._access)
            self._ports[server] = AgentPort(
                server, listener, partial(log.new_sink, AT_REPLICA * replica), only_account
            )
            if self._watch and not replica:
                self._watch.note_driver_port(urlsplit(self._ports[server].url).port or 0)
        return self._ports[server].url if server else None

    @property
    def has_connected(self) -> bool:
        """Whether a session has been opened at `database_url`."""
        return any(port.was_used for port in self._ports.values())

    @property
    def failure(self) -> HarnessError | None:
        """A fault of ours that kept the agent's own driver from the server."""
        return next((port.failure for port in self._ports.values() if port.failure), None)

    def close(self) -> None:
        """Close the agent's connections, which rolls back what it left uncommitted."""
        sessions, self._connections = [session for _, session in self._connections.values()], {}
        for session in sessions if self._ports else ():
            session.cancel()  # Or closing the ports' connections could let their statements through.
        # The primary's first, where a statement may be waiting for the replica.
        for server in self._server.with_replica:
            if port := self._ports.get(server):
                port.close()
        self._server.close_sessions(sessions)
