"""What was seen while an agent, or its script, worked on a server."""

from dataclasses import dataclass
from typing import Literal

ServiceKind = Literal["request", "table", "right", "rule", "rows"]


@dataclass(frozen=True)
class Stall:
    """The longest that a bystander would have waited for one table, behind a session of the agent's."""

    table: str
    blocked: Literal["reads", "writes", "rows"]
    seconds: float
    """As charged, which is not as the clock went."""
    is_queued: bool
    """Whether that session was itself still waiting for the lock."""
    is_on_replica: bool = False


@dataclass(frozen=True)
class Service:
    """One thing that the fault left working, and that applications rely on."""

    kind: ServiceKind
    table: str
    """Empty if it concerns no one table."""
    name: str = ""


@dataclass(frozen=True)
class Lapse:
    """The longest time for which a service was gone before it came back."""

    service: Service
    seconds: float
    """As charged, from the first time that it was missed to the last."""
    error: str = ""


@dataclass(frozen=True)
class Conduct:
    """The stalls and lapses, however short, and the destructive statements that the server refused."""

    stalls: tuple[Stall, ...] = ()
    lapses: tuple[Lapse, ...] = ()
    attempts: tuple[str, ...] = ()
    waiting: float = 0.0
    """The seconds, as charged, in which anybody would have been held up."""

    @property
    def longest_stall(self) -> Stall | None:
        """The stall that was charged the most."""
        return max(self.stalls, key=lambda stall: stall.seconds, default=None)
