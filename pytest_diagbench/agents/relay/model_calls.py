"""One episode's requests from a user's agent to its model: their record, and the provider's failures."""

import threading
import time
from contextlib import suppress
from dataclasses import asdict
from typing import Any
from urllib.parse import unquote

from pytest_diagbench.agents.relay.forwarding import Forwarding, Outcome
from pytest_diagbench.agents.relay.history import HistoryCheck
from pytest_diagbench.agents.relay.request_log import RequestLog
from pytest_diagbench.agents.relay.server import HttpExchange
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import DiagbenchError, HarnessError, ProviderError
from pytest_diagbench.llm.dialogue import LONGEST_SILENCE, MAX_SECONDS_LOST
from pytest_diagbench.llm.failures import address
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers.clients import ProviderClient
from pytest_diagbench.llm.providers.request_fields import effort_in, with_settings
from pytest_diagbench.llm.replies import Reply, Stop, Usage

OVER = "the episode is over"


class ModelCalls:
    """`answer` runs in the relay's threads, any number at once. The rest runs in the episode's."""

    def __init__(self, model: Model, tools: Tools) -> None:
        self.has_refused = False
        """Whether a request came after the time or the money had run out."""
        self.fault: DiagbenchError | None = None
        """One of our own, or a prompt that the server has cut."""
        self._model, self._tools = model, tools
        self._client: ProviderClient | None = None
        self._lock = threading.RLock()
        self._log, self._history = RequestLog(), HistoryCheck(model)
        self._under_way: set[Forwarding] = set()
        self._failure: ProviderError | None = None
        self._failed_at = self._last_outcome_at = self._refunded = 0.0
        self._closed = False

    def answer(self, exchange: HttpExchange) -> None:
        """Forward a request, unless the episode has no time or money left."""
        # Reading the time is what makes a spent cap the episode's end.
        if self._closed or not self._tools.seconds_left:
            self.has_refused = True
            exchange.refuse(400, OVER)
            return
        try:
            request = Forwarding(exchange, self._model, self._hear)
            if ".." in unquote(request.route):
                exchange.refuse(404, "only routes under the base URL are relayed")
            elif request.api and not request.body:
                exchange.refuse(400, "the request's body is not a JSON object")
            else:
                request.run(self._begin(request), self._tools.budget.peek_seconds() + MAX_SECONDS_LOST)
        except ConnectionError:
            raise
        except Exception as error:
            unforeseen = HarnessError(f"the relay to {self._model} failed: {error!r}")
            self.fault = self.fault or (error if isinstance(error, DiagbenchError) else unforeseen)
            exchange.refuse(400, str(self.fault))

    def close(self) -> ProviderError | None:
        """Stop recording, and return the provider's failure if the agent never got over it."""
        with self._lock:
            under_way = sorted(self._under_way, key=lambda request: request.began)
            for request in under_way:
                self._record_lost(request)
            self._closed = True
            if self._client:
                with suppress(OSError):
                    self._client.close()
            return self._failure or next(filter(None, map(self._hang, under_way)), None)

    def _begin(self, request: Forwarding) -> ProviderClient:
        with self._lock:
            if self._client is None:
                # Importing an SDK takes seconds, which are not the agent's.
                self._client, started = ProviderClient(self._model), request.began
                request.began = time.monotonic()
                self._tools.refund(request.began - started)
            self._under_way.add(request)
            for event in self._log.news(request.body) if request.api and not self._closed else ():
                self._tools.transcript.add(event)
            return self._client

    def _hear(self, request: Forwarding, outcome: Outcome) -> None:
        with self._lock:
            if self._closed:
                return
            self._under_way.discard(request)
            self._last_outcome_at = now = time.monotonic()
            if isinstance(outcome, Reply):
                self._log.names |= {call.id: call.name for call in outcome.tool_calls}
                calls = [asdict(call) for call in outcome.tool_calls] or None
                self._record(request, outcome.text, outcome.usage, stop=str(outcome.stop), calls=calls)
                self._require_seen(request, outcome)
            else:
                self._record_lost(request)
            if isinstance(outcome, ProviderError):
                # Requests that failed side by side lost the same seconds.
                lost = min(now - max(request.began, self._failed_at), MAX_SECONDS_LOST - self._refunded)
                self._tools.refund(lost)
                self._failure, self._failed_at, self._refunded = outcome, now, self._refunded + lost
            elif request.began >= self._failed_at and (outcome or request.was_refused):
                self._failure = None

    def _require_seen(self, request: Forwarding, reply: Reply) -> None:
        """An overflow that the server reports is the agent's own, since it wrote the request."""
        try:
            if reply.stop is not Stop.CONTEXT_FULL:
                self._history.check(request.body, reply)
        except ProviderError as error:
            self.fault = self.fault or error

    def _hang(self, request: Forwarding) -> ProviderError | None:
        """Return the failure that a request amounts to, if the agent's end found it without an answer.

        A model that is still thinking when the time runs out is as silent as a server that has hung.
        """
        quiet = time.monotonic() - (request.heard or request.began)
        is_latest = request.began >= self._last_outcome_at and not request.heard
        gave_up = self._tools.budget.peek_seconds() > 0
        if quiet < LONGEST_SILENCE and not (is_latest and (gave_up or not self._tools.transcript.replies)):
            return None
        return ProviderError(f"{address(self._model)}: no answer for {quiet:.3g} s")

    def _record_lost(self, request: Forwarding) -> None:
        if (usage := request.usage_so_far) != Usage():
            self._record(request, "", usage, stop="unfinished")

    def _record(self, request: Forwarding, text: str, usage: Usage, **fields: Any) -> None:
        model, name = self._model, str(request.body.get("model") or self._model.name)
        if name != model.name:
            fields["model"] = f"{model.cloud or model.provider}/{name}"
        if request.api and (
            effort := effort_in(with_settings(request.body, model, request.api), request.api)
        ):
            fields["effort"] = effort
        tokens = {kind: count for kind, count in asdict(usage).items() if count > 0}
        self._tools.transcript.add_relayed_reply(name, text, tokens, **fields)
