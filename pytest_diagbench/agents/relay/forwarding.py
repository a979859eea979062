"""Passing one request of a user's agent to the provider, and its reply back, which is read on the way.

Nothing is retried, and a stream is passed on as it comes: the agent meets its provider as it is.
"""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import Any
from urllib.parse import parse_qsl

import httpx2

from pytest_diagbench.agents.relay.provider_api import api_named
from pytest_diagbench.agents.relay.server import HttpExchange
from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm.failures import (
    AccountError,
    ProviderOutage,
    Rejection,
    address,
    interpret,
    parsed_body,
    printable,
    without_keys,
)
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers.clients import ANTHROPIC_URL, OPENAI_URL, ProviderClient, login_headers
from pytest_diagbench.llm.providers.request_fields import Api, with_settings
from pytest_diagbench.llm.providers.streaming import Event
from pytest_diagbench.llm.replies import Reply, Stop, Usage

APIS: Mapping[str, Api] = {"/chat/completions": "chat", "/responses": "responses", "/messages": "messages"}
_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed", "message_stop", "error")
# The last two say how the agent's own SDK is to hand it the reply, and would tell ours the same.
_OWN_HEADERS = re.compile(
    r"host|connection|keep-alive|expect|te|upgrade|(content|transfer|accept)-encoding|content-length|"
    r"set-cookie|authorization|(x-)?api-key|openai-(organization|project)|x-stainless-(raw|override).*"
)
_EVENT_END = re.compile(rb"\r?\n\r?\n")

Outcome = Reply | ProviderError | None
"""A reply to record, a failure of the provider's, or neither, as after a mistake of the agent's."""


class Forwarding:
    """One request on its way. `report` hears its outcome once, before the agent can."""

    def __init__(self, exchange: HttpExchange, model: Model, report: "Callable[[Forwarding, Outcome], None]"):
        self.route = re.sub(r"\A(/+v1)*/+", "/", exchange.route).rstrip("/")
        self.api = APIS.get(self.route) if exchange.command == "POST" else None
        body = parsed_body(exchange.content.decode(errors="replace"))
        self.body: dict[str, Any] = body if isinstance(body, dict) else {}
        self.began = time.monotonic()
        self.heard: float | None = None
        """When the provider last sent anything."""
        self.was_refused = False
        """Whether the provider answered a request for a reply with an error's status."""
        self._exchange, self._model, self._report = exchange, model, report
        self._events: list[Event] = []
        self._is_reported = self._is_streaming = False
        options = self.body.get("stream_options")
        self._options = options if isinstance(options, dict) else {}
        # Chat Completions counts a stream's tokens only if it is asked to.
        is_uncounted = self.body.get("stream") and not self._options.get("include_usage")
        self._adds_usage = self.api == "chat" and bool(is_uncounted)

    @property
    def usage_so_far(self) -> Usage:
        """The tokens that a reply has reported, whole or not."""
        with suppress(AttributeError, TypeError, ValueError):
            return api_named(self.api or "responses").usage_so_far(self._events.copy())
        return Usage()

    def run(self, client: ProviderClient, timeout: float) -> None:
        """Send the request, and answer the agent. Raises ConnectionError if the agent hangs up."""
        try:
            with self._send(client, timeout) as response:
                self.heard = time.monotonic()
                if response.status_code >= 300:
                    self._pass_refusal(response)
                elif "event-stream" in response.headers.get("content-type", ""):
                    self._pass_stream(response)
                else:
                    self._pass_whole(response)
        except ConnectionError:
            raise
        except Exception as error:
            if (refusal := getattr(error, "response", None)) is None:
                self._pass_outage(error.__cause__ or error)
            elif self._adds_usage and re.search("stream_options|include_usage", refusal.text):
                self._adds_usage = False
                self.run(client, timeout)
            else:
                self._pass_refusal(refusal)
        finally:
            self._settle(None)

    def _send(self, client: ProviderClient, timeout: float) -> AbstractContextManager[httpx2.Response]:
        headers, query = _passed_on(self._exchange.fields), self._exchange.query
        if not self.api:
            return self._send_as_it_is(headers, query, timeout)
        more = {"stream_options": self._options | {"include_usage": True}} if self._adds_usage else {}
        return client.post(self.api, self.body | more, timeout, headers, dict(parse_qsl(query)))

    @contextmanager
    def _send_as_it_is(
        self, headers: dict[str, str], query: str, timeout: float
    ) -> Iterator[httpx2.Response]:
        """For a route that asks for no reply, such as the list of models or a count of tokens."""
        model, root = self._model, self._model.base_url or OPENAI_URL
        if model.provider == "anthropic":
            root = (model.base_url or ANTHROPIC_URL).removesuffix("/v1") + "/v1"
            headers["x-api-key"] = model.api_key
        headers |= {name.lower(): text for name, text in login_headers(model).items()}
        url, content = f"{root}{self.route}?{query}".removesuffix("?"), self._exchange.content
        with httpx2.stream(
            self._exchange.command, url, headers=headers, content=content or None, timeout=timeout
        ) as response:
            yield response

    def _pass_refusal(self, response: httpx2.Response) -> None:
        self.was_refused = bool(self.api)
        text = without_keys(response.read().decode(errors="replace"), self._model)
        self._settle(self._blame(Rejection(parsed_body(text), response.status_code, response.headers)))
        self._exchange.respond(response.status_code, text.encode(), _passed_on(response.headers))

    def _pass_outage(self, error: BaseException) -> None:
        failure = self._failure(f"{type(error).__name__}: {error}")
        self._settle(failure)
        if not self._is_streaming:
            self._exchange.refuse(502, str(failure))

    def _pass_whole(self, response: httpx2.Response) -> None:
        content = response.read()
        self._settle(self._read(parsed_body(content.decode(errors="replace"))))
        self._exchange.respond(response.status_code, content, _passed_on(response.headers))

    def _pass_stream(self, response: httpx2.Response) -> None:
        self._is_streaming = True
        self._exchange.begin_stream(_passed_on(response.headers))
        held = b""
        with closing(response):
            for block, data in _blocks(response.iter_bytes()):
                self.heard = time.monotonic()
                parsed = parsed_body(data)
                event = parsed if isinstance(parsed, dict) else {}
                self._events += [event] if event else []
                if data == "[DONE]" or event.get("error") or event.get("type") in _LAST_EVENTS:
                    self._settle(self._read())
                if self._adds_usage and event.get("usage") and not event.get("choices"):
                    continue  # An agent that didn't ask for it may expect a choice in every chunk.
                if event.get("error") or event.get("type") == "response.failed":
                    block = without_keys(block.decode(errors="replace"), self._model).encode()
                # An agent may hang up at the chunk that ends the text, and the count comes after it.
                if not self._is_reported and (held or _ends_the_text(event)):
                    held += block
                else:
                    self._exchange.send_piece(held + block)
                    held = b""
        self._settle(self._read())
        self._exchange.send_piece(held)
        self._exchange.end_stream()

    def _read(self, whole: object = None) -> Outcome:
        """Return what the events amount to, or else the `whole` body of a reply that was not streamed."""
        if self._is_reported or not self.api:
            return _billed(whole) if self._exchange.command == "POST" else None
        api = api_named(self.api)
        try:
            if whole is not None:
                is_error = isinstance(whole, dict) and whole.get("error") and "output" not in whole
                self._events = [whole] if isinstance(whole, dict) and is_error else api.events_of(whole)
            if error := next((e for e in self._events if e.get("error") or e.get("type") == "error"), None):
                raise Rejection(error)
            return api.read(self._events)
        except Rejection as rejection:
            return self._blame(rejection)
        except ProviderOutage as outage:
            return self._failure(str(outage))
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            return self._failure(f"the reply is not in the API's format: {error!r}")

    def _blame(self, rejection: Rejection) -> ProviderError | None:
        """Return the provider's failure, or None if the request was turned down for what the agent wrote."""
        meaning, status = interpret(rejection, self._model), rejection.status or 0
        if isinstance(meaning, ProviderOutage):
            return self._failure(str(meaning))
        if isinstance(meaning, Reply) or not self.api:
            return None
        sent = with_settings(self.body, self._model, self.api)
        ours = [name for name in sent if sent[name] != self.body.get(name)]
        is_about_ours = ours and any(name in rejection.text for name in (*ours, "effort"))
        is_theirs = isinstance(meaning, AccountError) or status < 400 or status in (403, 405, 407, 501)
        return meaning if is_theirs or is_about_ours else None

    def _failure(self, detail: str) -> ProviderError:
        return ProviderError(f"{address(self._model)}: {printable(detail, self._model)}")

    def _settle(self, outcome: Outcome) -> None:
        if not self._is_reported:
            self._is_reported = True
            self._report(self, outcome)


def _passed_on(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in headers.items() if not _OWN_HEADERS.fullmatch(name.lower())}


def _blocks(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, str]]:
    """Yield each server-sent event as it came, and its data."""
    rest = b""
    for chunk in chunks:
        rest, start = rest + chunk, 0
        for end in _EVENT_END.finditer(rest):
            yield rest[start : end.end()], _data(rest[start : end.start()])
            start = end.end()
        rest = rest[start:]
    yield rest, _data(rest)


def _data(block: bytes) -> str:
    lines = (line.removeprefix(b"data:").strip() for line in block.splitlines() if line.startswith(b"data:"))
    return b"\n".join(lines).decode(errors="replace")


def _ends_the_text(event: Event) -> bool:
    return any(choice.get("finish_reason") for choice in event.get("choices") or ())


def _billed(whole: object) -> Reply | None:
    """Return the tokens of another route's answer, such as an embedding's, as a reply with no text."""
    if not isinstance(whole, dict) or not isinstance(usage := whole.get("usage"), dict):
        return None
    read, written = (
        int(usage.get(f"{new}_tokens") or usage.get(f"{old}_tokens") or 0)
        for new, old in (("input", "prompt"), ("output", "completion"))
    )
    return Reply("", (), Stop.COMPLETE, Usage(input_tokens=read, output_tokens=written))
