"""Looking for damage on a server that the fault left down, and that is down still or again."""

from dataclasses import replace

from pytest_diagbench.episode.submission import submission_of
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.grading.evidence import Evidence, inspect_server
from pytest_diagbench.servers.logs import lost_logs


def with_revived_state(fault: Fault, evidence: Evidence) -> Evidence:
    """Bring up a server that couldn't be inspected, as the fault's couldn't either, and inspect it then.

    It is started, and given the reference fix if that is not enough. Its recovery has been measured by then.
    """
    server, baseline, reference = fault.server, evidence.baseline, fault.case.reference
    if evidence.state or evidence.is_repaired or baseline.faulty:
        return evidence
    lost = lost_logs(server)
    server.shell("start-server")
    seen = inspect_server(fault, baseline)
    if reference and not seen.state:
        fault.run_script(submission_of(reference, server.engine).script)
        seen = inspect_server(fault, baseline)
    state = seen.state and replace(seen.state, lost_logs=lost)
    return replace(
        evidence, state=state, kept_checks=seen.kept_checks, inspection_error=seen.inspection_error
    )
