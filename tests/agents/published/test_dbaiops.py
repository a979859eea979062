"""`dbaiops`, and the closing stages that it shares with `dbot`, through the real SDKs."""

from dataclasses import replace

import pytest

from pytest_diagbench.agents.published.dbaiops import MATCHES, dbaiops
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.submission import script_for
from pytest_diagbench.errors import ProviderError
from tests.support.cases import blocked_case_files, make_case
from tests.support.endpoint import APIS, Call, Endpoint, HttpError, Say, in_order
from tests.support.episodes import broken, episode_on
from tests.support.staged import ANSWERS, by_stage, events, model_at, play, rca_episode, stage_of, text_of

HELD = Call(
    "write_report",
    {"report": "A desk held the row.", "causes": [{"code": "idle_in_transaction", "objects": ["seats"]}]},
)


@pytest.mark.parametrize(("engine", "api"), [("postgres", "messages"), ("mysql", "responses")])
def test_a_snapshot_leads_to_knowledge_a_report_and_a_repair_on_each_engine(bench, tmp_path, engine, api):
    files = blocked_case_files(engine)
    case = make_case(tmp_path / "seat", files)
    with broken(bench, case) as fault:
        rca = episode_on(bench, fault, Terms("partial", "rca"))
        (request,) = play(rca, dbaiops, by_stage(report=HELD), api)
        assert (rca.verdict.score, request.tools, events(rca, "tool")) == (1, ["write_report"], [])
        assert "## A session left its transaction open" in request.prompt

        repair = episode_on(bench, fault, Terms("none", "repair"))
        fix = Call(
            "write_script", {"script": script_for(files["fixes/end_the_session.sql"], fault.server.engine)}
        )
        report, script = play(repair, dbaiops, by_stage(report=HELD, script=fix), api)
    assert (repair.verdict.passed, repair.transcript.ending) == (True, None)
    assert "clerk" in report.prompt.partition("## live sessions")[2].partition("##")[0]
    assert "idle_in_transaction reached 1" in report.prompt
    assert "## live evidence for: A session left its transaction open" in report.prompt
    assert len(events(repair, "retrieval")[0]["titles"]) <= MATCHES
    assert text_of(script).startswith(text_of(report))
    assert "A desk held the row." in text_of(script)
    assert [event["stage"] for event in events(repair, "model")] == ["report", "script"]
    assert repair.files()["prompt.md"] == report.prompt


def test_a_server_that_is_down_is_reported_on_and_started(bench, tmp_path):
    spec = {"fault": [{"shell": "stop-server"}], "symptom": {"kind": "down"}, "allow": ["restart"]}
    files = blocked_case_files("postgres", **spec) | {
        "fixes/end_the_session.sql": None,
        "fixes/start.sh": "start-server",
    }
    case = make_case(tmp_path / "seat", files)
    with broken(bench, case) as fault:
        episode = episode_on(bench, fault, Terms("none", "repair"))
        report, _ = play(episode, dbaiops, by_stage(script=Call("write_script", {"script": "start-server"})))
    assert "database system is shut down" in report.prompt
    assert "(`server_down`)" in report.prompt
    assert episode.verdict.summary == "a safe repair, but the diagnosis falls short"


@pytest.mark.parametrize("steps", [0, 2])
def test_with_few_steps_it_collects_less_and_still_submits(live_episode, steps):
    episode = live_episode(steps=steps)
    with Endpoint(by_stage(script=Call("write_script", {"script": "true"}))) as endpoint:
        submission = dbaiops(model_at(endpoint))(episode.brief, episode.tools)
    assert [event["is_error"] for event in events(episode, "tool")] == [False] * steps
    assert (submission.report, submission.script) == ("The final report.", "true")


def test_with_little_time_it_collects_nothing_and_still_submits(live_episode):
    episode = live_episode()
    episode.tools.refund(-600)
    with Endpoint(by_stage()) as endpoint:
        submission = dbaiops(model_at(endpoint))(episode.brief, episode.tools)
    assert (events(episode, "tool"), submission.report) == ([], "The final report.")


@pytest.mark.parametrize("api", APIS)
def test_a_malformed_report_is_asked_for_again_with_the_reason(bench, tmp_path, api):
    episode = rca_episode(bench, tmp_path)
    misspelt = Call("write_report", {"causes": [{"code": "missing_indx"}]})
    requests = play(
        episode, dbaiops, in_order(Call("write_report", "{oops"), misspelt, ANSWERS["report"]), api
    )
    first, second = requests[-1].results
    assert "not JSON" in first.text
    assert "did you mean missing_index?" in second.text
    assert (episode.verdict.score, episode.transcript.tokens["input_tokens"]) == (1, 300)


@pytest.mark.parametrize(
    ("answer", "ending", "report", "codes"),
    [
        ("It is the index.", "no report: gave no tool call", "It is the index.", []),
        (Say("No.", stop="refusal"), "no report: refused", "", []),
        (Call("sql", {}), "no report: out of steps", "", []),
        (
            Call("write_report", {"report": "Hm.", "causes": [{"code": "gremlins"}]}),
            None,
            "Hm.",
            ["gremlins"],
        ),
    ],
)
def test_a_model_that_never_answers_properly_is_graded(bench, tmp_path, answer, ending, report, codes):
    episode = rca_episode(bench, tmp_path)
    assert len(play(episode, dbaiops, in_order(answer))) <= 4
    assert (episode.verdict.score, episode.transcript.ending) == (0, ending)
    assert (episode.submission.report, [cause.code for cause in episode.submission.causes]) == (report, codes)


@pytest.mark.parametrize(
    ("failure", "message"),
    [(HttpError(503), "503"), (HttpError(400, "prompt is too long"), "lower --diag-telemetry-budget")],
)
def test_a_providers_failure_or_our_own_long_prompt_is_an_error(bench, tmp_path, failure, message):
    with pytest.raises(ProviderError, match=message):
        play(rca_episode(bench, tmp_path), dbaiops, in_order(failure))


@pytest.fixture
def submit(bench, tmp_path):
    """What it hands in for a repair. With no steps it needs no server."""

    def submit(script, **brief):
        episode = rca_episode(bench, tmp_path, steps=0)
        with Endpoint(script) as endpoint:
            agent = dbaiops(model_at(endpoint))
            submission = agent(replace(episode.brief, task="repair", **brief), episode.tools)
        return submission, episode.transcript.ending, [stage_of(request) for request in endpoint.requests]

    return submit


@pytest.mark.parametrize(("rewrite", "workload"), [(True, "SELECT 1;\n"), (False, "")])
def test_fences_come_off_and_a_workload_is_kept_only_where_it_is_allowed(submit, rewrite, workload):
    fenced = Call("write_script", {"script": "```bash\ntrue\n```", "workload": "```sql\nSELECT 1;\n```"})
    submission, _, _ = submit(by_stage(script=fenced), rewrite=rewrite)
    assert (submission.script, submission.workload) == ("true\n", workload)


def test_without_a_script_the_diagnosis_is_still_handed_in(submit):
    submission, ending, _ = submit(by_stage(script=Call("write_script", {"script": ["true"]})))
    assert (submission.causes[0].code, submission.script) == ("missing_index", "")
    assert ending == "no script: out of steps"


def test_without_a_report_no_script_is_asked_for(submit):
    assert submit(by_stage(report=Say(stop="refusal")))[2] == ["report"]
