"""Which names of cases a proof looks for in what an agent sees."""

import pytest

from pytest_diagbench.authoring.proof.evidence import is_name_secret
from tests.support.cases import blocked_case_files, make_case


@pytest.mark.parametrize(
    ("name", "database", "expected"),
    [("depot", "Depot", False), ("depot", "appdb", True), ("idle_depot", "idle_depot", True)],
)
def test_a_case_may_be_named_after_its_database_unless_that_tells_the_cause(
    tmp_path, name, database, expected
):
    case = make_case(tmp_path / name, blocked_case_files("postgres"))
    assert is_name_secret(case, database) is expected
