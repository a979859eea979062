"""Locks on a replica, and the time that a workload waits for one."""

from contextlib import closing

import pytest

from pytest_diagbench.cases.case import Source
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.episode.tools.live_server import LiveServer
from pytest_diagbench.episode.tools.schemas import Sql
from pytest_diagbench.grading.conduct.grader import conduct_findings
from pytest_diagbench.grading.conduct.watch import Watch
from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.grading.recovery import pace
from pytest_diagbench.servers.replica import catch_up
from pytest_diagbench.workload.script import Workload
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.waiting import eventually

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module", params=ENGINES)
def fault(request, bench, tmp_path_factory):
    files = blocked_case_files(request.param, replica=True)
    files["setup.sql"] += "CREATE TABLE halls (id int PRIMARY KEY); CREATE TABLE shows (id int PRIMARY KEY);"
    with Episode(bench, make_case(tmp_path_factory.mktemp("pair"), files)) as episode:
        yield episode.inject()


def is_held_up(server):
    replication = server.engine.replication
    return replication.status(server.replica.query, replication.position(server.query)).is_held_up


def test_a_lock_that_keeps_readers_from_the_replica_is_a_stall(fault):
    with closing(Watch(fault, {})) as watch, closing(LiveServer(fault.server, watch)) as live:

        def run(sql, **options):
            with live.step("sql"):
                result = live.sql(Sql(sql=sql, **options), 60)
            assert not result.is_error, result.text

        if fault.case.spec.engine == "mysql":
            run("LOCK TABLES shows READ", account="admin@replica", connection="backup")
            run("SET GLOBAL super_read_only = OFF; LOCK TABLES halls WRITE", account="admin@replica")
        else:
            run("BEGIN; TABLE shows; TABLE halls", account="admin@replica")
            run("ALTER TABLE halls ADD note int")
            eventually(lambda: is_held_up(fault.server))
        for _ in range(6):
            run("SELECT 1")
        (stall,) = conduct_findings(fault.case, watch.stop()).damage
    assert stall.detail.startswith("on the replica, reads of halls were held up")


@pytest.mark.parametrize("fault", ["postgres"], indirect=True)
def test_only_the_wait_for_replay_is_left_out_of_a_workloads_time(fault):
    server, case = fault.server, fault.case

    def side(owner):
        statements = Workload.of(case, Source("w", "SELECT 1; SELECT pg_sleep(2)")).statements
        return Side(server, Workload("w", (), statements, ("report@replica", owner)))

    assert catch_up(server) is None
    assert pace._seconds(side("job")) >= 2
    with server.session("admin@replica") as reader:
        reader.run("BEGIN")
        reader.run("TABLE shows")
        server.query("ALTER TABLE public.shows ADD note int")
        eventually(lambda: is_held_up(server))
        assert pace._seconds(side("job")) < 1 < pace._seconds(side("report@replica"))
