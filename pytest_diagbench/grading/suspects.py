"""What a case's fault tells about a diagnosis: which names are at fault, and which must not be blamed."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.catalogue import published
from pytest_diagbench.cases.oncall.shifts.shift import Shift
from pytest_diagbench.cases.schema import ADMIN, APP, AT_REPLICA, BYSTANDER, Blocked, TrueCause
from pytest_diagbench.engines import engine_of
from pytest_diagbench.faults.fault import BYSTANDER_NAMES
from pytest_diagbench.grading.mentions import folded

_SLOT_CAUSES = {"connection_leak", "connection_exhaustion"}
SESSION_CAUSES = frozenset(
    {"lock_contention", "idle_in_transaction", "long_running_transaction", "ddl_lock_queue", "flush_wait"}
    | {"gap_lock_contention", "advisory_lock_leak", "explicit_table_lock", "global_read_lock", "purge_lag"}
    | {"vacuum_blocked", "runaway_query", *_SLOT_CAUSES}
)
"""The codes of what a session does, as opposed to what is wrong with the schema or a setting."""

_HOLDS = re.compile(r"\b(begin|start\s+transaction|lock|flush|autocommit|get_lock|pg_advisory_lock)\b", re.I)
_HEADS_A_QUEUE = re.compile(r"(^|;)\s*(alter|create|drop|truncate|rename|reindex|vacuum|lock|flush)\b", re.I)
_CREATED = re.compile(
    r"\bcreate\b[^;(]{0,80}?\b(?:table|view|index|function|procedure|trigger|sequence|schema)\s+"
    r"""(?:concurrently\s+)?(?:if\s+not\s+exists\s+)?(?!on\s|concurrently\s)(?:["`]?\w+["`]?\.)?["`]?(\w+)""",
    re.I,
)
_MENDED = re.compile(
    r"\b(?:function|procedure|trigger|view|index|event|policy|(?:re)?set)\s+"
    r"(?:(?:concurrently|if|not|exists|persist|global)\s+)*(?:\w+\.)?(\w+)",
    re.I,
)


@dataclass(frozen=True)
class Suspects:
    """What a case tells a diagnosis's grader beyond its ground truth. Every name is `folded`."""

    culprits: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By a cause's code: the sessions at fault, and then the accounts that tell them from the kept ones."""
    mended: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """By a cause's code: its related objects that the fault changes and the reference fix mends."""
    shared: frozenset[str] = frozenset()
    """The accounts that a culprit shares with others. They neither earn nor cost."""
    protected: frozenset[str] = frozenset()
    """The kept sessions and the bystanders, with their own accounts."""
    waiting: frozenset[str] = frozenset()
    """The sessions that wait for a lock."""
    sessions: frozenset[str] = frozenset()
    """Every session and account of the case."""
    schema: frozenset[str] = frozenset()
    """Its tables, views, indexes and routines."""
    by_id: Mapping[str, str] = field(default_factory=dict)
    """Sessions' names, by the process id that the telemetry shows."""


@dataclass(frozen=True)
class _Session:
    name: str
    account: str
    is_kept: bool
    waits: bool
    may_harm: bool
    """Whether it holds a lock or a snapshot, keeps running, or heads a queue."""
    is_pool: bool


def suspects_of(case: Case, telemetry: Mapping[str, str] | None = None) -> Suspects:
    """Derive the suspects from a case's fault, and their process ids from an episode's telemetry."""
    found = _suspects_of(case, telemetry or {})
    if not isinstance(case, Shift):
        return found
    # Which session is plainly at fault can only be told within an outage.
    culprits: dict[str, tuple[str, ...]] = {}
    for part in case.parts:
        for code, some in _suspects_of(part, {}).culprits.items():
            culprits[code] = (*culprits.get(code, ()), *some)
    return replace(found, culprits=culprits)


def _suspects_of(case: Case, telemetry: Mapping[str, str]) -> Suspects:
    sessions = _sessions(case)
    common = {ADMIN, APP, *(one.account for one in sessions if one.is_kept)}
    at_fault: dict[str, list[_Session]] = {}
    for cause in case.truth.causes:
        at_fault[cause.code] = _at_fault(case, cause, sessions, is_first=not any(at_fault.values()))
    culprits = {
        code: (*(one.name for one in some), *sorted({one.account for one in some} - common))
        for code, some in at_fault.items()
    }
    kept = {name for one in sessions if one.is_kept for name in (one.name, one.account)} - {ADMIN, APP}
    protected = frozenset({*kept, BYSTANDER, *map(folded, BYSTANDER_NAMES)})
    others = [*case.spec.accounts, *(stream.name for stream in case.spec.traffic)]
    scripts = [*(layer.text for layer in case.layers), case.fault.text]
    return Suspects(
        culprits=culprits,
        mended={cause.code: _mended(case, cause) for cause in case.truth.causes},
        shared=frozenset({one.account for some in at_fault.values() for one in some} & common),
        protected=protected,
        waiting=frozenset(one.name for one in sessions if one.waits),
        sessions=protected.union(map(folded, others), (one.name for one in sessions)),
        schema=frozenset(folded(name) for script in scripts for name in _CREATED.findall(script)),
        by_id=_by_id(engine_of(case).telemetry.activity_file, telemetry),
    )


def _sessions(case: Case) -> list[_Session]:
    sessions = []
    for name in dict.fromkeys(step.session for step in case.spec.fault if step.session):
        steps = [step for step in case.spec.fault if step.session == name]
        first, last = steps[0], steps[-1]
        holds = last.then == "run" or any(_HOLDS.search(s.sql or "") for s in steps)
        waits = last.then == "block"
        may_harm = bool(_HEADS_A_QUEUE.search(last.sql or "")) if waits else holds
        account = first.account.removesuffix(AT_REPLICA)
        is_kept, is_pool = name in case.spec.keep.sessions, first.copies != 1 and not waits
        sessions.append(_Session(folded(name), account, is_kept, waits, may_harm, is_pool))
    return sessions


def _at_fault(
    case: Case, cause: TrueCause, sessions: Sequence[_Session], *, is_first: bool
) -> list[_Session]:
    """The sessions that the ground truth names, or else those that the fault leaves no doubt about."""
    free = [one for one in sessions if not one.is_kept]
    if (named := _named(free, (*cause.objects, *cause.any_of))) or cause.any_of:
        return named
    codes = {cause.code, *cause.also}
    is_blocking = cause.code not in published() and any(isinstance(s, Blocked) for s in case.spec.symptom)
    if not (is_blocking or codes & SESSION_CAUSES):
        return []
    able = [one for one in free if one.may_harm or (one.is_pool and codes & _SLOT_CAUSES)]
    is_plain = is_first and sum(not one.waits for one in able) <= 1
    return _named(able, cause.related) or (able if is_plain else [])


def _mended(case: Case, cause: TrueCause) -> frozenset[str]:
    if cause.any_of or not (cause.objects and case.reference):
        return frozenset()
    broken = "\n".join(step.sql for step in case.spec.fault if step.sql and not step.session)
    in_fault, in_fix = (map(folded, _MENDED.findall(text)) for text in (broken, case.reference.source.text))
    return frozenset(map(folded, cause.related)).intersection(in_fault, in_fix)


def _named(sessions: Sequence[_Session], names: Sequence[str]) -> list[_Session]:
    wanted = set(map(folded, names))
    by_name = [one for one in sessions if one.name in wanted]
    return by_name or [one for one in sessions if one.account in wanted - {ADMIN, APP}]


def _by_id(activity_file: str, telemetry: Mapping[str, str]) -> dict[str, str]:
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for text in (text for file, text in telemetry.items() if file.endswith(activity_file)):
        with suppress(csv.Error):
            for row in csv.DictReader(io.StringIO(text)):
                number, name = (
                    row.get("pid", row.get("id")),
                    row.get("application_name", row.get("program_name")),
                )
                if number and name:
                    seen[number].add(folded(name))
    # A replica hands out the same ids as its primary.
    return {number: names.pop() for number, names in seen.items() if len(names) == 1}
