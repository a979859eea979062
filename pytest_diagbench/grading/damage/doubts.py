"""Differences in a schema that only running something can judge."""

from dataclasses import dataclass
from typing import Literal

from pytest_diagbench.cases.schema import DATABASE, GroundTruth
from pytest_diagbench.grading.state import Baseline, State


@dataclass(frozen=True)
class Doubt:
    """An object that was added or restated, and may or may not mean what the sound server's does."""

    kind: Literal["constraint", "trigger", "policy", "rule", "column", "table", "job", "view", "routine"]
    name: str
    database: str
    sql: str
    """The qualified and quoted name of the table that it acts on, or of the job, view or routine itself."""
    before: str = ""
    """Its definition on the sound server. Empty if it is new."""
    after: str = ""
    """Its definition now. Empty if it is gone, and something else on its table may have taken its place."""
    is_involved: bool = False
    """Whether the ground truth names it, or the fault or the reference fix changed it."""


def doubts_about(state: State, baseline: Baseline, truth: GroundTruth, *, repaired: bool) -> list[Doubt]:
    """Return what was added or restated on a server, so that only its behavior can say if it is sound."""
    known = baseline.healthy.facts | (baseline.faulty or baseline.healthy).facts
    before = {(fact.kind, fact.name): f"{fact.shape} {fact.body}" for fact in baseline.healthy.facts}
    found = []
    for fact in sorted(state.facts - known, key=repr):
        if fact.kind in ("constraint", "trigger", "policy", "view", "routine"):
            sql, was = fact.shape.split()[0].partition("/")[0], before.get((fact.kind, fact.name), "")
            now, is_named = f"{fact.shape} {fact.body}", fact.name in truth.involved
            found.append(Doubt(fact.kind, fact.name, DATABASE, sql, was, now, is_named))
    return found
