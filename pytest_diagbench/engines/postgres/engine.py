"""PostgreSQL in each role of an `Engine`."""

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.schema import ADMIN, APP, DATABASE, HARNESS, Database
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.catalog import (
    Column,
    Counters,
    Relation,
    Storage,
)
from pytest_diagbench.engines.connection import Connection, Endpoint, Query, SqlError, SqlReply
from pytest_diagbench.engines.engine import (
    Accounts,
    Connector,
    DataFiles,
    Engine,
    Maintenance,
    ServerControl,
    SessionControl,
    Shell,
    StatementBuilder,
    StatementHistory,
    TelemetrySources,
    WorkMeter,
)
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.engines.postgres.access import PostgresAccess
from pytest_diagbench.engines.postgres.catalog import PostgresCatalog
from pytest_diagbench.engines.postgres.conduct import PostgresConductViews
from pytest_diagbench.engines.postgres.connection import DIALECT, PostgresConnection
from pytest_diagbench.engines.postgres.costs import PostgresCostCounter
from pytest_diagbench.engines.postgres.dumps import PostgresDumpAdapter
from pytest_diagbench.engines.postgres.external_clients import PostgresExternalClients
from pytest_diagbench.engines.postgres.limited_access import PostgresLimitedAccess
from pytest_diagbench.engines.postgres.probing import PostgresProbeSupport
from pytest_diagbench.engines.postgres.programs import PostgresProgramRunner
from pytest_diagbench.engines.postgres.replication import PostgresReplication
from pytest_diagbench.engines.postgres.services import PostgresServiceSupport
from pytest_diagbench.engines.postgres.settings import PostgresSettings
from pytest_diagbench.engines.postgres.tables import PostgresRowWriter
from pytest_diagbench.engines.postgres.undo import PostgresRowRestorer
from pytest_diagbench.engines.resources import commands, resource

_read = partial(resource, "postgres")

_UNLOGGED = {
    "log_statement": "none",
    "log_min_duration_statement": "-1",
    "log_min_error_statement": "panic",
    "pg_stat_statements.track": "none",
}
# These outrank whatever a fault or an agent sets for the server, the database or the role.
_HARNESS_SETTINGS = {
    **_UNLOGGED,
    "log_min_messages": "panic",
    "track_activities": "off",
    "search_path": "pg_catalog",
    "statement_timeout": "0",
    "lock_timeout": "5s",
    "idle_session_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
    "default_transaction_read_only": "off",
    "default_transaction_isolation": r"read\ committed",
    "standard_conforming_strings": "on",
    "quote_all_identifiers": "off",
    "work_mem": "32MB",
    "temp_file_limit": "-1",
    "TimeZone": "UTC",
    "DateStyle": "ISO,MDY",
    "IntervalStyle": "postgres",
    "extra_float_digits": "1",
    "bytea_output": "hex",
}
_HARNESS_SETTINGS_FROM_17 = {"transaction_timeout": "0", "event_triggers": "off"}
_NOT_COUNTED = ("PREPARE", "DEALLOCATE", "\\set")
_HASHED = {
    "decimal": "pg_catalog.trim_scale({}::numeric)",
    "float": "{}::double precision",
    "text": "{}::pg_catalog.text",
    "date": "{}::timestamp",
    "zoned": "({} AT TIME ZONE 'UTC')",
}
_OTHER_VALUE = {
    "number": "{} + 1",
    "decimal": "{} + 1",
    "float": "{} + 1",
    "text": "pg_catalog.reverse({})",
    "boolean": "NOT {}",
    "date": "{} + interval '1 day'",
    "zoned": "{} + interval '24 hours'",
}


def create_engine(named: Database | str | None, build: Build) -> Engine:
    """Return the engine for our own database, for one of another name, or for one from elsewhere."""
    imported = named if isinstance(named, Database) else None
    database, application = (imported.name, imported.owner) if imported else (str(named or DATABASE), APP)
    return Engine(
        name="postgres",
        title=f"PostgreSQL {build.version}",
        build=build,
        packages=(build.own.stamp,) if build.own else (f"postgresql =={build.release}", *build.extensions),
        port=5432,
        socket=".s.PGSQL.5432",
        client="psql",
        database=database,
        application=application,
        dialect=DIALECT,
        control=_ServerControl(database),
        dumps=PostgresDumpAdapter,
        accounts=_Accounts(database, application),
        access=PostgresAccess(database),
        limited_access=PostgresLimitedAccess(),
        connector=_Connector(database, application, is_from_17=build.number >= (17,)),
        sessions=_SessionControl(),
        conduct=PostgresConductViews(application),
        services=PostgresServiceSupport(),
        costs=PostgresCostCounter(),
        catalog=PostgresCatalog(database),
        settings=PostgresSettings(database, _ServerControl.pid_file),
        statements=_StatementBuilder(),
        rows=PostgresRowWriter(),
        undo=PostgresRowRestorer(),
        programs=PostgresProgramRunner(),
        probing=PostgresProbeSupport(),
        meter=_WorkMeter(application),
        telemetry=_TelemetrySources(),
        history=_StatementHistory(),
        data_files=_DataFiles(),
        external_clients=PostgresExternalClients(),
        maintenance=Maintenance(
            ("ALTER SYSTEM SET autovacuum_naptime = 1", "SELECT pg_reload_conf()"),
            seconds=4.0,
            wear_sql=_read("sql/wear.sql"),
            vacuum_sql="VACUUM (SKIP_LOCKED, INDEX_CLEANUP ON) {table}",
        ),
        replication=PostgresReplication(),
    )


class _ServerControl(ServerControl):
    load_script = "psql --no-psqlrc --quiet --set ON_ERROR_STOP=1 --output /dev/null --file -"
    load_error = re.compile(r"^psql:<stdin>:(?P<line>\d+): (?P<message>(?:ERROR|FATAL|error).*)", re.M | re.S)
    seal_script = _read("files/seal")
    halt_script = "pg_ctl stop --mode immediate --timeout 2"
    pid_file = "data/postmaster.pid"

    def __init__(self, database: str) -> None:
        self._database = database
        self.initialize_script = _read("files/initialize")
        if database != DATABASE:
            self.initialize_script = self.initialize_script.replace(DATABASE, f'"{database}"')

    def load_script_in(self, database: str) -> str:
        return f"PGDATABASE={shlex.quote(database)} {self.load_script}"

    def files(self, layout: Layout, settings: Mapping[str, str]) -> Mapping[str, str]:
        chosen = {
            "listen_addresses": "127.0.0.1" if layout.private_network else "",
            "unix_socket_directories": f"{layout.root}/run",
            **settings,
        }
        quoted = {key: value.replace("\\", "\\\\").replace("'", "''") for key, value in chosen.items()}
        lines = "".join(f"{key} = '{value}'\n" for key, value in quoted.items())
        return {
            **commands("postgres", "start-server", "stop-server"),
            "etc/postgresql.conf": _read("files/postgresql.conf") + lines,
        }

    def environment(self, layout: Layout) -> Mapping[str, str]:
        return {
            "PGDATA": f"{layout.root}/data",
            "PGHOST": f"{layout.root}/run",
            "PGUSER": ADMIN,
            "PGDATABASE": self._database,
        }


@dataclass
class _Accounts(Accounts):
    database: str
    application: str

    def create_sql(self, account: str) -> str:
        return self.create_bare_sql(account) + _read("sql/default_rights.sql").format(account=account)

    def create_bare_sql(self, account: str) -> str:
        return f'CREATE ROLE "{account}" LOGIN;\n'

    def create_owner_sql(self, schema: str) -> str:
        names = {"owner": self.application, "database": self.database, "schema": schema}
        return self.create_sql(self.application) + _read("sql/create_owner.sql").format(**names)

    def lend_superuser_sql(self) -> tuple[str, str]:
        return f'ALTER ROLE "{self.application}" SUPERUSER;', f'ALTER ROLE "{self.application}" NOSUPERUSER;'

    def copy_rights_sql(self, holder: str, account: str) -> str:
        return _read("sql/copy_rights.sql").format(holder=holder, account=account)


@dataclass
class _Connector(Connector):
    database: str
    application: str
    is_from_17: bool

    def connect(self, endpoint: Endpoint, account: str, name: str) -> Connection:
        settings = (
            _HARNESS_SETTINGS | (_HARNESS_SETTINGS_FROM_17 if self.is_from_17 else {})
            if account == HARNESS
            else {}
        )
        return PostgresConnection(endpoint, self.database, self._login(account), name, settings)

    def for_database(self, database: str) -> Connector:
        return replace(self, database=database)

    def connect_unlogged(self, endpoint: Endpoint, account: str) -> Connection:
        # Only a superuser may silence the log, so the session becomes the account afterwards.
        connection = PostgresConnection(endpoint, self.database, ADMIN, "", _UNLOGGED)
        try:
            connection.execute(f'SET SESSION AUTHORIZATION "{self._login(account)}"', 0, False)
        except SqlError:
            connection.close()
            raise
        return connection

    def prompt_argv(self, programs: str, endpoint: Endpoint, account: str) -> list[str]:
        address = ["-h", endpoint.host, "-p", str(endpoint.port)]
        return [f"{programs}/psql", *address, "-U", self._login(account), self.database]

    def _login(self, account: str) -> str:
        return self.application if account == APP else account


class _SessionControl(SessionControl):
    all_ids_sql = "SELECT pid FROM pg_stat_get_activity(NULL)"
    client_ids_sql = (
        "SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND usename <> 'diagbench'"
    )
    wait_forever_sql = ("SET statement_timeout = 0", "SET lock_timeout = 0")
    end_all_script = (
        'psql -c "SELECT pg_terminate_backend(pid) FROM pg_stat_activity '
        "WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()\""
    )

    def count_sql(self, sessions: Sequence[int]) -> str:
        return f"SELECT count(*) FROM pg_stat_get_activity(NULL) WHERE pid = ANY (ARRAY{list(sessions)})"

    def cancel_sql(self, session: int) -> str:
        return f"SELECT pg_cancel_backend({session})"

    def end_sql(self, session: int) -> str:
        return f"SELECT pg_terminate_backend({session})"

    def waiting_for(self, query: Query, session: int) -> str | None:
        rows = query(_read("sql/waiting_for.sql").format(session=session)).rows
        return str(rows[0][0]) if rows else None

    def was_cancelled(self, statement: Statement, reply: SqlReply, seconds: float) -> bool:
        return False


class _StatementBuilder(StatementBuilder):
    perturbation_settings_sql = (
        "SET statement_timeout = 0",
        "SET idle_in_transaction_session_timeout = 0",
        "SET lock_timeout = '10s'",
        "SET TimeZone = 'UTC'",
    )
    begin_perturbation_sql = ("BEGIN READ WRITE", "SET CONSTRAINTS ALL IMMEDIATE")

    def row_hash_sql(self, columns: Sequence[Column]) -> str:
        values = ", ".join(_HASHED.get(column.kind, "{}").format(column.sql) for column in columns)
        return f'pg_catalog.hashtextextended(ROW({values})::pg_catalog.text COLLATE "C", 0)'

    def other_value_sql(self, column: Column) -> str | None:
        return _OTHER_VALUE[column.kind].format(column.sql) if column.kind in _OTHER_VALUE else None

    def explain_sql(self, statement: Statement, analyze: bool) -> str:
        return f"EXPLAIN {'(ANALYZE, BUFFERS) ' if analyze else ''}{statement.text}"

    def analyze_sql(self, relations: Sequence[Relation]) -> str:
        vacuums = "".join(f"VACUUM ANALYZE {relation.sql};\n" for relation in relations)
        return f"SELECT pg_stat_force_next_flush();\n{vacuums}"

    def truncate_sql(self, relations: Sequence[Relation]) -> str:
        tables = ", ".join(relation.sql for relation in relations)
        return f"SET lock_timeout = '1s'; TRUNCATE {tables} CASCADE;"

    def changes_session(self, statement: Statement) -> bool:
        words = [token.strip('"').upper() for token in statement.tokens]
        pairs = list(zip(["", *words], words, strict=False))
        creates_table = any(word == "INTO" and before not in ("INSERT", "MERGE") for before, word in pairs)
        return creates_table or "SET_CONFIG" in words or ("PG_SETTINGS" in words and "UPDATE" in words)


@dataclass
class _WorkMeter(WorkMeter):
    application: str

    unit = "buffers"
    is_shared = False

    def read(self, query: Query) -> Counters:
        try:
            rows = query(_read("sql/counters.sql").format(application=self.application)).rows
        except SqlError:
            rows = ()
        return Counters(*(int(str(value)) for value in rows[0])) if rows else Counters(None, None)

    def used(self, before: Counters, after: Counters, statements: Sequence[Statement]) -> Counters:
        # Whatever resets or switches off pg_stat_statements makes it lose calls as well.
        calls = after.calls - before.calls
        if calls < sum(statement.verb not in _NOT_COUNTED for statement in statements):
            return Counters(None, None)
        return after.since(before)


class _TelemetrySources(TelemetrySources):
    log_scripts: Mapping[str, str] = {"server.log": 'cat "$DB_ROOT/log/server.log"'}
    activity_file = "pg_stat_activity.csv"
    activity_sql = _read("sql/activity.sql")
    views_sql: Mapping[str, str] = {
        "pg_locks.csv": _read("sql/locks.sql"),
        "pg_stat_statements.csv": _read("sql/statements.sql"),
        "pg_stat_user_tables.csv": "SELECT * FROM pg_stat_user_tables ORDER BY schemaname, relname",
        "settings.csv": _read("sql/settings.sql"),
    }
    schema_sql = _read("sql/schema.sql")
    load_metrics_sql = _read("sql/load_metrics.sql")
    lock_holders_sql = _read("sql/lock_holders.sql")


class _StatementHistory(StatementHistory):
    unlogged_environment: Mapping[str, str] = {
        "PGOPTIONS": " ".join(f"-c {k}={v}" for k, v in _UNLOGGED.items())
    }
    touch_script = 'find data/base data/global data/*.conf etc -exec touch -c -h -d "$(date -Ins)" {} +'
    print_script = (
        'cat "$DB_ROOT"/log/* "$PGDATA"/pg_stat_tmp/*.stat "$PGDATA"/pg_stat/pg_stat_statements.stat'
    )

    def erase(self, query: Query, shell: Shell, *, replica_is_behind: bool = False) -> None:
        with suppress(SqlError):  # The fault may have left a server that can't write.
            query(_read("sql/touch_catalogs.sql"))
        query("SELECT public.pg_stat_statements_reset()")


class _DataFiles(DataFiles):
    drop_page_copies_script = ":"  # Those in the WAL are older than the shutdown checkpoint.

    def pages(self, shell: Shell, storage: Storage) -> Sequence[int]:
        return range(int(shell(f'stat -c %s "$PGDATA/{storage.file}"')) // storage.page_bytes)

    def locate(self, query: Query, table: str, index: str | None) -> Storage | None:
        rows = query(_read("sql/storage.sql").format(table=table, index=index or "")).rows
        return Storage(str(rows[0][0]), int(str(rows[0][1])), 0) if len(rows) == 1 else None
