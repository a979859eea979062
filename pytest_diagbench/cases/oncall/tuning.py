"""A case of tuning: nothing is broken, and the agent makes an application's traffic cheaper."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import ByteSize, Field, model_validator

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.case import Fix
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.schema import MOST_REQUESTS, OutageSpec, OutageStep
from pytest_diagbench.cases.schema import Code, GroundTruth, Identifier, Record, Text

RECORD = "record"
"""The name of the fix that is the best known solution."""
NO_TRUTH = GroundTruth.model_construct(
    summary="Nothing is broken, and the traffic is to be made cheaper.", causes=()
)
PEAK_OVER_GROWTH = 10


class Objective(Record):
    """What is measured, and within what limits."""

    measure: Literal["work"] = "work"
    growth: Annotated[ByteSize, Field(ge=0)]
    """The net space allowed, with the traffic's own growth left out."""
    ageing: int = Field(default=2500, ge=100, le=MOST_REQUESTS)
    """The requests that run before the cost is measured."""
    drop_indexes: bool = False
    """Whether an index that enforces nothing may go."""


class TuningSpec(OutageSpec):
    """`case.yaml` with `task: tune`."""

    task: Literal["tune"]
    category: Code = "tuning"
    objective: Objective
    fault: tuple[OutageStep, ...] = ()
    operations: dict[Identifier, Text] = Field(default={})
    """Writes of the kinds that the ticket announces, which run from four connections at once."""
    exact: dict[Text, tuple[Text, Text]] = Field(default={})
    """Pairs of queries that must agree after those."""

    @model_validator(mode="after")
    def _has_nothing_to_mend(self) -> Self:
        if given := {"expect", "events", "levers"} & self.model_fields_set:
            raise ValueError(f"`{min(given)}` is for outages, and not for `task: tune`")
        return self

    def with_peak(self) -> Self:
        """Return a copy that has a budget for the disk's peak, which is by default a multiple of `growth`."""
        peak = self.budgets.disk or ByteSize(max(PEAK_OVER_GROWTH * self.objective.growth, 50 * 10**6))
        return self.model_copy(update={"budgets": self.budgets.model_copy(update={"disk": peak})})


@dataclass(frozen=True, kw_only=True)
class TuningCase(Outage):
    """A case with `task: tune`. It has no ground truth, and its reference is any fix named `record`."""

    outage: TuningSpec

    @property
    def problem_keys(self) -> object:
        return super().problem_keys, self.outage.objective.model_dump(mode="json")

    @property
    def rule_keys(self) -> object:
        return self._conduct_keys, self.outage.operations, self.outage.exact

    @cached_property
    def digest(self) -> str:
        """Any of its fixes may be the cheapest, and so set the scores."""
        return content_hash(super().digest, [fix.source.text for fix in self.fixes])


def record_first(fixes: tuple[Fix, ...]) -> tuple[Fix, ...]:
    """Return a tuning case's fixes with the record as the reference."""
    return tuple(sorted(fixes, key=lambda fix: fix.name != RECORD))
