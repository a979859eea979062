"""What an agent or a judge said and did, in order."""

import json
import math
import re
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

from pytest_diagbench.episode.events import Clock, Event, ModelEvent, StatementEvent, ToolEvent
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
    on_price: Callable[[float, Sequence[ModelEvent]], None] = lambda dollars, replies: None
    """Is told when an agent says what replies cost that the relay has added already."""
    _relayed_models: set[str] = field(default_factory=set)
    _unreported: list[tuple[str, ModelEvent]] = field(default_factory=list)
    """The relayed replies that the agent has not reported itself, each with its model's name."""
    _lock: threading.RLock = field(default_factory=threading.RLock)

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
        model, or as `model="provider/name"`. Tokens that the relay has counted are not counted again.
        """
        for name, count in tokens.items():
            if name not in TOKEN_NAMES or not isinstance(count, int) or count < 0:
                raise UsageError(
                    f"add_reply got {name}={count!r}: give whole numbers named {', '.join(TOKEN_NAMES)}"
                )
        dollars = fields.get("dollars")
        if dollars is not None and not (isinstance(dollars, int | float) and 0 <= dollars < math.inf):
            raise UsageError(f"add_reply got dollars={dollars!r}: give a number, 0 or more")
        reply = _reply(text, tokens, fields)
        with self._lock:
            if any(_is_of(reply, name) for name in self._relayed_models):
                self._merge(reply)
            else:
                self._count(reply)

    def add_relayed_reply(self, name: str, text: str, tokens: Mapping[str, int], **fields: Any) -> None:
        """Record a reply that the relay has read on its way from the model `name` to a user's agent."""
        with self._lock:
            reply = self._count(replace(_reply(text, tokens, fields), relayed=True))
            if tokens:  # Some servers count none, and then the agent's own count is all there is.
                self._relayed_models.add(name)
                self._unreported.append((name, reply))

    def _count(self, reply: ModelEvent) -> ModelEvent:
        self.tokens.update(reply.tokens)
        self.on_reply(timed := self.add(reply))
        return timed

    def _merge(self, report: ModelEvent) -> None:
        """Keep what an agent's report of one relayed reply, or of all so far, adds to the relay's record."""
        replies = [reply for name, reply in self._unreported if _is_of(report, name)]
        written = report.tokens.get("output_tokens")
        replies = [reply for reply in replies if reply.tokens.get("output_tokens") == written][:1] or replies
        self._unreported = [one for one in self._unreported if not any(one[1] is r for r in replies)]
        is_new = report.text and all(str(report.text).strip() != one.text.strip() for one in self.replies)
        if is_new or (report.dollars and not replies):
            self._count(replace(report, tokens={}, dollars=0.0 if replies else report.dollars or 0.0))
        if replies and report.dollars is not None:
            self.on_price(report.dollars, replies)
        for number, event in enumerate(self.events):
            if isinstance(event, ModelEvent) and any(event is reply for reply in replies):
                dollars = None if report.dollars is None else report.dollars / len(replies)
                labels: dict[str, Any] = {"stage": report.stage, "expert": report.expert}
                self.events[number] = replace(
                    event, dollars=dollars, extra={**report.extra, **event.extra}, **labels
                )

    def record(self, reply: Reply, **fields: Any) -> None:
        """Record a reply that came from one of our own providers."""
        self.add_reply(reply.text, asdict(reply.usage), stop=str(reply.stop), **fields)

    def sent_to_server(self) -> list[str]:
        """Return the SQL and the shell commands that the agent has had run so far."""
        sent = []
        for event in list(self.events):
            if isinstance(event, StatementEvent):
                sent.append(event.sql)
            elif isinstance(event, ToolEvent) and event.name in ("sql", "shell"):
                given = event.arguments
                sent.append(given if isinstance(given, str) else "\n".join(map(str, given.values())))
        return sent

    def as_json(self) -> str:
        """Return the contents of `transcript.json`."""
        events = [event.as_data() for event in self.events]
        stored: dict[str, Any] = {"format": TRANSCRIPT_FORMAT, "ending": self.ending, "events": events}
        stored |= {"tools": self.tools} if self.tools else {}
        return json.dumps(stored, indent=1, default=str, skipkeys=True)


def _reply(text: str, tokens: Mapping[str, int], fields: dict[str, Any]) -> ModelEvent:
    known = {name: fields.pop(name) for name in _REPLY_FIELDS if name in fields}
    return ModelEvent(text, dict(tokens), **known, extra=fields)


def _is_of(report: ModelEvent, name: str) -> bool:
    """Whether a report may be of the model `name`, to which its provider's answers often add a date."""
    return not report.model or bool(re.search(rf"(^|/){re.escape(name)}([-@][\d-]+)?$", str(report.model)))
