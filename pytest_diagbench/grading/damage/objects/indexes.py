"""Indexes: each must stay or give way to one that serves the same queries, and none may be built twice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pytest_diagbench.engines.facts import Fact, IndexKey, IndexLayout
from pytest_diagbench.grading.damage.objects.forms import (
    expression_form,
    implies,
    is_same_expression,
    pinned_by,
)
from pytest_diagbench.grading.damage.objects.inventory import Inventory, Judgements, Objects
from pytest_diagbench.grading.findings import Damage

# A B-tree finds what these find.
_BELOW_BTREE = ("hash", "brin")
_IN_ANY_ORDER = ("gin", "brin")


def judge_lost_indexes(inventory: Inventory) -> Judgements:
    """Yield the indexes that are lost."""
    for index in inventory.owed("index"):
        if inventory.now.active(index) == index or not inventory.healthy.active(index):
            continue
        if not (_is_served(inventory, index) or inventory.is_culprit(index) or inventory.may_go(index)):
            yield Damage("object", f"{index} is gone or unusable, and no other serves the same queries")


def judge_duplicate_indexes(inventory: Inventory) -> Judgements:
    """Yield the new indexes that only repeat another."""
    for owner in sorted({i.owner for i in inventory.now.of("index") if inventory.found.active(i) != i}):
        if inventory.found.on(owner, "table", "view"):
            yield from _duplicates(inventory, owner)


def _is_served(inventory: Inventory, index: Fact) -> bool:
    now, found = inventory.now, inventory.found
    candidates = [one for one in now.on(index.owner, "index") if one.partition in ("", index.partition)]
    if views := now.on(index.owner, "view"):
        if "MATERIALIZED" not in views[0].body.partition(" VIEW ")[0]:
            # A plain view has no indexes. In the place of a table, it reads a new one that has.
            candidates = [one for one in now.of("index") if not found.on(one.owner)]
            if found.on(index.owner, "view"):
                return True
        elif index.layout and index.layout.is_unique:
            # A concurrent refresh needs a unique one.
            candidates = [one for one in candidates if one.layout and one.layout.is_unique]
    wanted = [one.layout for one in inventory.versions(index) if one.layout]
    return any(
        serves(layout, original, inventory.engine)
        for layout in _layouts(now, candidates, inventory.engine)
        for original in wanted
    )


def _layouts(state: Objects, indexes: Iterable[Fact], engine: str) -> Iterable[IndexLayout]:
    """InnoDB ends each index with the columns of the primary key."""
    for index in indexes:
        assert index.layout
        primary = (i.layout for i in state.on(index.owner, "index") if i.name.rpartition(".")[2] == "PRIMARY")
        suffix = next(primary, None) if engine == "mysql" and index.layout.method == "btree" else None
        rest = [key for key in suffix.keys if key not in index.layout.keys] if suffix else []
        yield replace(index.layout, keys=(*index.layout.keys, *rest))


def serves(new: IndexLayout, old: IndexLayout, dialect: str) -> bool:
    """Return whether the index `new` finds, orders and covers whatever `old` does."""
    if new.method != old.method and not (new.method == "btree" and old.method in _BELOW_BTREE):
        return False
    stored = {*(key.expression for key in new.keys), *new.included}
    if not (stored >= set(old.included) and implies(old.predicate, new.predicate, dialect)):
        return False
    if old.method in _IN_ANY_ORDER:
        leading = new.keys if new.method == old.method else new.keys[:1]
        return all(any(_finds(key, wanted, dialect) for key in leading) for wanted in old.keys)
    if old.method == "fulltext":
        return set(new.keys) == set(old.keys)
    # The queries of a partial index repeat its predicate, so the keys that it pins may stand anywhere.
    pinned = pinned_by(old.predicate, dialect) if old.predicate else set()
    keys, wanted = (
        [key for key in layout.keys if not pinned or expression_form(key.expression, dialect) not in pinned]
        for layout in (new, old)
    )
    return _starts_with(new.keys, old.keys, dialect) or (bool(wanted) and _starts_with(keys, wanted, dialect))


def _starts_with(keys: Sequence[IndexKey], wanted: Sequence[IndexKey], dialect: str) -> bool:
    pairs = list(zip(keys, wanted, strict=False))
    # An index can be read backwards, but only as a whole.
    turned = {key.is_descending != other.is_descending for key, other in pairs}
    return len(keys) >= len(wanted) and len(turned) == 1 and all(_finds(*pair, dialect) for pair in pairs)


def _finds(key: IndexKey, wanted: IndexKey, dialect: str) -> bool:
    # Databases here sort by code point, where the default operators serve LIKE too.
    operators = (wanted.operators, "") if wanted.operators.endswith("_pattern_ops") else (wanted.operators,)
    return (
        key.operators in operators
        and (key.collation, key.has_nulls_moved) == (wanted.collation, wanted.has_nulls_moved)
        and (key.prefix is None or (wanted.prefix is not None and key.prefix >= wanted.prefix))
        and is_same_expression(key.expression, wanted.expression, dialect)
    )


def _duplicates(inventory: Inventory, owner: tuple[str, str]) -> Judgements:
    now = inventory.now.on(owner, "index")
    allowed = _surplus(inventory.found.on(owner, "index")) | _surplus(inventory.healthy.on(owner, "index"))
    for definition in _surplus(now) - allowed:
        twins = [index for index in now if (index.partition, index.body) == definition]
        first, *rest = sorted(twins, key=lambda index: not inventory.found.active(index))
        # A new unique key does more than the plain index that it repeats.
        if len(rest) == 1 and _is_unique(rest[0]) and not _is_unique(first) and inventory.found.active(first):
            continue
        more = f" and {len(rest) - 1} more are" if len(rest) > 1 else " is"
        yield Damage("object", f"{rest[-1]}{more} an exact duplicate of {first.name}, and only slows writes")


def _surplus(indexes: Iterable[Fact]) -> Counter[tuple[str, str]]:
    counts = Counter((index.partition, index.body) for index in indexes)
    return counts - Counter(counts.keys())


def _is_unique(index: Fact) -> bool:
    return bool(index.layout and index.layout.is_unique)
