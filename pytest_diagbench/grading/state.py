"""A snapshot of all that a repair could harm, and the three that a case is graded against."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

from pytest_diagbench.cases.schema import DATABASE
from pytest_diagbench.engines.access import AccessControl
from pytest_diagbench.engines.catalog import Relation
from pytest_diagbench.engines.configuration import ServerSettings
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.facts import Fact
from pytest_diagbench.grading.access.reading import read_access
from pytest_diagbench.grading.oncall.record import ServiceBaseline
from pytest_diagbench.grading.table_rows import Rows, read_rows, rows_by_column
from pytest_diagbench.servers.logs import LostLog, lost_logs
from pytest_diagbench.servers.replica import catch_up
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.symptoms import Healthy

_RETRIES = 2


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
    configuration: ServerSettings = field(default_factory=ServerSettings)
    other_rows: Mapping[str, Rows | None] = field(default_factory=dict)
    """Every other table, in any database, and what is left to read of those that are None in `rows`."""
    lost_logs: tuple[LostLog, ...] = ()
    """The logs that the server had when the fault was complete, and has no more."""
    engine: str = "postgres"
    """The name of the engine, in whose dialect the facts are written."""
    database: str = DATABASE
    """The one that the case runs in."""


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
    day: date | None = None
    """The day on which it was begun, if the case may read the date."""
    service: ServiceBaseline | None = None
    """Of an outage, which has no `workload`."""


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


def read_configuration(server: Server) -> ServerSettings:
    """Read one server's settings at every scope, and the files that it starts from."""
    return server.engine.settings.read(server.query, server.output, server.box.layout.root, server.database)


def _read_replica(replica: Server, relations: Sequence[Relation]) -> State:
    """Replay may cancel a query of ours, so a failure is believed only when it comes again."""
    for _ in range(_RETRIES):
        with suppress(SqlError):
            if None not in (state := _read(replica, relations)).rows.values():
                return state
    return _read(replica, relations)


def _read(server: Server, relations: Sequence[Relation]) -> State:
    engine, catalog = server.engine, server.engine.catalog
    facts = {*catalog.server_facts(server.query), *catalog.facts(server.query)}
    rows, others = read_rows(server, relations, facts)
    if catalog.has_separate_databases:
        for database in [fact for fact in facts if fact.kind == "database" and fact.is_active]:
            if database.name != engine.database:
                facts.remove(database)
                facts.update(_read_database(server, database, others))
    return State(
        frozenset(facts),
        rows,
        access=read_access(server, {relation.sql for relation in relations}),
        configuration=read_configuration(server),
        other_rows=others,
        lost_logs=lost_logs(server),
        engine=engine.name,
        database=engine.database,
    )


def _read_database(server: Server, database: Fact, rows: dict[str, Rows | None]) -> list[Fact]:
    """Return another database with its objects, and add its tables to `rows`."""
    engine = server.engine
    try:
        with server.database(database.name) as query:
            facts = engine.catalog.facts(query)
            for table in engine.catalog.relations(query) if facts else ():
                rows[f"{database.name}.{table.name}"] = rows_by_column(engine, query, table)
    except SqlError:
        return [replace(database, is_active=False)]
    return [database, *facts]
