"""The model's turns in a CLI's episode: whether it gets another, and the record of each."""

import json
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any

from pytest_diagbench.agents.relay.provider_api import ROUTES
from pytest_diagbench.agents.relay.server import HttpExchange
from pytest_diagbench.agents.relay.upstream import Request, Response, Upstream
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import DiagbenchError, HarnessError, ProviderError
from pytest_diagbench.llm import loop
from pytest_diagbench.llm.failures import AccountError
from pytest_diagbench.llm.loop import Ending
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.replies import Reply, Stop, Usage

# Codex may need one more, to collect the last call's result.
LAST_TURNS = loop.LAST_TURNS + 1
# A CLI may mend a request that was turned down, by dropping a feature or shortening the history.
MAX_REJECTIONS = 4
_MENDABLE = (400, 413, 422)
# For a submission that the model has written to get through the CLI to us.
_DELIVERY_SECONDS = 10.0
_FINAL_STOPS = {Stop.REFUSED: Ending.REFUSED, Stop.OUT_OF_TIME: Ending.OUT_OF_TIME}

Outcome = Ending | DiagbenchError
RequestCheck = Callable[[Mapping[str, Any], bool], None]
"""Sees each request and whether it is the first, and may raise `HarnessError`."""


class Turns:
    """The model's turns in one episode.

    `answer` runs in the relay's threads. The episode's own thread watches the attributes.
    """

    def __init__(self, model: Model, tools: Tools, began: float, check: RequestCheck) -> None:
        """The time from `began` to the first request is refunded."""
        self.has_started = False
        self.outcome: Outcome | None = None
        """Why there will be no more turns."""
        self.setback: Outcome | None = None
        """What went wrong in the last turn. It is the outcome unless the CLI gets over it."""
        self._model, self._tools, self._began, self._check = model, tools, began, check
        self._name = model.name
        self._last_turns = self._rejections = 0
        self._delivery_deadline = 0.0
        self._closed = False
        self._asking, self._recording = threading.Lock(), threading.RLock()
        # Making this reads the time that is left, which our imports have eaten into.
        self._refund_start_up()
        self._upstream = Upstream(model, tools, self._record_lost)

    @property
    def is_asking(self) -> bool:
        """Whether a request is under way, whose time may yet prove to be an outage's and not the agent's."""
        return self._asking.locked()

    @property
    def is_delivering(self) -> bool:
        """Whether the last reply seems to hold a submission, which needs no more time or money."""
        return time.monotonic() < self._delivery_deadline

    def answer(self, exchange: HttpExchange) -> None:
        """Answer a request that has come to the relay."""
        route = ROUTES[self._model.provider]
        if (exchange.command, exchange.route) != ("POST", route):
            exchange.refuse(404, f"only {route} is relayed")
        elif response := self._forward(Request(exchange.query, exchange.fields, exchange.content)):
            kind = "text/event-stream" if response.status == 200 else "application/json"
            exchange.respond(response.status, response.content, {"content-type": kind})
        else:
            exchange.refuse(400, "the episode is over")

    def _forward(self, request: Request) -> Response | None:
        """Forward a request, and return the response for the CLI, or None if its work is over."""
        with self._asking:
            if self.outcome or self._closed or self._tools.finished:
                return None
            self._delivery_deadline = 0.0
            try:
                self.outcome = self._take(request)
            except DiagbenchError as error:
                self.outcome = error
            except Exception as error:
                self.outcome = HarnessError(f"the relay to {self._model} failed: {error!r}")
            return None if self.outcome else self._upstream.relayed.response

    def close(self) -> None:
        """Stop taking turns. A reply that is under way is counted as far as it has come, and never again."""
        with self._recording:
            self._upstream.close()
            self._closed = True

    def _take(self, request: Request) -> Outcome | None:
        body = json.loads(request.content)
        self._check(body, not self.has_started)
        self._name = body["model"]
        if not self.has_started:
            self._refund_start_up()
            self.has_started = True
        if self._tools.seconds_left <= 0:
            return Ending.OUT_OF_TIME
        if self._tools.steps_left <= 0:
            if self._last_turns == LAST_TURNS:
                return Ending.OUT_OF_STEPS
            self._last_turns += 1
        try:
            reply = self._upstream.forward(request)
        except AccountError:
            raise
        except ProviderError as error:
            return self._rejected(error)
        if any("submit" in call.name or "submit(" in call.arguments for call in reply.tool_calls):
            self._delivery_deadline = time.monotonic() + _DELIVERY_SECONDS
        self._record(reply)
        if reply.stop in _FINAL_STOPS:
            return _FINAL_STOPS[reply.stop]
        try:
            self._upstream.require_seen(reply)
        except ProviderError as error:
            return self._rejected(error)
        if reply.stop is Stop.CONTEXT_FULL:
            return self._rejected(Ending.CONTEXT_FULL)
        self._rejections = 0
        self.setback = loop.SETBACKS.get(reply.stop)
        return None

    def _rejected(self, reason: Outcome) -> Outcome | None:
        self.setback = reason
        self._rejections += 1
        response = self._upstream.relayed.response
        may_mend = response and response.status in _MENDABLE and self._rejections < MAX_REJECTIONS
        return None if may_mend else reason

    def _refund_start_up(self) -> None:
        now = time.monotonic()
        self._tools.refund(now - self._began)
        self._began = now

    def _record(self, reply: Reply) -> None:
        calls = [{"name": call.name, "arguments": call.arguments} for call in reply.tool_calls]
        effort = {"effort": sent} if (sent := self._upstream.effort) else {}
        self._add(reply.text, reply.usage, stop=str(reply.stop), calls=calls, **effort)

    def _record_lost(self, usage: Usage) -> None:
        self._add("", usage, stop="unfinished")

    def _add(self, text: str, usage: Usage, **fields: Any) -> None:
        if self._name != self._model.name:
            fields["model"] = str(replace(self._model, name=self._name))
        with self._recording:
            if not self._closed:
                self._tools.transcript.add_reply(text, asdict(usage), **fields)
