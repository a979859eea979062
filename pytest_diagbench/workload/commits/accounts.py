"""One table's changes, by whose they are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pytest_diagbench.engines.connection import Query
from pytest_diagbench.workload.commits.changes import Delta, RowChange, changes_in, delta_of, projection
from pytest_diagbench.workload.commits.images import TableImage
from pytest_diagbench.workload.commits.shares import PassShare
from pytest_diagbench.workload.commits.trail import Checkpoint

_PASSES_KEPT = 8


@dataclass
class TableAccount:
    """One table's changes: the workload's, and everybody else's."""

    image: TableImage
    owed: Delta = field(default_factory=Counter)
    """The workload's, which have yet to be taken back."""
    others: Delta = field(default_factory=Counter)
    """Everybody else's, since the agent began."""
    unread: Delta = field(default_factory=Counter)
    """What taking back has written since the image was read."""
    passes: list[Checkpoint] = field(default_factory=list)
    """What the latest passes did."""
    spent: float = 0
    """How many of the agent's own runs have been taken back."""

    def changes(self, delta: Delta) -> list[RowChange]:
        """Return a delta as the rows that it changes."""
        return changes_in(delta, self.image.table.identity)

    def note_pass(self, own: Sequence[RowChange]) -> None:
        """Enter what a pass has committed."""
        self.owed.update(delta_of(own))
        if own:
            self.passes = [*self.passes[:1], *self.passes[1:][-_PASSES_KEPT:], Checkpoint(1, tuple(own))]

    def note_written(self, delta: Delta) -> None:
        """Enter what taking back has written, or set off."""
        self.owed.update(delta)
        self.unread.update(delta)

    def note_others(self, delta: Delta, share: PassShare) -> None:
        """Enter other sessions' changes. Of a row that they changed again, only what is left is owed."""
        self.others.update(delta)
        if not (owed := self.changes(self.owed)):
            return
        theirs = self.changes(delta)
        became = {tuple(one.before.items()): one.after for one in theirs if one.before}
        added = {projection(one.row, share.key) for one in theirs if share.key and not one.before}
        left = []
        for one in owed:
            if not one.after:
                left += [one] * (projection(one.row, share.key) not in added)
            elif delta[cells := tuple(one.after.items())] >= 0:
                left.append(one)
            elif row := became.get(cells):
                left.append(share.carried_over(one, row))
        self.others.update(self.owed)
        self.owed = delta_of(left)
        self.others.subtract(self.owed)

    def locked(self, query: Query, changes: Sequence[RowChange], share: PassShare) -> list[RowChange]:
        """Lock the rows that `changes` updated, and return the changes as they stand after any later ones."""
        if not share.key:
            return list(changes)
        rows = self.image.lock(query, [one.row for one in changes if one.kind == "UPDATE"])
        now = {projection(row, share.key): row for row in rows}
        found = ((one, now.get(projection(one.row, share.key), one.row)) for one in changes)
        return [one if row == one.row else share.carried_over(one, row) for one, row in found]
