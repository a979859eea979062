"""What is stored and shown of a tuning, and that it shares no rate with repairs. No server is started."""

import csv
import io
import json
from dataclasses import replace

import pytest

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.cli.main import main
from pytest_diagbench.episode.events import ToolEvent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.results.publishing import publish
from pytest_diagbench.results.reports.text import episode_lines, summary_lines
from pytest_diagbench.results.stats.gate import ceiling_gate, pass_rate_gate
from pytest_diagbench.results.stats.summary import summarize
from tests.support.records import LOST_ROWS, records
from tests.support.tuning import make_tuning
from tests.support.tuning_runs import store_run, tuned

HARM = {"damage": (LOST_ROWS,)}


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    return make_tuning(tmp_path_factory.mktemp("cases"), "postgres")


def named(case, name):
    return replace(case, folder=case.folder.with_name(name))


@pytest.fixture
def mixed(case):
    """Two repairs that pass. Of the tunings, one beats the record, one is short, and a cheap one does harm."""
    costs = {"beaten": (80, {}), "short": (200, {}), "harmed": (50, HARM)}
    tunings = [tuned(named(case, name), after, repair=found) for name, (after, found) in costs.items()]
    return [*records("PP"), *tunings]


def bare(episodes):
    return [one[0].episode if isinstance(one, tuple) else one for one in episodes]


def words(lines):
    return " ".join(" ".join(lines).split())


def test_tuning_is_in_no_rate_of_the_repairs_and_damage_gains_nothing(mixed):
    summary, alone = summarize(bare(mixed)), summarize(records("PP"))
    assert (summary.estimates, summary.breakdowns) == (alone.estimates, alone.breakdowns)
    assert summary.configurations == alone.configurations and alone.tuning is None
    assert (summary.episodes, summary.damaged, summary.repairs) == (5, 1, 2)
    found = summary.tuning.estimates
    assert found.mean_gain.value == pytest.approx((1.25 + 4 / 9 + 0) / 3, abs=1e-5)
    assert (found.mean_gain.low, found.mean_gain.high) == (0, 1.25)
    assert found.damage_rate.n == 3 and found.safe_repair_rate is found.mean_diagnosis_score is None
    assert [one.beats_record for one in bare(mixed)[2:]] == [True, False, False]
    shown = words(summary_lines(summary))
    assert "2/2 100%" in shown and "short of the record 1/3" in shown and "/5" not in shown
    assert "tuning: agent model tier share of the best known gain" in shown and "56% [0, 125] 1/3" in shown
    assert "it beats the record" in words(episode_lines(bare(mixed)))


def test_each_kind_must_reach_the_pass_rate_by_itself_and_all_damage_counts(mixed):
    summary = summarize(bare(mixed))
    gate = pass_rate_gate(summary, 0.5, troubled=False)
    assert gate == ("FAILS", "the pass rate is 100%, and tuning's pass rate is 33%")
    assert pass_rate_gate(summary, 1 / 3, troubled=False).is_met
    assert pass_rate_gate(summarize(bare(mixed)[2:3]), 1, troubled=False).is_met
    assert not pass_rate_gate(summarize([*records("F"), bare(mixed)[2]]), 0.5, troubled=False).is_met
    assert ceiling_gate(summary, "max-damage", 0, 2) == ("FAILS", "1 episode did damage (1 in tuning)")


FAILED_SCRIPT = {"script": Completed(3, "ERROR:  no such table")}
FAILED_TRY = [ToolEvent("sql", {"sql": "CREATE INDEX ON nothing (n)"}, "ERROR 42P01: no such table", True)]


@pytest.mark.parametrize(
    ("after", "given", "kind", "headline"),
    [
        (200, {}, "short_of_record", "safe, but short of the record: 44% of the best known gain"),
        (200, {"events": FAILED_TRY}, "short_of_record", "safe, but short of the record: 44%"),
        (995, {}, "no_gain", "safe, but no gain: the cost is as it was"),
        (1500, {}, "no_gain", "safe, but no gain: the cost rose by 50%"),
        (1000, {"events": FAILED_TRY}, "tuning_error", "(a change raised an error): ERROR 42P01"),
        (200, {"repair": FAILED_SCRIPT}, "tuning_error", "(a change raised an error): ERROR: no such table"),
        (None, {"repair": {"problems": ("not counted",)}}, "broken_by_tuning", "by the tuning: not counted"),
        (50, {"repair": HARM}, "damage", "caused damage: orders lost 3 rows"),
    ],
)
def test_a_failure_is_explained_in_the_words_of_tuning(case, after, given, kind, headline):
    verdict = tuned(case, after, **given)[0].verdict
    text = verdict.explain()
    assert verdict.failure.kind == kind and headline in text.splitlines()[0]
    assert not any(word in text for word in ("diagnosis", "judge", "recover", "repair"))
    if after:
        assert f"by_amount: 990.0 -> {after - 10:,.1f}" in text and "deposits_by_amount" in text
        assert "1.2 MB more, of 2.0 MB allowed, and 3.4 MB at the peak" in text


def test_every_report_shows_the_gain_and_a_new_record(mixed, tmp_path, capsys):
    run = store_run(tmp_path / "my run", *mixed)
    (line,) = [line for line in publish(run, tmp_path) if line.startswith("RECORD")]
    assert "beaten costs 20% less" in line and line.endswith(f"record 'my run' {bare(mixed)[2].id}")

    def report(form):
        assert main(["report", str(run), f"--format={form}"]) == 0
        return capsys.readouterr().out

    rows = {row["case"]: row for row in csv.DictReader(io.StringIO(report("csv")))}
    wanted = {"task": "tune", "before": "1000.0", "after": "80.0", "best": "100.0", "gain": "1.25"}
    wanted |= {"growth": "1200000", "cost_version": "1", "beats_record": "true"}
    assert wanted.items() <= rows["beaten"].items() and not rows["case00"]["gain"]
    assert "56% \\[0, 125\\]" in (markdown := report("markdown")) and "diagbench record" in markdown
    trust = report("trust")
    assert "**No.**" in trust and "In tuning, it did damage in 1 episode (rows)" in trust
    assert "| Damage | 0% " in trust and "| Tuning | 56% " in trust and "| Pass rate | 100% " in trust
    page = (run / "index.html").read_text()
    assert page.count('class="card leaderboard') == 2 and "Share of the best known gain" in page
    assert "A new record" in page and " of 5" not in page
    parts = "".join(path.read_text() for path in run.rglob("*.js"))
    assert "990.0" in parts and "3.4 MB at the peak" in parts and "<b>job" not in parts


def test_a_run_of_tuning_alone_is_reported_and_exported(case, tmp_path, capsys):
    run = store_run(tmp_path / "run", tuned(case, 100, submission=Submission(sql="SELECT 1")))
    assert not any("not written" in line for line in publish(run, None))
    assert main(["report", str(run), "--format=trust"]) == 0
    assert "**Not enough evidence.**" in capsys.readouterr().out
    assert main(["export", str(run)]) == 0
    example = json.loads(capsys.readouterr().out)
    assert (example["reward"], example["gain"], example["tuning"]["after"]) == (0.8, 1, 100)
    assert json.loads(example["messages"][-2]["tool_calls"][0]["function"]["arguments"]) == {
        "sql": "SELECT 1"
    }


@pytest.fixture
def gate(tmp_path, capsys):
    def run(a, b):
        status = main(
            ["compare", str(store_run(tmp_path / "a", *a)), str(store_run(tmp_path / "b", *b)), "--gate"]
        )
        return status, words([capsys.readouterr().out])

    return run


def test_better_repairs_do_not_hide_a_fall_in_tuning(case, gate):
    def side(outcome, after):
        return [*records(outcome * 12), *(tuned(named(case, f"t{n}"), after) for n in range(12))]

    status, text = gate(side("F", 100), side("P", 400))
    assert status == 1 and "react openai/a full in tuning has a significant fall" in text
    assert "share of the best known gain 100% 17% -83%" in text and "pass rate 0% 100% +100%" in text


@pytest.mark.parametrize(
    ("change", "status", "told"),
    [
        ({}, 0, "is met"),
        (
            {"case_hash": "new", "best": 80},
            1,
            "different records, or changed (busy_bank): `diagbench regrade`",
        ),
        ({"version": 2}, 1, "different cost versions (busy_bank)"),
    ],
)
def test_scores_against_different_records_are_never_gated_silently(case, gate, change, status, told):
    found, text = gate([*records("P"), tuned(case, 100)], [*records("P"), tuned(case, 100, **change)])
    assert found == status and told in text


def test_tuning_that_the_baseline_lacks_is_left_out_but_for_its_damage(case, gate):
    status, text = gate(records("P"), [*records("P"), tuned(case, 100, repair=HARM)])
    assert status == 1 and "left out, only in B: busy_bank" in text
    assert text.endswith("in tuning has new damage in busy_bank")
