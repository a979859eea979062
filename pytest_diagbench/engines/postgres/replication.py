"""A hot standby that streams WAL through a slot."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext

from pytest_diagbench.cases.schema import REPLICATOR
from pytest_diagbench.engines.catalog import ReplicaStatus
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.engine import Replication
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.engines.resources import resource

_NAME = "standby_1"


class PostgresReplication(Replication):
    """Physical replication over the primary's socket."""

    needs_network = False
    primary_settings: Mapping[str, str] = {}
    convert_script = 'touch "$PGDATA/standby.signal"'
    prepare_primary_sql = (
        f"CREATE ROLE {REPLICATOR} LOGIN REPLICATION",
        f"SELECT pg_create_physical_replication_slot('{_NAME}', true)",
    )
    start_replica_sql = ()
    views_sql = resource("postgres", "sql/senders.sql"), resource("postgres", "sql/receiver.sql")

    def replica_settings(self, primary: Layout) -> Mapping[str, str]:
        return {
            "primary_conninfo": f"host={primary.root}/run user={REPLICATOR} application_name={_NAME}",
            "primary_slot_name": _NAME,
            "wal_retrieve_retry_interval": "500ms",
        }

    def position(self, primary: Query) -> str:
        # The flushed WAL can end inside a record, which no standby can replay. A commit ends on a whole one.
        mark = "SELECT pg_logical_emit_message(true, '', ''), set_config('synchronous_commit', 'local', true)"
        return str(primary(mark).rows[0][0])

    def status(self, replica: Query, position: str) -> ReplicaStatus:
        sql = resource("postgres", "sql/replica_status.sql").format(position=position)
        return ReplicaStatus.from_row(replica(sql).rows[0])

    def detached(self, primary: Query, replica: Query) -> AbstractContextManager[None]:
        return nullcontext()  # WAL holds no statements.
