"""Whether a repaired workload is far slower than a sound one, in a way that its counted work doesn't show."""

import math
import time
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.script import run_pass

SLOWDOWN = 10.0
FLOOR_SECONDS = 0.5
_ROUNDS = 3
_LOOK_SECONDS = 0.05


def is_far_slower(seconds: float, healthy: float) -> bool:
    """Return whether a time is beyond anything that noise or another good plan would explain."""
    return seconds > SLOWDOWN * healthy + FLOOR_SECONDS


def compare_pace(control: Side, candidate: Side) -> str | None:
    """Time both in turns, so that a busy host slows both. Say how the candidate falls behind, if it does."""
    fastest = [math.inf, math.inf]
    for _ in range(_ROUNDS):
        for place, side in enumerate((control, candidate)):
            fastest[place] = min(fastest[place], _seconds(side))
        if not is_far_slower(fastest[1], fastest[0]):
            return None
    return f"the workload takes {fastest[1]:.2f} s, where a sound server takes {fastest[0]:.2f} s"


def _seconds(side: Side) -> float:
    """Time one pass, without its wait for replay that a session holds up, as a sound repair may let one."""
    replica = side.server.replica
    if replica is None or not side.workload.uses_replica:
        return sum(run_pass(side.server, side.workload).seconds.values())
    position = side.server.engine.replication.position(side.server.quick_query)
    waited, was_waiting, last = 0.0, False, time.monotonic()
    with ThreadPoolExecutor(1) as pool:
        others = _busy_sessions(replica)
        running = pool.submit(run_pass, side.server, side.workload)
        while not running.done():
            wait([running], _LOOK_SECONDS)
            is_waiting, now = _waits_for_replay(replica, position, others), time.monotonic()
            # At either end, so that a look which a busy host delays is not held against the repair.
            waited += now - last if is_waiting or was_waiting else 0.0
            was_waiting, last = is_waiting, now
    return max(sum(running.result().seconds.values()) - waited, 0.0)


def _waits_for_replay(replica: Server, position: str, others: Collection[object]) -> bool:
    """Whether replay is held up, and not by a statement of the workload that is itself taking the time."""
    with suppress(SqlError):
        is_held_up = replica.engine.replication.status(replica.quick_query, position).is_held_up
        return is_held_up and not _busy_sessions(replica).difference(others)
    return False


def _busy_sessions(server: Server) -> set[object]:
    with suppress(SqlError):
        rows = server.quick_query(server.engine.conduct.sessions_sql).rows
        return {number for number, _, _, state, _ in rows if state in ("working", "sleeping")}
    return set()
