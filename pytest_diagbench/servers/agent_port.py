"""A loopback port by which an agent's own driver reaches a server on any backend, until it is closed."""

import secrets
import socket
import threading
import time
from contextlib import ExitStack, suppress

from pytest_diagbench.backends.listener import Listener
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.engines.connection import CONNECT_SECONDS, MAX_LOGIN_BYTES, SqlError
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.servers.server import Server

_CHUNK_BYTES = 1 << 16
_LEAVING_SECONDS = 10.0


class _Upstream:
    """The server's end of one connection. It notes which session that is."""

    def __init__(self, connection: socket.socket, server: Server, sessions: set[int]) -> None:
        self.connection = connection
        self._clients = server.engine.external_clients
        self._sessions = sessions
        self._heard: bytes | None = b""

    def recv(self, size: int, /) -> bytes:
        chunk = self.connection.recv(size)
        if self._heard is not None:
            self._heard += chunk
            if (session := self._clients.session_in(self._heard)) is not None:
                self._sessions.add(session)
            if session is not None or len(self._heard) > MAX_LOGIN_BYTES:
                self._heard = None
        return chunk

    def sendall(self, data: bytes, /) -> None:
        self.connection.sendall(data)


class AgentPort:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._clients = server.engine.external_clients
        self._sessions: set[int] = set()
        self._sockets: set[socket.socket] = set()
        self._closing = threading.Event()
        self._closed = threading.Event()
        self.failure: HarnessError | None = None
        # A box that is reached by a password checks it itself, and a login can't pass through two gates.
        self._password_of_box = ""
        with suppress(ConnectionRefusedError), server.box.endpoint() as endpoint:
            self._password_of_box = endpoint.password
        self._password = self._password_of_box or secrets.token_hex(16)
        self._listener = Listener(self._serve)
        address = f"{self._listener.host}:{self._listener.port}"
        self.url = f"{self._clients.url_scheme}://{ADMIN}:{self._password}@{address}/{server.engine.database}"

    @property
    def was_used(self) -> bool:
        return bool(self._sessions)

    def _serve(self, client: socket.socket) -> None:
        with ExitStack() as stack:
            self._track(client, stack)
            client.settimeout(CONNECT_SECONDS)
            try:
                if self._password_of_box:
                    upstream = self._dial(stack)
                else:
                    upstream = self._server.engine.external_clients.admit(
                        client, lambda: self._dial(stack), self._password
                    )
            except HarnessError as error:
                self.failure = error
                return
            client.settimeout(None)
            replies = threading.Thread(target=_pass_replies, args=(upstream, client), daemon=True)
            replies.start()
            with suppress(OSError):
                while (chunk := client.recv(_CHUNK_BYTES)) and not self._closing.is_set():
                    upstream.sendall(chunk)
            if self._closing.is_set():
                self._closed.wait()  # Its locks are held until every statement has been cancelled.
            _shut(upstream.connection)
            _shut(client)
            replies.join()

    def _dial(self, stack: ExitStack) -> _Upstream:
        with self._server.box.endpoint() as endpoint:
            if endpoint.is_socket:
                connection = stack.enter_context(socket.socket(socket.AF_UNIX))
                connection.connect(f"{endpoint.host}/{self._server.engine.socket}")
            else:
                connection = stack.enter_context(socket.create_connection((endpoint.host, endpoint.port)))
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._track(connection, stack)
        return _Upstream(connection, self._server, self._sessions)

    def _track(self, connection: socket.socket, stack: ExitStack) -> None:
        self._sockets.add(connection)
        stack.callback(self._sockets.discard, connection)
        if self._closing.is_set():
            raise ConnectionAbortedError("the port is closed")

    def close(self) -> None:
        """End every session that came through, and wait until the server has let go of their locks."""
        if self._closing.is_set():
            return
        self._closing.set()
        self._listener.close()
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
            for connection in self._sockets.copy():
                _shut(connection)

    def _remaining(self) -> list[int]:
        with suppress(SqlError):
            if self._sessions:
                live = {
                    row[0] for row in self._server.quick_query(self._server.engine.sessions.all_ids_sql).rows
                }
                return [session for session in self._sessions.copy() if session in live]
        return []


def _pass_replies(upstream: _Upstream, client: socket.socket) -> None:
    with suppress(OSError):
        while chunk := upstream.recv(_CHUNK_BYTES):
            client.sendall(chunk)
    _shut(client)


def _shut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
