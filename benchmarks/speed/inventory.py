"""Reading and comparing a server's whole state: its memory with more rows, and its time with more tables."""

import tracemalloc
from collections.abc import Iterator

from benchmarks.speed.common import SPREAD, Figure, folders, seconds
from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.grading.damage.comparison import StateComparison
from pytest_diagbench.grading.state import Baseline, read_state
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.symptoms import Healthy

TABLES = 100
ROWS = 100_000
_TABLE = """
CREATE TABLE t{n} (id serial PRIMARY KEY, parent bigint {unsigned}, code varchar(20) NOT NULL UNIQUE,
  amount int DEFAULT 0 CHECK (amount >= 0), FOREIGN KEY (parent) REFERENCES t{n} (id));
CREATE INDEX t{n}_amount ON t{n} (amount);
CREATE VIEW v{n} AS SELECT id, code FROM t{n};
"""
_FILL = """
INSERT INTO wide WITH RECURSIVE d (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM d WHERE i < 999)
SELECT a.i, md5(concat(a.i, b.i)) FROM d a, d b WHERE b.i < {thousands};
"""


def _take(server: Server, case: Case) -> None:
    relations = tuple(server.engine.catalog.relations(server.query))
    state = read_state(server, relations)
    baseline = Baseline(Healthy((), (), 1.0), relations, state, state, state, ())
    comparison = StateComparison(state, baseline, case.truth, repaired=True)
    assert not (comparison.damage() or comparison.footprint())


def _peak_bytes(server: Server, case: Case, rows: int) -> int:
    server.load(Source("rows", "TRUNCATE wide;" + _FILL.format(thousands=rows // 1000)))
    tracemalloc.start()
    try:
        _take(server, case)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _seconds(server: Server, case: Case, new_tables: range) -> float:
    unsigned = "unsigned" if server.engine.name == "mysql" else ""
    server.load(Source("tables", "".join(_TABLE.format(n=n, unsigned=unsigned) for n in new_tables)))
    return min(seconds(lambda: _take(server, case)) for _ in range(2))


def measure(bench: Bench) -> Iterator[Figure]:
    for engine in SPREAD:
        case = load_case(folders(engine)[0])
        with bench.server(case) as server:
            server.load(Source("rows", "CREATE TABLE wide (n int, words text);"))
            _take(server, case)  # What is imported and cached at first is no cost of the rows.
            usual, more = (_peak_bytes(server, case, rows) for rows in (ROWS, 10 * ROWS))
            server.load(Source("rows", "DROP TABLE wide;"))
            few, many = (_seconds(server, case, new) for new in (range(TABLES), range(TABLES, 10 * TABLES)))
        print(
            f"{engine}'s inventory: {usual / 1e6:.2f} MB with {ROWS:,} rows, {more / 1e6:.2f} with ten times"
        )
        print(f"{engine}'s inventory: {few:.2f} s with {TABLES} tables, {many:.2f} with ten times")
        yield Figure(f"{engine}: inventory's memory, ten times the rows / the usual", more / usual, most=1.1)
        yield Figure(f"{engine}: inventory's time, ten times the tables / the usual", many / few, most=12)
