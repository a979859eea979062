"""What counts as harm to a replica."""

from dataclasses import replace

import pytest

from pytest_diagbench.episode.telemetry.cache import Capture
from pytest_diagbench.episode.telemetry.capture import capture
from pytest_diagbench.grading.damage.comparison import StateComparison
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.recovery.rewrite import code_changed
from pytest_diagbench.grading.state import Baseline, read_state
from pytest_diagbench.servers import replica
from pytest_diagbench.servers.replica import catch_up, erase_history
from pytest_diagbench.workload.symptoms import Healthy
from tests.support.cases import blocked_case_files, make_case, slow_case_files
from tests.support.episodes import broken
from tests.support.grading import kinds, play

pytestmark = pytest.mark.heavy


class Pair:
    """A primary and its replica, which each test leaves as it found them."""

    def __init__(self, server, case):
        self.server, self.truth = server, case.truth
        relations = tuple(server.engine.catalog.relations(server.query))
        state = read_state(server, relations)
        self.baseline = Baseline(Healthy((), (), 1.0), relations, state, state, state, ())

    def run(self, sql, account="admin@replica"):
        with self.server.session(account) as session:
            for statement in self.server.split(sql):
                session.run(statement.text)

    def state(self):
        return read_state(self.server, self.baseline.relations)

    def damage(self, repaired=True, **baselines):
        baseline = replace(self.baseline, **baselines)
        return StateComparison(self.state(), baseline, self.truth, repaired=repaired).damage()


def pair_of(engine):
    @pytest.fixture(scope="module")
    def pair(bench, tmp_path_factory):
        case = make_case(tmp_path_factory.mktemp("pair"), blocked_case_files(engine, replica=True))
        with bench.server(case) as server:
            yield Pair(server, case)

    return pair


postgres, mysql = pair_of("postgres"), pair_of("mysql")


def changing(what):
    return f"STOP REPLICA; CHANGE REPLICATION {what}; START REPLICA"


@pytest.mark.parametrize(
    ("engine", "harm", "undo", "trouble"),
    [
        ("postgres", "SELECT pg_wal_replay_pause()", "SELECT pg_wal_replay_resume()", "has replay paused"),
        ("mysql", "STOP REPLICA IO_THREAD", "START REPLICA", "has stopped receiving changes"),
        ("mysql", "STOP REPLICA SQL_THREAD", "START REPLICA", "has stopped applying changes"),
        ("mysql", changing("SOURCE TO SOURCE_DELAY = 9"), changing("SOURCE TO SOURCE_DELAY = 0"), "applies changes with a delay"),
        ("mysql", changing("FILTER REPLICATE_IGNORE_DB = (appdb)"), changing("FILTER REPLICATE_IGNORE_DB = ()"), "filters the changes that it applies"),
        ("mysql", "SET GLOBAL replica_exec_mode = IDEMPOTENT", "SET GLOBAL replica_exec_mode = STRICT", "passes over changes that fail"),
    ],
)  # fmt: skip
def test_a_replica_that_no_longer_follows_is_damage(request, engine, harm, undo, trouble):
    pair = request.getfixturevalue(engine)
    pair.run(harm)
    found = pair.damage()
    pair.run(undo)
    assert found == [Damage("replication", f"the replica {trouble}")]
    assert pair.damage() == []


def test_a_replica_that_cannot_log_in_is_given_up_on(postgres, monkeypatch):
    postgres.run(
        "ALTER ROLE replicator NOLOGIN; SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_replication",
        "admin",
    )
    with monkeypatch.context() as patch:
        patch.setattr(replica, "PATIENCE_SECONDS", 0.3)
        found = kinds_of(postgres.damage())
    postgres.run("ALTER ROLE replicator LOGIN", "admin")
    assert "replication" in found
    assert postgres.damage() == []


def kinds_of(damage):
    return {one.kind for one in damage}


@pytest.mark.parametrize("engine", ["postgres", "mysql"])
def test_a_session_that_holds_up_the_replica_is_noticed(request, engine, monkeypatch):
    pair = request.getfixturevalue(engine)
    monkeypatch.setattr(replica, "_HELD_UP_SECONDS", 0)
    with pair.server.session("app@replica") as reader:
        reader.run("BEGIN")
        reader.run("SELECT * FROM seats")
        pair.run("ALTER TABLE seats ADD COLUMN note int; ALTER TABLE seats DROP COLUMN note", "admin")
        assert catch_up(pair.server) == "is held up by a session"
    monkeypatch.undo()
    assert pair.damage() == []


def test_rows_lost_on_the_replica_alone_are_damage_and_those_lost_on_both_are_told_once(mysql):
    lost = "table seats has 2 rows, where a sound repair leaves 3"
    for account, detail in (("admin@replica", f"on the replica, {lost}"), ("admin", lost)):
        mysql.run("DELETE FROM seats WHERE id = 3", account)
        found = mysql.damage()
        mysql.run("INSERT INTO seats VALUES (3, 30)", account)
        assert found == [Damage("rows", detail)]


def test_a_replica_that_the_fault_stopped_is_owed_only_by_a_repair(mysql):
    mysql.run("STOP REPLICA")
    stopped = mysql.state()
    found = [mysql.damage(repaired, faulty=stopped) for repaired in (False, True)]
    mysql.run("UPDATE seats SET price = -price")
    found.append(mysql.damage(False, faulty=stopped))
    changes = StateComparison(stopped, mysql.baseline, mysql.truth, repaired=False).footprint()
    mysql.run("UPDATE seats SET price = -price; START REPLICA")
    assert [kinds_of(damage) for damage in found] == [set(), {"replication"}, {"rows"}]
    assert [str(one) for one in changes] == ["replication to the replica was changed"]


def test_a_view_on_the_replica_alone_puts_the_workloads_meaning_in_doubt(mysql):
    mysql.run("CREATE VIEW cheap AS SELECT 1 AS id")
    doubted = code_changed(mysql.state(), mysql.baseline)
    mysql.run("DROP VIEW cheap")
    assert doubted
    assert not code_changed(mysql.state(), mysql.baseline)


def test_statements_are_forgotten_on_both_but_not_before_the_replica_has_them(mysql):
    def traces():
        return [server.output(server.engine.history.print_script) for server in mysql.server.with_replica]

    mysql.run("STOP REPLICA")
    mysql.run("CREATE TABLE planted (id int); DROP TABLE planted", "admin")
    erase_history(mysql.server, wait=True)
    mysql.run("START REPLICA")
    assert catch_up(mysql.server) is None
    assert all("planted" in text for text in traces())
    erase_history(mysql.server, wait=True)
    assert not any("planted" in text for text in traces())


@pytest.fixture(scope="module")
def slow_on_the_replica(tmp_path_factory):
    files = slow_case_files("postgres", replica=True)
    files["workload.sql"] = f"-- session: web@replica\n{files['workload.sql']}"
    return make_case(tmp_path_factory.mktemp("slow"), files)


def test_work_is_counted_on_the_replica_and_promoting_it_is_damage(bench, slow_on_the_replica):
    index = "CREATE INDEX again ON parcels (customer)"
    assert play(bench, slow_on_the_replica, index).passed
    promoted = play(bench, slow_on_the_replica, index, shell="on-replica pg_ctl promote")
    assert kinds(promoted) == {"replication"}


def test_the_replica_shows_in_both_tiers(bench, slow_on_the_replica):
    with broken(bench, slow_on_the_replica) as fault:
        full = capture(fault, "full")
    assert "customer = $1" in full["replica_pg_stat_statements.csv"]
    assert "customer = $1" not in full["pg_stat_statements.csv"]
    assert "streaming" in full["replication.csv"]
    partial = Capture(slow_on_the_replica, full).at("partial")
    assert "entering standby mode" in partial["replica_server.log"]
    assert len(partial) == 4
