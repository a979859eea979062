"""The formulas against statsmodels and SciPy, and their coverage by seeded simulation."""

import random
from itertools import combinations
from statistics import fmean

import pytest
from scipy.stats import binomtest, hypergeom, norm, t
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from pytest_diagbench.results.stats import intervals

TRIALS = 1000
# 95%, less three standard errors of the simulation.
LEAST_COVERAGE = 0.929


def bounds(estimate):
    return pytest.approx((estimate.low, estimate.high), abs=1e-6)


def clustered_fit(clusters):
    values = [float(value) for cluster in clusters for value in cluster]
    groups = [index for index, cluster in enumerate(clusters) for _ in cluster]
    return OLS(values, [1.0] * len(values)).fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)


def tries_of_cases(rng, cases, most_tries, a, b):
    """Each case has its own chance of passing, and they average a / (a + b)."""
    chances = [rng.betavariate(a, b) for _ in range(cases)]
    return [[rng.random() < chance for _ in range(rng.randint(1, most_tries))] for chance in chances]


def test_the_t_quantile_is_scipys():
    freedoms = [*range(1, 500), 1000, 5001, 20_000]
    assert list(map(intervals.t_quantile, freedoms)) == pytest.approx(t.ppf(0.975, freedoms), rel=1e-10)


@pytest.mark.parametrize(("passed", "cases"), [(0, 1), (0, 12), (1, 12), (6, 12), (12, 12), (35, 100)])
@pytest.mark.parametrize("tries", [1, 7])
def test_tries_that_always_agree_give_wilsons_interval_over_the_cases(passed, cases, tries):
    estimate = intervals.rate([[index < passed] * tries for index in range(cases)])
    assert proportion_confint(passed, cases, method="wilson") == bounds(estimate)
    assert (estimate.n, estimate.cases) == (cases * tries, cases)


def test_tries_that_vary_give_wilsons_interval_at_the_size_that_the_design_effect_leaves():
    clusters = tries_of_cases(random.Random(1), 40, 8, 2, 2)
    fit = clustered_fit(clusters)
    share, ((low, high),) = fit.params[0], fit.conf_int()
    size = share * (1 - share) * (norm.ppf(0.975) / ((high - low) / 2)) ** 2
    estimate = intervals.rate(clusters)
    assert estimate.cases < size < estimate.n
    assert proportion_confint(share * size, size, method="wilson") == bounds(estimate)


def test_a_rate_is_never_surer_than_independent_tries_would_make_it():
    assert proportion_confint(6, 12, method="wilson") == bounds(intervals.rate([[True, False]] * 6))


def test_a_mean_has_the_cluster_robust_t_interval():
    rng = random.Random(2)
    clusters = [[level * rng.random() for _ in range(rng.randint(1, 5))] for level in [0.05, 1] * 50]
    assert tuple(clustered_fit(clusters).conf_int()[0]) == bounds(intervals.mean(clusters))


def test_a_difference_has_the_paired_t_interval():
    differences = random.Random(3).choices([-1, 0, 1], [3, 5, 1], k=60)
    assert DescrStatsW(differences).tconfint_mean() == bounds(
        intervals.difference([[d] for d in differences])
    )


def test_cases_that_all_agree_leave_room_for_unseen_ones():
    assert proportion_confint(12, 12, method="beta") == bounds(intervals.mean([[1.0]] * 12))
    room = proportion_confint(0, 12, method="beta")[1]
    assert (-room, room) == bounds(intervals.difference([[0]] * 12))
    assert bounds(intervals.mean([[0.5, 0.5]])) == (0, 1)


@pytest.mark.parametrize("cases", range(1, 9))
def test_a_fall_in_every_case_is_significant_just_when_the_sign_test_says_so(cases):
    assert (intervals.difference([[-0.1]] * cases).high < 0) == (binomtest(0, cases).pvalue < 0.05)


@pytest.mark.parametrize("estimator", [intervals.rate, intervals.mean, intervals.difference])
def test_nothing_gives_no_estimate(estimator):
    assert estimator([]) is estimator([[]]) is None


@pytest.mark.parametrize(("k", "passed", "tries"), [(1, 2, 5), (2, 2, 5), (3, 4, 6), (4, 0, 4), (3, 3, 3)])
def test_pass_at_k_and_pass_all_k_are_the_shares_of_all_draws_of_k_tries(k, passed, tries):
    draws = list(combinations([index < passed for index in range(tries)], k))
    law = hypergeom(tries, passed, k)
    assert (fmean(map(any, draws)), law.sf(0)) == pytest.approx([intervals.pass_at(k, passed, tries)] * 2)
    assert (fmean(map(all, draws)), law.pmf(k)) == pytest.approx([intervals.pass_all(k, passed, tries)] * 2)


def coverage(truth, estimate):
    rng = random.Random(0)
    return fmean(found.low <= truth <= found.high for found in (estimate(rng) for _ in range(TRIALS)))


@pytest.mark.parametrize("cases", [12, 100])
@pytest.mark.parametrize(("a", "b"), [(0.2, 0.2), (0.9, 0.1), (5, 5), (0.5, 4.5)])
def test_a_rates_interval_covers_the_truth(cases, a, b):
    covered = coverage(a / (a + b), lambda rng: intervals.rate(tries_of_cases(rng, cases, 8, a, b)))
    assert LEAST_COVERAGE <= covered <= 0.995


def test_an_interval_that_took_the_tries_for_independent_would_not():
    def unclustered(rng):
        return intervals.rate([[one] for case in tries_of_cases(rng, 12, 8, 0.2, 0.2) for one in case])

    assert coverage(0.5, unclustered) < 0.8


@pytest.mark.parametrize("cases", [12, 100])
@pytest.mark.parametrize(("a", "b"), [(0.2, 0.2), (0.9, 0.1), (5, 5)])
def test_a_mean_scores_interval_covers_the_truth(cases, a, b):
    def scores(rng):
        return intervals.mean([[0.86 * one for one in case] for case in tries_of_cases(rng, cases, 4, a, b)])

    assert coverage(0.86 * a / (a + b), scores) >= LEAST_COVERAGE


@pytest.mark.parametrize("cases", [12, 28, 100])
@pytest.mark.parametrize("kept", [1, 0.7])
def test_a_differences_interval_covers_the_truth(cases, kept):
    def paired(rng):
        chances = [rng.betavariate(0.5, 0.5) for _ in range(cases)]
        return intervals.difference(
            [
                [(rng.random() < kept * chance) - (rng.random() < chance) for _ in range(2)]
                for chance in chances
            ]
        )

    assert coverage((kept - 1) / 2, paired) >= LEAST_COVERAGE
