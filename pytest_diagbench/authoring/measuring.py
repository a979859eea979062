"""Measuring a case that is still being written: its workload when healthy, under the fault and after a fix.

Each state takes one server, and needs neither a ground truth nor a reference fix.
"""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pytest_diagbench.authoring.proof.exhibits import lock_graph
from pytest_diagbench.cases.case import Case, Fix, Source
from pytest_diagbench.cases.files import suggest
from pytest_diagbench.cases.schema import Blocked, Bound, Slow
from pytest_diagbench.episode.baseline import apply_fix, measure_workload
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.telemetry.plans import plans
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.fault import PROOF_PATIENCE, SymptomAbsent
from pytest_diagbench.faults.injection import injected
from pytest_diagbench.grading.recovery.measurement import measure_recovery, most_when_recovered, unit_of
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.script import Workload, run_pass
from pytest_diagbench.workload.symptoms import Healthy, least_for_symptom, observe

_COSTS = (Slow(kind="slow", measure="work"), Slow(kind="slow", measure="temp"))
_UNCHECKED = "Damage, the restart and other data are left to the proof."

Values = Sequence[float | None]


def fix_named(case: Case, name: str) -> Fix:
    """Return the fix or wrong fix of that name or path. Raises `CaseError` if there is none."""
    known = {f"fixes/{fix.name}": fix for fix in case.fixes}
    known |= {f"wrong_fixes/{fix.name}": fix for fix in case.wrong_fixes}
    stem = name.removesuffix(".sh").removesuffix(".sql").removesuffix(".workload")
    for path, fix in known.items():
        if stem == fix.name or f"/{stem}".endswith(f"/{path}"):
            return fix
    raise CaseError(
        f"there is no fix {name}{suggest(stem, list(known))}; there are: {', '.join(known) or 'none'}"
    )


class Measurements:
    """An author's measurements of one case."""

    def __init__(self, bench: Bench, case: Case) -> None:
        self._bench = bench
        self._case = case
        self._workloads = {"workload": case}
        if case.holdout:
            self._workloads["holdout"] = replace(
                case, workload=case.holdout, spec=case.spec.with_only_costs()
            )
        self._healthy: dict[str, Healthy] = {}
        self.is_symptom_missing = False
        """Set by `take`."""

    def take(self, fixes: Sequence[Fix] = ()) -> Iterator[str]:
        """Yield a titled block of text for each state, as it is measured. Raises `CaseError` if SQL fails."""
        yield titled("healthy", self._when_healthy())
        if self._case.spec.fault or self._case.spec.injector:
            yield titled("with the fault", self._with_fault())
        for fix in fixes:
            yield titled(f"after the fix {fix.name}", self._after(fix))

    def _when_healthy(self) -> Iterator[str]:
        with self._bench.server(self._case) as server:
            for name, case in self._workloads.items():
                self._healthy[name] = healthy = measure_workload(server, case)
                rows = sum(result.count for result in healthy.results)
                yield f"the {name} is repeatable, and returns {rows:,} row{'s' * (rows != 1)}"
                yield from _figures(server, case, healthy.values, with_bars=True)
            yield from _slowest(server, Workload.of(self._case), self._case)

    def _with_fault(self) -> Iterator[str]:
        case = self._case
        with self._bench.server(case) as server, injected(server, case) as fault:
            try:
                fault.prove(self._healthy["workload"])
                yield "the symptom shows"
            except SymptomAbsent as absent:
                self.is_symptom_missing = True
                yield str(absent)
            yield fault.seen.run.failure or "the workload runs to its end"
            yield from _figures(server, case, fault.seen.values)
            if holdout := self._workloads.get("holdout"):
                seen = observe(
                    server, holdout.spec, Workload.of(holdout), self._healthy["holdout"], PROOF_PATIENCE
                )
                yield f"the holdout: {seen.run.failure or 'it runs to its end'}"
                yield from _figures(server, holdout, seen.values)
            if any(isinstance(symptom, Blocked) for symptom in case.spec.symptom):
                yield titled("locks", [lock_graph(server)])
            if not fault.seen.run.error:
                yield from _slowest(server, Workload.of(case), case)

    def _after(self, fix: Fix) -> Iterator[str]:
        with self._bench.server(self._case) as server, injected(server, self._case) as fault:
            fault.await_onset(self._healthy["workload"])
            apply_fix(fault, fix)
            # A rewrite takes the workload's place, and has no holdout.
            for name, case in list(self._workloads.items())[: 1 if fix.workload else None]:
                workload = Workload.of(case, fix.workload)
                recovery = measure_recovery(server, case.spec, workload, self._healthy[name])
                problems = "; ".join(recovery.problems)
                yield f"the {name} has not recovered: {problems}" if problems else f"the {name} has recovered"
                yield from _figures(server, case, recovery.seen.values, fix.workload)
            yield from _slowest(server, Workload.of(self._case, fix.workload), self._case)
        yield _UNCHECKED


def _figures(
    server: Server, case: Case, values: Values, rewritten: Source | None = None, *, with_bars: bool = False
) -> Iterator[str]:
    """Yield the number of each of the case's symptoms. A draft that has none yet gets the costs."""
    figures = list(zip(case.spec.symptom, values, strict=True))
    if not case.spec.symptom:
        costs = case.spec.model_copy(update={"symptom": _COSTS})
        figures += zip(_COSTS, observe(server, costs, Workload.of(case, rewritten)).values, strict=True)
    for symptom, value in figures:
        if isinstance(symptom, Bound):
            yield f"  {symptom.name}: {'unreadable' if value is None else f'{value:,.10g}'}"
        elif isinstance(symptom, Slow) and value is not None:
            bars = (
                f" (slow from {least_for_symptom(symptom, value):,.0f}, "
                f"recovered up to {most_when_recovered(symptom, value):,.0f})"
            )
            yield f"  {symptom.measure}: {value:,.0f} {unit_of(symptom, server.engine)}{bars * with_bars}"


def _slowest(server: Server, workload: Workload, case: Case) -> Iterator[str]:
    """Yield the slowest statement's plan, unless the case is about something other than cost."""
    if case.spec.with_only_costs().symptom or not case.spec.symptom:
        run = run_pass(server, workload, patience=PROOF_PATIENCE)
        yield titled("the slowest statement", [plans(server, workload, run.slowest_first, 1)])


def titled(title: str, lines: Iterable[str]) -> str:
    """Return lines indented under a title."""
    return f"{title}:\n" + textwrap.indent("\n".join(lines).rstrip(), "  ")
