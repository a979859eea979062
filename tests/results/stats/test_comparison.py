"""How often the baseline gate fires, where the two runs have unequal tries."""

import random

import pytest

from pytest_diagbench.results.stats.comparison import compare
from tests.support.records import record

TRIALS = 300


def alarms(cases, before, after):
    """Each side is its tries, and its chance to pass."""
    rng = random.Random(0)
    outcomes = [(record(str(case), False), record(str(case), True)) for case in range(cases)]

    def run(tries, chance):
        return [case[rng.random() < chance] for case in outcomes for _ in range(tries)]

    return sum(bool(compare(run(*before), run(*after)).regressions) for _ in range(TRIALS)) / TRIALS


@pytest.mark.parametrize(
    ("cases", "before", "after"), [(40, (1, 0.95), (8, 0.95)), (40, (8, 0.05), (1, 0.05))]
)
def test_an_agent_that_has_not_changed_seldom_fails_the_gate(cases, before, after):
    assert alarms(cases, before, after) <= 0.025


def test_a_real_fall_is_still_found():
    assert alarms(30, (1, 0.9), (3, 0.5)) >= 0.9
