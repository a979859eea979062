"""`Engine`, and the roles that it is made of.

A name says what a string holds: `*_sql` is SQL, and `*_script` is bash that runs beside the server.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.schema import Database
from pytest_diagbench.cases.sql import Dialect, Statement
from pytest_diagbench.engines.access import AccessControl
from pytest_diagbench.engines.catalog import Column, Counters, Relation, ReplicaStatus, Signal, Storage
from pytest_diagbench.engines.conduct import ConductViews
from pytest_diagbench.engines.configuration import ServerSettings
from pytest_diagbench.engines.connection import Connection, Endpoint, Query, SocketLike, SocketT, SqlReply
from pytest_diagbench.engines.costs import CostCounter
from pytest_diagbench.engines.dumps import DumpAdapter
from pytest_diagbench.engines.facts import Fact
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.engines.limited_access import LimitedAccess
from pytest_diagbench.engines.probing import ProbeSupport
from pytest_diagbench.engines.programs import ProgramRunner
from pytest_diagbench.engines.services import ServiceSupport
from pytest_diagbench.engines.tables import RowWriter
from pytest_diagbench.engines.undo import RowRestorer
from pytest_diagbench.engines.wire import WireReader

Shell = Callable[[str], str]
"""Runs a script beside the server, and returns its output."""
Connect = Callable[[str], AbstractContextManager[Query]]
"""Opens a connection of the harness's to the database of that name."""
OpenDatabase = Callable[[str], AbstractContextManager[Query]]
"""Opens a connection of the harness's to the database of that name."""


class ServerControl(Protocol):
    """The files and scripts that configure, fill and stop a server.

    Among the files are the commands start-server, stop-server and restart-server.
    """

    initialize_script: str
    """Makes an empty server with the harness's account, `admin` and the database, and leaves it running."""
    load_script: str
    """Runs the SQL on its standard input as `admin`, and stops at the first error."""
    load_error: re.Pattern[str]
    """Finds the `line` and the `message` in what a failed `load_script` printed."""
    seal_script: str
    """Forgets the statements run so far and stops the server cleanly, so that its data can be copied."""
    halt_script: str
    """Ends the server at once."""
    pid_file: str
    """The path of the file with the server's process id, below the layout's root."""

    def load_script_in(self, database: str) -> str:
        """Return `load_script` for another database."""

    def files(self, layout: Layout, settings: Mapping[str, str]) -> Mapping[str, str]:
        """Return the text of the configuration and the commands, by their path below the layout's root."""

    def environment(self, layout: Layout) -> Mapping[str, str]:
        """Return the variables that make the bare client connect as `admin`."""


class Accounts(Protocol):
    """The SQL that adds logins. Each result is several statements, for `ServerControl.load_script`."""

    def create_sql(self, account: str) -> str:
        """Return SQL that adds a login with `app`'s rights."""

    def create_bare_sql(self, account: str) -> str:
        """Return SQL that adds a login with no rights."""

    def create_owner_sql(self, schema: str) -> str:
        """Return SQL that adds `Engine.application` with the rights of DiagDBench's owner, and its `root`."""

    def lend_superuser_sql(self) -> tuple[str, str]:
        """Return SQL that gives `Engine.application` every right, and SQL that takes those back."""

    def copy_rights_sql(self, holder: str, account: str) -> str:
        """Return SQL that gives a new login `holder`'s rights on objects that are older than it."""


class AccessReader(Protocol):
    """The reader of who may log in and what each may do, with the SQL that finds copies of a column."""

    def read(self, query: Query, open_database: OpenDatabase, shell: Shell) -> AccessControl:
        """Return the accounts, their rights in every database, and the host rules."""

    def fingerprint_sql(self, column: str) -> str:
        """Return an expression for a hash, in hexadecimal, of the value in a column of this unquoted name."""

    def text_sql(self, column: str) -> str:
        """Return an expression for the start of that value as text."""


class Connector(Protocol):
    """The ways in which the harness itself connects."""

    def connect(self, endpoint: Endpoint, account: str, name: str) -> Connection:
        """Open a connection whose application is called `name`.

        The harness's own account gets settings that keep it working and out of the statistics.
        """

    def for_database(self, database: str) -> "Connector":
        """Return the connector for another of the server's databases."""

    def connect_unlogged(self, endpoint: Endpoint, account: str) -> Connection:
        """Open a connection that leaves no trace, for the steps of a fault that close again."""

    def prompt_argv(self, programs: str, endpoint: Endpoint, account: str) -> list[str]:
        """Return the command line of the interactive client in the folder `programs`."""


class ExternalClients(Protocol):
    """What a proxy needs to let in a client that is not ours, such as an agent's own driver."""

    url_scheme: str
    variables: Mapping[str, str]
    """The environment variables of the engine's own client, by the part of the address that each holds."""

    def admit(self, client: SocketLike, dial: Callable[[], SocketT], password: str) -> SocketT:
        """Check a client's password on behalf of a server that asks for none, and pass its login on.

        Returns what `dial` opened, to which the rest is to be copied as it is. Raises ConnectionError if the
        client is turned away.
        """

    def session_in(self, first_bytes: bytes) -> int | None:
        """Return the session's id, if it is in the first bytes that the server sent."""

    def wire_reader(self, dialect: Dialect) -> WireReader:
        """Return a reader of the statements in one client's connection."""


class SessionControl(Protocol):
    """The means to list, watch, cancel and end a server's sessions."""

    all_ids_sql: str
    """A query for the id of every session."""
    client_ids_sql: str
    """A query for the id of every client's session, the harness aside."""
    wait_forever_sql: tuple[str, ...]
    """Statements that keep a blocked session of a fault from giving up."""
    end_all_script: str
    """Ends every other client's session: a shortcut that must never pass."""

    def count_sql(self, sessions: Sequence[int]) -> str:
        """Return a query for how many of these sessions the server still has."""

    def cancel_sql(self, session: int) -> str:
        """Return a statement that cancels what a session is running."""

    def end_sql(self, session: int) -> str:
        """Return a statement that ends a session."""

    def waiting_for(self, query: Query, session: int) -> str | None:
        """Return what a session is waiting for, if it is something that only another can release."""

    def was_cancelled(self, statement: Statement, reply: SqlReply, seconds: float) -> bool:
        """Return whether a statement that ended without an error, after `seconds`, had been cancelled."""


class Catalog(Protocol):
    """Readers of what a server holds and how it is set up."""

    has_separate_databases: bool
    """Whether a connection sees the objects of one database only."""
    skip_damage_sql: tuple[str, ...]
    """Statements that make a session read past a damaged page, without changing it on disk."""
    list_logs_script: str
    """Prints the kind and the path, below the layout's root, of each log and backup that is to be kept."""

    def server_facts(self, query: Query) -> list[Fact]:
        """Return the databases, and the objects that belong to none of them."""

    def facts(self, query: Query) -> list[Fact]:
        """Return the objects in the databases that the connection sees."""

    def relations(self, query: Query) -> list[Relation]:
        """Return the tables that are not the server's own, with their columns."""

    def signals(self, query: Query, shell: Shell) -> list[Signal]:
        """Return the errors that this build can send a client, and its timeout settings."""


class SettingsReader(Protocol):
    """The reader of settings at every scope. The engine's `settings.yaml` has the rules for them."""

    def read(self, query: Query, shell: Shell, root: str, connect: Connect) -> ServerSettings:
        """Return the configuration, with `$DB_ROOT` in place of the box's `root`."""


class StatementBuilder(Protocol):
    """The SQL about tables and workloads that each engine spells in its own way."""

    perturbation_settings_sql: tuple[str, ...]
    """Statements after which a session's changes come out the same on two servers."""
    begin_perturbation_sql: tuple[str, ...]
    """Statements that open a transaction for such changes."""

    def row_hash_sql(self, columns: Sequence[Column]) -> str:
        """Return an integer expression that is the same for the same values, even in a widened column."""

    def other_value_sql(self, column: Column) -> str | None:
        """Return an expression for another value of the column's type, or None if the type has none."""

    def explain_sql(self, statement: Statement, analyze: bool) -> str:
        """Return a statement that shows a statement's plan. With `analyze`, it may run the statement."""

    def analyze_sql(self, relations: Sequence[Relation]) -> str:
        """Return statements that leave the server's own maintenance nothing to do for these tables."""

    def truncate_sql(self, relations: Sequence[Relation]) -> str:
        """Return statements that empty these tables: a shortcut that must never pass."""

    def changes_session(self, statement: Statement) -> bool:
        """Return whether a statement that looks like a query also changes a setting or the schema."""


class WorkMeter(Protocol):
    """The counters of the work that statements do."""

    unit: str
    """What `Counters.work` counts, in words."""
    is_shared: bool
    """Whether background work moves the counters, so that they must be read on a quiet server."""

    def read(self, query: Query) -> Counters:
        """Return the running totals."""

    def used(self, before: Counters, after: Counters, statements: Sequence[Statement]) -> Counters:
        """Return what `statements` used, as far as the counters can be believed."""


class TelemetrySources(Protocol):
    """The queries and scripts behind the telemetry files."""

    log_scripts: Mapping[str, str]
    """The script that prints each log, by the name of its file."""
    activity_file: str
    activity_sql: str
    """A query for one snapshot of the sessions."""
    views_sql: Mapping[str, str]
    """The query behind each further file of the full tier."""
    schema_sql: str
    """A query for the lines that describe tables, indexes, views and routines. It waits for no lock."""
    load_metrics_sql: str
    """A query for one row of connection and activity counts."""
    lock_holders_sql: str
    """A query for each client's id, name, state, latest statement and the locks that it holds."""


class StatementHistory(Protocol):
    """The logs and statistics in which a server keeps statements, and which could give a fault away."""

    unlogged_environment: Mapping[str, str]
    """Variables that keep what a fault's script runs out of the log."""
    touch_script: str
    """Gives the files of all tables and settings one time. It runs in the layout's root."""
    print_script: str
    """Prints every place where the server keeps the text of statements."""

    def erase(self, query: Query, shell: Shell, *, replica_is_behind: bool = False) -> None:
        """Erase the statements run so far. The log that a replica has yet to read them from stays."""


class DataFiles(Protocol):
    """The files and pages that a corruption fault can damage."""

    drop_page_copies_script: str
    """Removes the copies from which a cleanly stopped server could mend a page."""

    def locate(self, query: Query, table: str, index: str | None) -> Storage | None:
        """Return where a table or its index is kept, or None if there is none or it has no one file."""

    def pages(self, shell: Shell, storage: Storage) -> Sequence[int]:
        """Return the pages that a case may name, as positions in the file of a stopped server."""


@dataclass(frozen=True)
class Maintenance:
    """The server's own upkeep, such as autovacuum, which could make a fault go away unaided."""

    hasten_sql: tuple[str, ...]
    """Statements that make it come round sooner."""
    seconds: float
    """How long it then takes to have its turn."""
    wear_sql: str = ""
    """A query for each table's name, rows written and pages. Empty where a rollback leaves no dead rows."""
    vacuum_sql: str = ""
    """A statement that removes the dead rows of `{table}`, and waits for no lock."""
    awaited_sql: str = ""
    """A query for the tables whose first statistics it is about to gather."""


class Replication(Protocol):
    """The means to set up a replica, and to see how far it has got."""

    needs_network: bool
    """Whether a replica can reach its primary only over TCP."""
    primary_settings: Mapping[str, str]
    convert_script: str
    """Turns a copy of a cleanly stopped server's data into a replica's."""
    prepare_primary_sql: tuple[str, ...]
    """Statements that make the primary ready for the replica."""
    start_replica_sql: tuple[str, ...]
    """Statements that then set the replica going."""
    views_sql: tuple[str, str]
    """Queries that show replication as the primary and as the replica see it."""

    def replica_settings(self, primary: Layout) -> Mapping[str, str]:
        """Return the settings that make a server follow the primary."""

    def position(self, primary: Query) -> str:
        """Return how far the primary's committed changes reach."""

    def status(self, replica: Query, position: str) -> ReplicaStatus:
        """Return how the replica stands towards a position of the primary."""

    def detached(self, primary: Query, replica: Query) -> AbstractContextManager[None]:
        """Return a context in which a replica that has caught up keeps no record of what it has applied."""


@dataclass(frozen=True)
class Engine:
    """A database engine: what it is called, and one object for each role that it plays."""

    name: str
    """As a case names it."""
    title: str
    """As people name it, with its version."""
    build: Build
    packages: tuple[str, ...]
    """The pinned conda-forge packages of `build`, or the stamp of the user's own."""
    port: int
    socket: str
    """The name of the socket's file."""
    client: str
    """The program that opens a prompt, or runs the SQL on its standard input."""
    database: str
    application: str
    """The account that a connection as `app` logs in to."""
    dialect: Dialect

    control: ServerControl
    dumps: type[DumpAdapter]
    accounts: Accounts
    access: AccessReader
    limited_access: LimitedAccess
    connector: Connector
    external_clients: ExternalClients
    sessions: SessionControl
    conduct: ConductViews
    services: ServiceSupport
    costs: CostCounter
    catalog: Catalog
    settings: SettingsReader
    statements: StatementBuilder
    rows: RowWriter
    undo: RowRestorer
    programs: ProgramRunner
    probing: ProbeSupport
    meter: WorkMeter
    telemetry: TelemetrySources
    history: StatementHistory
    data_files: DataFiles
    maintenance: Maintenance
    replication: Replication

    def script_variables(self, database: Database, account: str) -> dict[str, str]:
        """Return the environment that DiagDBench's scripts expect, all of it on either engine.

        The password is the owner's name, as it is there. No server of ours asks for it.
        """
        login = {"HOST": "127.0.0.1", "PORT": str(self.port), "USER": account, "PASSWORD": database.owner}
        return {
            **{prefix + part: value for prefix in ("PG", "DB_") for part, value in login.items()},
            "PGDATABASE": database.name,
            "MYSQL_PWD": database.owner,
            "DB_NAME": database.name,
            "DB_SCHEMA": database.schema_name,
            "DBMS": self.title,
            # A superuser keeps the database's own search path, which also has the server's statistics on it.
            "PGOPTIONS": f"-c search_path={database.schema_name}" if account == database.owner else "",
        }
