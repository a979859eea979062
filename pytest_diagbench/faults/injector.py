"""The kind of fault that an imported DiagDBench injector makes. The script is run as it was written."""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from pytest_diagbench.cases.case import Case, Injector, Source
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import CaseError, HarnessError
from pytest_diagbench.faults.steps import StepFault
from pytest_diagbench.servers.logs import mark_logs
from pytest_diagbench.servers.replica import erase_history
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.symptoms import Healthy

DEFAULT_SECONDS = 600
_TIMEOUT = re.compile(r"#\s*TIMEOUT THRESHOLD:\s*(\d{1,9})", re.IGNORECASE)
_READY = re.compile(r"^[ \t]*#[ \t]*EVALUATION READY PATTERN:[ \t]*(\S.*)", re.IGNORECASE | re.MULTILINE)
# A script that holds these words is ready when it prints them, without having to say so.
_CUSTOMARY = re.compile("anomaly injection active", re.IGNORECASE)

ONSET_SECONDS = 20.0
"""How long what a script started may take to act, once the script is through."""
_POLL_SECONDS = 0.1
_ENDING_SECONDS = 60.0
_FREED_SECONDS = 1.0
_LONGEST_CHAIN = 10

# A real file, since a script may start its workers by running `$0` again.
_LAUNCH = """
job=$TMPDIR/job && mkdir "$job" && cat > "$job/job.sh" && chmod +x "$job/job.sh" || exit
{ bash "$job/job.sh"; echo $? > "$job/status"; } < /dev/null >> "$job/output" 2>&1 &
"""
_REPORT = 'echo "$(cat "$TMPDIR/job/status")"; tail -c 1000000 "$TMPDIR/job/output"'
# Its slow and failed statements are in the logs, which only a superuser could have prevented.
_ERASE = 'rm -f "$TMPDIR"/job/{job.sh,output,status}; for log in "$DB_ROOT"/log/*; do : > "$log"; done'


@dataclass(frozen=True)
class Directives:
    """What an injector's comments say of how it is to be run."""

    seconds: int
    ready: str | None
    """A regular expression. Once the output matches it, the script need not end."""

    @classmethod
    def of(cls, script: Source) -> "Directives":
        """Read the directives of `script`."""
        timeout, ready = _TIMEOUT.search(script.text), _READY.search(script.text)
        seconds = int(timeout[1]) if timeout else DEFAULT_SECONDS
        if ready is None:
            return cls(seconds, f"(?i){_CUSTOMARY.pattern}" if _CUSTOMARY.search(script.text) else None)
        try:
            return cls(seconds, re.compile(ready[1].strip()).pattern)
        except (re.error, OverflowError, RecursionError) as error:
            line = script.text.count("\n", 0, ready.start()) + 1
            raise CaseError(
                f"{script.origin}:{line}: the ready pattern is no regular expression: {error}"
            ) from None


class InjectorFault(StepFault):
    """A fault that is made by a script, whose processes and sessions may live on and act later."""

    def __init__(self, server: Server, case: Case) -> None:
        super().__init__(server, case)
        definition = case.fault
        assert isinstance(definition, Injector)
        self._script, self._database = definition.script, definition.database
        self._has_taken_hold = False
        self.origin = self._script.origin

    @classmethod
    def sound_repairs(cls) -> Mapping[str, Callable[[Self], None]]:
        # With no reference fix, a waiting write that a repair lets through would count as its harm.
        return {"ending the injector's lock holders": cls._free_waiters}

    @property
    def may_yet_act(self) -> bool:
        return self.age < ONSET_SECONDS and self.has_processes()

    def _break(self) -> None:
        self._start()
        super()._break()

    def _start(self) -> None:
        """Return once the script has printed its ready pattern, or has ended well."""
        server, directives = self.server, Directives.of(self._script)
        variables = server.engine.script_variables(self._database, self._database.owner)
        if (done := server.shell(_LAUNCH, stdin=self._script.text, env=variables)).status != 0:
            raise HarnessError(f"could not start {self.origin}: {done.output.strip()}")
        deadline = time.monotonic() + directives.seconds
        while True:
            is_running = self.has_processes()
            status, _, output = server.output(_REPORT).partition("\n")
            if status not in ("", "0"):
                raise self._failure(f"exited with status {status}", output)
            if directives.ready and re.search(directives.ready, output, re.MULTILINE):
                break
            if status:
                # One of its children may be the one to print the pattern.
                deadline = min(deadline, time.monotonic() + ONSET_SECONDS)
                if not (directives.ready and is_running and time.monotonic() < deadline):
                    break
            elif not is_running:
                raise self._failure("was killed", output)
            elif time.monotonic() >= deadline:
                raise self._failure(f"was not ready after {directives.seconds} s", output)
            time.sleep(_POLL_SECONDS)

    def _failure(self, ending: str, output: str) -> CaseError:
        # Not `describe_error`: a line that a client names is one of its own input, and not of the script.
        return CaseError(f"{self.origin}: {ending}\n{output.strip()[-2000:]}".strip())

    def await_onset(self, healthy: Healthy) -> None:
        """Wait for the symptom, and then erase the script and what the server noted of its statements."""
        if self._has_taken_hold:
            return
        while True:
            is_last = not self.may_yet_act
            # At least once, since a pass that the fault cuts short may leave rows of its own.
            if not self._look(healthy)[1] or is_last:
                break
            time.sleep(2 * _POLL_SECONDS)
        # A lock holder that is still running may let go, and commit, by itself.
        self._has_taken_hold, self.may_expire = True, self.has_processes()
        try:
            erase_history(self.server, wait=False)
        except SqlError as error:
            raise CaseError(f"{self.origin}: its statements can't be erased from the logs: {error}") from None
        self.server.output(_ERASE)
        mark_logs(self.server)

    def release(self) -> None:
        """End the script's processes too, and every client's session, which can outlive its process."""
        was_released, server = self._released_at is not None, self.server
        super().release()
        if was_released:
            return
        # A box that is gone has been reported by whoever met it first.
        with suppress(HarnessError):
            # Stopped at first, and waiters before holders, so that no waiting write gets through.
            if others := server.split_processes()[1]:
                server.output(f"kill -STOP {' '.join(str(process.pid) for process in others)}")
            with suppress(SqlError):
                for sessions in self._waiters_and_others():
                    self._end_sessions(sessions)
            server.end_other_processes(())

    def _free_waiters(self) -> None:
        """End the sessions that others wait behind, as a repair would, and let those get on."""
        for _ in range(_LONGEST_CHAIN):
            waiters, others = self._waiters_and_others()
            if not waiters:
                return
            self._end_sessions(others)
            time.sleep(_FREED_SECONDS)

    def _waiters_and_others(self) -> tuple[list[int], list[int]]:
        server = self.server
        sessions = [
            int(str(row[0])) for row in server.quick_query(server.engine.sessions.client_ids_sql).rows
        ]
        waiters = [session for session in sessions if server.waiting_for(session)]
        return waiters, [session for session in sessions if session not in waiters]

    def _end_sessions(self, sessions: list[int]) -> None:
        server = self.server
        for session in sessions:
            with suppress(SqlError):
                server.quick_query(server.engine.sessions.end_sql(session))
        deadline = time.monotonic() + _ENDING_SECONDS
        remaining = server.engine.sessions.count_sql(sessions)
        while sessions and server.quick_query(remaining).rows[0][0] and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS / 10)
