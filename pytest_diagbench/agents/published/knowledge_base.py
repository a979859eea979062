"""General DBA knowledge, from `knowledge/entries/<category>.yaml`, and the search over it."""

from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from pytest_diagbench.agents.published.retrieval import SearchIndex
from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.cases.schema import Code, Record, Text
from pytest_diagbench.llm.prompts import render

KNOWLEDGE = Path(__file__).with_name("knowledge")


class _EntryFields(Record):
    title: Text
    code: Code
    symptoms: Text
    evidence: Text
    sql: Mapping[str, Text] = Field(min_length=1)
    """For each engine that the entry is about, queries that collect the evidence and change nothing."""
    cause: Text
    repair: Text
    risk: Text


class _File(Record):
    format: Literal["1"]
    entries: tuple[_EntryFields, ...]


class KnowledgeEntry(_EntryFields):
    """One known problem: its symptoms, evidence, cause and repair."""

    category: str

    def shown(self, engine: str) -> str:
        """Return the entry as a prompt quotes it, with the SQL for `engine`."""
        return render(__package__, "entry.md", entry=self, engine=engine)


def read_entries(path: Path) -> list[KnowledgeEntry]:
    """Return the entries of one category's file."""
    return [
        KnowledgeEntry(**dict(entry), category=path.stem) for entry in YamlFile(path).parse(_File).entries
    ]


@cache
def entries() -> tuple[KnowledgeEntry, ...]:
    """Return every entry of the knowledge base."""
    paths = sorted((KNOWLEDGE / "entries").glob("*.yaml"))
    return tuple(entry for path in paths for entry in read_entries(path))


def match(engine: str, *queries: str, limit: int, categories: Collection[str] = ()) -> list[KnowledgeEntry]:
    """Return the engine's entries that fit best, in `categories` if any are given."""
    return _index(engine).search(
        *queries, limit=limit, where=lambda entry: not categories or entry.category in categories
    )


@cache
def _index(engine: str) -> SearchIndex[KnowledgeEntry]:
    # A query describes what was seen, so the symptoms count twice and the repair not at all.
    return SearchIndex(
        (entry for entry in entries() if engine in entry.sql),
        lambda entry: " ".join([entry.title, entry.symptoms, entry.symptoms, entry.evidence, entry.cause]),
    )
