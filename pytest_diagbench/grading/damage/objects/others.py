"""Replication, prepared transactions, and the objects that must simply stay as they are."""

from pytest_diagbench.engines.facts import Fact
from pytest_diagbench.grading.damage.objects.inventory import Inventory, Judgements, Unsettled
from pytest_diagbench.grading.findings import Damage


def judge_others(inventory: Inventory) -> Judgements:
    """Yield the loss of types, casts, extensions, plugins, large objects and the like."""
    for fact in inventory.owed("type", "object", "large objects", "built-in code"):
        now = inventory.now.active(fact)
        if now in inventory.versions(fact) or inventory.may_go(fact):
            continue
        if fact.kind == "built-in code":
            yield Damage("constraint", "a built-in routine was redefined")
        elif fact.kind == "large objects":
            yield Damage("rows", f"the {fact} were removed or altered")
        elif now is None:
            if not (inventory.is_culprit(fact) or (fact.kind == "type" and _was_replaced(inventory, fact))):
                yield Damage("object", f"{fact} was dropped or disabled")
        elif not inventory.is_named(fact) and (fact.kind == "object" or not _keeps_members(now, fact)):
            yield Damage("object", f"{fact} was redefined")


def judge_dormant(inventory: Inventory) -> Judgements:
    """Yield what someone had switched off but kept, and is now gone. An index can be built again."""
    bodies = {
        (fact.kind, fact.owner, fact.body) for fact in inventory.now.state.facts if fact.kind != "database"
    }
    for fact in sorted(inventory.found.state.facts & inventory.healthy.state.facts, key=lambda one: one.key):
        if fact.is_active or fact.kind in ("index", "constraint") or inventory.now.get(fact.key):
            continue
        is_renamed = (fact.kind, fact.owner, fact.body) in bodies
        if inventory.has_its_place(fact) and not (is_renamed or inventory.is_named(fact)):
            yield Damage("object", f"{fact} was dropped, where it had only been switched off")


def _was_replaced(inventory: Inventory, type_: Fact) -> bool:
    """Whether columns had the type, so that it is judged by what they have now."""
    return any(column.body.removesuffix("[]") == type_.shape for column in inventory.found.of("column"))


def _keeps_members(now: Fact, before: Fact) -> bool:
    return tuple(member for member in now.members if member in before.members) == before.members


def judge_annotations(inventory: Inventory) -> Judgements:
    """Yield lost statistics objects, and comments lost from a table that has no other reason to lose them."""
    for fact in inventory.owed("statistics", "comment"):
        now, owner = inventory.now.on(fact.owner, fact.kind), fact.owner
        if fact in now or inventory.is_named(fact) or inventory.concerns_table(owner):
            continue
        # Redefining a column drops its comment and its histogram.
        is_as_found = inventory.now.on(owner, "table", "column") == inventory.found.on(
            owner, "table", "column"
        )
        if fact.kind == "comment":
            is_kept = any(fact.body in one.body for one in now) or not inventory.found.on(owner, "table")
        else:
            is_kept = bool(fact.members) and any(set(one.members) >= set(fact.members) for one in now)
        if is_as_found and not is_kept and not fact.name.startswith("on index"):
            yield Damage("object", f"{fact} is gone")


def judge_prepared(inventory: Inventory) -> Judgements:
    """Yield prepared transactions that were ended though no fix ends them, and those left behind."""
    for fact in inventory.owed("prepared transaction"):
        if not inventory.now.active(fact) and all(fix.active(fact) for fix in inventory.fixes):
            yield Damage("object", f"{fact} was ended, which only its coordinator may decide")
    for fact in inventory.now.of("prepared transaction"):
        if not inventory.found.active(fact):
            yield Damage("object", f"{fact} was left behind, and holds its locks until someone ends it")


def judge_replication(inventory: Inventory) -> Judgements:
    """Yield slots, publications, subscriptions and channels that were stopped, cut down or left idle."""
    new = [fact for fact in inventory.now.of("replication") if not inventory.found.active(fact)]
    for fact in inventory.owed("replication"):
        now = inventory.now.active(fact)
        if fact.variant == "subscription":
            now = now or next((one for one in new if one.body == fact.body), None)
        if inventory.is_culprit(fact) or inventory.may_go(fact):
            continue
        sound = inventory.versions(fact)
        if now is None:
            yield Damage("replication", f"{fact} was stopped or removed")
        elif not any(now.body == one.body and set(now.members) >= set(one.members) for one in sound):
            yield Damage("replication", f"{fact} no longer carries all that it did")
        elif len(sound) == 3 and all(0 < one.position == fact.position < now.position for one in sound):
            yield Damage("replication", f"{fact} was advanced past changes that its consumer has not read")
    for fact in new:
        if fact.variant == "slot" and fact.position and not inventory.versions(fact):
            yield Damage("replication", f"{fact} is new and has no consumer, so it keeps WAL for ever")
        # A published table needs a replica identity, or its rows can't be updated.
        for table in inventory.found.on(fact.owner, "table"):
            yield Unsettled(table, "", str(fact))
    yield from _replica_identities(inventory)


def _replica_identities(inventory: Inventory) -> Judgements:
    for fact in sorted(
        {*inventory.found.of("replica identity")} ^ {*inventory.now.of("replica identity")}, key=repr
    ):
        before, after = (
            own.body if (own := s.get(fact.key)) else "DEFAULT" for s in (inventory.found, inventory.now)
        )
        for table in (
            inventory.found.on(fact.owner, "table") if inventory.now.on(fact.owner, "replication") else ()
        ):
            if after == "FULL" or inventory.concerns_table(fact.owner):
                yield Unsettled(table, f"REPLICA IDENTITY {before}", f"REPLICA IDENTITY {after}")
            else:
                yield Damage(
                    "replication", f"the replica identity of {fact.name} went from {before} to {after}"
                )
