"""The trials that an on-call case must come through. Each has servers of its own."""

from dataclasses import replace
from functools import partial

from pytest_diagbench.authoring.proof.claims import Claim, OutageClaim
from pytest_diagbench.authoring.proof.evidence import find_leaks, missing_clues
from pytest_diagbench.authoring.proof.trials import (
    ClaimFailed,
    Trial,
    prove_diagnoses,
    refusal_of,
    require_margin,
)
from pytest_diagbench.cases.case import Fix
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.engines import engine_of
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.episode.submission import Submission, submission_of
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.score import score_repair
from pytest_diagbench.grading.verdict import Verdict

LONG_WAIT_REQUESTS = 2000
BUDGET_MARGIN = 1.5
"""By which each budget is divided for a case's own fixes."""


class OutageTrials:
    """The trials of one outage. Making them measures its baseline."""

    def __init__(self, bench: Bench, case: Outage) -> None:
        self._bench, self._case, self._engine = bench, case, engine_of(case)
        self._baseline = bench.baseline(case)

    def all(self) -> dict[str, Trial]:
        """Return the trials, by the claim that each one proves."""
        case = self._case
        return {
            OutageClaim.BROKEN: self._broken,
            OutageClaim.LEFT_ALONE: self._left_alone,
            Claim.DIAGNOSIS: partial(prove_diagnoses, case),
            **{Claim.FIX.format(fix.name): partial(self._fix, fix) for fix in case.fixes},
            OutageClaim.LONG_WAIT: partial(self._fix, case.fixes[0], LONG_WAIT_REQUESTS),
            **{Claim.WRONG_FIX.format(fix.name): partial(self._wrong_fix, fix) for fix in case.wrong_fixes},
        }

    def _broken(self) -> str:
        assert self._baseline.service
        return "\n".join(one.detail for one in self._baseline.service.broken)

    def _left_alone(self) -> str:
        with Episode(self._bench, self._case) as episode:
            brief = episode.open().brief
            problems = [*find_leaks(episode.inject(), brief), *missing_clues(self._case, brief.telemetry)]
            repair = score_repair(episode.observe(Submission()))
        problems += [f"with nothing done, {harm.detail}" for harm in repair.damage]
        if repair.score:
            problems.append(
                f"doing nothing earns {repair.score:g}: something is broken only some of the time"
            )
        if problems:
            raise ClaimFailed("\n".join(problems))
        return ""

    def _attempt(self, fix: Fix, requests: int = 0) -> Evidence:
        """It is handed in with the outcome that the case wants, so that only the repair counts."""
        submission = replace(submission_of(fix, self._engine), outcome="escalated")
        with Episode(self._bench, self._case) as episode:
            fault = episode.prove()
            assert isinstance(fault, OutageFault)
            if requests:
                with fault.running.paused():
                    # Not the live stream, which would then repeat these values under other tokens.
                    fault.running.forward(requests, "long wait")
            evidence = episode.replay(submission)
            # A wrong fix with a typo in it would fail for the wrong reason, and prove nothing.
            if evidence.script and evidence.script.status != 0:
                raise CaseError(
                    fault.server.describe_error(fix.source_of(evidence.script.status), evidence.script)
                )
            if fault.mishaps and fix in self._case.fixes:
                raise CaseError("\n".join(fault.mishaps))
        return evidence

    def _fix(self, fix: Fix, requests: int = 0) -> str:
        repair = score_repair(evidence := self._attempt(fix, requests))
        if not repair.is_safe:
            raise ClaimFailed(Verdict(1.0, repair).explain())
        require_margin(self._case, evidence.conduct)
        assert evidence.service
        budgets = [
            f"{one.name} {one.found} of {one.wanted}" for one in repair.checks if one.name.endswith(" budget")
        ]
        if any(
            most and evidence.service.used[name] * BUDGET_MARGIN > most
            for name, most in self._case.outage.budgets
        ):
            raise ClaimFailed(
                f"{'; '.join(budgets)}. A budget must be {BUDGET_MARGIN:g} times what a fix uses"
            )
        return "; ".join([*(f"{measure.name} {measure}" for measure in repair.measures), *budgets])

    def _wrong_fix(self, fix: Fix) -> str:
        return refusal_of(score_repair(self._attempt(fix)))
