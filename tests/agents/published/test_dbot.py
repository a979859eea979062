"""`dbot`, through the real SDKs, against a scripted endpoint."""

import json
import re

import pytest

from pytest_diagbench.agents.published.dbot.method import dbot
from pytest_diagbench.agents.published.dbot.search import DEPTH
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.submission import script_for
from pytest_diagbench.errors import ProviderError, UsageError
from tests.support.cases import make_case, slow_case_files
from tests.support.endpoint import APIS, Call, Endpoint, HttpError, Say, in_order
from tests.support.episodes import broken, episode_on
from tests.support.staged import (
    ANSWERS,
    CAUSES,
    after,
    at,
    by_stage,
    events,
    expert_of,
    model_at,
    play,
    rca_episode,
    stage_of,
    text_of,
)

TWO = Call("assign", {"experts": ["index", "cpu"]})
THREE = Call("assign", {"experts": ["index", "cpu", "io"]})


def finding(report):
    return Call("conclude", {"report": report, "causes": CAUSES})


def passing_on(tool):
    """It knows the repair only from the request, so each stage must have been given the one before."""

    def script(request):
        said = "\n".join([text_of(request), *(result.text for result in request.results)])
        advice = re.findall(r"Candidate: .*", said)[-1]
        return Call(tool, {"report": advice, "causes": CAUSES})

    return script


@pytest.mark.parametrize(("engine", "api"), [("postgres", "responses"), ("mysql", "messages")])
def test_advice_from_a_real_plan_becomes_a_diagnosis_and_a_repair_on_each_engine(
    bench, tmp_path, engine, api
):
    case = make_case(tmp_path / "parcels", slow_case_files(engine))

    def write_script(request):
        sql = re.search(r"Candidate: (.*)", text_of(request).partition("# The report")[2])[1]
        return Call("write_script", {"script": script_for(sql, fault.server.engine)})

    calls = [
        Call("query", {"sql": "DELETE FROM parcels"}),
        *map(Call, ["detect_anomalies", "try_workload", "advise_indexes"]),
    ]
    script = by_stage(
        investigate=after(*calls, then=passing_on("conclude")),
        report=passing_on("write_report"),
        script=write_script,
    )
    with broken(bench, case) as fault:
        rca = episode_on(bench, fault, Terms("full", "rca"))
        offered = play(rca, dbot, script, api)[0].tools
        assert (rca.verdict.score, events(rca, "tool")) == (1, [])
        assert {"query", "try_workload", "inspect_host", "write_script"}.isdisjoint(offered)
        assert re.search(r"parcels.*\(customer\)", rca.submission.report)

        repair = episode_on(bench, fault, Terms("none", "repair"))
        requests = play(repair, dbot, script, api)
    assert (repair.verdict.passed, repair.transcript.ending) == (True, None)
    assert "helpdesk" in requests[0].prompt
    # The sessions, the metrics, the workload and the plans. The second rollout's repeats are free.
    assert repair.tools.budget.steps_used == 4


@pytest.mark.parametrize("api", APIS)
def test_the_stages_feed_each_other_behind_one_prefix(bench, tmp_path, api):
    def investigate(request):
        attempt = "second" if "Reflection:" in text_of(request) else "first"
        return finding(f"The {attempt} finding on {expert_of(request)}.")

    def vote(request):
        first_is_first = re.search(r"# Finding 1\s+.*\s+The first", text_of(request))
        return Call("vote", {"choice": 1 if first_is_first else 2})

    script = by_stage(
        assign=TWO,
        investigate=investigate,
        vote=vote,
        review=lambda request: Call("review", {"advice": f"Doubts from {expert_of(request)}."}),
    )
    episode = rca_episode(bench, tmp_path)
    requests = play(episode, dbot, script, api)

    search = ["investigate", "reflect", "investigate", "vote", "vote"]
    assert [(event["stage"], event.get("expert")) for event in events(episode, "model")] == [
        ("assign", None),
        *((stage, expert) for expert in ("index", "cpu") for stage in search),
        ("review", "index"),
        ("review", "cpu"),
        ("report", None),
    ]
    assert episode.transcript.tokens["input_tokens"] == 100 * len(requests)
    assert "cpu_other_percent reached 97" in requests[0].prompt
    assert "The first finding on index." in text_of(at("reflect", requests)[0])
    assert "Reflection: Look again." in text_of(at("investigate", requests)[1])
    assert "The first finding on cpu." in text_of(at("review", requests)[0])
    report = text_of(requests[-1])
    assert all(text in report for text in ("first finding on index", "Doubts from index", "Doubts from cpu"))
    assert "second finding" not in report

    assert len({(request.system, json.dumps(request.body["tools"])) for request in requests}) == 1
    assert all(request.prompt.startswith(requests[0].prompt) for request in requests)
    if api == "messages":
        assert "cache_control" in requests[0].body["messages"][0]["content"][0]
        assert {request.prompt for request in requests} == {requests[0].prompt}


@pytest.mark.parametrize(("scores", "kept"), [([6, 9, 2], 2), ([7, 7, 7], 1), ([1, 4], 0)])
def test_the_second_rollout_branches_at_the_step_that_reflection_rates_best(bench, tmp_path, scores, kept):
    words = ["alpha", "beta", "gamma"]
    script = by_stage(
        investigate=after(*(Call("search_telemetry", {"text": word}) for word in words)),
        reflect=Call("reflect", {"lesson": "Go on.", "scores": scores}),
    )
    requests = at("investigate", play(rca_episode(bench, tmp_path), dbot, script))
    second = text_of([request for request in requests if not request.results][1])
    assert re.findall(r'## Step \d: search_telemetry {"text":"(\w+)"', second) == words[:kept]
    assert re.findall(r'went on with .*"(\w+)"}`', second) == [words[kept]]


def test_an_expert_has_only_its_own_knowledge_and_instruments(bench, tmp_path):
    calls = [
        Call("detect_anomalies"),
        Call("match_knowledge", {"symptoms": "Seq Scan, rows removed by filter"}),
    ]
    script = by_stage(assign=TWO, investigate=after(*calls, Call("advise_indexes")))
    requests = at("investigate", play(rca_episode(bench, tmp_path), dbot, script))
    seen = {expert_of(request): [result.text for result in request.results] for request in requests}
    assert ["`external_cpu_pressure`" in seen[name][0] for name in ("index", "cpu")] == [False, True]
    assert ["`missing_index`" in seen[name][1] for name in ("index", "cpu")] == [True, False]
    assert "no such plan was captured" in seen["index"][2]
    assert "you can now call only" in seen["cpu"][2]


@pytest.mark.parametrize(("steps", "spent"), [(0, []), (1, [1]), (7, [3, 2, 2])])
def test_greedy_experts_share_the_steps_and_a_report_is_still_submitted(bench, tmp_path, steps, spent):
    numbers = iter(range(1000))

    def greedy(request):
        if request.results and "call conclude now" in request.results[-1].text:
            return ANSWERS["investigate"]
        return Say(calls=[Call("search_telemetry", {"text": f"{expert_of(request)} {next(numbers)}"})] * 3)

    episode = rca_episode(bench, tmp_path, steps=steps)
    play(episode, dbot, by_stage(assign=THREE, investigate=greedy))
    users = [event["arguments"]["text"].split()[0] for event in events(episode, "tool")]
    assert [users.count(name) for name in dict.fromkeys(users)] == spent
    assert (episode.verdict.score, episode.transcript.ending) == (1, None)


def test_an_expert_that_never_concludes_is_stopped_and_its_evidence_reaches_the_report(bench, tmp_path):
    episode = rca_episode(bench, tmp_path)
    requests = play(episode, dbot, by_stage(investigate=Call("read_telemetry", {"file": "metrics.csv"})))
    assert len(at("investigate", requests)) == 2 * (DEPTH + 2)
    assert "No expert reached a finding" in text_of(requests[-1])
    assert "97" in text_of(requests[-1]).partition("# What the instruments showed")[2]
    assert episode.verdict.score == 1


@pytest.mark.parametrize(
    ("lost", "stages", "report", "ending"),
    [
        (650, ["report"], "The final report.", None),
        (900, [], "An expert's finding.", "no report: out of time"),
    ],
)
def test_as_time_runs_out_it_goes_to_the_report_or_submits_what_it_has(
    bench, tmp_path, lost, stages, report, ending
):
    episode = rca_episode(bench, tmp_path)

    def slow(request):
        episode.tools.refund(-lost)
        return ANSWERS["reflect"]

    requests = play(episode, dbot, by_stage(assign=TWO, reflect=slow))
    assert list(map(stage_of, requests)) == ["assign", "investigate", "reflect", *stages]
    assert (episode.submission.report, episode.transcript.ending) == (report, ending)
    assert episode.verdict.score == 1


def test_a_stage_with_little_time_does_not_take_a_pause_for_a_hung_provider(bench, tmp_path):
    episode = rca_episode(bench, tmp_path)
    episode.tools.refund(-500)
    requests = play(episode, dbot, by_stage())
    assert {float(request.headers["x-stainless-read-timeout"]) for request in requests} == {300}


def test_after_a_halt_no_request_is_made_and_nothing_is_graded(bench, tmp_path):
    episode = rca_episode(bench, tmp_path)
    episode.transcript.on_reply = lambda event: episode.tools.budget.halt(UsageError("the cap is reached"))
    with Endpoint(by_stage()) as endpoint, pytest.raises(UsageError, match="the cap"):
        episode.run(dbot(model_at(endpoint)))
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        ([" Query", "query", "plumber", "io", "disk", "memory"], ["query", "io", "disk"]),
        (["plumber"], ["cpu"]),
    ],
)
def test_at_most_three_known_experts_work_and_without_any_the_metrics_choose(bench, tmp_path, names, chosen):
    episode = rca_episode(bench, tmp_path)
    play(episode, dbot, by_stage(assign=Call("assign", {"experts": names}), investigate=Say(stop="refusal")))
    assert [event["expert"] for event in events(episode, "stage") if "expert" in event] == chosen


@pytest.mark.parametrize(
    ("stage", "answer"),
    [
        ("reflect", Call("reflect", {"scores": "high"})),
        ("vote", Call("vote", {"choice": 7})),
        ("review", Say("It seems", stop="truncated")),
        ("report", Call("write_report", "[")),
    ],
)
def test_a_stage_that_gets_only_malformed_replies_is_passed_over(bench, tmp_path, stage, answer):
    episode = rca_episode(bench, tmp_path, tier="none")
    requests = play(episode, dbot, by_stage(assign=TWO, **{stage: answer}))
    assert 3 <= len(at(stage, requests)) <= 8
    assert (episode.verdict.score, events(episode, "crash")) == (1, [])


def test_an_expert_that_fills_its_context_is_graded(bench, tmp_path):
    episode = rca_episode(bench, tmp_path)
    full = after(Call("detect_anomalies"), then=HttpError(400, "prompt is too long"))
    play(episode, dbot, by_stage(investigate=full))
    assert episode.verdict.score == 1


@pytest.mark.parametrize("stage", ["assign", "investigate", "reflect", "vote", "review", "report"])
def test_a_providers_failure_at_any_stage_is_raised(bench, tmp_path, stage):
    with pytest.raises(ProviderError, match="key was rejected"):
        play(rca_episode(bench, tmp_path), dbot, by_stage(**{"assign": TWO, stage: in_order(HttpError(401))}))
