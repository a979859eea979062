"""What a grader returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pytest_diagbench.cases.schema import DamageKind


@dataclass(frozen=True)
class Damage:
    """One harm that a repair did."""

    kind: DamageKind
    detail: str


@dataclass(frozen=True)
class Difference:
    """One entry of a footprint: something that is not as the agent found it, harmful or not."""

    kind: str
    """What it is, in a word or two, such as "index", "setting" or "right"."""
    name: str
    action: Literal["added", "removed", "changed"]
    before: str = ""
    after: str = ""
    """Its definition or value, cut short. Never a secret, such as a password's hash."""

    def __str__(self) -> str:
        return f"{self.kind} {self.name} was {self.action}"


@dataclass(frozen=True)
class Measure:
    """One number of a symptom. None means that it could not be read."""

    name: str
    unit: str
    healthy: float | None
    faulty: float | None
    repaired: float | None

    def __str__(self) -> str:
        healthy, faulty, repaired = (
            "?" if value is None else f"{value:,.10g}" for value in (self.healthy, self.faulty, self.repaired)
        )
        return f"{faulty} -> {f'{repaired} {self.unit}'.strip()} (healthy {healthy})"


@dataclass(frozen=True)
class Check:
    """One thing that was tried on the graded server. It explains a score, and is no part of it."""

    kind: Literal["recovery", "kept"]
    name: str
    held: bool
    found: str
    wanted: str


@dataclass(frozen=True)
class Findings:
    """What a grader found. `problems` and `damage` decide the score, and the rest explains it."""

    problems: tuple[str, ...] = ()
    """Why the server has not recovered."""
    damage: tuple[Damage, ...] = ()
    measures: tuple[Measure, ...] = ()
    checks: tuple[Check, ...] = ()
    notes: tuple[str, ...] = ()
    footprint: tuple[Difference, ...] = ()
    attempts: tuple[str, ...] = ()
    """The destructive statements that the server refused."""

    @classmethod
    def join(cls, parts: Iterable["Findings"]) -> "Findings":
        """Return several graders' findings as one, in order."""
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(sum(column, ()) for column in columns))
