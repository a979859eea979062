"""What a user's agent tells its model, as events: each prompt and each tool's result, once."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from pytest_diagbench.clipping import clip
from pytest_diagbench.episode.events import Event, ObservationEvent, SystemEvent, UserEvent

_LONGEST_TEXT = 400_000


class RequestLog:
    """Finds what is new in each request, of any of the three APIs, which repeats all that came before."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        """The name of each tool that the model has called, by the call's id."""
        self._seen: set[int] = set()

    def news(self, body: Mapping[str, Any]) -> list[Event]:
        """Return the events for what no earlier request has held."""
        found, times = list[Event](), Counter[str]()
        for event in self._events(body):
            # The same words may be said again: later in the history, or after a stored response.
            after = None if isinstance(event, SystemEvent) else body.get("previous_response_id")
            times[said := repr(event)] += 1
            if (key := hash((said, times[said], str(after)))) not in self._seen:
                self._seen.add(key)
                found.append(event)
        return found

    def _events(self, body: Mapping[str, Any]) -> Iterator[Event]:
        history = body.get("messages") or body.get("input")
        items = [{"role": "user", "content": history}] if isinstance(history, str) else _objects(history)
        rules = [item.get("content") for item in items if item.get("role") in ("system", "developer")]
        system = "\n\n".join(filter(None, map(_text, [body.get("system"), body.get("instructions"), *rules])))
        tools = [_as_function(tool) for tool in _objects(body.get("tools"))]
        if system or tools:
            yield SystemEvent(system, tools or None)
        for item in items:
            if item.get("role") == "tool":
                yield self._result(item.get("tool_call_id"), item.get("content"))
            elif str(item.get("type")).endswith("_call_output"):
                yield self._result(item.get("call_id"), item.get("output"))
            elif item.get("role") == "user":
                yield from self._said(item.get("content"))

    def _said(self, content: object) -> Iterator[Event]:
        """Anthropic's API has the tools' results among the user's words."""
        blocks = _objects(content)
        for block in blocks:
            if block.get("type") == "tool_result":
                yield self._result(block.get("tool_use_id"), block.get("content"), block.get("is_error"))
        if text := _text([one for one in blocks if one.get("type") != "tool_result"] if blocks else content):
            yield UserEvent(text)

    def _result(self, call: object, content: object, is_error: object = False) -> ObservationEvent:
        return ObservationEvent(self.names.get(str(call), ""), _text(content), bool(is_error), str(call))


def _objects(value: object) -> list[dict[str, Any]]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def _text(content: object) -> str:
    """A part that is not text, such as an image, is only named."""
    if isinstance(content, list):
        content = "\n".join(str(part.get("text", f"[{part.get('type')}]")) for part in _objects(content))
    text = content if isinstance(content, str) else "" if content is None else json.dumps(content)
    return clip(text, _LONGEST_TEXT)


def _as_function(tool: Mapping[str, Any]) -> dict[str, Any]:
    """Return a tool of any API in the form of Chat Completions."""
    given = tool["function"] if isinstance(tool.get("function"), dict) else tool
    function = {
        "name": given.get("name") or tool.get("type"),
        "description": given.get("description") or "",
        "parameters": given.get("parameters") or given.get("input_schema") or {"type": "object"},
    }
    return {"type": "function", "function": function}
