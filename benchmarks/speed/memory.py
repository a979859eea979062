"""A worker's resident memory, over many episodes and with larger tables. It is its own pytest plugin."""

import os
import resource
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import psutil
from pytest import Item, hookimpl

from benchmarks.speed.common import SAMPLES, SPREAD, Figure, folders, pytest
from pytest_diagbench.episode.bench import Bench

EPISODES = 500
USUAL_ROWS = 200_000
_ROWS = {
    "postgres": "SELECT n, n % 5000 FROM generate_series(1, {rows}) AS n",
    "mysql": (
        "WITH RECURSIVE d (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM d WHERE i < 999) SELECT n, n % 5000 "
        "FROM (SELECT 1 + a.i + 1000 * (b.i + 1000 * c.i) AS n FROM d a, d b, d c WHERE c.i < 2) AS s "
        "WHERE n <= {rows}"
    ),
}


@hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[Item]) -> None:
    """Take the cases in turn, so that a driver that is first imported late doesn't look like a leak."""
    turns: defaultdict[Path, Iterator[int]] = defaultdict(count)
    items.sort(key=lambda item: next(turns[item.path]))


def pytest_runtest_teardown() -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    with Path("megabytes").open("a") as file:
        print(psutil.Process().memory_info().rss / 1e6, peak / 1e6, file=file)


def _watch(bench: Bench, folder: Path, *arguments: str | Path) -> list[list[float]]:
    """After each episode, the worker's memory and its peak so far."""
    os.environ["PYTHONPATH"] = str(SAMPLES.parent)
    pytest(folder, "-n1", f"--diag-backend={bench.backend.name}", "-p", __name__, *arguments)
    return [list(map(float, line.split())) for line in (folder / "megabytes").read_text().splitlines()]


def episodes(bench: Bench) -> Iterator[Figure]:
    cases = [*folders("postgres")[:4], folders("mysql")[0]]
    with tempfile.TemporaryDirectory() as scratch:
        seen = _watch(bench, Path(scratch), *cases, f"--diag-repeat={EPISODES // len(cases)}")
    print("MB after every 50th episode:", *(f"{now:.0f}" for now, _ in seen[49::50]))
    yield Figure(f"a worker's peak MB over {len(seen)} episodes", seen[-1][1], most=150)
    yield Figure("its MB after the last episode / after the 50th", seen[-1][0] / seen[49][0], most=1.1)


def write_case(folder: Path, engine: str, rows: int) -> None:
    on_table, table = (" ON parcels", "TABLE ") if engine == "mysql" else ("", "")
    files = {
        "case.yaml": f"format: 1\nengine: {engine}\ncategory: schema_design\nticket: Tracking is slow.\n"
        f"fault: [{{sql: DROP INDEX by_customer{on_table}}}]\nsymptom: {{kind: slow}}",
        "ground_truth.yaml": "summary: The index is gone.\ncauses: [{code: missing_index}]",
        "setup.sql": "CREATE TABLE parcels (id int PRIMARY KEY, customer int);\n"
        f"INSERT INTO parcels {_ROWS[engine].format(rows=rows)};\n"
        f"CREATE INDEX by_customer ON parcels (customer);\nANALYZE {table}parcels;",
        "workload.sql": "SELECT count(*) FROM parcels WHERE customer = 7;",
        "fixes/index.sql": "CREATE INDEX again ON parcels (customer);",
    }
    (folder / "fixes").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)


def tables(bench: Bench) -> Iterator[Figure]:
    peaks = []
    for rows in (USUAL_ROWS, 10 * USUAL_ROWS):
        with tempfile.TemporaryDirectory() as scratch:
            for engine in SPREAD:
                write_case(Path(scratch, "cases", engine), engine, rows)
            peaks.append(_watch(bench, Path(scratch), "cases")[-1][1])
        print(f"a worker's peak with {rows:,} rows: {peaks[-1]:.0f} MB")
    yield Figure("that peak with ten times the rows / the usual", peaks[1] / peaks[0], most=1.1)
