"""Running a workload's statements in their order, on one session or several."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.connection import SqlError, SqlReply
from pytest_diagbench.servers.session import STATEMENT_SECONDS, Session, Stalled

# Sessions that all wait for each other get this long, so that the server finds their deadlock first.
DEADLOCK_PATIENCE = 3.0

BeforeStatement = Callable[[Session, Statement], None]


@dataclass(frozen=True)
class StatementOutcome:
    """What became of the statement at `index`."""

    index: int
    seconds: float
    outcome: SqlReply | SqlError


def step_through(
    statements: Sequence[Statement],
    owners: Sequence[str],
    sessions: Mapping[str, Session],
    patience: float,
    before: BeforeStatement | None,
) -> Iterator[StatementOutcome]:
    """Run the statements, and yield each as it ends, up to the first that fails.

    `owners` names each one's session. A session that waits for a lock is passed over, and catches up once it
    has the lock.
    """
    alone = len(sessions) == 1
    remaining = list(range(len(statements)))
    under_way: dict[str, tuple[int, float]] = {}
    last_moved = time.monotonic()
    while remaining or under_way:
        ready = next((index for index in remaining if owners[index] not in under_way), None)
        if ready is not None:
            remaining.remove(ready)
            try:
                if before:
                    before(sessions[owners[ready]], statements[ready])
            except SqlError as error:
                yield StatementOutcome(ready, 0.0, error)
                return
            last_moved = time.monotonic()
            under_way[owners[ready]] = ready, last_moved
            sessions[owners[ready]].start(statements[ready].text)
        for owner, (index, began) in list(under_way.items()):
            try:
                reply = sessions[owner].watch(STATEMENT_SECONDS, patience if alone else 0)
            except SqlError as error:
                is_waiting = isinstance(error, Stalled) and error.waiting_for and not alone
                if is_waiting and time.monotonic() - last_moved < DEADLOCK_PATIENCE:
                    continue
                yield StatementOutcome(index, time.monotonic() - began, error)
                return
            last_moved = time.monotonic()
            del under_way[owner]
            yield StatementOutcome(index, last_moved - began, reply)
