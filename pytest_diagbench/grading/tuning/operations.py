"""Running a case's operations from several connections at once, with their transactions overlapping."""

import random
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field

from pytest_diagbench.cases.oncall.requests import bound
from pytest_diagbench.cases.schema import APP
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.session import STATEMENT_SECONDS, Session, Stalled

LANES = 4
_ROUNDS = 6
_RANGES = {"n": (0, 40), "m": (1, 9)}
# Far longer than it takes either server to find a deadlock.
_STUCK_SECONDS = 60.0


@dataclass
class _Lane:
    session: Session
    operation: str = ""
    left: list[str] = field(default_factory=list)
    is_waiting: bool = False


def run_operations(server: Server, operations: Mapping[str, str]) -> tuple[str, str] | None:
    """Return the name and the error of the first operation that fails, if any does.

    No transaction commits until each of the others has ended its statements or waits for a lock. So a
    deadlock or a lost update between statements shows every time, however busy the host is.
    """
    with ExitStack() as stack:
        lanes = [_Lane(stack.enter_context(server.session(APP, "back-office"))) for _ in range(LANES)]
        for lane in lanes:
            lane.session.run(server.engine.costs.read_committed_sql)
        for turn in _turns(operations):
            for lane, (name, sql) in zip(lanes, turn, strict=True):
                lane.operation, lane.left = (
                    name,
                    ["BEGIN", *(one.text for one in server.split(sql)), "COMMIT"],
                )
            if failure := _run_turn(lanes):
                return failure
    return None


def _turns(operations: Mapping[str, str]) -> Iterator[list[tuple[str, str]]]:
    """In every other round all lanes run the same operation, and in the rest each runs its own."""
    names, draw = list(operations), random.Random("operations").random
    for number in range(_ROUNDS):
        for first in range(len(names)):
            turn = []
            for lane in range(LANES):
                name = names[(first + lane * (number % 2)) % len(names)]
                params = {key: low + int(draw() * (high - low + 1)) for key, (low, high) in _RANGES.items()}
                turn.append(
                    (name, bound(operations[name], params | {"lane": lane}, f"op-{number}-{first}-{lane}"))
                )
            yield turn


def _run_turn(lanes: list[_Lane]) -> tuple[str, str] | None:
    deadline = time.monotonic() + _STUCK_SECONDS
    while running := [lane for lane in lanes if lane.left or lane.is_waiting]:
        free = [lane for lane in running if not lane.is_waiting]
        for lane in (starting := [one for one in free if len(one.left) > 1] or free):
            lane.session.start(lane.left.pop(0), max_rows=0)
        for lane in [*starting, *(one for one in running if one.is_waiting)]:
            try:
                lane.session.watch(STATEMENT_SECONDS, patience=0 if starting else 0.1)
                lane.is_waiting = False
            except Stalled as stalled:
                if not stalled.waiting_for or time.monotonic() > deadline:
                    return lane.operation, str(stalled)
                lane.is_waiting = True
            except SqlError as error:
                return lane.operation, str(error).partition("\n")[0]
    return None
