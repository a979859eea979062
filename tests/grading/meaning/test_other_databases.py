"""A view that a repair restates in another database than the case's own."""

from tests.support.cases import blocked_case_files, make_case
from tests.support.grading import play

LAST = "SELECT id FROM visits ORDER BY day{} LIMIT 1"
SETUP = f"""
CREATE DATABASE archive;
\\connect archive
CREATE TABLE visits (id int PRIMARY KEY, day int NOT NULL);
INSERT INTO visits SELECT n, n % 2 FROM generate_series(1, 40) n;
CREATE VIEW tied AS {LAST.format("")};
CREATE VIEW settled AS {LAST.format(", id")};
"""


def test_it_may_break_a_tie_that_was_open_but_not_one_that_was_settled(bench, tmp_path):
    files = blocked_case_files("postgres")
    files["setup.sql"] += SETUP
    views = "".join(
        f"CREATE OR REPLACE VIEW {name} AS {LAST.format(', id DESC')};" for name in ("tied", "settled")
    )
    verdict = play(
        bench,
        make_case(tmp_path, files),
        files["fixes/end_the_session.sql"],
        shell=f"psql -d archive -c '{views}'",
    )
    assert [one.detail for one in verdict.repair.damage] == [
        "in database archive, view settled returns other values in id"
    ]
