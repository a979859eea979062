"""Running a user's agent with the relay in place of its model's provider."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from pytest_diagbench.agents.relay.model_calls import OVER, ModelCalls
from pytest_diagbench.agents.relay.server import HttpExchange, RelayServer
from pytest_diagbench.episode.agent_thread import Crash
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import OutOfBudget
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.submission_parser import note
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import DiagbenchError, HarnessError
from pytest_diagbench.llm.models import KEY_VARIABLES, Model
from pytest_diagbench.llm.sdk_errors import PROVIDER_FAILED

# A function may keep its SDK's client from one episode to the next, so a relay keeps its address.
_IDLE_RELAYS: defaultdict[str, list[RelayServer]] = defaultdict(list)


def run_relayed(
    work: Callable[[Model], Submission | None], model: Model, brief: Brief, tools: Tools
) -> Submission | None:
    """Call `work` with a model whose base URL and key are the relay's, and return its submission.

    Raises `ProviderError` if the provider's failure kept the agent from answering, whatever the agent made of
    it: a crash, an exit status, an empty submission or the end of its time.
    """
    calls = ModelCalls(model, tools)
    submission, ending = None, None
    with _stand_in(model, calls.answer) as stand_in:
        try:
            submission = work(stand_in)
        except (Crash, OutOfBudget) as error:
            ending = error
        finally:
            failure = calls.close()
    if calls.fault:
        raise calls.fault
    is_told = isinstance(ending, Crash) and isinstance(ending.error, DiagbenchError)
    if failure and not is_told and not tools.budget.interruption:
        if not (tools.transcript.replies and _answers(submission or tools.submission, brief)):
            raise type(failure)(f"{PROVIDER_FAILED}: {failure}") from None
        note(tools.transcript, f"answered, though its last request failed: {failure}")
        if isinstance(ending, Crash):
            return None
    if isinstance(ending, Crash) and calls.has_refused and not is_told:
        raise OutOfBudget("out of time")
    if ending:
        raise ending
    return submission


def _answers(submission: Submission | None, brief: Brief) -> bool:
    """Whether there is more to a submission than what an agent's handler of errors might return."""
    if submission is None:
        return False
    names_a_cause = any(cause.code.strip().lower() in brief.catalogue for cause in submission.causes)
    return (
        names_a_cause
        or submission.has_script
        or submission.has_sql
        or bool(submission.workload)
        or submission.outcome == "no_fault"
    )


@contextmanager
def _stand_in(model: Model, answer: Callable[[HttpExchange], None]) -> Iterator[Model]:
    idle = _IDLE_RELAYS[model.provider]
    try:
        server = idle.pop() if idle else RelayServer(answer)
    except (OSError, RuntimeError) as error:
        raise HarnessError(f"could not start the relay to {model}: {error}") from None
    # An agent may take the URL from us, and the key from wherever it always has.
    keys = (model.api_key, os.environ.get(KEY_VARIABLES[model.provider], "").strip())
    server.answer, server.other_keys = answer, list(filter(None, keys))
    # Anthropic's SDKs add the version themselves.
    url = server.access.url + ("/v1" if model.provider == "openai" else "")
    try:
        yield replace(
            model,
            base_url=url,
            api_key=server.access.secret,
            cloud_login=None,
            api_version=None,
            request_fields=(),
            headers=(),
            provider_headers=(),
        )
    finally:
        server.answer = lambda exchange: exchange.refuse(400, OVER)
        idle.append(server)
