"""Reading files of definitions, ours and the user's, into single anomalies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from pytest_diagbench.cases.files import YamlFile, suggest
from pytest_diagbench.cases.schema import Code, Format, OneOrMany, Record, Text
from pytest_diagbench.engines import NAMES
from pytest_diagbench.errors import CaseError, UsageError

LONGEST_NAME = 80
Workload = Literal["oltp", "olap"]
WORKLOADS: tuple[Workload, ...] = ("oltp", "olap")


def _known_engine(name: str) -> str:
    if name not in NAMES:
        raise ValueError(f"{name} is not an engine; use {' or '.join(NAMES)}")
    return name


_EngineName = Annotated[str, AfterValidator(_known_engine)]


class Playbook(Record):
    """Advice on how to stage a kind of fault: in general, on each engine, and what to avoid."""

    staging: Text
    engines: Mapping[_EngineName, Text] = {}
    traps: tuple[Text, ...] = ()


class Breach(Record):
    """A condition that can't hold while an anomaly is staged."""

    condition: Code
    because: Text
    engines: OneOrMany[_EngineName] = NAMES


class _Written(Record):
    """What is left out comes from the definition that is named after the category."""

    name: Annotated[Code, Field(max_length=LONGEST_NAME)]
    description: Text
    category: Code | None = None
    workloads: Annotated[OneOrMany[Workload], Field(min_length=1)] = WORKLOADS
    engines: Annotated[OneOrMany[_EngineName], Field(min_length=1)] = NAMES
    signs: OneOrMany[Text] = ()
    needs: OneOrMany[Code] = ()
    breaks: tuple[Breach, ...] = ()
    playbook: Playbook | None = None


class _File(Record):
    format: Format
    conditions: Mapping[Code, Text] = {}
    definitions: tuple[_Written, ...] = ()


@dataclass(frozen=True)
class Need:
    """A condition that must hold while an anomaly is staged, with its description."""

    condition: str
    text: str


@dataclass(frozen=True)
class SingleAnomaly:
    """One definition, completed with what it inherits from its category."""

    name: str
    description: str
    category: str
    workloads: tuple[Workload, ...]
    engines: tuple[str, ...]
    signs: tuple[str, ...]
    """Phrases to look for among a server's errors and timeouts, the most telling first."""
    needs: tuple[Need, ...]
    breaks: tuple[Breach, ...]
    playbooks: tuple[Playbook, ...]
    """Its category's, and then its own."""


def read_anomalies(paths: Iterable[Path]) -> dict[str, SingleAnomaly]:
    """Read the definitions in `paths`, by name.

    A definition may use the conditions of its own and earlier files, and any category above it.
    """
    conditions: dict[str, str] = {}
    anomalies: dict[str, SingleAnomaly] = {}
    for path in paths:
        try:
            source = YamlFile(path)
            file = source.parse(_File)
        except CaseError as error:
            raise UsageError(str(error)) from None
        conditions = {**file.conditions, **conditions}
        for position, written in enumerate(file.definitions):
            if problem := _problem(written, anomalies, conditions):
                key, message = problem
                raise UsageError(source.locate(["definitions", position, key], message))
            anomalies[written.name] = _complete(written, anomalies, conditions)
    return anomalies


def _problem(
    written: _Written, known: Mapping[str, SingleAnomaly], conditions: Mapping[str, str]
) -> tuple[str, str] | None:
    """Return the key that is at fault and what to do about it, or None."""
    if written.name in known:
        return "name", f"{written.name} is defined already; choose another name"
    if not written.playbook and not _of_category(written, known):
        categories = [name for name, anomaly in known.items() if anomaly.category == name]
        category = written.category or written.name
        return "category", (
            f"there is no playbook for {category}{suggest(category, categories)}; "
            "give `category` one that `diagbench definitions` lists, or add a `playbook`"
        )
    used = {"needs": written.needs, "breaks": tuple(breach.condition for breach in written.breaks)}
    for key, names in used.items():
        for name in names:
            if name not in conditions:
                return key, f"{name} is not one of {', '.join(conditions)}; describe it under `conditions`"
    return None


def _of_category(written: _Written, known: Mapping[str, SingleAnomaly]) -> SingleAnomaly | None:
    found = known.get(written.category or "")
    return found if found and found.category == found.name else None


def _complete(
    written: _Written, known: Mapping[str, SingleAnomaly], conditions: Mapping[str, str]
) -> SingleAnomaly:
    own = SingleAnomaly(
        name=written.name,
        description=written.description,
        category=written.category or written.name,
        workloads=tuple(dict.fromkeys(written.workloads)),
        engines=tuple(dict.fromkeys(written.engines)),
        signs=written.signs,
        needs=tuple(Need(name, conditions[name]) for name in written.needs),
        breaks=written.breaks,
        playbooks=(written.playbook,) if written.playbook else (),
    )
    if not (base := _of_category(written, known)):
        return own
    left_out = {"workloads", "engines", "needs", "breaks"} - written.model_fields_set
    return replace(
        own, playbooks=base.playbooks + own.playbooks, **{key: getattr(base, key) for key in left_out}
    )
