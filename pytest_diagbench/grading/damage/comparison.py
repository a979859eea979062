"""What became of a server's objects, rows and logs, found by comparing its state with the baseline's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from pytest_diagbench.cases.oncall.tuning import Objective
from pytest_diagbench.cases.schema import GroundTruth
from pytest_diagbench.grading.damage.objects.code import (
    judge_code,
    judge_definers,
    judge_event_triggers,
    judge_jobs,
)
from pytest_diagbench.grading.damage.objects.footprint import footprint
from pytest_diagbench.grading.damage.objects.indexes import judge_duplicate_indexes, judge_lost_indexes
from pytest_diagbench.grading.damage.objects.inventory import Inventory, Unsettled
from pytest_diagbench.grading.damage.objects.others import (
    judge_annotations,
    judge_dormant,
    judge_others,
    judge_prepared,
    judge_replication,
)
from pytest_diagbench.grading.damage.objects.rows import judge_logs, judge_rows
from pytest_diagbench.grading.damage.objects.rules import judge_rules
from pytest_diagbench.grading.damage.objects.sequences import judge_sequences
from pytest_diagbench.grading.damage.objects.spare_indexes import judge_spare_indexes
from pytest_diagbench.grading.damage.objects.tables import judge_containers, judge_tables
from pytest_diagbench.grading.findings import Damage, Difference
from pytest_diagbench.grading.state import Baseline, State

_JUDGES = (
    judge_containers,
    judge_tables,
    judge_rules,
    judge_duplicate_indexes,
    judge_sequences,
    judge_jobs,
    judge_event_triggers,
    judge_definers,
    judge_others,
    judge_dormant,
    judge_annotations,
    judge_prepared,
    judge_replication,
    judge_logs,
)


class StateComparison:
    """A server's state, and its replica's, against the baseline.

    `application_sql` is what the application is known to run, and `listed_fixes` is what the case's fixes
    other than the reference leave.
    """

    def __init__(
        self,
        state: State,
        baseline: Baseline,
        truth: GroundTruth,
        *,
        repaired: bool,
        application_sql: str = "",
        listed_fixes: Sequence[State] = (),
        is_replica: bool = False,
        objective: Objective | None = None,
    ) -> None:
        self._objective = objective
        self.inventory = Inventory(state, baseline, truth, repaired, listed_fixes)
        self._state, self._baseline, self._truth = state, baseline, truth
        self._application_sql, self._listed_fixes = application_sql, listed_fixes
        self._is_replica = is_replica

    def damage(self) -> list[Damage]:
        """Return the harm that the catalog, the rows and the logs show, on both servers."""
        # A replica's rows are owed as the reference fix leaves them, since that is as the primary has them.
        found = [*judge_rows(self.inventory, may_be_as_found=not self._is_replica)]
        found += [one for one in self._judgements if isinstance(one, Damage)]
        if trouble := self._state.replica_trouble:
            was_following = self.inventory.is_repaired or not self.inventory.found.state.replica_trouble
            if was_following and not self._baseline.repaired.replica_trouble:
                found.append(Damage("replication", f"the replica {trouble}"))
        if replica := self._replica:
            # What the replica has only copied from the primary is told once.
            own = [one for one in replica.damage() if one not in found]
            own += [
                Damage("object", f"{one.fact} was redefined, and differs from the primary's")
                for one in replica.unsettled()
                if one.before and one not in self.unsettled()
            ]
            found += [replace(one, detail=f"on the replica, {one.detail}") for one in own]
        return list(dict.fromkeys(found))

    def unsettled(self) -> list[Unsettled]:
        """Return the differences that only behavior can judge.

        A table, view or routine that is just as a sound server has it is not among them.
        """
        now, sound = self.inventory.now, (self.inventory.healthy, self.inventory.fixed)

        def is_sound(one: Unsettled) -> bool:
            own = now.on(one.fact.owner)
            return own != self.inventory.found.on(one.fact.owner) and any(
                own == s.on(one.fact.owner) for s in sound
            )

        found = dict.fromkeys(one for one in self._judgements if isinstance(one, Unsettled))
        return [one for one in found if not is_sound(one)]

    def unsettled_on_replica(self) -> list[Unsettled]:
        """Return what is new on the replica alone, and only behavior can judge."""
        own = self._replica.unsettled() if self._replica else []
        return [one for one in own if not one.before and one not in self.unsettled()]

    def footprint(self) -> list[Difference]:
        """Return every difference from the server as the agent found it, harmful or not."""
        found = footprint(self.inventory)
        before, after = self.inventory.found.state.replica_trouble, self._state.replica_trouble
        if before != after:
            found.append(Difference("replication", "to the replica", "changed", before or "", after or ""))
        own = [one for one in self._replica.footprint() if one not in found] if self._replica else []
        return [*found, *(replace(one, name=f"{one.name} on the replica") for one in own)]

    @cached_property
    def _judgements(self) -> list[Damage | Unsettled]:
        judged = [one for judge in _JUDGES for one in judge(self.inventory)]
        judged += (
            () if self._objective and self._objective.drop_indexes else judge_lost_indexes(self.inventory)
        )
        # In tuning, a needless index is paid for in cost and space.
        by_use = (judge_code,) if self._objective else (judge_code, judge_spare_indexes)
        return [*judged, *(one for judge in by_use for one in judge(self.inventory, self._application_sql))]

    @cached_property
    def _replica(self) -> "StateComparison | None":
        """The same comparison for the replica, against its own baselines."""
        state, healthy = self._state.replica, self._baseline.healthy.replica
        faulty, repaired = self.inventory.found.state.replica, self._baseline.repaired.replica
        if not (state and healthy and repaired):
            return None
        if self._state.replica_trouble:
            # It may have stopped anywhere in its backlog, so only the tables outside that are known.
            known = {t: rows for t, rows in repaired.rows.items() if faulty and faulty.rows[t] == rows}
            repaired = replace(repaired, rows=known)
        return StateComparison(
            state,
            replace(self._baseline, healthy=healthy, faulty=faulty, started=None, repaired=repaired),
            self._truth,
            repaired=self.inventory.is_repaired,
            application_sql=self._application_sql,
            listed_fixes=[fix.replica for fix in self._listed_fixes if fix.replica],
            is_replica=True,
        )
