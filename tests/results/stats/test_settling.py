"""The baseline gate's tests and rerun policy. `scripts/simulate_gate.py` runs these simulations at length."""

import itertools
import random

import pytest
from scipy import stats

from pytest_diagbench.results.stats.falls import chance_of_fall
from pytest_diagbench.results.stats.settling import MOST_RERUNS, CaseTries, Settlement
from scripts.simulate_gate import RATES, SIZES, Outcome, breaking, simulate, sinking, unchanged

OUTCOMES = {"P": Outcome(True, 0.86), "F": Outcome(False, 0.0)}


def settled(*rows, **options):
    """A row is a case's baseline, planned tries and reruns, as letters. Its reruns repeat for ever."""
    coming = {}
    for row in rows:
        baseline, planned, reruns = ([OUTCOMES[letter] for letter in word] for word in row.split())
        coming[CaseTries(row, baseline, planned)] = itertools.cycle(reruns)
    settlement = Settlement(list(coming), **options)
    while wanted := settlement.wanted:
        for case in wanted:
            case.reruns.append(next(coming[case]))
    state = "fails" if settlement.falls or settlement.broken else "met"
    return "inconclusive" if settlement.is_inconclusive else state, sum(len(case.reruns) for case in coming)


@pytest.mark.parametrize(("cases", "tries"), SIZES)
def test_four_in_seven_that_break_for_good_fail_the_gate(cases, tries):
    for name, rate in RATES.items():
        assert simulate(breaking(cases * 4 // 7, cases, rate), tries, 5).failed == 1, name


@pytest.mark.parametrize("cases", [7, 30, 100])
def test_one_case_that_passed_three_of_three_and_now_always_fails_fails_the_gate(cases):
    for name, rate in RATES.items():
        assert simulate(breaking(1, cases, rate), 3, 3).failed == 1, name


@pytest.mark.parametrize(("cases", "tries"), SIZES)
def test_an_unchanged_agent_is_red_in_at_most_one_run_of_twenty(cases, tries):
    runs = 40 if cases == 100 else 100
    red = [simulate(unchanged(cases, rate), tries, runs, seed=name).red for name, rate in RATES.items()]
    # One kind of suite has too few runs here to be held to the bound by itself.
    assert 0 < sum(red) / len(red) <= 0.035
    assert max(red) <= stats.binom.ppf(0.99, runs, 0.05) / runs


@pytest.mark.parametrize(("before", "after", "rate"), [(1, 8, 0.95), (8, 1, 0.05), (1, 8, 0.3)])
def test_unequal_tries_do_not_raise_false_alarms(before, after, rate):
    rng = random.Random(0)

    def row():
        return " ".join(
            "".join(rng.choices("PF", [rate, 1 - rate], k=n)) for n in (before, after, MOST_RERUNS)
        )

    assert sum(settled(*(row() for _ in range(15)))[0] != "met" for _ in range(200)) <= 10


def test_a_fall_of_every_case_is_found_though_none_breaks():
    assert simulate(sinking(30, 0.9, 0.6), 3, 20).failed >= 0.9


@pytest.mark.parametrize(
    ("rows", "options", "state", "reruns"),
    [
        (["P P P"] * 6 + ["F P P"], {}, "met", 0),
        (["P F F"] * 4 + ["P P P"] * 2 + ["F F F"], {}, "fails", 12),
        (["P F P"] * 4 + ["P P P"] * 3, {}, "met", 4),
        (["P F P"] * 7, {}, "met", 21),
        (["PPP FFF P"] * 4 + ["PPP PPP P"] * 3, {}, "met", 12),
        (["PPP FFF PF"] * 4 + ["PPP PPP P"] * 3, {}, "fails", 12),
        (["P F F"] * 4 + ["P P P"] * 3, {"most_reruns": 0}, "inconclusive", 0),
        (["P F F"] * 4 + ["P P P"] * 3, {"most_reruns": 1}, "inconclusive", 4),
        (["P F F"] + ["P P P"] * 9, {"most_reruns": 0}, "met", 0),
        (["PPP FFF F"] * 4 + ["PPP PPP P"] * 3, {"most_reruns": 0}, "fails", 0),
        (["PPP FFF F"] + ["PPP PPP P"] * 99, {"most_reruns": 0}, "fails", 0),
        (["PPP FFF F"] + ["PPP PPP P"] * 99, {"most_reruns": 0, "siblings": 2}, "met", 0),
        # One lucky try can't be told from a break, however often the case is rerun.
        (["P F F", "F F F"] + ["P P P"] * 5, {}, "inconclusive", MOST_RERUNS),
        (["P F F"] + ["F F F"] * 29, {}, "met", 3),
        (["P F F"] + ["F F F"] * 29, {"shards": 2}, "met", MOST_RERUNS),
    ],
)
def test_cases_are_rerun_only_until_the_gate_is_settled(rows, options, state, reruns):
    assert settled(*rows, **options) == (state, reruns)


def test_the_chance_of_a_fall_is_that_of_dealing_out_each_cases_tries():
    strata = (((17, 17, 20), (0, 6)), ((17,), (0, 0, 17)), ((20, 15), (0, 15)), ((3, 3), (3,)))
    seen = sum(sum(a) for a, _ in strata)
    deals = itertools.product(*(map(sum, itertools.combinations(a + b, len(a))) for a, b in strata))
    sums = [sum(deal) for deal in deals]
    expected = (sum(total > seen for total in sums) + 0.3 * sums.count(seen)) / len(sums)
    assert chance_of_fall(strata) == pytest.approx(expected)


def test_very_many_tries_get_nearly_the_same_chance():
    strata = (((1,), (0,)),) * 430 + (((0,), (1,)),) * 370
    exact = stats.binom.sf(430, 800, 0.5) + stats.binom.pmf(430, 800, 0.5) / 2
    assert chance_of_fall(strata) == pytest.approx(exact, rel=0.02)
