"""The environment as a `gymnasium.Env`, for its wrappers and vectors. Only this module needs Gymnasium."""

from typing import Any

import gymnasium

from pytest_diagbench.training.environment import Environment, Start
from pytest_diagbench.training.rollout import StepResult


class AnyText(gymnasium.Space[str]):
    """The space of all strings. Gymnasium's own `Text` needs a fixed alphabet and length."""

    def contains(self, x: Any) -> bool:
        """Return whether `x` is a string."""
        return isinstance(x, str)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        """Return the empty string, since a random one would be no more of a tool call."""
        return ""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)


class GymEnvironment(gymnasium.Env[str, Any]):
    """An `Environment` for Gymnasium. It takes the same arguments, and an action is a tool call as JSON."""

    def __init__(self, *cases: Any, **terms: Any) -> None:
        self.environment = Environment(*cases, **terms)
        self.observation_space = AnyText()
        self.action_space = AnyText()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        """Start an episode. `options` may name its `case`."""
        super().reset(seed=seed)
        return self.environment.reset(seed=seed, options=options)

    def step(self, action: Any) -> StepResult:
        """Run one tool call."""
        return self.environment.step(action)

    def close(self) -> None:
        """End the episode and discard its server."""
        self.environment.close()
