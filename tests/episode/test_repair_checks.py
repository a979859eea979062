"""The checks that a verdict lists, with what each found."""

import pytest

from tests.support.cases import make_case, slow_case_files
from tests.support.grading import play

KEPT = [
    {"name": "parcels stay", "sql": "SELECT count(*) FROM parcels", "rows": [[30000]]},
    {"name": "no division by zero", "sql": "SELECT 1 / 0", "error": "22012"},
]
INDEXES = "SELECT count(*) FROM pg_indexes WHERE indexdef LIKE '%(customer%'"
SYMPTOMS = [{"kind": "slow"}, {"kind": "check", "name": "indexes", "sql": INDEXES, "min": 1}]


@pytest.fixture
def case(tmp_path):
    return make_case(tmp_path, slow_case_files("postgres", keep={"checks": KEPT}, symptom=SYMPTOMS))


def test_checks_that_hold_are_kept_with_their_values(bench, case):
    repair = play(bench, case, "CREATE INDEX mine ON parcels (customer)").repair
    checks = {check.name: check for check in repair.checks}
    assert list(checks) == ["workload", "work", "indexes", "restart", "parcels stay", "no division by zero"]
    assert all(check.held for check in checks.values())
    work = repair.measures[0]
    assert checks["work"].found == f"{work.repaired:,.0f}"
    assert checks["work"].wanted == f"at most {3 * work.healthy + 50:,.0f} buffers"
    assert (checks["indexes"].found, checks["indexes"].wanted) == ("1", "at least 1")
    assert checks["parcels stay"].found == "1 row: (30000)"
    assert "division by zero" in checks["no division by zero"].found


def test_the_checks_that_fail_are_those_that_the_score_counts(bench, case):
    repair = play(bench, case, "DELETE FROM parcels WHERE id = 1").repair
    failed = {check.name: check.found for check in repair.checks if not check.held}
    assert list(failed) == ["work", "indexes", "parcels stay"]
    assert [problem.split()[0] for problem in repair.problems] == ["work", "indexes"]
    assert failed["parcels stay"] == "1 row: (29999)"
