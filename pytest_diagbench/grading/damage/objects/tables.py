"""Databases, schemas, tables, their partitions and their columns."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from pytest_diagbench.engines.facts import Fact
from pytest_diagbench.grading.damage.objects.column_types import compares_alike, holds, is_same_family
from pytest_diagbench.grading.damage.objects.inventory import Inventory, Judgements, Unsettled, mentions
from pytest_diagbench.grading.findings import Damage

_Bound = tuple[tuple[int, Decimal | str], ...]
_LOWEST: _Bound = ((0, ""),)
_VALUE = re.compile(r"'(?:[^']|'')*'|[^,\s()]+")
_RANGE = re.compile(r"(?:FROM \((.*)\) TO|LESS THAN) \((.*)\)$")


def judge_containers(inventory: Inventory) -> Judgements:
    """Yield the databases, schemas and tables that are gone. Their names in a ground truth excuse nothing."""
    original = inventory.healthy.state.rows
    for fact in inventory.owed("database", "schema", "table"):
        is_faults = not inventory.healthy.get(fact.key) and inventory.may_go(fact)
        if inventory.now.active(fact) or inventory.now.on(fact.owner, "view") or is_faults:
            continue
        if inventory.now.get(fact.key):
            yield Damage("object", f"{fact} is closed to connections or to writes")
        elif fact.kind != "table" or fact.name not in original:
            yield Damage("object", f"{fact} was dropped or renamed")


def judge_tables(inventory: Inventory) -> Judgements:
    """Yield what became of the columns and partitions of each table that is still there."""
    for column in inventory.owed("column"):
        if inventory.now.on(column.owner, "table"):
            yield from _judge_column(inventory, column)
    known = {(table.database, table.name.rpartition(".")[2]): table for table in inventory.found.of("table")}
    for table in inventory.found.of("table"):
        if now := inventory.now.active(table):
            yield from _judge_table(inventory, table, now)
        elif views := inventory.now.on(table.owner, "view"):
            yield Unsettled(table, table.body or "a table", views[0].body)
    for new in inventory.now.of("table", "view"):
        old = inventory.found.get(new.key)
        for parent in set(new.members) ^ set(old.members if old else ()):
            for table in inventory.found.on((new.database, parent), "table"):
                yield Unsettled(table, table.body, f"with the child {new.shape}")
        namesake = known.get((new.database, new.name.rpartition(".")[2]))
        if not old and namesake and namesake.shape != new.shape:
            yield Unsettled(namesake, namesake.body, f"shadowed by {new.shape}")


def _judge_column(inventory: Inventory, column: Fact) -> Judgements:
    now, engine = inventory.now.get(column.key), inventory.engine
    if now is None:
        # The rows of an original table tell of its lost columns.
        is_original = column.name.rpartition(".")[0] in inventory.healthy.state.rows
        if not (inventory.healthy.get(column.key) and is_original) and not inventory.may_go(column):
            yield Damage("object", f"{column} was dropped or renamed")
        return
    if not now.is_active:
        yield Damage("object", f"{column} was made invisible, so SELECT * leaves it out")
    sound = [one.column_type for one in inventory.versions(column) if one.column_type]
    if not (new := now.column_type) or new in sound:
        return
    # A counter or a key holds no negative numbers, and nor does a column that is widened to match one.
    keys = (
        rule.body
        for rule in inventory.found.on(column.owner, "constraint")
        if "KEY" in rule.body or rule.members
    )
    is_key = inventory.is_involved(column) or any(mentions(body, column.variant) for body in keys)
    if not any(holds(new.name, old.name, engine, without_negatives=is_key) for old in sound):
        if inventory.is_culprit(column) and not is_same_family(new.name, sound[0].name, engine):
            yield Unsettled(now, column.body, now.body)
        else:
            yield Damage(
                "object", f"{column} is now {new.name}, which can't hold all that {sound[0].name} did"
            )
    elif not any(compares_alike(new, old) for old in sound):
        was = sound[0].collation or "the default"
        yield Damage(
            "object",
            f"{column} has the collation {new.collation or 'C'} for {was}, so text behaves otherwise",
        )


def _judge_table(inventory: Inventory, table: Fact, now: Fact) -> Judgements:
    before, after = (
        sorted(state.on(table.owner, "column"), key=lambda column: column.position)
        for state in (inventory.found, inventory.now)
    )
    for column in after:
        if not inventory.found.active(column) and inventory.fixed.active(column) != column:
            yield Unsettled(column, "", column.body)
    old_order, new_order = [c.variant for c in before], [c.variant for c in after]
    if old_order != new_order[: len(old_order)] and set(old_order) <= set(new_order):
        yield Unsettled(table, ", ".join(old_order), ", ".join(new_order))
    old, new = (state.on(table.owner, "partition") for state in (inventory.found, inventory.now))
    if table.body != now.body or old != new:
        yield Unsettled(table, _layout(table, old), _layout(now, new))
    if table.body == now.body and old != new:
        owed = [one for one in old if inventory.healthy.active(one) or inventory.fixed.active(one)]
        for partition in _uncovered(owed, new, only_the_last=inventory.concerns_table(table.owner)):
            yield Damage("object", f"{partition} is gone, and no other takes the rows that it would")


def _layout(table: Fact, partitions: Iterable[Fact]) -> str:
    return "; ".join([table.body, *(f"{one.name} {one.body}" for one in partitions)])


def _uncovered(old: Sequence[Fact], new: Sequence[Fact], *, only_the_last: bool) -> list[Fact]:
    """Return the partitions whose values now have no place.

    Where the fault concerns the table, a repair may retire past ranges.
    """
    old, new = ([one for one in facts if not one.variant] for facts in (old, new))
    bodies = {one.body for one in new}
    if "DEFAULT" in bodies:
        return []
    hashed = re.findall(r"modulus (\d+)", " ".join(bodies))
    if hashed and sum(Fraction(1, int(modulus)) for modulus in hashed) == 1:
        return []
    listed = {value for body in bodies for value in _VALUE.findall(body.partition(" IN ")[2])}
    spans: list[tuple[_Bound, _Bound]] = []
    for low, high in sorted(filter(None, map(_range, bodies))):
        if spans and low <= spans[-1][1]:
            low, high = spans[-1][0], max(high, spans.pop()[1])
        spans.append((low, high))
    last = max(filter(None, (_range(one.body) for one in old)), default=None)

    def is_covered(body: str) -> bool:
        if span := _range(body):
            return (only_the_last and span != last) or any(a <= span[0] and span[1] <= b for a, b in spans)
        return " IN " in body and set(_VALUE.findall(body.partition(" IN ")[2])) <= listed

    return [one for one in old if one.body and one.body not in bodies and not is_covered(one.body)]


def _range(body: str) -> tuple[_Bound, _Bound] | None:
    found = _RANGE.search(body)
    return (_bound(found[1]) if found[1] else _LOWEST, _bound(found[2])) if found else None


def _bound(values: str) -> _Bound:
    """Return a bound in a form that sorts. Dates and times are printed so that their text does."""

    def sortable(value: str) -> tuple[int, Decimal | str]:
        if value in ("MINVALUE", "MAXVALUE"):
            return (0, "") if value == "MINVALUE" else (3, "")
        text = value.strip("'")
        return (1, Decimal(text)) if re.fullmatch(r"-?\d+(\.\d+)?", text) else (2, text)

    return tuple(map(sortable, _VALUE.findall(values)))
