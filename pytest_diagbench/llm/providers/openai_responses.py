"""OpenAI's Responses API. Nothing is stored on the server: each request carries the whole history."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import openai

from pytest_diagbench.llm.conversation import (
    Conversation,
    sendable_arguments,
    sendable_name,
    sendable_text,
    tool_call,
)
from pytest_diagbench.llm.failures import Outage, Rejection
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers.openai_client import connect, json_schema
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
        self._client = connect(model)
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
        output: Any = shape and {"format": {"type": "json_schema", **json_schema(shape)}}
        self._send = partial(
            self._client.responses.with_streaming_response.create,
            model=model.name,
            instructions=sendable_text(system) if system else openai.omit,
            tools=tools or openai.omit,
            text=output or openai.omit,
            store=False,
            stream=True,
        )

    def say(self, text: str) -> None:
        self._history.append({"role": "user", "content": sendable_text(text)})

    def answer(self, results: Sequence[tuple[ToolCall, Observation]]) -> None:
        self._history += [
            {"type": "function_call_output", "call_id": call.id, "output": sendable_text(seen.text)}
            for call, seen in results
        ]

    def request(self, limits: RequestLimits) -> Reply:
        send = partial(self._send, input=self._history, timeout=limits.silence)
        with closing(read_events(send, limits)) as events:
            response, items = gather(events)
        text, stop = text_and_stop(response, items)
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
            self._history.append({"role": "assistant", "content": sendable_text(text)})
        return reply

    def close(self) -> None:
        self._client.close()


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
    raise Outage("the reply broke off, or was not an event stream")


def text_and_stop(response: Event, items: Sequence[Event]) -> tuple[str, Stop]:
    """Return a response's text, and why it ended."""
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    text = "".join(part.get("text") or part.get("refusal") or "" for part in parts)
    return text, Stop.REFUSED if any(part["type"] == "refusal" for part in parts) else _stop(response, items)


def _stop(response: Event, items: Sequence[Event]) -> Stop:
    if response.get("status") == "incomplete":
        reason = (response.get("incomplete_details") or {}).get("reason")
        if reason not in _INCOMPLETE:
            raise Outage(f"the server gave up on the reply: {reason}")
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
        output_tokens=int(usage.get("output_tokens") or 0),
    )
