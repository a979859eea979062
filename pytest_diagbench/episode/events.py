"""The events of a transcript, and the clock that times them."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar


class Clock:
    """The time since an episode's agent was briefed. All of the episode's events are timed by one."""

    def __init__(self) -> None:
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        """The time that has passed, to the millisecond."""
        return round(time.monotonic() - self._started, 3)


@dataclass(frozen=True)
class Event:
    """Something that was said or done in an episode."""

    kind: ClassVar[str]
    seconds: float = field(default=0.0, kw_only=True)
    """When it happened. The transcript sets it."""
    stage: str | None = field(default=None, kw_only=True)
    expert: str | None = field(default=None, kw_only=True)
    """With `stage`, whose turn it was in an agent that works in stages."""

    def as_data(self) -> dict[str, Any]:
        """Return the event as `transcript.json` stores it."""
        return {"kind": self.kind} | {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class SystemEvent(Event):
    """The system prompt, with any tools that are not the episode's, or the coding agent that was given it."""

    kind = "system"
    text: str
    tools: Sequence[Mapping[str, Any]] | None = None
    program: str | None = None


@dataclass(frozen=True)
class UserEvent(Event):
    """The first message to a model that has no brief, or any that a user's agent sent through the relay."""

    kind = "user"
    text: str


@dataclass(frozen=True)
class ModelEvent(Event):
    """One reply of a model. `Transcript.add_reply` makes it."""

    kind = "model"
    text: str
    tokens: Mapping[str, int] = field(default_factory=dict)
    stop: str | None = None
    calls: Sequence[Mapping[str, Any]] | None = None
    dollars: float | None = None
    model: str | None = None
    relayed: bool | None = None
    """True if the relay read it on its way to a user's agent. Each of its `calls` then has an `id`."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Any other fields that a user's agent gave. They are stored beside the rest."""

    def as_data(self) -> dict[str, Any]:
        data = super().as_data()
        return data | {name: value for name, value in data.pop("extra").items() if name not in data}


@dataclass(frozen=True)
class ToolEvent(Event):
    """One call of a tool, with its result."""

    kind = "tool"
    name: str
    arguments: Mapping[str, Any] | str
    result: str
    is_error: bool = False


@dataclass(frozen=True)
class StatementEvent(Event):
    """One statement that went through the database URL, with its outcome. It is not one of the steps."""

    kind = "statement"
    sql: str
    result: str
    """The first rows, the status or the error, as the tool `sql` would show them."""
    is_error: bool = False
    parameters: Sequence[bool | int | float | str | None] | None = None
    rows: int | None = None
    """How many it returned or changed."""
    duration: float | None = None
    connection: int | None = None
    """Counts the agent's connections from 1, in the order of their first statements."""
    account: str | None = None
    """As the tool `sql` names it, such as `admin` or `admin@replica`."""
    left_out: int | None = None
    """How many statements before this one the transcript had no room for."""


@dataclass(frozen=True)
class StageEvent(Event):
    """What a stage adds to the prompt that all stages share."""

    kind = "stage"
    text: str


@dataclass(frozen=True)
class ObservationEvent(Event):
    """The result of a call of an agent's own tool. It is not one of the episode's steps."""

    kind = "observation"
    name: str
    result: str
    is_error: bool
    call: str | None = None
    """The `id` of the call, in a reply that was relayed."""


@dataclass(frozen=True)
class RetrievalEvent(Event):
    """The entries that an agent drew from its knowledge base."""

    kind = "retrieval"
    titles: Sequence[str]


@dataclass(frozen=True)
class OutputEvent(Event):
    """What an agent's program printed."""

    kind = "output"
    text: str


@dataclass(frozen=True)
class CrashEvent(Event):
    """An agent's crash: a Python traceback, or the end of a program's output."""

    kind = "crash"
    traceback: str | None = None
    output: str | None = None


@dataclass(frozen=True)
class StoppedEvent(Event):
    """Where an agent was when it had to be stopped."""

    kind = "stopped"
    traceback: str


@dataclass(frozen=True)
class QuestionEvent(Event):
    """A prompt to the judge, once for all of its votes."""

    kind = "question"
    system: str
    text: str


def read_steps(stored: Iterable[Mapping[str, Any]]) -> Iterator[Event]:
    """Yield the words, tool calls and statements among a stored transcript's events, which a judge reads."""
    for event in stored:
        result, is_error = str(event.get("result")), bool(event.get("is_error"))
        if event.get("kind") == ModelEvent.kind:
            yield ModelEvent(str(event.get("text") or ""))
        elif event.get("kind") == ToolEvent.kind:
            arguments = event.get("arguments", "")
            arguments = arguments if isinstance(arguments, Mapping) else str(arguments)
            yield ToolEvent(str(event.get("name")), arguments, result, is_error)
        elif event.get("kind") == StatementEvent.kind:
            yield StatementEvent(str(event.get("sql")), result, is_error, event.get("parameters"))
