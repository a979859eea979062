"""Sends a CLI's request to the provider as it is, with our key, our retries and our reading of the reply."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import httpx2

from pytest_diagbench.agents.relay.provider_api import api_of
from pytest_diagbench.llm.conversation import Conversation
from pytest_diagbench.llm.dialogue import Dialogue, TimeBudget
from pytest_diagbench.llm.failures import OutOfTime, Rejection
from pytest_diagbench.llm.models import SHORTEST_SECRET, Model
from pytest_diagbench.llm.providers.streaming import Event, RequestLimits, read_events
from pytest_diagbench.llm.replies import Reply, ToolCall, Usage
from pytest_diagbench.llm.tools import Observation

_NOT_PASSED_ON = {"host", "authorization", "x-api-key", "connection", "content-length", "accept-encoding"}


@dataclass(frozen=True)
class Request:
    """An HTTP request from the CLI."""

    query: str
    headers: Mapping[str, str]
    content: bytes


@dataclass(frozen=True)
class Response:
    """An HTTP response for the CLI."""

    status: int
    content: bytes


class Upstream(Dialogue):
    """A dialogue whose history the CLI keeps.

    A reply is handed on only once it is whole, so the CLI never runs a call of an attempt that then failed.
    """

    def __init__(self, model: Model, budget: TimeBudget, on_lost: Callable[[Usage], None]) -> None:
        """`on_lost` is told what the provider reported for each attempt that gave no whole reply."""
        self._on_lost = on_lost
        # Codex can't change to Chat Completions, so that is neither tried nor suggested.
        super().__init__(replace(model, openai_api="chat"), "", "", (), budget)

    def forward(self, request: Request) -> Reply:
        """Send a request, with retries, and return the whole reply."""
        self.relayed.pending = request
        return self.next_reply()

    def _connect(self, *, chat: bool) -> Conversation:
        self.relayed = _RelayedConversation(self._model, self._on_lost)
        return self.relayed


class _RelayedConversation:
    def __init__(self, model: Model, on_lost: Callable[[Usage], None]) -> None:
        self.pending = Request("", {}, b"")
        self.response: Response | None = None
        """The last attempt's, if that was a whole reply or had an error's status."""
        self._model = model
        self._provider = api_of(model)
        self._on_lost = on_lost
        self._client = httpx2.Client(follow_redirects=False)
        self._events: list[Event] = []
        self._closed = False

    def say(self, text: str) -> None:
        raise NotImplementedError

    def answer(self, results: Sequence[tuple[ToolCall, Observation]]) -> None:
        raise NotImplementedError

    def request(self, limits: RequestLimits) -> Reply:
        if self._closed:
            raise OutOfTime
        self.response = None
        sent: list[str] = []
        try:
            with closing(read_events(partial(self._send, limits.silence), limits)) as events:
                reply = self._provider.read(self._noted(events, sent))
        except Exception:
            self._count_the_unfinished()
            raise
        self._events = []
        self.response = Response(200, "".join(sent).encode())
        return reply

    def close(self) -> None:
        self._closed = True
        self._count_the_unfinished()
        self._client.close()

    def _count_the_unfinished(self) -> None:
        events, self._events = self._events, []
        if (usage := self._provider.usage_so_far(events)) != Usage():
            self._on_lost(usage)

    def _noted(self, events: Iterable[Event], sent: list[str]) -> Iterator[Event]:
        for event in events:
            if self._closed:
                raise OutOfTime
            self._events.append(event)
            sent.append(f"event: {event.get('type')}\ndata: {json.dumps(event)}\n\n")
            yield event

    @contextmanager
    def _send(self, timeout: float) -> Iterator[httpx2.Response]:
        request = self.pending
        headers = {name: text for name, text in request.headers.items() if name not in _NOT_PASSED_ON}
        with self._client.stream(
            "POST",
            self._provider.url + (f"?{request.query}" if request.query else ""),
            headers=headers | self._provider.login,
            content=request.content,
            timeout=timeout,
        ) as response:
            if response.status_code >= 300:
                text = response.read().decode(errors="replace")
                self.response = Response(response.status_code, self._without_key(text))
                raise Rejection(_parsed(text), response.status_code, response.headers)
            yield response

    def _without_key(self, text: str) -> bytes:
        key = self._model.api_key
        return (text.replace(key, "[key]") if len(key) >= SHORTEST_SECRET else text).encode()


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
