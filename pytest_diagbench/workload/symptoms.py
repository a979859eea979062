"""Looking at a server to see whether a case's symptoms show."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from pytest_diagbench.cases.schema import Blocked, Bound, Down, Fails, Slow, Spec, Symptom
from pytest_diagbench.engines.connection import SqlError, SqlReply
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import Stalled
from pytest_diagbench.workload.commits.journal import keep_journal
from pytest_diagbench.workload.commits.trail import Commits
from pytest_diagbench.workload.results import ResultSet
from pytest_diagbench.workload.script import PATIENCE_SECONDS, Pass, Workload, run_pass

FLOORS = {"work": 50, "temp": 1 << 20, "time": 5}
SYMPTOM_RATIO = 8.0
RECOVERED_RATIO = 3.0
# A difference in time within this factor is noise, even against an interleaved control.
TIME_NOISE = 2.0
_MOST_PASSES = 5
_MEDIAN_OF = 3
_TIMED_ROUNDS = 3


@dataclass(frozen=True)
class Healthy:
    """What the workload does on a healthy server."""

    results: tuple[ResultSet, ...]
    values: tuple[float | None, ...]
    seconds: float
    commits: Commits | None = None


@dataclass(frozen=True)
class SymptomReading:
    """A run of the workload, with the number of each of the case's symptoms."""

    run: Pass
    is_up: bool
    values: tuple[float | None, ...]
    """For each of the case's symptoms, its number: None if it has none, or it could not be read."""

    @property
    def seconds(self) -> float:
        """The time that the workload's statements took."""
        return sum(self.run.seconds.values())


def observe(
    server: Server,
    spec: Spec,
    workload: Workload,
    healthy: Healthy | None = None,
    patience: float = PATIENCE_SECONDS,
) -> SymptomReading:
    """Run the workload and read each symptom. Without `healthy`, this is the healthy server."""
    for one in filter(None, (server, server.twin)):
        keep_journal(one, healthy.commits if healthy else None)
    run = run_pass(server, workload, patience=patience)
    if not run.error and any(isinstance(s, Slow) and s.measure != "time" for s in spec.symptom):
        run = _counted_pass(server, workload, run)
    values = []
    for index, symptom in enumerate(spec.symptom):
        if isinstance(symptom, Slow) and symptom.measure == "time":
            normal = healthy.values[index] if healthy else None
            values.append(None if run.error else _time(server, workload, normal))
        else:
            values.append(_value(server, symptom, run))
    return SymptomReading(run, run.error is None or server.is_up(), tuple(values))


def with_work(spec: Spec) -> Spec:
    """Return a copy of `spec` whose one symptom is the workload's work."""
    return spec.model_copy(update={"symptom": (Slow(kind="slow"),)})


def _time(server: Server, workload: Workload, healthy: float | None) -> float | None:
    """Milliseconds, as they would be if the host were as fast as when `healthy` was measured.

    The host's speed drifts, so passes alternate with those of a healthy twin. Noise only adds, so the
    fastest of each counts.
    """
    fastest: dict[Server, float] = {}
    for one in [server, server.twin if healthy else None] * _TIMED_ROUNDS:
        if one is None:
            continue
        run = run_pass(one, workload)
        if run.error and one is server:
            return None
        if run.error:
            raise HarnessError(f"on the control server, {run.failure}")
        fastest[one] = min(fastest.get(one, math.inf), 1000 * sum(run.seconds.values()))
    drift = healthy / fastest[server.twin] if healthy and server.twin else 1.0
    return round(fastest[server] * drift, 1)


def _counted_pass(server: Server, workload: Workload, warm_up: Pass) -> Pass:
    """Background work only ever adds to shared counters, so the least of a few passes is the truest."""
    if server.journal and server.engine.meter.is_shared:
        return _median_pass(server, workload)
    least: Pass | None = None
    for _ in range(_MOST_PASSES):
        run = run_pass(server, workload, count=True)
        work = run.used.work
        if run.error or work is None or not server.engine.meter.is_shared:
            return run
        previous = least.used.work if least else None
        if previous is None or work < previous:
            least = run
        if previous is not None and math.isclose(work, previous, rel_tol=0.02, abs_tol=2):
            break
    return least or warm_up


def _median_pass(server: Server, workload: Workload) -> Pass:
    """A pass may be cheaper by luck, too: most must load the triggers that taking back has made again."""
    runs = []
    for _ in range(_MEDIAN_OF):
        runs.append(run := run_pass(server, workload, count=True))
        if run.error or run.used.work is None:
            return run
    return sorted(runs, key=lambda run: run.used.work or 0)[_MEDIAN_OF // 2]


def _value(server: Server, symptom: Symptom, run: Pass) -> float | None:
    if isinstance(symptom, Slow):
        return run.used.work if symptom.measure == "work" else run.used.temp
    if not isinstance(symptom, Bound):
        return None
    try:
        if symptom.sql:
            return float(str(last_reply(server, symptom.account, symptom.sql).rows[0][0]))
        return float(server.locate(symptom.account)[0].shell(symptom.shell or "").output.split()[-1])
    except (SqlError, ValueError, IndexError):
        return None


def last_reply(server: Server, account: str, sql: str) -> SqlReply:
    """Run `sql` on a new connection that never commits, and return the last reply with a result set."""
    with server.session(account) as session:
        replies = [session.run(statement.text, patience=PATIENCE_SECONDS) for statement in server.split(sql)]
    return next((reply for reply in reversed(replies) if reply.tables), SqlReply((), ""))


def ratio(symptom: Slow, value: float, healthy: float) -> float:
    """Return how many times the healthy cost `value` is, with small costs and noise evened out."""
    times = (value + FLOORS[symptom.measure]) / (healthy + FLOORS[symptom.measure])
    return 1.0 if symptom.measure == "time" and 1 / TIME_NOISE <= times <= TIME_NOISE else times


def least_for_symptom(symptom: Slow, healthy: float) -> int:
    """Return the lowest cost at which the symptom shows."""
    return math.ceil(SYMPTOM_RATIO * (healthy + FLOORS[symptom.measure]) - FLOORS[symptom.measure])


def is_within(bound: Bound, value: float | None) -> bool:
    """Return whether `value` was read and lies within the bound."""
    low = -math.inf if bound.min is None else bound.min
    high = math.inf if bound.max is None else bound.max
    return value is not None and low <= value <= high


def absent_symptoms(spec: Spec, seen: SymptomReading, healthy: Healthy) -> Iterator[str]:
    """Yield the reason for each symptom that should show and doesn't."""
    # A workload stops at the first trouble, and so hides whatever it would have met next.
    stopped = any(_stops(symptom, seen) for symptom in spec.symptom)
    happened = seen.run.failure or "the workload ran to its end"
    for symptom, value, normal in zip(spec.symptom, seen.values, healthy.values, strict=True):
        if isinstance(symptom, Bound):
            if is_within(symptom, value) or (value is None and not stopped):
                found = "unreadable" if value is None else f"{value:g}"
                ends = {"below": symptom.min, "above": symptom.max}
                wanted = " or ".join(f"{side} {end:,.10g}" for side, end in ends.items() if end is not None)
                yield f"{symptom.name} should be out of bounds, but is {found}: it must be {wanted}"
        elif stopped:
            continue
        elif isinstance(symptom, Slow) and value is not None and normal is not None:
            if (times := ratio(symptom, value, normal)) < SYMPTOM_RATIO:
                yield (
                    f"{symptom.measure} should be {SYMPTOM_RATIO:g}x healthy or more, but is {times:.1f}x "
                    f"({value:,.0f} against {normal:,.0f}, with {FLOORS[symptom.measure]:,} added to each): "
                    f"it must reach {least_for_symptom(symptom, normal):,}"
                )
        else:
            detail = f" {symptom.code or symptom.message}" if isinstance(symptom, Fails) else ""
            yield f"expected `{symptom.kind}{detail}`, but {happened}"


def _stops(symptom: Symptom, seen: SymptomReading) -> bool:
    error = seen.run.error
    if isinstance(symptom, Blocked):
        return isinstance(error, Stalled) and error.waiting_for is not None
    if isinstance(symptom, Fails) and error and not isinstance(error, Stalled):
        code_fits = (symptom.code or error.code).upper() == error.code
        return code_fits and (symptom.message or "").lower() in error.message.lower()
    return isinstance(symptom, Down) and not seen.is_up
