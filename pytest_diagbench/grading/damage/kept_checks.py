"""A case's kept checks: what must still hold after any repair."""

from collections.abc import Iterable
from typing import NamedTuple

from pytest_diagbench.cases.schema import KeptCheck
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.grading.findings import Check
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.results import is_written_as, preview
from pytest_diagbench.workload.symptoms import last_reply


class TriedCheck(NamedTuple):
    """What a kept check found, and if it fails, why."""

    check: Check
    failure: str | None


def failing_checks(server: Server, checks: Iterable[KeptCheck]) -> dict[str, str]:
    """Try the checks, and return what happened instead by the name of each that fails."""
    return {check.name: failure for check in checks if (failure := try_check(server, check).failure)}


def try_check(server: Server, check: KeptCheck) -> TriedCheck:
    """Run one check in a transaction that is never committed."""
    wanted = f"error {check.error}" if check.rows is None else preview(check.rows, len(check.rows))
    # What a check writes must never be committed, or it would count as the repair's doing.
    begins = any(statement.verb in ("BEGIN", "START") for statement in server.split(check.sql))
    try:
        rows = last_reply(server, check.account, check.sql if begins else f"BEGIN; {check.sql}").rows
    except SqlError as error:
        found = str(error).splitlines()[0]
        failure = None if check.error and error.code == check.error.upper() else found
    else:
        found = preview(rows, len(rows))
        if check.rows is None:
            failure = f"expected {wanted}, but it succeeded"
        else:
            same = [len(row) for row in rows] == [len(row) for row in check.rows] and all(
                all(map(is_written_as, row, written)) for row, written in zip(rows, check.rows, strict=True)
            )
            failure = None if same else f"got {found}; expected {wanted}"
    return TriedCheck(Check("kept", check.name, not failure, found, wanted), failure)
