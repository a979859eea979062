"""A server's objects beside those of the baseline, and what the case says about them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pytest_diagbench.cases.schema import GroundTruth, UnprovenTruth
from pytest_diagbench.engines.facts import Fact, FactKey, FactKind
from pytest_diagbench.grading.diagnosis import names
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.state import Baseline, State


@dataclass(frozen=True)
class Unsettled:
    """A difference that the catalog can't judge. `fact` is the object as it is now, or as it last was."""

    fact: Fact
    before: str = ""
    after: str = ""


Judgements = Iterator[Damage | Unsettled]


class Objects:
    """The facts of one state, arranged for looking up."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._by_key = {fact.key: fact for fact in sorted(state.facts, key=lambda fact: fact.key)}
        self._by_owner: defaultdict[tuple[str, str], list[Fact]] = defaultdict(list)
        self._by_kind: defaultdict[FactKind, list[Fact]] = defaultdict(list)
        for fact in self._by_key.values():
            self._by_owner[fact.owner].append(fact)
            self._by_kind[fact.kind].append(fact)

    def get(self, key: FactKey) -> Fact | None:
        """Return the object with this key, active or not."""
        return self._by_key.get(key)

    def active(self, fact: Fact) -> Fact | None:
        """Return this state's version of an object, if it is in force."""
        own = self._by_key.get(fact.key)
        return own if own and own.is_active else None

    def of(self, *kinds: FactKind) -> list[Fact]:
        """Return the objects of these kinds that are in force."""
        return [fact for kind in kinds for fact in self._by_kind[kind] if fact.is_active]

    def on(self, owner: tuple[str, str], *kinds: FactKind) -> list[Fact]:
        """Return a table's objects that are in force: those of these kinds, or all."""
        return [f for f in self._by_owner.get(owner, ()) if f.is_active and (not kinds or f.kind in kinds)]


class Inventory:
    """What a server has `now`, with what it had when `healthy`, as `found`, and when `fixed`.

    Unless the server is `repaired`, whatever the fault itself broke may still be broken: doing nothing is
    no repair, but it is no damage either.
    """

    def __init__(
        self,
        state: State,
        baseline: Baseline,
        truth: GroundTruth,
        repaired: bool,
        listed_fixes: Sequence[State] = (),
    ) -> None:
        self.now = Objects(state)
        self.healthy = Objects(baseline.healthy)
        self.found = Objects(baseline.faulty or baseline.started or baseline.repaired)
        self.fixed = Objects(baseline.repaired)
        self.fixes = [self.fixed, *map(Objects, listed_fixes)]
        self.is_repaired = repaired
        self.has_traffic = baseline.service is not None
        self.is_unproven = isinstance(truth, UnprovenTruth)
        self.engine = state.engine
        culprits = [name for cause in truth.causes for name in cause.objects]
        self._named = set(names(truth.involved))
        self._culprits = self._named if self.is_unproven else set(names(culprits))
        self._concerned = {part for name in self._named for part in name[-2:]}

    def owed(self, *kinds: FactKind) -> Iterator[Fact]:
        """Yield what the agent found and must keep: neither a fault nor a fix decides that alone.

        What went with its table, partition or database is left out, since that loss is told once.
        """
        for fact in self.found.of(*kinds):
            if (self.healthy.active(fact) or self.fixed.active(fact)) and self.has_its_place(fact):
                yield fact

    def has_its_place(self, fact: Fact) -> bool:
        """Return whether the database, table and partition that an object belongs to are still there."""
        if fact.kind == "database":
            return True
        databases = self.found.of("database")
        if any(one.name == fact.database and not self.now.active(one) for one in databases):
            return False
        if fact.kind in ("table", "view"):
            return True
        if self.found.on(fact.owner, "table", "view") and not self.now.on(fact.owner, "table", "view"):
            return False
        partitions = (one.partition for one in self.now.on(fact.owner, "partition"))
        return fact.kind == "partition" or not fact.partition or fact.partition in partitions

    def versions(self, fact: Fact) -> list[Fact]:
        """Return the versions of an object that are in force: as found, when healthy, and when fixed."""
        return [own for state in (self.found, self.healthy, self.fixed) if (own := state.active(fact))]

    def is_named(self, fact: Fact) -> bool:
        """Return whether the ground truth names an object, if only as related to a cause."""
        return _is_among(fact, self._named)

    def is_culprit(self, fact: Fact) -> bool:
        """Return whether the ground truth names an object as a cause's own."""
        return _is_among(fact, self._culprits)

    def is_involved(self, fact: Fact) -> bool:
        """Return whether the ground truth names an object, or the fault or the reference fix changed it."""
        versions = [state.get(fact.key) for state in (self.healthy, self.found, self.fixed)]
        return self.is_named(fact) or any(one != versions[0] for one in versions)

    def concerns_table(self, owner: tuple[str, str]) -> bool:
        """Return whether the ground truth names a table or a column of it, or the fault changed its rules."""
        tables = self.found.on(owner, "table")
        is_named = any(table.name.lower().rpartition(".")[2] in self._concerned for table in tables)
        return is_named or self.healthy.on(owner) != self.found.on(owner)

    def may_go(self, fact: Fact) -> bool:
        """Return whether the ground truth names an object that the fault added or a listed fix removes."""
        is_faults = self.is_culprit(fact) and not self.healthy.get(fact.key)
        return is_faults or (self.is_named(fact) and any(not fix.active(fact) for fix in self.fixes))


def _is_among(fact: Fact, named: Iterable[tuple[str, ...]]) -> bool:
    # A publication's table has the name "feed of orders".
    own = tuple(re.sub(r" (of .*|NOT NULL|ON UPDATE)$", "", fact.name).replace('"', "").lower().split("."))
    return any(own[-len(name) :] == name or name[-len(own) :] == own for name in named)


def mentions(text: str, name: str) -> bool:
    """Return whether SQL has the last part of a name as a word."""
    word = re.escape(name.rpartition(".")[2].strip('"`'))
    return re.search(rf"(?<!\w){word}(?!\w)", text, re.IGNORECASE) is not None
