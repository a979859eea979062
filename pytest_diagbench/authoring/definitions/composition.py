"""Definitions as a prompt takes them: one anomaly, or a composite of two or three."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations
from pathlib import Path

from pytest_diagbench.authoring.definitions.anomalies import (
    LONGEST_NAME,
    SingleAnomaly,
    Workload,
    read_anomalies,
)
from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.files import suggest
from pytest_diagbench.cases.schema import CATEGORIES
from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.prompts import render

MOST_PARTS = 3
_DATA = Path(__file__).with_name("data")
_HASH_LENGTH = 8


@dataclass(frozen=True)
class Definition:
    """An anomaly or a composite of anomalies, as a model is told about it."""

    name: str
    """Fit for a folder's name."""
    description: str
    categories: tuple[str, ...]
    """The main one first."""
    workloads: tuple[Workload, ...]
    engines: tuple[str, ...]
    parts: int
    playbook: str
    anomalies: tuple[SingleAnomaly, ...] = field(default=(), repr=False)
    hint: str = ""
    """In a line, the error or the timeout that the description points to, if any."""

    def on(self, engine: str) -> "Definition":
        """Return this definition with a playbook for `engine` alone."""
        if engine not in self.engines:
            raise UsageError(
                f"{self.name} can't be staged on {engine}; choose the engine {' or '.join(self.engines)}"
            )
        playbook = _playbook(self.anomalies, (engine,)) if self.anomalies else self.playbook
        return replace(self, engines=(engine,), playbook=playbook)


def load_definitions(extra: Sequence[Path] = ()) -> dict[str, Definition]:
    """Load the built-in definitions, one for each category, and then those in the files `extra`."""
    ours = [_DATA / f"{name}.yaml" for name in ("conditions", *CATEGORIES)]
    return {name: _define([anomaly]) for name, anomaly in read_anomalies([*ours, *extra]).items()}


def resolve(text: str, known: Mapping[str, Definition]) -> Definition:
    """Return the definition `a`, or the composite `a+b` or `a+b+c`, whose main part is `a`."""
    names = [name.strip() for name in text.split("+")]
    if not all(names):
        raise UsageError(f"{text!r} lacks a definition's name; write it as `a`, `a+b` or `a+b+c`")
    for name in names:
        if name not in known:
            raise UsageError(
                f"there is no definition named {name}{suggest(name, list(known))}; "
                "`diagbench definitions` lists them, and --definitions adds a file of your own"
            )
    if len(names) == 1:
        return known[names[0]]
    return _define([anomaly for name in names for anomaly in known[name].anomalies])


def composites(known: Mapping[str, Definition], parts: int) -> Iterator[str]:
    """Yield the name, such as `a+b`, of each compatible set of `parts` definitions."""
    for chosen in combinations(known.values(), parts):
        with suppress(UsageError):
            shared_setting([anomaly for definition in chosen for anomaly in definition.anomalies])
            yield "+".join(definition.name for definition in chosen)


def shortened(name: str) -> str:
    """Return `name` cut to the limit. One that is cut ends in a hash, so that it stays distinct."""
    if len(name) <= LONGEST_NAME:
        return name
    return f"{name[: LONGEST_NAME - _HASH_LENGTH - 1]}_{content_hash(name)[:_HASH_LENGTH]}"


def shared_setting(parts: Sequence[SingleAnomaly]) -> tuple[tuple[str, ...], tuple[Workload, ...]]:
    """Return the engines and workloads that all `parts` share. Raises `UsageError` if there are none."""
    names = [part.name for part in parts]

    def refusal(reason: str) -> UsageError:
        return UsageError(
            f"{'+'.join(names)} can't be one case: {reason}. Leave a part out, or choose another"
        )

    if len(parts) > MOST_PARTS:
        raise refusal(f"a composite has at most {MOST_PARTS} parts")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise refusal(f"{repeated[0]} is in it twice")
    workloads = tuple(kind for kind in parts[0].workloads if all(kind in part.workloads for part in parts))
    if not workloads:
        each = (f"{part.name} is for {' and '.join(part.workloads)}" for part in parts)
        raise refusal(f"they share no workload ({'; '.join(each)})")
    shared = [engine for engine in parts[0].engines if all(engine in part.engines for part in parts)]
    if not shared:
        each = (f"{part.name} is for {' and '.join(part.engines)}" for part in parts)
        raise refusal(f"they share no engine ({'; '.join(each)})")
    conflicts = {engine: _conflicts(parts, engine) for engine in shared}
    engines = tuple(engine for engine in shared if not conflicts[engine])
    if not engines:
        raise refusal("; ".join(dict.fromkeys(reason for found in conflicts.values() for reason in found)))
    return engines, workloads


def _conflicts(parts: Sequence[SingleAnomaly], engine: str) -> list[str]:
    return [
        f"{one.name} needs {need.text}, but with {other.name} {breach.because}"
        for one, other in permutations(parts, 2)
        for need in one.needs
        for breach in other.breaks
        if breach.condition == need.condition and engine in breach.engines
    ]


def _define(anomalies: Sequence[SingleAnomaly]) -> Definition:
    engines, workloads = shared_setting(anomalies)
    return Definition(
        name=shortened("_and_".join(anomaly.name for anomaly in anomalies)),
        description=render(__package__, "description.md", parts=anomalies).strip(),
        categories=tuple(dict.fromkeys(anomaly.category for anomaly in anomalies)),
        workloads=workloads,
        engines=engines,
        parts=len(anomalies),
        playbook=_playbook(anomalies, engines),
        anomalies=tuple(anomalies),
    )


def _playbook(anomalies: Sequence[SingleAnomaly], engines: Sequence[str]) -> str:
    sections = [
        render(__package__, "playbook.md", category=anomaly.category, playbook=playbook, engines=engines)
        for anomaly in anomalies
        for playbook in anomaly.playbooks
    ]
    return "\n\n".join(dict.fromkeys(section.strip() for section in sections))
