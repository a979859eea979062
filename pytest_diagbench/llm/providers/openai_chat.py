"""OpenAI's Chat Completions API, which is the only one that many compatible servers speak."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import openai

from pytest_diagbench.llm.conversation import (
    Conversation,
    json_text,
    sendable_arguments,
    sendable_name,
    sendable_text,
    tool_call,
)
from pytest_diagbench.llm.failures import Outage
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers.openai_client import connect, json_schema
from pytest_diagbench.llm.providers.streaming import Event, RequestLimits, read_events
from pytest_diagbench.llm.replies import Reply, Stop, ToolCall, Usage
from pytest_diagbench.llm.structured import Shape
from pytest_diagbench.llm.tools import Observation, ToolSpec

_STOPS = {
    **dict.fromkeys(("stop", "tool_calls", "function_call"), Stop.COMPLETE),
    **dict.fromkeys(("eos", "eos_token", "end_turn", "stop_sequence"), Stop.COMPLETE),
    "length": Stop.TRUNCATED,
    "content_filter": Stop.REFUSED,
}
# Compatible servers' names for reasoning. Each is sent back only to a server that sent it.
_REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details")


@dataclass
class _CallDraft:
    index: object
    id: object
    name: str = ""
    arguments: str = ""
    extras: Event = field(default_factory=dict)


@dataclass
class _Draft:
    """A reply as its chunks add up."""

    text: str = ""
    refusal: str = ""
    reasoning: Event = field(default_factory=dict)
    calls: list[_CallDraft] = field(default_factory=list)
    finish_reason: str | None = None
    usage: Event = field(default_factory=dict)

    def add(self, delta: Event) -> None:
        self.text += delta.get("content") or ""
        self.refusal += delta.get("refusal") or ""
        for name in _REASONING_FIELDS:
            if more := delta.get(name):
                self.reasoning[name] = self.reasoning[name] + more if name in self.reasoning else more
        for piece in delta.get("tool_calls") or ():
            call, function = self._call_of(piece), piece.get("function") or {}
            call.name = call.name or function.get("name") or ""
            call.arguments += json_text(function.get("arguments"))
            if "extra_content" in piece:
                call.extras["extra_content"] = piece["extra_content"]

    def _call_of(self, piece: Event) -> _CallDraft:
        # Some servers give every call the same index, or none, and tell them apart by id alone.
        index, call_id = piece.get("index"), piece.get("id")
        named = (piece.get("function") or {}).get("name")
        for call in reversed(self.calls):
            if call.index == index and not (named and call_id and call_id != call.id):
                return call
        self.calls.append(_CallDraft(index, call_id))
        return self.calls[-1]


class ChatConversation(Conversation):
    """A conversation over the Chat Completions API."""

    def __init__(
        self, model: Model, system: str, specs: Sequence[ToolSpec], shape: Shape | None = None
    ) -> None:
        self._client = connect(model)
        self._history: list[Any] = [{"role": "system", "content": sendable_text(system)}] if system else []
        tools: list[Any] = [spec.as_function() for spec in specs]
        output: Any = shape and {"type": "json_schema", "json_schema": json_schema(shape)}
        self._send = partial(
            self._client.chat.completions.with_streaming_response.create,
            model=model.name,
            tools=tools or openai.omit,
            response_format=output or openai.omit,
            stream=True,
            stream_options={"include_usage": True},
        )

    def say(self, text: str) -> None:
        self._history.append({"role": "user", "content": sendable_text(text)})

    def answer(self, results: Sequence[tuple[ToolCall, Observation]]) -> None:
        self._history += [
            {"role": "tool", "tool_call_id": call.id, "content": sendable_text(seen.text)}
            for call, seen in results
        ]

    def request(self, limits: RequestLimits) -> Reply:
        send = partial(self._send, messages=self._history, timeout=limits.silence)
        with closing(read_events(send, limits)) as events:
            draft, stop = _gather(events)
        calls: list[ToolCall] = []
        sent_calls = []
        for written in draft.calls if stop is Stop.COMPLETE else ():
            call = tool_call(written.id, written.name, written.arguments, calls)
            function = {"name": sendable_name(call), "arguments": sendable_arguments(call)}
            sent_calls.append({"id": call.id, "type": "function", "function": function, **written.extras})
            calls.append(call)
        reply = Reply(draft.text + draft.refusal, tuple(calls), stop, _usage(draft.usage))
        message = {"role": "assistant", "content": sendable_text(reply.text), **draft.reasoning}
        if calls:
            message["tool_calls"] = sent_calls
            if not reply.text.strip():
                message["content"] = None
        self._history.append(message)
        return reply

    def close(self) -> None:
        self._client.close()


def _gather(events: Iterable[Event]) -> tuple[_Draft, Stop]:
    draft = _Draft()
    for event in events:
        draft.usage = event.get("usage") or draft.usage
        for choice in event.get("choices") or ():
            draft.add(choice.get("delta") or {})
            draft.finish_reason = choice.get("finish_reason") or draft.finish_reason
            if draft.finish_reason and draft.finish_reason not in _STOPS:
                raise Outage(f"the server gave up on the reply: {draft.finish_reason}")
    if not draft.finish_reason:
        raise Outage("the reply broke off, or was not an event stream")
    return draft, Stop.REFUSED if draft.refusal else _STOPS[draft.finish_reason]


def _usage(usage: Event) -> Usage:
    details = usage.get("prompt_tokens_details") or {}
    return Usage(
        input_tokens=int(usage.get("prompt_tokens") or 0),
        cached_input_tokens=int(details.get("cached_tokens") or 0),
        cache_write_tokens=int(details.get("cache_write_tokens") or 0),
        output_tokens=int(usage.get("completion_tokens") or 0),
    )
