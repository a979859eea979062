"""A port on the host's loopback that leads to a server, for those who know its one-time password.

The password is checked here and not by the server, whose accounts and settings thus stay as they are on any
other backend, whatever a case or an agent does to them.
"""

import secrets
import socket
from collections.abc import Callable
from contextlib import ExitStack

from pytest_diagbench.backends.docker.tunnel import Stream, splice
from pytest_diagbench.backends.listener import Listener
from pytest_diagbench.engines.connection import CONNECT_SECONDS, Endpoint
from pytest_diagbench.engines.engine import Engine


class GuardedPort:
    def __init__(self, engine: Engine, dial: Callable[[], Stream]) -> None:
        self._engine = engine
        self._dial = dial
        self._password = secrets.token_hex(16)
        self._listener = Listener(self._serve)
        self.endpoint = Endpoint(self._listener.host, self._listener.port, self._password)

    def _serve(self, client: socket.socket) -> None:
        with ExitStack() as stack:
            client.settimeout(CONNECT_SECONDS)
            server = self._engine.external_clients.admit(
                client, lambda: stack.enter_context(self._dial()), self._password
            )
            client.settimeout(None)
            splice(client, server)

    def close(self) -> None:
        self._listener.close()
