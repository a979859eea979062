"""Running a DiagDBench injector as it was written, and ending what it leaves behind."""

import re
import time
from contextlib import suppress

from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.injector import Directives
from pytest_diagbench.cases.schema import Database
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.script_variables import script_variables
from pytest_diagbench.errors import CaseError, HarnessError
from pytest_diagbench.servers.replica import forget_statements
from pytest_diagbench.servers.server import Server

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


class Injection:
    def __init__(self, server: Server, script: Source, database: Database) -> None:
        self._server = server
        self._script = script
        self._database = database
        self._ready_at = time.monotonic()
        self._ended_at: float | None = None
        self.origin = script.origin
        self.has_settled = False
        self.lingered = False
        """Whether it still had processes when the fault had taken hold."""

    @property
    def age(self) -> float:
        """For how many seconds the fault has stood, or stood until it was ended."""
        return (self._ended_at or time.monotonic()) - self._ready_at

    @property
    def may_yet_act(self) -> bool:
        return self.age < ONSET_SECONDS and self.has_processes()

    def start(self) -> None:
        """Return once the script has printed its ready pattern, or has ended well."""
        server, directives = self._server, Directives.of(self._script)
        variables = script_variables(server.engine, self._database, self._database.owner)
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
        self._ready_at = time.monotonic()

    def _failure(self, ending: str, output: str) -> CaseError:
        # Not `locate_error`: a line that a client names is one of its own input, and not of the script.
        return CaseError(f"{self.origin}: {ending}\n{output.strip()[-2000:]}".strip())

    def settle(self) -> None:
        """The fault has taken hold, so erase the script and what the server noted of its statements."""
        self.has_settled, self.lingered = True, self.has_processes()
        try:
            forget_statements(self._server, wait=False)
        except SqlError as error:
            raise CaseError(f"{self.origin}: its statements can't be erased from the logs: {error}") from None
        self._server.output(_ERASE)

    def end(self) -> None:
        """End its processes and every client's session, which can outlive its process."""
        if self._ended_at is not None:
            return
        self._ended_at, server = time.monotonic(), self._server
        # A box that is gone has been reported by whoever met it first.
        with suppress(HarnessError):
            # Stopped at first, and waiters before holders, so that no waiting write gets through.
            if others := server.split_processes()[1]:
                server.output(f"kill -STOP {' '.join(str(process.pid) for process in others)}")
            with suppress(SqlError):
                for sessions in self._waiters_and_others():
                    self._end_sessions(sessions)
            server.end_other_processes(())

    def free_waiters(self) -> None:
        """End the sessions that others wait behind, as a repair would, and let those get on."""
        for _ in range(_LONGEST_CHAIN):
            waiters, others = self._waiters_and_others()
            if not waiters:
                return
            self._end_sessions(others)
            time.sleep(_FREED_SECONDS)

    def _waiters_and_others(self) -> tuple[list[int], list[int]]:
        server = self._server
        sessions = [
            int(str(row[0])) for row in server.quick_query(server.engine.sessions.client_ids_sql).rows
        ]
        waiters = [session for session in sessions if server.waiting_for(session)]
        return waiters, [session for session in sessions if session not in waiters]

    def _end_sessions(self, sessions: list[int]) -> None:
        server = self._server
        for session in sessions:
            with suppress(SqlError):
                server.quick_query(server.engine.sessions.end_sql(session))
        deadline = time.monotonic() + _ENDING_SECONDS
        remaining = server.engine.sessions.count_sql(sessions)
        while sessions and server.quick_query(remaining).rows[0][0] and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS / 10)

    def has_processes(self) -> bool:
        return bool(self._server.split_processes()[1])
