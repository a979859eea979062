"""Run varied statements on each engine, and fit the weights by non-negative least squares.

The time is the server's own on the processor, so a busy host changes it little. It needs Linux.
"""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import yaml
from scipy.optimize import nnls

from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.costs import Counts
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.server import Server

HERE = Path(__file__).parent
REPEATS = 3
TERMS = (*Counts._fields, "statement")
PROGRAMS = {"postgres": "postgres", "mysql": "mysqld"}
# A parallel worker would end, and take its time with it.
SESSION = {"postgres": ["SET max_parallel_workers_per_gather = 0"], "mysql": []}
LITTLE_MEMORY = {
    "postgres": ["SET LOCAL work_mem = '256kB'"],
    "mysql": ["SET sort_buffer_size = 65536, join_buffer_size = 131072"],
}


class Sample(NamedTuple):
    """What so many runs of one statement did, and their microseconds on the processor."""

    name: str
    counts: Counts
    runs: int
    microseconds: float


def processor_time(processes: Sequence[psutil.Process]) -> float:
    """Return microseconds, by each process's own clock, which is finer than the ticks in /proc."""
    return sum(time.clock_gettime_ns(~one.pid << 3 | 2) for one in processes) / 1000


def measure(server: Server) -> Iterator[Sample]:
    """Yield the cheapest of several measurements of each statement. Each is one transaction."""
    engine, meter = server.engine, server.engine.costs
    server.load(Source("setup.sql", (HERE / "setup.sql").read_text()))
    with ExitStack() as stack:
        query, other = (stack.enter_context(server.database(engine.database)) for _ in range(2))
        session = stack.enter_context(server.session(ADMIN))
        meter.level(query, [one.sql for one in engine.catalog.relations(server.query)])
        stack.enter_context(meter.counting(query, other))
        flush = [meter.flush_sql] if meter.flush_sql else []
        session.start("SELECT 1", *SESSION[engine.name], *flush).result()
        for group, statements in yaml.safe_load((HERE / "statements.yaml").read_text()).items():
            begin = ["BEGIN", *(LITTLE_MEMORY[engine.name] if group == "spills" else [])]
            for name, (runs, sql) in statements.items():
                samples = []
                for repeat in range(REPEATS):
                    texts = [sql.format(n=repeat * runs + n) for n in range(runs)]
                    family = psutil.Process().children(recursive=True)
                    processes = [
                        one
                        for one in family
                        if one.name() == PROGRAMS[engine.name] and "autovacuum" not in " ".join(one.cmdline())
                    ]
                    before = meter.read(query)
                    started = processor_time(processes)
                    session.start(*begin, *texts, "COMMIT").result()
                    spent = processor_time(processes) - started
                    session.start("SELECT 1", *flush).result()
                    counts = meter.used(before, meter.read(query))
                    samples.append(Sample(name, counts, runs, spent))
                yield min(samples, key=lambda one: one.microseconds)


def fit(samples: Sequence[Sample]) -> np.ndarray:
    """Return the weights, in the order of `TERMS`, with the least squared relative error."""
    shares = np.array([[term / one.microseconds for term in (*one.counts, one.runs)] for one in samples])
    scale = shares.max(axis=0)
    return nnls(shares / scale, np.ones(len(samples)))[0] / scale


def report(samples: list[Sample], published: Counts) -> bool:
    """Print the samples and the fit. Return whether each weight stays above 0 without any one statement."""
    weights = fit(samples)
    without = np.array([fit([one for one in samples if one is not left]) for left in samples])
    ratios = np.array([np.dot((*one.counts, one.runs), weights) / one.microseconds for one in samples])
    print(f"{'a run of':32}", *(f"{name:>11}" for name in (*Counts._fields, "us", "fit/us")))
    for one, ratio in zip(samples, ratios, strict=True):
        figures = (f"{figure / one.runs:11,.1f}" for figure in (*one.counts, one.microseconds))
        print(f"{one.name:32}", *figures, f"{ratio:11.2f}")
    for n, name in enumerate(TERMS):
        spread = f"{without[:, n].min():.2g} to {without[:, n].max():.2g} with any one statement left out"
        print(f"{name}: {weights[n]:.2g} ({spread}); published: {getattr(published, name, 'not charged')}")
    errors = abs(ratios - 1)
    print(
        f"relative error: median {np.median(errors):.0%},",
        f"root mean square {np.sqrt(np.mean(errors**2)):.0%};",
        f"{sum((ratios > 0.5) & (ratios < 2))} of {len(ratios)} within a factor of 2",
    )
    return bool(without.min() > 0)


def main() -> int:
    parser = argparse.ArgumentParser(description="Exits 1 if a weight can't be told from the others.")
    parser.add_argument("--engine", action="append", choices=PROGRAMS)
    cache, identified = Cache.default(), []
    for name in parser.parse_args().engine or PROGRAMS:
        bench = Bench(choose_backend("local", cache, silent, trusted=True), cache)
        with bench.templates.empty_server(engine := get_engine(name)) as server:
            samples = list(measure(server))
        print(f"\n{engine.title}")
        identified.append(report(samples, engine.costs.weights))
    return 0 if all(identified) else 1


if __name__ == "__main__":
    sys.exit(main())
