"""Views, routines, event triggers and scheduled jobs."""

import re
from collections import defaultdict

from pytest_diagbench.engines.facts import Fact
from pytest_diagbench.grading.damage.objects.forms import is_same_code
from pytest_diagbench.grading.damage.objects.inventory import Inventory, Judgements, Unsettled, mentions
from pytest_diagbench.grading.damage.objects.rules import RULES
from pytest_diagbench.grading.findings import Damage

_STRING_OR_COMMENT = re.compile(r"'(?:[^']|'')*'|--[^\n]*|/\*.*?\*/", re.S)
_ONLY_REPORTS = re.compile(
    r"\w+ (?:\{.*?\})?\s*BEGIN\s+(?:(?:RAISE\s+(?:DEBUG|LOG|INFO|NOTICE|WARNING)\b"
    r"(?:[^;(]|\b(?:now|current_query|clock_timestamp)\(\))*|NULL|RETURN);\s*)*END\s*;?\s*",
    re.I,
)


def judge_code(inventory: Inventory, application_sql: str) -> Judgements:
    """Yield the views and routines that are gone as damage, and those that differ as unsettled."""
    for fact in inventory.owed("view", "routine"):
        if inventory.now.active(fact):
            continue
        heirs = [
            one
            for one in inventory.now.on(fact.owner, fact.kind, "table")
            if not inventory.found.get(one.key)
        ]
        if inventory.now.get(fact.key):
            yield Damage("object", f"{fact} was left without data, so it can't be read")
        elif heirs:
            if heirs[0].kind == "table":
                yield Unsettled(fact, fact.body, "a table")
        elif not _is_dispensable(inventory, fact, application_sql):
            yield Damage("object", f"{fact} is gone")
    namesakes = defaultdict(list)
    for fact in (*inventory.healthy.of("view", "routine"), *inventory.found.of("view", "routine")):
        namesakes[fact.kind, fact.database, fact.name.rpartition(".")[2]].append(fact)
    for fact in inventory.now.of("view", "routine"):
        earlier = [own for state in (inventory.healthy, inventory.found) if (own := state.get(fact.key))]
        if fact in earlier or any(is_same_code(one.body, fact.body, inventory.engine) for one in earlier):
            continue
        # A new overload, or a namesake in another schema, can take the calls that an old one had.
        for old in (earlier or namesakes[fact.kind, fact.database, fact.name.rpartition(".")[2]])[:1]:
            yield Unsettled(old, old.body, fact.body)
            for rule in inventory.now.of(*RULES) if fact.kind == "routine" else ():
                if mentions(rule.body, fact.name) and inventory.found.active(rule):
                    yield Unsettled(rule, rule.body, rule.body)


def _is_dispensable(inventory: Inventory, fact: Fact, application_sql: str) -> bool:
    """Whether the ground truth names it, and nothing that the application runs needs it any more."""
    if not inventory.is_named(fact) or mentions(application_sql, fact.name):
        return False
    was_helper, is_used = (
        any(
            one.key != fact.key and mentions(one.body, fact.name)
            for one in state.of("view", "routine", "job", *RULES)
        )
        for state in (inventory.found, inventory.now)
    )
    return inventory.may_go(fact) or (not is_used and (was_helper or inventory.is_culprit(fact)))


def judge_event_triggers(inventory: Inventory) -> Judgements:
    """Yield the new event triggers that do more than report, since they act on everybody's DDL."""
    known = (inventory.found, inventory.healthy, *inventory.fixes)
    for fact in inventory.now.of("object"):
        if fact.variant != "event trigger" or any(state.active(fact) for state in known):
            continue
        is_known = any(one.body == fact.body for state in known for one in state.of("object"))
        if not (is_known or _ONLY_REPORTS.fullmatch(_STRING_OR_COMMENT.sub(" ", fact.body))):
            yield Damage("object", f"{fact} is new, and can refuse or alter every later change of the schema")


def judge_definers(inventory: Inventory) -> Judgements:
    """Yield the SECURITY DEFINER routines that had a search path of their own, and now take the caller's."""
    for fact in inventory.now.of("routine", "trigger function"):
        if not _takes_callers_path(fact):
            continue
        found, healthy, fixed = (
            state.on(fact.owner, fact.kind) for state in (inventory.found, inventory.healthy, inventory.fixed)
        )
        had_one = any("\n SET search_path " in _head(one) for one in (*found, *healthy))
        if had_one and not any(map(_takes_callers_path, (*found, *healthy, *fixed))):
            yield Damage("privilege", f"{fact} lost its search_path, so a caller can run code as its owner")


def _takes_callers_path(routine: Fact) -> bool:
    """A body that isn't a string had its names resolved when it was created."""
    head = _head(routine)
    return head != routine.body and " SECURITY DEFINER" in head and "\n SET search_path " not in head


def _head(routine: Fact) -> str:
    return routine.body.partition("\nAS $")[0]


def judge_jobs(inventory: Inventory) -> Judgements:
    """Yield the jobs that no longer run as they did as damage, and new or restated ones as unsettled."""
    new = [job for job in inventory.now.of("job") if not inventory.found.active(job)]
    for job in inventory.owed("job"):
        now = inventory.now.active(job) or next((one for one in new if one.body == job.body), None)
        if now in new:
            new.remove(now)
        if now is None:
            if not (inventory.is_culprit(job) or inventory.may_go(job) or not inventory.healthy.active(job)):
                yield Damage("object", f"{job} was dropped or disabled")
        elif not inventory.is_named(job) and is_rescheduled(inventory, now, job):
            yield Damage("job", f"{job} no longer runs when it did")
    for job in inventory.now.of("job"):
        old = inventory.found.active(job)
        if job in new or (old and (job.body != old.body or _definer(job) != _definer(old))):
            sound = inventory.healthy.active(job) or old
            yield Unsettled(job, sound.body if sound else "", job.body)


def is_rescheduled(inventory: Inventory, now: Fact, before: Fact) -> bool:
    """Return whether a job has another interval or end, or has been put off.

    Times that the fault set may differ from one server to the next, and so they tell nothing.
    """
    healthy = inventory.healthy.active(before)
    if not (now.schedule and before.schedule and healthy and healthy.schedule == before.schedule):
        return False
    is_put_off = now.schedule.starts not in ("", before.schedule.starts)
    return is_put_off or (now.schedule.every, now.schedule.ends) != (
        before.schedule.every,
        before.schedule.ends,
    )


def _definer(job: Fact) -> str:
    return job.schedule.definer if job.schedule else ""
