"""The conversation that a user's agent had with its model, from the events that the relay recorded."""

from collections import defaultdict, deque
from collections.abc import Sequence

from pytest_diagbench.results.export.chat import ADDED, Chat, Event, Message

_TURNS = ("system", "user", "model")


class RelayedChat(Chat):
    """A conversation with the agent's own prompts and tools, as its model saw them.

    What the agent's code did to answer a reply's calls is in the first result's details, as `inner_calls`.
    """

    def _build(self, prompt: str, events: Sequence[Event]) -> None:
        self._results: defaultdict[str, deque[Event]] = defaultdict(deque)
        for event in events:
            if event.get("kind") == "observation":
                self._results[str(event.get("call"))].append(event)
        first_reply = next(n for n, event in enumerate(events) if event.get("kind") == "model")
        opening = [n for n in range(first_reply) if events[n].get("kind") in _TURNS]
        for n in opening:
            self._say(events[n])
        if all(message["role"] != "user" for message in self.messages):
            self._add({"role": "user", "content": prompt}, {})
        reply: Event | None = None
        acts: list[Event] = []
        for event in (event for n, event in enumerate(events) if n not in opening):
            if event.get("kind") == "tool":
                acts.append(event)
            elif event.get("kind") in _TURNS:
                self._end_turn(reply, acts)
                reply, acts = event if event.get("kind") == "model" else None, []
                if reply is None:
                    self._say(event)
        self._end_turn(reply, acts)

    def offered(self, others: Sequence[Message]) -> list[Message]:
        """Of `others`, which the model was not offered, only those that the messages call are included."""
        called = {call["function"]["name"] for one in self.messages for call in one.get("tool_calls", ())}
        return super().offered([tool for tool in others if tool["function"]["name"] in called])

    def _say(self, event: Event) -> None:
        """Strict readers take a system prompt only at the start, so a later one is the user's."""
        if isinstance(tools := event.get("tools"), list):
            self.tools += tools
        text = str(event.get("text") or "")
        if event.get("kind") == "user":
            self._add({"role": "user", "content": text}, event)
        elif text and not self.messages:
            self._add({"role": "system", "content": text}, event)
        elif text and {"role": "system", "content": text} != self.messages[0]:
            self._add({"role": "user", "content": text}, {**event, "was_system": True})

    def _end_turn(self, reply: Event | None, acts: list[Event]) -> None:
        """Add a reply with its calls' results, and then what the agent did that answers none of them."""
        self._turn = None
        if reply is not None:
            message = self._add({"role": "assistant", "content": str(reply.get("text") or "")}, reply)
            asked = [call for call in reply.get("calls") or () if isinstance(call, dict)]
            for call, result in [(self._ask(message, one), self._result(one, acts)) for one in asked]:
                if result.get("kind") == "observation" and acts:
                    result, acts = {**result, "inner_calls": acts}, []
                self._answer(call, result)
            self._turn = None if asked else message
        for act in acts:
            self._call(act)
            self._turn = None

    def _result(self, call: Event, acts: list[Event]) -> Event:
        """The last call's result is never sent to the model. It is known if the tool was the episode's."""
        if waiting := self._results[str(call.get("id"))]:
            return waiting.popleft()
        own = next((act for act in acts if act.get("name") == call.get("name")), None)
        return ADDED if own is None else acts.pop(acts.index(own))
