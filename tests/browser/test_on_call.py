"""An on-call episode's timeline in Chromium."""

import pytest
from playwright.sync_api import expect

from pytest_diagbench.results.dashboard import write_dashboard
from tests.support.browsing import rows, shown
from tests.support.shifts import stored_duty
from tests.support.sites import HOSTILE
from tests.support.stored_runs import store_episodes, stored_episode


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    episodes = [stored_duty("night", text=HOSTILE), stored_episode("night", "error", model="openai/b")]
    run = store_episodes(tmp_path_factory.mktemp("run"), episodes)
    return write_dashboard([run], run)


def test_actions_line_up_with_errors_at_any_width_and_lead_to_their_steps(page, visit):
    visit("#episodes?result=failed")
    rows(page).click()
    expect(shown(page, ".invariants")).to_contain_text(HOSTILE)
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        failures = shown(page, ".duty .failures").bounding_box()
        step = shown(page, ".duty .actions line").nth(1).bounding_box()
        assert failures["width"] > 100
        assert failures["x"] + failures["width"] == pytest.approx(step["x"] + step["width"] / 2, abs=2)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    shown(page, ".duty .actions a text").nth(1).click()
    expect(shown(page, "[data-at=step-2]")).to_be_focused()


def test_it_can_stand_beside_an_episode_without_one(page, visit):
    visit("#compare?case=night")
    expect(shown(page, "[data-at=timeline]")).to_have_count(1)
    one, other = (section.bounding_box() for section in shown(page, "[data-at=checks]").all())
    assert one["y"] == other["y"]
