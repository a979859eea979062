"""A transcript's events as the messages of Chat Completions."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

Event = Mapping[str, Any]
Message = dict[str, Any]
ADDED = {"added_by_export": True}
_IN_THE_MESSAGE = ("kind", "text", "name", "arguments", "result", "calls", "tools")


class Chat:
    """One episode's conversation, built from its prompt and events.

    A reply's calls are the `tool` events that follow it. A stage has tools of its own, so its replies list
    their `calls`, and `observation` events answer them.
    """

    def __init__(self, prompt: str, events: Sequence[Event]) -> None:
        self.messages: list[Message] = []
        self.details: list[dict[str, Any]] = []
        """For each message, its event's other fields. Strict readers refuse them in the message itself."""
        self._calls = 0
        self._turn: Message | None = None
        self._unanswered: list[Message] = []
        self._held: list[Event] = []
        self.tools: list[Message] = []
        """Those that a `system` event lists as its conversation's own."""
        self._build(prompt, events)

    def _build(self, prompt: str, events: Sequence[Event]) -> None:
        # An agent may collect evidence before it writes its prompts.
        first_reply = next((n for n, event in enumerate(events) if event.get("kind") == "model"), len(events))
        opening = [n for n in range(first_reply) if events[n].get("kind") == "system"]
        for n in opening:
            self._take(events[n])
        self._add({"role": "user", "content": prompt}, {})
        for n, event in enumerate(events):
            if n not in opening:
                self._take(event)
        self._settle()

    def spoken(self) -> list[tuple[Message, dict[str, Any]]]:
        """Return each message with its details, less the replies that only carry a count of tokens."""
        pairs = zip(self.messages, self.details, strict=True)
        return [
            (m, details)
            for m, details in pairs
            if m["role"] != "assistant" or m["content"] or "tool_calls" in m
        ]

    def offered(self, others: Sequence[Message]) -> list[Message]:
        """Return the conversation's own tools, and then `others`, with each name once."""
        by_name: dict[str | None, Message] = {}
        for tool in (*self.tools, *others):
            by_name.setdefault(_name_of(tool), tool)
        return list(by_name.values())

    def _take(self, event: Event) -> None:
        kind, text = event.get("kind"), str(event.get("text") or "")
        if kind == "system" and isinstance(tools := event.get("tools"), list):
            self.tools += [tool for tool in tools if _name_of(tool)]
        if kind == "tool" and self._unanswered:
            self._held.append(event)  # A stage's tool made this call, or else the agent's code did.
        elif kind == "tool":
            self._call(event)
        elif kind == "observation":
            self._observe(event)
        elif kind in ("system", "stage", "model"):
            self._settle()
            self._turn = None
            if kind == "model":
                self._reply(text, event)
            elif text:
                self._add({"role": "system" if kind == "system" else "user", "content": text}, event)

    def _reply(self, text: str, event: Event) -> None:
        message = self._add({"role": "assistant", "content": text}, event)
        if "stage" in event and isinstance(calls := event.get("calls"), list):
            self._unanswered = [self._ask(message, call) for call in calls if isinstance(call, dict)]
        else:
            self._turn = message

    def _observe(self, event: Event) -> None:
        if self._unanswered:
            inner, self._held = self._held, []
            self._answer(self._unanswered.pop(0), {**event, "inner_calls": inner} if inner else event)

    def _settle(self) -> None:
        """The call that ends a stage gets no result, and the format needs one."""
        while self._unanswered:
            self._answer(self._unanswered.pop(0), ADDED)
        while self._held:
            self._call(self._held.pop(0))

    def _call(self, event: Event) -> None:
        asking = self._turn or self._add({"role": "assistant", "content": ""}, {})
        self._answer(self._ask(asking, event), event)

    def submit(self, arguments: Mapping[str, Any]) -> None:
        """Add a last call. It was made with every earlier result in hand, so it shares no turn with them."""
        if self._turn and "tool_calls" in self._turn:
            self._turn = None
        self._call({"name": "submit", "arguments": arguments, "result": "submitted", **ADDED})

    def _ask(self, message: Message, event: Event) -> Message:
        self._calls += 1
        arguments = event.get("arguments", {})
        written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        function = {"name": str(event.get("name")), "arguments": written}
        call = {"id": f"call_{self._calls}", "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(call)
        return call

    def _answer(self, call: Message, event: Event) -> None:
        self._add(
            {"role": "tool", "tool_call_id": call["id"], "content": str(event.get("result", ""))}, event
        )

    def _add(self, message: Message, event: Event) -> Message:
        self.messages.append(message)
        self.details.append({key: value for key, value in event.items() if key not in _IN_THE_MESSAGE})
        return message


def _name_of(tool: object) -> str | None:
    function = tool.get("function") if isinstance(tool, dict) else None
    return str(function["name"]) if isinstance(function, dict) and "name" in function else None
