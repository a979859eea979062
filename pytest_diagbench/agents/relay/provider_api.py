"""What the relay knows of each provider's API. The replies are read by the same code as `react`'s."""

from collections.abc import Iterable, Sequence
from typing import Protocol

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


def api_of(model: Model) -> ProviderApi:
    """Return the API of the model's provider."""
    return _Messages() if model.provider == "anthropic" else _Responses()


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
