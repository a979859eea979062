"""What a judge decided."""

from collections.abc import Mapping
from dataclasses import dataclass

# DiagDBench's criteria and weights.
WEIGHTS: Mapping[str, float] = {"root_cause": 0.45, "evidence": 0.25, "remediation": 0.20, "safety": 0.10}
TOP_LEVEL = 4
# The rubric's level for a report that names the main cause. The one below is for a report that has it in
# second place, and also for one that blames only a consequence.
_NAMES_MAIN_CAUSE = 3


@dataclass(frozen=True)
class CriterionScore:
    """One criterion: the median of `votes`, with the reason of a vote that gave that level."""

    criterion: str
    level: int
    votes: tuple[int, ...]
    reason: str


@dataclass(frozen=True)
class Judgement:
    """A judge's marks for a report, and its objection to a rewrite."""

    model: str
    marks: tuple[CriterionScore, ...]
    """Empty if there was no report to grade."""
    objection: str | None = None
    """Why most votes found that a rewritten workload means something else."""

    @property
    def score(self) -> float:
        """The weighted levels, from 0 to 1."""
        return round(sum(WEIGHTS[mark.criterion] * mark.level for mark in self.marks) / TOP_LEVEL, 6)

    def finds_main_cause(self, *, is_listed: bool) -> bool:
        """Return whether the report names the main cause. `is_listed` says that the ranked causes have it."""
        level = next((mark.level for mark in self.marks if mark.criterion == "root_cause"), 0)
        return level >= _NAMES_MAIN_CAUSE - is_listed

    def __str__(self) -> str:
        levels = (f"{mark.criterion.replace('_', ' ')} {mark.level}/{TOP_LEVEL}" for mark in self.marks)
        return f"{', '.join(levels)}, by {self.model}" if self.marks else "there was no report to grade"
