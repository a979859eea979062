from decimal import Decimal

import pytest

from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.connection import RowCollector, SqlError
from tests.support.cases import ENGINES


@pytest.fixture(scope="module")
def servers(bench):
    postgres, mysql = (bench.templates.empty_server(get_engine(name)) for name in ENGINES)
    with postgres as one, mysql as other:
        yield dict(zip(ENGINES, (one, other), strict=True))


@pytest.fixture(params=ENGINES)
def server(request, servers):
    return servers[request.param]


def test_inherited_variables_have_no_effect(server, monkeypatch, tmp_path):
    (tmp_path / "services").write_text("[mine]\noptions=-c work_mem=77MB\n")
    (tmp_path / "my.cnf").write_text("[client]\ninit-command=SET time_zone='+09:00'\n")
    variables = {
        "PGSERVICE": "mine",
        "PGSERVICEFILE": tmp_path / "services",
        "PGHOST": tmp_path,
        "PGTZ": "Asia/Tokyo",
        "PGOPTIONS": "-c work_mem=77MB",
        "PGTARGETSESSIONATTRS": "standby",
        "MYSQL_HOME": tmp_path,
        "MYSQL_UNIX_PORT": tmp_path / "none.sock",
        "MYSQL_PWD": "made-up",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    sql, expected = {
        "postgres": ("SELECT current_setting('TimeZone') || current_setting('work_mem')", "UTC4MB"),
        "mysql": ("SELECT @@time_zone", "SYSTEM"),
    }[server.engine.name]
    with server.session("admin") as session:
        assert session.run(sql).rows == ((expected,),)
    assert expected in server.shell(server.engine.client, stdin=sql).output


def test_values_have_the_same_types_on_both_engines(server):
    with server.session("admin") as session:
        assert session.run("SELECT 1, 1.50, 'é%s', NULL").rows == ((1, Decimal("1.50"), "é%s", None),)


def test_rows_past_the_cap_are_counted_and_not_kept(server):
    with server.session("admin") as session:
        (table,) = session.run("SELECT 1 UNION SELECT 2 UNION SELECT 3", max_rows=2).tables
    assert (len(table.rows), table.count) == (2, 3)


def test_wide_rows_are_capped_by_size():
    rows, wide = RowCollector(["text"], 100, max_bytes=1000), "x" * 500
    for _ in range(5):
        rows.add(lambda: (wide,))
    assert (len(rows.table().rows), rows.table().count) == (2, 5)


def test_a_second_statement_is_refused_and_the_connection_lives_on(server):
    with server.session("admin") as session:
        with pytest.raises(SqlError) as refusal:
            session.run("SELECT 1; SELECT 2")
        assert not refusal.value.lost
        assert session.is_alive()


def test_a_connection_that_the_server_ended_is_lost(server):
    with server.session("admin") as session:
        end = {"postgres": "SELECT pg_terminate_backend({}, 2000)", "mysql": "KILL {}"}[server.engine.name]
        server.query(end.format(session.id))
        for _ in range(2):
            with pytest.raises(SqlError) as error:
                session.run("SELECT 1")
            assert error.value.lost


def test_an_unknown_account_is_an_sql_error(server):
    # So as not to tell which accounts exist, each MySQL server gives an unknown one a random way to log in.
    with pytest.raises(SqlError, match=r"nobody|ERROR 1524: Plugin 'mysql_native_password' is not loaded"):
        server.connect("nobody")


def test_copy_streams_out_and_never_waits_for_input(servers):
    with servers["postgres"].session("admin") as session:
        (table,) = session.run("COPY (SELECT generate_series(1, 5)) TO STDOUT", max_rows=2).tables
        assert (table.rows, table.count) == ((("1",), ("2",)), 5)
        session.run("CREATE TEMP TABLE t (n int)")
        with pytest.raises(SqlError, match="no standard input"):
            session.run("COPY t FROM STDIN")
        assert session.is_alive()
