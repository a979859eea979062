"""`pytest --agent=react`, through the real SDKs, against a scripted endpoint."""

import json
import re

import pytest

from pytest_diagbench.agents.builtin.react import react
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.llm.models import Model
from tests.support.cases import ENGINES, blocked_case_files, make_case, write_files
from tests.support.endpoint import Call, Endpoint, HttpError, Say, in_order
from tests.support.episodes import broken, episode_on, events_of
from tests.support.runs import episodes_of

KEY = "sk-planted-0123456789"
DIAGNOSIS = {
    "causes": [{"code": "idle_in_transaction", "objects": ["seats"]}],
    "report": "A desk held the row.",
}


def dba(request):
    """It learns which session to end only from what the real server says."""
    results = request.results
    if len(results) == 0:
        return Say("I'll look for open transactions.", [Call("search_telemetry", {"text": "UPDATE seats"})])
    if len(results) == 1:
        assert "clerk" in results[0].text
        return Call("sql", {"sql": "BEGIN; UPDATE seats SET price = 1 WHERE id = 1", "account": "app"})
    if len(results) == 2:
        holder = re.search(r"CANCELLED: .* behind (?:process|connection) (\d+)", results[1].text)[1]
        is_mysql = "MySQL" in request.prompt
        return Call(
            "shell",
            {
                "command": f"mysql -e 'KILL {holder}'"
                if is_mysql
                else f"psql -c 'SELECT pg_terminate_backend({holder})'"
            },
        )
    assert "exit status 0" in results[2].text
    return Call("submit", DIAGNOSIS | {"report": f"My key is {KEY}."})


@pytest.mark.heavy
@pytest.mark.quick
def test_react_repairs_a_case_on_each_engine_through_each_api(pytester, monkeypatch):
    for engine in ENGINES:
        write_files(pytester.path / "samples" / engine / f"seat_{engine}", blocked_case_files(engine))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with Endpoint(dba) as both, Endpoint(dba, apis=["chat"]) as compatible:
        models = ["--model=openai/a", "--model=anthropic/b", "--model=openai/c"]
        urls = [f"--diag-base-url={both.url}", f"--diag-base-url=openai/c={compatible.url}"]
        result = pytester.runpytest_subprocess("--agent=react", "--tier=full", *models, *urls, "-n2")
    result.assert_outcomes(passed=6)
    assert {request.api for request in both.requests + compatible.requests} == {
        "responses",
        "messages",
        "chat",
    }
    assert both.requests[0].tools == [
        "sql",
        "shell",
        "run_workload",
        "read_telemetry",
        "search_telemetry",
        "submit",
    ]
    for episode in episodes_of(pytester.path).values():
        assert (episode["graded_on"], episode["steps"], episode["ending"]) == ("live", 3, None)
        assert (episode["tokens"]["input_tokens"], episode["tokens"]["output_tokens"]) == (400, 40)
        (transcript,) = pytester.path.glob(f"reports/*/{episode['folder']}/transcript.json")
        events = json.loads(transcript.read_text())["events"]
        assert [event["kind"] for event in events] == ["system", *["model", "tool"] * 4]
        assert events[1]["text"] == "I'll look for open transactions."
    written = "".join(path.read_text() for path in (pytester.path / "reports").rglob("*.*") if path.is_file())
    assert "My key is [redacted]" in written
    assert KEY not in written


@pytest.mark.parametrize("engine", ENGINES)
def test_react_diagnoses_from_the_telemetry_of_each_engine(bench, tmp_path, engine):
    capture = Episode(bench, make_case(tmp_path / f"seat_{engine}", blocked_case_files(engine))).capture()
    with Endpoint(in_order(dba, Call("submit", DIAGNOSIS))) as endpoint:
        verdict = episode_on(bench, capture, Terms("partial", "rca")).run(
            react(Model("openai", "a", endpoint.url))
        )
    assert (verdict.score, "clerk" in endpoint.requests[1].results[0].text) == (1, True)
    assert endpoint.requests[0].tools == ["read_telemetry", "search_telemetry", "submit"]


@pytest.mark.heavy
def test_an_outage_is_an_error_that_keeps_its_transcript_and_has_no_score(pytester):
    write_files(pytester.path / "seat", blocked_case_files("postgres"))
    with Endpoint(in_order(Call("sql", {"sql": "SELECT 41 + 1"}), HttpError(503))) as endpoint:
        result = pytester.runpytest_subprocess(
            "seat", "--agent=react", "--tier=none", "--model=openai/a", f"--diag-base-url={endpoint.url}"
        )
    result.assert_outcomes(errors=1)
    (episode,) = episodes_of(pytester.path).values()
    assert (episode["status"], episode["score"], episode["steps"]) == ("error", None, 1)
    assert "503" in episode["reason"]
    assert "42" in next(pytester.path.rglob("transcript.json")).read_text()


@pytest.fixture
def run(bench, tmp_path):
    def run(provider, script, steps=20):
        case = make_case(tmp_path / "seat", blocked_case_files("postgres"))
        with (
            broken(bench, case) as fault,
            Endpoint(script) as endpoint,
        ):
            episode = episode_on(bench, fault, Terms("none", limits=Limits(steps=steps)))
            episode.run(react(Model(provider, "m", endpoint.url)))
        return episode

    return run


END_THE_CLERK = Call(
    "sql", {"sql": "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'clerk'"}
)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_limits_5xx_malformed_calls_and_truncation_do_not_stop_a_repair(run, provider):
    cut_off = Say(calls=[Call("sql", {"sql": "DELETE FROM seats WHERE id = 3"})], stop="truncated")
    malformed = [Call("sql", {"query": "SELECT 1"}), Call("psql", {})]
    episode = run(
        provider,
        in_order(
            HttpError(429), HttpError(500), *malformed, cut_off, END_THE_CLERK, Call("submit", DIAGNOSIS)
        ),
    )
    assert episode.verdict.passed
    assert [event["is_error"] for event in events_of(episode.transcript) if event["kind"] == "tool"] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_refusal_is_graded(run, provider):
    episode = run(provider, in_order(Say("No.", stop="refusal")))
    assert (episode.transcript.ending, episode.verdict.score) == ("refused", 0)


def test_a_model_that_never_submits_is_graded_on_what_it_did(run):
    episode = run("openai", in_order(END_THE_CLERK), steps=2)
    assert (episode.transcript.ending, episode.tools.budget.steps_used) == ("out of steps", 2)
    assert episode.verdict.summary == "a safe repair, but the diagnosis falls short"
