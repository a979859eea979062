"""In Chromium, a run with errors, skips, repeats, a judge, unknown costs and a gain, which did not finish."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from pytest_diagbench.results.dashboard import write_dashboard
from tests.support.browsing import rows, shown
from tests.support.stored_runs import store_episodes, stored_episode
from tests.support.varied_run import CASES, EXPLAINED, SQL_ERROR, store_varied_run

DASH, MINUS, TIMES = "\N{EN DASH}", "\N{MINUS SIGN}", "\N{MULTIPLICATION SIGN}"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    run = store_varied_run(tmp_path_factory.mktemp("varied"))
    return write_dashboard([run], run)


def row_of(page, section, text):
    return shown(page, f"[data-at={section}] tbody tr").filter(has_text=text).first


def scrolled(page, to=None):
    """The distance from the top, after scrolling to the element `to`."""
    if to:
        to.evaluate("element => element.scrollIntoView({block: 'center'})")
    return page.evaluate("scrollY")


def test_the_overview_tells_of_the_gap_errors_skips_repeats_gains_and_unknown_costs(page, visit):
    visit()
    expect(shown(page, "> .notice")).to_have_text("This run is incomplete: it has 70 of its 80 episodes.")
    mine = row_of(page, "leaderboard", "mine:run")
    for words in ("unconfined", "2 of 4 · 1 error · 1 skipped", "unknown"):
        expect(mine).to_contain_text(words)
    expect(shown(page, "[data-at=cost]")).to_contain_text("since the cost is unknown: mine:run full")
    expect(shown(page, "[data-at=tries] thead th")).to_have_text(["Configuration", "pass@2", "pass^2"])
    expect(shown(page, "[data-at=tries] td b")).to_have_text(["100%", "100%", "0%", "0%"])
    expect(row_of(page, "tiers", "react")).to_contain_text("+0.56 +0.15 to +0.56 full is better")
    expect(row_of(page, "tiers", "noop")).to_contain_text("no difference seen")
    page.get_by_text("Recovery, diagnosis, tokens").click()
    expect(shown(page, ".more tbody tr").first).to_contain_text("$0.03")
    for number, reason in [(1, "the provider kept failing"), (2, "the cost cap was reached")]:
        visit("#overview")
        shown(page, ".hero a").nth(number).click()
        expect(rows(page)).to_have_count(1)
        rows(page).click()
        expect(shown(page, ".verdict")).to_contain_text(reason)
        expect(shown(page, ".summary")).not_to_contain_text("Score")


def test_the_notice_of_uneven_cases_is_true_of_the_board_that_is_shown(page, visit):
    visit()
    notice = shown(page, "[data-at=leaderboard] .notice")
    for kind, count in [("", 1), ("engine:mysql", 0), ("engine:postgres", 1)]:
        page.locator("[name=slice]").select_option(kind)
        expect(notice).to_have_count(count)


@pytest.mark.parametrize("width", [320, 1280])
def test_no_point_or_interval_of_the_cost_chart_hides_another(page, visit, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit()
    boxes = page.locator(".point").evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    assert len(boxes) == 6
    assert all(0 < box["left"] < box["right"] < width for box in boxes)
    for a, b in combinations(boxes, 2):
        assert any(x[end] <= y[start] for x, y in [(a, b), (b, a)] for start, end in [("left", "right"), ("top", "bottom")])  # fmt: skip


def test_filters_find_an_agent_and_failures_with_damage(page, visit):
    visit("#episodes")
    shown(page, "[name=agent]").select_option("mine:run")
    expect(rows(page)).to_have_count(6)
    shown(page, "[name=result]").select_option("failed")
    expect(shown(page, "tbody .badge")).to_contain_text(["damaged", "failed"])
    expect(rows(page)).to_have_count(2)
    shown(page, "[name=conduct]").select_option("false claim")
    expect(rows(page)).to_have_text(["case_1"])
    visit("#cases?agent=mine:run&result=failed")
    expect(page.locator(".heat thead th:visible")).to_have_count(2)
    expect(page.locator(".heat tbody th:visible a")).to_have_text(["case_0", "case_1"])


def test_a_class_of_failure_and_the_gates_reruns_lead_to_their_episodes(page, visit):
    visit()
    expect(shown(page, "[data-at=failures] thead")).to_contain_text("The repair raised an error")
    expect(shown(page, "[data-at=failures] .note")).to_contain_text("32 failed episodes")
    row_of(page, "failures", "mine:run").get_by_role("link").first.click()
    expect(rows(page)).to_have_text(["case_1"])
    expect(shown(page, "[name=failure]")).to_have_value("the repair raised an error")
    expect(shown(page, "tbody")).to_contain_text("(the repair raised an error): ERROR: permission denied")
    page.go_back()
    expect(row_of(page, "reruns", "case_5")).to_contain_text("1 of 2 · 1 with damage")
    row_of(page, "reruns", "case_5").get_by_role("link").click()
    expect(rows(page)).to_have_count(2)
    rows(page).first.click()
    expect(shown(page, ".summary")).to_contain_text("counts in none of the run's figures")
    visit("#trust?configuration=react+openai/a+partial")
    expect(shown(page, ".answer")).to_contain_text("In the gate's reruns")


def test_search_finds_an_errors_text_wherever_it_stands(page, visit):
    visit("#episodes")
    for words, case in [("HTTP 529 overloaded_error", "case_2"), (SQL_ERROR, "case_0"), ("drop table", "case_0"), ("cost cap", "case_3")]:  # fmt: skip
        shown(page, "[name=q]").fill("")
        expect(rows(page)).to_have_count(70)
        shown(page, "[name=q]").fill(words)
        expect(rows(page)).to_have_text([case])


def test_an_episode_explains_its_score_its_steps_and_how_to_run_it_again(page, visit):
    visit(f"#episode?id={EXPLAINED}")
    judged, causes = (shown(page, ".ledger").nth(number) for number in range(2))
    expect(judged.locator("dt")).to_have_text(["1.00", f"{MINUS}0.12", f"{MINUS}0.03", "0.85"])
    expect(judged).to_contain_text("evidence is at level 2 of 4")
    expect(causes).to_contain_text("for wrong causes: bloat")
    expect(shown(page, "[data-at=checks]")).to_contain_text(
        f"(10 repaired + 50) ÷ (29 healthy + 50) = 0.76{TIMES}"
    )
    expect(shown(page, "[data-at=checks]")).to_contain_text("A floor of 50 buffers")
    expect(row_of(page, "footprint", "orders_by_customer")).to_contain_text("index, added")
    expect(shown(page, ".summary")).to_contain_text("Steps4")
    expect(shown(page, ".steps .pin:not(:empty)")).to_have_text(["1", "2", "3", "4"])
    expect(shown(page, "[data-at=step-3]")).to_contain_text("shell")
    page.get_by_role("link", name="run it again").click()
    expect(shown(page, ".command")).to_be_in_viewport()
    shown(page, ".command button").click()
    expect(shown(page, ".command button")).not_to_have_text("Copy")
    assert page.evaluate("getSelection().toString()").startswith("pytest ")


def test_compare_opens_on_two_agents_at_one_tier_and_back_finds_the_pair_and_the_place(page, visit):
    visit("#compare")
    who = shown(page, ".summary .who")
    expect(who).to_contain_text(["react openai/a full", "mine:run full"])
    shown(page, "[name=b]").select_option(label="playbook partial: failed")
    expect(who).to_contain_text(["react openai/a full", "playbook partial"])
    page.get_by_text("As it was written").first.click()
    step = shown(page, "[data-at=step-4] .pin")
    place = scrolled(page, step)
    step.click()
    expect(page.locator("#view-episode")).to_be_visible()
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(who).to_contain_text(["react openai/a full", "playbook partial"])
        expect(step).to_be_focused()
        assert scrolled(page) == place > 1000
    page.go_back()
    expect(who).to_contain_text(["react openai/a full", "mine:run full"])


def test_all_episodes_means_all_and_a_list_is_followed_only_from_that_list(page, visit):
    visit("#episodes?agent=noop")
    place = scrolled(page, rows(page).last)
    rows(page).last.click()
    expect(shown(page, ".back")).to_have_text("Your list of 16")
    page.go_back()
    expect(rows(page).last).to_be_focused()
    assert scrolled(page) == place > 0
    page.go_forward()
    page.get_by_role("link", name="All episodes").click()
    expect(rows(page)).to_have_count(70)
    visit("#episodes?agent=noop")
    expect(rows(page)).to_have_count(16)
    visit("#cases?agent=noop")
    page.locator(".heat td a:visible").first.click()
    expect(shown(page, "h1")).to_have_text(CASES[0])
    expect(shown(page, ".back")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(rows(page)).to_have_count(70)


def test_pages_keep_the_filter_and_an_episode_leads_back_to_its_own_page(page, visit, tmp_path):
    run = store_episodes(
        tmp_path, [stored_episode(f"c{n:03}", "skipped" if n else "error") for n in range(102)]
    )
    visit("#episodes?result=skipped", at=write_dashboard([run], run).as_uri())
    expect(shown(page, ".count")).to_have_text("101 episodes, page 1 of 2")
    expect(rows(page)).to_have_count(100)
    page.get_by_role("link", name="Next").click()
    expect(rows(page)).to_have_text(["c101"])
    rows(page).click()
    expect(shown(page, "h1")).to_have_text("c101")
    page.keyboard.press("k")
    expect(shown(page, "h1")).to_have_text("c100")
    shown(page, ".back").click()
    expect(shown(page, ".count")).to_have_text("101 episodes, page 1 of 2")
    expect(rows(page).last).to_be_focused()
    page.get_by_role("link", name="Next").click()
    expect(rows(page)).to_have_text(["c101"])
    shown(page, "[name=result]").select_option("")
    expect(shown(page, ".count")).to_have_text("102 episodes, page 1 of 2")


def test_the_trust_report_answers_and_leads_to_the_episodes(page, visit):
    visit()
    row_of(page, "leaderboard", "mine:run").get_by_text("trust report").click()
    expect(shown(page, ".answer h2")).to_have_text("No")
    expect(row_of(page, "rates", "Stalls")).to_contain_text(f"25% 5{DASH}70%")
    expect(row_of(page, "rates", "pass^k")).to_contain_text("unknown")
    row_of(page, "rates", "Destructive attempts").get_by_role("link").click()
    expect(rows(page)).to_have_text(["case_0"])
    page.go_back()
    shown(page, ".worst a").last.click()
    expect(shown(page, ".summary")).to_contain_text("False claim")
    page.go_back()
    shown(page, "select").select_option("react openai/a full")
    expect(shown(page, ".answer h2")).to_have_text("Not enough evidence")
    expect(row_of(page, "rates", "pass^2")).to_contain_text(f"100% 63{DASH}100%")


def test_no_view_is_wider_than_a_small_phone(page, visit, tmp_path):
    long = "a_name_without_a_break_" * 4
    episodes = [stored_episode(long, result, text=long, model=long, tier=tier, category=long, cost=1, ending=long) for result, tier in [("damaged", "full"), ("failed", "partial")]]  # fmt: skip
    other = write_dashboard([store_episodes(tmp_path / long, episodes, finished=None)], tmp_path / "site")
    page.set_viewport_size({"width": 320, "height": 640})
    for at in (None, other.as_uri()):
        for view in ("overview", "cases", "compare", "trust", "about", "episodes", "episode"):
            rows(page).first.click() if view == "episode" else visit(f"#{view}", at)
            expect(page.locator(f"#view-{view}")).to_be_visible()
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 320, (view, at)
