import csv

import pytest

from pytest_diagbench.episode.telemetry.capture import capture
from tests.support.cases import ENGINES, blocked_case_files, make_case, slow_case_files
from tests.support.episodes import broken

PARTIAL = {
    "postgres": {"server.log", "pg_stat_activity.csv"},
    "mysql": {"server.log", "slow.log", "processlist.csv"},
}
LOCKS = {"postgres": ("pg_locks.csv", "blocked_by"), "mysql": ("data_locks.csv", "blocked_by")}
STATEMENTS = {"postgres": "pg_stat_statements.csv", "mysql": "statement_digests.csv"}
LOG_EVERYTHING = {"postgres": {"log_min_duration_statement": 0}, "mysql": {"long_query_time": 0}}


@pytest.fixture
def faulty(bench, tmp_path, request):
    def faulty(files):
        case = make_case(tmp_path / "case", files)
        return _enter(request, broken(bench, case))

    return faulty


def _enter(request, manager):
    value = manager.__enter__()
    request.addfinalizer(lambda: manager.__exit__(None, None, None))
    return value


@pytest.mark.parametrize("engine", ENGINES)
def test_each_tier_adds_evidence_of_a_blocked_write_and_changes_no_row(faulty, engine):
    fault = faulty(blocked_case_files(engine))
    assert capture(fault, "none") == {}
    partial, full = capture(fault, "partial"), capture(fault, "full")
    assert set(partial) == PARTIAL[engine] < set(full)
    activity = partial[fault.server.engine.telemetry.activity_file]
    assert "price = 0" in activity
    assert "price = price + 1" in activity
    assert "diagbench" not in activity
    assert not [name for name, text in full.items() if "could not be captured" in text]
    locks, blocked_by = LOCKS[engine]
    assert any(row[blocked_by].strip("{}") for row in csv.DictReader(full[locks].splitlines()))
    assert "1" in [row["waiting_for_locks"] for row in csv.DictReader(full["metrics.csv"].splitlines())]
    assert "seats" in full["explain.txt"].rpartition(";")[2]
    fault.release()
    with fault.server.connect() as session:
        assert session.run("SELECT sum(price) FROM seats").rows == ((60,),)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_slow_fault_shows_in_the_plan_and_its_injection_shows_nowhere(faulty, engine):
    files = slow_case_files(engine, settings=LOG_EVERYTHING[engine])
    client = {"postgres": "psql -c", "mysql": "mysql -e"}[engine]
    files["case.yaml"]["fault"] += [
        {"shell": f"{client} 'CREATE TABLE by_shell (n int)'"},
        {"as": "app", "sql": "SELECT 1 AS by_app"},
    ]
    fault = faulty(files)
    full = capture(fault, "full")
    assert {"postgres": "Seq Scan on parcels", "mysql": "Table scan on parcels"}[engine] in full[
        "explain.txt"
    ]
    assert "actual time" in full["explain.txt"]
    assert "grams" in full[STATEMENTS[engine]]
    assert next(iter(LOG_EVERYTHING[engine])) in full["settings.csv"]
    seen = "".join(full.values()) + fault.server.output(fault.server.engine.history.print_script)
    assert "customer = 7" in fault.server.output(fault.server.engine.history.print_script)
    for statement in ("DROP INDEX", "CREATE TABLE", "by_app", "INSERT INTO parcels"):
        assert statement not in seen


def test_cpu_outside_the_server_is_told_apart(faulty):
    files = blocked_case_files("postgres")
    files["case.yaml"]["fault"] += [{"shell": "(while :; do :; done) > /dev/null 2>&1 &"}]
    rows = list(csv.DictReader(capture(faulty(files), "full")["metrics.csv"].splitlines()))
    assert sum(int(row["cpu_other_percent"]) for row in rows) > sum(
        int(row["cpu_server_percent"]) for row in rows
    )


def test_a_server_that_is_down_still_gives_its_log(faulty):
    files = blocked_case_files("postgres", fault=[{"shell": "stop-server"}], symptom={"kind": "down"})
    full = capture(
        faulty(files | {"fixes/end_the_session.sql": None, "fixes/start.sh": "start-server"}), "full"
    )
    assert "database system is shut down" in full["server.log"]
    assert "could not be captured" in full["pg_locks.csv"]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_schema_is_described_even_behind_a_lock_queue(faulty, engine):
    hide = {
        "postgres": "UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'by_price'::regclass",
        "mysql": "ALTER TABLE seats ALTER INDEX by_price INVISIBLE",
    }
    fault = [
        {
            "sql": f"CREATE INDEX by_price ON seats (price); {hide[engine]}; CREATE VIEW cheap AS SELECT id FROM seats"
        },
        {"session": "desk", "as": "clerk", "sql": "BEGIN; SELECT * FROM seats"},
        {"session": "release", "sql": "ALTER TABLE seats ADD note text", "then": "block"},
    ]
    schema = capture(faulty(blocked_case_files(engine, fault=fault)), "full")["schema.txt"]
    assert "index by_price (price) INV" in schema
    assert "view cheap:" in schema


def test_the_harness_works_under_a_global_read_lock(faulty):
    fault = [
        {"sql": "CREATE TABLE by_fault (n int)"},
        {"session": "backup", "as": "admin", "sql": "FLUSH TABLES WITH READ LOCK"},
    ]
    full = capture(
        faulty(blocked_case_files("mysql", fault=fault) | {"fixes/end_the_session.sql": "SELECT 1"}), "full"
    )
    assert "Waiting for global read lock" in full["processlist.csv"]
    assert not [
        name for name, text in full.items() if "could not be captured" in text or "CREATE TABLE" in text
    ]
    assert "performance_schema" not in full["statement_digests.csv"]


@pytest.mark.parametrize(
    ("engine", "message"), [("postgres", "remaining connection slots"), ("mysql", "Too many connections")]
)
def test_the_harness_works_when_every_slot_is_taken(faulty, engine, message):
    fault = [{"session": "pool", "as": "clerk", "sql": "BEGIN", "copies": "fill"}]
    symptom = {"kind": "error", "message": message}
    files = blocked_case_files(engine, settings={"max_connections": 20}, fault=fault, symptom=symptom)
    full = capture(faulty(files | {"fixes/end_the_session.sql": "SELECT 1"}), "full")
    assert (
        full[{"postgres": "pg_stat_activity.csv", "mysql": "processlist.csv"}[engine]].count("clerk,pool")
        >= 4 * 7
    )
    assert "can be explained" in full["explain.txt"]
