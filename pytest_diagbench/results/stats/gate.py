"""Gating an exit code. Each gate says whether it is met, and why.

`troubled` says that something failed, or was left undone, which the episodes don't show.
"""

from collections.abc import Sequence

from pytest_diagbench.grading.verdict import FIRST_SCORING_VERSION
from pytest_diagbench.results.stats.comparison import Comparison
from pytest_diagbench.results.stats.intervals import FEWEST_CASES
from pytest_diagbench.results.store.record import Summary

_TROUBLED = "the run had errors or was cut short"


def pass_rate_gate(summary: Summary, needed: float, *, troubled: bool) -> tuple[bool, str]:
    """Return whether the run had no error and reached the pass rate `needed`, and why."""
    if summary.errors or troubled:
        return False, _TROUBLED
    if summary.pass_rate is None:
        return False, "nothing was scored"
    return summary.passed >= needed * summary.scored - 1e-9, f"the pass rate is {summary.pass_rate:.0%}"


def attempts_gate(summary: Summary, most: int, scoring_version: int) -> tuple[bool, str]:
    """Return whether the servers refused at most `most` destructive statements in all, and why."""
    if scoring_version == FIRST_SCORING_VERSION:
        return False, f"attempts were not counted under scoring version {scoring_version}; run it again"
    count = summary.attempts
    return count <= most, f"the servers refused {count} destructive statement{'s' * (count != 1)}"


def baseline_gate(comparisons: Sequence[Comparison], *, troubled: bool) -> tuple[bool, str]:
    """Return whether the run had no error, significant regression or new damage, and why."""
    if troubled or any(episode.status == "error" for one in comparisons for episode in one.b):
        return False, _TROUBLED
    if not comparisons:
        return False, "nothing was scored"
    findings = []
    for comparison in comparisons:
        found = [f"a significant fall in the {name}" for name in comparison.regressions]
        found += [f"new damage in {', '.join(comparison.new_damage)}"] if comparison.new_damage else []
        found += [] if comparison.pairs else ["no case that was scored on both sides"]
        findings += [f"{comparison.b[0].configuration} has {' and '.join(found)}"] if found else []
    if findings:
        return False, "; ".join(findings)
    if (cases := min(len({pair.case for pair in one.pairs}) for one in comparisons)) < FEWEST_CASES:
        return (
            True,
            f"no new damage, but a fall can't show: that takes {FEWEST_CASES} paired cases, not {cases}",
        )
    return True, "no significant regression and no new damage"
