"""How much an agent may do."""

import time
from dataclasses import dataclass

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.errors import DiagbenchError


@dataclass(frozen=True)
class Limits:
    """An agent's allowance. A step is one tool call, and submitting is free."""

    steps: int = 20
    seconds: float = 900.0
    telemetry: int = 120_000
    """Characters of telemetry in one prompt. Tools page through all of it."""


@dataclass(frozen=True)
class ChosenLimits:
    """The limits that the user has set. Where one is None, each case has its own."""

    steps: int | None = None
    seconds: float | None = None
    telemetry: int = Limits.telemetry


def limits_for(case: Case | None, chosen: ChosenLimits | Limits) -> Limits:
    """Return an agent's limits on `case`, or with None on any case that has none of its own."""
    own = case.outage.limits if isinstance(case, Outage) else Limits()
    steps = own.steps if chosen.steps is None else chosen.steps
    return Limits(steps, own.seconds if chosen.seconds is None else chosen.seconds, chosen.telemetry)


class OutOfBudget(Exception):
    """Raised to an agent that calls a tool's method with no steps or time left. It is still graded."""


class Budget:
    """What is left of an agent's steps and time."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._deadline = time.monotonic() + limits.seconds
        self._halt: DiagbenchError | None = None
        self._is_answered = False
        self.steps_used = 0
        self.interruption: DiagbenchError | None = None
        """The reason given to `halt`, once the agent has felt it. Such an episode is not graded."""

    @property
    def steps_left(self) -> int:
        """The tool calls that remain."""
        return max(self._limits.steps - self.steps_used, 0)

    @property
    def seconds_left(self) -> float:
        """The time that remains. Reading it during a halt marks the agent as interrupted."""
        if self._halt and not self._is_answered:
            self.interruption = self._halt
        return self.peek_seconds()

    def peek_seconds(self) -> float:
        """Return `seconds_left` without marking the agent as interrupted."""
        return 0.0 if self._halt else max(self._deadline - time.monotonic(), 0.0)

    @property
    def exhausted(self) -> str | None:
        """ "out of time" or "out of steps", or None while there is both."""
        if not self.seconds_left:
            return "out of time"
        return None if self.steps_left else "out of steps"

    def refund(self, seconds: float) -> None:
        """Give back time that the agent lost through no fault of its own."""
        self._deadline += seconds

    def mark_answered(self) -> None:
        """Note that the agent has submitted, so that a later halt doesn't interrupt it."""
        self._is_answered = True

    def halt(self, reason: DiagbenchError) -> None:
        """Take the remaining time away, for a reason that is not the agent's doing.

        An agent that has its answer already, and hands it in without needing more time, is still graded.
        """
        self._halt = reason
