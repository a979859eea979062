"""Letting a client that is not ours into MySQL, by a one-time password."""

import hmac
import re
from collections.abc import Callable, Mapping
from hashlib import sha256

from pymysql.constants import CLIENT

from pytest_diagbench.cases.sql import Dialect
from pytest_diagbench.engines.connection import SocketLike, SocketT, receive
from pytest_diagbench.engines.engine import ExternalClients
from pytest_diagbench.engines.mysql.wire import ZSTD_COMPRESSION, MysqlWireReader
from pytest_diagbench.engines.wire import WireReader

_PLUGIN = b"caching_sha2_password\0"
_ERROR, _SWITCH_PLUGIN, _FAST_AUTH_SUCCEEDED = b"\xff", b"\xfe", b"\x01\x03"
_REFUSAL = _ERROR + (1045).to_bytes(2, "little") + b"#28000Access denied (wrong one-time password)"
_USER_OFFSET = 32
_GREETING = re.compile(rb"\A.{4}\x0a[^\0]*\0(.{4})", re.DOTALL)


class MysqlExternalClients(ExternalClients):
    """A handshake in which the proxy checks the password, and which goes on to the server without it."""

    url_scheme = "mysql"
    variables: Mapping[str, str] = {"host": "MYSQL_HOST", "port": "MYSQL_TCP_PORT", "password": "MYSQL_PWD"}

    def admit(self, client: SocketLike, dial: Callable[[], SocketT], password: str) -> SocketT:
        # The server speaks first, and its greeting holds the session's id, so it can't be made up.
        server = dial()
        greeting = _read(server)
        if greeting.startswith(_ERROR):
            _write(client, 0, greeting)
            return server
        greeting, nonce = _offer(greeting)
        _write(client, 0, greeting)
        login = _read(client)
        proof, start = _proof(password, nonce), login.find(b"\0", _USER_OFFSET) + 1
        if not hmac.compare_digest(login[start : start + len(proof)], proof):
            _write(client, 2, _REFUSAL)
            raise ConnectionRefusedError("wrong password")
        _write(server, 1, login[:start] + b"\0" + login[start + len(proof) :])
        if (verdict := _read(server)).startswith(_SWITCH_PLUGIN):
            _write(server, 3, b"")
            verdict = _read(server)
        _write(client, 2, _FAST_AUTH_SUCCEEDED)
        _write(client, 3, verdict)
        return server

    def session_in(self, first_bytes: bytes) -> int | None:
        found = _GREETING.search(first_bytes)
        return int.from_bytes(found[1], "little") if found else None

    def wire_reader(self, dialect: Dialect) -> WireReader:
        return MysqlWireReader(dialect)


def _offer(greeting: bytes) -> tuple[bytes, bytes]:
    """Return the greeting to pass on, and its nonce.

    It offers the one plugin that we check, and neither TLS, which would hide the login, nor zstd, which
    would hide the statements.
    """
    start = greeting.index(b"\0") + 1
    fields = bytearray(greeting[start : start + 44])
    fields[14] &= ~(CLIENT.SSL >> 8)
    fields[19] &= ~(ZSTD_COMPRESSION >> 24)
    return greeting[:start] + fields + _PLUGIN, bytes(fields[4:12] + fields[31:43])


def _proof(password: str, nonce: bytes) -> bytes:
    """Return what a client that knows the password sends, behind its length."""
    digest = sha256(password.encode()).digest()
    mask = sha256(sha256(digest).digest() + nonce).digest()
    return bytes([len(digest), *(a ^ b for a, b in zip(digest, mask, strict=True))])


def _read(peer: SocketLike) -> bytes:
    return receive(peer, int.from_bytes(receive(peer, 4)[:3], "little"))


def _write(peer: SocketLike, sequence: int, body: bytes) -> None:
    peer.sendall(len(body).to_bytes(3, "little") + bytes([sequence]) + body)
