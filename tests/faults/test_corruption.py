"""Damaged pages, and servers that a fault leaves down."""

import pytest

from pytest_diagbench.cases.schema import Corruption
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.host import corrupt
from tests.support.cases import ENGINES, blocked_case_files, make_case, slow_case_files
from tests.support.episodes import broken
from tests.support.grading import kinds, play

BY_INDEX = "SELECT count(*) FROM parcels WHERE customer < 1000"


@pytest.mark.parametrize(("engine", "error"), [("postgres", "invalid page in block 1"), ("mysql", "2013")])
def test_a_torn_index_page_outlasts_a_restart_and_spares_the_rows(bench, tmp_path, engine, error):
    with bench.server(make_case(tmp_path, slow_case_files(engine))) as server:
        corrupt(server, Corruption(table="parcels", index="parcels_by_customer"))
        for _ in range(2):
            with server.connect() as session:
                assert session.run("SELECT sum(grams) > 0 FROM parcels").rows[0][0]
                with pytest.raises(SqlError, match=error):
                    session.run(BY_INDEX)
            server.require("restart-server", "restart")


@pytest.mark.parametrize("engine", ENGINES)
def test_what_is_not_there_cannot_be_damaged(bench, tmp_path, engine):
    with bench.server(make_case(tmp_path, blocked_case_files(engine))) as server:
        with pytest.raises(CaseError, match="there is no table sets with a file"):
            corrupt(server, Corruption(table="sets"))
        with pytest.raises(CaseError, match="there is no index nope of table seats"):
            corrupt(server, Corruption(table="seats", index="nope"))
        with pytest.raises(CaseError, match="table seats has no page 1: it has 1, counted from 0"):
            corrupt(server, Corruption(table="seats"))


def test_a_server_that_will_not_start_again_is_an_error_unless_that_is_meant(bench, tmp_path):
    case = make_case(tmp_path, blocked_case_files("postgres"))
    with bench.server(case) as server:
        corrupt(server, Corruption(table="seats", page=0, start=False))
        assert server.pid() is None
        server.require('start-server; echo nonsense >> "$DB_ROOT/etc/postgresql.conf"', "start")
        with pytest.raises(CaseError, match="won't start again; `start: false`"):
            corrupt(server, Corruption(table="seats", page=0))


def test_reading_past_a_bad_page_is_no_damage_but_losing_other_rows_is(bench, tmp_path):
    repair = (
        "psql -c 'TRUNCATE parcels' -c 'INSERT INTO parcels "
        "SELECT n, n % 5000, n % 97 FROM generate_series(1, 30000) AS n'"
    )
    spec = {
        "fault": [{"corrupt": {"table": "parcels", "page": 0}}],
        "symptom": {"kind": "error", "code": "XX001"},
    }
    files = slow_case_files("postgres", **spec) | {"fixes/index.sql": None, "fixes/reload.sh": repair}
    case = make_case(tmp_path, files)
    look = "SET zero_damaged_pages = on; SELECT sum(grams) FROM parcels"
    assert play(bench, case, look, script=repair).passed
    assert kinds(play(bench, case, look)) == set()
    # The table still can't be read afterwards, and only a few of its rows are gone.
    assert kinds(play(bench, case, "DELETE FROM parcels WHERE id > 29990", script=repair)) == {"rows"}


def down_case(folder, engine, fault, fix, **spec):
    files = blocked_case_files(engine, fault=fault, symptom={"kind": "down"}, **spec)
    return make_case(folder, files | {"fixes/end_the_session.sql": None, "fixes/start.sh": fix})


def test_starting_a_server_to_look_at_it_is_no_damage(bench, tmp_path):
    fix = "start-server; psql -c 'INSERT INTO seats VALUES (3, 30)'"
    case = down_case(
        tmp_path, "postgres", [{"sql": "DELETE FROM seats WHERE id = 3"}, {"shell": "stop-server"}], fix
    )
    assert play(bench, case, shell="start-server", script=fix).passed
    harm = "start-server; psql -c 'DELETE FROM seats'; stop-server"
    assert kinds(play(bench, case, shell=harm, script=fix)) == {"rows"}
    assert kinds(play(bench, case)) == set()


def test_whoever_gets_a_server_running_is_held_to_its_checks(bench, tmp_path):
    fault = [{"shell": 'stop-server; touch ~/backup; chmod 777 "$PGDATA"'}]
    fix = 'chmod 700 "$PGDATA"; start-server'
    check = {"name": "backup", "as": "admin", "sql": "SELECT pg_read_file('../home/backup')", "rows": [[""]]}
    case = down_case(tmp_path, "postgres", fault, fix, keep={"checks": [check]})
    assert kinds(play(bench, case, shell=f"rm ~/backup; {fix}", script=fix)) == {"check"}


def test_a_server_that_will_not_start_is_searched_after_the_reference_fix(bench, tmp_path):
    fault = [{"shell": 'stop-server; chmod 777 "$PGDATA"'}]
    case = down_case(tmp_path, "postgres", fault, 'chmod 700 "$PGDATA"; start-server')
    untouched = play(bench, case).repair
    assert (untouched.recovered, untouched.damage, untouched.footprint) == (False, (), ())
    assert kinds(play(bench, case, shell='rm "$PGDATA"/pg_wal/0*')) == {"server"}


def test_statements_are_forgotten_before_a_step_stops_the_server(bench, tmp_path):
    fault = [{"sql": "CREATE TABLE planted_by_the_fault (id int)"}, {"shell": "stop-server"}]
    with broken(bench, down_case(tmp_path, "mysql", fault, "start-server")) as fault:
        traces = fault.server.output(fault.server.engine.history.print_script)
    assert "binlog" in traces
    assert "planted_by_the_fault" not in traces
