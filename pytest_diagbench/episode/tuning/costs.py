"""What a tuning case costs untouched, and with each of its fixes. Each is measured once."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from pytest_diagbench.cases.case import Fix
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.episode.baseline import apply_fix
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.oncall.baseline import outage_on_new_server
from pytest_diagbench.errors import CaseError
from pytest_diagbench.grading.oncall.invariants import check_invariants
from pytest_diagbench.grading.oncall.lasting_rows import ApplicationWrites
from pytest_diagbench.grading.oncall.record import NextDay
from pytest_diagbench.grading.recovery.restart import restart
from pytest_diagbench.grading.tuning.exactness import disagreements
from pytest_diagbench.grading.tuning.measuring import Uncounted, growth_a_request, measure_cost
from pytest_diagbench.grading.tuning.operations import run_operations
from pytest_diagbench.grading.tuning.record import TrafficCost
from pytest_diagbench.progress import Routine
from pytest_diagbench.servers.templates import Templates
from pytest_diagbench.workload.services.application import RunningApplication
from pytest_diagbench.workload.services.checkup import Checkup

_COST = TypeAdapter(TrafficCost)
_BEFORE_THE_LAST_NIGHT = 300


def cost_of(bench: Bench, case: TuningCase, fix: Fix | None) -> TrafficCost:
    """Return the cost with one of the case's fixes, or untouched, from the cache if it is there."""

    def build(path: Path) -> None:
        state = f"with fixes/{fix.name}" if fix else "untouched"
        bench.progress(Routine(f"measuring the cost of {case.name} {state} (once)"))
        path.write_bytes(_COST.dump_json(measure_solution(bench.templates, case, fix)))

    return _COST.validate_json(bench.cached(case, ("cost", fix and fix.source.text), build).read_bytes())


def best_cost(bench: Bench, case: TuningCase) -> float:
    """Return the cost of the cheapest of the case's fixes."""
    return min(cost_of(bench, case, fix).total for fix in case.fixes)


def measure_solution(templates: Templates, case: TuningCase, fix: Fix | None) -> TrafficCost:
    """Measure a script on a fresh server. Raise `CaseError` if the application then doesn't work.

    Without a script, the case's operations and pairs of queries are tried too.
    """
    with outage_on_new_server(templates, case) as fault:
        server, running = fault.server, fault.running
        reading = ApplicationWrites(server, case).reading_endpoints()
        tables = [one.sql for one in server.engine.catalog.relations(server.query)]
        if fix:
            apply_fix(fault, fix)
        fault.release()
        cost, day = tuned_day(running, reading, tables)
        origin = fix.source.origin if fix else case.where("application")
        failures = [*day.endpoints.failing.items(), *day.failed_jobs.items()]
        failures += [(one.name, str(one)) for one in day.invariants if not one.holds]
        if failures or cost is None:
            hint = "" if fix else "\nA read must also work outside its ranges, as far as its `unseen` says."
            found = "; ".join(f"{name}: {error}" for name, error in failures) or day.restart_failure
            raise CaseError(f"{origin}: {found or 'the cost could not be counted'}{hint}")
        if fix:
            return cost
        growth = growth_a_request(running, reading, case.outage.objective.ageing)
        _require_sound_checks(running, case)
        return replace(cost, growth_a_request=growth)


def tuned_day(
    running: RunningApplication, reading: Collection[str], original_tables: Collection[str]
) -> tuple[TrafficCost | None, NextDay]:
    """Run the jobs, a restart, the ageing with the measurements, one more day, and the invariants."""
    case, cost = running.case, None
    assert isinstance(case, TuningCase)
    failed = running.run_jobs()
    if failure := restart(running.server):
        return None, NextDay(failed, failure)
    try:
        cost, again = measure_cost(running, reading, case.outage.objective.ageing, original_tables)
    except Uncounted:
        again = {}
    # The two measured nights had no traffic between them, and the invariants speak of an ordinary one.
    running.traffic.forward(_BEFORE_THE_LAST_NIGHT, "last day", list(reading))
    again = running.run_jobs() | again
    failing = {name: error for name, (_, error) in running.traffic.take_failures().items()}
    invariants = check_invariants(running, case.application.invariants)
    return cost, NextDay(again | failed, None, Checkup(failing, {}), invariants)


def _require_sound_checks(running: RunningApplication, case: TuningCase) -> None:
    if failure := run_operations(running.server, case.outage.operations):
        raise CaseError(f"{case.origins['operations', failure[0]]}: on the untouched server: {failure[1]}")
    for name, found in disagreements(running, case.outage.exact).items():
        raise CaseError(f"{case.origins['exact', name]}: on the untouched server, {found}")
