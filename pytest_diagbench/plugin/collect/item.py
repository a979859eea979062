"""The test that every case is collected as.

The fixtures do the work, so that a fault of the harness or a provider is a pytest error.
Only a verdict can fail the test.
"""

import pytest

from pytest_diagbench.grading.verdict import Verdict


def test_agent(diag_verdict: Verdict) -> None:
    """Fail, with the verdict's explanation, unless the agent passed."""
    if not diag_verdict.passed:
        pytest.fail(diag_verdict.explain(), pytrace=False)
