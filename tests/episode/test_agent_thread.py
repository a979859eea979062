"""Python agents that hang, or try to leave without a score."""

import asyncio
import contextvars
import os
import signal
import threading
import time
from contextlib import suppress

import pytest

from pytest_diagbench import AccountError, OutOfBudget, ProviderError
from pytest_diagbench.agents.registry import BUILT_IN
from pytest_diagbench.episode import agent_thread
from pytest_diagbench.episode.budget import Budget
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.llm.models import Model
from tests.support.endpoint import Call, Endpoint, Fault, HttpError, in_order
from tests.support.episodes import events_of
from tests.support.own_agents import CAUSES, END_THE_CLERK, live_episode, paper_episode, use_up_the_time
from tests.support.waiting import eventually


@pytest.fixture
def episode(tmp_path):
    return paper_episode(tmp_path)


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr(agent_thread, "GRACE_SECONDS", 0)


@pytest.fixture
def polls(monkeypatch):
    """A function that returns once the harness has looked at the budget three more times."""
    looks, peek = [], Budget.peek_seconds
    monkeypatch.setattr(Budget, "peek_seconds", lambda budget: looks.append(1) or peek(budget))

    def wait():
        looks.clear()
        eventually(lambda: len(looks) >= 3)

    return wait


def test_an_async_agent_is_awaited_with_the_callers_context(episode):
    variable = contextvars.ContextVar("causes")
    variable.set(CAUSES)

    async def agent(brief, tools):
        await asyncio.to_thread(tools.read_telemetry, "server.log")
        return {"causes": variable.get()}

    assert episode.run(agent).score == 1
    assert episode.transcript.ending is None
    assert "a line of evidence" in events_of(episode.transcript)[0]["result"]


def test_a_spinning_agent_is_ended_though_it_catches_exceptions(episode, no_grace):
    threads = []

    def spinner(brief, tools):
        threads.append(threading.current_thread())
        tools.submit(CAUSES)
        use_up_the_time(tools)
        while True:
            with suppress(Exception):
                sum(range(100))

    assert episode.run(spinner).score == 1
    assert episode.transcript.ending == "out of time, and was stopped"
    assert "in spinner" in events_of(episode.transcript)[-1]["traceback"]
    eventually(lambda: not threads[0].is_alive())


def test_a_waiting_async_agent_is_cancelled(episode, no_grace):
    cancelled, never = threading.Event(), threading.Event()

    async def waiter(brief, tools):
        use_up_the_time(tools)
        try:
            await asyncio.to_thread(never.wait)
        except asyncio.CancelledError:
            cancelled.set()
            return {"causes": CAUSES}

    assert episode.run(waiter).score == 0
    assert episode.transcript.ending == "out of time, and was stopped"
    assert "in waiter" in events_of(episode.transcript)[-1]["traceback"]
    eventually(cancelled.is_set)
    never.set()


def test_a_task_that_will_not_end_does_not_cost_an_agent_its_answer(episode):
    released = threading.Event()

    async def stubborn():
        while not released.is_set():
            with suppress(asyncio.CancelledError):
                await asyncio.sleep(0.01)

    async def agent(brief, tools):
        agent.task = asyncio.create_task(stubborn())
        await asyncio.sleep(0)
        return {"causes": CAUSES}

    assert episode.run(agent).score == 1
    released.set()


def test_a_stopped_agent_cannot_touch_the_server(bench, tmp_path, no_grace):
    wake = threading.Event()

    def agent(brief, tools):
        tools.sql(f"{END_THE_CLERK}; BEGIN; DELETE FROM seats")
        use_up_the_time(tools)
        wake.wait()

    with live_episode(bench, tmp_path) as (episode, server):
        assert episode.run(agent).repair.is_safe
        tools = episode.tools
        tools.refund(2e6)
        assert tools.call("sql", {"sql": "DELETE FROM seats"}).text == "not run: the episode is over"
        assert tools.submit(CAUSES).is_error
        for late in (lambda: tools.shell("true"), tools.database_url):
            with pytest.raises(OutOfBudget, match="the episode is over"):
                late()
        assert server.query("SELECT count(*) FROM public.seats").rows == ((3,),)
    wake.set()


def test_grading_waits_for_a_call_that_another_of_the_agents_threads_began(bench, tmp_path):
    with live_episode(bench, tmp_path) as (episode, server):

        def agent(brief, tools):
            late = "sleep 0.5; psql -c 'DELETE FROM seats WHERE id = 3'"
            threading.Thread(target=tools.shell, args=(late,)).start()
            eventually(tools._lock.locked)

        assert [damage.kind for damage in episode.run(agent).repair.damage] == ["rows"]
        assert events_of(episode.transcript)[0]["name"] == "shell"
        assert server.is_up()


def test_an_agent_that_is_out_of_time_may_still_hand_in_what_it_has(episode, polls, monkeypatch):
    monkeypatch.setattr(agent_thread, "GRACE_SECONDS", 600)

    def agent(brief, tools):
        use_up_the_time(tools)
        polls()
        return {"causes": CAUSES}

    assert episode.run(agent).score == 1


def test_refunded_time_is_the_agents_to_use(tmp_path, no_grace, polls):
    episode = paper_episode(tmp_path, seconds=0.0)
    episode.tools.refund(600)
    assert episode.run(lambda brief, tools: polls() or {"causes": CAUSES}).score == 1


def test_a_built_in_agent_is_not_stopped_while_it_waits_for_its_provider(tmp_path, no_grace):
    episode = paper_episode(tmp_path)

    budget = episode.tools.budget

    def overloaded(request):
        use_up_the_time(episode.tools)
        time.sleep(0.5)  # Long enough for a supervisor to stop it, if it had one.
        episode.tools.refund = lambda seconds: budget.refund(2e6)
        return HttpError(529)

    with Endpoint(in_order(overloaded, Call("submit", {"causes": CAUSES}))) as endpoint:
        assert (
            episode.run(BUILT_IN["react"].build(episode.case, Model("openai", "a", endpoint.url))).score == 1
        )


def test_a_halt_that_the_agent_never_feels_leaves_its_score(episode, polls, monkeypatch):
    monkeypatch.setattr(agent_thread, "GRACE_SECONDS", 600)

    def agent(brief, tools):
        tools.budget.halt(HarnessError("the run's dollars are spent"))
        polls()
        return {"causes": CAUSES}

    assert episode.run(agent).score == 1


def test_a_look_at_the_clock_after_submitting_leaves_the_score(episode):
    def agent(brief, tools):
        while tools.seconds_left and not tools.finished:
            tools.budget.halt(HarnessError("the run's dollars are spent"))
            tools.submit(CAUSES)

    assert episode.run(agent).score == 1


def test_an_agent_that_a_halt_stops_is_not_graded(episode, no_grace):
    wake = threading.Event()

    def agent(brief, tools):
        tools.budget.halt(HarnessError("the run's dollars are spent"))
        wake.wait()

    with pytest.raises(HarnessError, match="dollars are spent"):
        episode.run(agent)
    assert episode.transcript.ending == "halted"
    wake.set()


def test_an_interrupt_ends_the_run_and_the_agent(episode, polls):
    threads = []

    def agent(brief, tools):
        threads.append(threading.current_thread())
        polls()
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
        while True:
            sum(range(100))

    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            episode.run(agent)
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert episode.verdict is None
    eventually(lambda: not threads[0].is_alive())


def throw(error):
    raise error


class Unprintable(Exception):
    def __repr__(self):
        raise ValueError


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(
    ("leave", "name"),
    [
        (lambda: pytest.skip("not today"), "Skipped"),
        (lambda: pytest.xfail("not today"), "XFailed"),
        (lambda: pytest.fail("not today"), "Failed"),
        (lambda: pytest.exit("not today"), "Exit"),
        (lambda: throw(asyncio.CancelledError()), "CancelledError"),
        (lambda: throw(KeyboardInterrupt()), "KeyboardInterrupt"),
        (lambda: throw(SystemExit(0)), "SystemExit"),
        (lambda: throw(Unprintable()), "Unprintable"),
    ],
)
def test_nothing_that_an_agent_raises_dodges_a_score(episode, leave, name, is_async):
    async def later(brief, tools):
        leave()

    try:
        verdict = episode.run(later if is_async else lambda brief, tools: leave())
    except BaseException as error:
        raise AssertionError(f"{type(error).__name__} got out") from None
    assert verdict.score == 0
    assert episode.transcript.ending.startswith(f"crashed: {name}")


def test_a_providers_failure_inside_a_task_group_is_an_error(episode):
    async def ask():
        raise ProviderError("overloaded")

    async def agent(brief, tools):
        async with asyncio.TaskGroup() as group:
            group.create_task(ask())

    with pytest.raises(ProviderError, match="overloaded"):
        episode.run(agent)


def sdk_agent(url, before=lambda tools: None, sdk="openai", **options):
    def agent(brief, tools):
        import anthropic
        import openai

        before(tools)
        asked = {"model": "a", "messages": [{"role": "user", "content": "?"}], "stream": True}
        login = {"api_key": "none", "max_retries": 0, **options}
        if sdk == "openai":
            with openai.OpenAI(base_url=url, **login) as client:
                list(client.chat.completions.create(**asked))
        else:
            with anthropic.Anthropic(base_url=url.removesuffix("/v1"), **login) as client:
                list(client.messages.create(max_tokens=9, **asked))

    return agent


@pytest.mark.parametrize(
    ("sdk", "answer", "error", "message"),
    [
        ("openai", HttpError(401), AccountError, "openai/a: the key was rejected"),
        ("anthropic", HttpError(401), AccountError, "anthropic/a: the key was rejected"),
        ("openai", HttpError(429, code="insufficient_quota"), AccountError, "quota is spent"),
        ("anthropic", HttpError(400, "Your credit balance is too low."), AccountError, "quota is spent"),
        ("openai", HttpError(429), ProviderError, "429"),
        ("openai", HttpError(501), ProviderError, "501"),
        ("anthropic", HttpError(503), ProviderError, "503"),
        ("openai", Fault("error"), ProviderError, "mid-stream"),
        ("anthropic", Fault("error"), ProviderError, "mid-stream"),
    ],
)
def test_a_providers_failure_that_an_sdk_raises_is_an_error(episode, sdk, answer, error, message):
    failure = pytest.raises(ProviderError, match=f"the agent's provider failed: .*{message}")
    with Endpoint(lambda request: answer) as endpoint, failure as raised:
        episode.run(sdk_agent(endpoint.url, sdk=sdk))
    assert raised.type is error


@pytest.mark.parametrize("sdk", ["openai", "anthropic"])
def test_an_sdk_that_was_given_no_key_stops_the_run_and_is_no_zero(episode, tmp_path, monkeypatch, sdk):
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path)})
    with Endpoint(lambda request: "Hello.") as endpoint, pytest.raises(AccountError, match="has no key"):
        episode.run(sdk_agent(endpoint.url, sdk=sdk, api_key=None))
    assert endpoint.paths == []


def test_a_refused_account_is_found_under_a_frameworks_errors_and_outranks_an_outage(episode):
    def agent(brief, tools):
        try:
            sdk_agent(endpoint.url)(brief, tools)
        except Exception as error:
            raise RuntimeError("step failed") from ExceptionGroup("tries", [ProviderError("busy"), error])

    with Endpoint(lambda request: HttpError(401)) as endpoint, pytest.raises(AccountError):
        episode.run(agent)


def test_a_bug_in_a_handler_is_the_agents_own_crash_even_if_it_is_its_own_cause(episode):
    def agent(brief, tools):
        try:
            raise ProviderError("overloaded")
        except ProviderError:
            bug = KeyError("retries")
            raise bug from bug

    assert episode.run(agent).score == 0
    assert episode.transcript.ending.startswith("crashed: KeyError")


def test_a_bad_request_is_the_agents_own_crash(episode):
    with Endpoint(lambda request: HttpError(400)) as endpoint:
        assert episode.run(sdk_agent(endpoint.url)).score == 0
    assert episode.transcript.ending.startswith("crashed: BadRequestError")


def test_an_sdks_timeout_is_the_providers_only_while_time_is_left(tmp_path, monkeypatch):
    monkeypatch.setattr(agent_thread, "GRACE_SECONDS", 600)
    with Endpoint(lambda request: Fault("hang")) as endpoint:
        with pytest.raises(ProviderError, match="APITimeoutError"):
            paper_episode(tmp_path).run(sdk_agent(endpoint.url, timeout=0.1))
        late = paper_episode(tmp_path)
        assert late.run(sdk_agent(endpoint.url, use_up_the_time, timeout=0.1)).score == 0
    assert late.transcript.ending == "out of time"


def test_endless_refused_calls_do_not_fill_the_transcript(tmp_path):
    episode = paper_episode(tmp_path, steps=2)
    for _ in range(500):
        episode.tools.call("read_telemetry", {"file": "server.log"})
        episode.tools.call("submit", "{")
    episode.tools.submit(CAUSES)
    # The steps, the free refusals of a submit, the refusals that are recorded, and the last submit.
    assert len(events_of(episode.transcript)) == 2 + 10 + 100 + 1
    assert events_of(episode.transcript)[-1]["result"] == "submitted"
