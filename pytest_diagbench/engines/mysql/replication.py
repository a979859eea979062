"""A read-only replica that follows the binary log by GTID."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.schema import REPLICATOR
from pytest_diagbench.engines.catalog import ReplicaStatus
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.engine import Replication
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.errors import HarnessError

# Fixed, so that the replica's settings are the same in every episode.
_UUID = "5e1f0c52-7b1d-11ef-9a44-0242ac110003"
_SENDERS = f"SELECT id FROM performance_schema.processlist WHERE user = '{REPLICATOR}'"
_HANG_UP_SECONDS = 30.0


class MysqlReplication(Replication):
    """The replication of a primary that listens on `port`."""

    needs_network = True
    primary_settings: Mapping[str, str] = {"gtid_mode": "ON", "enforce_gtid_consistency": "ON"}
    convert_script = f"printf '[auto]\\nserver-uuid={_UUID}\\n' > \"$DB_ROOT/data/auto.cnf\""
    prepare_primary_sql = (f"CREATE USER {REPLICATOR}", f"GRANT REPLICATION SLAVE ON *.* TO {REPLICATOR}")
    start_replica_sql: tuple[str, ...]

    def __init__(self, port: int, build: Build) -> None:
        position = "SHOW MASTER STATUS" if build.version == "8.0" else "SHOW BINARY LOG STATUS"
        self.views_sql = position, "SHOW REPLICA STATUS"
        self.start_replica_sql = (
            f"CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = {port}, "
            f"SOURCE_USER = '{REPLICATOR}', SOURCE_AUTO_POSITION = 1, SOURCE_CONNECT_RETRY = 1, "
            "SOURCE_RETRY_COUNT = 86400",
            "START REPLICA",
        )

    def replica_settings(self, primary: Layout) -> Mapping[str, str]:
        return {**self.primary_settings, "server_id": "2", "read_only": "ON", "relay_log": "relay-bin"}

    def position(self, primary: Query) -> str:
        return str(primary("SELECT @@global.gtid_executed").rows[0][0])

    def status(self, replica: Query, position: str) -> ReplicaStatus:
        sql = resource("mysql", "sql/replica_status.sql").format(position=position)
        return ReplicaStatus.from_row(replica(sql).rows[0])

    @contextmanager
    def detached(self, primary: Query, replica: Query) -> Iterator[None]:
        replica("STOP REPLICA")
        replica("RESET REPLICA")  # This empties the relay log, and keeps the source.
        # A binary log can't be purged while a sender has it open, and a sender is slow to miss its replica.
        deadline = time.monotonic() + _HANG_UP_SECONDS
        while senders := primary(_SENDERS).rows:
            if time.monotonic() > deadline:
                raise HarnessError("MySQL goes on sending its binary log to a replica that was stopped")
            with suppress(SqlError):
                primary(f"KILL {senders[0][0]}")
            time.sleep(0.01)
        yield
        replica("START REPLICA")
