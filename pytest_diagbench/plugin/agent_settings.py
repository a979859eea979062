"""The options that tune an agent and its model."""

import re
from collections.abc import Mapping, Sequence

import pytest

from pytest_diagbench.agents.kind import AgentKind
from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.model_options import ModelOptions, Setting
from pytest_diagbench.llm.models import Model
from pytest_diagbench.plugin import options


def model_options(config: pytest.Config) -> ModelOptions:
    """Return the options for the models' keys, request fields and headers."""
    return ModelOptions(
        *(options.values(config, name) for name in ("api-key-env", "request-field", "header"))
    )


def require_a_model(config: pytest.Config, models: Sequence[Model], judge: Model | None) -> None:
    """Refuse a setting that would stand for nothing, since no model of the run would get it."""
    for name in ("effort", "request-field", "header"):
        is_taken = models or (judge and name != "effort")
        if options.values(config, name) and not is_taken:
            raise UsageError(
                f"--diag-{name} is for an agent's model, and this run has none: name it with --diag-model"
            )


def options_of(kind: AgentKind, given: Sequence[Setting]) -> tuple[Setting, ...]:
    """Return the agent options that an agent gets: those that it reads, or all if it is the user's own."""
    return tuple(one for one in given if kind.accepts_model or one.name in kind.options)


def check_agent_options(agents: Mapping[str, AgentKind], given: Sequence[Setting]) -> None:
    """Refuse an agent option that no agent of the run reads, or a value that a built-in one can't use."""
    for one in given:
        if agents and not any(options_of(kind, [one]) for kind in agents.values()):
            known = "; ".join(
                f"{name} takes {', '.join(kind.options) or 'none'}" for name, kind in agents.items()
            )
            raise UsageError(f"--diag-agent-option: no agent of this run has the option {one.name} ({known})")
        for name, kind in agents.items():
            if one.name in kind.options and not re.fullmatch(kind.options[one.name], one.value):
                raise UsageError(
                    f"--diag-agent-option: {name} can't use {one.name}={one.shown}"
                    " (docs/reference/agents.md lists its options)"
                )
