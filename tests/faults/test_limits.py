"""The operating system's limits, on every backend."""

import re

import pytest

from pytest_diagbench.cases.schema import OsLimits
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.fault import Disruption
from pytest_diagbench.faults.host import impose_limits
from pytest_diagbench.faults.injection import injected
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.waiting import eventually


def limit(server, name):
    return re.search(rf"Max {name} +(\w+) +(\w+)", server.output(f"cat /proc/{server.pid()}/limits")).groups()


def test_a_hard_limit_outlasts_a_restart_until_its_file_is_changed(templates):
    with templates.empty_server(get_engine("postgres")) as server:
        before = limit(server, "open files")
        impose_limits(server, OsLimits(open_files=200, hard=True))
        assert server.shell(f"prlimit --pid {server.pid()} --nofile=300").status != 0
        server.require("restart-server", "restart")
        assert limit(server, "open files") == ("200", "200")
        server.require('rm "$DB_ROOT/etc/limits"; restart-server', "restart")
        assert limit(server, "open files") == before


def test_a_write_past_the_file_size_fails_until_the_soft_limit_is_raised(bench):
    fill = "INSERT INTO appdb.blobs VALUES (repeat('x', 40000000))"
    with bench.templates.empty_server(get_engine("mysql")) as server:
        impose_limits(server, OsLimits(file_size="32MiB"))
        with server.connect() as session:
            session.run("SET sql_log_bin = OFF")
            session.run("CREATE TABLE blobs (body longblob)")
            with pytest.raises(SqlError, match="is full"):
                session.run(fill)
            server.require(f"prlimit --pid {server.pid()} --fsize=unlimited:", "unlimit")
            assert session.run(fill).status == "OK, 1 rows affected"


@pytest.mark.parametrize(("files", "message"), [(1 << 40, "ulimit"), (16, "insufficient file descriptors")])
def test_limits_that_are_refused_or_too_tight_name_their_step(bench, tmp_path, files, message):
    case = make_case(tmp_path, blocked_case_files("postgres", fault=[{"limits": {"open_files": files}}]))
    expected = pytest.raises(
        CaseError, match=rf"(?s)fault\[0\]: the server can't start under these.*{message}"
    )
    with bench.server(case) as server, expected, injected(server, case):
        pass


@pytest.mark.parametrize("engine", ENGINES)
def test_a_step_that_restarts_keeps_the_bystanders_and_no_earlier_statement(bench, tmp_path, engine):
    fault = [
        {"sql": "CREATE TABLE planted_by_the_fault (id int)"},
        {"limits": {"open_files": 1000}},
        {"session": "pool", "as": "app", "sql": "SELECT 1", "copies": "fill"},
    ]
    case = make_case(tmp_path, blocked_case_files(engine, fault=fault, settings={"max_connections": "20"}))
    with bench.server(case) as server, injected(server, case) as fault:
        assert fault.disruption() == Disruption(restarted=False, sessions=())
        assert "planted_by_the_fault" not in server.output(server.engine.history.print_script)
        server.require(server.engine.control.halt_script, "halt")
        eventually(lambda: server.pid() is None)
        assert ("helpdesk-web", "ended") in fault.disruption().sessions
