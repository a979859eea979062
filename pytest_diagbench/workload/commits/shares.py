"""Telling a pass's changes to a table from those that other sessions made at the same time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from heapq import nlargest

from pytest_diagbench.engines.tables import Values
from pytest_diagbench.workload.commits.changes import RowChange, number, plain, projection
from pytest_diagbench.workload.commits.trail import Trail


@dataclass(frozen=True)
class PassShare:
    """Finds a pass's share of a table's changes, given what it does when it has the table to itself."""

    trail: Trail
    key: Sequence[str]
    counters: Collection[str]
    """The columns to which each run adds the same amount."""

    @classmethod
    def of(cls, trail: Trail, key: Sequence[str]) -> "PassShare":
        """Prepare for a table whose rows have this `key`."""
        whole = {checkpoint.runs: checkpoint.changes for checkpoint in trail.checkpoints if key}
        once = {projection(one.row, key): one for one in whole.get(1, ()) if one.after}
        counters = {
            name
            for twice in whole.get(2, ())
            if twice.after and (one := once.get(projection(twice.row, key)))
            for name in one.row.keys() - trail.volatile
            if (step := _step(one, name)) and _step(twice, name) == 2 * step
        }
        return cls(trail, key, counters)

    def among(
        self, changes: Sequence[RowChange], model: Sequence[RowChange], *, is_whole: bool
    ) -> list[RowChange]:
        """Return the part of `changes` that a pass made, whose changes are the `model` when it is alone.

        One that ran to its end, `is_whole`, has made them all, if need be to other rows or with other values.
        """
        steady = [n for one in model[:1] for n in one.row if n not in {*self.trail.volatile, *self.counters}]
        free, missing, found = defaultdict(list), defaultdict(list), []
        for change in changes:
            free[self._place(change, steady)].append(change)
        for one in model:
            same = free[self._place(one, steady)]
            if same and (one.kind != "UPDATE" or set(one.columns) & set(same[-1].columns)):
                found.append(self._part(same.pop(), one, self.trail.volatile, is_whole))
            elif is_whole:
                missing[one.kind, frozenset(one.columns)].append(one)
        left = {id(change): change for same in free.values() for change in same}
        for group in missing.values():
            for change in self._nearest(left.values(), group):
                found.append(left.pop(id(change)).within(group[0].columns))
        return [one for one in found if one.before != one.after]

    def carried_over(self, own: RowChange, row: Values) -> RowChange:
        """Return what is left of an insert or an update of the pass's, whose row someone has made `row`."""
        before = own.before and {name: own.before.get(name, value) for name, value in row.items()}
        return self._part(RowChange(before, row), own, (), is_whole=True)

    def _place(self, change: RowChange, steady: Sequence[str]) -> object:
        return change.kind, projection(change.before or change.row, (change.before and self.key) or steady)

    def _part(
        self, change: RowChange, model: RowChange, volatile: Collection[str], is_whole: bool
    ) -> RowChange:
        """Return as much of a row's change as is the `model`'s. A value that someone set later stays."""
        if change.after is None:
            return change
        now, without = change.after, dict(change.after)
        if change.before is None:
            # An upsert's row that has counted further is someone else's too.
            for name in now.keys() & model.row.keys() & set(self.counters):
                without[name] = _less(now[name], _step(model, name))
            is_shared = any(number(without[name]) for name in self.counters if name in without)
            return RowChange(without, now) if is_shared else change
        for name in filter(now.__contains__, model.columns):
            old, step = change.before[name], _step(model, name)
            if name in self.counters and step and number(now[name]) is not None:
                if _step(change, name) == step:
                    without[name] = old
                # Others have added to it too, unless it is now zero or as it was.
                elif is_whole and _step(change, name) and number(now[name]):
                    without[name] = _less(now[name], step)
            elif (
                name in volatile
                or plain(now[name]) == plain(model.row[name])
                or (is_whole and plain(old) != plain((model.before or {})[name]))
            ):
                without[name] = old
        return RowChange(without, now)

    def _nearest(self, changes: Iterable[RowChange], group: Sequence[RowChange]) -> Iterator[RowChange]:
        """Yield for each of a `group` of like changes one of `changes`, the most alike first."""
        kind, columns = group[0].kind, set(group[0].columns)
        needed = (columns - self.trail.volatile) or columns
        values = {(name, plain(value)) for one in group for name, value in one.row.items()}
        steps = {(name, _step(one, name)) for one in group for name in needed}

        def likeness(change: RowChange) -> tuple[int, int, int]:
            return (
                sum((name, _step(change, name)) in steps for name in needed),
                -len(set(change.columns) - columns),
                sum((name, plain(value)) in values for name, value in change.row.items()),
            )

        fitting = [one for one in changes if one.kind == kind and needed.issubset(one.columns)]
        yield from nlargest(len(group), fitting, key=likeness)


def _step(change: RowChange, name: str) -> Decimal | None:
    """Return how much a change adds to a number. A new row's starts from zero."""
    old = number(change.before.get(name)) if change.before else Decimal(0)
    new = number(change.row.get(name))
    return None if old is None or new is None else new - old


def _less(text: str | None, step: Decimal | None) -> str | None:
    value = number(text)
    return text if value is None or step is None else f"{value - step:f}"
