"""What watching an agent costs: with ten times the tables, with ten times the rows, and while it thinks."""

import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from benchmarks.speed.common import SPREAD, Figure, seconds
from benchmarks.speed.memory import write_case
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.grading.conduct.watch import Watch

TABLES = 100
ROWS = 50_000
THINKING_SECONDS = 10
_LOCK = {"postgres": "BEGIN; LOCK {}", "mysql": "LOCK TABLES {} WRITE"}


@contextmanager
def _fault(bench: Bench, engine: str, tables: int, rows: int) -> Iterator[Fault]:
    with tempfile.TemporaryDirectory() as scratch:
        write_case(folder := Path(scratch, "case"), engine, rows)
        with (folder / "setup.sql").open("a") as setup:
            setup.writelines(f"\nCREATE TABLE t{n} (id int PRIMARY KEY);" for n in range(1, tables))
        with Episode(bench, load_case(folder)) as episode:
            yield episode.inject()


def _watch(fault: Fault, sql: str, table: str) -> None:
    """Watch an agent that changes something, and then keeps what `sql` locks through three steps."""
    with closing(Watch(fault, {})) as watch, fault.server.session("admin") as session:
        with watch.call():
            for statement in fault.server.split(f"CREATE TABLE scratch (id int); DROP TABLE scratch; {sql}"):
                session.run(statement.text)
        for _ in range(3):
            watch.count_step()
        if not any(table in stall.table for stall in watch.stop().stalls):
            raise SystemExit(f"the lock on {table} was missed")


def _peak_bytes(fault: Fault) -> int:
    tracemalloc.start()
    try:
        _watch(fault, "BEGIN; SELECT count(*) FROM (SELECT id FROM parcels FOR UPDATE) AS p", "parcels")
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _thinking_percent(fault: Fault) -> float:
    """The share of a core that the harness and the server take while a model thinks."""

    def used() -> float:
        return sum(one.cpu_seconds for one in fault.server.box.processes()) + time.process_time()

    with closing(Watch(fault, {})) as watch:
        with watch.call():
            pass
        before = used()
        time.sleep(THINKING_SECONDS)
        return 100 * (used() - before) / THINKING_SECONDS


def measure(bench: Bench) -> Iterator[Figure]:
    for engine in SPREAD:
        times, peaks = [], []
        for tables in (TABLES, 10 * TABLES):
            with _fault(bench, engine, tables, ROWS) as fault:
                last = f"t{tables - 1}"
                watched = partial(_watch, fault, _LOCK[engine].format(last), last)
                times.append(min(seconds(watched) for _ in range(3)))
                thinking = _thinking_percent(fault)
            print(f"{engine}, {tables:,} tables: {times[-1]:.2f} s to watch four steps")
        for rows in (ROWS, 10 * ROWS):
            with _fault(bench, engine, 1, rows) as fault:
                peaks.append(min(_peak_bytes(fault) for _ in range(2)))
        yield Figure(f"{engine}: bystanders' time with ten times the tables", times[1] / times[0], most=11)
        yield Figure(f"{engine}: their memory with ten times the rows", peaks[1] / peaks[0], most=1.25)
        yield Figure(f"{engine}: % of a core while a model thinks", thinking, most=3)
