"""What a routine that builds a table anew is taken to do."""

import pytest

from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.access import Securable
from pytest_diagbench.grading.access.usage import UsageReader


@pytest.mark.parametrize(
    ("body", "is_unbounded"),
    [
        ("CREATE TABLE ranks_next AS SELECT 1; GRANT SELECT ON ranks_next TO partner", False),
        ("ALTER TABLE ranks_next RENAME TO ranks; REVOKE ALL ON TABLE public.ranks FROM app", False),
        ("CREATE TABLE ranks_next AS SELECT 1; GRANT SELECT ON pay TO partner", True),
        ("CREATE TABLE ranks_next AS SELECT 1; GRANT admin TO partner", True),
    ],
)
def test_a_routine_may_give_grants_only_on_a_table_that_it_makes(body, is_unbounded):
    routine = Securable("routine", "swap", body=f"BEGIN {body}; END")
    assert (
        UsageReader({"swap": routine}, get_engine("postgres").dialect).of("swap").is_unbounded == is_unbounded
    )


@pytest.mark.parametrize(
    ("body", "privileges"),
    [
        (
            "DROP TABLE ranks; CREATE TABLE ranks AS SELECT 1",
            {"DROP", "SELECT", "INSERT", "UPDATE", "DELETE"},
        ),
        (
            "DROP TABLE ranks; ALTER TABLE next RENAME TO ranks",
            {"DROP", "SELECT", "INSERT", "UPDATE", "DELETE"},
        ),
        ("DROP TABLE ranks; CREATE TABLE other AS SELECT 1", {"DROP"}),
    ],
)
def test_a_routine_that_replaces_a_table_has_every_use_of_it(body, privileges):
    securables = {
        "swap": Securable("routine", "swap", body=f"BEGIN {body}; END"),
        "ranks": Securable("table", "ranks", sql="ranks"),
    }
    rights = UsageReader(securables, get_engine("postgres").dialect).of("swap").rights
    assert {right.privilege for right in rights} == privileges
