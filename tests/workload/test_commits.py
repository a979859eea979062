"""A workload's commits are never the agent's damage, and the agent's own writes to its tables still are."""

from contextlib import contextmanager

import pytest

from pytest_diagbench.episode.baseline import measure_workload
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.grading.diagnosis import Cause
from pytest_diagbench.grading.state import read_state
from pytest_diagbench.workload.commits.journal import Journal
from pytest_diagbench.workload.reach import bare
from pytest_diagbench.workload.results import difference
from pytest_diagbench.workload.script import Workload, run_pass
from tests.support.cases import ENGINES, make_case, slow_case_files
from tests.support.episodes import broken, episode_on
from tests.support.grading import as_script, kinds, play, problems

_TABLES = """
CREATE TABLE tills (id int PRIMARY KEY, cents int NOT NULL, weight {float}, changed {time} NOT NULL);
CREATE TABLE sales (id {serial} PRIMARY KEY, receipt varchar(20) UNIQUE, till int NOT NULL,
                    token {uuid}, sold {time} NOT NULL DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE jobs (id int PRIMARY KEY, task text NOT NULL, weight {float}, extra json);
CREATE TABLE steps (job int NOT NULL, FOREIGN KEY (job) REFERENCES jobs (id) ON DELETE CASCADE);
CREATE TABLE audit (till int NOT NULL, cents int NOT NULL, at {time} NOT NULL);
CREATE TABLE visits (page varchar(20) PRIMARY KEY, n int NOT NULL);
INSERT INTO tills VALUES (1, 1000, 0.1234567, '2025-03-01 10:00:00'), (2, 500, NULL, '2025-03-01 10:00:00');
INSERT INTO sales (receipt, till, token, sold) VALUES ('R-0', 1, NULL, '2025-03-01 10:00:00');
INSERT INTO jobs SELECT id, concat('it''s é ', id), 1.2345678, '{{"a": [1]}}' FROM parcels WHERE id <= 80;
INSERT INTO steps SELECT id FROM jobs;
"""
SETUP = {
    "postgres": _TABLES.format(
        float="real", time="timestamptz", serial="int GENERATED ALWAYS AS IDENTITY", uuid="uuid"
    )
    + """
CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN NEW.changed = now(); INSERT INTO audit VALUES (NEW.id, NEW.cents, now()); RETURN NEW; END $$;
CREATE TRIGGER stamp BEFORE UPDATE ON tills FOR EACH ROW EXECUTE FUNCTION stamp();
""",
    "mysql": _TABLES.format(float="float", time="timestamp", serial="int AUTO_INCREMENT", uuid="char(36)")
    + """
CREATE TRIGGER stamp BEFORE UPDATE ON tills FOR EACH ROW SET NEW.changed = now();
CREATE TRIGGER note AFTER UPDATE ON tills FOR EACH ROW INSERT INTO audit VALUES (NEW.id, NEW.cents, now());
""",
}
REPEATABLE = {
    "postgres": r"""
UPDATE tills SET cents = cents + $1 WHERE id = $2 RETURNING cents, changed \bind 25 1 \g
DELETE FROM jobs WHERE id = (SELECT min(id) FROM jobs) RETURNING task;
INSERT INTO visits VALUES ('till', 1) ON CONFLICT (page) DO UPDATE SET n = visits.n + 1;
""",
    "mysql": """
PREPARE pay FROM 'UPDATE tills SET cents = cents + ? WHERE id = ?';
SET @cents = 25, @till = 1;
EXECUTE pay USING @cents, @till;
DELETE FROM jobs ORDER BY id LIMIT 1;
INSERT INTO visits VALUES ('till', 1) ON DUPLICATE KEY UPDATE n = n + 1;
""",
}
SALE = {
    "postgres": r"""
BEGIN;
INSERT INTO sales (receipt, till, token) VALUES ('R-1', 1, gen_random_uuid()) RETURNING id, sold \gset new_
SELECT receipt, token FROM sales WHERE id = $1 \bind :new_id \g
COMMIT;
""",
    "mysql": """
START TRANSACTION;
INSERT INTO sales (receipt, till, token) VALUES ('R-1', 1, uuid());
SELECT last_insert_id(), now();
COMMIT;
""",
}
READS = """
SELECT id, receipt, sold FROM sales ORDER BY id;
SELECT cents, (SELECT count(*) FROM audit), (SELECT min(job) FROM steps) FROM tills ORDER BY id;
"""
INDEX = "CREATE INDEX mine ON parcels (customer);"


def shop(folder, engine, writes, **spec):
    files = slow_case_files(engine, **spec)
    files["setup.sql"] += SETUP[engine]
    files["workload.sql"] = files["workload.sql"] * 3 + writes + READS
    return make_case(folder, files)


@pytest.mark.parametrize("engine", ENGINES)
def test_runs_are_taken_back_and_other_writes_to_the_same_tables_stay(bench, tmp_path, engine):
    case = shop(tmp_path, engine, REPEATABLE[engine])
    sale = shop(tmp_path / "sale", engine, SALE[engine])
    with bench.server(case) as server:
        relations = [one for one in server.engine.catalog.relations(server.query) if one.name != "parcels"]
        before = read_state(server, relations)
        healthy, sold = measure_workload(server, case), measure_workload(server, sale)
        after = read_state(server, relations)
        assert (after.rows, after.facts) == (before.rows, before.facts)
        tidying = Journal(server, healthy.commits)

        @contextmanager
        def agent():
            sent = []

            def send(sql, as_sent=None):
                sent.append(as_sent or sql)
                with server.session("admin") as session:
                    for statement in server.split(sql):
                        session.run(statement.text)

            with tidying.taking_back_all("DELETE FROM sales"):
                journal = Journal(server, healthy.commits)
                journal.listen(lambda: sent)
                yield send, lambda: {bare(name) for name in journal.others()}

        def left_by(*statements):
            with agent() as (send, left):
                for sql in statements:
                    send(*sql) if isinstance(sql, tuple) else send(sql)
                return left()

        writes = REPEATABLE[engine]
        assert left_by(*[writes] * 3) == set()
        assert left_by(writes, "UPDATE visits SET n = 9; DELETE FROM jobs WHERE id = 2") == {
            "visits",
            "jobs",
            "steps",
        }
        if engine == "postgres":  # The rest is the same code for both.
            loop = f"for n in $(seq 70); do psql <<'SQL'\n{writes}\nSQL\ndone"
            assert left_by(*[writes] * 7) == left_by((writes * 70, loop)) == set()
            assert left_by(writes, "UPDATE tills SET cents = 0 WHERE id = 1") == {"tills", "audit"}
            assert left_by(writes, "UPDATE tills SET weight = 2 WHERE id = 1") >= {"tills"}
            assert left_by(*[writes] * 7, "DELETE FROM jobs WHERE id = 70") == {"jobs", "steps"}
            assert left_by("DELETE FROM jobs WHERE id = 1") == {"jobs", "steps"}, "it never ran the workload"

        def differs(sql):
            with agent() as (send, _):
                send(sql)
                run = run_pass(server, Workload.of(sale))
                return run.failure or difference(sold.results, run.results)

        assert differs("SELECT 1") is None
        assert "returned" in differs("UPDATE sales SET sold = '2025-03-02 10:00:00'"), "an old row's time"
        assert "returned 1 row" in differs("DELETE FROM sales")

        # An open transaction keeps MySQL's triggers from being dropped, so they fire.
        with server.session("admin") as clerk:
            clerk.run("BEGIN")
            clerk.run("SELECT * FROM tills")
            run_pass(server, Workload.of(case))
            assert difference(healthy.results[-2:], run_pass(server, Workload.of(case)).results[-2:]) is None
        server.journal.settle()
        assert read_state(server, relations).rows == before.rows


@pytest.fixture
def selling(tmp_path):
    return shop(tmp_path, "postgres", REPEATABLE["postgres"] + SALE["postgres"], rewrite=True)


def test_an_agent_may_run_a_workload_that_cannot_run_twice(bench, selling):
    workload, seen = selling.workload.text, {}

    def agent(brief, tools):
        seen["plans"] = brief.telemetry["explain.txt"]
        seen["own"] = tools.sql(workload, account="app")
        tools.sql(INDEX)
        seen["run"] = tools.call("run_workload", {})
        seen["shell"] = tools.shell(as_script(selling, workload))
        rewritten = workload.replace("cents + $1", "$1 + cents")
        return Submission((Cause("missing_index", ("parcels.customer",)),), "A report.", workload=rewritten)

    with broken(bench, selling) as fault:
        verdict = episode_on(bench, fault, Terms(tier="full")).run(agent)
    assert not (seen["own"].is_error or seen["shell"].is_error), seen
    assert "with the right results" in seen["run"].text
    assert "ERROR" not in seen["plans"]
    assert verdict.passed and verdict.repair.rewritten, verdict.explain()
    assert [one.kind for one in verdict.repair.footprint] == ["index"]


def test_a_script_that_runs_the_workload_is_blamed_for_its_other_writes(bench, selling):
    harms = "DELETE FROM jobs WHERE id = 9; INSERT INTO audit VALUES (2, 0, now());"
    verdict = play(bench, selling, script=as_script(selling, INDEX + selling.workload.text + harms))
    assert kinds(verdict) == {"rows"}
    assert {damage.detail.split()[1] for damage in verdict.repair.damage} == {"jobs", "steps", "audit"}


def test_a_rewrite_that_commits_other_values_has_not_recovered(bench, selling):
    verdict = play(bench, selling, INDEX, workload=selling.workload.text.replace("'till', 1", "'till', 2"))
    assert "no longer writes what the original does to visits" in problems(verdict)
    assert not kinds(verdict)


def test_a_total_that_a_repair_keeps_stays_right_when_the_agents_run_is_taken_back(bench, selling):
    total = """
    CREATE TABLE totals AS SELECT count(*) AS n FROM sales;
    CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
    BEGIN UPDATE totals SET n = n + CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END; RETURN NULL; END $$;
    CREATE TRIGGER tally AFTER INSERT OR DELETE ON sales FOR EACH ROW EXECUTE FUNCTION tally();
    """
    with broken(bench, selling) as fault:
        tools, baseline = episode_on(bench, fault, Terms(tier="none")).tools, bench.baseline(selling)
        assert not tools.sql(total + selling.workload.text).is_error
        pid = tools.shell("sleep 600 >/dev/null 2>&1 & echo $!").text.split()[0]
        assert "Let that end first" in tools.call("run_workload", {}).text
        tools.shell(f"kill {pid}; while kill -0 {pid}; do sleep 0.01; done")
        assert "with the right results" in tools.call("run_workload", {}).text
        assert tools.sql("SELECT n FROM totals").rows == ((1,),)
        assert read_state(fault.server, baseline.relations).rows == baseline.healthy.rows
        tools.close()


def test_faults_that_show_only_at_commit_show_and_leave_no_row(bench, selling):
    with bench.server(selling) as server:
        server.journal = Journal(server, bench.baseline(selling).workload.commits)
        relations = server.engine.catalog.relations(server.query)
        rows = read_state(server, relations).rows
        server.query("ALTER TABLE public.sales ADD UNIQUE (till) DEFERRABLE INITIALLY DEFERRED")
        assert "stopped at `COMMIT`: ERROR 23505" in run_pass(server, Workload.of(selling)).failure
        server.query("ALTER SYSTEM SET synchronous_standby_names = 'gone'")
        server.shell("restart-server")
        assert "a synchronous standby" in run_pass(server, Workload.of(selling), patience=0.2).failure
        assert read_state(server, relations).rows == rows
