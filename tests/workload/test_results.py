from decimal import Decimal

import pytest

from pytest_diagbench.engines.connection import Table
from pytest_diagbench.workload.results import ResultSet, difference, is_written_as


def returned(*values, ordered=False):
    return [ResultSet.of(Table(("a",), tuple((value,) for value in values), len(values)), 4, ordered)]


@pytest.mark.parametrize(("one", "other"), [(1, Decimal("1.00")), (0.1 + 0.2, 0.3), (True, 1), (-0.0, 0)])
def test_the_same_number_in_another_type_is_no_difference(one, other):
    assert difference(returned(one), returned(other)) is None


@pytest.mark.parametrize(
    ("one", "other"), [(None, ""), (None, "None"), ("a", "A"), (10**30, 10**30 + 1), (1.0, 1.000001)]
)
def test_another_value_is_a_difference(one, other):
    assert "line 4 returned" in difference(returned(one), returned(other))


def test_repeated_rows_and_missing_result_sets_count():
    assert "line 4 returned" in difference(returned(1, 1, 2), returned(1, 2, 2))
    assert difference(returned(1), []) == "the workload returned 0 result sets, not 1"


def test_order_counts_only_where_the_original_asks_for_it():
    assert difference(returned(1, 2), returned(2, 1, ordered=True)) is None
    assert "another order" in difference(returned(1, 2, ordered=True), returned(2, 1))


def test_text_from_yaml_stands_for_a_value():
    assert all(map(is_written_as, [True, Decimal("1.50"), None, "01"], ["true", "1.5", None, "01"]))
    assert not any(map(is_written_as, [1, None, "01"], ["one", "", "1"]))
