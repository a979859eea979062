"""`diagbench measure`, and what an author is told of a database."""

import re

import pytest

from pytest_diagbench.authoring import contents
from tests.support.cases import ENGINES, blocked_case_files, make_case, slow_case_files, write_files
from tests.support.making import diagbench

pytestmark = pytest.mark.heavy


def test_a_slow_case_is_measured_before_it_has_a_ground_truth_or_a_fix(tmp_path, capsys):
    files = slow_case_files("postgres") | {"ground_truth.yaml": None, "fixes/index.sql": None}
    files["holdout.sql"] = files["workload.sql"].replace("= ", "= 10")
    folder = write_files(tmp_path / "parcels", files)
    said = diagbench(capsys, "measure", folder, "--data", "--fix=wrong_fixes/empty.sql")
    data, healthy, faulty, fixed = re.split(
        r"^(?:healthy|with the fault|after the fix empty):$", said, flags=re.M
    )
    assert "Rows: parcels 30,000" in data and "parcels.customer: 0 to 4999, 5,000 distinct" in data
    work, slow, recovered = map(int, re.search(r"work: (\d+) .* from (\d+), .* to (\d+)", healthy).groups())
    assert (slow, recovered) == (8 * (work + 50) - 50, 3 * work + 50)
    assert "the symptom shows" in faulty and "the holdout" in faulty and "Seq Scan on parcels" in faulty
    assert int(re.search(r"work: ([\d,]+)", faulty)[1].replace(",", "")) >= slow
    assert "the workload has not recovered" in fixed
    assert "there are: wrong_fixes/empty" in diagbench(capsys, "measure", folder, "--fix=nope", status=1)
    assert "ground_truth.yaml: this file is missing" in diagbench(capsys, "check", folder, status=1)


def test_a_symptom_that_does_not_show_fails_with_the_locks(tmp_path, capsys):
    files = blocked_case_files("postgres", fault=[{"session": "desk", "as": "clerk", "sql": "SELECT 1"}])
    folder = write_files(tmp_path / "seat", files)
    said = diagbench(capsys, "measure", folder, "--fix=end_the_session", status=1)
    assert "expected `blocked`, but the workload ran to its end" in said and "desk as clerk, idle" in said
    assert "the workload has recovered" in said


@pytest.mark.parametrize("engine", ENGINES)
def test_an_author_is_told_counts_ranges_and_skew_but_no_private_text(bench, tmp_path, engine, monkeypatch):
    rows = (
        f"({n if n < 30 else 7}, '{'paid' if n % 4 else 'open'}', 'ann{n}', '{{}}', '2025-01-{1 + n % 28:02}', NULL)"
        for n in range(100)
    )
    with bench.server(make_case(tmp_path / "seat", blocked_case_files(engine))) as server:
        name = f"appdb.{'`order`'}" if engine == "mysql" else 'public."order"'
        server.query(f"CREATE TABLE {name} (buyer int, state text, who text, extra json, day date, gone int)")
        server.query(f"INSERT INTO {name} VALUES {', '.join(rows)}")
        told = contents.describe_database(server).replace("`", "")
        monkeypatch.setattr(contents, "_MOST_GROUPED_ROWS", 50)
        monkeypatch.setattr(contents, "MAX_OBSERVATION", 10)
        of_a_large_one = contents.describe_database(server).replace("`", "")
    assert "Rows: order 100, seats 3" in told and "ann" not in told
    assert "order.buyer: 0 to 29, 30 distinct, commonest 7 (71 rows)" in told
    assert "order.state: 2 distinct, commonest paid (75 rows), open (25 rows)" in told
    assert "order.day: 2025-01-01 to 2025-01-28" in told and "order.gone: 0 distinct, 100 null" in told
    assert "order.buyer: 0 to 29\n" in of_a_large_one and of_a_large_one.endswith("tables are left out.")
