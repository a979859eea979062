"""A port on the host's loopback that leads to a server, for those who know its one-time password.

The password is checked here and not by the server, whose accounts and settings thus stay the same on every
backend, whatever a case or an agent does to them.
"""

import secrets
import socket
import socketserver
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress

from pytest_diagbench.backends.tunnel import Duplex, splice
from pytest_diagbench.engines.connection import CONNECT_SECONDS, Endpoint
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.errors import HarnessError


class Proxy:
    """Listens from the moment it is made, and serves each client in a thread of its own."""

    def __init__(
        self, engine: Engine, dial: Callable[[], AbstractContextManager[Duplex]], password_behind: str = ""
    ) -> None:
        """`dial` opens a connection to the server.

        If that leads to another proxy, give its password as `password_behind`. Clients are then left to that
        one's check, since a login can't pass through two.
        """
        self.failure: HarnessError | None = None
        """A fault of ours that kept a client from the server."""
        self._admit = engine.external_clients.admit
        self._dial = dial
        self._checks_password = not password_behind
        self._closed = False
        self._hang_ups: set[Callable[[], None]] = set()
        self._listener = _Listener(("127.0.0.1", 0), self._serve)  # type: ignore[arg-type]
        host, port = self._listener.socket.getsockname()
        self.endpoint = Endpoint(host, port, password_behind or secrets.token_hex(16))
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def _accept(self) -> None:
        # Not serve_forever, which sees a request to stop only when it next polls.
        with self._listener:
            while not self._closed:
                self._listener.handle_request()

    def _serve(self, client: socket.socket, *_: object) -> None:
        def register(hang_up: Callable[[], None]) -> None:
            self._hang_ups.add(hang_up)
            stack.callback(self._hang_ups.discard, hang_up)
            if self._closed:
                raise ConnectionAbortedError("the port is closed")

        def dial() -> Duplex:
            server = stack.enter_context(self._dial())
            register(server.close)
            return server

        with suppress(OSError), ExitStack() as stack:
            register(lambda: client.shutdown(socket.SHUT_RDWR))
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.settimeout(CONNECT_SECONDS)
            try:
                password = self.endpoint.password
                server = self._admit(client, dial, password) if self._checks_password else dial()
            except HarnessError as error:
                self.failure = error
                return
            client.settimeout(None)
            splice(client, server)

    def stop_accepting(self) -> None:
        """Close the port. The connections that are being served stay."""
        if not self._closed:
            self._closed = True
            # Closing a listener doesn't wake the thread that waits on it, but a connection does.
            with suppress(OSError), socket.create_connection((self.endpoint.host, self.endpoint.port), 1):
                self._acceptor.join()

    def close(self) -> None:
        """Close the port, and hang up on both sides of every connection."""
        self.stop_accepting()
        for hang_up in self._hang_ups.copy():
            with suppress(OSError):
                hang_up()


class _Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = socket.SOMAXCONN
