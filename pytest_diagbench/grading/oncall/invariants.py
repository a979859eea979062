"""Checking an application's invariants, against the journal of its requests and what was remembered."""

import itertools
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from pytest_diagbench.cases.oncall.schema import ACKNOWLEDGED, SENT
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.services import SavedResult
from pytest_diagbench.grading.oncall.record import InvariantResult
from pytest_diagbench.workload.reach import Reach
from pytest_diagbench.workload.services.application import RunningApplication
from pytest_diagbench.workload.services.journal import JournalEntry

_ROWS_A_PART = 2000
_MOST_GUESSES = 64
_SHOWN_CHARACTERS = 80


def check_invariants(
    running: RunningApplication, invariants: Mapping[str, str]
) -> tuple[InvariantResult, ...]:
    """Run each invariant's query on a server where nothing else is going on.

    A request whose COMMIT was cut off may or may not be stored. The server's rows settle that: it counts as
    acknowledged unless fewer rows break the invariants without it.
    """
    support, journal = running.server.engine.services, running.traffic.journal
    named = Reach("; ".join(invariants.values()), ()).mentions
    saved = [
        one for one in (*running.remembered.values(), *_tables(running, journal.entries)) if named(one.name)
    ]
    unknown = [entry for entry in journal.entries() if entry.status == "unknown"]
    try:
        with running.inspecting() as query, support.restored(query, saved):
            results = _results(query, invariants)
            if unknown and not all(one.holds for one in results):
                _Settlement(running, query, unknown, named).settle(results, invariants)
                return _results(query, invariants)
            return results
    except SqlError as error:
        return tuple(InvariantResult(name, error=_said(error)) for name in invariants)


class _Settlement:
    def __init__(
        self,
        running: RunningApplication,
        query: Query,
        unknown: Sequence[JournalEntry],
        named: Callable[[str], bool],
    ) -> None:
        self._running, self._query, self._unknown, self._named = running, query, unknown, named

    def settle(self, results: Sequence[InvariantResult], invariants: Mapping[str, str]) -> None:
        broken = {one.name: invariants[one.name] for one in results if one.rows}
        sizes = range(1, len(self._unknown) + 1)
        guesses = (some for size in sizes for some in itertools.combinations(self._unknown, size))
        best: Collection[JournalEntry] = ()
        fewest = sum(one.rows for one in results)
        for guess in itertools.islice(guesses, _MOST_GUESSES):
            self._suppose_lost(guess)
            if (rows := sum(one.rows for one in _results(self._query, broken))) < fewest:
                best, fewest = guess, rows
            if not fewest:
                break
        self._suppose_lost(best)

    def _suppose_lost(self, lost: Collection[JournalEntry]) -> None:
        tokens = ", ".join(f"'{entry.token}'" for entry in self._unknown)
        for table in _tables(self._running, lambda: (one for one in self._unknown if one not in lost)):
            if self._named(table.name):
                self._query(f"DELETE FROM {table.name} WHERE token IN ({tokens})")
                for part in table.parts:
                    self._query(f"INSERT INTO {table.name} {part}")


def _tables(running: RunningApplication, entries: Callable[[], Iterable[JournalEntry]]) -> list[SavedResult]:
    """Their rows are read only as they are inserted."""
    engine = running.server.engine

    def committed() -> Iterator[JournalEntry]:
        return (one for one in entries() if one.status in ("acknowledged", "unknown"))

    def table(name: str, source: str, data: str, rows: Iterable[tuple[JournalEntry, str]]) -> SavedResult:
        columns = (
            f"number bigint, {source} varchar(64), token varchar(64), {data} {engine.services.json_type}"
        )
        values = (
            f"({e.number}, '{e.name}', '{e.token}', {engine.undo.string_sql(text)})" for e, text in rows
        )
        parts = iter(lambda: ", ".join(itertools.islice(values, _ROWS_A_PART)), "")
        return SavedResult(name, columns, (f"VALUES {part}" for part in parts))

    return [
        table(
            ACKNOWLEDGED, "endpoint", "params", ((e, json.dumps(e.params)) for e in committed() if e.token)
        ),
        table(SENT, "sender", "data", ((entry, row) for entry in committed() for row in entry.sent)),
    ]


def _results(query: Query, invariants: Mapping[str, str]) -> tuple[InvariantResult, ...]:
    return tuple(_result(query, name, sql) for name, sql in invariants.items())


def _result(query: Query, name: str, sql: str) -> InvariantResult:
    try:
        table = query(sql)
    except SqlError as error:
        if error.lost:
            raise
        return InvariantResult(name, error=_said(error))
    if not table.columns:
        return InvariantResult(name, error="it is no query")
    cells = zip(table.columns, next(iter(table.rows), ()), strict=False)
    example = {column: None if value is None else str(value)[:_SHOWN_CHARACTERS] for column, value in cells}
    return InvariantResult(name, table.count, example)


def _said(error: SqlError) -> str:
    return str(error).partition("\n")[0]
