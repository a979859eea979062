"""The seconds that are charged to an agent, so that neither a busy host nor a slow model decides a verdict.

Between two looks at the server, work costs its processor time and a deliberate wait costs its length. The
time in which the model thinks is free, and each step costs `STEP_SECONDS` in its place.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from pytest_diagbench.backends.protocol import OsThread
from pytest_diagbench.engines.conduct import ClientSession

STEP_SECONDS = 1.0
# A look says what goes on at that moment. If ours was held up, it says little of the time before.
_LONGEST_INTERVAL = 1.0
# A longer sleep only keeps a pipe open until somebody ends it.
_PAUSE = re.compile(r"(\d{1,3}(\.\d*)?|\.\d+)s?|[1-9]m")


def is_pause(argument: str) -> bool:
    """Return whether the program `sleep`, given this argument, is meant to be waited for."""
    return bool(_PAUSE.fullmatch(argument))


@dataclass(frozen=True)
class Snapshot:
    """What of the agent's was running at one moment."""

    at: float
    sessions: Mapping[int, ClientSession] = field(default_factory=dict)
    processor_seconds: Mapping[int, float] = field(default_factory=dict)
    """By thread, for the whole box. Empty while there is nothing to charge for."""
    programs: tuple[OsThread, ...] = ()
    """The threads of what the agent's shell has started."""
    is_driver_asleep: bool = False
    """Whether the program behind the agent's own driver was sleeping on purpose."""


@dataclass(frozen=True)
class Interval:
    """The time between two looks."""

    before: Snapshot
    after: Snapshot
    is_in_call: bool
    """Whether the agent was waiting for a tool or for its script, and so not thinking."""
    from_tool: frozenset[int] = frozenset()
    from_driver: frozenset[int] = frozenset()
    """The sessions of the tool `sql` and of the agent's own driver. Any other is a program's in the shell."""

    @property
    def of_agent(self) -> float:
        """The charge for what the agent waited for: a call, or a statement of its own driver."""
        sessions = [s for s in self.after.sessions.values() if self.is_in_call or s.id in self.from_driver]
        programs = self.after.programs if self.is_in_call else ()
        states = {session.state for session in sessions}
        work = max(
            (self._work(one) for one in (*(s.thread for s in sessions), *(p.id for p in programs))),
            default=0.0,
        )
        if "working" in states:
            return work
        if "sleeping" in states or self.after.is_driver_asleep or (programs and self._is_pausing):
            return self._seconds
        # A program that is kept from the processor is runnable, and a client between statements has moved on.
        is_busy = any(program.is_runnable for program in programs) or any(map(self._has_moved, sessions))
        return self._seconds if not is_busy and (programs or "waiting" in states) else work

    @property
    def has_work(self) -> bool:
        """Whether the agent had a call under way, or a session that was doing something."""
        sessions = self.after.sessions.values()
        has_left = self.before.sessions.keys() - self.after.sessions.keys()
        return (
            self.is_in_call
            or bool(has_left)
            or any(s.state != "idle" or self._has_moved(s) for s in sessions)
        )

    def of_session(self, number: int) -> float:
        """Return the charge to a session that kept a lock throughout."""
        session = self.after.sessions[number]
        if session.state == "working":
            return self._work(session.thread)
        is_shell_client = number not in self.from_tool | self.from_driver
        if session.state == "sleeping" or (session.state == "idle" and is_shell_client and self._is_pausing):
            return self._seconds
        return max(self.of_agent, self._work(session.thread))

    @property
    def _seconds(self) -> float:
        return min(self.after.at - self.before.at, _LONGEST_INTERVAL)

    @property
    def _is_pausing(self) -> bool:
        return any(one.program == "sleep" and is_pause(one.argument) for one in self.after.programs)

    def _work(self, thread: int) -> float:
        now = self.after.processor_seconds.get(thread, 0.0)
        return max(now - self.before.processor_seconds.get(thread, now), 0.0)

    def _has_moved(self, session: ClientSession) -> bool:
        earlier = self.before.sessions.get(session.id)
        return earlier is None or earlier.statement != session.statement
