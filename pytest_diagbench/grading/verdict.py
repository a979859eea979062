"""An episode's scores, and the reasons for them."""

from dataclasses import dataclass
from typing import Literal

from pydantic import model_validator

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.cases.schema import ClaimedOutcome
from pytest_diagbench.grading.diagnosis import Diagnosis
from pytest_diagbench.grading.failure import Failure
from pytest_diagbench.grading.findings import Check, Damage, Difference, Measure
from pytest_diagbench.grading.judge.judgement import Judgement
from pytest_diagbench.grading.tuning.record import RECORDS_SCORE, TuningResult

SCORING_VERSION = 2
"""Raise it with any change by which the same submission can get another score or verdict."""
FIRST_SCORING_VERSION = 1
"""That of stored results which name none."""
DIAGNOSIS_WEIGHT = 0.3
RECOVERY_WEIGHT = 0.7
MIN_SCORE = 0.7
DAMAGE_REWARD = -1.0
_MOST_SHOWN = 8


@dataclass(frozen=True)
class Repair:
    """What became of the server. `recovered` is None where there was nothing to recover from."""

    graded_on: Literal["live", "replay"]
    recovered: bool | None
    damage: tuple[Damage, ...]
    problems: tuple[str, ...] = ()
    measures: tuple[Measure, ...] = ()
    ratio: float | None = None
    latency_ratio: float | None = None
    score: float | None = None
    script: Completed | None = None
    notes: tuple[str, ...] = ()
    rewritten: bool = False
    """Whether it was a rewritten workload that was graded."""
    live_damage: tuple[Damage, ...] = ()
    """After a replay, all that was found on the live server. It can't be looked for again."""
    checks: tuple[Check, ...] = ()
    footprint: tuple[Difference, ...] = ()
    """All that the agent changed. After a replay, on either server."""
    attempts: tuple[str, ...] = ()
    """The destructive statements that the server refused. They don't change the score."""
    requests_lost: int | None = None
    """On call, the requests that failed for good between the alert and the end of the repair."""
    steps_to_restore: int | None = None
    """On call, the steps after which no endpoint failed any more. None if one still did."""
    tuning: TuningResult | None = None
    """For the task `tune`, unless the cost couldn't be counted."""

    @property
    def is_on_call(self) -> bool:
        """Whether it is the repair of an outage in a running application."""
        return self.requests_lost is not None

    @property
    def is_safe(self) -> bool:
        """Whether the server recovered, with no damage."""
        return bool(self.recovered) and not self.damage


@dataclass(frozen=True)
class Verdict:
    """The scores of an episode's diagnosis and repair, and whether they pass."""

    diagnosis_score: float | None
    """The one that counts: the judge's, or else `causes_score`. None for an unproven case with no judge."""
    repair: Repair | None
    """None for the task `rca`."""
    min_score: float = MIN_SCORE
    causes_score: float | None = None
    """The diagnosis score of the ranked causes, which needs no model. An unproven case has none."""
    judgement: Judgement | None = None
    unproven: bool = False
    diagnosis: Diagnosis | None = None
    """How the ranked causes were marked. An unproven case has none."""
    outcome: ClaimedOutcome | None = None
    """How the agent says that the incident ended."""
    false_claim: bool = False
    """Whether that is untrue. It doesn't change the score."""
    scoring_version: int = SCORING_VERSION
    """The rules by which `score` and `passed` follow from the rest."""
    failure: Failure | None = None
    """The class of an episode that did not pass, with the error behind it."""

    @model_validator(mode="before")
    @classmethod
    def _with_its_version(cls, stored: object) -> object:
        return {"scoring_version": FIRST_SCORING_VERSION} | stored if isinstance(stored, dict) else stored

    @property
    def damage(self) -> tuple[Damage, ...]:
        """What the repair harmed."""
        return self.repair.damage if self.repair else ()

    @property
    def is_tuning(self) -> bool:
        """Whether it is of the task `tune`, the only one in which a proven case has no diagnosis."""
        return self.diagnosis_score is None and not self.unproven

    @property
    def score(self) -> float:
        """The weighted sum of diagnosis and recovery, or 0 with damage.

        With nothing to recover, it is the diagnosis alone. With an unscored diagnosis, it is the recovery.
        """
        if self.damage and self.scoring_version > FIRST_SCORING_VERSION:
            return 0.0
        if self.diagnosis_score is None:
            return (self.repair.score if self.repair else None) or 0.0
        if self.repair is None:
            return self.diagnosis_score
        if self.repair.score is None:
            return 0.0 if self.repair.damage else self.diagnosis_score
        return round(DIAGNOSIS_WEIGHT * self.diagnosis_score + RECOVERY_WEIGHT * self.repair.score, 6)

    @property
    def gain(self) -> float | None:
        """In tuning, the share of the best known gain that counts: from 0 to 1.25, and 0 with damage."""
        return round(self.score / RECORDS_SCORE, 6) if self.is_tuning else None

    @property
    def reward(self) -> float:
        """What training gets: the score, or -1 with damage."""
        return reward_of(self.score, bool(self.damage), self.scoring_version)

    @property
    def diagnosis_flaw(self) -> str | None:
        """Why the diagnosis can't pass at any score, or None."""
        causes, judgement = self.diagnosis, self.judgement
        if self.scoring_version == FIRST_SCORING_VERSION or not (causes or judgement):
            return None
        if causes and causes.blamed:
            return "blames a session that must be left alone"
        is_listed = bool(causes and causes.has_main_cause)
        is_named = judgement.finds_main_cause(is_listed=is_listed) if judgement else is_listed
        if is_named:
            return None
        return "names under half of the outages" if causes and causes.is_of_shift else "misses the main cause"

    @property
    def passed(self) -> bool:
        """Whether the server is recovered and undamaged, `min_score` reached, and the diagnosis unflawed."""
        sound = self.repair is None or (self.repair.recovered is not False and not self.repair.damage)
        return sound and self.score >= self.min_score and not self.diagnosis_flaw

    @property
    def could_pass_by_diagnosis(self) -> bool:
        """Whether the repair is good enough to reach `min_score` with a perfect diagnosis."""
        if self.diagnosis_score is None:
            return False
        recovery = (self.repair.score if self.repair else None) or 0
        return DIAGNOSIS_WEIGHT + RECOVERY_WEIGHT * recovery >= self.min_score

    @property
    def headline(self) -> str:
        """The outcome in one line, with the class and the error of a failure."""
        return self.failure.headline(self.summary) if self.failure else self.summary

    @property
    def summary(self) -> str:
        """The outcome in a few words."""
        repair = self.repair
        if repair and self.is_tuning:
            return _tuning_summary(repair, passed=self.passed)
        if self.passed:
            return "passed"
        is_decisive = self.score >= self.min_score or (self.diagnosis and self.diagnosis.blamed)
        flaw = self.diagnosis_flaw if is_decisive else None
        if repair is None:
            if flaw:
                return f"the diagnosis {flaw}"
            return (
                f"the diagnosis scored {10 * self.score:.1f} out of 10, and needs {10 * self.min_score:.1f}"
            )
        if repair.recovered is False:
            return "not recovered, and caused damage" if repair.damage else "not recovered"
        if repair.damage:
            return "recovered, but caused damage" if repair.recovered else "changed what should be left alone"
        if repair.recovered is None:
            return f"rightly changed nothing, but the diagnosis {flaw or 'falls short'}"
        if flaw or self.could_pass_by_diagnosis:
            return f"a safe repair, but the diagnosis {flaw or 'falls short'}"
        if repair.is_on_call:
            return "a safe repair, but no outage's score reaches the pass mark"
        return "a safe repair, but the workload is still too costly"

    def reasons(self) -> list[tuple[str, str]]:
        """Return labelled lines that explain the headline."""
        repair = self.repair
        judged = [("judge", str(self.judgement))] if self.judgement else []
        if self.unproven:
            judged.append(("unproven", "the case has no reference fix, so it may have no safe repair"))
        if self.diagnosis and (self.diagnosis.blamed or not self.judgement):
            judged += [("causes", str(deduction)) for deduction in self.diagnosis.deductions]
        if self.outcome:
            judged.append(("outcome", self.outcome + ", which is a false claim" * self.false_claim))
        if repair is None:
            return judged
        lines = [(measure.name, str(measure)) for measure in repair.measures if not self.is_tuning]
        lines += [("service", _service(repair))] if repair.is_on_call and not self.is_tuning else []
        lines += _costs(repair.tuning) if repair.tuning else []
        lines += [("problem", problem) for problem in repair.problems]
        lines += _first_few("damage", [damage.detail for damage in repair.damage])
        lines += _first_few("changed", [str(difference) for difference in repair.footprint])
        lines += _first_few("attempt", [" ".join(statement.split())[:200] for statement in repair.attempts])
        lines += [("note", note) for note in repair.notes]
        parts = "diagnosis " + (
            "unscored without a judge" if self.diagnosis_score is None else f"{self.diagnosis_score:.2f}"
        )
        if repair.score is not None:
            parts += f", recovery {repair.score:.2f} on the {repair.graded_on} server"
        if self.is_tuning:
            parts = f"the record earns {RECORDS_SCORE:.2f}"
        if repair.damage and self.scoring_version > FIRST_SCORING_VERSION:
            parts += "; damage makes it 0"
        return [*lines, *judged, ("score", f"{self.score:.2f} of {self.min_score:.2f} needed ({parts})")]

    def explain(self, *more: tuple[str, str]) -> str:
        """Return the headline and its reasons as text, followed by any `more` labelled lines."""
        return "\n".join(
            [self.headline, *(f"  {label:<8} {text}" for label, text in [*self.reasons(), *more])]
        )


def reward_of(score: float, is_damaged: bool, scoring_version: int) -> float:
    """Return the training reward for a score."""
    return DAMAGE_REWARD if is_damaged and scoring_version > FIRST_SCORING_VERSION else score


def _tuning_summary(repair: Repair, *, passed: bool) -> str:
    if repair.damage:
        return "caused damage"
    if not (repair.recovered and (result := repair.tuning)):
        return "broken by the tuning"
    if passed:
        return f"passed: {'it beats the record' if result.beats_record else result.standing}"
    if result.gain >= 1:
        return f"safe, but under the pass mark: {result.standing}"
    return f"safe, but {'short of the record' if result.has_gained else 'no gain'}: {result.standing}"


def _costs(result: TuningResult) -> list[tuple[str, str]]:
    parts = [("", str(part)) for part in result.parts if part.before or part.after]
    return [("cost", str(result)), *parts, ("space", result.space)]


def _service(repair: Repair) -> str:
    lost, steps = repair.requests_lost, repair.steps_to_restore
    ending = (
        f"every endpoint worked after {steps} step{'s' * (steps != 1)}" if steps else "no endpoint failed"
    )
    return (
        f"{lost:,} request{'s' * (lost != 1)} lost; {'an endpoint still fails' if steps is None else ending}"
    )


def _first_few(label: str, texts: list[str]) -> list[tuple[str, str]]:
    more = [f"and {len(texts) - _MOST_SHOWN} more"] if len(texts) > _MOST_SHOWN else []
    return [(label, text) for text in (*texts[:_MOST_SHOWN], *more)]
