"""The leaderboard, the heat map and the charts."""

import re
from itertools import pairwise, product

import pytest

from pytest_diagbench.results.dashboard import formatting, write_dashboard
from pytest_diagbench.results.dashboard.cost_chart import cost_chart
from pytest_diagbench.results.dashboard.leaderboard import leaderboard_of
from pytest_diagbench.results.reports.gathering import gather
from pytest_diagbench.results.store.reading import read_run
from tests.support.sites import Site
from tests.support.stored_runs import store_episodes, stored_episode


def test_the_leaderboard_has_the_summarys_interval_and_the_whole_denominator(tmp_path):
    results = ["passed", "passed", "passed", "damaged", "error", "skipped"]
    site = Site.of(tmp_path, [stored_episode(f"c{n}", result) for n, result in enumerate(results)])
    rate = read_run(tmp_path).summary.estimates.pass_rate
    expected = f"75% {100 * rate.low:.0f}\N{EN DASH}{rate.high:.0%} 3 of 4 · 1 error · 1 skipped"
    assert expected in site.page.section("leaderboard").text


def test_equals_share_a_place_and_nothing_scored_has_none(tmp_path):
    results = {"w": "error", "x": "failed", "y": "passed", "z": "passed"}
    site = Site.of(tmp_path, [stored_episode("a", result, model=m) for m, result in results.items()])
    text = site.page.section("leaderboard").text
    assert re.findall(r"(\S+) react (\w) full \d case", text) == [("1", "y"), ("1", "z"), ("3", "x"), ("\N{EN DASH}", "w")]  # fmt: skip
    assert "nothing scored · 1 error" in text
    assert "not all scored on the same cases" not in text


def test_pass_at_k_is_shown_only_with_repeats(tmp_path):
    tries = [stored_episode("a"), stored_episode("a", "failed", repeat=1)]
    assert re.search(
        r"pass@2 pass\^2 .* 100% .* 0% ", Site.of(tmp_path / "r", tries).page.section("tries").text
    )
    assert "pass@" not in Site.of(tmp_path / "once", tries[:1]).page.text


def test_tiers_are_compared_only_on_the_cases_that_both_scored(tmp_path):
    partial = [stored_episode("a", "failed", tier="partial"), stored_episode("b", "error", tier="partial")]
    site = Site.of(tmp_path, [*partial, stored_episode("a"), stored_episode("b", "failed")])
    assert re.search(r"0\.30 .* 0\.86 .* \+0\.56 .* may be chance · 1 case$", site.page.section("tiers").text)


def test_an_unknown_cost_is_never_plotted_or_shown_as_zero(tmp_path):
    costs = {"cheap": 0.01, "dear": 1.0, "free": 0.0, "private": None}
    site = Site.of(tmp_path, [stored_episode("a", model=model, cost=cost) for model, cost in costs.items()])
    chart = site.page.section("cost")
    places = re.findall(r'(?s)<title>react (\w+) .*?cx="([\d.]+)%', chart.source)
    assert places == [("free", "50.00"), ("cheap", "10.00"), ("dear", "90.00")]
    assert "Not plotted, since the cost is unknown: react private full" in chart.text
    assert [row["costText"] for row in site.listed] == ["$0.01", "$1.00", "$0", "unknown"]


@pytest.mark.parametrize("costs", [[1] * 30, [0.01, 0.011, 0.012, 0.5, 0.99, 1, 1], [0] * 12 + [1e-6, 1e3]])
def test_points_keep_their_order_and_stand_apart_at_any_width(tmp_path, costs):
    store_episodes(tmp_path, [stored_episode("a", model=f"m{n}", cost=cost) for n, cost in enumerate(costs)])
    panels = cost_chart(leaderboard_of(gather([tmp_path])[0], several_runs=False)).panels
    assert [point.cost for panel in panels for point, _, _ in panel.points] == costs
    for panel, stretch in product(panels, (1, 1.3, 5)):
        width = panel.least_width * stretch
        centres = [width * place / 100 + shift for _, place, shift in panel.points]
        assert all(right - left > 20 for left, right in pairwise([-10, *centres, width + 10]))


def test_one_unknown_cost_leaves_a_configuration_without_a_chart(tmp_path):
    site = Site.of(tmp_path, [stored_episode("a", cost=0.5), stored_episode("b")])
    assert 'data-at="cost"' not in site.page.source
    assert "$0.25" not in site.page.text


def test_errors_and_skips_leave_the_cost_of_an_episode_as_it_is(tmp_path):
    episodes = [
        stored_episode("a", cost=2),
        stored_episode("b", "error", cost=0),
        stored_episode("c", "skipped", cost=1),
    ]
    assert "0.86 for $2.00" in Site.of(tmp_path, episodes).page.section("cost").text


def test_the_heat_map_tells_every_result_apart_without_colour(tmp_path):
    episodes = [
        stored_episode("a", result, repeat=n) for n, result in enumerate(["passed", "damaged", "error"])
    ]
    episodes += [stored_episode("b", "error"), stored_episode("c", model="other", task="rca")]
    text = Site.of(tmp_path, episodes).heat_map.text
    assert "a postgres · locks not run 0.43 ✓1 ▲1 !1" in text
    assert "c postgres · locks 8.6/10 ✓ not run" in text
    assert text.endswith("b not run ! error")


@pytest.mark.parametrize(("options", "boards"), [({}, 1), ({"judge": "openai/j"}, 2)])
def test_one_configuration_in_two_runs_stays_two_rows(tmp_path, options, boards):
    old = store_episodes(tmp_path / "old", [stored_episode("a", "failed")])
    new = store_episodes(tmp_path / "new", [stored_episode("a")], options=options)
    site = Site(write_dashboard([old, new], tmp_path / "site"))
    leaderboard = site.page.section("leaderboard")
    assert re.search(r"in old 1 case · trust report 0% \S+ 0 of 1", leaderboard.text)
    assert re.search(r"in new 1 case · trust report 100% \S+ 1 of 1", leaderboard.text)
    assert leaderboard.source.count('class="card leaderboard') == boards
    assert ("option judge differs" in site.page.text) == (boards == 2)
    assert {row["key"].partition("/")[0] for row in site.listed} == {"old", "new"}


def test_rounding_makes_nothing_all_none_or_free():
    assert [formatting.share(value) for value in (0, 0.001, 0.999, 1)] == ["0%", "1%", "99%", "100%"]
    assert formatting.dollars(0.00001) == "<$0.0001"
