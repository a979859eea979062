"""The grader of a tuning."""

from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Check, Damage, Findings

_UNCOUNTED = "the cost could not be counted: the server's counters were reset or disabled"


def grade_tuning(evidence: Evidence) -> Findings:
    """Find inexact results, operations that fail, and growth past the limit."""
    if (tuning := evidence.tuning) is None:
        return Findings()
    if (result := tuning.result) is None:
        has_reason = bool(evidence.service and evidence.service.unmended)
        return Findings(problems=() if has_reason else (_UNCOUNTED,), damage=tuning.harms)
    found, most = (f"{size / 1e6:,.2f} MB" for size in (result.growth, result.most_growth))
    space = Check("kept", "net growth", result.growth <= result.most_growth, found, f"at most {most}")
    too_large = (
        [] if space.held else [Damage("budget", f"the database grew by {found}, where {most} is allowed")]
    )
    return Findings(damage=(*tuning.harms, *too_large), checks=(space,))
