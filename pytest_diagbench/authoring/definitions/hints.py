"""Expanding a definition into narrower ones, each of which points to a real error or timeout."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, zip_longest

from pytest_diagbench.agents.published.retrieval import SearchIndex, terms
from pytest_diagbench.authoring.definitions.anomalies import SingleAnomaly
from pytest_diagbench.authoring.definitions.composition import Definition, shortened
from pytest_diagbench.authoring.definitions.signals import cached_signals
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.catalog import Signal
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.prompts import render

_SHARED_WITH_A_DESCRIPTION = 4


def expand(bench: Bench, engine: str, definition: Definition, n: int) -> list[Definition]:
    """Return up to `n` narrower definitions for `engine`, the best first. Only relevant ones are given."""
    if n < 0:
        raise UsageError(f"can't expand {definition.name} into {n} definitions; give a number from 0")
    narrowed = definition.on(engine)
    if n == 0:
        return []
    index = SearchIndex(cached_signals(bench, get_engine(engine)), _text)
    best = _in_turn(_matches(index, anomaly, n) for anomaly in definition.anomalies)
    return [_hinted(narrowed, signal) for signal in best[:n]]


def _text(signal: Signal) -> str:
    return f"{signal.name} {signal.text}"


def _matches(index: SearchIndex[Signal], anomaly: SingleAnomaly, limit: int) -> list[Signal]:
    """Return the signals that fit an anomaly.

    Messages are so short that one rare word can clear the index's floor, so more must be in common.
    """

    def search(query: str, least: int) -> list[Signal]:
        wanted = set(terms(query))
        return index.search(
            query, limit=limit, where=lambda signal: len(wanted.intersection(terms(_text(signal)))) >= least
        )

    if not anomaly.signs:
        return search(anomaly.description, _SHARED_WITH_A_DESCRIPTION)
    return _in_turn(search(sign, len(set(terms(sign)))) for sign in anomaly.signs)


def _in_turn(rankings: Iterable[list[Signal]]) -> list[Signal]:
    """Interleave rankings, so that no sign and no part crowds out the others."""
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*rankings)))))


def _hinted(definition: Definition, signal: Signal) -> Definition:
    hint = render(__package__, "hint.md", signal=signal).strip()
    return replace(
        definition,
        name=shortened(f"{definition.name}_{signal.name.lower()}"),
        description=f"{definition.description}\n\n{hint}",
        hint=f"{signal.kind} {signal.name}: {signal.text}",
    )
