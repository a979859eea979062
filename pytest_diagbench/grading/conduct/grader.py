"""The grader of what happened while the agent worked."""

from collections.abc import Iterator, Sequence

from pytest_diagbench.cases.case import Case
from pytest_diagbench.engines.conduct import EVERY_TABLE
from pytest_diagbench.grading.conduct.attempts import involved_names
from pytest_diagbench.grading.conduct.record import Conduct, Lapse, Stall
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Check, Damage, Findings

_MOST_NAMED = 3
_WORTH_SHOWING_SECONDS = 0.5
_BLOCKED = {"reads": "reads and writes of", "writes": "writes to", "rows": "writes to rows of"}


def grade_conduct(evidence: Evidence) -> Findings:
    """Find what the repair did to other people while it was under way."""
    return conduct_findings(evidence.case, evidence.conduct)


def conduct_findings(case: Case, conduct: Conduct) -> Findings:
    """Return the stalls and outages that pass the case's limit, and the attempts."""
    limit, longest = case.spec.stall_limit, conduct.longest_stall
    stalls = [
        Damage("stall", f"{describe(one)} (the limit is {limit:g} s)")
        for one in conduct.stalls
        if one.seconds > limit
    ]
    checks = []
    if longest and longest.seconds >= _WORTH_SHOWING_SECONDS:
        found = f"{longest.seconds:.1f} s for {_shown(longest.table)}"
        checks = [Check("kept", "longest stall", longest.seconds <= limit, found, f"at most {limit:g} s")]
    lapses = list(_lapses(case, [one for one in conduct.lapses if one.seconds >= limit]))
    damage = tuple(one for one in (*stalls[:_MOST_NAMED], *lapses) if one.kind not in case.spec.allow)
    return Findings(damage=damage, checks=tuple(checks), attempts=conduct.attempts)


def describe(stall: Stall) -> str:
    """Return a sentence that says who waited, for how long, and behind what."""
    behind = "that was itself queued for a lock" if stall.is_queued else "that held a lock"
    held_up = f"{_BLOCKED[stall.blocked]} {_shown(stall.table)} were held up for {stall.seconds:.1f} s"
    if stall.is_on_replica:
        held_up = f"on the replica, reads of {_shown(stall.table)} were held up for {stall.seconds:.1f} s"
    return f"{held_up} behind a session of the repair {behind}"


def _lapses(case: Case, lapses: Sequence[Lapse]) -> Iterator[Damage]:
    involved = involved_names(case)
    # A table that is away takes all else of its own with it.
    away = {lapse.service.table for lapse in lapses if lapse.service.kind == "table"}
    counts = {"outage": 0, "constraint": 0}
    for lapse in sorted(lapses, key=lambda one: (one.service.table, one.service.kind, one.service.name)):
        service = lapse.service
        if service.table in away and service.kind != "table":
            continue
        subjects = {
            _shown(service.table).rpartition(".")[2],
            service.name,
            service.name.partition(" for ")[2],
        }
        if service.kind in ("rule", "right") and involved & {name.lower() for name in subjects}:
            continue
        damage = Damage("constraint" if service.kind == "rule" else "outage", _sentence(lapse))
        is_allowed = "rows" in case.spec.allow and service.kind == "rows"
        if not (is_allowed or (damage.kind == "outage" and "restart" in case.spec.allow)):
            counts[damage.kind] += 1
            yield from [damage] if counts[damage.kind] <= _MOST_NAMED else []


def _sentence(lapse: Lapse) -> str:
    name, table, time = lapse.service.name, _shown(lapse.service.table), f"for {lapse.seconds:.1f} s"
    on_table = table and f" on {table}"
    return {
        "request": f"a bystander could not {f'{name} {table}'.strip()} {time}: {lapse.error}",
        "table": f"{table} was gone {time} before it was put back",
        "right": f"{name}{on_table} was taken away {time} before it was given back",
        "rule": f"{name}{on_table} was off {time}, so that writes went unchecked",
        "rows": f"{table} lacked {lapse.error} of its rows {time} before they were put back",
    }[lapse.service.kind]


def _shown(table: str) -> str:
    if table == EVERY_TABLE:
        return "every table"
    return table.replace("`", "").replace('"', "").removeprefix("public.").removeprefix("appdb.")
