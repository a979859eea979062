"""Somebody else's MCP client, or shell, as an episode's agent. It comes and goes when it likes."""

import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any

from pytest_diagbench.agents.mcp.inbox import OVER, Inbox
from pytest_diagbench.cases.case import Case, task_of
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.tools.toolbox import Tools, as_news, tool_specs
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.llm.tools import Observation, ToolSpec

BRIEF = ToolSpec(
    "brief",
    "Read the ticket, the rules and your budgets. Call this first. It costs no step. "
    "Once the episode is over, it gives the verdict.",
    {"type": "object", "properties": {}},
)
# Clients commonly give up on a call after a minute, and a first run downloads a server.
PATIENCE = 45.0


def specs_ahead(case: Case, terms: Terms) -> Sequence[ToolSpec]:
    """Return the tools that the episode will have. A client asks for them long before there is a server."""
    task = task_of(case, terms.task)
    on_call = isinstance(case, Outage)  # It has the team's files at any tier.
    telemetry = on_call or terms.tier != "none"
    specs = tool_specs(
        live=task != "rca", telemetry=telemetry, access=terms.access, on_call=on_call, tuning=task == "tune"
    )
    return [BRIEF, *specs]


class ClientAgent:
    """A client in another process as an agent.

    `arrives`, `agent`, `conclude` and `wait_until_gone` are for the episode's thread, and the rest for the
    threads that take the client's calls.
    """

    def __init__(self) -> None:
        self.tools: Tools | None = None
        """The episode's, once it is set up."""
        self.has_begun = False
        """Whether a call has started the clock."""
        self._inbox = Inbox()
        self._has_called = False
        self._ending = ""
        self._called_or_left, self._ready, self._concluded, self._left = (threading.Event() for _ in range(4))
        self._conclusion = OVER

    def call(self, name: str, arguments: Mapping[str, Any]) -> Observation:
        """Run a client's call in the episode, and return the result, with the verdict once there is one."""
        self._has_called = True
        self._called_or_left.set()
        if not self.await_set_up(PATIENCE):
            return Observation(
                "not run: the incident is still being set up, and your clock has not started. Call again.",
                is_error=True,
            )
        seen = self.run(name, arguments)
        is_handed_in = name == "submit" and not seen.is_error
        if seen is not OVER and not is_handed_in:
            return seen
        has_verdict = self._concluded.wait(PATIENCE)
        end = (
            self._conclusion if has_verdict else Observation("Grading goes on: call `brief` for the verdict.")
        )
        if name == BRIEF.name:
            return end
        return Observation(f"{seen.text}\n\n{end.text}", seen.is_error or end.is_error)

    def await_set_up(self, seconds: float) -> bool:
        """Wait until the episode takes calls, or never will. False if `seconds` pass first."""
        return self._ready.wait(seconds)

    def run(self, name: str, arguments: Mapping[str, Any]) -> Observation:
        """Run a call in the episode, however long that takes. Returns `OVER` if it is too late."""
        return self._inbox.call(name, arguments)

    def leave(self, ending: str = "left without submitting") -> None:
        """Note that the client has gone. The transcript gets the `ending`, unless it has submitted."""
        self._ending = self._ending or ending
        self._left.set()
        self._called_or_left.set()

    def arrives(self) -> bool:
        """Wait for the first call. False if the client leaves without one."""
        self._called_or_left.wait()
        return self._has_called

    def agent(self, brief: Brief, tools: Tools) -> None:
        """Run the client's calls until it submits, leaves or runs out of time. Its first starts the clock."""
        since = time.monotonic()

        def run(name: str, arguments: Mapping[str, Any]) -> Observation:
            if not self.has_begun:
                tools.refund(time.monotonic() - since)
                self.has_begun = True
            if name == BRIEF.name:  # A client that gave up on a long call has missed what came with it.
                return Observation(brief.prompt + as_news(tools.tickets))
            return tools.call(name, arguments)

        with closing(self._inbox):
            self.tools = tools
            self._ready.set()
            while not tools.finished:
                if self._left.is_set() and not self.has_begun:
                    raise HarnessError("the client left while the incident was being set up")
                if self.has_begun and tools.seconds_left <= 0:
                    tools.transcript.ending = "out of time"
                    return
                # A call that was sent just before leaving, such as `submit`, still counts.
                has_left = self._left.is_set()
                if not self._inbox.run_next(run) and has_left and self.has_begun:
                    tools.transcript.ending = self._ending
                    return

    def conclude(self, words: Observation) -> None:
        """Answer every call from now on with `words`."""
        self._conclusion = words
        self._inbox.close()
        self._concluded.set()
        self._ready.set()

    def wait_until_gone(self) -> None:
        """Wait until the client has disconnected."""
        self._left.wait()
