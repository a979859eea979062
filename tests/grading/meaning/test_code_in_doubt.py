"""Many restated views, routines and workloads on one pair of servers for each engine."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from pytest_diagbench.authoring.proof.mutants import surviving_mutants
from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.grading.meaning.changes import DataChange, apply
from pytest_diagbench.grading.meaning.comparison import Witnesses
from pytest_diagbench.grading.meaning.equivalence import compare_meaning
from pytest_diagbench.grading.meaning.open_results import with_open_results
from pytest_diagbench.grading.meaning.probes import Side, WorkloadProbe
from pytest_diagbench.workload.parsing import parse, written
from pytest_diagbench.workload.results import difference
from pytest_diagbench.workload.script import Workload, run_pass
from pytest_diagbench.workload.ties import with_ties
from tests.support.cases import ENGINES, blocked_case_files, make_case

both = pytest.mark.parametrize("engine", ENGINES)
SALES = ", ".join(
    f"({n}, {1 + n % 5}, {10 + n % 40}, '2024-03-{1 + n % 28:02}', 'paid', 'x')" for n in range(1, 401)
)
TABLES = f"""
CREATE TABLE shops (id int PRIMARY KEY, town varchar(20) NOT NULL UNIQUE, is_open boolean NOT NULL);
INSERT INTO shops VALUES (1, 'Ayr', true), (2, 'Bath', true), (3, 'Cork', true), (4, 'Deal', true), (5, 'Ely', true);
CREATE TABLE sales (id int PRIMARY KEY, shop int NOT NULL, cents int NOT NULL CHECK (cents > 0), day date NOT NULL,
  state varchar(9) NOT NULL, note varchar(9), FOREIGN KEY (shop) REFERENCES shops (id));
INSERT INTO sales VALUES {SALES};
CREATE TABLE audit (shop int, due date, made timestamp(6) NULL);
"""
TOTALS = "SELECT town, count(s.id) AS n FROM shops LEFT JOIN sales s ON s.shop = shops.id GROUP BY town"
LAST = "SELECT p.id, (SELECT s.id FROM sales s WHERE shop = p.id ORDER BY day DESC{} LIMIT 1) AS sale FROM shops p"
VIEWS = {
    "bad_filter": ("SELECT id FROM shops WHERE is_open", "SELECT id FROM shops"),
    "bad_join": (TOTALS, TOTALS.replace("LEFT ", "")),
    "bad_null": ("SELECT count(*) AS n FROM sales", "SELECT count(note) AS n FROM sales"),
    "bad_bound": ("SELECT id FROM sales WHERE cents < 90", "SELECT id FROM sales WHERE cents <= 90"),
    "bad_limit": ("SELECT id FROM sales", "SELECT id FROM sales WHERE day < '2031-01-01'"),
    "bad_cap": ("SELECT id FROM sales", "SELECT id FROM sales LIMIT 50000"),
    "good_endless": ("SELECT id FROM sales", "SELECT id FROM sales LIMIT 9223372036854775807"),
    "bad_tie": (LAST.format(", s.id"), LAST.format(", s.id DESC")),
    "good_words": (TOTALS, "SELECT town, (SELECT count(*) FROM sales WHERE shop = p.id) AS n FROM shops p"),
    "good_key": (
        "SELECT s.id FROM sales s JOIN shops p ON p.id = shop WHERE cents > 0",
        "SELECT id FROM sales",
    ),
    "good_tie": (LAST.format(""), LAST.format(", s.id % 7, s.id")),
}
SUM = "SELECT sum(cents) INTO v FROM sales WHERE shop = p"
LOG = "INSERT INTO audit VALUES (p, DATE '2024-05-01', now() + INTERVAL '7' DAY)"
READ = "SELECT cents INTO v FROM sales WHERE id = p{}; UPDATE sales SET cents = v + 1 WHERE id = p"
ROUTINES = {
    "bad_value": (SUM, f"{SUM} AND shop < 5"),
    "bad_most": (
        SUM,
        SUM.replace(
            "FROM sales WHERE shop = p", "FROM (SELECT cents FROM sales WHERE shop = p LIMIT 9000) s"
        ),
    ),
    "bad_state": (f"{SUM} AND state = 'paid'", SUM),
    "bad_date": (LOG, LOG.replace("05-01", "05-02")),
    "bad_clock": (LOG, LOG.replace("'7'", "'8'")),
    "bad_write": (LOG, SUM),
    "bad_lock": (READ.format(" FOR UPDATE"), READ.format("")),
    "good_sum": (SUM, SUM.replace("shop = p", "p IN (shop)")),
    "good_log": (LOG, LOG.replace("VALUES (p", "(shop, due, made) VALUES (p")),
}


def routine(engine, name, body):
    if engine == "postgres":
        return f"CREATE PROCEDURE {name}(p int, OUT v bigint) LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN {body}; END $$"
    return f"CREATE PROCEDURE {name}(p int, OUT v bigint) BEGIN {body}; END"


@pytest.fixture
def case(tmp_path, engine):
    files = blocked_case_files(engine)
    files["setup.sql"] += TABLES + "".join(
        f"CREATE VIEW {name} AS {sql};\n" for name, (sql, _) in VIEWS.items()
    )
    code = [routine(engine, name, body) for name, (body, _) in ROUTINES.items()]
    files["setup.sql"] += (
        ";\n".join([*code, "REVOKE SELECT ON audit FROM app;"])
        if engine == "postgres"
        else "//\n".join(["DELIMITER ", *code, ""])
    )
    return make_case(tmp_path, files)


@pytest.fixture
def sides(bench, case):
    """Starts a server of the case, with some workload."""
    with ExitStack() as stack:

        def start(sql="SELECT 1", server=None):
            return Side(
                server or stack.enter_context(bench.server(case)), Workload.of(case, Source("w", sql))
            )

        yield start


def run(side, *statements):
    with side.server.session(ADMIN) as session:
        for statement in statements:
            session.run(statement)


@both
def test_views_and_routines_are_damaged_only_if_they_mean_something_else(case, sides, engine):
    control, candidate = sides(), sides()
    run(candidate, "ALTER TABLE shops ADD extra int GENERATED ALWAYS AS (id * 2) STORED")
    for name, (_, sql) in VIEWS.items():
        run(candidate, f"DROP VIEW {name}", f"CREATE VIEW {name} AS {sql}")
    for name, (_, body) in ROUTINES.items():
        run(candidate, f"DROP PROCEDURE {name}", routine(engine, name, body))
    own = Source("perturb.sql", "INSERT INTO shops SELECT * FROM shops WHERE id < 0; INSERT INTO shops VALUES (9, 'Rye', true); INSERT INTO sales VALUES (999, 9, 5, '2024-03-02', 'paid', 'x')")  # fmt: skip
    names = [program.sql for program in control.programs]
    found = compare_meaning(replace(case, perturb=own), control, candidate, Witnesses(sides), programs=names)
    details = "\n".join(found.programs)
    assert found.problem is None
    assert [name for name in VIEWS | ROUTINES if (name in details) != name.startswith("bad")] == [], details


@both
def test_other_data_is_the_same_whatever_a_servers_time_zone(sides, engine):
    moment, zone = {
        "postgres": ("timestamptz", "ALTER ROLE CURRENT_USER SET TimeZone = 'Asia/Tokyo'"),
        "mysql": ("timestamp", "SET GLOBAL time_zone = '+09:00'"),
    }[engine]
    both_sides = control, candidate = sides(), sides()
    for side in both_sides:
        run(side, f"CREATE TABLE visits (made {moment})")
    run(candidate, zone)
    apply([DataChange(("INSERT INTO visits VALUES ('2024-03-01 12:00')",))], control.server, candidate.server)
    visits = "public.visits" if engine == "postgres" else "appdb.visits"
    ours, theirs = (side.server.query(f"SELECT made FROM {visits}").rows for side in both_sides)
    assert ours == theirs and len(ours) == 1


@both
def test_a_workload_keeps_its_locks_and_its_commits_but_not_an_open_order(sides, engine):
    control = sides("SELECT id FROM sales ORDER BY shop LIMIT 3; SELECT id FROM sales LIMIT 2 OFFSET 1")
    server = control.server
    expected = with_ties(server, control.workload, run_pass(server, control.workload).results)
    for order, is_right in {"shop, id DESC": True, "shop DESC": False}.items():
        other = sides(
            f"SELECT id FROM sales ORDER BY {order} LIMIT 3; SELECT id FROM sales ORDER BY -id LIMIT 2",
            server,
        )
        assert (difference(expected, run_pass(server, other.workload).results) is None) == is_right

    tables = list(server.engine.rows.definitions(server.query).values())
    lock = "BEGIN; SELECT cents FROM sales WHERE id = 1 FOR UPDATE; ROLLBACK;"
    undone = "UPDATE sales SET cents = cents + 1 WHERE id = 1; UPDATE sales SET cents = cents - 1 WHERE id = 1; SELECT 1"
    for original, rewritten, is_same in [
        (lock, lock.replace("id = 1", "id IN (1)"), True),
        (lock, lock.replace(" FOR UPDATE", ""), False),
        (lock, lock.replace("UPDATE", "UPDATE SKIP LOCKED"), False),
        (undone, undone.replace("id = 1", "id IN (1)"), True),
        (undone, "SELECT 1", False),
    ]:
        ours, theirs = sides(original, server), sides(rewritten, server)
        probe = WorkloadProbe(ours, theirs, tables)
        assert (probe.ask(ours).parts == probe.ask(theirs).parts) == is_same, rewritten


@both
def test_a_result_is_open_only_if_a_tie_in_a_view_or_a_subquery_decides_it(sides, engine):
    side = sides(f"SELECT * FROM good_tie; SELECT * FROM ({LAST.format('')}) s; SELECT * FROM bad_tie")
    results = with_open_results(side, run_pass(side.server, side.workload).results)
    assert [bool(result.ties) for result in results] == [True, True, False]
    other = f"{VIEWS['good_tie'][1]}{{}}; {VIEWS['good_tie'][1]}; SELECT * FROM bad_tie"
    for end, is_right in {"": True, " LIMIT 4": False}.items():
        seen = run_pass(side.server, sides(other.format(end), side.server).workload).results
        assert (difference(results, seen) is None) == is_right


@pytest.mark.parametrize("engine", ["postgres"])
def test_only_a_mutant_that_means_the_same_survives(case, sides):
    sql = (
        "SELECT town, count(*) FROM sales s LEFT JOIN shops p ON p.id = s.shop WHERE state = 'paid' "
        "GROUP BY town ORDER BY town"
    )
    count, survivors = surviving_mutants(case, sides(sql), sides(sql))
    assert (count, [mutant.what for mutant in survivors]) == (3, ["line 1 with an inner join to p"])


def test_a_function_keeps_its_name_even_if_another_database_has_one_so_called():
    sql = "SELECT week_start(141), 'a_b(' FROM t"
    assert written(parse(sql, "postgres"), "postgres") == sql
