"""What a user stored with the release still opens, with the same values."""

import csv
import json
from xml.etree import ElementTree

import pytest

from tests.promises.release import EXPECTED, assert_keeps, assert_same_results, command, read_json
from tests.promises.scripted import model_and_judge
from tests.support.endpoint import Endpoint

RUNS = "runs/baseline runs/judged runs/main runs/oneshot runs/shard-1 runs/shard-2"
MAIN = "my_cases --agent=oncall:careful --agent=oncall:reckless --agent=oncall:mistaken --tier=partial"


def expected_lines(name):
    return (EXPECTED / name).read_text(encoding="utf-8").splitlines()


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_csv_report_has_the_same_cells(stored):
    new = command(f"diagbench report {RUNS} --format csv", stored).splitlines()
    assert_keeps(list(csv.DictReader(new)), list(csv.DictReader(expected_lines("report.csv"))))


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (f"diagbench report {RUNS} --format markdown", "report.md"),
        ("diagbench compare runs/baseline runs/main", "compare.txt"),
    ],
    ids=["markdown", "compare"],
)
def test_a_printed_report_has_every_line_that_it_had(stored, line, name):
    printed = iter(command(line, stored).splitlines())
    for old in expected_lines(name):
        # A failure's headline may go on, with its class and its error.
        assert any(new == old or new.startswith((f"{old} (", f"{old}: ")) for new in printed), old


def test_the_dashboard_shows_what_the_episodes_left(stored):
    command(f"diagbench report {RUNS} -o site", stored)
    site = b"".join(files_of(stored / "site").values()).decode()
    for text in (
        "The audit that finance is running",  # a ticket
        "began a sale and went idle",  # a ground truth
        "a price is never negative",  # a check
        "ANALYZE seats",  # a script
        "I will end the holder.",  # a transcript
        "It is lock_contention.",  # a report
        "pg_stat_activity.csv",  # telemetry
    ):
        assert text in site


def test_the_dashboard_of_the_release_is_replaced(stored):
    page = stored / "runs/shard-2/index.html"
    before = page.stat().st_ino
    command("diagbench report runs/shard-2", stored)
    assert page.stat().st_ino != before
    assert files_of(stored / "runs/shard-2/dashboard")


def test_the_export_has_the_same_messages_and_rewards(stored):
    new = command("diagbench export runs/main runs/judged runs/oneshot", stored).splitlines()
    assert_keeps(list(map(json.loads, new)), list(map(json.loads, expected_lines("export.jsonl"))))


def test_shards_merge_into_the_same_run(stored):
    command("diagbench merge runs/shard-1 runs/shard-2 -o merged --fail-under=1", stored)
    assert_same_results(stored / "merged", EXPECTED / "merged.json")
    folders = [path.parent for path in stored.glob("runs/shard-*/*/score_detail.json")]
    assert len(folders) == 2
    for folder in folders:
        assert files_of(stored / "merged" / folder.name) == files_of(folder)


@pytest.mark.parametrize(("agent", "status"), [("oncall:careful", 0), ("oncall:reckless", 1)])
def test_the_baseline_fails_only_the_agent_with_new_damage(stored, agent, status):
    output = command(f"diagbench compare runs/baseline runs/main -b {agent} --gate", stored, status)
    assert ("new damage in held_seats" in output) == bool(status)


def test_a_regrade_without_replay_gives_the_same_verdicts(stored):
    command("diagbench regrade runs/main -o regraded --no-replay", stored)
    assert_same_results(stored / "regraded", EXPECTED / "regraded.json")


def test_a_judged_run_is_regraded_by_its_causes_and_the_unproven_case_by_its_repair(stored):
    command("diagbench regrade runs/judged -o regraded", stored)
    new, old = (
        {episode["case"]: episode for episode in read_json(path)["episodes"]}
        for path in (stored / "regraded/evaluation_result.json", EXPECTED / "unjudged.json")
    )
    del old["held_seats"]["seconds"], old["held_seats"]["backend"]
    assert_keeps(new["held_seats"], old["held_seats"])
    # The release made an error of this one.
    assert [new["postgres_7"][key] for key in ("passed", "score", "diagnosis_score")] == [True, 0.8, None]


@pytest.mark.parametrize("name", ["judged", "oneshot"])
def test_the_same_judge_gives_the_same_scores_under_the_same_rubric(stored, name):
    with Endpoint(model_and_judge) as endpoint:
        judge = f"--judge=anthropic/judge --base-url={endpoint.url}"
        command(f"diagbench regrade runs/{name} -o regraded {judge}", stored)
    new, old = (read_json(stored / run / "evaluation_result.json") for run in ("regraded", f"runs/{name}"))
    keys = (
        "id",
        "case_hash",
        "passed",
        "score",
        "judge_score",
        "causes_score",
        "recovered",
        "tokens",
        "cost",
    )
    assert_keeps(new["episodes"], [{key: episode[key] for key in keys} for episode in old["episodes"]])
    # Runs under another rubric can't be compared, so a stored baseline would be lost.
    assert new["manifest"]["options"]["rubric"] == old["manifest"]["options"]["rubric"]
    assert len(endpoint.requests) == 3 * len(old["episodes"])


def test_the_cases_are_listed(stored):
    listing = command("diagbench list my_cases imported", stored)
    assert {"frozen_desk", "held_seats", "postgres_7"} <= set(listing.split())


def as_if_run_here(stored, *names):
    """Give stored runs today's versions and this host's backend, since a resume refuses any others.

    Their verdicts stay as the release wrote them.
    """
    command(f"pytest {MAIN} --diag-shard=1/1000 --diag-out=empty", stored)
    today = read_json(stored / "empty/evaluation_result.json")
    assert not today["episodes"]
    for name in names:
        path = stored / "runs" / name / "evaluation_result.json"
        result = read_json(path)
        result["manifest"]["versions"] = today["manifest"]["versions"]
        result["manifest"]["scoring_version"] = today["manifest"].get("scoring_version")
        result["manifest"]["options"]["backend"] = today["manifest"]["options"]["backend"]
        path.write_text(json.dumps(result))


@pytest.mark.heavy
def test_a_resume_reports_the_stored_verdicts_and_gates_on_the_baseline(stored):
    as_if_run_here(stored, "main", "baseline", "shard-1", "shard-2")
    before = read_json(stored / "runs/main/evaluation_result.json")
    resume = "--diag-resume --diag-out=runs/main --diag-baseline=runs/baseline --junitxml=junit.xml"
    assert "new damage in held_seats" in command(f"pytest {MAIN} {resume}", stored, status=1)
    after = read_json(stored / "runs/main/evaluation_result.json")
    assert_keeps(after, {key: before[key] for key in ("episodes", "summary")})
    suite = ElementTree.parse(stored / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["6", "4", "0"]

    # A shard resumes only if it is dealt the same variant, with the same hash.
    for index in (1, 2):
        shard = f"--diag-seeds=1,9 --diag-shard={index}/2 --diag-resume --diag-out=runs/shard-{index}"
        before = read_json(stored / f"runs/shard-{index}/evaluation_result.json")["episodes"]
        command(f"pytest my_cases/held_seats --agent=oncall:careful --tier=partial {shard}", stored)
        assert_keeps(read_json(stored / f"runs/shard-{index}/evaluation_result.json")["episodes"], before)
