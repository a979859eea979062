"""What the staged agents must know of an engine, from `knowledge/probes_<engine>.yaml`."""

import re
from functools import cache

from pytest_diagbench.agents.published.knowledge_base import KNOWLEDGE
from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.cases.schema import Record, Text


class Scan(Record):
    """A plan's step that reads a whole table. It matters from a `size` of `smallest`.

    `pattern` captures `name` (a table or its alias), `size`, and perhaps `alias` and `filter`.
    """

    pattern: re.Pattern[str]
    smallest: float
    shows_filter: bool = True


class Probes(Record):
    """One engine's queries and patterns for the staged agents."""

    side_effects: re.Pattern[str]
    """What a read-only transaction doesn't stop. It is matched against lower-case tokens, a space apart."""
    metrics: Text
    """A query for one row of the metrics that the engine's `load_metrics` lacks."""
    clues: tuple[re.Pattern[str], ...]
    """Each finds one kind of telling text in the evidence, to search the knowledge base with."""
    scans: tuple[Scan, ...]
    join: re.Pattern[str]
    """Captures the condition of a join that uses no index."""
    create_index: Text


@cache
def probes(engine: str) -> Probes:
    """Return an engine's probes."""
    return YamlFile(KNOWLEDGE / f"probes_{engine}.yaml").parse(Probes)
