"""Measuring an outage before any agent sees it: healthy, left alone, and repaired by its reference fix."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from pytest_diagbench.cases.dates import day_of
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.schema import ACKNOWLEDGED, SENT
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.engines.catalog import LastingRows, Relation
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.baseline import apply_reference
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.fault import SymptomAbsent
from pytest_diagbench.faults.injection import injected
from pytest_diagbench.faults.outage import HISTORY, OutageFault
from pytest_diagbench.grading.damage.kept_checks import failing_checks
from pytest_diagbench.grading.oncall.budgets import METERED, read_usage
from pytest_diagbench.grading.oncall.lasting_rows import ApplicationWrites
from pytest_diagbench.grading.oncall.next_day import next_day
from pytest_diagbench.grading.oncall.record import ServiceBaseline, ServiceState, Trouble
from pytest_diagbench.grading.state import Baseline, State, read_state
from pytest_diagbench.grading.table_rows import Rows, RowsByTable, read_rows
from pytest_diagbench.servers.templates import Templates
from pytest_diagbench.workload.services.application import RunningApplication
from pytest_diagbench.workload.services.checkup import check_up
from pytest_diagbench.workload.services.sender import LIVE
from pytest_diagbench.workload.symptoms import Healthy

_HEALTHY_REQUESTS = 300
_ORIGINS = {"failing": "endpoint", "slow": "endpoint", "job": "job", "invariant": "invariant"}


@dataclass(frozen=True)
class _Course:
    """A server's state at the end of the day, and which of its tables don't stay as they were then."""

    state: State
    written: set[str]
    rows_next_day: RowsByTable


@contextmanager
def outage_on_new_server(templates: Templates, case: Outage) -> Iterator[OutageFault]:
    """Start a server, and play the outage's history on it."""
    with templates.server(case) as server, injected(server, case) as fault:
        assert isinstance(fault, OutageFault)
        yield fault


def measure_outage(templates: Templates, case: Outage) -> Baseline:
    """Measure an outage on three servers. Raise `CaseError` if it can't be graded against the result."""
    day = day_of(case)
    with templates.server(case) as server, closing(RunningApplication(server, case)) as running:
        writes = ApplicationWrites(server, case)
        relations = writes.with_lasting_rows(server.engine.catalog.relations(server.query))
        _require_free_names(case, relations)
        healthy = read_state(server, relations)
        work, usage = measure_healthy(running)
    with outage_on_new_server(templates, case) as fault:
        fault.calm()
        _require_no_mishap(fault)
        at_submit = check_up(fault.running, work)
        failing = tuple(failing_checks(fault.server, case.spec.keep.checks))
        faulty = _state_of(fault, relations, case.where("fault"))
        # Only now, since reading a table's definition waits for the fault's locks.
        reading = set(writes.reading_endpoints()) & set(
            ApplicationWrites(fault.server, case).reading_endpoints()
        )
        untouched = ServiceState({}, at_submit, next_day(fault.running, work, case.application.invariants))
        courses = [_course(fault, faulty, relations)]
    broken = untouched.troubles(work)
    if not isinstance(case, TuningCase):
        _require_trouble(case, broken)
    elif harmed := [one.detail for one in broken if one.kind != "slow"]:
        raise CaseError(f"{case.where('fault')}: nothing may be broken in a case of tuning, but {harmed[0]}")
    else:
        work, broken = {}, []  # No endpoint has a bar: one may pay for what another gains.
    if case.reference:
        with outage_on_new_server(templates, case) as fault:
            apply_reference(fault)
            repaired = _state_of(fault, relations, case.reference.source.origin)
            fault.running.traffic.forward(_HEALTHY_REQUESTS, LIVE)
            fault.running.run_jobs()
            courses.append(_course(fault, repaired, relations))
    free = _not_comparable(relations, healthy, courses, writes)
    faulty_work = {
        name: max(
            filter(None, [one.work.get(name) for one in (at_submit, untouched.next_day.endpoints)]),
            default=None,
        )
        for name in work
    }
    return Baseline(
        Healthy((), (), 0.0),
        tuple(replace(one, lasting=LastingRows()) if one.name in free else one for one in relations),
        _without(free, healthy),
        _without(free, faulty),
        _without(free, courses[-1].state),
        failing,
        day=day,
        service=ServiceBaseline(work, tuple(broken), faulty_work, usage, tuple(sorted(reading))),
    )


def course_after(
    templates: Templates, case: Outage, work: Mapping[str, float], requests: int, *, is_repaired: bool
) -> ServiceState:
    """Return how an outage ends after so many more `requests`: left alone, or with its reference fix then."""
    with outage_on_new_server(templates, case) as fault:
        fault.bring(lambda event: not event.deadline)
        fault.running.traffic.forward(requests, LIVE)
        if is_repaired:
            apply_reference(fault)
        fault.calm()
        at_submit = check_up(fault.running, work)
        fault.release()
        day = next_day(fault.running, work, case.application.invariants)
        return ServiceState(fault.running.interrupted, at_submit, day)


def measure_healthy(running: RunningApplication) -> tuple[dict[str, float], dict[str, float]]:
    """Return each endpoint's work, and what a request adds to the disk and the log."""
    case, server = running.case, running.server
    application = case.application
    running.remember(application.remember_healthy)
    before = read_usage(server, METERED)
    running.traffic.forward(_HEALTHY_REQUESTS, HISTORY)
    after = read_usage(server, METERED)
    # A case's own may read what its fault makes, and its goals need not hold before it.
    running.remember(
        {n: sql for n, sql in application.remember_at_alert.items() if n not in case.outage.remember_at_alert}
    )
    invariants = {name: sql for name, sql in application.invariants.items() if name not in case.outage.goals}
    state = ServiceState({}, check_up(running), next_day(running, None, invariants))
    seen = state.at_submit.work, state.next_day.endpoints.work
    work = {name: max(one.get(name) or 0 for one in seen) for name in (*seen[0], *seen[1])}
    if troubles := state.troubles(work):
        raise CaseError("\n".join(_on_healthy(case, one) for one in troubles))
    return work, {name: max(after[name] - before[name], 0) / _HEALTHY_REQUESTS for name in METERED}


def _on_healthy(case: Outage, trouble: Trouble) -> str:
    origin = case.origins.get((_ORIGINS.get(trouble.kind, ""), trouble.name), case.where("application"))
    return f"{origin}: on the healthy application, {trouble.detail}"


def _require_free_names(case: Outage, relations: Sequence[Relation]) -> None:
    for name in (one.name.rpartition(".")[2] for one in relations):
        if origin := case.origins.get(("remembered", name)):
            raise CaseError(f"{origin}: the application has a table of this name; choose another")
        if name in (ACKNOWLEDGED, SENT):
            raise CaseError(
                f"{case.where('application')}: it has a table {name}, as the invariants do; rename it"
            )


def _require_no_mishap(fault: OutageFault) -> None:
    if fault.mishaps:
        raise CaseError("\n".join(fault.mishaps))


def _require_trouble(case: Outage, broken: Sequence[Trouble]) -> None:
    if not any(one.is_plain for one in broken):
        near = "".join(f"; {one.detail}, which is too near it to count" for one in broken)
        raise SymptomAbsent(
            f"{case.where('fault')}: nothing is broken, at once or by the next day: every endpoint and job "
            f"works, and every invariant and goal holds{near}"
        )
    for name in set(case.outage.beyond_repair) - {one.name for one in broken}:
        raise CaseError(f"{case.origins['beyond_repair', name]}: {name} is not broken by the fault")


def _state_of(fault: OutageFault, relations: Sequence[Relation], origin: str) -> State:
    fault.release()
    try:
        return read_state(fault.server, relations)
    except SqlError as error:
        raise CaseError(f"{origin}: afterwards, the server can't be read: {error}") from None


def _course(fault: OutageFault, state: State, relations: Sequence[Relation]) -> _Course:
    if not fault.server.is_up():
        return _Course(state, set(), dict(state.rows))
    rows, others = read_rows(fault.server, relations, ())
    written = ApplicationWrites(fault.server, fault.case).by_application()
    return _Course(state, written | {t for t, one in others.items() if one != state.other_rows.get(t)}, rows)


def _not_comparable(
    relations: Sequence[Relation], healthy: State, courses: Sequence[_Course], writes: ApplicationWrites
) -> set[str]:
    """Return the tables that change in more ways than could be read from the healthy server's code."""
    free = {name for course in courses for name in course.written}
    for table in relations:
        name, sound = table.name, healthy.rows[table.name]
        is_moved = any(one.state.rows[name] not in (sound, None) for one in courses)
        if table.lasting and not is_moved:
            free.discard(name)
        if is_moved and (table.lasting or writes.is_under_invariant(name)):
            free.add(name)
        if any(one.rows_next_day[name] != one.state.rows[name] for one in courses):
            free.add(name)
    return free


def _without(tables: set[str], state: State) -> State:
    rows = {name: Rows(0, 0) if one and name in tables else one for name, one in state.rows.items()}
    others = {name: one for name, one in state.other_rows.items() if name not in tables or name in rows}
    return replace(state, rows=rows, other_rows=others)
