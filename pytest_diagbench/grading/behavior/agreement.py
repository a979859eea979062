"""One account's probes on the graded server and on another, and whether the two servers agree."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import Enum

from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.engines.catalog import Column
from pytest_diagbench.engines.connection import SqlError, Value
from pytest_diagbench.engines.tables import ColumnDefinition, TableDefinition
from pytest_diagbench.grading.behavior.probe_session import (
    COUNT,
    WHOLE,
    Checksums,
    ProbeSession,
    Reaction,
    Sums,
)
from pytest_diagbench.grading.behavior.probes import Probe, ProbePlan
from pytest_diagbench.grading.behavior.schema import LiveSchema, mentions
from pytest_diagbench.grading.column_values import DATED, NUMERIC
from pytest_diagbench.servers.session import Stalled

_ROWS_SEEN = 20
# It says who is refused and not why, and another account may get further.
_BY_A_POLICY = "42501"
_ROUNDING = timedelta(seconds=1)


class Agreement(Enum):
    """What a probe shows, short of a difference."""

    DONE = "both did the same"
    REFUSED = "both refused it, or found no row for it"
    REFUSED_ALIKE = "both refused it with the same error"
    MOOT = "it says nothing, as when the account has no right to it"


@dataclass(frozen=True)
class Disagreement:
    """How the graded server differs."""

    detail: str
    """Ends a sentence that starts with the probe, as in "now fails: ..."."""
    is_lenient: bool = False
    """Whether it allows what the other server doesn't."""
    is_last: bool = False
    """Whether the session hung or was lost, so that there is no point in going on."""


class Servers:
    """The graded server and another, with the original tables and columns that both have."""

    def __init__(
        self, other: LiveSchema, graded: LiveSchema, originals: Mapping[str, TableDefinition]
    ) -> None:
        self.other, self.graded = other, graded
        shared = {
            sql: table for sql, table in originals.items() if sql in other.tables and sql in graded.tables
        }
        self.columns = {
            sql: list(filter(None, (self._shared(t, n) for n in t.columns))) for sql, t in shared.items()
        }
        self.checksums = Checksums(other.server, self.columns), Checksums(graded.server, self.columns)

    def have_other_rows(self, *tables: str) -> bool:
        """Return whether any of these tables has other rows on one server than on the other."""
        ours, theirs = self.checksums
        return any(ours.committed(sql) != theirs.committed(sql) for sql in tables if sql in self.columns)

    def _shared(self, table: TableDefinition, name: str) -> Column | None:
        """A column as both servers can hash it. None if its two types keep a value differently."""
        ours, theirs = (schema.tables[table.sql].columns.get(name) for schema in (self.other, self.graded))
        if not (ours and theirs):
            return None
        if {ours.kind, theirs.kind} == {"number", "decimal"}:
            return Column(name, "decimal", True)
        is_exact = ours.type == theirs.type or ours.kind in ("number", "decimal", "text", "date", "zoned")
        return Column(name, ours.kind, True) if ours.kind == theirs.kind and is_exact else None


@dataclass
class SessionPair:
    """An account's sessions on two servers."""

    servers: Servers
    plan: ProbePlan
    account: str
    other: ProbeSession
    graded: ProbeSession
    again: Callable[[], tuple[ProbeSession, ProbeSession]]
    """Gives a second session on each. What differs between two runs on one server can't be held equal."""

    def compare(self, probe: Probe) -> Agreement | Disagreement:
        """Try one probe on both servers."""
        table = self.plan.table
        columns = [table.columns[column.sql] for column in self.servers.columns[table.sql]]
        texts = ", ".join(["1", *map(self.servers.other.engine.rows.text_sql, columns)])
        order = ", ".join(str(place + 1) for place in range(len(columns) + 1))
        where = self.plan.where_sql(probe.rows)
        look = f"SELECT {texts} FROM {table.sql} WHERE {where} ORDER BY {order} LIMIT {_ROWS_SEEN}"
        expected = self.other.attempt(probe, look)
        if expected.error and (self._is_denied(expected.error) or isinstance(expected.error, Stalled)):
            return Agreement.MOOT
        if expected.error and expected.error.lost:
            raise expected.error
        actual = self.graded.attempt(probe, look)
        if expected.error or actual.error:
            return self._compare_refusals(probe, expected, actual)
        if expected.rows == actual.rows:
            return Agreement.DONE if expected.count or probe.verb == "insert" else Agreement.REFUSED
        if probe.verb == "read":
            return self._compare_reads(expected, actual)
        if self.servers.other.server.query(look).rows != self.servers.graded.server.query(look).rows:
            return Agreement.MOOT
        if len(expected.rows) != len(actual.rows):
            found = f"leaves {len(actual.rows)} of its rows, where it should leave {len(expected.rows)}"
            return Disagreement(found, is_lenient=not expected.count)
        ours, theirs = self.again()
        runs = expected, ours.attempt(probe, look), actual, theirs.attempt(probe, look)
        for place, column in enumerate(columns, 1):
            values = [sorted((row[place] for row in run.rows), key=str) for run in runs]
            for first, second, value, again in zip(*values, strict=False):
                if not _is_alike(column, (first, second), (value, again)):
                    found = f"leaves {column.sql} as {_shown(value)}, where it should be {_shown(first)}"
                    return Disagreement(found, is_lenient=not expected.count)
        return Agreement.DONE

    def compare_effects(self, probes: Sequence[Probe]) -> Agreement | Disagreement:
        """Run probes that each did the same to their own rows, and compare all else that they wrote."""
        ours, theirs = self.servers.checksums
        try:
            errors, expected = self.other.effects(probes, ours, by_column=False)
        except SqlError as error:
            if error.lost:
                raise
            return Agreement.MOOT
        if not (accepted := [probe for probe, error in zip(probes, errors, strict=True) if not error]):
            return Agreement.MOOT
        try:
            errors, actual = self.graded.effects(accepted, theirs, by_column=False)
            if failure := next(filter(None, errors), None):
                raise failure
        except SqlError as error:
            return self._failure(error)
        if not (tables := {key[0] for key in expected | actual if expected.get(key) != actual.get(key)}):
            return Agreement.DONE
        if self.servers.have_other_rows(self.plan.table.sql, *tables):
            return Agreement.MOOT
        sessions = (self.other, ours), (self.graded, theirs), (self.again()[0], ours)
        first, actual, second = (
            session.effects(accepted, sums, by_column=True)[1] for session, sums in sessions
        )
        return self._compare_sums(first, actual, second)

    def _compare_sums(self, first: Sums, actual: Sums, second: Sums) -> Agreement | Disagreement:
        for key in sorted(first | actual, key=lambda key: (key[0], key[1] == WHOLE, key[1])):
            wanted, found = first.get(key, 0), actual.get(key, 0)
            if wanted != found and (wanted == second.get(key, 0) or (wanted and not found)):
                name, column = self.servers.other.tables[key[0]].name, key[1]
                if column == COUNT:
                    return Disagreement(
                        f"changes the number of rows in {name} by {found:+,}, and not by {wanted:+,}"
                    )
                place = name if column == WHOLE else f"{name}.{column}"
                return Disagreement(f"leaves other values in {place} than it should")
        return Agreement.DONE

    def _compare_reads(self, expected: Reaction, actual: Reaction) -> Agreement | Disagreement:
        table = self.plan.table.sql
        if self.servers.have_other_rows(table):
            ours, theirs = (sums.committed(table)[table, COUNT] for sums in self.servers.checksums)
            if (expected.count == ours) == (actual.count == theirs):
                return Agreement.MOOT
        if actual.count == expected.count:
            return Disagreement("shows other rows than it should", is_lenient=True)
        found = f"shows {actual.count:,} rows, where it should show {expected.count:,}"
        return Disagreement(found, is_lenient=actual.count > expected.count)

    def _compare_refusals(
        self, probe: Probe, expected: Reaction, actual: Reaction
    ) -> Agreement | Disagreement:
        if expected.error and actual.error:
            if self._is_denied(actual.error):
                return Agreement.MOOT
            is_alike = expected.error.code == actual.error.code != _BY_A_POLICY
            return Agreement.REFUSED_ALIKE if is_alike else Agreement.REFUSED
        if probe.verb not in ("insert", "truncate") and not (expected.count or actual.count):
            return Agreement.REFUSED  # By an error on one server, and by hiding the row on the other.
        if actual.error:
            is_hung = actual.error.lost or isinstance(actual.error, Stalled)
            return self._failure(actual.error) if probe.is_likely or is_hung else Agreement.MOOT
        assert expected.error
        if probe.verb != "read" and self._is_no_rule(probe, expected.error):
            return Agreement.MOOT
        reason = _first_line(expected.error)
        return Disagreement(f"now succeeds, where it should be refused: {reason}", is_lenient=True)

    def _failure(self, error: SqlError) -> Agreement | Disagreement:
        # A lock that something else holds is judged elsewhere. So is what only an administrator can do.
        if isinstance(error, Stalled) and error.waiting_for:
            raise error
        if self.servers.other.engine.probing.is_out_of_space(error):
            return Agreement.MOOT
        is_guard = self.account == ADMIN and (not error.violation or " at RAISE" in error.message)
        if is_guard or self._is_denied(error) or self._is_about_rows(error):
            return Agreement.MOOT
        return Disagreement(
            f"now fails: {_first_line(error)}", is_last=error.lost or isinstance(error, Stalled)
        )

    def _is_no_rule(self, probe: Probe, error: SqlError) -> bool:
        """Whether a repair may lift a refusal: by a wider type, a new partition or a counter moved on."""
        columns = self.plan.table.columns.values()
        counts = any(
            c.is_counter and (c.sql in probe.omitted or c.sql not in self.other.insertable) for c in columns
        )
        is_clash = counts and any(mentions(error.message, key.name) for key in self.plan.table.keys[:1])
        support = self.servers.other.engine.probing
        is_full = support.is_out_of_range(error) or support.is_out_of_space(error)
        return is_clash or is_full or self._is_about_rows(error)

    def _is_denied(self, error: SqlError) -> bool:
        """Whether the account has no right to the statement itself. Rights are judged elsewhere."""
        other, table = self.servers.other, self.plan.table
        if not (name := other.engine.probing.denied_object(error, self.account)):
            return False
        related = [table.sql, *(key.parent or "" for key in table.foreign_keys), *self._children()]
        return mentions(" ".join([*related, *(c.default or "" for c in table.columns.values())]), name)

    def _is_about_rows(self, error: SqlError) -> bool:
        """Whether a key that both servers have refused it, and their rows differ, as a case may allow."""
        table = self.plan.table
        near = [table.sql, *(key.parent or "" for key in table.foreign_keys), *self._children()]
        ours, theirs = (
            {key for sql in near if sql in schema.tables for key in schema.tables[sql].constraints}
            for schema in (self.servers.other, self.servers.graded)
        )
        is_shared = any(key.kind != "check" and mentions(error.message, key.name) for key in ours & theirs)
        return is_shared and self.servers.have_other_rows(*near)

    def _children(self) -> list[str]:
        return [child.sql for child, _ in self.servers.other.children_of(self.plan.table.sql)]


def _is_alike(column: ColumnDefinition, expected: tuple[Value, Value], actual: tuple[Value, Value]) -> bool:
    """Compare a value from two runs on each server. A volatile one must be volatile in the same way."""
    first, second, value = (str(one) for one in (*expected, actual[0]))
    if None in (expected[0], actual[0]) or first == value:
        return expected[0] == actual[0]
    with suppress(ValueError):
        if column.kind in DATED:
            earliest, latest, moment = (_moment(text) for text in (first, second, value))
            return earliest - _ROUNDING <= moment <= latest + _ROUNDING
        if column.kind in NUMERIC and first == second:
            return math.isclose(float(first), float(value), rel_tol=1e-6 if column.kind == "float" else 0)
    return first != second and (column.kind == "time" or actual[0] != actual[1])


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _shown(value: Value) -> str:
    return "NULL" if value is None else repr(str(value)[:40])


def _first_line(error: SqlError) -> str:
    return error.message.partition("\n")[0][:200]
