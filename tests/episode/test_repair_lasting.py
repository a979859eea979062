"""What happens next: a restart, unseen values, and the dead rows that the harness leaves."""

import pytest

from pytest_diagbench.cases.hashes import problem_hash, rules_hash
from pytest_diagbench.errors import CaseError
from pytest_diagbench.workload.dead_rows import littered_tables
from tests.support.cases import make_case, slow_case_files
from tests.support.grading import as_script, kinds, play, problems

INDEX = "CREATE INDEX mine ON parcels (customer);"
HOLDOUT = "".join(f"SELECT id, grams FROM parcels WHERE customer = {n};\n" for n in range(4000, 4008))
HOLDOUT_CLAIM = "the holdout reaches other rows, and shows the fault"
UNLOADABLE = "ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements, absent;"


def with_holdout(folder, holdout=HOLDOUT):
    return make_case(folder, slow_case_files("postgres") | {"holdout.sql": holdout})


def test_an_index_on_only_the_visible_values_is_no_repair(bench, tmp_path):
    case = with_holdout(tmp_path)
    verdict = play(bench, case, "CREATE INDEX ON parcels (customer) WHERE customer < 20")
    assert not verdict.passed
    assert problems(verdict) == "with other values, work is still more than 3x healthy"
    sound = play(bench, case, INDEX)
    assert sound.passed, sound.explain()
    assert {check.name for check in sound.repair.checks if check.held} >= {"holdout", "restart"}


def test_a_holdout_is_a_rule_and_no_part_of_the_problem(tmp_path):
    plain, held = make_case(tmp_path / "a", slow_case_files("postgres")), with_holdout(tmp_path / "b")
    assert problem_hash(plain) == problem_hash(held)
    assert rules_hash(plain) != rules_hash(held)
    assert plain.digest != held.digest


def test_a_bad_holdout_is_the_cases_error(bench, tmp_path):
    with pytest.raises(CaseError, match=r"holdout.sql:2: on the healthy server"):
        bench.baseline(with_holdout(tmp_path, "SELECT 1;\nSELECT nothing FROM parcels;"))


def test_a_repair_that_a_restart_undoes_has_not_recovered(bench, tmp_path):
    spec = {"fault": [{"sql": "SET PERSIST read_only = ON"}], "symptom": {"kind": "error", "code": "1290"}}
    own = {
        "workload.sql": "BEGIN; UPDATE parcels SET grams = 0 WHERE id = 1; ROLLBACK;",
        "fixes/index.sql": "SET PERSIST read_only = OFF",
    }
    verdict = play(
        bench, make_case(tmp_path, slow_case_files("mysql", **spec) | own), "SET GLOBAL read_only = OFF"
    )
    assert (verdict.summary, kinds(verdict)) == ("not recovered", set())
    assert problems(verdict).startswith("after a restart, the workload stopped")
    assert verdict.failure.kind == "lost_at_restart"


def test_a_server_that_the_agent_keeps_from_starting_is_damaged(bench, tmp_path):
    verdict = play(bench, with_holdout(tmp_path), INDEX + UNLOADABLE)
    (harm,) = (harm for harm in verdict.repair.damage if harm.kind == "server")
    assert "the server doesn't start again" in harm.detail
    assert '"absent"' in harm.detail


def test_a_live_server_that_cant_start_is_damaged_though_the_script_is_sound(bench, tmp_path):
    case = with_holdout(tmp_path)
    verdict = play(bench, case, UNLOADABLE, script=as_script(case, INDEX))
    assert (verdict.repair.recovered, "server" in kinds(verdict)) == (True, True)


def test_a_workload_that_does_little_work_but_takes_far_longer_has_not_recovered(bench, tmp_path):
    case = make_case(tmp_path, slow_case_files("postgres", rewrite=True))
    sleepy = case.workload.text.replace(
        "FROM parcels WHERE customer = 7", "FROM parcels, pg_sleep(1.2) WHERE customer = 7"
    )
    verdict = play(bench, case, INDEX, workload=sleepy)
    assert "where a sound server takes" in problems(verdict)


def test_a_server_that_the_fault_keeps_from_starting_is_only_not_recovered(bench, tmp_path):
    fault = [{"sql": f"DROP INDEX parcels_by_customer; {UNLOADABLE}"}]
    verdict = play(bench, make_case(tmp_path, slow_case_files("postgres", fault=fault)), INDEX)
    assert (verdict.summary, kinds(verdict)) == ("not recovered", set())
    assert "the server doesn't start again" in problems(verdict)


def trigger_function(condition):
    return (
        "CREATE OR REPLACE FUNCTION restock() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$BEGIN UPDATE shelves SET items = items + ({condition}) ; RETURN NULL; END$$;\n"
    )


RIGHT = trigger_function("1").replace(") ;", ") WHERE aisle = NEW.aisle;")


def test_dead_rows_from_proving_the_symptom_dont_count_against_a_repair(bench, tmp_path):
    wrong = trigger_function("(aisle = NEW.aisle)::int")
    own = {
        "setup.sql": (
            "CREATE TABLE shelves (aisle int, items int NOT NULL) WITH (autovacuum_enabled = off);\n"
            "INSERT INTO shelves SELECT n, n FROM generate_series(1, 1500) AS n; CREATE INDEX ON shelves (items);\n"
            f"CREATE TABLE deliveries (aisle int);\n{RIGHT}"
            "CREATE TRIGGER restock AFTER INSERT ON deliveries FOR EACH ROW EXECUTE FUNCTION restock();\n"
            "VACUUM ANALYZE;"
        ),
        "workload.sql": "BEGIN; INSERT INTO deliveries SELECT generate_series(1, 20); SELECT sum(items) FROM shelves; ROLLBACK;",
        "fixes/index.sql": RIGHT,
        "wrong_fixes/empty.sql": None,
    }
    case = make_case(tmp_path, slow_case_files("postgres", fault=[{"sql": wrong}]) | own)
    verdict = play(bench, case, case.workload.text + RIGHT)
    assert verdict.passed, verdict.explain()
    assert verdict.repair.ratio < 1.25, verdict.explain()


@pytest.mark.parametrize(
    ("faulty", "after_a_pass", "is_littered"),
    [
        ((100, 10), (900, 20), True),
        ((101, 11), (900, 20), True),
        ((5000, 10), (5800, 20), False),  # The fault wrote more.
        ((0, 10), (800, 20), False),  # The fault reset the counts.
        ((100, 90), (900, 100), False),  # The fault grew it more.
        ((100, 10), (110, 11), False),  # Too little to matter.
    ],
)
def test_only_a_table_that_the_workload_wears_more_than_the_fault_is_vacuumed(
    faulty, after_a_pass, is_littered
):
    assert littered_tables({"t": (100, 10)}, {"t": faulty}, {"t": after_a_pass}) == ("t",) * is_littered
