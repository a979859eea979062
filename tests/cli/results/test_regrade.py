"""`diagbench regrade`, on one real run whose judge was down."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_diagbench.cli.main import main
from tests.support.cases import blocked_case_files, write_files
from tests.support.endpoint import Call, Endpoint, HttpError, in_order
from tests.support.judging import levels
from tests.support.runs import episodes_of, read_run

END_THE_CLERK = "SELECT pg_terminate_backend(pid, 2000) FROM pg_stat_activity WHERE usename = 'clerk'"
DIAGNOSIS = {
    "causes": [{"code": "idle_in_transaction", "objects": ["seats"]}],
    "report": "A desk held the row.",
}
SCRIPTED = DIAGNOSIS | {"script": f'psql -c "{END_THE_CLERK}"'}
MOVES = {
    "live": [Call("sql", {"sql": END_THE_CLERK}), Call("submit", DIAGNOSIS)],
    "script": [Call("submit", SCRIPTED)],
    "vandal": [Call("sql", {"sql": "DELETE FROM seats WHERE id = 3"}), Call("submit", SCRIPTED)],
    "outage": [HttpError(400)],
}


def script(request):
    if request.model == "judge":
        return "I can't say."
    if "sql" not in request.tools and request.model != "outage":
        return Call("submit", DIAGNOSIS)
    return MOVES[request.model][len(request.results)]


@pytest.fixture(scope="module")
def original(tmp_path_factory, bench):
    root = tmp_path_factory.mktemp("original")
    write_files(root / "cases" / "seat", blocked_case_files("postgres"))
    write_files(root / "cases" / "why", blocked_case_files("postgres", task="rca"))
    env = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
    with Endpoint(script) as endpoint:
        options = ["--agent=react", "--tier=partial", "--diag-judge=openai/judge", "--diag-out=run"]
        options += [f"--diag-base-url={endpoint.url}", *(f"--model=openai/{name}" for name in MOVES)]
        subprocess.run([sys.executable, "-m", "pytest", "cases", *options], cwd=root, env=env, check=False)
    return root


@pytest.fixture(autouse=True)
def _in_a_copy(original, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(original, tmp_path / "copy"))


def regrade(*options, run="run", out="new"):
    """The episodes, by case and model."""
    assert main(["regrade", run, "-o", out, *options]) == 1  # The outages stay errors.
    return {f"{e['case']} {e['model'].removeprefix('openai/')}": e for e in episodes_of(Path(out)).values()}


def scores(episodes):
    return {name: episode["score"] for name, episode in episodes.items() if "outage" not in name}


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def change_case(name, files):
    write_files(Path("cases") / name, files)


@pytest.fixture
def _sandbox(bench):
    if not bench.backend.isolated:
        pytest.skip("a stored script is replayed only in a sandbox")


AS_RUN = {
    "seat live": 0.86,
    "seat script": 0.86,
    "seat vandal": 0,
    "why live": 1,
    "why script": 1,
    "why vandal": 1,
}


def test_a_script_that_was_redacted_keeps_its_result_and_is_not_replayed(monkeypatch):
    monkeypatch.setenv("CLERK_TOKEN", "pg_terminate_backend")
    regrade("--no-replay", out="redacted")
    scripts = [path.read_text() for path in Path("redacted").glob("seat*/solution_script.sh")]
    assert len(scripts) == 2 and all("SELECT [redacted](pid" in script for script in scripts)
    assert scores(regrade(run="redacted")) == AS_RUN


@pytest.mark.usefixtures("_sandbox")
def test_what_a_judge_failed_on_is_graded_with_scripts_replayed_and_live_damage_carried_over(capsys):
    before = contents("run")
    assert {episode["status"] for episode in episodes_of(Path("run")).values()} == {"error"}
    assert read_run(Path("run"))["summary"]["damaged"] == 1
    episodes = regrade("-j2")
    assert scores(episodes) == AS_RUN
    assert "on the live server" in episodes["seat vandal"]["damage"][0]["detail"]
    assert (episodes["seat outage"]["status"], episodes["seat outage"]["score"]) == ("error", None)
    assert (episodes["seat live"]["tokens"]["input_tokens"], episodes["seat live"]["judge_tokens"]) == (
        200,
        {},
    )
    for name, carried in (("seat live", True), ("seat script", False)):
        assert (
            "carried over" in Path("new", episodes[name]["folder"], "score_detail.json").read_text()
        ) is carried
    old, new = (read_run(Path(name))["manifest"] for name in ("run", "new"))
    assert (new["regraded_from"], new["options"]["judge"], new["options"]["rubric"]) == (
        old["run"],
        None,
        None,
    )
    assert not list(Path("new").rglob("judge_transcript.json"))
    assert contents("run") == before
    assert "error -> 0.86" in capsys.readouterr().out


def test_a_judge_can_be_added_and_taken_away_again_with_no_server(monkeypatch, tmp_path):
    monkeypatch.setenv("DIAGBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("JUDGE_API_KEY", "sk-judge-0123456789")
    with Endpoint(in_order(levels(2, 2, 2, 2).replace("it is", "sk-judge-0123456789"))) as judge:
        episodes = regrade(
            "--no-replay", "--judge=anthropic/j", f"--base-url={judge.url}", "--min-score=0.75"
        )
    assert [episodes[name]["score"] for name in ("seat live", "why live")] == [0.71, 0.5]
    assert (episodes["seat live"]["passed"], episodes["seat live"]["causes_score"]) == (False, 1)
    assert all("clerk" in request.prompt for request in judge.requests)
    assert any("DELETE FROM seats" in request.prompt for request in judge.requests)
    assert read_run(Path("new"))["manifest"]["options"]["judge"] == "anthropic/j"
    assert b"sk-judge" not in b"".join(contents("new").values())
    again = regrade("--no-replay", run="new", out="newer")
    assert (scores(again), again["why live"]["judge_score"]) == (AS_RUN, None)
    assert [path.name for path in (tmp_path / "cache").iterdir()] == [".diagbench"]  # Its own notes.


def test_a_corrected_ground_truth_is_used():
    change_case("why", {"ground_truth.yaml": {"summary": "Other.", "causes": [{"code": "deadlock"}]}})
    episodes = regrade("--no-replay")
    assert episodes["why live"]["score"] == 0
    assert read_run(Path("new"))["manifest"]["cases"]["why"] == episodes["why live"]["case_hash"]


def test_an_answer_to_another_problem_is_refused_by_name_until_the_case_is_as_it_was():
    shutil.copytree("cases", ".as_it_was")
    change_case("why", blocked_case_files("postgres", task="rca", ticket="Another complaint."))
    episodes = regrade("--no-replay")
    assert (episodes["why live"]["score"], episodes["seat live"]["score"]) == (None, 0.86)
    assert episodes["why live"]["reason"].startswith("why is not the problem that the agent was given")
    assert scores(regrade("--no-replay", "--cases=.as_it_was", run="new", out="newer")) == AS_RUN


@pytest.mark.usefixtures("_sandbox")
def test_under_new_rules_a_script_is_replayed_and_a_live_repair_is_refused():
    change_case("seat", blocked_case_files("postgres", keep={"sessions": ["desk"]}))
    assert "Replay it" in regrade("--no-replay", out="kept")["seat script"]["reason"]
    episodes = regrade()
    assert episodes["seat script"]["reason"].startswith("recovered, but caused damage: ")
    assert "earlier rules" in Path("new", episodes["seat script"]["folder"], "score_detail.json").read_text()
    assert episodes["seat live"]["status"] == "error"
    assert episodes["seat live"]["reason"].startswith("seat now holds a repair to other rules")


def test_a_lost_or_damaged_file_is_an_error_and_not_an_empty_submission():
    next(Path("run").glob("why*live*/diagnosis_report.md")).unlink()
    next(Path("run").glob("why*script*/diagnosis.json")).write_text("{")
    detail = next(Path("run").glob("why*vandal*/score_detail.json"))
    stored = json.loads(detail.read_text())
    detail.write_text(
        json.dumps(
            stored | {"grounds": None, "episode": stored["episode"] | {"status": "scored", "score": 1}}
        )
    )
    episodes = regrade("--no-replay")
    for name, reason in (
        ("live", "lost diagnosis_report.md"),
        ("script", "is damaged"),
        ("vandal", "no submission"),
    ):
        assert episodes[f"why {name}"]["score"] is None
        assert reason in episodes[f"why {name}"]["reason"]


def test_the_new_folder_is_beside_the_old_one_by_default():
    main(["regrade", "run", "--no-replay"])
    (folder,) = Path().glob("run-regraded-*")
    assert read_run(folder)["summary"]["scored"] == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cases", "holds no evaluation_result.json"),
        ("run -o run", "inside the run"),
        ("run -o run/again", "inside the run"),
        ("run -o cases", "not an empty folder"),
        ("run --cases cases/seat", "can't find the cases why"),
        ("run --min-score 7", "from 0 to 1"),
        ("run -j 0", "1 or more"),
        ("run --base-url http://127.0.0.1:1", "name the judge"),
        ("run --judge openai/j", "needs a key"),
    ],
)
def test_a_bad_command_writes_nothing(capsys, arguments, message):
    before = contents(".")
    assert main(["regrade", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert contents(".") == before


def test_a_merged_run_that_is_regraded_and_merged_again_says_how_it_is_graded_now(capsys):
    main(["merge", "run", "-o", "merged"])
    assert "diagnosis out of 10" in capsys.readouterr().out
    regrade("--no-replay", run="merged")
    main(["merge", "new", "-o", "again"])
    assert read_run(Path("again"))["manifest"]["options"]["judge"] is None
    assert main(["merge", "run", "new", "-o", "pooled"]) == 2
    assert "option judge differs" in capsys.readouterr().err


@pytest.mark.parametrize("manifest", [{"finished": None}, {"planned": 9}, {"held_back": 1}])
def test_an_unfinished_run_is_still_unfinished_once_regraded(manifest, capsys):
    run = read_run(Path("run"))
    run["episodes"] = [episode for episode in run["episodes"] if "outage" not in episode["model"]]
    run["manifest"] |= {"planned": None} | manifest
    Path("run/evaluation_result.json").write_text(json.dumps(run))
    assert None not in scores(regrade("--no-replay")).values()
    assert "INCOMPLETE: run is unfinished" in capsys.readouterr().out
    assert main(["compare", "new", "new", "--gate"]) == 1
