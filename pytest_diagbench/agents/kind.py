"""What a run needs to know of an agent before it starts one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pytest_diagbench.cases.case import Case
from pytest_diagbench.episode.agent_thread import SelfTimed
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.errors import Unsupported
from pytest_diagbench.llm.models import DEFAULT_MODELS, Model, Provider

PROVIDERS = tuple(DEFAULT_MODELS)
SHARES_OUR_PROCESS = "a Python function shares the harness's process"
INSTRUCTIONS = {"instructions": r"(?s).+"}
"""The option of the agents that add the user's text to their system prompt."""


def with_instructions(system: str, brief: Brief) -> str:
    """Return a system prompt, followed by the agent's option `instructions`."""
    more = brief.options.get("instructions")
    return f"{system.rstrip()}\n\n{more}" if more else system


@dataclass(frozen=True)
class AgentKind:
    """A way to build an agent, with what it needs. Only the controls' `factory` looks at the case."""

    factory: Callable[[Case, Model | None], Agent]
    uses_model: bool = False
    accepts_model: bool = False
    """Whether it needs no model, but is run once for each that the user names."""
    providers: tuple[Provider, ...] = PROVIDERS
    trusted: bool = False
    """Whether all that it runs was written by us or by the case's author, so that it needs no sandbox."""
    require: Callable[[], None] = lambda: None
    """Raises `UsageError`, with the remedy, if something that the agent needs is not installed."""
    unconfined: Callable[[], str | None] = lambda: None
    """Returns why the agent can read the cases' answers on this host, or None if it can't."""
    options: Mapping[str, str] = field(default_factory=dict)
    """The keys of `--diag-agent-option` that a built-in agent reads, each with a pattern for its value."""

    only_diagnoses: bool = False
    """Whether its method is a search for a fault's cause, so that it has nothing to do in tuning."""

    def require_suited(self, case: Case) -> None:
        """Raise `Unsupported` if the agent can't work on the case."""
        if self.only_diagnoses and case.spec.task == "tune":
            raise Unsupported("this agent's method is to diagnose a fault, and a case of tuning has none")

    def build(self, case: Case, model: Model | None) -> Agent:
        """Return the agent for one episode. Every kind stops by itself when its time is up."""
        return SelfTimed(self.factory(case, model))


def with_model(
    build: Callable[[Model], Agent],
    providers: tuple[Provider, ...] = PROVIDERS,
    require: Callable[[], None] = lambda: None,
    options: Mapping[str, str] = {},
) -> AgentKind:
    """Return the kind of an agent that needs a model of one of `providers`."""

    def checked(case: Case, model: Model | None) -> Agent:
        assert model
        return build(model)

    return AgentKind(checked, uses_model=True, providers=providers, require=require, options=options)
