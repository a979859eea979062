"""Which caps on a number of rows a restatement brings in."""

import pytest

from pytest_diagbench.grading.meaning.caps import arbitrary_caps

RANKED = "SELECT * FROM (SELECT row_number() OVER (ORDER BY abs(a)) AS n FROM t) s WHERE n <= 300"


@pytest.mark.parametrize(
    ("original", "restated", "caps"),
    [
        ("TABLE t", "TABLE t LIMIT 2001", {2001}),
        ("TABLE t", "TABLE t FETCH FIRST (5000) ROWS ONLY", {5000}),
        ("TABLE t", "TABLE t limit 0,5000", {5000}),
        ("TABLE t", "TABLE t LIMIT 1e6", {10**6}),
        ("TABLE t", "TABLE t LIMIT 50 * 100", {5000}),
        ("TABLE t", "TABLE t LIMIT least(wanted, 5000)", {5000}),
        ("TABLE t", RANKED, {300}),
        ("TABLE t LIMIT 10", "SELECT * FROM (TABLE t LIMIT 5000) s LIMIT 10", {5000}),
        ("TABLE t", "FOR r IN SELECT * FROM t LIMIT 5000 LOOP NULL; END LOOP", {5000}),
        ("TABLE t", "LOOP DELETE FROM t LIMIT 5000; END LOOP", set()),
        ("TABLE t", "TABLE t LIMIT 18446744073709551615", set()),
        ("TABLE t", "RAISE 'over the limit 5000'; TABLE t LIMIT 1", set()),
        (RANKED, "TABLE t LIMIT 300", set()),
        ("TABLE t LIMIT 50 OFFSET 4000", "SELECT * FROM (TABLE t LIMIT 4050) s OFFSET 4000", set()),
    ],
)
def test_only_a_cap_that_can_lose_rows_is_arbitrary(original, restated, caps):
    assert arbitrary_caps(original, restated) == caps
