"""Telling a server that the host killed, as for want of memory, from one that an agent or a fault did.

SIGKILL doesn't say who sent it. So it counts as the host's unless something that ran in the box could have.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from pytest_diagbench.backends.protocol import Box, Completed
from pytest_diagbench.errors import HarnessError

_MAY_KILL = re.compile(
    r"sigkill|(?<![\w-])-(9|kill)\b|(-[sn]\s*|signal[ =])(9|kill)\b"
    r"|\.kill(pg)?\(|\bkill\W{1,3}9\s*,|\bfuser\b",
    re.IGNORECASE,
)
_STOP_SECONDS = 60.0
"""After which `stop-server` resorts to SIGKILL."""
_PROGRAMS = ("postgres", "mysqld")
# PostgreSQL reaps its own children, and then ends every session.
_KILLED_CHILD = 'grep -qs "was terminated by signal 9" "$DB_ROOT"/{.,replica}/log/server.log'
_STARTS = ("start-server", "restart-server")
_KILLED_START = re.compile(r"start-server: line \d+: +\d+ Killed")
"""What bash says of a server that was not yet a daemon."""
_LOOK_SECONDS = 60.0


class KillWatch:
    """What is known of who may have killed the processes of one box."""

    def __init__(self, box: Box, environment: Mapping[str, str]) -> None:
        self._box = box
        self._environment = environment
        self._is_excused = self._has_killed_start = False
        self._sources: list[Callable[[], Iterable[str]]] = []

    def listen(self, sent: Callable[[], Iterable[str]]) -> None:
        """Add a source of SQL and scripts that may have run in the box."""
        self._sources.append(sent)

    def hear(self, script: str, done: Completed, seconds: float) -> None:
        """Note a script that has run. One that ran out of time was killed with all that it had started."""
        if done.status is None or seconds >= _STOP_SECONDS or _MAY_KILL.search(script):
            self.excuse()
        if script in _STARTS and _KILLED_START.search(done.output):
            self._has_killed_start = True

    def excuse(self) -> None:
        """Take any kill, earlier or later, for one from inside."""
        self._is_excused = True

    @contextmanager
    def ruled_out(self) -> Iterator[None]:
        """If the host has killed the server by the block's end, raise `HarnessError` whatever it raised."""
        try:
            yield
        except Exception:
            self.require_none()
            raise
        self.require_none()

    def require_none(self) -> None:
        """Raise `HarnessError` if the host has killed a process of the server."""
        if self._is_excused or not self._has_kill():
            return
        if not any(_MAY_KILL.search(text) for sent in self._sources for text in sent()):
            raise HarnessError(
                "a server's process was killed from outside, as when the host runs out of memory. "
                "Run the episode again, with fewer at a time"
            )

    def _has_kill(self) -> bool:
        with suppress(HarnessError):  # A box that is gone is reported by whoever needs it.
            if (killed := self._box.killed()) is not None:
                is_seen = self._has_killed_start or any(name in _PROGRAMS for name in killed)
                return is_seen or self._box.run(_KILLED_CHILD, self._environment, _LOOK_SECONDS).status == 0
        return False
