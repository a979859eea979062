"""Sends a CLI's request to the provider, with our key, settings and retries, and reads the reply."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import httpx2

from pytest_diagbench.agents.relay.history import HistoryCheck
from pytest_diagbench.agents.relay.namespaces import FlatTools
from pytest_diagbench.agents.relay.provider_api import api_of
from pytest_diagbench.llm.conversation import Conversation
from pytest_diagbench.llm.dialogue import Dialogue, TimeBudget
from pytest_diagbench.llm.failures import OutOfTime, without_keys
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers.clients import ProviderClient
from pytest_diagbench.llm.providers.request_fields import effort_in, with_settings
from pytest_diagbench.llm.providers.streaming import Event, RequestLimits, read_events
from pytest_diagbench.llm.replies import Reply, ToolCall, Usage
from pytest_diagbench.llm.tools import Observation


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
        self._history = HistoryCheck(model)
        # Codex can't change to Chat Completions, so that is neither tried nor suggested.
        super().__init__(replace(model, openai_api="chat"), "", "", (), budget)

    def forward(self, request: Request) -> Reply:
        """Send a request, with retries, and return the whole reply."""
        self.relayed.pending = request
        return self.next_reply()

    @property
    def effort(self) -> str | None:
        """The reasoning effort that the last request was sent with, if any."""
        return effort_in(self.relayed.body, api_of(self._model).name)

    def require_seen(self, reply: Reply) -> None:
        """Raise `ProviderError` if the latest reply shows that the model was not given the whole task."""
        self._history.check(self.relayed.body, reply)

    def _connect(self, *, chat: bool) -> Conversation:
        self.relayed = _RelayedConversation(self._model, self._on_lost)
        return self.relayed


class _RelayedConversation:
    def __init__(self, model: Model, on_lost: Callable[[Usage], None]) -> None:
        self.pending = Request("", {}, b"")
        self.body: Mapping[str, Any] = {}
        """That of the last request, with the run's settings."""
        self.response: Response | None = None
        """The last attempt's, if that was a whole reply or had an error's status."""
        self._model = model
        self._provider = api_of(model)
        self._on_lost = on_lost
        self._client = ProviderClient(model)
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
        body = json.loads(self.pending.content)
        # A CLI may spell the model's name out, as Claude Code does with `sonnet`.
        self.body = body = with_settings(body, replace(self._model, name=body["model"]), self._provider.name)
        flat = FlatTools(body) if self._provider.name == "responses" and not self._model.is_hosted else None
        send = partial(self._send, flat.request if flat else body, limits.silence)
        try:
            with closing(read_events(send, limits)) as events:
                reply = self._provider.read(self._noted(events, sent, flat))
        except OutOfTime:
            self._count_the_unfinished()
            raise OutOfTime from None  # Without its tokens, which are counted now.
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

    def _noted(self, events: Iterable[Event], sent: list[str], flat: FlatTools | None) -> Iterator[Event]:
        for event in events:
            if self._closed:
                raise OutOfTime
            if flat:
                flat.restore(event)
            self._events.append(event)
            sent.append(f"event: {event.get('type')}\ndata: {json.dumps(event)}\n\n")
            yield event

    @contextmanager
    def _send(self, body: Mapping[str, Any], timeout: float) -> Iterator[httpx2.Response]:
        headers, query = self.pending.headers, dict(parse_qsl(self.pending.query))
        try:
            with self._client.post(self._provider.name, body, timeout, headers, query) as response:
                yield response
        except Exception as error:
            if (refusal := getattr(error, "response", None)) is not None:
                self.response = Response(
                    refusal.status_code, without_keys(refusal.text, self._model).encode()
                )
            raise
