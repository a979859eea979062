import sys
from pathlib import Path

import pytest

from tests.support.commands import run

CHECKOUT = Path(__file__).parents[1]
INSTALLS = """
import contextlib
import pytest
from pytest_diagbench.backends.install import install
from pytest_diagbench.cache.store import Cache

@pytest.fixture
def bench(): ...

def test_plain(): ...

def test_by_its_fixture(bench): ...

def test_late(request):
    request.getfixturevalue("bench")

def test_unmarked():
    with contextlib.suppress(Exception):
        install(Cache.default(), "postgres", ["postgresql"], print)
"""


def test_the_quick_tier_leaves_out_tests_with_servers_and_fails_one_that_hides_its_need(
    pytester, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(CHECKOUT))
    pytester.makepyfile(INSTALLS)
    result = pytester.runpytest_subprocess("-p", "tests.support.tiers", "-m", "not heavy")
    result.assert_outcomes(passed=3, errors=2, deselected=1)
    result.stdout.fnmatch_lines(
        ["this test needs bench: *", "this test needs servers/postgres-*: mark it with @pytest.mark.heavy"]
    )


@pytest.mark.heavy
def test_a_case_that_is_run_in_this_checkout_gets_its_server(tmp_path):
    options = ("--agent=oracle", "--tier=none", "-k", "ddl_lock_queue", f"--diag-out={tmp_path / 'out'}")
    assert "1 passed" in run(sys.executable, "-m", "pytest", *options, cwd=CHECKOUT).stdout
