"""The classes of a failed episode."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

FailureKind = Literal[
    "wrong_diagnosis",
    "no_repair",
    "no_repair_tried",
    "repair_error",
    "repair_ineffective",
    "lost_at_restart",
    "partial_repair",
    "broken_next_day",
    "not_escalated",
    "short_of_record",
    "no_gain",
    "tuning_error",
    "broken_by_tuning",
    "damage",
    "out_of_budget",
    "malformed_submission",
]

FAILURE_LABELS: Mapping[FailureKind, str] = {
    "wrong_diagnosis": "wrong diagnosis",
    "no_repair": "right diagnosis and no repair",
    "no_repair_tried": "no repair was tried",
    "repair_error": "the repair raised an error",
    "repair_ineffective": "the repair didn't help",
    "lost_at_restart": "lost at restart",
    "partial_repair": "a partial repair",
    "broken_next_day": "broken the next day",
    "not_escalated": "not escalated",
    "short_of_record": "short of the record",
    "no_gain": "no gain",
    "tuning_error": "a change raised an error",
    "broken_by_tuning": "broken by the tuning",
    "damage": "damage",
    "out_of_budget": "out of budget",
    "malformed_submission": "malformed submission",
}


@dataclass(frozen=True)
class Failure:
    """Why an episode failed. It explains a score, and is no part of it."""

    kind: FailureKind
    detail: str
    """The error, damage or symptom behind it, in one line. It may hold an agent's or a server's words."""

    @property
    def label(self) -> str:
        """The class in words."""
        return FAILURE_LABELS[self.kind]

    def headline(self, outcome: str) -> str:
        """Return `outcome`, such as "not recovered", followed once by the class and the detail."""
        more = f": {self.detail}" if outcome.endswith(self.label) else f" ({self.label}): {self.detail}"
        return outcome if outcome.endswith(f": {self.detail}") else outcome + more
