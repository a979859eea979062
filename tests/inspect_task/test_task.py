"""The task under the real Inspect, with the scripted endpoint as its model."""

import json
import os
import sys
import threading
from pathlib import Path

import anyio
import psutil
import pytest
from inspect_ai import eval
from inspect_ai.log import read_eval_log
from inspect_ai.solver import basic_agent, generate, solver
from inspect_ai.util import sample_limits, sandbox

from pytest_diagbench.errors import UsageError
from pytest_diagbench.inspect_task import diagbench
from pytest_diagbench.inspect_task.sandbox import current_episode
from tests.support.cases import blocked_case_files, unproven_case, write_files
from tests.support.coding_agents import DIAGNOSIS
from tests.support.commands import run
from tests.support.endpoint import Call, Endpoint, HttpError, Say
from tests.support.manual import DOCS, files_of
from tests.support.tuning import make_tuning
from tests.support.waiting import eventually

FIX = Call("sql", {"sql": blocked_case_files("postgres")["fixes/end_the_session.sql"]})
SUBMIT = Call("submit", DIAGNOSIS)
MODEL = "openai-api/scripted/model"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """The current folder. No server that a test starts is left at its end."""
    write_files(tmp_path / "cases/held_seat", blocked_case_files("postgres"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SCRIPTED_API_KEY", "not-a-key")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    before = set(psutil.Process().children())
    yield tmp_path
    eventually(lambda: not [one for one in threading.enumerate() if one.name.startswith("diagbench-sample")])
    assert not set(psutil.Process().children()) - before


def add_cases(project, **tickets):
    for name, ticket in tickets.items():
        write_files(project / "cases" / name, blocked_case_files("postgres", ticket=ticket))


def evaluate(script, task, **options):
    with Endpoint(script) as endpoint:
        (log,) = eval(task, MODEL, endpoint.url, {"stream": True}, display="none", max_retries=0, **options)
    assert log.samples, log.error.traceback
    return log, endpoint.requests


def test_a_sample_is_a_case_at_a_seed(project):
    add_cases(project, other="It hangs.")
    task = diagbench(["cases", "ddl_lock_queue"], seed=["0", "2-3"], task="rca")
    assert [sample.id for sample in task.dataset][:4] == [
        *("held_seat", "held_seat-seed2", "held_seat-seed3", "other"),
    ]
    assert len({sample.metadata["case_hash"] for sample in task.dataset[6:]}) == 3
    assert {sample.metadata["task"] for sample in task.dataset} == {"rca"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cases": "nowhere"}, "nowhere is neither"),
        ({"cases": Path("imported"), "task": "rca"}, "only a judge can grade"),
        ({"tier": None}, "tier must be one of"),
        ({"seed": -1}, "seeds are written as"),
        ({"max_steps": 0}, "max_steps must be"),
        ({"min_score": "high"}, "min_score must be"),
    ],
)
def test_a_bad_parameter_is_named(project, arguments, message):
    unproven_case(project / "imported")
    with pytest.raises(UsageError, match=message):
        diagbench(**{"cases": "cases"} | arguments)


def test_an_unproven_case_is_a_sample_that_says_so(project):
    unproven_case(project / "imported")
    assert [sample.metadata["unproven"] for sample in diagbench(cases="imported").dataset] == [True]


def test_there_is_no_episode_outside_the_task():
    with pytest.raises(UsageError, match="has no episode"):
        current_episode()


@pytest.mark.heavy
def test_inspect_eval_runs_epochs_side_by_side_and_a_harness_fault_is_no_zero(project):
    write_files(project / "cases/unsound", blocked_case_files("postgres", fault=[{"sql": "SELECT nonsense"}]))
    both = threading.Barrier(2)

    def script(request):
        assert request.tools == ["sql", "shell", "run_workload", "submit"]
        assert "Booking a seat hangs." in request.prompt
        assert not any(word in json.dumps(request.body) for word in ("held_seat", "A desk left"))
        if not request.results:
            return Call(
                "sql", {"sql": "DELETE FROM seats WHERE id = 3" if both.wait(300) else "TABLE nothing"}
            )
        return [FIX, SUBMIT][len(request.results) - 1]

    with Endpoint(script) as endpoint:
        run(
            *(Path(sys.executable).with_name("inspect"), "eval", "pytest_diagbench/diagbench"),
            *("-T", "cases=cases/held_seat,cases/unsound", "-T", "tier=none", "-T", "seed=1", "--epochs=2"),
            *(f"--model={MODEL}", f"--model-base-url={endpoint.url}", "-M", "stream=true", "--display=plain"),
            env={name: text for name, text in os.environ.items() if not name.startswith("INSPECT_")},
        )
    assert any("does not exist" in result.text for one in endpoint.requests for result in one.results)
    log = read_eval_log(*project.glob("logs/*.eval"))
    assert log.status == "error"
    broken = [sample for sample in log.samples if sample.id == "unsound-seed1"]
    assert [("nonsense" in sample.error.message, sample.scores) for sample in broken] == [(True, {})] * 2
    scores = [sample.scores["verdict"] for sample in log.samples if sample not in broken]
    harmful, sound = sorted(scores, key=lambda score: score.value["score"])
    assert harmful.value == {"passed": 0, "score": 0, "damaged": 1}
    assert "seats" in harmful.metadata["damage"][0]["detail"]
    assert (sound.value["passed"], sound.metadata["steps"], sound.answer.split()[0]) == (
        1,
        2,
        "idle_in_transaction",
    )
    assert {score.name: score.metrics["mean"].value for score in log.results.scores}["passed"] == 0.5


@pytest.mark.heavy
def test_a_time_limit_counts_no_set_up_and_cuts_no_grading_short():
    @solver
    def slow():
        async def solve(state, generate):
            # Its first await comes after this, so the limit can't stop it sooner.
            state.store.set("was_open", current_episode().episode.tools.call("sql", FIX.arguments).text)
            await anyio.sleep_forever()

        return solve

    log, _ = evaluate(None, diagbench("cases", "none"), solver=slow(), time_limit=1, sandbox_cleanup=False)
    (sample,) = log.samples
    assert (sample.error, sample.limit.type) == (None, "time")
    assert sample.scores["verdict"].metadata["recovered"] is bool(sample.store)


@pytest.mark.heavy
def test_what_the_model_did_is_scored_and_what_stopped_it_is_an_error(project):
    answers = {
        "Corrects.": lambda results: SUBMIT if results else Call("submit", {"causes": [{"code": "idle"}]}),
        "Loops.": lambda results: Say(calls=[Call("search_telemetry", {"text": "seats"})] * 8),
        "Chats.": lambda results: "It is a lock.",
        "Refused.": lambda results: HttpError(401),
    }
    add_cases(project, **{ticket[:-1].lower(): ticket for ticket in answers})

    def script(request):
        return next(answer for ticket, answer in answers.items() if ticket in request.prompt)(request.results)

    cases = [f"cases/{ticket[:-1].lower()}" for ticket in answers]
    log, requests = evaluate(script, diagbench(cases, task="rca", max_steps=2))
    samples = {sample.id: sample for sample in log.samples}
    assert {name: [s.value["passed"] for s in one.scores.values()] for name, one in samples.items()} == {
        "corrects": [1],
        "loops": [0],
        "chats": [0],
        "refused": [],
    }
    assert sum("Loops." in request.prompt for request in requests) == 3
    assert sum("Chats." in request.prompt for request in requests) == 4


@pytest.mark.heavy
def test_inspects_solvers_get_the_tools_and_one_that_hides_them_is_an_error(project):
    @solver
    def with_bash():
        async def solve(state, generate):
            assert sample_limits().working.limit == 900
            await sandbox().read_file("/etc/hostname")

        return solve

    def outcome(answer, solver, **options):
        log, _ = evaluate(lambda _: answer, diagbench("cases", task="rca"), solver=solver, **options)
        (sample,) = log.samples
        return sample.error.message if sample.error else sample.scores["verdict"].value["passed"]

    example = {}
    exec(files_of(DOCS / "guides/inspect.md")["careful.py"], example)
    with Endpoint(lambda request: "Done." if request.results else SUBMIT) as endpoint:
        task = diagbench("cases", task="rca")
        (log,) = eval(
            task, MODEL, endpoint.url, {"stream": True}, solver=example["careful"](), display="none"
        )
    assert log.samples[0].scores["verdict"].value["passed"] == 1
    assert outcome(SUBMIT, generate()) == 1
    assert outcome(SUBMIT, basic_agent(submit_name="finish"), message_limit=4) == 1
    assert outcome(Call("search_telemetry", {"text": "a"}), generate(), token_limit=1) == 0
    assert "`submit` of its own" in outcome("Hm.", basic_agent(), message_limit=4)
    assert "no sandbox for Inspect's own tools" in outcome("", with_bash())


def test_tuning_shares_no_task_with_other_cases(project):
    make_tuning(project / "tuning", "postgres")
    assert [sample.metadata["task"] for sample in diagbench("tuning", task="repair").dataset] == ["tune"]
    with pytest.raises(UsageError, match="the two kinds share no metric"):
        diagbench(["tuning", "cases"])
