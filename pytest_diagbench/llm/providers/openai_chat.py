"""OpenAI's Chat Completions API, which is the only one that many compatible servers speak."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pytest_diagbench.llm.conversation import (
    NO_TEXT,
    Conversation,
    checked_stop,
    json_text,
    output_tokens,
    sendable_arguments,
    sendable_name,
    sendable_text,
    tool_call,
)
from pytest_diagbench.llm.failures import ProviderOutage
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers.clients import ProviderClient
from pytest_diagbench.llm.providers.streaming import Event, RequestLimits, read_events
from pytest_diagbench.llm.replies import Reply, Stop, ToolCall, Usage
from pytest_diagbench.llm.structured import Shape
from pytest_diagbench.llm.tools import Observation, ToolSpec

_STOPS = {
    **dict.fromkeys(("stop", "tool_calls", "function_call"), Stop.COMPLETE),
    **dict.fromkeys(("eos", "eos_token", "end_turn", "stop_sequence"), Stop.COMPLETE),
    "length": Stop.TRUNCATED,
    "content_filter": Stop.REFUSED,
    "model_length": Stop.CONTEXT_FULL,
    **dict.fromkeys(
        ("function_call_filter", "malformed_function_call", "unexpected_tool_call"), Stop.MALFORMED
    ),
}
# Compatible servers' names for reasoning. Each is sent back only to a server that sent it.
_REASONING_FIELDS = ("reasoning_content", "reasoning")
# The kinds of OpenRouter's `reasoning_details` that come in pieces, and the field that each piece adds to.
_GROWING = {"reasoning.text": "text", "reasoning.summary": "summary"}


@dataclass
class _CallDraft:
    index: object
    id: object
    name: str = ""
    arguments: str = ""
    extras: Event = field(default_factory=dict)


@dataclass
class ChatDraft:
    """A reply as its chunks add up."""

    text: str = ""
    refusal: str = ""
    reasoning: Event = field(default_factory=dict)
    calls: list[_CallDraft] = field(default_factory=list)
    stop: Stop | None = None
    usage: Event = field(default_factory=dict)

    def add(self, delta: Event) -> None:
        """Add a chunk's `delta`, or the whole `message` of a reply that was not streamed."""
        self.text += delta.get("content") or ""
        self.refusal += delta.get("refusal") or ""
        for name in _REASONING_FIELDS:
            if (more := delta.get(name)) is not None:
                self.reasoning[name] = self.reasoning.get(name, "") + more
        for detail in delta.get("reasoning_details") or ():
            _merge(self.reasoning.setdefault("reasoning_details", []), detail)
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


def _merge(blocks: list[Event], piece: Event) -> None:
    """A block's signature is of its whole text, so a server rejects the pieces in which it was streamed."""
    grows = _GROWING.get(piece.get("type", ""))
    # Without an index, a piece can belong only to the block just before it.
    for block in reversed(blocks if piece.get("index") is not None else blocks[-1:]):
        is_same = all(block.get(key) == piece.get(key) for key in ("type", "index"))
        is_another = block.get("id") and piece.get("id") and block["id"] != piece["id"]
        if grows and is_same and not is_another and not (block.get("signature") and piece.get(grows)):
            text = (block.get(grows) or "") + (piece.get(grows) or "")
            block.update({key: value for key, value in piece.items() if value}, **{grows: text})
            return
    blocks.append(dict(piece))


class ChatConversation(Conversation):
    """A conversation over the Chat Completions API."""

    def __init__(
        self, model: Model, system: str, specs: Sequence[ToolSpec], shape: Shape | None = None
    ) -> None:
        self._client = ProviderClient(model)
        self._history: list[Any] = [{"role": "system", "content": sendable_text(system)}] if system else []
        self._body: Event = {"model": model.name, "stream": True, "stream_options": {"include_usage": True}}
        self._body |= {"tools": [spec.as_function() for spec in specs]} if specs else {}
        if shape:
            strict = {"type": "json_schema", "json_schema": shape.as_strict()}
            self._body["response_format"] = strict if shape.enforced else {"type": "json_object"}
        self._always: Event = {}
        """A server that has sent `reasoning_content` wants it in every later turn, even if empty."""

    def say(self, text: str) -> None:
        # A reply that couldn't be parsed left no turn, and some chat templates need turns to alternate.
        if self._history and self._history[-1]["role"] in ("user", "tool"):
            self._history.append({"role": "assistant", "content": NO_TEXT, **self._always})
        self._history.append({"role": "user", "content": sendable_text(text)})

    def answer(self, results: Sequence[tuple[ToolCall, Observation]]) -> None:
        self._history += [
            {"role": "tool", "tool_call_id": call.id, "content": sendable_text(seen.text)}
            for call, seen in results
        ]

    def request(self, limits: RequestLimits) -> Reply:
        send = partial(self._client.post, "chat", {**self._body, "messages": self._history}, limits.silence)
        with closing(read_events(send, limits)) as events:
            draft, stop = gather(events)
        calls: list[ToolCall] = []
        sent_calls = []
        for written in draft.calls if stop is Stop.COMPLETE else ():
            call = tool_call(written.id, written.name, written.arguments, calls)
            function = {"name": sendable_name(call), "arguments": sendable_arguments(call)}
            sent_calls.append({"id": call.id, "type": "function", "function": function, **written.extras})
            calls.append(call)
        reply = Reply(draft.text + draft.refusal, tuple(calls), stop, usage_of(draft.usage))
        if "reasoning_content" in draft.reasoning:
            self._always = {"reasoning_content": ""}
        message = {
            "role": "assistant",
            "content": sendable_text(reply.text),
            **self._always,
            **draft.reasoning,
        }
        if calls:
            message["tool_calls"] = sent_calls
            if not reply.text.strip():
                message["content"] = None
        self._history.append(message)
        return reply

    def close(self) -> None:
        self._client.close()


def gather(events: Iterable[Event]) -> tuple[ChatDraft, Stop]:
    """Assemble a stream's chunks into the reply, and say why it ended."""
    draft = ChatDraft()
    for event in events:
        draft.usage = event.get("usage") or draft.usage
        for choice in event.get("choices") or ():
            draft.add(choice.get("delta") or {})
            draft.stop = _stop(choice) or draft.stop
    if not draft.stop:
        raise ProviderOutage("the reply broke off, or was not an event stream")
    wrote = bool(draft.text or draft.calls or any(draft.reasoning.values()))
    return draft, checked_stop(
        Stop.REFUSED if draft.refusal else draft.stop, usage_of(draft.usage), wrote=wrote
    )


def _stop(choice: Event) -> Stop | None:
    """Gemini adds a cause after a colon, and OpenRouter keeps the provider's own reason beside its own."""
    if not (reason := choice.get("finish_reason")):
        return None
    if _STOPS.get(str(choice.get("native_finish_reason")).lower()) is Stop.MALFORMED:
        return Stop.MALFORMED
    if (name := reason.partition(":")[0].lower()) not in _STOPS:
        raise ProviderOutage(f"the server gave up on the reply: {reason}")
    return _STOPS[name]


def usage_of(usage: Event) -> Usage:
    """Convert the API's token counts."""
    details = usage.get("prompt_tokens_details") or {}
    return Usage(
        input_tokens=int(usage.get("prompt_tokens") or 0),
        cached_input_tokens=int(details.get("cached_tokens") or 0),
        cache_write_tokens=int(details.get("cache_write_tokens") or 0),
        output_tokens=output_tokens(
            *(int(usage.get(name) or 0) for name in ("completion_tokens", "prompt_tokens", "total_tokens"))
        ),
    )
