"""Whether a server has recovered, and how well."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from pytest_diagbench.cases.schema import Bound, Slow, Spec
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.results import difference
from pytest_diagbench.workload.script import Workload
from pytest_diagbench.workload.symptoms import (
    FLOORS,
    RECOVERED_RATIO,
    Healthy,
    SymptomReading,
    is_within,
    observe,
    ratio,
)

_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Recovery:
    """The last look at a repaired server, and the symptoms that remained."""

    seen: SymptomReading
    problems: tuple[str, ...]
    ratio: float
    """The worst of the slow symptoms' ratios to healthy, or 1 without any."""


def recovery_score(r: float) -> float:
    """Score a cost ratio by DiagDBench's curve: 0.8 for an exact repair, and more for a cheaper one."""
    if r < 0.2:
        return 1.0
    if r <= 1:
        return 0.8 + 0.2 * (1 - r)
    return 0.8 - 0.1 * (r - 1) if r < 8 else 0.0


def most_when_recovered(symptom: Slow, healthy: float) -> float:
    """Return the highest cost that counts as recovered."""
    return RECOVERED_RATIO * healthy + FLOORS[symptom.measure]


def unit_of(symptom: Slow, engine: Engine) -> str:
    """Return what a cost is counted in."""
    return {"work": engine.meter.unit, "temp": "bytes", "time": "ms"}[symptom.measure]


def measure_recovery(server: Server, spec: Spec, workload: Workload, healthy: Healthy) -> Recovery:
    """Look once, and again for as long as the case lets a repair settle."""
    deadline, has_awaited = time.monotonic() + spec.settle, False
    while True:
        seen = observe(server, spec, workload, healthy)
        problems = tuple(_problems(spec, seen, healthy))
        if problems and not (has_awaited or seen.run.error) and spec.with_only_costs().symptom:
            has_awaited = True
            if _await_statistics(server):
                continue
        if not problems or time.monotonic() >= deadline:
            break
        time.sleep(_POLL_SECONDS)
    ratios = [
        ratio(symptom, value, normal)
        for symptom, value, normal in zip(spec.symptom, seen.values, healthy.values, strict=True)
        if isinstance(symptom, Slow) and value is not None and normal is not None
    ]
    return Recovery(seen, problems, max(ratios, default=1.0))


def _await_statistics(server: Server) -> bool:
    """Wait for the statistics that the server is about to gather by itself, and say if there were any."""
    maintenance, has_waited = server.engine.maintenance, False
    deadline = time.monotonic() + 2 * maintenance.seconds
    with suppress(SqlError):
        while (
            maintenance.awaited_sql
            and server.quick_query(maintenance.awaited_sql).rows
            and time.monotonic() < deadline
        ):
            has_waited = True
            time.sleep(_POLL_SECONDS)
    return has_waited


def _problems(spec: Spec, seen: SymptomReading, healthy: Healthy) -> Iterator[str]:
    if trouble := seen.run.failure or difference(healthy.results, seen.run.results):
        yield trouble
    for symptom, value, normal in zip(spec.symptom, seen.values, healthy.values, strict=True):
        if isinstance(symptom, Bound) and not is_within(symptom, value):
            yield f"{symptom.name} {'could not be read' if value is None else 'is still out of bounds'}"
        elif isinstance(symptom, Slow) and not seen.run.error:
            if value is None or normal is None:
                yield f"{symptom.measure} could not be counted: the server's counters were reset or disabled"
            elif value > most_when_recovered(symptom, normal):
                yield f"{symptom.measure} is still more than {RECOVERED_RATIO:g}x healthy"
