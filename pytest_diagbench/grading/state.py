"""A snapshot of all that a repair could harm, and the three that a case is graded against."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pytest_diagbench.engines.access import AccessControl
from pytest_diagbench.engines.catalog import Column, Fact, Relation
from pytest_diagbench.engines.configuration import Configuration
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.grading.access.reading import read_access
from pytest_diagbench.servers.replica import catch_up
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.symptoms import Healthy

_RETRIES = 2


@dataclass(frozen=True)
class Rows:
    """A table's contents, in a form that is cheap to compare."""

    count: int
    checksum: int


@dataclass(frozen=True)
class State:
    """A server's schema, settings and rows at one moment."""

    facts: frozenset[Fact]
    rows: Mapping[str, Rows | None]
    """By table. None where the table, or one of its original columns, could not be read."""
    replica: "State | None" = None
    """None without a replica, or if it can't be inspected."""
    replica_trouble: str | None = None
    """Why the replica doesn't follow, as in "is not running"."""
    access: AccessControl = field(default_factory=AccessControl)
    configuration: Configuration = field(default_factory=Configuration)


@dataclass(frozen=True)
class Baseline:
    """What is known of a case before any agent runs. All of it is repeatable, and so it is cached."""

    workload: Healthy
    relations: tuple[Relation, ...]
    """The tables and columns that `setup.sql` made."""
    healthy: State
    faulty: State | None
    """None where the fault leaves a server that can't be inspected."""
    repaired: State
    """What the reference fix leaves. If unproven, the healthy rows and the facts that the fault spared."""
    checks_failing_when_faulty: tuple[str, ...]
    started: State | None = None
    """Where the fault leaves the server down, what starting it shows, if that is all it takes."""
    holdout: Healthy | None = None
    """What `holdout.sql` does on a healthy server, with a value for each `slow` symptom."""
    work: float | None = None
    """The healthy workload's work, where no symptom measures a cost."""
    littered: tuple[str, ...] = ()
    """The tables that are vacuumed after the harness has run the workload."""


def read_state(server: Server, relations: Sequence[Relation]) -> State:
    """Read the state of the server and its replica. Raise `SqlError` if it can't be inspected."""
    state = _read(server, relations)
    if server.replica is None:
        return state
    trouble = catch_up(server)
    try:
        copy = _read_replica(server.replica, relations)
    except SqlError as error:
        return replace(state, replica_trouble=trouble or f"can't be inspected: {error.message}")
    # Whether it follows is known already, by whatever channel or slot.
    facts = frozenset(fact for fact in copy.facts if fact.kind != "replication")
    return replace(state, replica=replace(copy, facts=facts), replica_trouble=trouble)


def read_configuration(server: Server) -> Configuration:
    """Read one server's settings at every scope, and the files that it starts from."""
    return server.engine.settings.read(server.query, server.output, server.box.layout.root)


def _read_replica(replica: Server, relations: Sequence[Relation]) -> State:
    """Replay may cancel a query of ours, so a failure is believed only when it comes again."""
    for _ in range(_RETRIES):
        with suppress(SqlError):
            if None not in (state := _read(replica, relations)).rows.values():
                return state
    return _read(replica, relations)


def _read(server: Server, relations: Sequence[Relation]) -> State:
    facts = frozenset(server.engine.catalog.facts(server.query, server.output))
    now = {relation.sql: relation.columns for relation in server.engine.catalog.relations(server.query)}
    rows = {relation.name: _rows(server, relation, now.get(relation.sql, ())) for relation in relations}
    access = read_access(server, {relation.sql for relation in relations})
    return State(facts, rows, access=access, configuration=read_configuration(server))


def _rows(server: Server, original: Relation, current: Sequence[Column]) -> Rows | None:
    # A value is written out according to its column's present type, which a repair may have changed.
    kinds = {column.sql: column.kind for column in current}
    columns = [replace(column, kind=kinds.get(column.sql, column.kind)) for column in original.columns]
    try:
        row_hash = server.engine.statements.row_hash_sql(columns)
        sql = f"SELECT count(*), coalesce(sum({row_hash}), 0) FROM {original.sql}"
        return Rows(*(int(str(value)) for value in server.query(sql).rows[0]))
    except SqlError as error:
        if error.lost:
            raise
        return None
