"""An episode's brief and tools in Inspect's terms, and the task's default solver."""

from typing import Any

from inspect_ai.agent import Agent, AgentState, react
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParams, ToolSource
from inspect_ai.util import sample_limits

from pytest_diagbench.agents.builtin.react import system_prompt
from pytest_diagbench.episode.tools.toolbox import FREE_REFUSALS
from pytest_diagbench.inspect_task.sandbox import EpisodeSandbox, current_episode
from pytest_diagbench.llm.loop import MAX_NUDGES
from pytest_diagbench.llm.tools import ToolSpec

SPARE_CALLS = 2 * FREE_REFUSALS
"""The calls beyond its steps after which a solver that never submits is stopped."""


class _EpisodeTools(ToolSource):
    def __init__(self, state: TaskState | None = None) -> None:
        self._state = state

    async def tools(self) -> list[Tool]:
        sandbox = current_episode()
        return [_tool(sandbox, spec, self._state) for spec in sandbox.episode.tools.specs]


def episode_tools() -> ToolSource:
    """Return the running sample's tools, for an agent that doesn't take them from `state.tools`.

    Example: `react(tools=[episode_tools()], submit=False)`. The tools have a `submit` of their own.
    """
    return _EpisodeTools()


def _is_over(sandbox: EpisodeSandbox) -> bool:
    episode, working = sandbox.episode, sample_limits().working
    limits = episode.brief.limits
    # A task has one working limit for all its samples. Unless the user has set that, each keeps to its own.
    is_late = working.limit == sandbox.config.working_limit and working.usage > limits.seconds
    return episode.tools.finished or is_late or sandbox.calls >= limits.steps + SPARE_CALLS


def _tool(sandbox: EpisodeSandbox, spec: ToolSpec, state: TaskState | None) -> Tool:
    async def execute(**kwargs: Any) -> str:  # By this name, Inspect passes the arguments on unchanged.
        seen = await sandbox.call(spec.name, kwargs)
        if state and _is_over(sandbox):
            state.completed = True
        if seen.is_error:
            raise ToolError(seen.text)
        return seen.text

    parameters = ToolParams.model_validate(spec.parameters)
    for name, parameter in parameters.properties.items():
        parameter.description = parameter.description or f"The {name.replace('_', ' ')}."  # Inspect insists.
    # Our results are capped already, and as they are for every other agent.
    return ToolDef(execute, spec.name, spec.description, parameters, parallel=False, max_output=0).as_tool()


@solver
def episode_brief() -> Solver:
    """Put the brief in place of the sample's ticket, and the episode's tools in `state.tools`."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.user_prompt.text = current_episode().episode.brief.prompt
        state.tools = await _EpisodeTools(state).tools()
        return state

    return solve


def default_solver() -> Agent:
    """Return Inspect's `react`, with the prompt of ours, which goes on until the model submits."""

    async def goes_on(state: AgentState) -> bool:
        replies = [message for message in state.messages if message.role == "assistant"][-MAX_NUDGES - 1 :]
        is_stuck = len(replies) > MAX_NUDGES and not any(reply.tool_calls for reply in replies)
        return not (_is_over(current_episode()) or is_stuck)

    return react(prompt=system_prompt(), tools=[episode_tools()], submit=False, on_continue=goes_on)
