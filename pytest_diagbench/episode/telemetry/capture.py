"""Capturing a tier's telemetry while the workload runs against the faulty server."""

import csv
import io
import threading
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import UTC, datetime
from typing import Literal, get_args

from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.oncall.requests import example
from pytest_diagbench.cases.ops import as_telemetry
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines import engine_of
from pytest_diagbench.engines.connection import SqlError, Table
from pytest_diagbench.episode.oncall.team_files import read_team_files
from pytest_diagbench.episode.telemetry.plans import plans
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Session
from pytest_diagbench.workload.script import Pass, Workload, run_pass

Tier = Literal["none", "partial", "full"]
TIERS: tuple[Tier, ...] = get_args(Tier)
TELEMETRY_FOLDER = "telemetry/"
"""Where an episode's stored files hold it."""

# Together just over a second, after which PostgreSQL logs a lock wait.
_SNAPSHOTS = 4
_INTERVAL_SECONDS = 0.3
_PATIENCE = 30.0
_PREFIXES = ("", "replica_")
_EXPLAINED = 3


def partial_files(case: Case) -> set[str]:
    """Return the names of the files that the case's partial tier can hold."""
    engine = engine_of(case)
    return {
        prefix + name
        for prefix in _PREFIXES
        for name in (*engine.telemetry.log_scripts, engine.telemetry.activity_file)
    } | set(as_telemetry(case.ops))


def capture(fault: Fault, tier: Tier, reading: Collection[str] = ()) -> dict[str, str]:
    """Run the workload under the fault, and return the tier's files by name.

    `reading` names the endpoints of an outage that may be explained.
    """
    if isinstance(fault, OutageFault):
        return _capture_outage(fault, tier, reading)
    if tier == "none":
        return {}
    server, workload = fault.server, Workload.of(fault.case)
    engine = server.engine
    timings, slowest = fault.seen.run.seconds, fault.seen.run.slowest_first
    under_way = threading.Event()
    sessions: list[int] = []

    def announce(session: Session, statement: Statement) -> None:
        sessions.append(session.id)
        if statement in slowest[:1]:
            under_way.set()

    servers = dict(zip(_PREFIXES, server.with_replica, strict=False))
    activity: dict[str, list[Table | SqlError]] = {prefix: [] for prefix in servers}
    metrics = (
        _Metrics(server, [disk for disk in fault.case.spec.disks if disk != "data"])
        if tier == "full"
        else None
    )
    with fault.traffic.at_full_pace(), ThreadPoolExecutor(1) as application:
        running: Future[Pass] | None = None
        for _ in range(_SNAPSHOTS):
            due = time.monotonic() + _INTERVAL_SECONDS
            if running is None or running.done():
                under_way.clear()
                running = application.submit(run_pass, server, workload, patience=_PATIENCE, before=announce)
                # Snapshots are timed to catch the slowest statement, as frequent ones would.
                if slowest and under_way.wait(_INTERVAL_SECONDS):
                    time.sleep(min(timings[slowest[0]] / 4, _INTERVAL_SECONDS / 4))
            for prefix, one in servers.items():
                activity[prefix].append(_read(one, engine.telemetry.activity_sql))
            time.sleep(max(due - time.monotonic(), 0))
            if metrics:
                metrics.sample()
        views = _views(servers) if tier == "full" else {}
        files = {
            prefix + name: one.output(script)
            for prefix, one in servers.items()
            for name, script in engine.telemetry.log_scripts.items()
        }
        # A blocked statement is left waiting until now, so that a busy host can't make the views miss it.
        while running and not wait([running], 0.02).done:
            only = server.locate(workload.owners[0])[0]
            if len(set(workload.owners)) == 1 and sessions and only.waiting_for(sessions[-1]):
                only.cancel(sessions[-1])
    files |= {prefix + engine.telemetry.activity_file: _csv(samples) for prefix, samples in activity.items()}
    if metrics:
        files |= views | _details(server, metrics, plans(server, workload, slowest, _EXPLAINED))
    return files | as_telemetry(fault.case.ops)


def _capture_outage(fault: OutageFault, tier: Tier, reading: Collection[str]) -> dict[str, str]:
    """Its history has filled the logs and the statistics, so one more request to each endpoint will do."""
    server, running, sources = fault.server, fault.running, fault.server.engine.telemetry
    metrics = _Metrics(server, ()) if tier == "full" else None
    running.traffic.round()
    running.logs.write(with_metrics=True)
    files = {}
    if tier != "none":
        files = {name: server.output(script) for name, script in sources.log_scripts.items()}
        files[sources.activity_file] = _csv([_read(server, sources.activity_sql)])
    if metrics:
        metrics.sample()
        totals = running.logs.totals
        slowest = sorted(reading, key=lambda name: -totals[name].seconds / max(totals[name].requests, 1))
        sql = "".join(example(fault.case.application.endpoints[name]) for name in slowest)
        workload = Workload.of(fault.case, Source(fault.case.workload.origin, sql))
        explained = plans(server, workload, workload.statements, _EXPLAINED)
        files |= _views({"": server}) | _details(server, metrics, explained)
    return files | read_team_files(server, logs=tier != "none", metrics=tier == "full")


def _details(server: Server, metrics: "_Metrics", explained: str) -> dict[str, str]:
    schema = _read(server, server.engine.telemetry.schema_sql)
    lines = "".join(f"{row[0]}\n" for row in schema.rows) if isinstance(schema, Table) else _csv([schema])
    return {"metrics.csv": _csv(metrics.samples), "explain.txt": f"{explained}\n", "schema.txt": lines}


def _views(servers: Mapping[str, Server]) -> dict[str, str]:
    files = {}
    for index, (prefix, server) in enumerate(servers.items()):
        replication = (
            {"replication.csv": server.engine.replication.views_sql[index]} if len(servers) > 1 else {}
        )
        for name, sql in {**server.engine.telemetry.views_sql, **replication}.items():
            files[prefix + name] = _csv([_read(server, sql)])
    return files


def _read(server: Server, sql: str) -> Table | SqlError:
    try:
        return server.quick_query(sql)
    except SqlError as error:
        return error


def _csv(samples: Sequence[Table | SqlError]) -> str:
    tables = [sample for sample in samples if isinstance(sample, Table)]
    if not tables:
        return f"could not be captured: {samples[0]}\n"
    text = io.StringIO()
    rows: Iterable[Iterable[object]] = [tables[0].columns, *(row for table in tables for row in table.rows)]
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


class _Metrics:
    """CPU is in percent of one core, and counts only this server's box, so other episodes never show."""

    _HOST_COLUMNS = ("cpu_server_percent", "cpu_other_percent", "disk_used_mb", "disk_free_mb")

    def __init__(self, server: Server, other_disks: Sequence[str]) -> None:
        self._server = server
        self._other_disks = other_disks
        self._last = self._cpu()
        self.samples: list[Table] = []

    def _cpu(self) -> tuple[float, ...]:
        totals = (sum(process.cpu_seconds for process in group) for group in self._server.split_processes())
        return (time.monotonic(), *totals)

    def sample(self) -> None:
        previous, self._last = self._last, self._cpu()
        elapsed, *spent = (now - then for now, then in zip(self._last, previous, strict=True))
        cpu = (max(round(100 * seconds / elapsed), 0) for seconds in spent)
        disks = [number for folder in ("data", *self._other_disks) for number in self._space(folder)]
        others = [f"{folder}_disk_{what}_mb" for folder in self._other_disks for what in ("used", "free")]
        load = _read(self._server, self._server.engine.telemetry.load_metrics_sql)
        columns, counts = (load.columns, load.rows[0]) if isinstance(load, Table) else ((), ())
        row = (datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S.%f")[:-3], *cpu, *disks, *counts)
        self.samples.append(Table(("sampled_at", *self._HOST_COLUMNS, *others, *columns), (row,), 1))

    def _space(self, folder: str) -> list[str]:
        return self._server.output(f'df -Pm "$DB_ROOT/{folder}" | tail -n 1').split()[2:4] or ["", ""]
