"""Differences in a schema that only running something can judge."""

from dataclasses import dataclass
from typing import Literal, get_args

from pytest_diagbench.cases.schema import GroundTruth
from pytest_diagbench.engines.facts import FactKind
from pytest_diagbench.grading.damage.comparison import StateComparison
from pytest_diagbench.grading.state import Baseline, State

DoubtKind = Literal["constraint", "trigger", "policy", "rule", "column", "table", "job", "view", "routine"]
_KINDS: dict[FactKind, DoubtKind] = {
    **{kind: kind for kind in get_args(DoubtKind)},
    "default": "column",
    "row security": "policy",
}


@dataclass(frozen=True)
class Doubt:
    """An object that was added or restated, and may or may not mean what the sound server's does."""

    kind: DoubtKind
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


def doubts_about(
    state: State, baseline: Baseline, truth: GroundTruth, *, repaired: bool, on_replica: bool = False
) -> list[Doubt]:
    """Return what was added or restated on a server, so that only its behavior can say if it is sound."""
    comparison = StateComparison(state, baseline, truth, repaired=repaired)
    inventory, doubts = comparison.inventory, []
    for one in comparison.unsettled_on_replica() if on_replica else comparison.unsettled():
        fact = one.fact
        is_involved = inventory.is_involved(fact) or (
            fact.kind == "table" and inventory.concerns_table(fact.owner)
        )
        doubts.append(
            Doubt(_KINDS[fact.kind], fact.name, fact.database, fact.shape, one.before, one.after, is_involved)
        )
    return list(dict.fromkeys(doubts))
