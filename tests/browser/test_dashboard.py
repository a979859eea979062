"""The dashboard in Chromium. Every test also fails on a console message, or on a request that leaves the site."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from pytest_diagbench.results.dashboard import write_dashboard
from tests.support.browsing import rows, shown
from tests.support.sites import HOSTILE
from tests.support.stored_runs import store_episodes, stored_episode

DAMAGED = "locks-openai_b-full-0-0"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    episodes = [
        stored_episode("bloat", engine="mysql", cost=0.5),
        stored_episode("bloat", "failed", engine="mysql", model="openai/b", cost=0.01),
        stored_episode("locks", cost=0.25),
        stored_episode("locks", "damaged", text=HOSTILE, model="openai/b", cost=0.02),
        stored_episode("locks", "failed", tier="partial"),
        stored_episode("locks", "error", text=HOSTILE, tier="partial", repeat=1),
    ]
    run = store_episodes(tmp_path_factory.mktemp("a run #1"), episodes)
    return write_dashboard([run], run)


def test_the_first_page_loads_nothing_else(page, visit, index, requests):
    visit()
    expect(page.locator(".leaderboard tbody th")).to_contain_text(
        ["openai/a full", "openai/a partial", "openai/b"]
    )
    expect(page.locator(".scatter .point")).to_have_count(2)
    expect(page.locator(".gains")).to_contain_text("+0.56")
    assert requests == [index.as_uri()]


def test_filters_and_search_narrow_the_list_and_survive_a_reload(page, visit):
    visit()
    page.get_by_role("link", name="Episodes", exact=True).click()
    expect(rows(page)).to_have_count(6)
    shown(page, "[name=result]").select_option("failed")
    expect(rows(page)).to_have_text(["bloat", "locks", "locks"])
    shown(page, "[name=q]").press_sequentially("MySQL ticket")
    expect(rows(page)).to_have_text(["bloat"])
    page.reload()
    expect(rows(page)).to_have_text(["bloat"])
    expect(shown(page, "[name=q]")).to_have_value("MySQL ticket")
    page.get_by_role("button", name="Clear").click()
    shown(page, "[name=order]").select_option("cost")
    expect(page.locator("td[data-field=costText]")).to_have_text(["$0.50", "$0.25", "$0.02", "$0.01", "unknown", "unknown"])  # fmt: skip


def test_the_leaderboard_and_the_heat_map_can_be_narrowed(page, visit):
    visit()
    page.locator("[name=slice]").select_option("engine:mysql")
    expect(page.locator(".leaderboard .main small")).to_contain_text(["1 of 1", "0 of 1"])
    page.locator(".leaderboard a").first.click()
    expect(rows(page)).to_have_text(["bloat"])
    visit("#cases?result=damaged")
    expect(page.locator(".heat tbody th:visible a")).to_have_text(["locks"])
    page.locator(".heat .several a").click()
    expect(page.locator(".listing .badge")).to_contain_text(["failed", "error"])


def test_script_tags_and_formulas_stay_text(page, visit):
    visit("#episodes")
    expect(page.locator(".listing")).to_contain_text(HOSTILE)
    shown(page, "[name=q]").fill("<script> openai/b")
    expect(rows(page)).to_have_count(1)
    rows(page).click()
    for name in ("diagnosis", "checks", "report", "script", "transcript"):
        expect(shown(page, f"[data-at={name}]")).to_contain_text(HOSTILE, use_inner_text=True)
    for name in ("server.log", "activity.csv"):
        page.get_by_text(name).click()
        expect(shown(page, f"[data-at='{name}']")).to_contain_text(HOSTILE, use_inner_text=True)
    visit("#trust?configuration=react+openai/b+full")
    expect(shown(page, ".worst")).to_contain_text(HOSTILE)
    expect(page.locator("main :is(script, img, a[href]:not([href^='#']))")).to_have_count(0)
    assert page.evaluate("window.hacked") is None


def test_the_policy_stops_markup_that_slipped_through(page, visit, complaints):
    visit()
    markup = '<img src="missing.png" onerror="window.hacked = 1">'
    with page.expect_console_message(lambda message: "script-src" in message.text):
        page.evaluate(
            "markup => document.querySelector('main').insertAdjacentHTML('beforeend', markup)", markup
        )
    assert page.evaluate("window.hacked") is None
    assert any("img-src" in complaint for complaint in complaints)
    complaints.clear()


def test_the_keyboard_alone_reaches_an_episode_and_comes_back(page, visit):
    visit()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(shown(page, "h1")).to_be_focused()
    page.keyboard.press("/")
    expect(shown(page, "[name=q]")).to_be_focused()
    page.keyboard.type("openai/b")
    expect(rows(page)).to_have_count(2)
    for key in ("Escape", "j", "Enter"):
        page.keyboard.press(key)
    expect(shown(page, "h1")).to_have_text("bloat")
    page.keyboard.press("j")
    expect(shown(page, ".verdict")).to_contain_text("caused damage")
    page.keyboard.press("Escape")
    expect(rows(page).nth(1)).to_be_focused()


def test_arrows_move_in_the_heat_map(page, visit):
    visit("#about")
    page.keyboard.press("2")
    expect(shown(page, "h1")).to_have_text("Cases")
    page.get_by_role("button", name="Clear").focus()
    # The third step right finds no episode, and stays.
    for key in ("Tab", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(shown(page, ".verdict")).to_contain_text("caused damage")
    page.go_back()
    expect(page.locator(".heat [data-results~=damaged] a")).to_be_focused()


def test_a_link_leads_to_a_step_or_a_file(page, visit):
    visit(f"#episode?id={DAMAGED}&at=entry-2")
    expect(shown(page, "[data-at=entry-2]")).to_be_in_viewport()
    expect(shown(page, "h1")).not_to_be_in_viewport()
    visit(f"#episode?id={DAMAGED}&at=server.log")
    expect(shown(page, "[data-at='server.log'] pre")).to_be_in_viewport()


def test_two_configurations_stand_side_by_side(page, visit):
    visit(f"#episode?id={DAMAGED}")
    page.locator("a.beside").click()
    expect(shown(page, ".summary .who")).to_contain_text(["openai/b", "openai/a"])
    expect(shown(page, "[data-at=ticket]")).to_have_count(1)
    left, right = (section.bounding_box() for section in shown(page, "[data-at=transcript]").all())
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]
    shown(page, "[name=case]").select_option("bloat")
    expect(shown(page, ".summary h1")).to_have_text(["bloat", "bloat"])
    page.reload()
    expect(shown(page, ".summary .who")).to_contain_text(["openai/b", "openai/a"])


def test_runs_that_were_graded_differently_are_compared_with_a_warning(page, visit, index, tmp_path):
    judged = store_episodes(tmp_path / "judged", [stored_episode("bloat")], options={"judge": "openai/j"})
    both = write_dashboard([index.parent, judged], tmp_path / "site")
    visit("#compare?a=judged/bloat-openai_a-full-0-0", at=both.as_uri())
    expect(shown(page, "> .notice")).to_contain_text("graded differently")


def test_a_link_that_leads_nowhere_says_so(page, visit, tmp_path):
    empty = write_dashboard([store_episodes(tmp_path, [])], tmp_path).as_uri()
    for address, at, message in [
        ("#episode?id=<b>x", None, 'no episode "<b>x"'),
        ("#constructor", None, 'no view "constructor"'),
        ("#overview?slice=engine:db2", None, "engine:db2"),
        ("#trust?configuration=x", None, 'no configuration "x"'),
        ("#trust", empty, "no episodes to report on"),
        ("#compare", empty, "no episodes to compare"),
    ]:
        visit(address, at)
        expect(page.get_by_role("alert")).to_contain_text(message)


def test_a_page_without_its_folder_names_what_is_missing(page, visit, index, tmp_path, complaints):
    shutil.copy(index, tmp_path)
    visit("#episodes", at=(tmp_path / "index.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("keep that folder beside index.html")
    assert "ERR_FILE_NOT_FOUND" in complaints.pop()


def test_the_theme_follows_the_system_until_it_is_chosen(page, visit):
    light, dark = "rgb(245, 246, 248)", "rgb(14, 18, 24)"
    visit()
    expect(page.locator("html")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", dark)
    page.get_by_role("button", name="Light theme").click()
    page.reload()
    expect(page.locator("html")).to_have_css("background-color", light)


def test_it_works_below_the_root_of_a_web_server(page, visit, index, tmp_path):
    write_dashboard([index.parent], tmp_path / "project")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            visit(f"#episode?id={DAMAGED}", at=f"http://127.0.0.1:{server.server_port}/project/")
            expect(shown(page, "[data-at=telemetry]")).to_contain_text("server.log")
        finally:
            server.shutdown()
