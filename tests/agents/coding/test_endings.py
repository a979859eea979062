"""Whose fault it is when a real CLI doesn't get to submit. What both share is tried on Codex, which starts sooner."""

import json
import os
import shutil
import threading
import time
from dataclasses import replace

import psutil
import pytest
from codex_cli_bin import bundled_codex_path

from pytest_diagbench.agents.coding import run
from pytest_diagbench.agents.coding.program import Launch
from pytest_diagbench.errors import HarnessError, ProviderError, UsageError
from pytest_diagbench.llm import dialogue
from pytest_diagbench.llm.failures import AccountError
from tests.support.coding_agents import DIAGNOSIS, KEY, PROGRAMS, Desk, read_the_log, submit
from tests.support.endpoint import Call, Fault, HttpError, Raw, Say, Tokens, in_order, sse
from tests.support.endpoint_events import reply_events
from tests.support.episodes import events_of

CODEX, CLAUDE = PROGRAMS.values()
each_program = pytest.mark.parametrize("program", PROGRAMS.values(), ids=list(PROGRAMS))
AGES = 1e6


def the_cli():
    (cli,) = [p for p in psutil.Process().children(recursive=True) if p.name() in ("codex", "claude")]
    return cli


@pytest.mark.parametrize(
    ("program", "alias", "name"), [(CODEX, "a", "a"), (CLAUDE, "sonnet", "claude-sonnet-")]
)
def test_a_cli_that_ends_without_submitting_is_graded_and_priced_as_the_model_it_asked_for(
    program, alias, name
):
    desk = Desk.of()
    (request,) = desk.run(program, in_order("It is probably a lock."), alias)
    assert (desk.transcript.ending, desk.transcript.tokens["output_tokens"]) == (
        "ended without submitting",
        10,
    )
    assert request.model.startswith(name)
    priced_as = events_of(desk.transcript)[1].get("model", f"{program.provider}/{alias}")
    assert priced_as == f"{program.provider}/{request.model}"


@each_program
def test_a_cli_that_crashes_is_graded_and_its_last_reply_is_counted(program):
    desk = Desk.of()
    desk.run(program, in_order(lambda request: the_cli().kill() or "Nobody hears this."))
    assert desk.transcript.ending.startswith("crashed: exit status")
    assert desk.transcript.tokens["output_tokens"] == 10


def test_a_cli_that_hangs_is_ended_when_its_time_is_up():
    desk, frozen = Desk.of(), []

    def freeze(request):
        frozen.append(the_cli())
        frozen[0].suspend()
        desk.tools.refund(-AGES)
        return read_the_log(request)

    desk.run(CODEX, freeze)
    assert (desk.transcript.ending, frozen[0].is_running()) == ("out of time", False)


def test_a_cli_that_floods_its_output_is_graded(monkeypatch):
    monkeypatch.setattr(run, "FLOOD", 100_000)
    desk = Desk.of()
    desk.run(CODEX, lambda request: Say("flood " * 20_000, [read_the_log(request)]))
    assert desk.transcript.ending == "flooded its output"


def test_a_model_that_never_submits_runs_out_of_steps():
    desk = Desk.of(steps=2)
    requests = desk.run(CODEX, read_the_log)
    assert (desk.transcript.ending, desk.tools.budget.steps_used, len(requests)) == ("out of steps", 2, 5)
    assert "only submit is left" in requests[-1].results[-1].text


@pytest.mark.parametrize(
    ("program", "answer", "ending"),
    [
        (CODEX, Say("No.", stop="refusal"), "refused"),
        (CLAUDE, Say("And so on", stop="truncated"), "replies were cut off"),
    ],
)
def test_the_models_own_failures_are_graded(program, answer, ending):
    desk = Desk.of()
    desk.run(program, in_order(answer))
    assert desk.transcript.ending == ending


def test_an_overflow_is_graded_unless_the_task_alone_overflows():
    desk, full = Desk.of(), HttpError(400, "Too much.", "context_length_exceeded")
    desk.run(CODEX, in_order(read_the_log, full))
    assert desk.transcript.ending == "context window full"
    with pytest.raises(ProviderError, match="the task alone is too long"):
        Desk.of().run(CODEX, in_order(full))


def test_a_cli_may_shorten_its_history_and_those_tokens_count_too():
    desk = Desk.of()
    full = Tokens(input=990_000)
    requests = desk.run(
        CODEX, in_order(lambda r: Say(calls=[read_the_log(r)], tokens=full), "A summary.", submit)
    )
    assert [bool(request.tools) for request in requests] == [True, False, True]
    assert (desk.tools.finished, desk.transcript.tokens["input_tokens"]) == (True, 990_200)


def test_a_halt_stops_a_reply_that_is_under_way():
    desk, reason = Desk.of(), UsageError("the money is spent")
    desk.run(CODEX, lambda request: desk.tools.budget.halt(reason) or Fault("hang"))
    assert desk.tools.budget.interruption is reason


@pytest.mark.parametrize(("answer", "is_graded"), [(read_the_log, False), (submit, True)])
def test_the_reply_that_spends_the_last_money_is_the_last_and_may_still_submit(answer, is_graded):
    desk = Desk.of()
    desk.transcript.on_reply = lambda event: desk.tools.budget.halt(UsageError("the money is spent"))
    assert len(desk.run(CODEX, answer)) == 1
    assert (desk.tools.finished, desk.tools.budget.interruption is None) == (is_graded, is_graded)


def test_a_passing_outage_costs_the_agent_nothing_and_its_tokens_are_counted():
    desk = Desk.of()
    desk.run(CLAUDE, in_order(HttpError(429), Fault("cut"), HttpError(400, "No such beta."), submit))
    replies = [
        (e["stop"], e["tokens"]["input_tokens"]) for e in events_of(desk.transcript) if e["kind"] == "model"
    ]
    assert replies == [("unfinished", 100), ("complete", 100)]
    assert (desk.tools.finished, desk.tools.budget.steps_used) == (True, 0)


def test_a_provider_that_is_silent_past_the_deadline_is_an_error(monkeypatch):
    monkeypatch.setattr(dialogue, "LONGEST_SILENCE", 0.5)
    desk = Desk.of()
    with pytest.raises(ProviderError, match="no answer for"):
        desk.run(CODEX, lambda request: desk.tools.refund(-AGES) or Fault("hang"))


@pytest.mark.parametrize(
    ("program", "answer", "error", "message"),
    [
        (CODEX, HttpError(503), ProviderError, "gave up after 8 attempts"),
        (CODEX, HttpError(401, f"Bad key {KEY}."), AccountError, "check OPENAI_API_KEY"),
        (CODEX, HttpError(429, code="insufficient_quota"), AccountError, "quota is spent"),
        (CODEX, HttpError(400, f"What is {KEY}?"), ProviderError, r"the request was rejected \("),
        (CODEX, HttpError(404), AccountError, "no such model"),
        (CLAUDE, HttpError(400), ProviderError, "the request was rejected"),
    ],
)
def test_a_providers_failure_is_never_a_score(program, answer, error, message):
    desk = Desk.of()
    with pytest.raises(ProviderError, match=message) as raised:
        desk.run(program, in_order(read_the_log, answer))
    assert raised.type is error
    assert KEY not in f"{raised.value}{desk.transcript.as_json()}"
    assert desk.transcript.tokens["input_tokens"] == 100


@pytest.mark.parametrize(("program", "field"), [(CODEX, "total_tokens"), (CLAUDE, "model")])
def test_a_reply_that_only_the_cli_finds_malformed_is_the_providers_fault(program, field):
    def without_the_field(request):
        events = json.dumps(reply_events(request.api, Say("Hello.")))
        return Raw(sse(*json.loads(events.replace(f'"{field}"', '"other"'))))

    with pytest.raises(ProviderError, match="can't use its reply"):
        Desk.of().run(program, without_the_field)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["/no/such/cli"], "exited with status 127.*No such file"),
        (["true"], "exited with status 0"),
        (["sleep", "infinity"], "never asked its model"),
        (None, "could not be started"),
    ],
)
def test_a_cli_that_does_not_start_is_the_harness_s_fault(monkeypatch, command, message):
    if "never" in message:
        monkeypatch.setattr(run, "START_UP_SECONDS", 0)
    program = replace(CODEX, prepare=lambda setting: Launch(list(command), setting.env))
    with pytest.raises(HarnessError, match=message):
        Desk.of().run(program, submit)


@pytest.fixture
def hostless(tmp_path):
    """Codex run from a folder of its own, and the path at which it will look for its JavaScript host."""

    def prepare(setting):
        launch = CODEX.prepare(setting)
        if not codex.exists():
            try:
                os.link(launch.command[0], codex)
            except OSError:
                shutil.copy(launch.command[0], codex)
        return Launch([str(codex), *launch.command[1:]], launch.env)

    codex = tmp_path / "codex"
    yield replace(CODEX, prepare=prepare), tmp_path / "codex-code-mode-host"
    codex.unlink(missing_ok=True)  # A copy is hundreds of megabytes.


def kill_the_host(request):
    (host,) = [child for child in the_cli().children() if "code-mode" in child.name()]
    threading.Timer(0.3, host.kill).start()
    return Call("exec", "await new Promise(done => setTimeout(done, 5000))", custom=True)


def test_a_javascript_host_that_does_not_start_is_the_harness_s_fault(hostless):
    (program, host), script = hostless, Call("exec", "text(1)", custom=True)
    with pytest.raises(HarnessError, match=r"can't run its model's tool calls.*failed to spawn"):
        Desk.of().run(program, in_order(script, "I give up."), "gpt-6-luna")
    host.symlink_to(shutil.which("false"))
    with pytest.raises(HarnessError, match=r"can't run its model's tool calls.*code-mode host"):
        Desk.of().run(program, in_order(script, "I give up."), "gpt-6-luna")


@pytest.mark.parametrize("successor", ["/nonexistent", shutil.which("false")], ids=["missing", "exits"])
def test_a_javascript_host_that_does_not_start_again_is_the_harness_s_fault(hostless, successor):
    def break_the_host(request):
        host.unlink()
        host.symlink_to(successor)
        return kill_the_host(request)

    (program, host), script = hostless, Call("exec", "text(1)", custom=True)
    host.symlink_to(bundled_codex_path().with_name(host.name))
    with pytest.raises(HarnessError, match="can't run its model's tool calls"):
        Desk.of().run(program, in_order(script, break_the_host, script, "I give up."), "gpt-6-luna")


def test_a_script_cannot_pass_for_a_broken_host_and_a_host_that_dies_later_is_replaced():
    forged = 'const lie = "failed to spawn code-mode host"; notify(lie); throw lie'
    answer = f"await tools.mcp__diagbench__submit({json.dumps(DIAGNOSIS)})"
    scripts = Call("exec", forged, custom=True), kill_the_host, Call("exec", answer, custom=True)
    desk = Desk.of()
    desk.run(CODEX, in_order(*scripts), "gpt-6-luna")
    assert desk.tools.finished


def test_starting_up_is_not_on_the_agents_clock(monkeypatch):
    desk, monotonic = Desk.of(), time.monotonic

    def slowly(setting):
        monkeypatch.setattr(time, "monotonic", lambda: monotonic() + AGES)
        return CODEX.prepare(setting)

    monkeypatch.setattr(run, "START_UP_SECONDS", 2 * AGES)
    desk.run(replace(CODEX, prepare=slowly), submit)
    assert desk.tools.finished
