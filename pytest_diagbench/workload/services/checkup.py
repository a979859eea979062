"""Trying every endpoint of a paused application, and counting the work that each does."""

import statistics
import time
from collections.abc import Mapping
from dataclasses import dataclass

from pytest_diagbench.engines.catalog import Counters
from pytest_diagbench.workload.services.application import RunningApplication
from pytest_diagbench.workload.symptoms import FLOORS, RECOVERED_RATIO

UNSEEN = "unseen"
"""The stream that grading takes its values from."""
_BATCH = 2
_HEALTHY_BATCHES = 3
_MOST_BATCHES = 5
_CALMING_SECONDS = 0.05


@dataclass(frozen=True)
class Checkup:
    """How the endpoints stood at one moment."""

    failing: Mapping[str, str]
    """The error or the wait of each that fails."""
    work: Mapping[str, float | None]
    """What a request costs, for each of the others. None if the server's counters can't be believed."""


def bar_of(healthy: float) -> float:
    """Return the most work that counts as healthy."""
    return RECOVERED_RATIO * healthy + FLOORS["work"]


def is_plainly_slow(work: float, healthy: float) -> bool:
    """Return whether some work is so far over the bar that no noise could explain it."""
    return work >= 2 * bar_of(healthy)


def check_up(
    running: RunningApplication, healthy: Mapping[str, float] | None = None, stream: str = UNSEEN
) -> Checkup:
    """Send real requests to each endpoint. Without `healthy`, this is a sound server and sets the bars.

    What has failed since `take_failures` was last called counts too.
    """
    traffic, endpoints = running.traffic, running.case.application.endpoints
    # This also warms the connections' caches, and drains what has piled up for a consumer.
    failing = traffic.sample(list(endpoints), 1, f"{stream} first").failing
    meter = _Meter(running, stream)
    work = {
        name: meter.usual(name) if healthy is None else meter.least(name, healthy[name])
        for name, one in endpoints.items()
        if not (one.live_only or name in failing) and (healthy is None or name in healthy)
    }
    errors = {name: error for name, (_, error) in traffic.take_failures().items()}
    return Checkup(errors, {name: value for name, value in work.items() if name not in errors})


class _Meter:
    def __init__(self, running: RunningApplication, stream: str) -> None:
        self._running, self._stream, self._meter = running, stream, running.server.engine.meter
        self._last: Counters | None = None

    def usual(self, name: str) -> float | None:
        """Background work adds to shared counters, so there the highest is no guide."""
        found = [one for batch in range(_HEALTHY_BATCHES) if (one := self._batch(name, batch)) is not None]
        return (statistics.median if self._meter.is_shared else max)(found) if found else None

    def least(self, name: str, healthy: float) -> float | None:
        """Noise only adds, so an endpoint that is over the bar gets further tries."""
        found: list[float] = []
        for batch in range(_MOST_BATCHES):
            if (work := self._batch(name, batch % _HEALTHY_BATCHES)) is None:
                return None
            found.append(work)
            is_sure = is_plainly_slow(min(found), healthy) and len(found) > 2 * self._meter.is_shared
            if work <= bar_of(healthy) or is_sure:
                break
            if self._meter.is_shared:
                time.sleep(_CALMING_SECONDS * len(found))
                self._last = None
        return min(found)

    def _batch(self, name: str, batch: int) -> float | None:
        server = self._running.server
        before = self._last or self._meter.read(server.query)
        self._running.traffic.sample([name], _BATCH, f"{self._stream} {batch}")
        self._last = self._meter.read(server.query)
        statements = server.split(self._running.case.application.endpoints[name].sql) * _BATCH
        work = self._meter.used(before, self._last, statements).work
        return None if work is None else work / _BATCH
