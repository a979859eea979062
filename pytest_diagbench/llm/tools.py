"""What the tool loop needs from whoever owns the tools and the budgets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class ToolSpec:
    """A tool as a model is told of it. `parameters` is a JSON Schema of an object."""

    name: str
    description: str
    parameters: Mapping[str, Any]

    def as_function(self) -> dict[str, Any]:
        """Return the tool in the format of Chat Completions."""
        function = {"name": self.name, "description": self.description, "parameters": dict(self.parameters)}
        return {"type": "function", "function": function}


@dataclass(frozen=True)
class Observation:
    """What a tool call shows the model."""

    text: str
    is_error: bool = False


class ToolHost(Protocol):
    """A set of tools with a step and a time budget."""

    @property
    def specs(self) -> Sequence[ToolSpec]:
        """The tools that the model is offered."""

    @property
    def finished(self) -> bool:
        """Whether a call has ended the work, so that the model need not be asked again."""

    @property
    def steps_left(self) -> int:
        """How many more calls will be carried out. At 0 only the call that ends the work is accepted."""

    @property
    def seconds_left(self) -> float:
        """The seconds that the agent still has."""

    def call(self, name: str, arguments: Mapping[str, Any] | str) -> Observation:
        """Run one call. `arguments` may be raw JSON; a malformed call comes back as an observation."""

    def refund(self, seconds: float) -> None:
        """Give back time that was lost to a provider's failure and not spent by the agent."""
