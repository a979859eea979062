import time
import traceback
from email.utils import formatdate

import pytest

from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm import dialogue
from pytest_diagbench.llm.dialogue import MAX_ATTEMPTS, MAX_SILENCES, ask, retry_wait
from pytest_diagbench.llm.failures import AccountError, Rejection
from pytest_diagbench.llm.loop import Ending
from pytest_diagbench.llm.models import Model
from tests.support.endpoint import Call, Endpoint, Fault, HttpError, Raw, in_order
from tests.support.endpoint_host import KEY, SUBMIT, Calculator, model_at, run, run_at

PASSING = {
    "rate-limit": HttpError(429, "Rate limit reached. See the billing page to raise it."),
    "500": HttpError(500),
    "overloaded": HttpError(529),
    "dropped": Fault("drop"),
    "cut": Fault("cut"),
    "mid-stream": Fault("error"),
    "html": Raw(b"<html>Bad gateway</html>", "text/html"),
    "not-json": Raw(b"data: {oops\n\n"),
    "wrong-shape": Raw(b'data: {"type": "message_start", "choices": 7}\n\n'),
}


def failure(api, script, host=None, **env):
    with Endpoint(script) as endpoint, pytest.raises(ProviderError) as caught:
        run_at(endpoint, model_at(endpoint, api, **env), host)
    return caught.value, endpoint.requests


@pytest.mark.parametrize("fault", PASSING.values(), ids=PASSING)
def test_a_passing_failure_is_retried_and_costs_the_agent_nothing(api, fault):
    done = run(api, in_order(Call("add", {"numbers": [1]}), fault, SUBMIT))

    assert (done.ending, len(done.replies)) == (Ending.FINISHED, 2)
    assert [name for name, _ in done.host.calls] == ["add", "submit"]
    assert done.requests[1].body == done.requests[2].body


def test_the_failed_attempt_and_the_wait_are_refunded():
    def slow_failure(request):
        time.sleep(0.05)
        return HttpError(429, headers={"retry-after-ms": "50"})

    done = run("chat", in_order(slow_failure, SUBMIT), DIAGBENCH_MAX_RETRY_WAIT="60")

    _loading_the_sdk, attempt, wait = done.host.refunds
    assert min(attempt, wait) >= 0.05  # a floor that sleep() guarantees, however busy the machine


def test_a_wait_is_refunded_before_it_begins(monkeypatch):
    host, seen = Calculator(), []
    monkeypatch.setattr(time, "sleep", lambda seconds: seen.append((seconds, host.refunds[-1])))
    with Endpoint(in_order(HttpError(429, headers={"retry-after": "7"}), "Hello.")) as endpoint:
        ask(Model("openai", "a", endpoint.url), "", "?", host)
    assert seen == [(7, 7)]


def test_a_lasting_outage_is_an_error():
    error, requests = failure("chat", in_order(HttpError(503, "Back soon")))

    assert len(requests) == MAX_ATTEMPTS
    assert not isinstance(error, AccountError)
    assert "HTTP 503: Back soon" in str(error)


def test_retries_stop_when_too_much_time_is_lost(monkeypatch):
    monkeypatch.setattr(dialogue, "MAX_SECONDS_LOST", 0)

    assert len(failure("chat", in_order(HttpError(503)))[1]) == 1


@pytest.mark.parametrize("kind", ["hang", "stall", "pings"])
def test_a_hung_endpoint_is_an_error_and_not_out_of_time(api, kind, monkeypatch):
    monkeypatch.setattr(dialogue, "LONGEST_SILENCE", 0.1)

    error, _ = failure(api, in_order(Fault(kind)))

    assert f"after {MAX_SILENCES} attempts" in str(error)
    assert "no answer for 0.1 s" in str(error)


def test_a_short_budget_shortens_the_wait_for_a_hung_endpoint():
    error, _ = failure("chat", in_order(Fault("hang")), Calculator(seconds_left=0.1))

    assert "no answer for 0.1 s" in str(error)


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        (HttpError(401), "key was rejected"),
        (HttpError(403), "key was rejected"),
        (HttpError(402), "quota is spent"),
        (HttpError(429, code="insufficient_quota"), "quota is spent"),
        (HttpError(429, code="enforced_spend_limit_reached"), "quota is spent"),
        (HttpError(400, "Your credit balance is too low"), "quota is spent"),
        (HttpError(404), "no such model"),
        (HttpError(400, code="model_not_found"), "no such model"),
    ],
)
def test_an_account_problem_is_not_retried(api, answer, remedy):
    error, requests = failure(api, in_order(answer))

    assert (type(error), len(requests)) == (AccountError, 1)
    assert remedy in str(error)


def test_a_rejected_request_is_an_error_and_not_an_ending(api):
    error, requests = failure(api, in_order(HttpError(400, "Unknown parameter", code="invalid_prompt")))

    assert (type(error), len(requests)) == (ProviderError, 1)
    assert ("DIAGBENCH_OPENAI_API=chat" in str(error)) == (api == "responses")


def test_the_room_reserved_for_a_reply_is_not_the_agents_overflow():
    answer = HttpError(400, "input length and `max_tokens` exceed context limit")

    error, [request] = failure("messages", in_order(answer), DIAGBENCH_ANTHROPIC_MAX_TOKENS="5000")

    assert "DIAGBENCH_ANTHROPIC_MAX_TOKENS" in str(error)
    assert request.body["max_tokens"] == 5000


@pytest.mark.parametrize("status", [400, 401, 500])
def test_an_error_never_holds_the_key(api, status):
    error, _ = failure(api, in_order(HttpError(status, f"Incorrect API key:\n{KEY}")))

    assert KEY not in "".join(traceback.format_exception(error))
    assert "Incorrect API key: [key]" in str(error)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after": "7", "retry-after-ms": "250"}, 0.25),
        ({"retry-after": formatdate(0, usegmt=True)}, 0),
        ({"retry-after": "Fri, 01 Jan 2999 00:00:00 GMT"}, 60),
        ({"retry-after": "86400"}, 60),
    ],
)
def test_retry_after_is_honoured_up_to_the_cap(headers, seconds):
    assert retry_wait(1, Rejection({}, 429, headers).retry_after, 60) == seconds


@pytest.mark.parametrize("value", ["", "soon", "-1", "nan", "Fri, 01 Jan 99999 00:00:00 GMT"])
def test_an_unreadable_retry_after_is_ignored(value):
    assert Rejection({}, 429, {"retry-after": value}).retry_after is None


def test_the_waits_grow_and_outlast_a_rate_limits_minute():
    waits = [retry_wait(attempt, None, 60) for attempt in range(1, MAX_ATTEMPTS)]

    assert waits == sorted(waits)
    assert 60 < sum(waits) < 90
