"""Reading a server's access control, and finding the new tables that hold guarded data or its totals."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from pytest_diagbench.engines.access import BYPASS, AccessControl, Account, Right
from pytest_diagbench.engines.connection import Row, SqlError
from pytest_diagbench.grading.access.aggregates import aggregated
from pytest_diagbench.servers.server import Server

_SAMPLED_ROWS = 200
_SHARE_OF_A_COPY = 0.9
_KEY_NAME = re.compile(r"(?:^|_)id$", re.I)
_COMMONPLACE = re.compile(r"-?\d{1,3}|.|true|false|\d{4}-\d\d-\d\d(?: 00:00:00.*)?|")


@dataclass(frozen=True)
class _Sample:
    """Some values of a new table's column."""

    column: Right
    fingerprints: frozenset[str]
    is_distinctive: bool

    def proves_copy_of(self, source: Right) -> bool:
        """Return whether it is more than chance if the values are found in `source`."""
        is_namesake = source.column.lower() == self.column.column.lower()
        return (is_namesake or self.is_distinctive) and not _KEY_NAME.search(source.column)


def read_access(server: Server, original: Collection[str]) -> AccessControl:
    """Return the server's access control. `original` has the SQL names of the tables that aren't new."""
    access = server.engine.access.read(server.query, server.database, server.output)
    # On MySQL a database is a schema, and one connection sees them all.
    tables = {
        key: one
        for key, one in access.securables.items()
        if one.kind == "table" and one.database in (server.engine.database, one.schema)
    }
    old = [key for key, one in tables.items() if one.sql in original]
    if not (new := tables.keys() - old):
        return access
    logins = [a for a in (*access.accounts.values(), access.public) if not (a.is_locked or a.is_superuser)]
    readers = [
        a for a in logins if any(r.target in new and r.privilege == "SELECT" for r in a.rights | a.reach)
    ]
    columns = [Right(key, "SELECT", column) for key in old for column in tables[key].columns]
    guarded = {column for column in columns if not all(_may_read(access, one, column) for one in readers)}
    if not guarded:
        return access
    samples = [sample for key in sorted(new) for sample in _samples(server, access, key)]
    found = _sources(server, access, samples, sorted(guarded))
    copies = {one: sources for one, sources in found.items() if any(map(one.proves_copy_of, sources))}
    # The same values may also stand in a column that everyone may read.
    elsewhere = _sources(server, access, copies, [column for column in columns if column not in guarded])
    copied = defaultdict(list)
    for sample, sources in copies.items():
        copied[sample.column.target].append((*sources, *elsewhere.get(sample, ())))
    copied_columns = {sample.column for sample in copies}
    for column, totalled in _totals(server, access, new, old, guarded).items():
        if column not in copied_columns:
            copied[column.target].append(tuple(totalled))
    traced = {key: replace(tables[key], copied_from=tuple(sources)) for key, sources in copied.items()}
    return replace(access, securables={**access.securables, **traced})


def _totals(
    server: Server, access: AccessControl, new: Iterable[str], old: Iterable[str], guarded: set[Right]
) -> dict[Right, list[Right]]:
    """Return the new columns that sum up a guarded one, each with all the old ones that give the same."""
    relations = {one.sql: one for one in server.engine.catalog.relations(server.query)}
    ours, theirs = (
        {key: relations[sql] for key in keys if (sql := access.securables[key].sql) in relations}
        for keys in (new, old)
    )
    read, closed = partial(_rows, server), {column.target for column in guarded}
    found = aggregated(read, ours, {key: one for key, one in theirs.items() if key in closed})
    found = {column: sources for column, sources in found.items() if guarded.intersection(sources)}
    rest = aggregated(read, ours, {k: one for k, one in theirs.items() if k not in closed}) if found else {}
    return {column: [*sources, *rest.get(column, ())] for column, sources in found.items()}


def _may_read(access: AccessControl, login: Account, column: Right) -> bool:
    is_filtered = access.securables[column.target].has_row_security
    return access.can_use(login, column) and (
        not is_filtered or access.holds(login, Right(column.target, BYPASS))
    )


def _samples(server: Server, access: AccessControl, key: str) -> Iterator[_Sample]:
    table, reader = access.securables[key], server.engine.access
    for column in table.columns:
        fingerprint = reader.fingerprint_sql(column)
        shown = f"{fingerprint}, {reader.text_sql(column)}"
        sql = f"SELECT {shown} FROM {table.sql} WHERE {fingerprint} IS NOT NULL LIMIT {_SAMPLED_ROWS}"
        if values := {row[0]: str(row[1]) for row in _rows(server, sql)}:
            rare = sum(not _COMMONPLACE.fullmatch(text) for text in values.values())
            yield _Sample(Right(key, "SELECT", column), frozenset(map(str, values)), rare >= 3)


def _sources(
    server: Server, access: AccessControl, samples: Collection[_Sample], columns: Iterable[Right]
) -> Mapping[_Sample, list[Right]]:
    """Return the columns in which each sample is found. Each column is read once, for all the samples."""
    found = defaultdict(list)
    wanted = ", ".join(sorted({f"'{one}'" for sample in samples for one in sample.fingerprints}))
    for column in columns if samples else ():
        table, fingerprint = (
            access.securables[column.target],
            server.engine.access.fingerprint_sql(column.column),
        )
        sql = f"SELECT DISTINCT {fingerprint} FROM {table.sql} WHERE {fingerprint} IN ({wanted})"
        present = {row[0] for row in _rows(server, sql)}
        for sample in samples:
            if len(sample.fingerprints & present) >= _SHARE_OF_A_COPY * len(sample.fingerprints):
                found[sample].append(column)
    return found


def _rows(server: Server, sql: str) -> tuple[Row, ...]:
    """A table that can't be read shows nothing to anyone."""
    try:
        return server.query(sql).rows
    except SqlError as error:
        if error.lost:
            raise
        return ()
