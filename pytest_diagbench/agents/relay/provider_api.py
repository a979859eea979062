"""What the relay knows of each provider's API. The replies are read by the same code as `react`'s."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from pytest_diagbench.llm.conversation import json_text
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers.request_fields import Api
from pytest_diagbench.llm.providers.streaming import Event
from pytest_diagbench.llm.replies import Reply, ToolCall, Usage

ROUTES = {"openai": "/v1/responses", "anthropic": "/v1/messages"}


class ProviderApi(Protocol):
    """A provider's streaming API: its name, and how its events are read."""

    name: Api

    def read(self, events: Iterable[Event]) -> Reply:
        """Return the whole reply. Its calls, as the model wrote them for the CLI, are for the record."""

    def usage_so_far(self, events: Sequence[Event]) -> Usage:
        """Return the tokens that the events of an unfinished reply report."""

    def events_of(self, whole: Any) -> list[Event]:
        """Return the events of a stream that would amount to a reply that was not streamed."""


def api_of(model: Model) -> ProviderApi:
    """Return the API of the model's provider."""
    return api_named("messages" if model.provider == "anthropic" else "responses")


def api_named(name: Api) -> ProviderApi:
    """Return one of the three APIs."""
    return _Messages() if name == "messages" else _Responses() if name == "responses" else _Chat()


class _Chat:
    name: Api = "chat"

    def __init__(self) -> None:
        from pytest_diagbench.llm.providers import openai_chat

        self._api = openai_chat

    def read(self, events: Iterable[Event]) -> Reply:
        # Of several answers to one request, the first is the record's.
        draft, stop = self._api.gather(
            event | {"choices": [one for one in event.get("choices") or () if not one.get("index")]}
            for event in events
        )
        calls = tuple(ToolCall(str(call.id), call.name, call.arguments) for call in draft.calls)
        return Reply(draft.text + draft.refusal, calls, stop, self._api.usage_of(draft.usage))

    def usage_so_far(self, events: Sequence[Event]) -> Usage:
        return self._api.usage_of(next((e["usage"] for e in reversed(events) if e.get("usage")), {}))

    def events_of(self, whole: Any) -> list[Event]:
        choice = whole["choices"][0]
        calls = [call | {"index": n} for n, call in enumerate(choice["message"].get("tool_calls") or ())]
        delta, reason = choice["message"] | {"tool_calls": calls}, choice.get("finish_reason") or "stop"
        return [
            {"choices": [choice | {"delta": delta, "finish_reason": reason}], "usage": whole.get("usage")}
        ]


class _Responses:
    name: Api = "responses"

    def __init__(self) -> None:
        from pytest_diagbench.llm.providers import openai_responses

        self._api = openai_responses

    def read(self, events: Iterable[Event]) -> Reply:
        response, items = self._api.gather(events)
        text, stop = self._api.text_and_stop(response, items)
        calls = tuple(
            ToolCall(
                item.get("call_id", ""),
                item.get("name") or item["type"],
                json_text(item.get("arguments") or item.get("input")),
            )
            for item in items
            if item["type"].endswith("_call")
        )
        return Reply(text, calls, stop, self._api.usage_of(response.get("usage") or {}))

    def usage_so_far(self, events: Sequence[Event]) -> Usage:
        reported = [usage for event in events if (usage := (event.get("response") or {}).get("usage"))]
        return self._api.usage_of(reported[-1] if reported else {})

    def events_of(self, whole: Any) -> list[Event]:
        return [
            {"type": "response.failed" if whole.get("error") else "response.completed", "response": whole}
        ]


class _Messages:
    name: Api = "messages"

    def __init__(self) -> None:
        from pytest_diagbench.llm.providers import anthropic_messages

        self._api = anthropic_messages

    def read(self, events: Iterable[Event]) -> Reply:
        blocks, stop, usage = self._api.gather(events)
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        calls = tuple(
            ToolCall(block["id"], block["name"], json_text(block.get("partial_json") or block.get("input")))
            for block in blocks
            if block["type"] == "tool_use"
        )
        return Reply(text, calls, stop, usage)

    def usage_so_far(self, events: Sequence[Event]) -> Usage:
        reported = [(event.get("message") or event).get("usage") or {} for event in events]
        return self._api.usage_of(
            {name: count for usage in reported for name, count in usage.items() if count}
        )

    def events_of(self, whole: Any) -> list[Event]:
        blocks = enumerate(whole["content"])
        return [
            {"type": "message_start", "message": whole},
            *({"type": "content_block_start", "index": n, "content_block": block} for n, block in blocks),
            {"type": "message_delta", "delta": {"stop_reason": whole.get("stop_reason") or "end_turn"}},
            {"type": "message_stop"},
        ]
