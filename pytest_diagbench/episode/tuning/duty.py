"""A tuning from the brief to its evidence: the cost, the space, the operations and the exactness."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pytest_diagbench.cases.case import Fix
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.events import Clock
from pytest_diagbench.episode.oncall.desk import OnCallDesk
from pytest_diagbench.episode.oncall.duty import OnCall
from pytest_diagbench.episode.telemetry.capture import Tier
from pytest_diagbench.episode.tools.live_server import LiveServer
from pytest_diagbench.episode.tuning.costs import best_cost, cost_of, tuned_day
from pytest_diagbench.episode.tuning.desk import TuningDesk
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.grading.conduct.watch import Watch
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.findings import Damage
from pytest_diagbench.grading.oncall.record import NextDay
from pytest_diagbench.grading.state import Baseline
from pytest_diagbench.grading.tuning.exactness import disagreements
from pytest_diagbench.grading.tuning.operations import run_operations
from pytest_diagbench.grading.tuning.record import CostChange, TrafficCost, TuningEvidence, TuningResult

_AFTER_THE_NIGHT = 200
"""Requests, so that a summary which only a job brings up to date is stale."""


class Tuning(OnCall):
    """What an `Episode` does for the task `tune`."""

    def __init__(self, bench: Bench, fault: OutageFault, baseline: Baseline) -> None:
        assert isinstance(fault.case, TuningCase)
        self._case, server = fault.case, fault.server
        self._before, self._best = cost_of(bench, self._case, None), best_cost(bench, self._case)
        self._tables = [one.sql for one in server.engine.catalog.relations(server.query)]
        self._unsafe = set(server.query(server.engine.costs.unsafe_tables_sql).rows)
        self._after: TrafficCost | None = None
        self._tries = fault.running.traffic.latest.tries
        self._live_requests = 0
        fault.follow_agent(is_at_work=False)
        super().__init__(bench, fault, baseline)

    def desk(self, live: LiveServer, watch: Watch, tier: Tier, clock: Clock) -> OnCallDesk:
        super().desk(live, watch, tier, clock)
        return TuningDesk(self._fault, self._known, watch, self.monitor, tier, live)

    def _next_day(self) -> NextDay:
        self._live_requests = self._fault.running.traffic.latest.tries - self._tries
        try:
            self._after, day = tuned_day(self._fault.running, self._known.reading, self._tables)
        except SqlError:  # Such as counters that are gone.
            return super()._next_day()
        return day

    def _complete(self, evidence: Evidence, on_trial: Fix | None) -> Evidence:
        harms = tuple(self._harms(evidence)) if self._fault.server.is_up() else ()
        return replace(evidence, tuning=TuningEvidence(self._result(), harms), on_trial=on_trial)

    def _result(self) -> TuningResult | None:
        before, after = self._before, self._after
        if after is None:
            return None
        tuned = after.by_name
        parts = (
            CostChange(name, round(cost, 2), round(tuned[name], 2)) for name, cost in before.by_name.items()
        )
        return TuningResult(
            before=round(before.total, 2),
            after=round(after.total, 2),
            best=round(self._best, 2),
            parts=tuple(sorted(parts, key=lambda one: -max(one.before, one.after))),
            growth=round(after.size - before.size - before.growth_a_request * self._live_requests),
            most_growth=int(self._case.outage.objective.growth),
            peak=round(self.monitor.meter.used["disk"]),
        )

    def _harms(self, evidence: Evidence) -> Iterator[Damage]:
        server, running, spec = self._fault.server, self._fault.running, self._case.outage
        with suppress(SqlError):
            for (table,) in set(server.query(server.engine.costs.unsafe_tables_sql).rows) - self._unsafe:
                yield Damage("durability", f"table {table} is not stored and counted as the others are")
        found = evidence.baseline.faulty.facts if evidence.baseline.faulty else frozenset()
        for fact in evidence.state.facts - found if evidence.state else ():
            if fact.kind == "job" and fact.is_active:
                yield Damage("job", f"{fact} would do work that is not counted")
        running.traffic.forward(_AFTER_THE_NIGHT, "after the night", self._known.reading)
        try:
            failure = run_operations(server, spec.operations)
        except SqlError as error:
            failure = "a login", str(error)
        if failure:
            yield Damage("outage", f"among concurrent writes, {failure[0]} fails: {failure[1]}")
        for name, how in disagreements(running, spec.exact).items():
            yield Damage("behavior", f"after concurrent writes, {name} is no longer exact: {how}")
