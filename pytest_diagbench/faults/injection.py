"""Injecting a case's fault, whatever its kind."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pytest_diagbench.cases.case import Case, Injector, Steps
from pytest_diagbench.cases.oncall.outage import History
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.faults.injector import InjectorFault
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.faults.steps import StepFault
from pytest_diagbench.servers.server import Server

_KINDS: Mapping[type[Steps], type[Fault]] = {Steps: StepFault, Injector: InjectorFault, History: OutageFault}


def fault_kind(case: Case) -> type[Fault]:
    """Return the class that runs the case's fault."""
    return _KINDS[type(case.fault)]


@contextmanager
def injected(server: Server, case: Case) -> Iterator[Fault]:
    """Inject the case's fault into a healthy server, and release it afterwards. The symptom is not proven."""
    fault = fault_kind(case)(server, case)
    try:
        fault.inject()
        for one in server.with_replica:
            # Or the newest files would be the fault's.
            one.output(f'cd "$DB_ROOT" && {one.engine.history.touch_script}')
        yield fault
    finally:
        fault.close()
