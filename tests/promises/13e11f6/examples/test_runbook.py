# test_runbook.py
import pytest
from runbook import run


@pytest.fixture
def diag_agent():
    return run


@pytest.mark.diag_case("ddl_lock_queue")
def test_the_runbook_clears_the_queue(diag_verdict):
    assert diag_verdict.passed, diag_verdict.explain()
