"""Settling the doubts about what a repair under traffic has added or restated, on servers with its rows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial

from pytest_diagbench.cases.case import Fix
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.episode.baseline import apply_fix
from pytest_diagbench.episode.oncall.baseline import outage_on_new_server
from pytest_diagbench.episode.oncall.copying import copy_rows
from pytest_diagbench.grading.behavior.settling import Controls, ControlServer, settle_doubts
from pytest_diagbench.grading.damage.doubts import Doubt, doubts_about
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.grading.score import findings_of
from pytest_diagbench.grading.tuning.exactness import differing_endpoints
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.templates import Templates
from pytest_diagbench.workload.reach import Reach, write_targets
from pytest_diagbench.workload.script import Workload

_CODE = ("view", "routine")


def with_doubts_settled(evidence: Evidence, graded: Server, templates: Templates) -> Evidence:
    """Add where tables, views and routines behave as no sound server's do. This uses the server up."""
    case, state = evidence.case, evidence.state
    assert isinstance(case, Outage)
    if state is None or findings_of(evidence).damage:
        return evidence
    doubts = doubts_about(state, evidence.vouching_baseline, case.truth, repaired=evidence.is_repaired)
    if not (doubts and graded.is_up() and (doubts := _beyond_invariants(doubts, graded))):
        return evidence
    with ExitStack() as stack:
        controls = _CopiedControls(stack, templates, evidence, graded)
        doubts = controls.comparable(doubts)
        if isinstance(case, TuningCase) and (inexact := controls.compare_endpoints(doubts)):
            return replace(evidence, behavior=inexact)
        found = settle_doubts(
            case, evidence.baseline.relations, doubts, graded, controls, repaired=evidence.is_repaired
        )
        code = [one.sql for one in doubts if one.kind in _CODE and one.database in ("", state.database)]
        return replace(evidence, behavior=found or controls.compare_code(code))


def _beyond_invariants(doubts: Sequence[Doubt], graded: Server) -> list[Doubt]:
    """The fault's own triggers and writing routines can be mended in many ways: the invariants judge."""
    programs = graded.engine.programs.programs(graded.query)

    def is_theirs(doubt: Doubt) -> bool:
        writes = doubt.kind == "routine" and write_targets(Reach(doubt.sql, programs).text)
        return doubt.is_involved and bool(writes or (doubt.kind == "trigger" and doubt.before))

    return [one for one in doubts if not is_theirs(one)]


class _CopiedControls(Controls):
    def __init__(self, stack: ExitStack, templates: Templates, evidence: Evidence, graded: Server) -> None:
        assert isinstance(evidence.case, Outage)
        self._stack, self._templates, self._graded, self._case = stack, templates, graded, evidence.case
        self._is_repaired, baseline = evidence.is_repaired, evidence.baseline
        states = (baseline.healthy, baseline.faulty, baseline.repaired, evidence.state)
        self._unchanged = {
            table.sql
            for table in baseline.relations
            if not table.lasting and len({state and state.rows[table.name] for state in states}) == 1
        }
        self._unlike: set[str] = set()
        self._reading = baseline.service.reading if baseline.service else ()
        # A tuned server must behave as an untouched one, whatever a fix does.
        self._fixes: list[Fix | None] = [None] if isinstance(self._case, TuningCase) else [*self._case.fixes]

    def comparable(self, doubts: Sequence[Doubt]) -> list[Doubt]:
        """Leave out those about a table that the control can't hold the graded server's rows in."""
        if not any(one.before or one.kind not in _CODE for one in doubts):
            return []
        programs = self._first.engine.programs.programs(self._first.query)
        return [one for one in doubts if not any(map(Reach(one.sql, programs).mentions, self._unlike))]

    def first(self) -> Server:
        return self._first

    def others(self) -> Iterator[ControlServer]:
        if self._fixes[0]:
            yield ControlServer(self._healthy(self._first))
            yield ControlServer(self._after(None, self._first), is_faulty=True)
            yield from (ControlServer(self._after(fix, self._first)) for fix in self._fixes[1:])

    def compare_endpoints(self, doubts: Sequence[Doubt]) -> tuple[Damage, ...]:
        """Compare the reading endpoints that reach a view, a routine or a table that is in doubt."""
        changed = [one.sql for one in doubts if one.before]
        programs = self._first.engine.programs.programs(self._first.query) if changed else []
        endpoints = self._case.application.endpoints
        names = [n for n in self._reading if any(map(Reach(endpoints[n].sql, programs).mentions, changed))]
        found = differing_endpoints(self._case, names, self._graded, self._first) if names else ()
        return tuple(Damage("behavior", detail) for detail in found)

    def compare_code(self, programs: Sequence[str]) -> tuple[Damage, ...]:
        """Compare views and routines on other data. `first` stays as it is, for later servers to copy."""
        if not programs:
            return ()
        # Late, since it loads the SQL parser.
        from pytest_diagbench.grading.meaning.comparison import Witnesses
        from pytest_diagbench.grading.meaning.equivalence import compare_meaning

        case, source = self._case, self._first
        fixes = [*self._fixes[1:], *([] if self._is_repaired else [None])]
        twin = partial(self._side, partial(self._after, self._fixes[0], source))
        starts = [partial(self._healthy, source), *(partial(self._after, fix, source) for fix in fixes)]
        witnesses = Witnesses(twin, [partial(self._side, start) for start in starts if self._fixes[0]])
        found = compare_meaning(
            case, twin(), Side(self._graded, self._nothing), witnesses, programs=programs, with_workload=False
        )
        return tuple(Damage("behavior", detail) for detail in found.programs)

    @cached_property
    def _first(self) -> Server:
        return self._stack.enter_context(self._after(self._fixes[0], self._graded))

    @cached_property
    def _nothing(self) -> Workload:
        return Workload(self._case.workload.origin, (), (), ())

    def _side(self, start: Callable[[], AbstractContextManager[Server]]) -> Side:
        return Side(self._stack.enter_context(start()), self._nothing)

    @contextmanager
    def _after(self, fix: Fix | None, source: Server) -> Iterator[Server]:
        with outage_on_new_server(self._templates, self._case) as fault:
            if fix:
                apply_fix(fault, fix)
            fault.calm()
            fault.release()
            fault.running.run_jobs()
            unlike = copy_rows(source, fault.server, self._unchanged)
            self._unlike |= unlike if source is self._graded else set()
            yield fault.server

    @contextmanager
    def _healthy(self, source: Server) -> Iterator[Server]:
        with self._templates.server(self._case) as server:
            copy_rows(source, server, self._unchanged)
            yield server
