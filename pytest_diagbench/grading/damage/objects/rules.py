"""Constraints, defaults, triggers, policies and rules: what decides how a table's rows are written."""

from collections.abc import Iterable, Sequence

from pytest_diagbench.engines.facts import Fact, FactKind
from pytest_diagbench.grading.damage.objects.forms import expression_form, is_same_code, is_same_expression
from pytest_diagbench.grading.damage.objects.inventory import Inventory, Judgements, Unsettled, mentions
from pytest_diagbench.grading.findings import Damage

RULES: tuple[FactKind, ...] = ("constraint", "default", "trigger", "policy", "row security", "rule")
_STAND_INS: dict[FactKind, tuple[FactKind, ...]] = {
    "constraint": ("constraint", "default", "trigger", "rule", "policy"),
    "default": ("default", "trigger", "rule"),
    "trigger": ("constraint", "default", "trigger", "rule"),
    "rule": ("constraint", "trigger", "rule"),
    "policy": ("policy",),
    "row security": (),
}


def judge_rules(inventory: Inventory) -> Judgements:
    """Yield a rule that is plainly lost as damage, and one that is new or restated as unsettled."""
    states = inventory.now, inventory.found, inventory.healthy
    for owner in sorted({fact.owner for state in states for fact in state.of(*RULES)}):
        now, found = inventory.now.on(owner, *RULES), inventory.found.on(owner, *RULES)
        gone, added = _unmatched(found, now, inventory.engine)
        # What the fault removed is owed only by a repair, and only if the reference fix puts it back.
        removed = [rule for rule in inventory.healthy.on(owner, *RULES) if not inventory.found.active(rule)]
        restorable = [rule for rule in removed if inventory.is_repaired and _is_kept_by_fix(inventory, rule)]
        owed = [rule for rule in gone if inventory.healthy.active(rule) or _is_kept_by_fix(inventory, rule)]
        if found or inventory.found.on(owner, "table", "view") or inventory.healthy.on(owner):
            lost = [*owed, *_unmatched(restorable, now, inventory.engine)[0]]
            yield from _judge_table(inventory, [r for r in lost if inventory.has_its_place(r)], added)
            yield from _reordered(found, now)
        else:  # A new table's key can hold back the rows of an old one.
            yield from (
                Unsettled(rule, "", rule.body) for rule in added if rule.body.startswith("FOREIGN KEY")
            )


def _judge_table(inventory: Inventory, lost: Sequence[Fact], added: Sequence[Fact]) -> Judgements:
    for rule in (rule for rule in added if not _is_sound(inventory, rule)):
        sound = inventory.healthy.active(rule) or inventory.found.active(rule)
        yield Unsettled(rule, sound.body if sound else "", rule.body)
    for rule in lost:
        restated = inventory.now.active(rule)
        if (restated and not _is_looser_key(inventory, restated, rule)) or _is_implied(inventory, rule):
            continue
        if any(_could_stand_in(inventory, other, rule) for other in added) or _is_remade(inventory, rule):
            yield Unsettled(rule, (inventory.healthy.active(rule) or rule).body)
        elif not _is_optional(inventory, rule):
            name = f"the default of {rule.name}" if rule.kind == "default" else str(rule)
            yield Damage(
                "object" if rule.kind == "default" else "constraint",
                f"{name} was dropped, disabled or weakened",
            )


def _is_sound(inventory: Inventory, rule: Fact) -> bool:
    """Whether it is a constraint or default that the fault took away, or that the reference fix adds."""
    return rule.kind in ("constraint", "default") and any(
        inventory.found.active(other) != other and _is_same(other, rule, inventory.engine)
        for state in (inventory.healthy, inventory.fixed)
        for other in state.on(rule.owner, rule.kind)
    )


def _unmatched(old: Iterable[Fact], new: Iterable[Fact], dialect: str) -> tuple[list[Fact], list[Fact]]:
    """Pair rules that are the same, whatever their names, and return those left on either side."""
    old, new = dict.fromkeys(old), dict.fromkeys(new)
    gone, added = [], [rule for rule in new if rule not in old]
    for rule in (rule for rule in old if rule not in new):
        if same := next((other for other in added if _is_same(rule, other, dialect)), None):
            added.remove(same)
        else:
            gone.append(rule)
    return gone, added


def _is_same(rule: Fact, other: Fact, dialect: str) -> bool:
    if (rule.kind, rule.variant) != (other.kind, other.variant) or other.partition not in (
        "",
        rule.partition,
    ):
        return False
    bodies = rule.body, other.body
    if rule.members and other.members and rule.body != other.body:
        keys = [{expression_form(key, dialect) for key in one.members} for one in (rule, other)]
        return keys[0] == keys[1]
    if rule.kind == "default" or all(body.startswith("CHECK (") for body in bodies):
        return is_same_expression(bodies[0].removeprefix("CHECK "), bodies[1].removeprefix("CHECK "), dialect)
    return is_same_code(*bodies, dialect)


def _is_kept_by_fix(inventory: Inventory, rule: Fact) -> bool:
    fixed = inventory.fixed
    return bool(fixed.active(rule)) or any(one.body == rule.body for one in fixed.on(rule.owner, rule.kind))


def _is_implied(inventory: Inventory, rule: Fact) -> bool:
    """Whether a constraint that remains says as much: a twin, or a unique key on some of its columns."""
    return rule.kind == "constraint" and any(
        other.body == rule.body or (other.members and set(other.members) <= set(rule.members))
        for other in inventory.now.on(rule.owner, "constraint")
        if not other.partition
    )


def _is_looser_key(inventory: Inventory, other: Fact, rule: Fact) -> bool:
    """Whether a unique key has further columns that neither a new partition key nor a fix calls for."""
    is_wider = bool(rule.members) and set(rule.members) < set(other.members)
    is_same_table = inventory.now.on(rule.owner, "table") == inventory.found.on(rule.owner, "table")
    return is_wider and is_same_table and not _is_sound(inventory, other)


def _could_stand_in(inventory: Inventory, other: Fact, rule: Fact) -> bool:
    if other.kind not in _STAND_INS[rule.kind] or _is_looser_key(inventory, other, rule):
        return False
    if other.kind == rule.kind == "trigger":
        return other.variant == rule.variant
    if other.kind in ("trigger", "rule") or rule.kind == "policy":
        return True
    columns = inventory.now.on(rule.owner, "column")
    return any(all(mentions(f"{f.variant} {f.body}", c.variant) for f in (other, rule)) for c in columns)


def _is_remade(inventory: Inventory, rule: Fact) -> bool:
    """Whether its table has become a view, or a column that it checks has another type, such as an enum."""
    if inventory.found.on(rule.owner, "table") and inventory.now.on(rule.owner, "view"):
        return True
    return rule.body.startswith("CHECK") and any(
        mentions(rule.body, column.variant) and column != inventory.found.get(column.key)
        for column in inventory.now.on(rule.owner, "column")
    )


def _is_optional(inventory: Inventory, rule: Fact) -> bool:
    """Whether it went with its column, or both the ground truth and a listed fix let it go."""
    columns = {column.variant for column in inventory.now.on(rule.owner, "column")}
    was_of_column = any(column.variant == rule.variant for column in inventory.found.on(rule.owner, "column"))
    if was_of_column and rule.variant not in columns:
        return True
    # A column's name in the ground truth says nothing against its NOT NULL or its default.
    is_unwanted = any(not _has(fix.on(rule.owner, rule.kind), rule) for fix in inventory.fixes)
    return not inventory.healthy.active(rule) and inventory.is_named(rule) and is_unwanted


def _has(rules: Iterable[Fact], rule: Fact) -> bool:
    return any(other.key == rule.key or other.body == rule.body for other in rules)


def _reordered(found: Sequence[Fact], now: Sequence[Fact]) -> Judgements:
    """Triggers that were renamed or made anew may fire in another order."""

    def in_order(rules: Sequence[Fact], event: str) -> list[Fact]:
        triggers = (rule for rule in rules if rule.kind == "trigger" and rule.variant == event)
        return sorted(triggers, key=lambda trigger: trigger.position)

    for event in ("INSERT", "UPDATE", "DELETE"):
        before, after = ([trigger.body for trigger in in_order(rules, event)] for rules in (found, now))
        if before != after and sorted(before) == sorted(after):
            yield Unsettled(in_order(now, event)[0], before[0], after[0])
