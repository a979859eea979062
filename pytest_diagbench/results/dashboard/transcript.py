"""A transcript as steps to show. Agents add kinds and fields of their own, and all of them are shown."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from pytest_diagbench.results.dashboard import formatting

_TITLES = {
    "model": "The model",
    "system": "System prompt",
    "crash": "The agent crashed",
    "stopped": "The agent was stopped",
    "output": "The command's output",
    "retrieval": "From the knowledge base",
}
_PROMPTS = ("system", "stage")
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


@dataclass
class ShownStep:
    """One event of a transcript, as it is shown."""

    kind: str
    title: str
    seconds: float | None = None
    failed: bool = False
    folded: bool = False
    """For what the agent didn't write, or what has just been shown."""
    facts: list[tuple[str, str]] = field(default_factory=list)
    """Short values, by label."""
    blocks: list[tuple[str, str]] = field(default_factory=list)
    """Long ones."""
    calls: list["ShownStep"] = field(default_factory=list)
    """The tools that a model's reply asks for."""


def steps_of(transcript: str | None) -> list[ShownStep] | None:
    """Return a transcript's steps. None if there is no transcript, or it can't be read."""
    try:
        events = json.loads(transcript or "")["events"]
        if not isinstance(events, list):
            return None
        steps = [_step(event) for event in events]
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError):
        return None
    for before, step in pairwise(steps):
        if step.kind == "observation" and before.kind == "tool":
            step.folded = all(block in before.blocks for block in step.blocks)
    return steps


def _step(event: object) -> ShownStep:
    fields: dict[str, Any] = dict(event) if isinstance(event, dict) else {"text": event}
    kind = str(fields.pop("kind", "event"))
    failed = bool(fields.pop("is_error", False)) or kind in ("crash", "stopped")
    step = ShownStep(kind, _title(kind, fields), failed=failed, folded=kind in _PROMPTS)
    if isinstance(fields.get("seconds"), int | float):
        step.seconds = float(fields.pop("seconds"))
    if isinstance(calls := fields.get("calls"), list) and all(isinstance(call, dict) for call in calls):
        step.calls = [_step(call | {"kind": "tool"}) for call in fields.pop("calls")]
    if kind == "output" and "text" in fields:
        fields["result"] = fields.pop("text")
    for name, text in _texts(fields):
        # A tool's `text` is an argument, and nothing that was said.
        always = name in _ALWAYS_BLOCKS and (kind, name) != ("tool", "text")
        is_block = always or len(text) > _LONGEST_FACT or "\n" in text
        (step.blocks if is_block else step.facts).append((formatting.words(name), text))
    return step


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
