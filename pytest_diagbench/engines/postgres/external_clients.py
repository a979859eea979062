"""Letting a client that is not ours into PostgreSQL, by a one-time password."""

import hmac
import re
import struct
from collections.abc import Callable, Mapping

from pytest_diagbench.cases.sql import Dialect
from pytest_diagbench.engines.connection import SocketLike, SocketT, receive
from pytest_diagbench.engines.engine import ExternalClients
from pytest_diagbench.engines.postgres.wire import PostgresWireReader
from pytest_diagbench.engines.wire import WireReader

_CANCEL_REQUEST = struct.pack("!I", 80877102)
_ENCRYPTION_REQUESTS = (struct.pack("!I", 80877103), struct.pack("!I", 80877104))
_CLEARTEXT_PASSWORD = struct.pack("!I", 3)
_REFUSAL = b"SFATAL\0VFATAL\0C28P01\0Mpassword authentication failed\0\0"
# From version 3.2 of the protocol, the key is longer.
_BACKEND_KEY = re.compile(rb"K\0\0\0[\x0c\x28](.{4})", re.DOTALL)


class PostgresExternalClients(ExternalClients):
    """A login in which the proxy asks for the password before the server hears of the client."""

    url_scheme = "postgresql"
    variables: Mapping[str, str] = {
        "host": "PGHOST",
        "port": "PGPORT",
        "user": "PGUSER",
        "password": "PGPASSWORD",
        "name": "PGDATABASE",
    }

    def admit(self, client: SocketLike, dial: Callable[[], SocketT], password: str) -> SocketT:
        startup = _read(client)
        while startup in _ENCRYPTION_REQUESTS:
            client.sendall(b"N")
            startup = _read(client)
        # A request to cancel has no password. It holds its session's secret key, and opens no session.
        if not startup.startswith(_CANCEL_REQUEST):
            client.sendall(b"R" + _sized(_CLEARTEXT_PASSWORD))
            if not hmac.compare_digest(receive(client, 1) + _read(client), b"p%s\0" % password.encode()):
                client.sendall(b"E" + _sized(_REFUSAL))
                raise ConnectionRefusedError("wrong password")
        server = dial()
        server.sendall(_sized(startup))
        return server

    def session_in(self, first_bytes: bytes) -> int | None:
        found = _BACKEND_KEY.search(first_bytes)
        return int.from_bytes(found[1], "big") if found else None

    def wire_reader(self, dialect: Dialect) -> WireReader:
        return PostgresWireReader(dialect)


def _read(peer: SocketLike) -> bytes:
    return receive(peer, int.from_bytes(receive(peer, 4)) - 4)


def _sized(body: bytes) -> bytes:
    return struct.pack("!I", len(body) + 4) + body
