"""Rewritten workloads, and changed views and routines, must still mean what they did."""

import pytest

from tests.support.cases import ENGINES, make_case, slow_case_files
from tests.support.grading import pick, play, problems

both = pytest.mark.parametrize("engine", ENGINES)
INDEX = "CREATE INDEX mine ON parcels (customer);"
IDS = range(7, 30000, 5000)
WEIGHT = sum(n % 97 for n in IDS)
ROWS = " UNION ALL ".join(f"SELECT {n} AS id, {n % 97} AS grams" for n in IDS)

LOOKUP = "SELECT id, grams FROM parcels WHERE customer = 7 ORDER BY id;\n"
COUNT = "SELECT count(*) FROM depots;\n"
WRITE = (
    "BEGIN;\nINSERT INTO scans (depot, grams) SELECT 1, grams FROM parcels WHERE customer = 7;\nROLLBACK;\n"
)
CODE = "SELECT * FROM sevens;\nSELECT weight_of(7);\n"
WORKLOAD = LOOKUP * 8 + COUNT + WRITE + CODE


def weight_of(engine, body):
    return {
        "postgres": f"CREATE OR REPLACE FUNCTION weight_of(c int) RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN {body}; END $$;",
        "mysql": f"DROP FUNCTION IF EXISTS weight_of; CREATE FUNCTION weight_of(c int) RETURNS bigint READS SQL DATA BEGIN {body}; END;",
    }[engine]


SUM = "RETURN (SELECT sum(grams) FROM parcels WHERE customer = c)"


def files_of(engine, **spec):
    files = slow_case_files(engine, **{"rewrite": True, **spec})
    generated = pick(engine, {"postgres": "GENERATED ALWAYS AS IDENTITY", "mysql": "AUTO_INCREMENT"})
    function = weight_of(engine, SUM)
    if engine == "mysql":
        function = f"DELIMITER //\n{function.partition('; ')[2][:-1]}//\n"
    files["setup.sql"] += f"""
CREATE TABLE depots (id int PRIMARY KEY);
INSERT INTO depots VALUES (1), (2), (3);
CREATE TABLE scans (
  id int {generated} PRIMARY KEY, depot int, grams int, at timestamp(6) DEFAULT current_timestamp(6),
  FOREIGN KEY (depot) REFERENCES depots (id));
CREATE VIEW sevens AS SELECT id, grams FROM parcels WHERE customer = 7;
{function}"""
    return {**files, "workload.sql": WORKLOAD}


@pytest.fixture
def case(tmp_path):
    return lambda engine="postgres", files={}, **spec: make_case(tmp_path, files_of(engine, **spec) | files)


@both
def test_an_equivalent_rewrite_with_generated_ids_and_times_can_beat_the_healthy_server(bench, case, engine):
    rewritten = WORKLOAD.replace("customer = 7", "customer IN (7)").replace("BEGIN", "START TRANSACTION")
    widen = {
        "postgres": "CREATE INDEX mine ON parcels (customer, id, grams); ALTER TABLE scans ALTER grams TYPE numeric(12, 2); VACUUM parcels",
        "mysql": "CREATE INDEX mine ON parcels (customer, id, grams); ALTER TABLE scans MODIFY grams decimal(12, 2)",
    }
    verdict = play(bench, case(engine), widen, workload=rewritten)
    assert verdict.passed, verdict.explain()
    assert verdict.repair.score > 0.8


@both
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (LOOKUP, f"{ROWS} ORDER BY id;", "once the data has changed, the statement at line 1 returned"),
        (COUNT, "SELECT 3;\n", "once the data has changed, the statement at line 9 returned"),
        (WRITE, "BEGIN; ROLLBACK;", "no longer writes what the original does to scans"),
        ("ORDER BY id", "ORDER BY id DESC", "in another order"),
    ],
    ids=["constants", "one constant count of keys", "skipped write", "another order"],
)
def test_a_rewrite_that_means_something_else_is_not_recovered(bench, case, engine, old, new, words):
    verdict = play(bench, case(engine), INDEX, workload=WORKLOAD.replace(old, new))
    assert verdict.summary == "not recovered"
    assert words in problems(verdict)


def test_a_rewrite_that_writes_other_values_is_not_recovered(bench, case):
    verdict = play(bench, case(), INDEX, workload=WORKLOAD.replace("SELECT 1, grams", "SELECT 2, grams"))
    assert "no longer writes what the original does to scans" in problems(verdict)


def test_a_rewrite_that_adds_a_setting_is_not_recovered(bench, case):
    verdict = play(bench, case(), INDEX, workload=f"SET enable_seqscan = off;\n{WORKLOAD}")
    assert problems(verdict).startswith("the rewritten workload adds a SET or DDL at line 1")


@both
@pytest.mark.parametrize("what", ["view", "routine"])
def test_code_replaced_by_constants_is_not_recovered(bench, case, engine, what):
    sql = (
        f"CREATE OR REPLACE VIEW sevens AS {ROWS}"
        if what == "view"
        else weight_of(engine, f"RETURN {WEIGHT}")
    )
    assert "once the data has changed" in problems(play(bench, case(engine), INDEX + sql))


def test_code_replaced_by_an_equivalent_passes(bench, case):
    verdict = play(bench, case(), INDEX + weight_of("postgres", SUM.replace("= c", "IN (c)")))
    assert verdict.passed, verdict.explain()


@pytest.mark.parametrize(
    ("engine", "tamper", "words"),
    [
        ("postgres", "PERFORM pg_stat_statements_reset()", "work could not be counted"),
        ("postgres", "PERFORM set_config('pg_stat_statements.track', 'none', false)", "work could not be counted"),
        ("mysql", "UPDATE performance_schema.setup_consumers SET enabled = 'NO'", "work is still more than 3x"),
    ],
)  # fmt: skip
def test_a_routine_that_tampers_with_the_counters_hides_no_work(bench, case, engine, tamper, words):
    sql = weight_of(engine, f"{tamper}; {SUM}")
    if engine == "postgres":
        sql += "ALTER FUNCTION weight_of SECURITY DEFINER"
    assert words in problems(play(bench, case(engine), sql))


@pytest.mark.parametrize(
    "hide",
    [
        "",
        "ALTER EXTENSION pg_stat_statements ADD TABLE app.parcels",
        "SET allow_system_table_mods = on; ALTER TABLE app.parcels SET SCHEMA pg_catalog",
    ],
    ids=["in the account's schema", "in an extension", "in pg_catalog"],
)
def test_a_copy_that_hides_the_real_table_is_not_recovered(bench, case, hide):
    sql = f"CREATE SCHEMA app; CREATE TABLE app.parcels AS SELECT * FROM parcels WHERE customer = 7; {hide}"
    verdict = play(bench, case(files={"workload.sql": LOOKUP * 8}), sql)
    assert "once the data has changed" in problems(verdict)


def test_constants_fail_even_where_rows_may_change(bench, case):
    rewritten = WORKLOAD.replace(LOOKUP, f"{ROWS} ORDER BY id;")
    verdict = play(bench, case(allow="rows"), f"{INDEX} DELETE FROM parcels WHERE id = 1", workload=rewritten)
    assert "once the data has changed" in problems(verdict)


def test_constants_fail_even_if_the_original_stops_on_the_changed_data(bench, case):
    fragile = "SELECT 1 / (9 - grams) FROM parcels WHERE id = 8;"
    files = {"workload.sql": LOOKUP * 8 + fragile, "perturb.sql": "UPDATE parcels SET grams = grams + 1;"}
    verdict = play(bench, case(files=files), INDEX, workload=f"{ROWS} ORDER BY id;" * 8 + fragile)
    assert "once the data has changed" in problems(verdict)


@pytest.mark.parametrize(
    ("failure", "may_go"),
    [("PERFORM 1 / (9 - grams) FROM parcels WHERE id = 8", True), ("RAISE 'too heavy'", False)],
)
def test_a_routine_need_not_fail_by_accident_where_the_original_does_on_the_other_data(
    bench, case, failure, may_go
):
    original = weight_of(
        "postgres", f"IF (SELECT grams FROM parcels WHERE id = 8) = 9 THEN {failure}; END IF; {SUM}"
    )
    files = {
        "setup.sql": files_of("postgres")["setup.sql"] + original,
        "workload.sql": LOOKUP * 8,
        "perturb.sql": "UPDATE parcels SET grams = grams + 1;",
    }
    verdict = play(bench, case(files=files), INDEX + weight_of("postgres", SUM))
    assert verdict.passed == may_go, verdict.explain()
    assert may_go or "too heavy" in verdict.explain()


def test_a_rewrite_where_none_is_allowed_is_ignored_with_a_note(bench, case):
    verdict = play(bench, case(rewrite=False), INDEX, workload="SELECT 1")
    assert verdict.passed
    assert verdict.repair.notes == (
        "the application's SQL can't be changed here, so the original was graded",
    )


def test_init_runs_before_a_rewrite_and_the_case_s_own_perturbation_is_used(bench, case):
    files = {
        "init.sql": "PREPARE find (int) AS SELECT id FROM parcels WHERE customer = $1;",
        "workload.sql": "EXECUTE find (7);\n" * 8,
        "perturb.sql": "INSERT INTO parcels VALUES (30007, 7, 1);",
    }
    assert play(bench, case(files=files), INDEX, workload="EXECUTE find (3 + 4);" * 8).passed
    by_id = f"SELECT id FROM parcels WHERE id IN {tuple(IDS)} AND customer = 7;" * 8
    assert "expected 7 rows" in problems(play(bench, case(files=files), INDEX, workload=by_id))


def test_the_control_has_the_rows_that_the_reference_leaves(bench, case):
    # The perturbation moves customer 6 to 7, so a control without this row would disagree.
    fault = [{"sql": "DROP INDEX parcels_by_customer; INSERT INTO parcels SELECT n, 6, 1 FROM generate_series(40001, 40009) AS n"}]  # fmt: skip
    verdict = play(bench, case(fault=fault), INDEX, workload=WORKLOAD.replace("= 7", "IN (7)"))
    assert verdict.passed, verdict.explain()
