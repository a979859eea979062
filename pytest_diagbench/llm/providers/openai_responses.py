"""OpenAI's Responses API. Nothing is stored on the server: each request carries the whole history."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from pytest_diagbench.llm.conversation import (
    Conversation,
    checked_stop,
    output_tokens,
    sendable_arguments,
    sendable_name,
    sendable_text,
    tool_call,
)
from pytest_diagbench.llm.failures import ProviderOutage, Rejection
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers.clients import ProviderClient
from pytest_diagbench.llm.providers.streaming import Event, RequestLimits, read_events
from pytest_diagbench.llm.replies import Reply, Stop, ToolCall, Usage
from pytest_diagbench.llm.structured import Shape
from pytest_diagbench.llm.tools import Observation, ToolSpec

_INCOMPLETE = {"max_output_tokens": Stop.TRUNCATED, "content_filter": Stop.REFUSED}


class ResponsesConversation(Conversation):
    """A conversation over the Responses API."""

    def __init__(
        self, model: Model, system: str, specs: Sequence[ToolSpec], shape: Shape | None = None
    ) -> None:
        self._client = ProviderClient(model)
        self._history: list[Any] = []
        # Strict mode, the default here, would make every optional parameter a required one.
        tools: list[Any] = [
            {
                "type": "function",
                "name": spec.name,
                "description": spec.description,
                "parameters": dict(spec.parameters),
                "strict": False,
            }
            for spec in specs
        ]
        self._body: Event = {"model": model.name, "store": False, "stream": True}
        self._body |= {"instructions": sendable_text(system)} if system else {}
        self._body |= {"tools": tools} if tools else {}
        if shape:
            self._body["text"] = {"format": {"type": "json_schema", **shape.as_strict()}}
        self.echoed_format = False
        """Whether the last response named the schema that it was held to, as one that applies it does."""

    def say(self, text: str) -> None:
        # A reply that couldn't be parsed left no turn, and some chat templates need turns to alternate.
        last = self._history[-1] if self._history else {}
        if last.get("role") == "user" or last.get("type") == "function_call_output":
            self._history.append(_assistant_turn(""))
        self._history.append({"role": "user", "content": sendable_text(text)})

    def answer(self, results: Sequence[tuple[ToolCall, Observation]]) -> None:
        self._history += [
            {"type": "function_call_output", "call_id": call.id, "output": sendable_text(seen.text)}
            for call, seen in results
        ]

    def request(self, limits: RequestLimits) -> Reply:
        send = partial(self._client.post, "responses", {**self._body, "input": self._history}, limits.silence)
        with closing(read_events(send, limits)) as events:
            response, items = gather(events)
        text, stop = text_and_stop(response, items)
        self.echoed_format = ((response.get("text") or {}).get("format") or {}).get("type") == "json_schema"
        calls: list[ToolCall] = []
        for item in items:
            if item["type"] == "function_call" and stop is Stop.COMPLETE:
                call = tool_call(item.get("call_id"), item.get("name"), item.get("arguments"), calls)
                item.update(call_id=call.id, name=sendable_name(call), arguments=sendable_arguments(call))
                calls.append(call)
        reply = Reply(text, tuple(calls), stop, usage_of(response.get("usage") or {}))
        if stop is Stop.COMPLETE and (calls or text.strip()):
            self._history += _replayable(items)
        else:
            self._history.append(_assistant_turn(text))
        return reply

    def close(self) -> None:
        self._client.close()


def _assistant_turn(text: str) -> Event:
    """llama.cpp refuses one without its `type`."""
    return {"type": "message", "role": "assistant", "content": sendable_text(text)}


def gather(events: Iterable[Event]) -> tuple[Event, list[Event]]:
    """Return a stream's final response and its output, which some servers give only item by item."""
    items = []
    for event in events:
        match event.get("type"):
            case "response.output_item.done":
                items.append(event["item"])
            case "response.failed":
                raise Rejection(event["response"].get("error"))
            case "response.completed" | "response.incomplete":
                return event["response"], event["response"].get("output") or items
    raise ProviderOutage("the reply broke off, or was not an event stream")


def text_and_stop(response: Event, items: Sequence[Event]) -> tuple[str, Stop]:
    """Return a response's text, and why it ended."""
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    text = "".join(part.get("text") or part.get("refusal") or "" for part in parts)
    stop = Stop.REFUSED if any(part["type"] == "refusal" for part in parts) else _stop(response, items)
    wrote = bool(text) or any(item["type"] != "message" for item in items)
    return text, checked_stop(stop, usage_of(response.get("usage") or {}), wrote=wrote)


def _stop(response: Event, items: Sequence[Event]) -> Stop:
    if response.get("status") == "incomplete":
        reason = (response.get("incomplete_details") or {}).get("reason")
        if reason not in _INCOMPLETE:
            raise ProviderOutage(f"the server gave up on the reply: {reason}")
        return _INCOMPLETE[reason]
    return Stop.TRUNCATED if any(item.get("status") == "incomplete" for item in items) else Stop.COMPLETE


def _replayable(items: Sequence[Event]) -> list[Event]:
    """The items without reasoning that would be rejected: a bare id, or one that nothing follows."""
    kept = [
        item
        for item in items
        if item["type"] != "reasoning" or item.get("encrypted_content") or item.get("content")
    ]
    if len(kept) < len(items):
        # An id ties an item to the reasoning before it, which the server would then miss.
        for item in kept:
            if item["type"] != "reasoning":
                item.pop("id", None)
    while kept[-1]["type"] == "reasoning":
        kept.pop()
    return kept


def usage_of(usage: Event) -> Usage:
    """Convert the API's token counts."""
    details = usage.get("input_tokens_details") or {}
    return Usage(
        input_tokens=int(usage.get("input_tokens") or 0),
        cached_input_tokens=int(details.get("cached_tokens") or 0),
        cache_write_tokens=int(details.get("cache_write_tokens") or 0),
        output_tokens=output_tokens(
            *(int(usage.get(name) or 0) for name in ("output_tokens", "input_tokens", "total_tokens"))
        ),
    )
