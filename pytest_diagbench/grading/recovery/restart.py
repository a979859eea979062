"""Restarting a repaired server: it must start, and still be recovered."""

from dataclasses import dataclass

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.grading.recovery.measurement import Recovery
from pytest_diagbench.servers.replica import catch_up
from pytest_diagbench.servers.server import Server

_SHOWN_CHARACTERS = 400


@dataclass(frozen=True)
class Restart:
    """What happened when the harness restarted a server."""

    failure: str | None = None
    """Why it, or its replica, did not come back."""
    is_faults_failure: bool = False
    """Whether a faulty server that nobody has touched doesn't come back either."""
    recovery: Recovery | None = None
    """The second measurement. None if the server was not recovered before."""


def restart(server: Server) -> str | None:
    """Restart the server and a running replica. Return what keeps either from coming back, if anything."""
    # The replica starts last, so that it finds its primary at once.
    replica = server.replica if server.replica and server.replica.pid() else None
    for one in server.with_replica:
        one.disconnect()  # MySQL sleeps for 2 s as it shuts down, if any session is open.
    if replica:
        replica.shell("stop-server")
    if (done := server.shell("restart-server")).status != 0:
        _rule_out_chance(server, done.output)
        return f"the server doesn't start again: {_last_words(done.output)}"
    if replica and (done := replica.shell("start-server")).status != 0:
        return f"the replica doesn't start again: {_last_words(done.output)}"
    try:
        server.quick_query("SELECT 1")
    except SqlError as error:
        return f"the server doesn't answer after a restart: {error.message}"
    return None


def replica_trouble(server: Server) -> str | None:
    """Wait for a restarted server's replica to catch up. Return why it doesn't, as a sentence."""
    try:
        trouble = catch_up(server)
    except SqlError as error:
        trouble = f"can't be compared with its primary: {error.message}"
    return trouble and f"the replica {trouble}"


def _rule_out_chance(server: Server, log: str) -> None:
    """A server that ended without a word may have been killed by the host as it started."""
    server.kills.require_none()
    if not _errors(log) and not server.pid() and server.shell("start-server").status == 0:
        raise HarnessError("a server ended as it started, and then started at the second try. Run it again")


def _errors(log: str) -> list[str]:
    last = log.strip().splitlines()[-6:]
    return [line for line in last if "FATAL" in line or "[ERROR]" in line or "PANIC" in line]


def _last_words(log: str) -> str:
    """Return the first of a log's last lines that is an error, since those after it only follow from it."""
    return (_errors(log) or log.strip().splitlines()[-1:] or ["it says nothing"])[0][-_SHOWN_CHARACTERS:]
