import csv
import io
import json
import re

import pytest

from pytest_diagbench.cli.main import main
from pytest_diagbench.results.reports.gathering import gather
from pytest_diagbench.results.reports.markdown import markdown_report
from pytest_diagbench.results.reports.spreadsheet import spreadsheet
from pytest_diagbench.results.reports.text import summary_lines
from pytest_diagbench.results.store.redaction import redacted_episode
from tests.support.shifts import stored_duty, timeline
from tests.support.sites import HOSTILE, Site
from tests.support.stored_runs import store_episodes, stored_episode


def shown(folder, **keys):
    return Site.of(folder, [stored_duty("night", **keys)]).episode()


def test_the_timeline_has_endpoints_actions_jobs_and_invariants_with_the_broken_first(tmp_path):
    page = shown(tmp_path)
    section = page.section("timeline")
    assert "Requests lost 1,234 Steps to restore 2" in page.text
    in_order = [
        "deposit teller ✕ 9 of 40 failed up to 2 ms ✕ 120 of 240 failed up to 2 ms no such table 50 ok",
        "balance teller 40 ok up to 2 ms 120 ok up to 1.5 s",
        "6.0 s step 1 sql: no such table 20.0 s ◆ event no such table 30.0 s step 2",
        "audit ▲ failed It would not have broken by itself. no such table add_up ✓ mended",
        "no deposit is lost no such table ▲ broken It would not have broken by itself. id 3 the only one",
        "fees are right ▲ broken It would have broken anyway, and the repair made it far worse.",
        "balances add up ✕ broken It would have broken anyway. account 7",
        "sum NULL one of 12 nothing was overpaid \N{EN DASH} beyond repair",
        "owners stay ✓ holds",
    ]
    assert re.search(".*".join(map(re.escape, in_order)), section.text), section.text
    (failures,) = re.findall(r'class="failures" d="(.*?)"', section.source)
    assert re.fullmatch(r"M0 2H.*H50V9H49.17z", failures)
    assert "timeline.json" not in page.section("files").text


def test_what_a_user_or_an_agent_wrote_stays_text(tmp_path):
    section = shown(tmp_path, text=HOSTILE).section("timeline")
    assert not {"script", "img"} & set(section.tags)
    assert HOSTILE in section.text


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        (json.dumps(timeline())[:500], "cut short or damaged"),
        ("[]", "cut short or damaged"),
        (json.dumps(timeline() | {"seconds": 0, "point_seconds": 0}), "cut short or damaged"),
        (json.dumps(timeline() | {"point_seconds": float("nan")}), "cut short or damaged"),
        (json.dumps(timeline() | {"invariants": [{"rows": 1}]}), "cut short or damaged"),
        ('{"format": 2}', "in a newer format"),
    ],
    ids=range(6),
)
def test_a_timeline_that_cannot_be_read_gives_a_message_and_stays_among_the_files(tmp_path, stored, message):
    page = shown(tmp_path, stored=stored)
    assert message in page.section("timeline").text
    assert "timeline.json" in page.section("files").text


def test_another_kind_of_episode_has_no_timeline(tmp_path):
    page = Site.of(tmp_path, [stored_episode("locks")]).episode()
    assert "Timeline" not in page.text
    assert "Requests lost" not in page.text


def test_a_timeline_is_redacted_and_survives_a_merge(tmp_path):
    secret = "sk-" + "x7Qp" * 8
    episode = redacted_episode(*stored_duty("night", text=f"no column {secret}"), [secret])
    runs = [store_episodes(tmp_path / "a", [episode]), store_episodes(tmp_path / "b", [stored_duty("day")])]
    assert main(["merge", *map(str, runs), "-o", str(tmp_path / "both")]) == 0
    site = Site(tmp_path / "both" / "index.html")
    assert "event no column [redacted]" in site.episode(1).section("timeline").text
    assert secret not in "".join(path.read_text() for path in tmp_path.rglob("timeline.json"))


def test_every_report_shows_success_against_the_size_of_shifts(tmp_path):
    episodes = [
        stored_duty("a", "passed", shift_size=2),
        stored_duty("b", "failed", shift_size=2),
        stored_duty("c", "failed", shift_size=10),
        stored_episode("locks"),
    ]
    site, groups = Site.of(tmp_path, episodes), gather([tmp_path])
    assert re.search(r"2 outages 50% \S+ 1 of 2 10 outages 0% \S+ 0 of 1", site.page.section("shifts").text)
    lines = "\n".join(summary_lines(groups[0].runs[0].record.summary))
    assert re.search(r"shift size +passed.*\n.* 2 +1/2 50% \[\d+, \d+\].*\n.* 10 +0/1 0% \[0, \d+\]", lines)
    assert "| full | 2 | 1/2 50% " in markdown_report(groups)
    rows = csv.DictReader(io.StringIO(spreadsheet(groups)))
    assert [(row["shift_size"], row["requests_lost"]) for row in rows] == [
        *(("2", "1234"), ("2", "1234"), ("10", "1234"), ("", ""))
    ]
    stored = json.loads((tmp_path / "evaluation_result.json").read_text())
    assert stored["summary"]["configurations"][0]["shifts"]["2"]["passed"] == 1
