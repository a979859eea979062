"""The port for an agent's own driver, on every backend and engine."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import psycopg
import pymysql
import pytest

from pytest_diagbench.backends.local.backend import install_server
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines.connection import Endpoint
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.agent_port import AgentPort
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.waiting import eventually

REFUSED = (psycopg.OperationalError, pymysql.OperationalError)


@pytest.fixture(scope="module", params=ENGINES)
def server(request, templates, tmp_path_factory):
    case = make_case(tmp_path_factory.mktemp("case") / "seat", blocked_case_files(request.param))
    with templates.server(case) as server:
        yield server


@pytest.fixture
def port(server):
    with closing(AgentPort(server)) as port:
        yield port


def connect(url, **changes):
    """As a user would, with the driver's defaults."""
    to = urlsplit(url)
    if to.scheme == "postgresql":
        return psycopg.connect(url, autocommit=True, **changes)
    login = {"user": to.username, "password": to.password, "database": to.path[1:]} | changes
    return pymysql.connect(host=to.hostname, port=to.port, autocommit=True, **login)


def ask(connection, *statements):
    cursor = connection.cursor()
    for statement in statements:
        cursor.execute(statement)
    return cursor.fetchone()[0] if cursor.description else None


def test_a_driver_gets_in_with_the_password_and_only_with_it(port):
    assert urlsplit(port.url).hostname == "127.0.0.1"
    with pytest.raises(REFUSED, match=r"password authentication failed|wrong one-time password"):
        connect(port.url, password="guess")
    with connect(port.url) as admin, connect(port.url, user="app") as app:
        assert ask(admin, "SELECT current_user").startswith("admin")
        assert ask(app, "SELECT current_user").startswith("app")
        assert len(ask(app, "SELECT repeat('x', 3000000)")) == 3_000_000


def test_the_engines_own_client_gets_in(server, port):
    programs = install_server(Cache.default(), server.engine, silent) / "bin"
    to = urlsplit(port.url)
    done = subprocess.run(
        server.engine.connector.prompt_argv(str(programs), Endpoint(to.hostname, to.port), "admin"),
        env={server.engine.external_clients.variables["password"]: to.password},
        input="SELECT 6 * 7007;",
        capture_output=True,
        text=True,
    )
    assert "42042" in done.stdout, done.stderr


def test_closing_rolls_back_and_lets_no_waiting_statement_through(server, port):
    def sessions():
        return {row[0] for row in server.query(server.engine.sessions.all_ids_sql).rows}

    holder, waiter = connect(port.url), connect(port.url)
    ids = [
        c.info.backend_pid if server.engine.name == "postgres" else c.thread_id() for c in (holder, waiter)
    ]
    ask(holder, "BEGIN", "UPDATE seats SET price = 0 WHERE id = 2")
    with server.connect("app") as bystander, ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(ask, waiter, "DELETE FROM seats WHERE id = 2")
        eventually(lambda: server.waiting_for(ids[1]))
        port.close()
        assert not sessions() & set(ids)
        assert waiting.exception()
        assert bystander.run("SELECT price FROM seats WHERE id = 2").rows == ((20,),)
    with pytest.raises(REFUSED):
        ask(holder, "COMMIT")
    with pytest.raises(REFUSED):
        connect(port.url)


def test_a_statement_whose_client_is_gone_is_ended_too(server, port):
    with server.connect() as holder:
        holder.run("BEGIN")
        holder.run("UPDATE seats SET price = 0 WHERE id = 3")
        client, delete = connect(port.url), "DELETE FROM seats WHERE id = 3"
        if server.engine.name == "postgres":
            session = client.info.backend_pid
            client.pgconn.send_query(delete.encode())
        else:
            session = client.thread_id()
            client._execute_command(3, delete)
        eventually(lambda: server.waiting_for(session))
        client.close()
        port.close()
        assert server.query(server.engine.sessions.count_sql([session])).rows == ((0,),)
        holder.run("ROLLBACK")
        assert holder.run("SELECT count(*) FROM seats").rows == ((3,),)


def test_a_box_that_fails_is_remembered(server, port, monkeypatch):
    def gone():
        raise HarnessError("the server's container is gone")

    with monkeypatch.context() as patch, pytest.raises(REFUSED):
        patch.setattr(server.box, "endpoint", gone)
        connect(port.url)
    assert "container is gone" in str(port.failure)
