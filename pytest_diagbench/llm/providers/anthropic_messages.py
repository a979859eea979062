"""Anthropic's Messages API."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from pytest_diagbench.llm.conversation import (
    Conversation,
    checked_stop,
    sendable_input,
    sendable_name,
    sendable_text,
    tool_call,
)
from pytest_diagbench.llm.failures import OutOfTime, ProviderOutage
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers.clients import ProviderClient
from pytest_diagbench.llm.providers.streaming import Event, RequestLimits, read_events
from pytest_diagbench.llm.replies import Reply, Stop, ToolCall, Usage
from pytest_diagbench.llm.structured import Shape
from pytest_diagbench.llm.tools import Observation, ToolSpec

_STOPS = {
    **dict.fromkeys(("end_turn", "tool_use", "stop_sequence"), Stop.COMPLETE),
    "max_tokens": Stop.TRUNCATED,
    "pause_turn": Stop.PAUSED,
    "refusal": Stop.REFUSED,
    "model_context_window_exceeded": Stop.CONTEXT_FULL,
    "schema_enforcement_failed": Stop.MALFORMED,
}
_DELTA_FIELDS = ("text", "thinking", "signature", "partial_json")


class MessagesConversation(Conversation):
    """A conversation over the Messages API, with prompt caching where it pays."""

    def __init__(
        self, model: Model, system: str, specs: Sequence[ToolSpec], shape: Shape | None, recurring: bool
    ) -> None:
        self._client = ProviderClient(model)
        self._history: list[Any] = []
        self._worth_caching = recurring or bool(specs)
        tools: list[Any] = [
            {"name": spec.name, "description": spec.description, "input_schema": dict(spec.parameters)}
            for spec in specs
        ]
        self._body: Event = {"model": model.name, "max_tokens": model.anthropic_max_tokens, "stream": True}
        self._body |= {"system": sendable_text(system)} if system else {}
        self._body |= {"tools": tools} if tools else {}
        if shape:
            self._body["output_config"] = {"format": {"type": "json_schema", "schema": dict(shape.schema)}}

    def say(self, text: str) -> None:
        self._history.append({"role": "user", "content": [_text_block(text)]})

    def answer(self, results: Sequence[tuple[ToolCall, Observation]]) -> None:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": sendable_text(seen.text),
                "is_error": seen.is_error,
            }
            for call, seen in results
        ]
        self._history.append({"role": "user", "content": blocks})

    def request(self, limits: RequestLimits) -> Reply:
        messages = _with_cache_mark(self._history) if self._worth_caching else self._history
        send = partial(self._client.post, "messages", {**self._body, "messages": messages}, limits.silence)
        with closing(read_events(send, limits)) as events:
            blocks, stop, usage = gather(events)
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        calls: list[ToolCall] = []
        for block in blocks:
            if block["type"] == "tool_use" and stop is Stop.COMPLETE:
                arguments = block.pop("partial_json", None) or block.get("input")
                call = tool_call(block.get("id"), block.get("name"), arguments, calls)
                block.update(id=call.id, name=sendable_name(call), input=sendable_input(call))
                calls.append(call)
        if stop is Stop.COMPLETE and (calls or text.strip()):
            content = [block for block in blocks if block["type"] != "text" or block["text"].strip()]
        else:
            content = [_text_block(text)]
        self._history.append({"role": "assistant", "content": content})
        return Reply(text, tuple(calls), stop, usage)

    def close(self) -> None:
        self._client.close()


def _text_block(text: str) -> Event:
    return {"type": "text", "text": sendable_text(text)}


def _with_cache_mark(history: Sequence[Event]) -> list[Any]:
    """The history with its end marked, so that the next step reads all of it from the prompt cache."""
    *earlier, last = history
    *blocks, block = last["content"]
    return [*earlier, {**last, "content": [*blocks, {**block, "cache_control": {"type": "ephemeral"}}]}]


def gather(events: Iterable[Event]) -> tuple[list[Event], Stop, Usage]:
    """Assemble a stream's events into the reply's content blocks, stop reason and token counts."""
    counts: Event = {}
    try:
        blocks, stop = _assemble(events, counts)
    except OutOfTime as late:
        late.usage = usage_of(counts)
        raise
    usage = usage_of(counts)
    wrote = any(block["type"] != "text" or block["text"] for block in blocks)
    return blocks, checked_stop(stop, usage, wrote=wrote), usage


def _assemble(events: Iterable[Event], counts: Event) -> tuple[list[Event], Stop]:
    blocks: dict[int, Event] = {}
    reason = None
    for event in events:
        match event.get("type"):
            case "message_start":
                counts |= event["message"].get("usage") or {}
            case "content_block_start":
                blocks[event["index"]] = event["content_block"]
            case "content_block_delta":
                block = blocks[event["index"]]
                for name in _DELTA_FIELDS:
                    if name in event["delta"]:
                        block[name] = (block.get(name) or "") + event["delta"][name]
            case "message_delta":
                reason = event["delta"].get("stop_reason") or reason
                # These are totals so far, and those that haven't changed may be null.
                totals = (event.get("usage") or {}).items()
                counts |= {name: n for name, n in totals if n or (name, n) == ("output_tokens", 0)}
            case "message_stop":
                if reason not in _STOPS:
                    raise ProviderOutage(f"the server gave up on the reply: {reason}")
                return list(blocks.values()), _STOPS[reason]
    raise ProviderOutage("the reply broke off, or was not an event stream")


def usage_of(counts: Event) -> Usage:
    """Convert the API's token counts, whose `input_tokens` leave out the cache's."""
    read = int(counts.get("cache_read_input_tokens") or 0)
    written = int(counts.get("cache_creation_input_tokens") or 0)
    return Usage(
        input_tokens=int(counts.get("input_tokens") or 0) + read + written,
        cached_input_tokens=read,
        cache_write_tokens=written,
        output_tokens=int(counts.get("output_tokens") or 0),
    )
