"""What another session commits during a pass stays, and what the pass commits is still taken back."""

import time
from dataclasses import replace

import pytest

from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.schema import TRAFFIC, Stream
from pytest_diagbench.workload.background import Traffic
from pytest_diagbench.workload.commits.images import TableImage
from pytest_diagbench.workload.commits.journal import Journal
from pytest_diagbench.workload.commits.learning import learn_commits
from pytest_diagbench.workload.script import Workload, run_pass
from tests.support.cases import ENGINES
from tests.workload.test_commits import REPEATABLE, SALE, shop

# Without the values that differ each time, and the totals that a trigger copies.
LOOKS = (
    "SELECT id, cents, weight FROM tills",
    "SELECT receipt, till FROM sales",
    "SELECT id, task FROM jobs",
    "SELECT job FROM steps",
    "SELECT till FROM audit",
    "SELECT page, n FROM visits",
)
OTHER_ROWS = """
UPDATE jobs SET task = 'filled in' WHERE id > 40; DELETE FROM jobs WHERE id = 9;
UPDATE tills SET cents = cents + 25 WHERE id = 2; INSERT INTO sales (receipt, till) VALUES ('R-2', 1)
"""
SAME_ROWS = """
UPDATE tills SET weight = 2, cents = cents + 7 WHERE id = 1; UPDATE visits SET n = n + 3
"""


@pytest.fixture(scope="module", params=ENGINES)
def till(request, bench, tmp_path_factory):
    engine = request.param
    case = shop(tmp_path_factory.mktemp("shop"), engine, "", traffic=[{"name": "web", "sql": "SELECT 1"}])
    case = replace(case, workload=Source("workload.sql", REPEATABLE[engine] + SALE[engine] + "SELECT 1;"))
    with bench.server(case) as server:
        yield _Till(server, case)


class _Till:
    def __init__(self, server, case):
        self.server, self.case, self.workload = server, case, Workload.of(case)
        self.commits = learn_commits(server, self.workload)

    def send(self, sql):
        with self.server.session("admin") as session:
            return [session.run(one.text) for one in self.server.split(sql)][-1]

    def after(self, act, looks=LOOKS):
        """Return the rows that `act` leaves, and put them back."""
        with Journal(self.server, self.commits).taking_back_all(""):
            self.server.journal = Journal(self.server, self.commits)
            act()
            self.server.journal.settle()
            return [sorted(self.send(sql).tables[0].rows, key=repr) for sql in looks]

    def run(self, meanwhile, at=-1):
        """Run a pass, and call `meanwhile` before one of its statements."""
        chosen = self.workload.statements[at]
        return run_pass(self.server, self.workload, before=lambda _, one: one is chosen and meanwhile())


@pytest.mark.parametrize(
    ("sql", "at", "as_if"),
    [
        (OTHER_ROWS, -1, OTHER_ROWS),
        (SAME_ROWS, 0, SAME_ROWS),
        (SAME_ROWS, -1, SAME_ROWS + "; INSERT INTO visits VALUES ('till', 3)"),
        ("UPDATE tills SET cents = 0", -1, "UPDATE tills SET cents = 0"),
        ("UPDATE jobs SET task = 'filled in'", 0, "UPDATE jobs SET task = 'filled in'"),
        ("DELETE FROM jobs WHERE id < 3", 0, "DELETE FROM jobs WHERE id < 3"),
    ],
    ids=[
        "other rows",
        "the same rows first",
        "the same rows last",
        "a reset",
        "a row that it deletes",
        "its queue",
    ],
)
def test_the_rows_are_as_if_only_the_other_session_had_run(till, sql, at, as_if):
    assert till.after(lambda: till.run(lambda: till.send(sql), at)) == till.after(lambda: till.send(as_if))


def test_a_pass_that_fails_loses_only_what_it_had_committed(till):
    theirs = "INSERT INTO sales (receipt, till) VALUES ('R-1', 2); UPDATE tills SET weight = 2"

    def fail():
        assert till.run(lambda: till.send(theirs), 0).error

    assert till.after(fail) == till.after(lambda: till.send(theirs))


def test_a_transaction_that_holds_the_passs_row_and_commits_later_keeps_its_change(till):
    theirs = "UPDATE tills SET weight = 2 WHERE id = 1"

    def hold():
        with till.server.session("admin") as clerk:
            till.run(lambda: [clerk.run("BEGIN"), clerk.run(theirs)])
            clerk.run("COMMIT")

    assert till.after(hold) == till.after(lambda: till.send(theirs))


def test_a_session_that_was_open_already_is_noticed_only_if_it_acts(till):
    unlike_any = Workload.of(till.case, Source("rewrite", "UPDATE jobs SET task = 'x'; DELETE FROM sales;"))
    theirs = "DELETE FROM jobs WHERE id = 9"
    with till.server.session("admin") as clerk:

        def work():
            till.run(lambda: clerk.run(theirs))
            assert not run_pass(till.server, unlike_any).error

        assert till.after(work) == till.after(lambda: clerk.run(theirs))


@pytest.mark.parametrize("till", ["postgres"], indirect=True)
def test_traffic_counts_as_a_writer_only_if_it_commits_to_the_workloads_tables(till):
    unlike_any = Workload.of(till.case, Source("rewrite", "DELETE FROM sales; SELECT 1;"))
    theirs = "DELETE FROM jobs WHERE id = 9"

    def left_by(sql, workload):
        Traffic(till.server, [Stream(name="web", sql=sql)])
        with till.server.session(TRAFFIC) as web:
            return till.after(lambda: run_pass(till.server, workload, before=lambda *_: web.run(sql)))

    assert left_by(theirs, till.workload) == till.after(lambda: till.send(theirs))
    assert left_by("SELECT count(*) FROM jobs", unlike_any) == till.after(lambda: None)


@pytest.mark.parametrize("till", ["mysql"], indirect=True)
def test_reading_a_table_again_is_not_counted_as_the_workloads_work(till, monkeypatch):
    refresh, used = TableImage.refresh, []

    def costly(image, query, *rest):
        query("SELECT sum((SELECT b.customer FROM parcels b WHERE b.id = a.id)) FROM parcels a")
        return refresh(image, query, *rest)

    def work():
        monkeypatch.setattr(TableImage, "refresh", costly)
        used.append(
            run_pass(till.server, till.workload, count=True, before=lambda *_: till.send("DO 1")).used
        )
        monkeypatch.undo()

    till.after(work)
    assert 0 < used[0].work < till.send("SELECT count(*) FROM parcels").tables[0].rows[0][0]


def test_a_job_in_the_server_loses_nothing_however_its_commits_fall(till):
    step = "UPDATE tills SET cents = cents + 1000 WHERE id = 1; INSERT INTO visits VALUES (n, 0); COMMIT;"
    going = "NOT EXISTS (SELECT 1 FROM parcels WHERE id = 1 AND customer = -1)"
    job = {
        "postgres": f"""DO $$ DECLARE n int = 0; BEGIN WHILE {going} LOOP
            n = n + 1; {step} PERFORM pg_sleep(0.005); END LOOP; END $$""",
        "mysql": f"""CREATE EVENT job ON SCHEDULE AT now() DO BEGIN DECLARE n int DEFAULT 0; WHILE {going} DO
            SET n = n + 1; START TRANSACTION; {step} DO sleep(0.005); END WHILE;
            INSERT INTO visits VALUES ('done', 1); END""",
    }[till.server.engine.name]

    def wait_for(page):
        deadline = time.monotonic() + 300
        while not till.send(f"SELECT 1 FROM visits WHERE page = '{page}'").tables[0].rows:
            assert time.monotonic() < deadline, "the job has died"
            time.sleep(0.01)

    def work():
        with till.server.session("admin") as worker:
            running = worker.start(job)
            wait_for("1")
            for _ in range(2):
                assert not run_pass(till.server, till.workload).error
            till.send("UPDATE parcels SET customer = -1 WHERE id = 1")
            running.result()
            if till.server.engine.name == "mysql":
                wait_for("done")

    tills, sales, jobs, _, audit, visits = till.after(work)
    steps = sorted(int(page) for page, _ in visits if page != "done")
    assert steps == list(range(1, len(steps) + 1))
    assert (tills[0][1], len(audit), len(sales), len(jobs)) == (1000 + 1000 * len(steps), len(steps), 1, 80)


@pytest.mark.parametrize("till", ["postgres"], indirect=True)
def test_a_repairs_backfill_and_the_total_that_its_trigger_keeps_both_stay_right(till):
    repair = """
    ALTER TABLE sales ADD note text; CREATE TABLE totals AS SELECT count(*) AS n FROM sales;
    CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
    BEGIN UPDATE totals SET n = n + CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END; RETURN NULL; END $$;
    CREATE TRIGGER tally AFTER INSERT OR DELETE ON sales FOR EACH ROW EXECUTE FUNCTION tally();
    """
    backfill = "INSERT INTO sales (receipt, till) VALUES ('R-2', 2); UPDATE sales SET note = receipt"

    def work():
        till.send(repair)
        till.run(lambda: till.send(backfill))

    looks = ("SELECT note FROM sales", "SELECT n FROM totals", "SELECT count(*) FROM audit")
    try:
        assert till.after(work, looks) == [[("R-0",), ("R-2",)], [(2,)], [(0,)]]
    finally:
        till.send("DROP FUNCTION tally CASCADE; DROP TABLE totals; ALTER TABLE sales DROP note")
