"""What runs of a workload do to a table, and which of someone else's changes are just that."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pytest_diagbench.engines.tables import Values
from pytest_diagbench.workload.commits.changes import RowChange, number, plain, projection
from pytest_diagbench.workload.results import row_digest

EXACT_RUNS = 4
"""Up to so many runs in a row, a trail has what each one leaves."""


@dataclass(frozen=True)
class Checkpoint:
    """How a table has changed in all after so many runs, of which the last may have stopped half way."""

    runs: int
    changes: tuple[RowChange, ...]


@dataclass(frozen=True)
class Trail:
    """What runs of a workload, one after another, do to one table of a healthy server."""

    checkpoints: tuple[Checkpoint, ...] = ()
    volatile: frozenset[str] = frozenset()
    """The columns that get other values each time, such as an id or the time."""
    is_scattered: bool = False
    """Whether chance decides which rows are changed or deleted."""
    repairs: frozenset[int] = frozenset()
    """The `digest` of each change that the reference fix makes, which is never taken for a run's."""

    @property
    def deletes(self) -> bool:
        """Whether the workload deletes rows that were there before it ran."""
        return any(
            change.kind == "DELETE" for checkpoint in self.checkpoints for change in checkpoint.changes
        )

    @property
    def first_run(self) -> list[tuple[RowChange, ...]]:
        """How the table has changed after each commit of one run. The last is the whole run."""
        return [checkpoint.changes for checkpoint in self.checkpoints if checkpoint.runs == 1]

    def is_stamp(self, change: RowChange) -> bool:
        """Return whether a change is an update of volatile columns alone."""
        return change.kind == "UPDATE" and self.volatile.issuperset(change.columns)

    def digest(self, change: RowChange) -> int:
        """Return a number that is the same for the same change on any server."""
        names = [name for name in change.before or change.row if name not in self.volatile]
        return row_digest(
            (change.kind, *projection(change.before or {}, names), *projection(change.row, names))
        )


@dataclass(frozen=True)
class Commits:
    """What is known of a workload that commits writes."""

    trails: Mapping[str, Trail] = field(default_factory=dict)
    """By the SQL of each table that it may write."""
    writers: tuple[str, ...] = ()
    """The statements that write."""
    sql: str = ""
    """The whole workload, as `Workload.text` gives it."""


class RunMatcher:
    """Picks from a table's changes those that at most `runs` runs of the workload make."""

    def __init__(
        self, trail: Trail, seen_here: Sequence[Checkpoint], key: Sequence[str], runs: float
    ) -> None:
        """`seen_here` is what single passes did to this very server, which may be faulty."""
        self._trail, self._runs = trail, runs
        reach = min(
            (checkpoint.runs for checkpoint in trail.checkpoints if checkpoint.runs >= runs), default=runs
        )
        self._checkpoints = [
            checkpoint for checkpoint in (*trail.checkpoints, *seen_here) if checkpoint.runs <= reach
        ]
        known = [change for checkpoint in self._checkpoints for change in checkpoint.changes]
        self._steady = [name for name in (known[0].row if known else ()) if name not in trail.volatile]
        self._key = key if key and known and all(name in known[0].row for name in key) else self._steady
        self._old: defaultdict[object, list[tuple[int, RowChange]]] = defaultdict(list)
        for checkpoint in self._checkpoints:
            for change in checkpoint.changes:
                if change.before:
                    self._old[projection(change.before, self._key)].append((checkpoint.runs, change))
        self._first = [
            change
            for checkpoint in self._checkpoints
            if checkpoint.runs == 1
            for change in checkpoint.changes
        ]
        self._moving = self._moving_columns() if runs > EXACT_RUNS else set()
        self._fixed = [name for name in self._steady if name not in self._moving]
        self._added = {projection(one.row, self._fixed) for one in known if one.kind == "INSERT"}

    def among(self, changes: Sequence[RowChange]) -> Iterator[RowChange]:
        """Yield the changes that runs have made. Of a row that was changed in more ways, only their part."""
        left = self._most()
        is_anywhere = self._trail.is_scattered or self._has_gone_further(changes)
        for change in changes:
            if left[change.kind] < 1 or self._trail.digest(change) in self._trail.repairs:
                continue
            found = None
            if change.before is None:
                found = change if projection(change.row, self._fixed) in self._added else None
            else:
                own = self._old.get(projection(change.before, self._key), [])
                like = own or ([(1, one) for one in self._samples(change)] if is_anywhere else [])
                like = [(runs, one) for runs, one in like if one.kind == change.kind]
                found = self._update(change, like) if change.after else change if like else None
            if found:
                left[change.kind] -= 1
                yield found

    def _most(self) -> defaultdict[str, float]:
        most: defaultdict[str, float] = defaultdict(float)
        for checkpoint in self._checkpoints:
            for kind, count in Counter(change.kind for change in checkpoint.changes).items():
                most[kind] = max(most[kind], count * max(self._runs / checkpoint.runs, 1))
        return most

    def _moving_columns(self) -> set[str]:
        """Return the columns that get new values as the runs go on, such as an invoice's number."""
        later = [change for checkpoint in self._checkpoints for change in checkpoint.changes if change.after]
        return {
            name
            for name in self._steady
            if {one.row.get(name) for one in later} - {one.row.get(name) for one in self._first}
        }

    def _has_gone_further(self, changes: Sequence[RowChange]) -> bool:
        """Whether the runs outnumber the trail's, were still reaching new rows, and reached all it knows."""
        reached = {projection(one.before, self._key) for one in changes if one.before}
        last = max(self._checkpoints, key=lambda checkpoint: checkpoint.runs, default=Checkpoint(0, ()))
        keys = {projection(one.before, self._key) for one in last.changes if one.before}
        is_spreading = any(min(runs for runs, _ in own) == last.runs > 1 for own in self._old.values())
        return self._runs > last.runs and is_spreading and keys <= reached

    def _samples(self, change: RowChange) -> list[RowChange]:
        return [one for one in self._first if one.kind == change.kind][:20]

    def _update(self, change: RowChange, like: Sequence[tuple[int, RowChange]]) -> RowChange | None:
        before, after = change.before or {}, change.row
        found: list[tuple[bool, int, Values]] = []
        for runs, one in like:
            start, names = (
                one.before or {},
                [name for name in one.columns if name in before and name in after],
            )
            # A repair may have put the row right before the workload ran.
            for base in (before, {**before, **{n: start[n] for n in names if n not in self._trail.volatile}}):
                fits = (self._fits(name, base[name], after[name], one, runs) for name in names)
                if set(names) & set(change.columns) and all(fits):
                    found.append((base is before, len(names), {name: base[name] for name in names}))
        if not found:
            return None
        return RowChange({**after, **max(found, key=lambda one: one[:2])[2]}, after)

    def _fits(self, name: str, old: str | None, new: str | None, model: RowChange, runs: int) -> bool:
        """Whether runs take a column from `old` to `new`, given that `runs` of them made the `model`."""
        first, last = (model.before or {})[name], model.row[name]
        if name in self._trail.volatile:
            return (new is None) == (last is None)
        if (plain(old), plain(new)) == (plain(first), plain(last)):
            return True
        a, b, c, d = map(number, (old, new, first, last))
        if a is not None and b is not None and c is not None and d is not None and self._counts(name, model):
            steps = (b - a) / (d - c)
            return runs == 1 and steps == int(steps) and 1 <= steps <= self._runs
        return name in self._moving and plain(old) == plain(first) and new is not None

    def _counts(self, name: str, model: RowChange) -> bool:
        """Whether each whole run adds the same amount to a column of the `model`'s row."""
        own = self._old[projection(model.before or {}, self._key)]
        steps = defaultdict(set)
        for runs, one in own:
            old, new = number((one.before or {}).get(name)), number(one.row.get(name))
            if old is not None and new is not None and old != new:
                steps[runs].add((new - old) / runs)
        return bool(steps[1] & steps[2]) and number(model.row[name]) != number((model.before or {})[name])
