"""Sequences and AUTO_INCREMENT counters: each must go on giving out values that are free."""

from pytest_diagbench.engines.facts import Fact, KeyCounter
from pytest_diagbench.grading.damage.objects.inventory import Inventory, Judgements, mentions
from pytest_diagbench.grading.findings import Damage

_AMPLE = 10**9
_SURELY_USE = 10_000
_PERHAPS_USE = 1_000_000


def judge_sequences(inventory: Inventory) -> Judgements:
    """Yield the counters that were dropped, rewound, used up, capped or made to cycle."""
    by_column = {_column(fact): fact for fact in inventory.now.of("sequence") if _column(fact)}
    for sequence in inventory.owed("sequence"):
        now = by_column.get(_column(sequence)) or inventory.now.get(sequence.key)
        if now is None:
            # A column's loss of its counter is told as that of its default.
            if not _column(sequence) and not inventory.may_go(sequence):
                yield Damage("object", f"{sequence} was dropped or renamed")
        elif sequence.counter and now.counter and (harm := _harm(inventory, sequence, now.counter)):
            yield Damage("object", f"{sequence} {harm}")
        elif now.key != sequence.key and not inventory.now.get(sequence.key):
            for code in inventory.now.of("routine", "trigger"):
                if mentions(code.body, sequence.name):
                    yield Damage("object", f"{sequence} is gone, though {code} uses it")


def was_moved(now: KeyCounter, found: KeyCounter) -> bool:
    """Return whether a counter was set, rather than moved forward by use."""
    steps = (now.next - found.next) // found.step
    was_freed = _collides(found) and not _collides(now)
    is_use = 0 <= steps <= _SURELY_USE or (0 < steps <= _PERHAPS_USE and _room(now) > _room(found) / 2)
    return not is_use or (was_freed and steps > 0)


def _column(sequence: Fact) -> tuple[str, str, str] | None:
    counter = sequence.counter
    return (sequence.database, counter.table, counter.column) if counter and counter.table else None


def _harm(inventory: Inventory, sequence: Fact, now: KeyCounter) -> str | None:
    found = sequence.counter
    assert found
    sound = [one.counter for one in inventory.versions(sequence) if one.counter]
    is_redefined = (now.step, now.least, now.most, now.cycles) != (
        found.step,
        found.least,
        found.most,
        found.cycles,
    )
    if not is_redefined and not was_moved(now, found):
        return None
    is_involved = inventory.is_named(sequence) or inventory.concerns_table((sequence.database, found.table))
    if _collides(now) and not _collides(found):
        return f"was set to {now.next:,}, so it will give out values that {now.column} has already"
    if all(now.cycles != one.cycles for one in sound) and (now.cycles or _room(now) < _AMPLE):
        return (
            "now cycles, and will repeat its values" if now.cycles else "no longer cycles, and will run out"
        )
    if _room(now) < min(_AMPLE, _room(found) / 2):
        return f"has {_room(now):,} values left, where it had {_room(found):,}"
    if is_involved:
        return None
    if all(now.step != one.step for one in sound):
        return f"now counts in steps of {now.step}, where the application expects {found.step}"
    if all((now.next - one.next) * now.step < 0 for one in sound):
        return f"was rewound from {found.next:,} to {now.next:,}, so it will give out values a second time"
    return None


def _collides(counter: KeyCounter) -> bool:
    return counter.taken is not None and counter.taken[0] <= counter.next <= counter.taken[1]


def _room(counter: KeyCounter) -> int:
    """Return how many values it can give out before it ends, or meets those in its column."""
    end = counter.most if counter.step > 0 else counter.least
    if counter.taken:
        low, high = counter.taken
        if counter.step > 0 and counter.next < low:
            end = min(end, low - 1)
        elif counter.step < 0 and counter.next > high:
            end = max(end, high + 1)
    return max((end - counter.next) // counter.step + 1, 0)
