"""A transcript's events as they are shown. Agents add kinds and fields of their own, and none is left out."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

from pytest_diagbench.episode.tools.toolbox import FREE_REFUSALS
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE
from pytest_diagbench.results.dashboard import formatting

_TITLES = {
    "model": "The model",
    "system": "System prompt",
    "user": "Prompt",
    "statement": "Statement on the agent's own connection",
    "crash": "The agent crashed",
    "stopped": "The agent was stopped",
    "output": "The command's output",
    "left_out": "Left out here",
    "retrieval": "From the knowledge base",
}
_PROMPTS = ("system", "stage", "user")
_ALWAYS_BLOCKS = (
    "text",
    "sql",
    "command",
    "script",
    "report",
    "workload",
    "arguments",
    "result",
    "traceback",
    "titles",
)
_LONGEST_FACT = 60
_FIRST_STATEMENTS = _LAST_STATEMENTS = 250


@dataclass
class ShownEvent:
    """One event of a transcript, as it is shown."""

    kind: str
    title: str
    step: int | None = None
    """Its number, if it is one of the tool calls that counted against the budget."""
    seconds: float | None = None
    failed: bool = False
    folded: bool = False
    """For what the agent didn't write, or what has just been shown."""
    facts: list[tuple[str, str]] = field(default_factory=list)
    """Short values, by label."""
    blocks: list[tuple[str, str]] = field(default_factory=list)
    """Long ones."""
    calls: list["ShownEvent"] = field(default_factory=list)
    """The tools that a model's reply asks for."""


def events_of(transcript: str | None, steps: int) -> list[ShownEvent] | None:
    """Return the events of an episode that took `steps`. None if it has no transcript that can be read."""
    try:
        events = json.loads(transcript or "")["events"]
        if not isinstance(events, list):
            return None
        shown = [_event(event) for event in _with_fewer_statements(events)]
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError):
        return None
    for before, event in pairwise(shown):
        if event.kind == "observation" and before.kind in ("tool", "statement"):
            event.folded = all(block in before.blocks for block in event.blocks)
    # Calls that came after the budget was spent were not run.
    for number, event in zip(range(1, steps + 1), _charged(shown), strict=False):
        event.step = number
    return shown


def _with_fewer_statements(events: Sequence[object]) -> Iterator[object]:
    """An agent's own driver may send thousands. Of those in the middle, the ones that failed are kept."""
    statements = [
        (n, e) for n, e in enumerate(events) if isinstance(e, dict) and e.get("kind") == "statement"
    ]
    middle = {n for n, event in statements[_FIRST_STATEMENTS:-_LAST_STATEMENTS] if not event.get("is_error")}
    for is_left_out, stretch in groupby(enumerate(events), lambda entry: entry[0] in middle):
        if is_left_out:
            count = formatting.counted(len(list(stretch)), "more statement")
            yield {"kind": "left_out", "text": f"{count}, which the episode's {TRANSCRIPT_FILE} has"}
        else:
            yield from (event for _, event in stretch)


def _charged(events: Sequence[ShownEvent]) -> Iterator[ShownEvent]:
    """Yield the calls that cost a step, as `Tools` counts them: submitting is free, unless often refused."""
    refused = 0
    for event in events:
        if event.kind == "tool":
            refused += event.title == "submit" and event.failed
            if event.title != "submit" or (event.failed and refused > FREE_REFUSALS):
                yield event


def _event(event: object) -> ShownEvent:
    fields: dict[str, Any] = dict(event) if isinstance(event, dict) else {"text": event}
    kind = str(fields.pop("kind", "event"))
    failed = bool(fields.pop("is_error", False)) or kind in ("crash", "stopped")
    shown = ShownEvent(kind, _title(kind, fields), failed=failed, folded=kind in _PROMPTS)
    if isinstance(fields.get("seconds"), int | float):
        shown.seconds = float(fields.pop("seconds"))
    if isinstance(calls := fields.get("calls"), list) and all(isinstance(call, dict) for call in calls):
        shown.calls = [_event(call | {"kind": "tool"}) for call in fields.pop("calls")]
    if kind == "output" and "text" in fields:
        fields["result"] = fields.pop("text")
    for name, text in _texts(fields):
        # A tool's `text` is an argument, and nothing that was said.
        always = name in _ALWAYS_BLOCKS and (kind, name) != ("tool", "text")
        is_block = always or len(text) > _LONGEST_FACT or "\n" in text
        (shown.blocks if is_block else shown.facts).append((formatting.words(name), text))
    return shown


def _title(kind: str, fields: dict[str, Any]) -> str:
    """It takes from `fields` what it shows."""
    if kind == "tool":
        return str(fields.pop("name", kind))
    if kind == "observation" and "name" in fields:
        return f"Result of {fields.pop('name')}"
    if kind == "stage" and "stage" in fields:
        return f"Stage: {fields.pop('stage')}"
    return _TITLES.get(kind, formatting.words(kind))


def _texts(fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in fields.items():
        if value in (None, "", {}, []) or (name, value) == ("stop", "complete"):
            continue
        if name == "arguments" and isinstance(arguments := _decoded(value), dict):
            yield from ((key, _text(argument)) for key, argument in arguments.items())
        elif name == "tokens" and isinstance(value, dict):
            yield from ((key, f"{n:,}" if isinstance(n, int) else _text(n)) for key, n in value.items() if n)
        elif name == "titles" and isinstance(value, list):
            yield name, "\n".join(map(_text, value))
        elif name == "duration" and isinstance(value, float):
            yield "took", f"{1000 * value:,.0f} ms"
        elif name == "dollars" and isinstance(value, float):
            yield "cost", formatting.dollars(value)
        else:
            yield name, _text(value)


def _decoded(arguments: object) -> object:
    """A model's arguments are stored as it sent them, which is JSON unless it slipped."""
    try:
        return json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        return arguments


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip("\n")
    short = json.dumps(value, ensure_ascii=False)
    return short if len(short) <= _LONGEST_FACT else json.dumps(value, indent=2, ensure_ascii=False)
