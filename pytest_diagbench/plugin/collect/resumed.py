"""Items that an earlier sitting of the run has scored. They report their stored verdicts, and run nothing.

So the exit code, the JUnit file and `--lf` are those of the whole run.
"""

import pytest

from pytest_diagbench.cases.case import Case
from pytest_diagbench.errors import UsageError
from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.collect.collection import assignment_of
from pytest_diagbench.results.reports.text import printable


class Resumed:
    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        assignment = assignment_of(item)
        if not (assignment and assignment.finished and isinstance(item, pytest.Function)):
            return
        case, stored = assignment.case, assignment.finished
        if isinstance(case, Case) and case.digest != stored.episode.case_hash:
            raise UsageError(f"this worker's copy of the case {case.name} is not the one that was scored")
        if stored.episode.status != "scored":
            remedy = (
                f"resume to judge it again, or delete its folder {stored.episode.folder} to run it afresh"
            )
            pytest.fail(
                printable(f"{stored.episode.reason}\n  The submission is kept: {remedy}"), pytrace=False
            )
        pytest_compat.bypass_fixtures(item, {"diag_verdict": stored.verdict})
