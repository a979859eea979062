"""Most runs are made in this process, which saves seconds of imports each. One that patches our modules, takes
a signal or looks at what is imported has a process of its own.
"""

from importlib import import_module

import pytest

from tests.support.cases import blocked_case_files, slow_case_files, write_files
from tests.support.endpoint import APIS, in_order
from tests.support.endpoint_host import SUBMIT, run


@pytest.fixture(scope="session", autouse=True)
def _imported():
    """pytester unloads whatever a run was the first to import, so the slow imports are made beforehand."""
    for name in ("pytest_diagbench.plugin.activation", "pytest_diagbench.results.dashboard", "genai_prices"):
        import_module(name)
    for api in APIS:  # The SDKs import much of themselves at their first request.
        run(api, in_order(SUBMIT))


@pytest.fixture
def project(pytester):
    """A user's folder with three cases. Only tests that run the MySQL one pay for its server."""
    write_files(pytester.path / "cases" / "held_seat", blocked_case_files("postgres", smoke=True))
    write_files(
        pytester.path / "cases" / "lost_index", slow_case_files("postgres", task="rca", difficulty="hard")
    )
    write_files(pytester.path / "cases" / "row_lock", blocked_case_files("mysql", category="our_own"))
    return pytester
