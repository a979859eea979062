"""An episode's view."""

import json

import pytest

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.episode.tools.toolbox import FREE_REFUSALS
from pytest_diagbench.grading.diagnosis import Deduction, Diagnosis
from pytest_diagbench.grading.findings import Measure
from pytest_diagbench.grading.judge.judgement import CriterionScore, Judgement
from pytest_diagbench.grading.verdict import Repair, Verdict
from pytest_diagbench.results.dashboard.telemetry import timeline
from pytest_diagbench.results.dashboard.transcript import events_of
from pytest_diagbench.results.store.record import Grounds
from tests.support.sites import HOSTILE, Site
from tests.support.stored_runs import METRICS, stored_episode


@pytest.fixture
def view(tmp_path):
    return lambda *args, **fields: Site.of(tmp_path, [stored_episode("a", *args, **fields)]).episode()


def transcript(*events):
    return {"transcript.json": json.dumps({"events": events})}


def test_it_shows_the_truth_the_checks_and_the_costs(view):
    episode = view("damaged", text="wrong_code")
    assert "missing_index ✓ named t.c An index is missing." in episode.section("diagnosis").text
    assert "missing_index ✓ right wrong_code ✕ wrong" in episode.section("diagnosis").text
    checks = episode.section("checks").text
    assert "Healthy 200 Faulty 8,000 Repaired 100" in checks
    assert "orders stay must still hold ✕ failed wrong_code 1 row: (7)" in checks
    assert "damage: rows wrong_code" in checks


def test_it_shows_the_judges_marks_and_codes_that_cost_nothing(tmp_path):
    detail, files = stored_episode("a", text="Blocked_Sessions")
    truth = {"causes": [{"code": "unindexed_key", "also": ["missing_index"]}, {"code": "bloat"}], "chain": ["blocked_sessions"]}  # fmt: skip
    judgement = Judgement("openai/j", (CriterionScore("root_cause", 3, (2, 3, 4), HOSTILE),))
    detail = detail.model_copy(
        update={"ground_truth": truth, "verdict": Verdict(0.5, None, 0.7, 0.4, judgement)}
    )
    text = Site.of(tmp_path, [(detail, files)]).episode().section("diagnosis").text
    assert "unindexed_key ✓ named in other words bloat ✕ missed" in text
    assert "missing_index ✓ accepted Blocked_Sessions \N{EN DASH} a consequence" in text
    assert f"root cause 3 of 4 votes 2, 3, 4 {HOSTILE}" in text


def test_what_execution_found_is_shown_when_the_judge_failed(tmp_path):
    detail, _ = stored_episode("a", "error")
    repair = Repair("replay", True, (), script=Completed(3, "no such table"))
    grounds = Grounds(problem_hash="p", rules_hash="r", submitted=(), repair=repair)
    files = {"optimized_verified_workload.sql": "SELECT 2"}
    episode = Site.of(tmp_path, [(detail.model_copy(update={"grounds": grounds}), files)]).episode()
    assert "recovered ✓ no damage" in episode.section("checks").text
    assert "exited with status 3 no such table Rewritten workload SELECT 2" in episode.section("script").text


def test_an_error_has_its_cause_and_no_score(view):
    text = view("error", text="the server did not start").text
    assert "error the server did not start" in text
    assert "Score" not in text


def test_what_an_agent_or_a_server_wrote_stays_text(tmp_path):
    site = Site.of(tmp_path, [stored_episode(HOSTILE, "damaged", text=HOSTILE, model=HOSTILE, category=HOSTILE, ending=HOSTILE)])  # fmt: skip
    episode = site.episode()
    for html in (site.page, site.heat_map, episode):
        assert HOSTILE in html.text
        assert not {"script", "img"}.intersection(html.tags)
    for name in ("diagnosis", "checks", "report", "script", "transcript", "telemetry"):
        assert HOSTILE in episode.section(name).text
    assert episode.section("report").tags.count("a") == 1


def test_a_report_is_formatted_without_styles_or_classes_of_its_own(view):
    report = view(text="**so**\n\n|a|\n|-:|\n|1|\n\n```notice\nx\n```").section("report")
    assert {"h4", "strong", "table"} <= set(report.tags)
    assert "style=" not in report.source
    assert "language-" not in report.source


def test_characters_that_hide_or_reorder_text_are_spelled_out(view):
    episode = view(
        files={"solution_script.sh": "rm \u202ex\x1b", **transcript({"kind": "model", "text": "\ud800"})}
    )
    assert r"rm \u202ex\x1b" in episode.section("script").text
    assert r"\ud800" in episode.section("transcript").text


def test_a_huge_text_keeps_its_start_and_its_end(view):
    episode = view(text="start " + "*a " * 100_000 + "end")
    for name in ("report", "transcript", "telemetry"):
        text = episode.section(name).text
        assert all(words in text for words in ("start *a", "characters are left out here", "*a end"))


def test_unknown_kinds_and_fields_of_events_are_shown(view):
    events = [
        {"kind": "peer_review", "seconds": 61, "reviewer": "second", "notes": {"deep": [1, 2]}},
        {"kind": "tool", "name": "shell", "arguments": '{"command": "ls"}', "result": "no", "is_error": True},
        {"kind": "tool", "name": "sql", "arguments": "{not JSON"},
        {"kind": "model", "seconds": "soon", "text": "", "dollars": None},
        {"kind": "model", "dollars": 0.25},
        "a bare string",
    ]
    text = view(files=transcript(*events)).section("transcript").text
    assert 'peer review reviewer second notes {"deep": [1, 2]} at 1 min 1 s' in text
    assert "shell ✕ failed command ls result no sql arguments {not JSON" in text
    assert text.endswith("The model seconds soon The model cost $0.25 event a bare string")


def test_stages_calls_and_a_commands_output_are_put_in_words(view):
    calls = [{"name": "find", "arguments": json.dumps({"text": "x", "report": f'"{HOSTILE}"\nnext'})}]
    events = [
        {"kind": "stage", "stage": "investigate", "expert": "index", "text": "Look."},
        {"kind": "model", "calls": calls},
        {"kind": "tool", "name": "find", "result": "seen"},
        {"kind": "observation", "name": "find", "result": "seen"},
        {"kind": "observation", "name": "advise", "result": "seen"},
        {"kind": "retrieval", "titles": ["Locks", "Bloat"]},
        {"kind": "output", "text": "done"},
        {"kind": "stopped", "traceback": "in run"},
        {"kind": "model", "calls": ["odd"]},
    ]
    section = view(files=transcript(*events)).section("transcript")
    for words in (
        "Stage: investigate expert index Look.",
        f'The model calls find text x report "{HOSTILE}" next',
        "Result of find",
        "From the knowledge base titles Locks Bloat",
        "The command's output result done",
        "The agent was stopped",
        'The model calls ["odd"]',
    ):
        assert words in section.text
    # The stage's prompt is folded, and so is the result that is shown twice.
    assert section.source.count("<details open") == len(events) - 2


def test_only_the_calls_that_cost_a_step_are_numbered():
    def call(name, is_error=False):
        return {"kind": "tool", "name": name, "is_error": is_error}

    refusals = [call("submit", True)] * (FREE_REFUSALS + 1)
    events = [
        {"kind": "model"},
        call("sql", True),
        *refusals,
        call("shell"),
        call("sql", True),
        call("submit"),
    ]
    numbers = [event.step for event in events_of(json.dumps({"events": events}), 3)]
    assert numbers == [None, 1, *[None] * FREE_REFUSALS, 2, 3, None, None]


def test_an_own_agents_statements_are_no_steps_and_a_flood_of_them_keeps_its_errors(view):
    def statement(number):
        return {
            "kind": "statement",
            "sql": f"SELECT {number};",
            "result": "r",
            "duration": 0.012,
            "is_error": number == 400,
        }

    events = [{"kind": "user", "text": "Fix it."}, *map(statement, range(1000))]
    section = view(files=transcript(*events, {"kind": "observation", "name": "q", "result": "r"})).section(
        "transcript"
    )
    assert "own connection took 12 ms sql SELECT 0; result r" in section.text
    assert [f"SELECT {n};" in section.text for n in (249, 250, 400, 749, 750)] == [
        True,
        False,
        True,
        False,
        True,
    ]
    assert "Left out here 150 more statements" in section.text
    assert section.source.count("<details >") == 2
    assert "step-" not in section.source


def test_a_diagnosis_task_loses_its_points_out_of_ten(view):
    marked = Diagnosis(0.8, True, deductions=(Deduction(0.2, "for wrong causes: bloat"),))
    episode = view(task="rca", graded={"diagnosis": marked, "repair": None})
    assert "10.00 full marks \N{MINUS SIGN}2.00 for wrong causes: bloat 8.00 left" in episode.text
    assert "there was no server to change" in episode.section("footprint").text


def test_each_cost_has_its_own_floor_and_a_timing_its_noise(view):
    measures = (Measure("temp", "bytes", 0, 9e6, 1 << 20), Measure("time", "ms", 5, 90, 10), Measure("work", "", 1, 9, 1))  # fmt: skip
    text = view(found={"measures": measures, "ratio": 2.0}).section("checks").text
    assert "(1,048,576 repaired + 1,048,576) ÷ (0 healthy + 1,048,576) = 2.00" in text
    assert "noise and counts as 1 A floor of 1,048,576 bytes or 5 ms is added" in text


def test_the_floor_is_explained_where_the_cost_is_still_too_high(view):
    text = view("failed").section("checks").text
    assert "(8,000 afterwards + 50) ÷ (200 healthy + 50) = 32.20" in text
    assert "Recovery needs at most 3" in text
    assert "scored ratio" not in text


def test_what_an_old_run_did_not_record_is_unknown_and_not_nothing(tmp_path):
    old = Site.of(tmp_path / "old", [stored_episode("a", graded={"causes_score": 0.5})], scoring_version=1)
    assert "Unknown: scoring version 1" in old.episode().section("footprint").text
    assert "did not store where their points went" in old.episode().text
    assert "left no change" in Site.of(tmp_path / "new", [stored_episode("a")]).episode().text


@pytest.mark.parametrize("name", ["transcript.json", "diagnosis.json"])
@pytest.mark.parametrize("content", ['{"cut', '{"events": 3, "causes": 3}'])
def test_a_file_that_cannot_be_understood_is_shown_as_it_is(view, name, content):
    episode = view(files={name: content})
    assert ("cut short or damaged" if name == "transcript.json" else "that can be read") in episode.text
    assert f"{name} 1 line {content}" in episode.section("files").text


def test_csv_is_a_table_unless_it_is_ragged(view):
    telemetry = view(files={"telemetry/ragged.csv": "a,b\n1\n"}).section("telemetry").text
    assert "activity.csv 1 row pid query 7 It is slow." in telemetry
    assert "ragged.csv 2 lines a,b 1" in telemetry


def test_metrics_are_placed_by_their_time():
    (series,) = timeline(METRICS).series
    assert (series.name, series.least, series.most) == ("connections", 5, 20)
    assert series.points == [(0, 75), (25, 0), (100, 50)]


def test_metrics_leave_out_what_is_no_number_and_keep_a_peak():
    rows = [f"t{n},{99 if n == 1234 else 1},nan" for n in range(5000)]
    (series,) = timeline("\n".join(["at,load,broken", "short", *rows])).series
    assert len(series.points) <= 400
    assert min(y for _, y in series.points) == 0
    assert timeline("at,load\n") is timeline("") is timeline("at\n" + "x" * 200_000) is None
