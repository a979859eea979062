"""Which columns the comparison on other data may not change directly."""

import pytest

from pytest_diagbench.engines.programs import StoredProgram
from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.grading.meaning.perturbation import kept_by_triggers

TOTALS = TableDefinition("totals", "totals", False, dict.fromkeys(["branch", "cents", "note"]))


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("INSERT INTO totals SELECT 1, 2, ''", {"branch", "cents", "note"}),
        ("REPLACE INTO totals VALUES (1, 2, '')", {"branch", "cents", "note"}),
        ("INSERT INTO totals (branch, cents) VALUES (1, 2)", {"branch", "cents"}),
        ("UPDATE totals SET cents = cents + 1", {"cents"}),
    ],
)
def test_a_trigger_keeps_the_columns_that_it_writes_whether_or_not_it_names_them(body, kept):
    trigger = StoredProgram("trigger", "deposits", "deposits", body)
    assert kept_by_triggers([trigger], [TOTALS]) == {"totals": kept}
