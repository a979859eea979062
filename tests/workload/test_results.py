from datetime import UTC, datetime
from decimal import Decimal

import pytest

from pytest_diagbench.engines.connection import Table
from pytest_diagbench.grading.meaning.answers import Answer, Leeway
from pytest_diagbench.workload.results import ResultSet, difference, is_written_as
from pytest_diagbench.workload.variation import with_variation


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


def rows(*values):
    return ResultSet.of(Table((), values, len(values)), 4, ordered=True)


def test_only_the_values_that_differ_between_healthy_runs_are_left_out():
    healthy = with_variation([rows((1, "old", 5), (n, "new", 7)) for n in (2, 3, 4)], by_chance=False)

    def differs(*values):
        return difference([healthy], [rows(*values)])

    assert differs((1, "old", 5), (99, "new", 7)) is None
    assert "expected 2 rows: (1, old, 5), (*, new, 7)" in differs((1, "old", 5), (99, "new", 8))
    assert differs((6, "old", 5), (99, "new", 7)), "an old row's id is the same every time"
    assert differs((1, "old", 5), (None, "new", 7)), "there is always an id"
    assert differs((1, "old", 5)) and differs((1, "old", 5), (98, "new", 7), (99, "new", 7))
    assert "another order" in differs((99, "new", 7), (1, "old", 5))


def test_rows_that_agree_by_luck_and_an_order_by_chance_are_not_owed():
    runs = [rows(("a", 1), ("b", 0)), rows(("b", 0), ("a", 0))]
    healthy = with_variation(runs, by_chance=True)
    assert difference([healthy], [rows(("b", 1), ("a", 1))]) is None
    assert difference([healthy], [rows(("c", 1), ("a", 1))])


def test_the_present_hour_varies_though_two_runs_agree():
    run = rows((f"{datetime.now(UTC):%Y-%m-%d %H}:00:00+00", 3))
    healthy = with_variation([run, run], by_chance=False)
    assert difference([healthy], [rows(("2999-01-01 00:00:00+00", 3))]) is None
    assert difference([healthy], [rows(("2999-01-01 00:00:00+00", 4))])


def test_stamped_times_whose_seconds_agree_on_two_sound_servers_need_only_be_close():
    def answer(checksum, seconds):
        return Answer({("t", "column at at end"): checksum, ("t", "seconds of at at end"): seconds})

    leeway = Leeway(control := answer(11, 0))
    assert list(leeway.differences(control, answer(11, 1)))
    leeway.learn(answer(12, 0))
    assert not list(leeway.differences(control, answer(13, 1)))
    assert list(leeway.differences(control, answer(13, 3600)))
