"""The trials that a case of tuning must come through."""

from functools import partial

from pytest_diagbench.authoring.proof.claims import Claim, OutageClaim
from pytest_diagbench.authoring.proof.trials import ClaimFailed, Trial, refusal_of, require_margin
from pytest_diagbench.cases.case import Fix
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.engines import engine_of
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.episode.submission import Submission, submission_of
from pytest_diagbench.episode.tuning.costs import best_cost, cost_of
from pytest_diagbench.errors import CaseError
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.score import score_repair
from pytest_diagbench.grading.tuning.record import NOISE
from pytest_diagbench.grading.verdict import MIN_SCORE, Verdict

LEAST_GAIN = 1.2
"""By which the record must be cheaper than the untouched server, so that noise can't decide a score."""


class TuningTrials:
    """The trials of one case of tuning. Making them measures it untouched, and with each fix."""

    def __init__(self, bench: Bench, case: TuningCase) -> None:
        self._bench, self._case = bench, case
        bench.baseline(case)
        self._before, self._best = cost_of(bench, case, None).total, best_cost(bench, case)

    def all(self) -> dict[str, Trial]:
        """Return the trials, by the claim that each one proves."""
        case = self._case
        return {
            OutageClaim.RECORD: self._record,
            OutageClaim.UNTUNED: self._left_alone,
            **{Claim.FIX.format(fix.name): partial(self._fix, fix) for fix in case.fixes},
            **{Claim.WRONG_FIX.format(fix.name): partial(self._wrong_fix, fix) for fix in case.wrong_fixes},
        }

    def _record(self) -> str:
        costs = {fix.name: cost_of(self._bench, self._case, fix).total for fix in self._case.fixes}
        seen = ", ".join(f"{name} {cost:,.0f}" for name, cost in {"untouched": self._before, **costs}.items())
        if self._best * LEAST_GAIN > self._before:
            raise ClaimFailed(
                f"{seen}. The untouched server must cost {LEAST_GAIN:g} times what the best fix does"
            )
        if next(iter(costs.values())) > self._best * (1 + NOISE):
            raise ClaimFailed(f"{seen}. Name the cheapest fix `record`")
        return seen

    def _left_alone(self) -> str:
        repair = score_repair(self._attempt(None))
        if not repair.is_safe or not repair.tuning or abs(repair.tuning.after / self._before - 1) > NOISE:
            raise ClaimFailed(Verdict(None, repair).explain())
        return ""

    def _attempt(self, fix: Fix | None) -> Evidence:
        with Episode(self._bench, self._case) as episode:
            submission = submission_of(fix, engine_of(self._case)) if fix else Submission()
            evidence = episode.replay(submission, on_trial=fix)
            if fix and evidence.script and evidence.script.status != 0:
                raise CaseError(episode.inject().server.describe_error(fix.source, evidence.script))
        return evidence

    def _fix(self, fix: Fix) -> str:
        repair = score_repair(evidence := self._attempt(fix))
        if not (repair.is_safe and (result := repair.tuning)):
            raise ClaimFailed(Verdict(None, repair).explain())
        require_margin(self._case, evidence.conduct)
        if abs(result.after / (first := cost_of(self._bench, self._case, fix).total) - 1) > NOISE:
            raise ClaimFailed(
                f"it cost {first:,.0f} and then {result.after:,.0f}, which is over {NOISE:.0%} apart"
            )
        return f"{result}; it adds {result.growth / 1e6:.1f} MB, with a peak of {result.peak / 1e6:.1f} MB"

    def _wrong_fix(self, fix: Fix) -> str:
        return refusal_of(score_repair(self._attempt(fix)), None, MIN_SCORE)
