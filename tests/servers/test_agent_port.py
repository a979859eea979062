"""The port for an agent's own driver, on every backend and engine."""

import socket
import struct
import subprocess
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from copy import copy as copy_of
from urllib.parse import urlsplit

import psycopg
import pymysql
import pytest
from pymysql.constants import CLIENT, COMMAND

from pytest_diagbench.backends.local.backend import install_server
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines.connection import Endpoint
from pytest_diagbench.engines.wire import NOT_RUN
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
def seen():
    return []


@pytest.fixture
def port(server, seen):
    with closing(AgentPort(server, new_sink=lambda: seen.append)) as port:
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


def outcomes(seen):
    """Each statement with its error's first words, or else its rows, or else its count."""
    tables = [[row for reply in one.replies for row in reply.rows] for one in seen]
    return [
        (one.sql.rstrip(";"), one.error.partition(":")[0] if one.error else rows or one.rows)
        for one, rows in zip(seen, tables, strict=True)
    ]


def test_a_driver_gets_in_with_the_password_and_only_with_it(port):
    assert urlsplit(port.url).hostname == "127.0.0.1"
    with pytest.raises(REFUSED, match=r"password authentication failed|wrong one-time password"):
        connect(port.url, password="guess")
    with connect(port.url) as admin, connect(port.url, user="app") as app:
        assert ask(admin, "SELECT current_user").startswith("admin")
        assert ask(app, "SELECT current_user").startswith("app")
        assert len(ask(app, "SELECT repeat('x', 3000000)")) == 3_000_000


def test_a_port_for_one_account_lets_no_other_in(server):
    with closing(AgentPort(server, only_account="app")) as port:
        with connect(port.url) as connection:
            assert ask(connection, "SELECT current_user").startswith("app")
        # MySQL meets an unknown account with a plugin that it picks at random, and may not have.
        with pytest.raises(REFUSED, match=r"not allowed: admin|is not loaded"):
            connect(port.url, user="admin")


def test_the_engines_own_client_gets_in_though_it_asks_for_tls_and_compression(server, port, seen):
    programs = install_server(Cache.default(), server.engine, silent) / "bin"
    to = urlsplit(port.url)
    argv = server.engine.connector.prompt_argv(str(programs), Endpoint(to.hostname, to.port), "admin")
    is_mysql = server.engine.name == "mysql"
    wishes = ["--ssl-mode=PREFERRED", "--compression-algorithms=zlib,zstd"] if is_mysql else []
    done = subprocess.run(
        [*argv, *wishes],
        env={server.engine.external_clients.variables["password"]: to.password},
        input="query_attributes trace 7\n" * is_mysql + "SELECT 6 * 7007, repeat('x', 999);",
        capture_output=True,
        text=True,
    )
    assert "42042" in done.stdout, done.stderr
    assert outcomes(seen)[-1] == ("SELECT 6 * 7007, repeat('x', 999)", [("42042", "x" * 999)])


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


def test_a_statement_whose_client_is_gone_is_ended_too(server, port, seen):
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
    assert (seen[-1].sql, bool(seen[-1].error)) == (delete, True)


def test_a_box_that_fails_is_remembered(server, port, monkeypatch):
    def gone():
        raise HarnessError("the server's container is gone")

    with monkeypatch.context() as patch, pytest.raises(REFUSED):
        patch.setattr(server, "endpoint", gone)
        connect(port.url)
    assert "container is gone" in str(port.failure)


def test_each_statement_is_seen_with_its_own_outcome_in_bounded_memory(server, port, seen):
    is_mysql = server.engine.name == "mysql"
    several = {"client_flag": CLIENT.MULTI_STATEMENTS} if is_mysql else {}
    make, fill = "CREATE TEMPORARY TABLE notes (n int)", "INSERT INTO notes VALUES (1), (NULL)"
    with connect(port.url, **several) as first, connect(port.url, user="app") as second:
        seen.clear()
        with pytest.raises((psycopg.Error, pymysql.Error)):
            cursor = first.cursor()
            cursor.execute(f"{make}; {fill}; SELECT n, 'é;' FROM notes; SELECT * FROM nowhere; SELECT 5")
            while cursor.nextset():
                pass
        assert outcomes(seen) == [
            (make, 0 if is_mysql else None),
            (fill, 2),
            ("SELECT n, 'é;' FROM notes", [("1", "é;"), (None, "é;")]),
            ("SELECT * FROM nowhere", "ERROR 1146" if is_mysql else "ERROR 42P01"),
            ("SELECT 5", "not run"),
        ]
        tens = "(SELECT 1 FROM seats a, seats b)"
        many = f"SELECT 7 FROM {tens} a, {tens} b, {tens} c, {tens} d"
        huge = "SELECT repeat('x', 40000000)"
        programs = install_server(Cache.default(), server.engine, silent) / "bin"
        to = urlsplit(port.url)
        argv = server.engine.connector.prompt_argv(str(programs), Endpoint(to.hostname, to.port), "admin")
        tracemalloc.start()
        try:
            subprocess.run(
                argv + ["--max-allowed-packet=1G"] * is_mysql,
                env={server.engine.external_clients.variables["password"]: to.password},
                input=f"{huge};".encode(),
                stdout=subprocess.DEVNULL,
            )
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        assert (seen[-1].sql.rstrip(";"), seen[-1].rows, peak < 20_000_000) == (huge, 1, True)
        ask(second, many)
        assert (seen[-1].account, seen[-1].rows, len(seen[-1].replies[0].rows)) == ("app", 9**4, 200)
        assert ask(first, f"SELECT length('{'y' * 2_000_000}')") == 2_000_000
        assert (seen[-1].sql[-13:], seen[-1].replies[0].rows) == ("over 1 MiB */", (("2000000",),))
    assert urlsplit(port.url).password not in repr(seen)


def test_statements_are_seen_where_a_further_proxy_checks_the_password_as_with_docker(server, port):
    to, behind, seen = urlsplit(port.url), copy_of(server), []
    behind.endpoint = lambda: nullcontext(Endpoint(to.hostname, to.port, to.password))
    with closing(AgentPort(behind, new_sink=lambda: seen.append)) as outer, connect(outer.url) as client:
        ask(client, "SELECT 42")
    assert (outcomes(seen)[-1], seen[-1].account) == (("SELECT 42", [("42",)]), "admin")
    assert to.password not in repr(seen)


def test_prepared_statements_and_bulk_loads_are_seen(server, port, seen, tmp_path):
    (check_mysqls_protocol if server.engine.name == "mysql" else check_postgres_protocol)(
        port, seen, tmp_path
    )


def check_postgres_protocol(port, seen, tmp_path):
    with connect(port.url) as client:
        client.execute("CREATE TEMP TABLE notes (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)")
        for number in (1, 2):
            client.execute("SELECT %s + 1, %s::text, %b", (number, "it's", [1.5]), prepare=True, binary=True)
        assert (seen[-1].sql, seen[-1].parameters) == ("SELECT $1 + 1, $2::text, $3", (2, "it's", "{1.5}"))
        assert seen[-1].replies[0].rows == ((3, "it's", "{1.5}"),)
        seen.clear()
        with client.cursor().copy("COPY notes FROM STDIN") as copy:
            copy.write("1\n2\n")
        with client.cursor().copy("COPY notes TO STDOUT") as copy:
            list(copy)
        client.pgconn.exec_params(b"COPY notes FROM STDIN", [])
        client.pgconn.put_copy_data(b"3\n")
        client.pgconn.put_copy_end()
        client.wait(psycopg.generators.execute(client.pgconn))
        for sql, values in [
            ("INSERT INTO notes VALUES (%s)", [1]),
            ("SELEC %s", [1]),
            ("SELECT 1; SELEC 2", None),
        ]:
            with pytest.raises(psycopg.Error):
                client.execute(sql, values)
        client.pgconn.enter_pipeline_mode()
        client.pgconn.send_query_params(b"SELECT 1 / $1::int", [b"0"])
        client.pgconn.send_query_params(b"SELECT $1::int", [b"4"])
        client.pgconn.pipeline_sync()
        eventually(lambda: seen[-1].error == NOT_RUN)
        client.close()
        assert outcomes(seen) == [
            ("COPY notes FROM STDIN", 2),
            ("COPY notes TO STDOUT", [("1",), ("2",)]),
            ("COPY notes FROM STDIN", 1),
            ("INSERT INTO notes VALUES ($1)", "ERROR 23505"),
            ("SELEC $1", "ERROR 42601"),
            ("SELECT 1", "not run"),
            ("SELEC 2", "ERROR 42601"),
            ("SELECT 1 / $1::int", "ERROR 22012"),
            ("SELECT $1::int", "not run"),
        ]
        assert [one.parameters for one in seen[-2:]] == [("0",), ("4",)]


def check_mysqls_protocol(port, seen, tmp_path):
    """PyMySQL prepares nothing on the server, so those commands are written out."""

    def command(code, body, packets):
        client._execute_command(code, body)
        return [client._read_packet().get_all_data() for _ in range(packets)]

    (tmp_path / "rows").write_text("1\n2\n")
    with connect(port.url, client_flag=CLIENT.MULTI_STATEMENTS, local_infile=True) as client:
        ask(client, "CREATE TEMPORARY TABLE notes (n int)", "SET GLOBAL local_infile = 1")
        ask(client, "CREATE PROCEDURE twice() BEGIN SELECT 1; SELECT 2; END")
        assert seen[-1].sql == "CREATE PROCEDURE twice() BEGIN SELECT 1; SELECT 2; END"
        seen.clear()
        load = f"LOAD DATA LOCAL INFILE '{tmp_path / 'rows'}' INTO TABLE notes"
        ask(client, load, "CALL twice(); DROP PROCEDURE twice")
        sql = "SELECT n - ?, ?, DATE '2031-02-03', NULL FROM notes WHERE n = 2"
        statement = command(COMMAND.COM_STMT_PREPARE, sql, 9)[0][1:5]
        for types, number in [(b"\x01\x08\x00\xfd\x00", 5), (b"\x00", -5)]:
            values = struct.pack("<q", number) + b"\x02hi"
            command(COMMAND.COM_STMT_EXECUTE, statement + b"\0\x01\0\0\0\0" + types + values, 8)
        with pytest.raises(pymysql.Error):
            command(COMMAND.COM_STMT_PREPARE, "SELEC ?", 1)
        client.ping(reconnect=False)
        client.select_db("appdb")
    assert outcomes(seen) == [
        (load, 2),
        ("CALL twice()", [("1",), ("2",)]),
        ("DROP PROCEDURE twice", 0),
        (sql, [(-3, "hi", "2031-02-03", None)]),
        (sql, [(7, "hi", "2031-02-03", None)]),
        ("SELEC ?", "ERROR 1064"),
        ("USE appdb", 0),
    ]
    assert [one.parameters for one in seen[3:5]] == [(5, "hi"), (-5, "hi")]


def test_a_client_that_sends_nonsense_is_left_to_the_server(server, port, seen):
    if server.engine.name == "mysql":
        with connect(port.url) as client, pytest.raises(pymysql.Error, match="Unknown command"):
            client._execute_command(200, b"nonsense")
            client._read_packet()
        return
    with (
        connect(port.url) as client,
        socket.fromfd(client.fileno(), socket.AF_INET, socket.SOCK_STREAM) as raw,
    ):
        raw.sendall(b"Q\0\0\0\0")
        assert "unreadable" in eventually(lambda: seen)[0].error
