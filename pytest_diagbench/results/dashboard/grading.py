"""Why an episode got its score: its causes beside the true ones, its lost points, and its cost ratios."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from pytest_diagbench.grading.diagnosis import Deduction
from pytest_diagbench.grading.judge.judgement import TOP_LEVEL, WEIGHTS, Judgement
from pytest_diagbench.grading.verdict import Repair
from pytest_diagbench.results.dashboard import formatting
from pytest_diagbench.workload.symptoms import FLOORS, TIME_NOISE


class ShownCause(BaseModel):
    """A cause of a ground truth or a diagnosis."""

    code: str
    objects: tuple[str, ...] = ()
    any_of: tuple[str, ...] = ()
    also: tuple[str, ...] = ()


class ShownCauses(BaseModel):
    """As much as is shown of a ground truth or a diagnosis, whichever version stored it."""

    causes: tuple[ShownCause, ...]
    summary: str = ""
    chain: tuple[str, ...] = ()


@dataclass(frozen=True)
class ShownDiagnosis:
    """An agent's ranked causes beside the ground truth's."""

    truth: ShownCauses | None
    claims: Sequence[ShownCause] | None
    """None if none were stored, or they can't be read."""

    def fate(self, cause: ShownCause) -> str:
        """Return what became of a true cause: `named`, `named in other words` or `missed`."""
        codes = {_code(claim) for claim in self.claims or ()}
        if cause.code in codes:
            return "named"
        return "named in other words" if codes.intersection(cause.also) else "missed"

    def standing(self, claim: ShownCause) -> str | None:
        """Return what a claim is worth: `right`, `accepted`, `a consequence` or `wrong`."""
        if self.truth is None or not self.truth.causes:
            return None
        if any(_code(claim) == cause.code for cause in self.truth.causes):
            return "right"
        if any(_code(claim) in cause.also for cause in self.truth.causes):
            return "accepted"
        return "a consequence" if _code(claim) in self.truth.chain else "wrong"


def diagnosis_of(truth: Mapping[str, Any] | None, submitted: str | None) -> ShownDiagnosis:
    """Read a stored ground truth and diagnosis, as far as they can be understood."""
    try:
        known = ShownCauses.model_validate(truth)
    except ValidationError:
        known = None
    try:
        return ShownDiagnosis(known, ShownCauses.model_validate(json.loads(submitted or "")).causes)
    except (ValueError, RecursionError):
        return ShownDiagnosis(known, None)


def _code(claim: ShownCause) -> str:
    return claim.code.strip().lower()


def judges_deductions(judgement: Judgement) -> list[Deduction]:
    """Return the points that each criterion cost a report."""
    if not judgement.marks:
        return [Deduction(1, "there was no report to grade")]
    return [
        Deduction(
            WEIGHTS.get(mark.criterion, 0) * (1 - mark.level / TOP_LEVEL),
            f"{formatting.words(mark.criterion)} is at level {mark.level} of {TOP_LEVEL}",
        )
        for mark in judgement.marks
        if mark.level < TOP_LEVEL
    ]


@dataclass(frozen=True)
class CostRatio:
    """The sum by which one measure is set against its healthy value."""

    name: str
    healthy: float
    repaired: float
    floor: float
    unit: str

    @property
    def value(self) -> float:
        """The quotient, with the floor on both sides."""
        return (self.repaired + self.floor) / (self.healthy + self.floor)

    @property
    def is_noise(self) -> bool:
        """Whether it is a time so near the healthy one that it counts as 1."""
        return self.name == "time" and 1 / TIME_NOISE <= self.value <= TIME_NOISE


def cost_ratios(repair: Repair) -> list[CostRatio]:
    """Return the ratio of each measure that is a cost. Those that only have bounds have no unit."""
    return [
        CostRatio(one.name, one.healthy, one.repaired, FLOORS[one.name], one.unit)
        for one in repair.measures
        if one.unit and one.name in FLOORS and one.repaired is not None and one.healthy is not None
        if one.healthy >= 0
    ]
