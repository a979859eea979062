"""A scripted model for `dbot` and `dbaiops`, which answers by stage, and the episodes to try it in."""

import re

from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.telemetry.cache import Capture
from pytest_diagbench.llm.models import Model
from tests.support.cases import make_case, slow_case_files
from tests.support.endpoint import Call, Endpoint
from tests.support.episodes import episode_on, events_of

CAUSES = [{"code": "missing_index", "objects": ["parcels.customer"]}]
FILES = {"server.log": "", "pg_stat_activity.csv": "pid\n7\n", "metrics.csv": "cpu_other_percent\n3\n97\n"}
ANSWERS = {
    "assign": Call("assign", {"experts": ["index"]}),
    "investigate": Call("conclude", {"report": "An expert's finding.", "causes": CAUSES}),
    "reflect": Call("reflect", {"lesson": "Look again.", "scores": []}),
    "vote": Call("vote", {"choice": 1}),
    "review": Call("review", {"advice": "I agree."}),
    "report": Call("write_report", {"report": "The final report.", "causes": CAUSES}),
    "script": Call("write_script", {"script": ""}),
}


def text_of(request):
    return "\n\n".join(request.user)


def stage_of(request):
    return re.findall(r"^# Stage: (\w+)", text_of(request), re.MULTILINE)[-1]


def expert_of(request):
    return re.findall(r"the `(\w+)` expert", text_of(request))[-1]


def at(stage, requests):
    return [request for request in requests if stage_of(request) == stage]


def by_stage(**answers):
    """A script. Each of `answers` is an answer or a script, in place of the stage's ordinary answer."""

    def script(request):
        answer = (ANSWERS | answers)[stage_of(request)]
        return answer(request) if callable(answer) else answer

    return script


def after(*calls, then=ANSWERS["investigate"]):
    """A script for one conversation, which makes these calls one by one."""

    def script(request):
        done = len(request.results)
        answer = calls[done] if done < len(calls) else then
        return answer(request) if callable(answer) else answer

    return script


def model_at(endpoint, api="responses"):
    return Model("anthropic" if api == "messages" else "openai", "m", endpoint.url)


def rca_episode(bench, folder, tier="full", files=FILES, **limits):
    case = make_case(folder / "parcels", slow_case_files("postgres"))
    return episode_on(bench, Capture(case, files), Terms(tier, "rca", Limits(**limits)))


def play(episode, agent, script, api="responses"):
    """Run and grade the episode, and give the requests that the model got."""
    with Endpoint(script, apis=[api]) as endpoint:
        episode.run(agent(model_at(endpoint, api)))
    return endpoint.requests


def events(episode, kind):
    return [event for event in events_of(episode.transcript) if event["kind"] == kind]
