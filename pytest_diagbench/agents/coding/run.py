"""One episode of a coding agent: its CLI between our relay and our MCP server, until one side ends it."""

import os
import re
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pytest_diagbench.agents.coding.program import SERVER, LaunchSettings, Program
from pytest_diagbench.agents.external.output_limit import FLOOD
from pytest_diagbench.agents.external.subprocess_runner import AgentProcess, start_agent_process
from pytest_diagbench.agents.kind import with_instructions
from pytest_diagbench.agents.mcp.inbox import Inbox
from pytest_diagbench.agents.mcp.server import mcp_server, serve_http
from pytest_diagbench.agents.relay.server import relay
from pytest_diagbench.agents.relay.turns import Turns
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.events import CrashEvent, SystemEvent
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import DiagbenchError, HarnessError, ProviderError
from pytest_diagbench.llm.failures import address
from pytest_diagbench.llm.loop import Ending
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.prompts import render

START_UP_SECONDS = 180.0


def run_program(program: Program, model: Model, brief: Brief, tools: Tools) -> None:
    """Run a CLI on the brief until it submits, exits or uses up a budget."""
    began = time.monotonic()
    inbox = Inbox()
    with ExitStack() as stack:
        try:
            instructions = with_instructions(render(__package__, "coding_agent.md", server=SERVER), brief)
            release = f"{program.distribution} {version(program.distribution)}"
            tools.transcript.add(SystemEvent(instructions, program=release))
            turns = Turns(model, tools, began, partial(_check_request, program, tools))
            stack.enter_context(closing(turns))
            provider = stack.enter_context(relay(turns.answer))
            server = stack.enter_context(serve_http(mcp_server(tools.specs, inbox.call)))
            stack.enter_context(closing(inbox))
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="diagbench-agent-")))
            env = _make_folders(scratch)
            launch = program.prepare(
                LaunchSettings(
                    model.name,
                    model.anthropic_max_tokens,
                    instructions,
                    provider,
                    server,
                    scratch / "home",
                    env,
                    model.effort,
                    model.cloud is not None,
                )
            )
            child = stack.enter_context(
                start_agent_process(launch.command, launch.env, brief.prompt, scratch / "work", scratch)
            )
        except DiagbenchError:
            raise
        except Exception as error:  # Anything else would be graded, as a crash of the agent's.
            raise HarnessError(f"{program.name} could not be started: {error!r}") from error
        while not (ending := _ending(program, model, child, turns, tools, began)):
            inbox.run_next(tools.call)
    if isinstance(ending, DiagbenchError):
        raise ending
    tools.transcript.ending = None if ending is Ending.FINISHED else str(ending)


def _make_folders(scratch: Path) -> dict[str, str]:
    """Make the CLI's folders, and return its environment."""
    for name in ("home", "work", "tmp"):
        (scratch / name).mkdir()
    return {
        "HOME": str(scratch / "home"),
        "TMPDIR": str(scratch / "tmp"),
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "GIT_CEILING_DIRECTORIES": str(scratch),
        # Some builds of Python don't start without it.
        **{name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
    }


def _check_request(program: Program, tools: Tools, request: Mapping[str, Any], is_first: bool) -> None:
    """Raise HarnessError, before any money is spent, unless a request offers exactly our tools.

    A later release may bring a tool that our settings don't switch off.
    """
    offered, ours = set(program.offered(request)), {f"mcp__{SERVER}__{spec.name}" for spec in tools.specs}
    # A later request may be for a summary of the history, and offer nothing.
    if is_first and not ours <= offered:
        raise HarnessError(f"{program.name} did not reach our MCP server: its model is not offered our tools")
    if breakdown := program.breakdown(request):
        raise HarnessError(
            f"{program.name} can't run its model's tool calls: reinstall {program.distribution}, "
            f"or lift what keeps its programs from running ({breakdown[:400]})"
        )
    if strangers := sorted(offered - ours - set(program.harmless)):
        raise HarnessError(
            f"{program.name} offers its model tools that are not ours ({', '.join(strangers)}): "
            f"install the release of {program.distribution} that docs/guides/coding-agents.md names"
        )


def _ending(
    program: Program, model: Model, child: AgentProcess, turns: Turns, tools: Tools, began: float
) -> str | DiagbenchError | None:
    """Return why the work is over, or None while it goes on."""
    if tools.finished:
        return Ending.FINISHED
    # Read first: a CLI exits soon after the relay has turned it away, and that is no crash.
    status = child.status
    if turns.outcome:
        return turns.outcome
    # In this order, or a halt that comes with a submission could be felt before that is seen.
    is_late = not tools.budget.peek_seconds() and not turns.is_delivering and tools.seconds_left <= 0
    if tools.budget.interruption:
        return Ending.OUT_OF_TIME
    if not turns.has_started:
        if status is None and child.written <= FLOOD and time.monotonic() - began < START_UP_SECONDS:
            return None
        how = "never asked its model" if status is None else f"exited with status {status}"
        return HarnessError(f"{program.name} failed to start: it {how} ({_last_words(child)})")
    if child.written > FLOOD:
        return "flooded its output"
    if turns.is_asking:
        return None
    if status is not None:
        return turns.outcome or turns.setback or _after_exit(program, model, child, tools)
    # The clock is read again, since an outage's time may just have been refunded.
    if is_late and tools.seconds_left <= 0:
        return turns.outcome or turns.setback or Ending.OUT_OF_TIME
    return None


def _after_exit(program: Program, model: Model, child: AgentProcess, tools: Tools) -> str | ProviderError:
    if not child.status:
        return "ended without submitting"
    tools.transcript.add(CrashEvent(output=child.tail))
    if re.search(program.unreadable, child.tail):
        return ProviderError(f"{address(model)}: {program.name} can't use its reply ({_last_words(child)})")
    return f"crashed: exit status {child.status} ({_last_words(child)})"


def _last_words(child: AgentProcess) -> str:
    return " ".join(child.tail.split())[-400:] or "no output"
