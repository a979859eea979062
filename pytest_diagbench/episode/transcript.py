"""What an agent or a judge said and did, in order."""

import json
import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

from pytest_diagbench.episode.events import Clock, Event, ModelEvent
from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.replies import Reply, Usage

TRANSCRIPT_FILE = "transcript.json"
TRANSCRIPT_FORMAT = 1
TOKEN_NAMES = tuple(vars(Usage()))
_REPLY_FIELDS = ("stop", "calls", "dollars", "model", "stage", "expert")
E = TypeVar("E", bound=Event)


@dataclass
class Transcript:
    """A list of timed events, with the tokens that the replies among them used."""

    clock: Clock = field(default_factory=Clock)
    events: list[Event] = field(default_factory=list)
    tokens: Counter[str] = field(default_factory=Counter)
    ending: str | None = None
    """Why the agent stopped, where that was not its own choice."""
    prompt: str | None = None
    """What the model was asked, where that was not the brief's own prompt."""
    response: str | None = None
    """The answer as it came, where there was only one."""
    tools: list[dict[str, Any]] = field(default_factory=list)
    """The episode's tools, as they were described to the agent."""
    on_reply: Callable[[ModelEvent], None] = lambda event: None
    """Sees each reply as it is added."""

    @property
    def replies(self) -> list[ModelEvent]:
        """The model's replies so far."""
        return [event for event in self.events if isinstance(event, ModelEvent)]

    def add(self, event: E) -> E:
        """Record an event as happening now, and return it with its time."""
        self.events.append(timed := replace(event, seconds=self.clock.seconds))
        return timed

    def add_reply(self, text: str, tokens: Mapping[str, int], **fields: Any) -> None:
        """Record one reply of a model, and count its tokens, which have the names of `Usage`'s fields.

        An agent that knows what the reply cost may add `dollars`. Otherwise it is priced as the episode's
        model, or as `model="provider/name"`.
        """
        for name, count in tokens.items():
            if name not in TOKEN_NAMES or not isinstance(count, int) or count < 0:
                raise UsageError(
                    f"add_reply got {name}={count!r}: give whole numbers named {', '.join(TOKEN_NAMES)}"
                )
        dollars = fields.get("dollars")
        if dollars is not None and not (isinstance(dollars, int | float) and 0 <= dollars < math.inf):
            raise UsageError(f"add_reply got dollars={dollars!r}: give a number, 0 or more")
        self.tokens.update(tokens)
        known = {name: fields.pop(name) for name in _REPLY_FIELDS if name in fields}
        self.on_reply(self.add(ModelEvent(text, dict(tokens), **known, extra=fields)))

    def record(self, reply: Reply, **fields: Any) -> None:
        """Record a reply that came from one of our own providers."""
        self.add_reply(reply.text, asdict(reply.usage), stop=str(reply.stop), **fields)

    def as_json(self) -> str:
        """Return the contents of `transcript.json`."""
        events = [event.as_data() for event in self.events]
        stored: dict[str, Any] = {"format": TRANSCRIPT_FORMAT, "ending": self.ending, "events": events}
        stored |= {"tools": self.tools} if self.tools else {}
        return json.dumps(stored, indent=1, default=str, skipkeys=True)
