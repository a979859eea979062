"""The way in to a container's server: a loopback port that asks for a one-time password."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import psutil
import psycopg
import pymysql
import pytest

from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.templates import Templates
from tests.support.cases import ENGINES
from tests.support.docker_engine import backend_or_skip, on_docker
from tests.support.waiting import eventually

pytestmark = on_docker


@pytest.fixture(scope="module", params=ENGINES)
def server(request, templates):
    with templates.empty_server(get_engine(request.param)) as server:
        yield server


@pytest.fixture
def endpoint(server):
    with server.box.endpoint() as endpoint:
        yield endpoint


def listeners(endpoint):
    own = psutil.Process().net_connections()
    return [c.laddr.ip for c in own if c.status == psutil.CONN_LISTEN and c.laddr.port == endpoint.port]


def test_the_port_is_on_loopback_only_and_closes_with_the_box(templates):
    with templates.empty_server(get_engine("postgres")) as server, server.box.endpoint() as endpoint:
        assert listeners(endpoint) == ["127.0.0.1"]
    assert listeners(endpoint) == []


def test_no_account_gets_in_without_this_containers_password(templates, server, endpoint):
    with templates.empty_server(server.engine) as other, other.box.endpoint() as elsewhere:
        wrong = ["", elsewhere.password, endpoint.password[:-1], endpoint.password + "0"]
    for password in wrong:
        for account in ("admin", "diagbench"):
            with pytest.raises(SqlError, match=r"password authentication failed|wrong one-time password"):
                server.engine.connector.connect(replace(endpoint, password=password), account, "")
    server.engine.connector.connect(endpoint, "admin", "").close()


def test_the_password_is_nowhere_in_the_container(server, endpoint):
    server.connect().close()
    search = 'read -r word; grep -rlFf <(echo "$word") "$DB_ROOT" /proc/[0-9]*/{environ,cmdline} 2>/dev/null'
    assert server.shell(search, stdin=endpoint.password).output == ""


@pytest.mark.parametrize(
    "nonsense", [b"GET / HTTP/1.1\r\n\r\n", bytes(64), b"\x01"], ids=["http", "zeros", "cut"]
)
def test_a_client_that_talks_nonsense_is_dropped(server, endpoint, nonsense):
    with socket.create_connection((endpoint.host, endpoint.port)) as client:
        client.sendall(nonsense)
        with suppress(OSError):  # It may have been dropped already.
            client.shutdown(socket.SHUT_WR)
        with pytest.raises((EOFError, ConnectionResetError)):
            while client.recv(4096):
                pass
            raise EOFError
    server.connect().close()


def test_a_client_that_reads_nothing_holds_up_no_other(server, endpoint):
    login = {"host": endpoint.host, "port": endpoint.port, "user": "admin", "password": endpoint.password}
    if server.engine.name == "postgres":
        stalled = psycopg.connect(**login, dbname="appdb")
        stalled.pgconn.send_query(b"SELECT repeat('x', 50000000)")
        writing = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'ClientWrite'"
    else:
        stalled = pymysql.connect(**login)
        stalled._execute_command(3, "SELECT repeat('x', 50000000)")
        writing = (
            "SELECT 1 FROM performance_schema.processlist WHERE info LIKE '%50000000)' AND user = 'admin'"
        )
    try:
        eventually(lambda: server.query(writing).rows)
        with server.connect() as session:
            assert len(session.run("SELECT repeat('y', 9000000)").rows[0][0]) == 9_000_000
    finally:
        stalled.close()
    eventually(lambda: not server.query(writing).rows)


def test_many_connections_at_once_each_get_their_own_answers(server):
    def ask(number):
        with server.connect() as session:
            return session.run(f"SELECT {number}").rows[0][0]

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(ask, range(100))) == list(range(100))


def test_a_drivers_own_request_to_cancel_gets_through(templates):
    with templates.empty_server(get_engine("postgres")) as server, server.box.endpoint() as to:
        address = {
            "host": to.host,
            "port": to.port,
            "user": "admin",
            "password": to.password,
            "dbname": "appdb",
        }
        with ThreadPoolExecutor(1) as pool, psycopg.connect(**address, autocommit=True) as connection:
            sleep = pool.submit(connection.execute, "SELECT pg_sleep(60)")
            eventually(
                lambda: server.query("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'").rows
            )
            connection.cancel_safe()
            assert isinstance(sleep.exception(), psycopg.errors.QueryCanceled)


MEDDLING = {
    "postgres": [
        "CREATE ROLE late LOGIN",
        "ALTER ROLE late PASSWORD 'chosen'",
        "ALTER ROLE late CONNECTION LIMIT 0",
        "ALTER ROLE late NOLOGIN",
        "DROP ROLE late",
    ],
    "mysql": [
        "CREATE USER late; GRANT SELECT ON appdb.* TO late",
        "ALTER USER late IDENTIFIED BY 'chosen'",
        "ALTER USER late IDENTIFIED WITH sha256_password BY ''",
        "ALTER USER late IDENTIFIED WITH sha256_password BY 'chosen'",
        "ALTER USER late IDENTIFIED WITH caching_sha2_password BY '' ACCOUNT LOCK",
        "ALTER USER late ACCOUNT UNLOCK PASSWORD EXPIRE",
        # Not DROP USER: MySQL picks the error for an unknown user at random.
    ],
}


def login_as(server, account):
    try:
        with server.session(account) as session:
            return session.run("SELECT current_user").rows
    except SqlError as error:
        return str(error)


@pytest.mark.parametrize("engine", ENGINES)
def test_logins_fare_as_on_local_whatever_is_done_to_accounts(backend, engine):
    def history(backend):
        with Templates(backend, Cache.default(), silent).empty_server(get_engine(engine)) as server:
            for change in MEDDLING[engine]:
                assert server.shell(server.engine.control.load_script, stdin=change).status == 0
                yield login_as(server, "late")
            server.shell("stop-server")
            yield login_as(server, "admin")

    seen = list(history(backend))
    assert seen == list(history(backend_or_skip("local")))
    assert seen[0][0][0].startswith("late")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_server_with_no_free_slot_says_so_itself(templates, engine):
    with templates.empty_server(get_engine(engine)) as server:
        sessions = []
        with pytest.raises(SqlError, match=r"too many clients|1040"):
            while len(sessions) < 200:
                sessions.append(server.connect())
        for session in sessions:
            session.close()


def test_a_killed_server_is_down_though_its_socket_remains(templates):
    with templates.empty_server(get_engine("mysql")) as server:
        server.shell(server.engine.control.halt_script)
        eventually(lambda: server.pid() is None)
        assert server.shell('test -S "$MYSQL_UNIX_PORT"').status == 0
        with pytest.raises(SqlError, match="the server is not running"):
            server.connect()
