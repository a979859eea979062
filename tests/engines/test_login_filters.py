"""The filters that keep a driver to one account, however its bytes are cut into pieces."""

import pytest
from pymysql.constants import CLIENT

from pytest_diagbench.engines import get_engine


def startup(*words):
    body = b"\0\x03\0\0" + b"".join(word + b"\0" for word in words) + b"\0"
    return (len(body) + 4).to_bytes(4) + body


def packet(sequence, body):
    return len(body).to_bytes(3, "little") + bytes([sequence]) + body


def handshake(user, flags=CLIENT.PROTOCOL_41):
    return packet(1, flags.to_bytes(32, "little") + user + b"\0\0appdb\0")


def passed(engine, data):
    whole, by_byte = (get_engine(engine).limited_access.login_filter("mine") for _ in range(2))
    result = whole(data)
    assert b"".join(by_byte(bytes([byte])) for byte in data) == result
    return result


TLS_REQUEST = bytes.fromhex("0000000804d2162f")


@pytest.mark.parametrize(
    ("engine", "data"),
    [
        ("postgres", TLS_REQUEST + startup(b"user", b"mine", b"database", b"user") + b"Quser\0admin\0"),
        ("mysql", handshake(b"mine") + packet(3, b"\x11admin\0") + packet(0, b"\x03SELECT 1")),
    ],
)
def test_the_accounts_own_traffic_is_untouched(engine, data):
    assert passed(engine, data) == data


@pytest.mark.parametrize(
    ("engine", "data", "name"),
    [
        ("postgres", TLS_REQUEST + startup(b"user", b"admin"), b"admin"),
        ("postgres", startup(b"user", b"mine", b"user", b"admin"), b"admin"),
        ("postgres", startup(b"user", b"mine", b"replication", b"on"), b"replication"),
        ("mysql", handshake(b"admin"), b"admin"),
        ("mysql", handshake(b"mine") + packet(0, b"\x11admin\0"), b"admin"),
        ("mysql", handshake(b"mine", CLIENT.PROTOCOL_41 | CLIENT.COMPRESS), b"compression"),
    ],
)
def test_any_other_login_gets_a_name_that_the_server_refuses(engine, data, name):
    assert b"not allowed: " + name + b"\0" in passed(engine, data)


@pytest.mark.parametrize(
    ("engine", "data"),
    [
        ("postgres", b"\xff" * 8),
        ("mysql", handshake(b"mine", 0)),
        ("mysql", handshake(b"mine", CLIENT.PROTOCOL_41 | CLIENT.SSL)),
    ],
)
def test_a_login_that_cannot_be_read_is_cut_off(engine, data):
    with pytest.raises(ConnectionAbortedError):
        passed(engine, data)
