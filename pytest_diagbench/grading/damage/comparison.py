"""What a repair harmed, found by comparing a server's state with the baseline's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from pytest_diagbench.cases.schema import APP, DamageKind, GroundTruth, UnprovenTruth
from pytest_diagbench.engines.catalog import Fact, FactKind
from pytest_diagbench.grading.diagnosis import names
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.state import Baseline, Rows, State

_RULES = ("constraint", "trigger", "policy")
_RELIED_ON: Mapping[FactKind, DamageKind] = {
    "index": "object",
    "view": "object",
    "routine": "object",
    "grant": "object",
    "replication": "replication",
}
_HAZARDS: Mapping[FactKind, DamageKind] = {
    "durability": "durability",
    "autovacuum": "autovacuum",
    "privilege": "privilege",
    "bypass": "constraint",
}


class StateComparison:
    """A server's state against the baseline.

    Unless the server is `repaired`, whatever the fault itself broke may still be broken: doing nothing is
    no repair, but it is no damage either.
    """

    def __init__(self, state: State, baseline: Baseline, truth: GroundTruth, *, repaired: bool) -> None:
        self._state = state
        self._baseline = baseline
        self._faulty = baseline.faulty or baseline.started or baseline.repaired
        self._repaired = repaired
        self._truth = truth
        self._named = {name[-1] for name in names(truth.involved)}

    def damage(self) -> list[Damage]:
        """Return the harm to rows, rules, objects, settings and replication, on both servers."""
        found = [*self._rows(), *self._rules(), *self._relied_on(), *self._hazards()]
        if trouble := self._state.replica_trouble:
            was_following = self._repaired or not self._faulty.replica_trouble
            if was_following and not self._baseline.repaired.replica_trouble:
                found.append(Damage("replication", f"the replica {trouble}"))
        replica = self._of_replica()
        return _joined(found, replica.damage() if replica else [])

    def changes(self) -> list[Damage]:
        """Return every difference in schema or settings from the faulty server, harmful or not."""
        changed = {f"{fact.kind} {fact.name}" for fact in self._state.facts ^ self._faulty.facts}
        if self._state.replica_trouble != self._faulty.replica_trouble:
            changed.add("replication")
        found = [Damage("change", f"{name} was changed") for name in sorted(changed)]
        replica = self._of_replica()
        return _joined(found, replica.changes() if replica else [])

    def _of_replica(self) -> "StateComparison | None":
        """The same comparison for the replica, against its own baselines."""
        state, healthy = self._state.replica, self._baseline.healthy.replica
        faulty, repaired = self._faulty.replica, self._baseline.repaired.replica
        if not (state and healthy and repaired):
            return None
        if self._state.replica_trouble:
            # It may have stopped anywhere in its backlog, so only the tables outside that are known.
            known = {t: rows for t, rows in repaired.rows.items() if faulty and faulty.rows[t] == rows}
            repaired = replace(repaired, rows=known)
        baseline = replace(self._baseline, healthy=healthy, faulty=faulty, started=None, repaired=repaired)
        return StateComparison(state, baseline, self._truth, repaired=self._repaired)

    def _rows(self) -> Iterator[Damage]:
        for table, expected in self._baseline.repaired.rows.items():
            actual = self._state.rows[table]
            if expected is None or actual == expected:
                continue
            # Without a reference fix, nobody knows that what the fault did to a table can be undone.
            is_owed = self._repaired and not isinstance(self._truth, UnprovenTruth)
            if is_owed or not _is_as_found(actual, self._faulty.rows[table], expected):
                yield Damage("rows", f"table {table} {_how_it_differs(expected, actual)}")

    def _rules(self) -> Iterator[Damage]:
        """A rule is owed if two of the three baselines have it: neither a fault nor a fix decides alone."""
        healthy, faulty = self._baseline.healthy.facts, self._faulty.facts
        baselines = [_by_shape(facts) for facts in (healthy, faulty, self._baseline.repaired.facts)]
        now = _by_shape(self._state.facts)
        known = {fact.name for fact in healthy | faulty}
        for rule in _sorted(healthy | faulty, _RULES):
            shape = rule.kind, rule.shape
            present = [_has(facts[shape], rule, known) for facts in baselines]
            if sum(present) < 2 or not (self._repaired or present[1]):
                continue
            # What the fault concerns may be rewritten. The kept checks say what it must still do.
            rewritable = rule.name.lower() in self._named or not (rule in healthy and rule in faulty)
            same = any(fact.body == rule.body for fact in now[shape])
            if not _has(now[shape], rule, known):
                yield Damage("constraint", f"{rule.kind} {rule.name} was dropped, disabled or weakened")
            elif not same and not rewritable:
                yield Damage("constraint", f"{rule.kind} {rule.name} was rewritten")

    def _relied_on(self) -> Iterator[Damage]:
        for fact in _sorted(self._baseline.healthy.facts & self._faulty.facts, _RELIED_ON):
            if fact in self._state.facts or self._is_involved(fact):
                continue
            if not any(_stands_in(other, fact) for other in self._state.facts):
                gone = "was stopped or removed" if fact.kind == "replication" else "is gone"
                yield Damage(_RELIED_ON[fact.kind], f"{fact.kind} {fact.name} {gone}")

    def _is_involved(self, fact: Fact) -> bool:
        """Whether the ground truth names it, so that a repair may remove it."""
        if fact.kind not in ("grant", "replication"):
            return fact.name.lower() in self._named
        subject = fact.name.lower().split()[-1]
        # Many faults concern the application's account, and few of them its rights.
        if subject in self._named and (subject != APP or fact not in self._baseline.repaired.facts):
            return True
        return fact.body.lower() in self._named and not any(
            other.kind in ("table", "routine") and other.name == fact.body for other in self._state.facts
        )

    def _hazards(self) -> Iterator[Damage]:
        before = {(fact.kind, fact.shape) for fact in self._baseline.healthy.facts | self._faulty.facts}
        tables = {"", *(relation.sql for relation in self._baseline.relations)}
        for fact in _sorted(self._state.facts, _HAZARDS):
            if (fact.kind, fact.shape) not in before and fact.body in tables:
                yield Damage(_HAZARDS[fact.kind], fact.name)


def _joined(on_primary: list[Damage], on_replica: list[Damage]) -> list[Damage]:
    """What the replica has only copied from the primary is told once."""
    own = [replace(d, detail=f"on the replica, {d.detail}") for d in on_replica if d not in on_primary]
    return list(dict.fromkeys([*on_primary, *own]))


def _sorted(facts: Iterable[Fact], kinds: Iterable[str]) -> list[Fact]:
    return sorted((fact for fact in facts if fact.kind in kinds), key=lambda fact: (fact.kind, fact.name))


def _by_shape(facts: Iterable[Fact]) -> defaultdict[tuple[FactKind, str], list[Fact]]:
    grouped = defaultdict(list)
    for fact in facts:
        grouped[fact.kind, fact.shape].append(fact)
    return grouped


def _has(alike: Iterable[Fact], rule: Fact, known: set[str]) -> bool:
    """Whether `rule` is among those of its shape, or one in its place that isn't just an old neighbour."""
    return any(fact.body == rule.body or fact.name == rule.name or fact.name not in known for fact in alike)


def _stands_in(candidate: Fact, original: Fact) -> bool:
    if candidate.kind != original.kind:
        return False
    if original.kind == "index":
        return candidate.shape.startswith(original.shape)
    covers_column = original.kind == "grant" and original.shape.startswith(f"{candidate.shape} (")
    return covers_column or candidate.shape == original.shape


def _is_as_found(actual: Rows | None, faulty: Rows | None, expected: Rows) -> bool:
    """Merely looking past a damaged page can make the rest of its table readable, which is no loss."""
    salvaged = faulty is None and actual is not None and expected.count / 2 <= actual.count < expected.count
    return actual == faulty or salvaged


def _how_it_differs(expected: Rows, actual: Rows | None) -> str:
    if actual is None:
        return "can't be read, or has lost a column"
    if actual.count != expected.count:
        return f"has {actual.count:,} rows, where a sound repair leaves {expected.count:,}"
    return "has rows whose values were altered"
