"""An `xfail` mark excuses an agent's failure, and never an error of the harness or a provider."""

from collections.abc import Generator

import pytest

from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.collect.collection import assignment_of


class ExpectedFailures:
    # It wraps pytest's own hook for the mark, and the one that makes the episode's record wraps it.
    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        # `xfail(run=False)` raises this, and is a skip.
        is_error = (
            call.when != "call" and call.excinfo and not call.excinfo.errisinstance(pytest.xfail.Exception)
        )
        if is_error and assignment_of(item):
            pytest_compat.revoke_xfail(report)
        return report
