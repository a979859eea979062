"""A loopback port by which an agent's own driver reaches a server on any backend, until it is closed."""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Protocol

from pytest_diagbench.backends.proxy import Proxy
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.engines.connection import MAX_LOGIN_BYTES, SqlError
from pytest_diagbench.engines.limited_access import LoginFilter
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.statement_tap import StatementSink, StatementTap

_LEAVING_SECONDS = 10.0
_PAUSE_SECONDS = 0.5


class PortListener(Protocol):
    """Whoever is told what passes through a port."""

    def note_driver_session(self, session: int) -> None:
        """Note a session that came through."""

    def count_step(self) -> None:
        """Note that a request is about to be passed on after a pause, in which a model may have thought."""


class _Upstream:
    """The server's end of one connection, as a `Duplex`. It notes its session and its statements."""

    def __init__(
        self,
        connection: socket.socket,
        server: Server,
        note_session: Callable[[int], None],
        note_traffic: Callable[[bool], None],
        hold: Callable[[], bool],
        tap: StatementTap,
        login_filter: LoginFilter,
    ) -> None:
        self._connection = connection
        self._login_filter = login_filter
        self._session_in = server.engine.external_clients.session_in
        self._note_session = note_session
        self._note_traffic = note_traffic
        self._hold = hold
        self._tap = tap
        self._login: bytes | None = b""

    def recv(self, size: int, /) -> bytes:
        chunk = self._connection.recv(size)
        self._note_traffic(False)
        if self._login is not None:
            self._login += chunk
            if (session := self._session_in(self._login)) is not None:
                self._note_session(session)
            if session is not None or len(self._login) > MAX_LOGIN_BYTES:
                self._login = None
        self._tap.from_server(chunk)
        return chunk

    def sendall(self, data: bytes, /) -> None:
        self._note_traffic(True)
        if self._hold():
            raise ConnectionAbortedError("the port is closed")
        data = self._login_filter(data)
        self._tap.from_client(data)
        self._connection.sendall(data)

    def close(self) -> None:
        self._hold()
        self._connection.shutdown(socket.SHUT_RDWR)


class AgentPort:
    """A proxy that knows the sessions that came through it, and ends them when it closes."""

    def __init__(
        self,
        server: Server,
        listener: PortListener | None = None,
        new_sink: Callable[[], StatementSink] = lambda: lambda statement: None,
        only_account: str | None = None,
    ) -> None:
        """`new_sink` is called for each connection, and returns what is told of its statements.

        With `only_account`, the server refuses every other.
        """
        self._only_account = only_account
        self._new_sink = new_sink
        self._taps: set[StatementTap] = set()
        self._server = server
        self._listener = listener
        self._last_traffic = time.monotonic()
        self._sessions: set[int] = set()
        self._closing = threading.Event()
        self._closed = threading.Event()
        password_of_box = ""
        with suppress(ConnectionRefusedError), server.endpoint() as endpoint:
            password_of_box = endpoint.password
        self._proxy = Proxy(server.engine, self._dial, password_of_box)
        scheme, to = server.engine.external_clients.url_scheme, self._proxy.endpoint
        self.url = (
            f"{scheme}://{only_account or ADMIN}:{to.password}@{to.host}:{to.port}/{server.engine.database}"
        )

    @property
    def was_used(self) -> bool:
        """Whether any session came through."""
        return bool(self._sessions)

    @property
    def failure(self) -> HarnessError | None:
        """A fault of ours that kept a client from the server."""
        return self._proxy.failure

    @contextmanager
    def _dial(self) -> Iterator[_Upstream]:
        with ExitStack() as stack:
            with self._server.endpoint() as to:
                if to.is_socket:
                    connection = stack.enter_context(socket.socket(socket.AF_UNIX))
                    connection.connect(f"{to.host}/{self._server.engine.socket}")
                else:
                    connection = stack.enter_context(socket.create_connection((to.host, to.port)))
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            engine = self._server.engine
            tap = StatementTap(engine.external_clients.wire_reader(engine.dialect), self._new_sink())
            self._taps.add(tap)
            stack.callback(self._taps.discard, tap)
            stack.callback(tap.close)
            yield _Upstream(
                connection,
                self._server,
                self._note_session,
                self._note_traffic,
                self._hold_while_closing,
                tap,
                engine.limited_access.login_filter(self._only_account) if self._only_account else bytes,
            )

    def _note_session(self, session: int) -> None:
        self._sessions.add(session)
        if self._listener:
            self._listener.note_driver_session(session)

    def _note_traffic(self, is_request: bool) -> None:
        last, self._last_traffic = self._last_traffic, time.monotonic()
        if self._listener and is_request and self._last_traffic - last >= _PAUSE_SECONDS:
            self._listener.count_step()
            self._last_traffic = time.monotonic()

    def _hold_while_closing(self) -> bool:
        """Wait for the end of `close` if it has begun, and return whether it has.

        A COMMIT or a hang-up would release a session's locks before every statement has been cancelled.
        """
        return self._closing.is_set() and self._closed.wait()

    def close(self) -> None:
        """End every session that came through, and wait until the server has let go of their locks."""
        if self._closing.is_set():
            return
        self._closing.set()
        self._proxy.stop_accepting()
        try:
            # All first, or ending one could let another's statement through.
            for session in self._remaining():
                self._server.cancel(session)
            # Hanging up is not enough: a server doesn't notice that while a statement runs.
            deadline = time.monotonic() + _LEAVING_SECONDS
            while (sessions := self._remaining()) and time.monotonic() < deadline:
                for session in sessions:
                    with suppress(SqlError):
                        self._server.quick_query(self._server.engine.sessions.end_sql(session))
                time.sleep(0.005)
        finally:
            self._closed.set()
            self._proxy.close()
            for tap in self._taps.copy():
                tap.close()

    def _remaining(self) -> list[int]:
        with suppress(SqlError):
            if self._sessions:
                rows = self._server.quick_query(self._server.engine.sessions.all_ids_sql).rows
                live = {row[0] for row in rows}
                return [session for session in self._sessions.copy() if session in live]
        return []
