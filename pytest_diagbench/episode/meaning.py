"""Comparing a graded server's workload, views and routines with those of sound servers."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from pytest_diagbench.cases.case import FalseAlarm, Fix
from pytest_diagbench.cases.schema import Slow
from pytest_diagbench.episode.controls import server_after, sound_side
from pytest_diagbench.grading.damage.doubts import doubts_about
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.grading.score import findings_of, is_meaning_in_doubt
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.templates import Templates
from pytest_diagbench.workload.script import Workload

_CODE = re.compile(r"\b(view|function|procedure|routine|trigger|policy)\b", re.I)


def with_meaning(
    evidence: Evidence, graded: Server, templates: Templates, control: Callable[[], Side]
) -> Evidence:
    """Add how the workload and each changed view or routine differ. Without a doubt, no server is started."""
    case, workload, engine = evidence.case, evidence.workload, graded.engine
    with_workload = is_meaning_in_doubt(evidence)
    programs = _programs_in_doubt(evidence, graded)
    if not (with_workload or programs) or not graded.is_up():
        return evidence
    # Late, since it loads the SQL parser.
    from pytest_diagbench.grading.meaning.comparison import Witnesses
    from pytest_diagbench.grading.meaning.equivalence import compare_meaning

    candidate = Side(graded, workload.choice.workload if workload else Workload.of(case))
    differing: list[str] = []
    for database in sorted(programs.keys() - {engine.database}):
        with ExitStack() as stack:
            ours, theirs = (
                stack.enter_context(_viewed_in(side, database)) for side in (control(), candidate)
            )
            twin, *others = (
                partial(_started_in, stack, start, database)
                for start in _witnesses(stack, templates, evidence)
            )
            found = compare_meaning(
                replace(case, perturb=None),
                ours,
                theirs,
                Witnesses(twin, others),
                programs=programs[database],
                with_workload=False,
            )
            differing += (f"in database {database}, {one}" for one in found.programs)
    with ExitStack() as stack:
        first, *rest = _witnesses(stack, templates, evidence)
        found = compare_meaning(
            case,
            control(),
            candidate,
            Witnesses(first, rest),
            programs=programs.get(engine.database, ()),
            with_workload=with_workload,
            volatile=[table.name for table in evidence.baseline.relations if table.volatile_columns],
        )
    damage = (Damage("behavior", detail) for detail in (*found.programs, *differing))
    evidence = replace(evidence, behavior=(*evidence.behavior, *damage))
    return (
        replace(evidence, workload=replace(workload, meaning=found))
        if workload and with_workload
        else evidence
    )


def _programs_in_doubt(evidence: Evidence, graded: Server) -> dict[str, list[str]]:
    """Return the views and routines that have changed, by the database to connect to."""
    case, engine = evidence.case, graded.engine
    found: dict[str, list[str]] = {}
    if evidence.state and not isinstance(case, FalseAlarm):
        for doubt in doubts_about(
            evidence.state, evidence.vouching_baseline, case.truth, repaired=evidence.is_repaired
        ):
            if doubt.kind in ("view", "routine"):
                database = engine.database if engine.programs.spans_databases else doubt.database
                found.setdefault(database, []).append(doubt.sql)
    # With damaged rows the two servers could only differ, and the damage says it all.
    return {} if found and any(one.kind == "rows" for one in findings_of(evidence).damage) else found


def _witnesses(stack: ExitStack, templates: Templates, evidence: Evidence) -> list[Callable[[], Side]]:
    """Return how to start a twin of the control, and each server whose code a repair may go by."""
    case, baseline = evidence.case, evidence.baseline

    def start(fix: Fix | None) -> Side:
        server = stack.enter_context(server_after(templates, case, baseline, fix))
        # Always the original, or a fix's own rewrite would vouch for itself.
        return Side(server, Workload.of(case))

    # An agent sees only the faulty code. Where that was merely slow, it is the meaning to keep.
    is_only_slow = all(isinstance(symptom, Slow) for symptom in case.spec.symptom)
    faulty = [None] if baseline.faulty and (is_only_slow or not evidence.is_repaired) else []
    fixes = [fix for fix in case.fixes if fix != evidence.on_trial and _CODE.search(fix.source.text)]
    twin = partial(stack.enter_context, sound_side(templates, case, baseline))
    return [twin, *(partial(start, fix) for fix in (*faulty, *fixes))]


def _started_in(stack: ExitStack, start: Callable[[], Side], database: str) -> Side:
    return stack.enter_context(_viewed_in(start(), database))


@contextmanager
def _viewed_in(side: Side, database: str) -> Iterator[Side]:
    with side.server.viewed_in(database) as server:
        yield Side(server, Workload(side.workload.origin, (), (), ()))
