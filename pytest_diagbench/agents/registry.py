"""From the value of `--agent` to an agent."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from pytest_diagbench.agents.builtin.controls import CONTROL_OPTIONS, noop, oracle
from pytest_diagbench.agents.builtin.oneshot import oneshot
from pytest_diagbench.agents.builtin.playbook import playbook
from pytest_diagbench.agents.builtin.react import react
from pytest_diagbench.agents.coding import claude_code, codex
from pytest_diagbench.agents.coding.program import Program
from pytest_diagbench.agents.external.artifacts import artifacts
from pytest_diagbench.agents.external.command import command_kind
from pytest_diagbench.agents.external.function import function_kind, import_function
from pytest_diagbench.agents.external.output_limit import CaptureFiles
from pytest_diagbench.agents.kind import INSTRUCTIONS, SHARES_OUR_PROCESS, AgentKind, with_model
from pytest_diagbench.agents.published.dbaiops import dbaiops
from pytest_diagbench.agents.published.dbot.method import dbot
from pytest_diagbench.cases.files import suggest
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.models import Model

ENTRY_POINTS = "diagbench.agents"


def _coding_agent(program: Program) -> AgentKind:
    def build(model: Model) -> Agent:
        # It is slow to import: not for every run, nor once the episode's clock is running.
        from pytest_diagbench.agents.coding.run import run_program

        return lambda brief, tools: run_program(program, model, brief, tools)

    return with_model(build, (program.provider,), program.require, INSTRUCTIONS)


BUILT_IN: Mapping[str, AgentKind] = {
    "react": with_model(react, options=INSTRUCTIONS),
    "oneshot": with_model(oneshot, options=INSTRUCTIONS),
    "codex": _coding_agent(codex.PROGRAM),
    "claude-code": _coding_agent(claude_code.PROGRAM),
    "dbot": replace(
        with_model(dbot, options=dict.fromkeys(("rollouts", "depth", "voters"), r"[1-9][0-9]*")),
        only_diagnoses=True,
    ),
    "dbaiops": replace(with_model(dbaiops), only_diagnoses=True),
    "playbook": AgentKind(lambda case, model: playbook, trusted=True),
    "oracle": AgentKind(lambda case, model: oracle(case), trusted=True, options=CONTROL_OPTIONS),
    "noop": AgentKind(lambda case, model: noop, trusted=True, options=CONTROL_OPTIONS),
}


@dataclass(frozen=True)
class Registration:
    """A name that a hook or an entry point gives to a user's agent."""

    name: str
    agent: object
    """A function, or `module:callable`, which is imported only if the name is asked for."""
    source: str


def installed_agents() -> Iterator[Registration]:
    """Yield the agents that installed packages register as entry points."""

    def describe(point: EntryPoint) -> str:
        return f"an entry point of {point.dist.name}" if point.dist else "an entry point"

    for point in entry_points(group=ENTRY_POINTS):
        yield Registration(point.name, "".join(point.value.partition("[")[0].split()), describe(point))


def by_name(registrations: Iterable[Registration]) -> dict[str, Registration]:
    """Index registrations by name. A name in a result must stand for one agent, so none may repeat."""
    found: dict[str, Registration] = {}
    for one in registrations:
        if not isinstance(one.name, str) or ":" in one.name or one.name.split() != [one.name]:
            raise UsageError(f"{one.source} names an agent {one.name!r}; use one word, with no colon")
        if one.name in BUILT_IN:
            raise UsageError(f"{one.source} registers {one.name}, which is a built-in agent; rename it")
        if (first := found.setdefault(one.name, one)).agent != one.agent:
            raise UsageError(
                f"{first.source} and {one.source} both register the agent {one.name}; rename one"
            )
    return found


def find_agent(
    name: str, here: Path, registered: Mapping[str, Registration] = {}, capture_files: CaptureFiles = tuple
) -> AgentKind:
    """Return the agent that a value of `--agent` names. Relative paths and imports in it start from `here`.

    A Python agent's output is held to its limit in `capture_files` too.
    """
    if name in BUILT_IN:
        return BUILT_IN[name]
    if name in registered:
        return _python(
            registered[name].agent, here, f"--agent={name} (from {registered[name].source})", capture_files
        )
    if name.startswith("artifacts:"):
        folder = here / Path(name.removeprefix("artifacts:")).expanduser()
        if not folder.is_dir():
            raise UsageError(f"--agent={name}: there is no folder {folder}")
        return AgentKind(
            lambda case, model: artifacts(folder / case.name),
            unconfined=lambda: "its files were made outside the run",
        )
    if name.startswith("cmd:"):
        return command_kind(name.removeprefix("cmd:"), here)
    if ":" in name:
        return _python(name, here, f"--agent={name}", capture_files)
    known = [*BUILT_IN, *registered]
    raise UsageError(
        f"--agent: unknown agent {name}{suggest(name, known)}; "
        f"choose {', '.join(known)}, module:callable, cmd:COMMAND or artifacts:DIR"
    )


def _python(agent: object, here: Path, origin: str, capture_files: CaptureFiles) -> AgentKind:
    function = import_function(agent, here, origin) if isinstance(agent, str) else agent
    kind = function_kind(function, origin, capture_files)
    return replace(kind, unconfined=lambda: SHARES_OUR_PROCESS)
