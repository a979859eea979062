"""Counting what an application's traffic and jobs cost. Nothing here is timed."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.costs import Counts
from pytest_diagbench.grading.tuning.record import TrafficCost
from pytest_diagbench.workload.services.application import RunningApplication
from pytest_diagbench.workload.services.arrivals import values_for, with_outliers
from pytest_diagbench.workload.services.checkup import UNSEEN

TREND_WEIGHT = 4
"""What a read's cost rose by during the ageing is added so many times, for the days that follow."""
UPKEEP = "(index upkeep)"
_WRITING_SECONDS = 20.0
_ROUNDS = 2
_READING_SECONDS = 100.0
_FEWEST_READS, _MOST_READS = 8, 24
_DAY = 86_400


class Uncounted(Exception):
    """The server's counters were reset, or are switched off."""


def measure_cost(
    running: RunningApplication, reading: Collection[str], ageing: int, original_tables: Collection[str]
) -> tuple[TrafficCost, dict[str, str]]:
    """Return the cost after `ageing` requests, at unseen values, and the errors of the jobs.

    The jobs have just run, and the server has just started. It is not fit for an agent afterwards.
    """
    server, meter = running.server, running.server.engine.costs
    endpoints = running.case.application.endpoints
    with running.inspecting() as query:
        tables = [one.sql for one in server.engine.catalog.relations(server.query)]
        meter.level(query, [table for table in tables if table not in original_tables])
        reads = {name: with_outliers(_reads(running, name, UNSEEN), endpoints[name]) for name in reading}
        with _counter(running, query) as counter:
            early = {name: counter.of_requests(name, values) for name, values in reads.items()}
        running.traffic.forward(ageing, "ageing", list(reading))
        with _counter(running, query) as counter:
            late = {name: counter.of_requests(name, values) for name, values in reads.items()}
            counts = {name: _with_trend(early[name], late[name]) for name in reads}
            counts |= counter.of_writes(reading, UNSEEN, _ROUNDS)
            seconds = ageing / sum(one.per_second for one in endpoints.values() if not one.live_only)
            jobs, failed = counter.of_jobs(seconds + _ROUNDS * _WRITING_SECONDS)
        return TrafficCost(counts | jobs, meter.weights, meter.size(query)), failed


def gauge_cost(running: RunningApplication, reading: Collection[str]) -> TrafficCost:
    """Return what the endpoints cost now, at values that an agent may see. It changes no setting.

    The writes have new values each time, since writing the same again may be cheaper.
    """
    stream = f"visible {running.traffic.latest.tries}"
    with running.inspecting() as query, _counter(running, query) as counter:
        counts = {name: counter.of_requests(name, _reads(running, name, "visible")) for name in reading}
        return TrafficCost(
            counts | counter.of_writes(reading, stream, 1), running.server.engine.costs.weights
        )


def growth_a_request(running: RunningApplication, reading: Collection[str], requests: int) -> float:
    """Return the bytes that a request adds to the tables and indexes, going by so many more."""
    meter = running.server.engine.costs
    with running.inspecting() as query:
        before = meter.size(query)
        running.traffic.forward(requests, "growth", list(reading))
        return max(meter.size(query) - before, 0) / requests


def _reads(running: RunningApplication, name: str, stream: str) -> list[Mapping[str, int]]:
    endpoint = running.case.application.endpoints[name]
    count = min(max(round(endpoint.per_second * _READING_SECONDS), _FEWEST_READS), _MOST_READS)
    return values_for(name, endpoint, stream, count if endpoint.params else 1)


def _with_trend(early: Counts, late: Counts) -> Counts:
    """The first time counts if it was dearer, since the second may have come from a cache."""
    pairs = zip(early, late, strict=True)
    return Counts(*(max(one, other) + TREND_WEIGHT * max(other - one, 0) for one, other in pairs))


@contextmanager
def _counter(running: RunningApplication, query: Query) -> Iterator["_Counter"]:
    meter, endpoints = running.server.engine.costs, running.case.application.endpoints
    # A connection's first requests load the catalog and the routines.
    for name in (name for name, one in endpoints.items() if not one.live_only):
        running.traffic.send(name, values_for(name, endpoints[name], "warming", 1), meter.flush_sql)
    running.server.waiting_for(0)  # As the harness does for a request that takes long.
    if meter.flush_sql:
        running.server.query(meter.flush_sql)
    with running.inspecting() as other, meter.counting(query, other):
        yield _Counter(running, query)


class _Counter:
    def __init__(self, running: RunningApplication, query: Query) -> None:
        self._running, self._query, self._meter = running, query, running.server.engine.costs
        self._endpoints = running.case.application.endpoints

    def of_requests(self, name: str, requests: Sequence[Mapping[str, int]]) -> Counts:
        """Return what the endpoint does in a second, going by some requests."""
        used = self._of(partial(self._running.traffic.send, name, requests, self._meter.flush_sql))
        return Counts().plus(used, self._endpoints[name].per_second / len(requests))

    def of_writes(self, reading: Collection[str], stream: str, rounds: int) -> dict[str, Counts]:
        """They go in proportion to their rates, since one may work on what another has left."""
        writing = {
            name: one for name, one in self._endpoints.items() if not (one.live_only or name in reading)
        }
        counts = dict.fromkeys(writing, Counts())
        for turn in range(rounds):
            for name, one in writing.items():
                requests = values_for(
                    name, one, f"{stream} {turn}", max(round(one.per_second * _WRITING_SECONDS), 2)
                )
                counts[name] = counts[name].plus(self.of_requests(name, requests), 1 / rounds)
        return counts

    def of_jobs(self, seconds: float) -> tuple[dict[str, Counts], dict[str, str]]:
        """Run the night twice. What a job does with no new traffic, it does once a day.

        The rest is owed to the `seconds` of traffic since the last night, like any request's work.
        """
        failed: dict[str, str] = {}

        def run(name: str) -> None:
            if error := self._running.run_job(name):
                failed.setdefault(name, error)

        def night() -> dict[str, Counts]:
            return {name: self._of(partial(run, name)) for name in self._running.case.application.jobs}

        upkeep = (
            {UPKEEP: Counts().plus(self._pending_work(), 1 / seconds)} if self._meter.pending_work_sql else {}
        )
        first, idle = night(), night()
        owed = {name: Counts(*(max(one, 0) for one in first[name].plus(idle[name], -1))) for name in first}
        counts = {name: Counts().plus(owed[name], 1 / seconds).plus(idle[name], 1 / _DAY) for name in first}
        return counts | upkeep, failed

    def _pending_work(self) -> Counts:
        with self._running.server.session(ADMIN) as session:

            def work() -> None:
                session.run(self._meter.pending_work_sql)
                session.run(self._meter.flush_sql)

            once, again = self._of(work), self._of(work)
        # Finding the indexes is no work of the application's.
        return Counts(log_bytes=max(once.log_bytes - again.log_bytes, 0))

    def _of(self, work: Callable[[], object]) -> Counts:
        before = self._meter.read(self._query)
        work()
        if (used := self._meter.used(before, self._meter.read(self._query))) is None:
            raise Uncounted
        return used
