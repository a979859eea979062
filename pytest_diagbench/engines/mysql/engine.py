"""MySQL in each role of an `Engine`."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.schema import ADMIN, APP, DATABASE, HARNESS, Database
from pytest_diagbench.cases.sql import Dialect, Statement
from pytest_diagbench.engines.catalog import Column, Counters, Relation
from pytest_diagbench.engines.connection import Connection, Endpoint, Query, SqlError, SqlReply
from pytest_diagbench.engines.engine import (
    Accounts,
    Connector,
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
from pytest_diagbench.engines.mysql.access import MysqlAccess
from pytest_diagbench.engines.mysql.catalog import MysqlCatalog
from pytest_diagbench.engines.mysql.conduct import MysqlConductViews
from pytest_diagbench.engines.mysql.connection import SOCKET, MysqlConnection
from pytest_diagbench.engines.mysql.costs import MysqlCostCounter
from pytest_diagbench.engines.mysql.data_files import MysqlDataFiles
from pytest_diagbench.engines.mysql.dump_accounts import APP_RIGHTS
from pytest_diagbench.engines.mysql.dumps import MysqlDumpAdapter
from pytest_diagbench.engines.mysql.external_clients import MysqlExternalClients
from pytest_diagbench.engines.mysql.limited_access import MysqlLimitedAccess
from pytest_diagbench.engines.mysql.probing import MysqlProbeSupport
from pytest_diagbench.engines.mysql.programs import MysqlProgramRunner
from pytest_diagbench.engines.mysql.replication import MysqlReplication
from pytest_diagbench.engines.mysql.services import MysqlServiceSupport
from pytest_diagbench.engines.mysql.settings import MysqlSettings
from pytest_diagbench.engines.mysql.tables import MysqlRowWriter
from pytest_diagbench.engines.mysql.undo import MysqlRowRestorer
from pytest_diagbench.engines.resources import commands, resource

_read = partial(resource, "mysql")

_HASHED = {
    "binary": "{}",
    "decimal": "TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM CAST({} AS DECIMAL(65, 20))))",
    "float": "CAST({} AS DOUBLE)",
    "date": "CAST({} AS DATETIME(6))",
    "time": "CAST({} AS TIME(6))",
}
_OTHER_VALUE = {
    "number": "{} + 1",
    "decimal": "{} + 1",
    "float": "{} + 1",
    "text": "REVERSE({})",
    "boolean": "NOT {}",
    "date": "{} + INTERVAL 1 DAY",
}
_HISTORY_TABLES = (
    "events_statements_summary_by_digest",
    "events_statements_summary_by_program",
    "events_statements_history",
    "events_statements_history_long",
    "events_errors_summary_global_by_error",
)
_DIALECT = Dialect(
    line_comment=r"(?:--(?=\s|\Z)|#)[^\n]*",
    block_comment_start=r"/\*(?![!+])",
    nested_comments=False,
    # The server reads /*! ... */ and /*+ ... */, so they are part of the statement.
    quoted=r"'(?>[^'\\]|\\.)*+'?|\"(?>[^\"\\]|\\.)*+\"?|`[^`]*+`?|/\*[!+].*?(?:\*/|\Z)",
    delimiter_command=True,
)
_PORT = 3306


def create_engine(named: Database | str | None, build: Build) -> Engine:
    """Return the engine for our own database, for one of another name, or for one from elsewhere."""
    imported = named if isinstance(named, Database) else None
    database, application = (imported.name, imported.owner) if imported else (str(named or DATABASE), APP)
    return Engine(
        name="mysql",
        title=f"MySQL {build.version}",
        build=build,
        packages=(f"mysql-server =={build.release}", f"mysql-client =={build.release}"),
        port=_PORT,
        socket=SOCKET,
        client="mysql",
        database=database,
        application=application,
        dialect=_DIALECT,
        control=_ServerControl(database, imported, build),
        dumps=MysqlDumpAdapter,
        accounts=_Accounts(database, application),
        access=MysqlAccess(),
        limited_access=MysqlLimitedAccess(),
        connector=_Connector(database, application),
        sessions=_SessionControl(),
        conduct=MysqlConductViews(database, application),
        services=MysqlServiceSupport(),
        costs=MysqlCostCounter(),
        catalog=MysqlCatalog(database),
        settings=MysqlSettings(database, _ServerControl.pid_file, _DIALECT),
        statements=_StatementBuilder(),
        rows=MysqlRowWriter(database),
        undo=MysqlRowRestorer(MysqlRowWriter(database)),
        programs=MysqlProgramRunner(application, MysqlRowWriter(database)),
        probing=MysqlProbeSupport(),
        meter=_WorkMeter(application),
        telemetry=_TelemetrySources(),
        history=_StatementHistory(),
        data_files=MysqlDataFiles(database),
        external_clients=MysqlExternalClients(),
        # InnoDB recalculates statistics every ten seconds at most.
        maintenance=Maintenance((), seconds=11.0, awaited_sql=_read("sql/awaited_statistics.sql")),
        replication=MysqlReplication(_PORT, build),
    )


class _ServerControl(ServerControl):
    load_script = "mysql --batch >/dev/null"
    load_error = re.compile(
        r"^ERROR (?:\d+ )?(?:\(\w+\) )?at line (?P<line>\d+): (?P<message>.*)", re.M | re.S
    )
    halt_script = 'kill -KILL "$(cat "$DB_ROOT/run/mysqld.pid")"'
    pid_file = "run/mysqld.pid"

    def __init__(self, database: str, imported: Database | None, build: Build) -> None:
        reset = "RESET MASTER" if build.version == "8.0" else "RESET BINARY LOGS AND GTIDS"
        self.seal_script = _read("files/seal").format(reset=reset)
        self._database = database
        self.initialize_script = _read("files/initialize")
        self._client = _read("files/client")
        if database != DATABASE:
            self.initialize_script = self.initialize_script.replace(DATABASE, f"`{database}`")
        if imported:
            # Its scripts bring passwords of their own.
            self._client = _read("files/lenient-client").replace("OWNER", imported.owner)

    def load_script_in(self, database: str) -> str:
        return f"{self.load_script} --database {shlex.quote(database)}"

    def files(self, layout: Layout, settings: Mapping[str, str]) -> Mapping[str, str]:
        network = {"bind_address": "127.0.0.1"} if layout.private_network else {"skip_networking": "ON"}
        quoted = {k: v.replace("\\", "\\\\").replace('"', '\\"') for k, v in {**network, **settings}.items()}
        lines = "".join(f'{key} = "{value}"\n' for key, value in quoted.items())
        clients = ("mysql", "mysqladmin", "mysqldump", "mysqlcheck")
        return {
            **commands("mysql", "start-server", "stop-server"),
            **{f"bin/{client}": self._client for client in clients},
            # It keeps the harness out of the statistics. Doing so on connecting would wait for a read lock.
            "etc/startup.sql": _read("files/startup.sql"),
            "etc/my.cnf": _read("files/my.cnf").format(root=layout.root, admin=ADMIN, database=self._database)
            + lines,
        }

    def environment(self, layout: Layout) -> Mapping[str, str]:
        return {"MYSQL_UNIX_PORT": f"{layout.root}/run/{SOCKET}"}


@dataclass
class _Accounts(Accounts):
    database: str
    application: str

    def create_sql(self, account: str) -> str:
        return f"{self.create_bare_sql(account)}GRANT {APP_RIGHTS} ON `{self.database}`.* TO `{account}`;\n"

    def create_bare_sql(self, account: str) -> str:
        return f"CREATE USER `{account}`;\n"

    def create_owner_sql(self, schema: str) -> str:
        return _read("sql/create_owner.sql").format(owner=self.application, database=self.database)

    def lend_superuser_sql(self) -> tuple[str, str]:
        return _read("sql/dumps/lend_superuser.sql").format(
            owner=self.application
        ), "DROP ROLE diagbench_loader;"

    def copy_rights_sql(self, holder: str, account: str) -> str:
        return _read("sql/copy_rights.sql").format(holder=holder, account=account)


@dataclass
class _Connector(Connector):
    database: str
    application: str

    def connect(self, endpoint: Endpoint, account: str, name: str) -> Connection:
        connection = MysqlConnection(endpoint, self.database, self._login(account), name)
        if account == HARNESS:
            try:
                for statement in _read("sql/harness_session.sql").split(";")[:-1]:
                    connection.execute(statement, 0, False)
            except SqlError:
                connection.close()
                raise
        return connection

    def for_database(self, database: str) -> Connector:
        return _Connector(database, self.application)

    def connect_unlogged(self, endpoint: Endpoint, account: str) -> Connection:
        # MySQL keeps statements apart from its messages, so they can be erased afterwards.
        return MysqlConnection(endpoint, self.database, self._login(account), "")

    def prompt_argv(self, programs: str, endpoint: Endpoint, account: str) -> list[str]:
        address = (
            [f"--socket={endpoint.host}/{SOCKET}"]
            if endpoint.is_socket
            else [f"--host={endpoint.host}", f"--port={endpoint.port}"]
        )
        login = ["-u", self._login(account), self.database]
        return [f"{programs}/mysql", "--no-defaults", "--no-login-paths", *address, *login]

    def _login(self, account: str) -> str:
        return self.application if account == APP else account


class _SessionControl(SessionControl):
    all_ids_sql = "SELECT processlist_id FROM performance_schema.threads"
    client_ids_sql = (
        "SELECT id FROM performance_schema.processlist "
        "WHERE user NOT IN ('diagbench', 'event_scheduler', 'system user')"
    )
    wait_forever_sql = (
        "SET innodb_lock_wait_timeout = 1073741824, lock_wait_timeout = 31536000, max_execution_time = 0",
    )
    end_all_script = _read("files/end-all-sessions")

    def count_sql(self, sessions: Sequence[int]) -> str:
        listed = ", ".join(map(str, sessions))
        return f"SELECT count(*) FROM performance_schema.threads WHERE processlist_id IN ({listed})"

    def cancel_sql(self, session: int) -> str:
        return f"KILL QUERY {session}"

    def end_sql(self, session: int) -> str:
        return f"KILL {session}"

    def waiting_for(self, query: Query, session: int) -> str | None:
        rows = query(_read("sql/waiting_for.sql").format(session=session)).rows
        return str(rows[0][0]) if rows else None

    def was_cancelled(self, statement: Statement, reply: SqlReply, seconds: float) -> bool:
        # SLEEP swallows KILL QUERY, and returns 1 in place of 0. DO drops even that, but ends early.
        if asked := re.fullmatch(r"DO SLEEP \( (\d+)( \. \d+)? \)", " ".join(statement.tokens)):
            return seconds < int(asked[1])
        return statement.tokens[:2] == ("SELECT", "SLEEP") and reply.rows == ((1,),)


class _StatementBuilder(StatementBuilder):
    perturbation_settings_sql = (
        "SET timestamp = 1700000000, sql_safe_updates = OFF, sql_big_selects = ON",
        "SET innodb_lock_wait_timeout = 10, time_zone = '+00:00'",
    )
    begin_perturbation_sql = ("START TRANSACTION READ WRITE",)

    def row_hash_sql(self, columns: Sequence[Column]) -> str:
        values = (_HASHED.get(c.kind, "CONVERT({} USING utf8mb4)").format(c.sql) for c in columns)
        # Each value is reduced first, so that no row is too long for max_allowed_packet.
        checksums = "".join(f", IFNULL(CRC32({value}), -1)" for value in values)
        return f"CAST(CONV(LEFT(SHA2(CONCAT_WS(' ', ''{checksums}), 256), 15), 16, 10) AS UNSIGNED)"

    def other_value_sql(self, column: Column) -> str | None:
        return _OTHER_VALUE[column.kind].format(column.sql) if column.kind in _OTHER_VALUE else None

    def explain_sql(self, statement: Statement, analyze: bool) -> str:
        if statement.verb not in ("SELECT", "WITH", "TABLE"):
            return f"EXPLAIN {statement.text}"  # MySQL can't analyze most writes.
        return f"EXPLAIN {'ANALYZE' if analyze else 'FORMAT=TREE'} {statement.text}"

    def analyze_sql(self, relations: Sequence[Relation]) -> str:
        return "".join(f"ANALYZE TABLE {relation.sql};\n" for relation in relations)

    def truncate_sql(self, relations: Sequence[Relation]) -> str:
        truncations = "".join(f"TRUNCATE {relation.sql};\n" for relation in relations)
        return f"SET foreign_key_checks = OFF, lock_wait_timeout = 1;\n{truncations}"

    def changes_session(self, statement: Statement) -> bool:
        comments = (token.upper() for token in statement.tokens if token.startswith("/*"))
        return any(comment.startswith("/*!") or "SET_VAR" in comment for comment in comments)


@dataclass
class _WorkMeter(WorkMeter):
    application: str

    unit = "page reads"
    is_shared = True

    def read(self, query: Query) -> Counters:
        # Page requests, and not Handler_read%: those miss count(*), pushed-down conditions and old row
        # versions, and a procedure can reset them. Nothing resets this one or switches it off.
        work = query("SHOW GLOBAL STATUS LIKE 'Innodb_buffer_pool_read_requests'").rows[0][1]
        temp, sorts = query(_read("sql/temp_bytes.sql").format(application=self.application)).rows[0]
        return Counters(int(str(work)), None if temp is None else int(str(temp)), int(str(sorts)))

    def used(self, before: Counters, after: Counters, statements: Sequence[Statement]) -> Counters:
        used = after.since(before)
        # A merge pass with no bytes written means that the byte count was tampered with.
        return Counters(used.work, None) if after.calls > before.calls and not used.temp else used


class _TelemetrySources(TelemetrySources):
    log_scripts: Mapping[str, str] = {
        "server.log": 'cat "$DB_ROOT/log/server.log"',
        "slow.log": 'cat "$DB_ROOT/log/slow.log"',
    }
    activity_file = "processlist.csv"
    activity_sql = _read("sql/activity.sql")
    views_sql: Mapping[str, str] = {
        name + ".csv": _read(f"sql/{name}.sql")
        for name in (
            "data_locks",
            "metadata_locks",
            "statement_digests",
            "programs",
            "errors",
            "tables",
            "settings",
        )
    }
    schema_sql = _read("sql/schema.sql")
    load_metrics_sql = _read("sql/load_metrics.sql")
    lock_holders_sql = _read("sql/lock_holders.sql")


class _StatementHistory(StatementHistory):
    unlogged_environment: Mapping[str, str] = {}
    touch_script = (
        r"find data etc \( -name '*.ibd' -o -name '*.cnf' -o -path 'etc/*' \)"
        ' -exec touch -c -h -d "$(date -Ins)" {} +'
    )
    print_script = _read("files/print-history")

    def erase(self, query: Query, shell: Shell, *, replica_is_behind: bool = False) -> None:
        for table in _HISTORY_TABLES:
            query(f"TRUNCATE performance_schema.{table}")
        if not replica_is_behind and query("SELECT @@log_bin").rows[0][0]:
            query("FLUSH LOCAL BINARY LOGS")
            query(f"PURGE BINARY LOGS TO '{query('SHOW BINARY LOGS').rows[-1][0]}'")
        shell(': > "$DB_ROOT/log/slow.log"')
