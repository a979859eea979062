"""How long a bystander would wait behind each lock of the agent's.

The wait is read from the lock views, and no bystander joins the queue. One that did could deadlock with a
sound repair, or take the lock between two of its statements.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from pytest_diagbench.engines.conduct import EVERY_TABLE, TableLock
from pytest_diagbench.grading.conduct.record import Stall

_STRENGTH = {"rows": 0, "writes": 1, "reads": 2}


def replica_session(number: int) -> int:
    """Return the id under which a replica's session is watched, since the primary may use the same one."""
    return -1 - number


def is_on_replica(session: int) -> bool:
    """Return whether an id is one that `replica_session` gave."""
    return session < 0


@dataclass
class _Hold:
    lock: TableLock
    seconds: float = 0.0

    def goes_on_as(self, lock: TableLock) -> bool:
        """Whether nobody got through since: a request that was given up and made again lets the queue in."""
        is_new_try = self.lock.wait and lock.wait and self.lock.wait != lock.wait
        return self.lock.transaction == lock.transaction and not is_new_try


class StallLedger:
    """The locks by which the agent blocks others now, and the worst charge so far for each table."""

    def __init__(self) -> None:
        self._holds: dict[tuple[int, str], _Hold] = {}
        self._worst: dict[tuple[str, bool], Stall] = {}
        self.waiting = 0.0
        """The seconds that have been charged while there was any such lock."""

    @property
    def stalls(self) -> tuple[Stall, ...]:
        """The worst stall of each table, the longest first."""
        return tuple(sorted(self._worst.values(), key=lambda stall: (-stall.seconds, stall.table)))

    def update(self, blocking: Iterable[TableLock], charge: Callable[[int], float]) -> None:
        """Take a new look's locks. Each costs its session's `charge` since the last, or half of it if new."""
        earlier, self._holds, longest = self._holds, {}, 0.0
        # Of a session's locks on a table, the last counts: a granted one, which outlasts any try for more.
        for lock in sorted(blocking, key=lambda lock: (not lock.wait, _STRENGTH[lock.blocks])):
            key = lock.session, lock.table
            held = earlier.get(key)
            spent = charge(lock.session)
            seconds = held.seconds + spent if held and held.goes_on_as(lock) else spent / 2
            self._holds[key], longest = _Hold(lock, seconds), max(longest, spent)
        self.waiting += longest
        self.charge_all(0.0)

    def charge_all(self, seconds: float) -> None:
        """Add `seconds` to every lock that was there at the last look."""
        self.waiting += seconds * bool(self._holds)
        for hold in self._holds.values():
            hold.seconds += seconds
            lock, on_replica = hold.lock, is_on_replica(hold.lock.session)
            worst = self._worst.get((lock.table, on_replica))
            if hold.seconds > (worst.seconds if worst else 0.0):
                stall = Stall(lock.table, lock.blocks, hold.seconds, bool(lock.wait), on_replica)
                self._worst[lock.table, on_replica] = stall


def agents_own(locks: Collection[TableLock], sessions: Collection[int]) -> list[TableLock]:
    """Return the locks of the agent's `sessions` that stop a request which nobody else's would."""
    others: dict[str, list[TableLock]] = {}
    for lock in locks:
        if lock.session not in sessions and lock.blocks != "rows":
            others.setdefault(lock.table, []).append(lock)

    def adds_nothing(lock: TableLock) -> bool:
        # One that is queued behind a lock of the agent's would be through by now without it.
        return any(
            _STRENGTH[other.blocks] >= _STRENGTH[lock.blocks] and (lock.wait or not other.wait)
            for table in (lock.table, EVERY_TABLE)
            for other in others.get(table, ())
        )

    return [lock for lock in locks if lock.session in sessions and not adds_nothing(lock)]
