"""Whether anomalies can be staged in one case."""

from collections.abc import Sequence
from itertools import permutations

from pytest_diagbench.authoring.definitions.anomalies import Anomaly, Workload
from pytest_diagbench.errors import UsageError

MOST_PARTS = 3


def common_ground(parts: Sequence[Anomaly]) -> tuple[tuple[str, ...], tuple[Workload, ...]]:
    """Return the engines and workloads that all `parts` share. Raises `UsageError` if there are none."""
    names = [part.name for part in parts]

    def refusal(reason: str) -> UsageError:
        return UsageError(
            f"{'+'.join(names)} can't be one case: {reason}. Leave a part out, or choose another"
        )

    if len(parts) > MOST_PARTS:
        raise refusal(f"a composite has at most {MOST_PARTS} parts")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise refusal(f"{repeated[0]} is in it twice")
    workloads = tuple(kind for kind in parts[0].workloads if all(kind in part.workloads for part in parts))
    if not workloads:
        each = (f"{part.name} is for {' and '.join(part.workloads)}" for part in parts)
        raise refusal(f"they share no workload ({'; '.join(each)})")
    shared = [engine for engine in parts[0].engines if all(engine in part.engines for part in parts)]
    if not shared:
        each = (f"{part.name} is for {' and '.join(part.engines)}" for part in parts)
        raise refusal(f"they share no engine ({'; '.join(each)})")
    conflicts = {engine: _conflicts(parts, engine) for engine in shared}
    engines = tuple(engine for engine in shared if not conflicts[engine])
    if not engines:
        raise refusal("; ".join(dict.fromkeys(reason for found in conflicts.values() for reason in found)))
    return engines, workloads


def _conflicts(parts: Sequence[Anomaly], engine: str) -> list[str]:
    return [
        f"{one.name} needs {need.text}, but with {other.name} {breach.because}"
        for one, other in permutations(parts, 2)
        for need in one.needs
        for breach in other.breaks
        if breach.condition == need.condition and engine in breach.engines
    ]
