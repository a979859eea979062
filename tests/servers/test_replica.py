"""A replica beside the server, on every backend that can run one."""

import pytest

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import CaseError, Unsupported
from pytest_diagbench.servers.replica import catch_up
from tests.support.cases import blocked_case_files, make_case


@pytest.mark.parametrize("backend", ["process"], indirect=True)
def test_mysqls_replica_is_refused_without_a_private_network(templates, tmp_path):
    case = make_case(tmp_path, blocked_case_files("mysql", replica=True))
    with pytest.raises(Unsupported, match="needs a private network"), templates.server(case):
        pass


@pytest.mark.parametrize(
    ("backend", "engine"),
    [("process", "postgres"), ("local", "mysql"), ("docker", "mysql")],
    indirect=["backend"],
)
def test_a_replica_follows_and_is_reached_by_login_and_by_shell(templates, tmp_path, engine):
    case = make_case(tmp_path, blocked_case_files(engine, replica=True))
    with templates.server(case) as server:
        with server.session("app") as session:
            session.run("UPDATE seats SET price = 777 WHERE id = 1")
        server.end_other_processes(())
        assert catch_up(server) is None
        with server.session("app@replica") as session:
            assert session.run("SELECT max(price) FROM seats").rows == ((777,),)
            with pytest.raises(SqlError, match="read-only"):
                session.run("DELETE FROM seats")
        script = f"echo 'SELECT max(price) FROM seats; DELETE FROM nope' | on-replica {server.engine.client}"
        assert "777" in server.shell(script).output
        with pytest.raises(SqlError):
            server.connect("diagbench@replica")

        server.replica.require(server.engine.control.halt_script, "halt")
        assert catch_up(server) == "is not running"
        with pytest.raises(SqlError):
            server.connect("app@replica")
        assert server.is_up()


def test_a_link_in_place_of_the_replicas_folder_is_not_followed(bench, tmp_path):
    with bench.server(make_case(tmp_path, blocked_case_files("postgres", replica=True))) as server:
        server.require('cd "$DB_ROOT/replica"; mv run moved; ln -s ../run run', "relink")
        with pytest.raises(SqlError, match="it has no socket"):
            server.connect("app@replica")


def test_settings_under_which_no_replica_follows_are_the_cases_error(bench, tmp_path):
    files = blocked_case_files("postgres", replica=True, settings={"recovery_min_apply_delay": "1h"})
    expected = pytest.raises(CaseError, match="settings: the replica applies changes with a delay")
    with expected, bench.server(make_case(tmp_path, files)):
        pass
