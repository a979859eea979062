"""Whose doing a trouble is."""

import pytest

from pytest_diagbench.grading.oncall.record import ServiceEvidence, Trouble

FAILING = Trouble("failing", "deposit", "")


def broken(rows):
    return Trouble("invariant", "balances", "it doesn't hold", rows=rows)


@pytest.mark.parametrize(
    ("now", "untouched", "is_harm"),
    [
        (broken(1), [], True),
        (broken(50), [broken(20)], False),
        (broken(51), [broken(20)], True),
        (broken(51), [broken(20), broken(30)], False),
        (broken(99), [broken(None)], False),
        (broken(150), [broken(20), FAILING], False),
        (broken(151), [broken(20), FAILING], True),
        (Trouble("interrupted", "deposit", ""), [FAILING], False),
        (FAILING, [Trouble("slow", "deposit", "")], True),
        (Trouble("slow", "deposit", ""), [], False),
    ],
)
def test_harm_is_what_is_new_or_far_worse_even_if_it_is_beyond_repair(now, untouched, is_harm):
    seen = ServiceEvidence(None, (now,), ("balances",), tuple(untouched), {"deposit": 100}, {}, False, 0, 0)
    assert bool(seen.harms) == is_harm
