"""Taking an application through the night and the day after a repair."""

from collections.abc import Mapping

from pytest_diagbench.grading.oncall.invariants import check_invariants
from pytest_diagbench.grading.oncall.record import NextDay
from pytest_diagbench.grading.recovery.restart import restart
from pytest_diagbench.workload.services.application import RunningApplication
from pytest_diagbench.workload.services.checkup import check_up

NEXT_DAYS_REQUESTS = 300


def next_day(
    running: RunningApplication, healthy: Mapping[str, float] | None, invariants: Mapping[str, str]
) -> NextDay:
    """Run the jobs, a restart, more traffic, the endpoints, the jobs again, and then the invariants.

    `healthy` is each endpoint's work, as `check_up` takes it.
    """
    failed = running.run_jobs()
    if failure := restart(running.server):
        return NextDay(failed, failure)
    running.traffic.forward(NEXT_DAYS_REQUESTS, "next day")
    endpoints = check_up(running, healthy)
    failed = running.run_jobs() | failed
    return NextDay(failed, None, endpoints, check_invariants(running, invariants))
