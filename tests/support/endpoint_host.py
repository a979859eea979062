"""A small real `ToolHost`, and a way to run the tool loop on it against the scripted endpoint."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pytest_diagbench.llm.loop import Ending, run_loop
from pytest_diagbench.llm.models import Model, choose_models
from pytest_diagbench.llm.replies import Reply
from pytest_diagbench.llm.tools import Observation, ToolSpec
from tests.support.endpoint import Api, Call, Endpoint, Request, Script

KEY = "sk-test-0123456789"
SUBMIT = Call("submit", {"answer": "done"})
SPECS = (
    ToolSpec("add", "Add numbers.", {"type": "object", "properties": {"numbers": {"type": "array"}}}),
    ToolSpec("echo", "Decode hex.", {"type": "object", "properties": {"hex": {"type": "string"}}}),
    ToolSpec("submit", "Finish.", {"type": "object", "properties": {"answer": {}}}),
)


@dataclass
class Calculator:
    """Its clock moves only by `seconds_a_call`, so that no test depends on the machine's speed."""

    steps_left: int = 20
    seconds_left: float = 60.0
    seconds_a_call: float = 0.0
    specs: tuple[ToolSpec, ...] = SPECS
    finished: bool = False
    answer: object = None
    calls: list[tuple[str, Mapping[str, Any] | str]] = field(default_factory=list)
    refunds: list[float] = field(default_factory=list)

    def call(self, name: str, arguments: Mapping[str, Any] | str) -> Observation:
        self.calls.append((name, arguments))
        if self.steps_left == 0 and name != "submit":
            return Observation("no steps left: submit", is_error=True)
        self.steps_left = max(0, self.steps_left - 1)
        self.seconds_left -= self.seconds_a_call
        try:
            return Observation(self._run(name, json.loads(str(arguments))))
        except (ValueError, LookupError, TypeError) as error:
            return Observation(f"bad call: {error!r}", is_error=True)

    def refund(self, seconds: float) -> None:
        self.refunds.append(seconds)

    def _run(self, name: str, arguments: Mapping[str, Any]) -> str:
        if name == "add":
            return str(sum(arguments["numbers"]))
        if name == "echo":
            return bytes.fromhex(arguments["hex"]).decode(errors="surrogateescape")
        if name == "submit":
            self.answer, self.finished = arguments["answer"], True
            return "submitted"
        raise LookupError(name)


@dataclass(frozen=True)
class Run:
    ending: Ending
    host: Calculator
    replies: list[Reply]
    requests: list[Request]


def model_at(endpoint: Endpoint, api: Api, **env: str) -> Model:
    """A model that reaches `endpoint` over `api`, and does not wait between retries."""
    name = "anthropic/scripted" if api == "messages" else "openai/scripted"
    settings = {
        "OPENAI_BASE_URL": endpoint.url,
        "ANTHROPIC_BASE_URL": endpoint.url,
        "OPENAI_API_KEY": KEY,
        "ANTHROPIC_API_KEY": KEY,
        "DIAGBENCH_OPENAI_API": "" if api == "messages" else api,
        "DIAGBENCH_MAX_RETRY_WAIT": "0",
    }
    return choose_models([name], [endpoint.url], settings | env)[0]


def run_at(endpoint: Endpoint, model: Model, host: Calculator | None = None) -> Run:
    host = host or Calculator()
    replies: list[Reply] = []
    ending = run_loop(model, "Be exact.", "Add things.", host, replies.append)
    return Run(ending, host, replies, endpoint.requests)


def run(api: Api, script: Script, host: Calculator | None = None, **env: str) -> Run:
    with Endpoint(script) as endpoint:
        return run_at(endpoint, model_at(endpoint, api, **env), host)
