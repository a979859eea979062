import json

import pytest

from pytest_diagbench import Model
from pytest_diagbench.agents.builtin.oneshot import oneshot
from pytest_diagbench.agents.builtin.react import react
from pytest_diagbench.cli.main import main
from pytest_diagbench.episode.events import ObservationEvent, RetrievalEvent, StageEvent, SystemEvent
from pytest_diagbench.results.store.record import (
    EpisodeRecord,
    Manifest,
    ScoreDetail,
    grounds_of,
    score_fields,
)
from pytest_diagbench.results.store.run_folder import RunFolder
from tests.support.endpoint import Call, Endpoint, Say, in_order
from tests.support.own_agents import CAUSES, paper_episode

READ = {"file": "server.log"}


def store(folder, **agents):
    """A run with one real episode an agent, or an error where the agent is None."""
    run = RunFolder(folder / "run", Manifest(run="r", started="now", versions={}, options={}))
    run.reserve()
    for name, agent in agents.items():
        record = {"id": name, "case": "seat", "task": "rca", "agent": name, "model": None, "tier": "full"}
        if agent is None:
            run.add(ScoreDetail(episode=EpisodeRecord(**record, status="error", reason="no server")), {})
            continue
        episode = paper_episode(folder)
        scored = EpisodeRecord(**record, status="scored", reason="", **score_fields(episode.run(agent)))
        run.add(ScoreDetail(episode=scored, grounds=grounds_of(episode.attempt)), episode.files())
    return run.path


@pytest.fixture
def export(capsys):
    def run(*arguments, status=0):
        assert main(["export", *map(str, arguments)]) == status
        out, err = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()], err

    return run


def outline(example):
    """Each message's role, with the tools that it calls."""
    calls = [call["id"] for message in example["messages"] for call in message.get("tool_calls", ())]
    assert calls == [message["tool_call_id"] for message in example["messages"] if message["role"] == "tool"]
    assert len(set(calls)) == len(calls)
    assert len(example["message_details"]) == len(example["messages"])
    return [
        " ".join([message["role"], *(call["function"]["name"] for call in message.get("tool_calls", ()))])
        for message in example["messages"]
    ]


def code_agent(brief, tools):
    tools.read_telemetry("server.log")
    tools.search_telemetry("evidence")
    return {"causes": CAUSES, "report": "A desk."}


def test_reacts_messages_and_tools_are_those_that_its_model_was_sent(tmp_path, export):
    looks = Say("Looking.", [Call("read_telemetry", READ), Call("search_telemetry", {"text": "line"})])
    with Endpoint(in_order(looks, Call("submit", {"causes": CAUSES}))) as endpoint:
        run = store(tmp_path, react=react(Model("openai", "a", endpoint.url, openai_api="chat")))
    (example,), _ = export(run)
    sent = endpoint.requests[-1].body
    assert outline(example) == [
        *("system", "user", "assistant read_telemetry search_telemetry", "tool", "tool"),
        *("assistant submit", "tool"),
    ]
    assert [m["content"] for m in example["messages"][:-2]] == [m["content"] for m in sent["messages"]]
    assert (
        example["messages"][2]["tool_calls"][0]["function"]
        == sent["messages"][2]["tool_calls"][0]["function"]
    )
    assert example["tools"] == sent["tools"]
    assert (example["format"], example["reward"], example["broken"], example["passed"]) == (1, 1, False, True)


def test_oneshot_has_its_prompt_and_its_answer_and_no_tools(tmp_path, export):
    answer = json.dumps({"report": "A desk.", "causes": CAUSES})
    with Endpoint(lambda request: answer) as endpoint:
        run = store(tmp_path, oneshot=oneshot(Model("openai", "a", endpoint.url)))
    (example,), _ = export(run)
    request = endpoint.requests[0]
    assert [message["content"] for message in example["messages"]] == [request.system, request.prompt, answer]
    assert example["tools"] == []


def test_a_code_agents_calls_each_get_a_turn_and_its_submission_becomes_the_last(tmp_path, export):
    (example, idle), _ = export(store(tmp_path, code=code_agent, idle=lambda brief, tools: None))
    assert outline(example)[1::2] == [
        "assistant read_telemetry",
        "assistant search_telemetry",
        "assistant submit",
    ]
    arguments = example["messages"][-2]["tool_calls"][0]["function"]["arguments"]
    assert json.loads(arguments) == {"causes": CAUSES, "report": "A desk."}
    assert example["message_details"][-1] == {"added_by_export": True}
    assert (outline(idle), idle["reward"]) == (["user"], 0)


def test_a_stages_own_calls_are_answered_and_its_extra_fields_stay_out_of_the_messages(tmp_path, export):
    def agent(brief, tools):
        transcript = tools.transcript
        look, answer = ([{"name": name, "arguments": "{}"}] for name in ("look", "answer"))
        transcript.add(StageEvent("Look at the locks.", stage="expert"))
        transcript.add_reply("", {}, stage="expert", calls=look, confidence=float("nan"))
        tools.read_telemetry("server.log")
        transcript.add(ObservationEvent("look", "one lock", False, stage="expert"))
        transcript.add_reply("Locks.", {}, stage="expert", calls=answer)
        transcript.add(RetrievalEvent(["Locks"]))
        tools.search_telemetry("line")
        return {"causes": CAUSES}

    (example,), _ = export(store(tmp_path, staged=agent))
    messages, details = example["messages"], example["message_details"]
    assert outline(example) == [
        *("user", "user", "assistant look", "tool", "assistant answer", "tool"),
        *("assistant search_telemetry", "tool", "assistant submit", "tool"),
    ]
    assert {key for message in messages for key in message} == {
        "role",
        "content",
        "tool_calls",
        "tool_call_id",
    }
    assert details[2].items() >= {"stage": "expert", "confidence": None}.items()
    assert (messages[3]["content"], details[3]["inner_calls"][0]["name"]) == ("one lock", "read_telemetry")
    assert (messages[5]["content"], details[5]) == ("", {"added_by_export": True})


def test_a_system_prompt_comes_first_though_evidence_was_collected_before_it(tmp_path, export):
    def agent(brief, tools):
        tools.read_telemetry("server.log")
        tools.transcript.add(SystemEvent("Be brief."))

    (example,), _ = export(store(tmp_path, collector=agent))
    assert outline(example) == ["system", "user", "assistant read_telemetry", "tool"]


def test_an_unscored_episode_is_left_out_or_flagged_and_is_never_a_zero(tmp_path, export):
    run = store(tmp_path, code=code_agent, failed=None)
    examples, said = export(run, run)
    assert [example["id"] for example in examples] == ["code"]
    assert "exported 1 episode; left out 1 with no score" in said
    (_, failed), _ = export(run, "--unscored")
    assert (failed["reward"], failed["broken"], failed["reason"], failed["messages"]) == (
        None,
        True,
        "no server",
        [],
    )


def test_a_file_is_written_but_never_over_another(tmp_path, export):
    run, out = store(tmp_path, code=code_agent), tmp_path / "out.jsonl"
    assert export(run, "-o", out)[0] == []
    assert "File exists" in export(run, "-o", out, status=2)[1]
    assert json.loads(out.read_text())["id"] == "code"
    assert "holds no evaluation_result.json" in export(run, tmp_path, status=2)[1]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("transcript.json", None, "transcript.json is missing"),
        ("diagnosis_report.md", None, "diagnosis_report.md is missing"),
        ("transcript.json", '{"events": [', "cut short or is not JSON"),
        ("transcript.json", "[]", "holds no object"),
        ("transcript.json", '{"format": 1, "events": [3]}', "no list of events"),
        ("transcript.json", '{"format": 99}', "has format 99"),
    ],
)
def test_a_damaged_run_is_named_and_leaves_no_file(tmp_path, export, name, text, message):
    run = store(tmp_path, first=code_agent, second=code_agent)
    (run / "second" / name).unlink()
    if text:
        (run / "second" / name).write_text(text)
    assert message in export(run, "-o", tmp_path / "out.jsonl", status=2)[1]
    assert not (tmp_path / "out.jsonl").exists()
