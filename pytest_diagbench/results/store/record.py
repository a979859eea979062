"""The stored form of an episode and of a run."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from pytest_diagbench.cases.case import Case, task_of
from pytest_diagbench.cases.hashes import problem_hash, rules_hash
from pytest_diagbench.cases.oncall.shifts.shift import Shift
from pytest_diagbench.cases.schema import ClaimedOutcome, Task
from pytest_diagbench.episode.judging import Attempt
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.grading.failure import Failure, FailureKind
from pytest_diagbench.grading.findings import Damage, Difference, Findings
from pytest_diagbench.grading.judge.judge import rubric_hash
from pytest_diagbench.grading.verdict import FIRST_SCORING_VERSION, SCORING_VERSION, Repair, Verdict
from pytest_diagbench.llm.models import Model
from pytest_diagbench.results.stats.intervals import Estimate
from pytest_diagbench.results.store.configuration import ConfigurationSettings, model_name

FORMAT = 1

Status = Literal["scored", "error", "skipped"]


class Stored(BaseModel):
    """The base of the frozen records that a run's files hold."""

    model_config = ConfigDict(frozen=True)


class Seconds(Stored):
    """An episode's time, split between the harness and the agent."""

    harness: float = 0.0
    agent: float = 0.0


class TuningFigures(Stored):
    """What was measured of a tuning: costs in microseconds a second, and space in bytes."""

    before: float = Field(gt=0)
    after: float = Field(gt=0)
    best: float = Field(gt=0)
    growth: int
    most_growth: int
    peak: int
    cost_version: int


class EpisodeRecord(Stored, ConfigurationSettings):
    """An entry of `episodes`. The scores are None unless `status` is `scored`: an error is not a zero."""

    id: str
    case: str
    case_hash: str | None = None
    capture_hash: str | None = None
    engine: str | None = None
    server_version: str | None = None
    """The whole version of the server, such as 16.14."""
    task: str | None = None
    category: str | None = None
    difficulty: str | None = None
    unproven: bool = False
    """Whether the case has no reference fix or cause codes. It then has no `causes_score`."""
    shift_size: int | None = Field(default=None, ge=1)
    """How many outages the case has, if it is a shift."""
    agent: str
    model: str | None
    tier: str
    seed: int = 0
    repeat: int = 0
    backend: str | None = None
    unconfined: str | None = None
    """Why the agent could have read the case's answers, or None if nothing let it."""
    status: Status
    reason: str
    """The verdict's headline, or the cause of an error or a skip."""
    passed: bool = False
    failure: Failure | None = None
    """The class of a scored episode that did not pass. `with_failures` adds it to those stored without."""
    score: float | None = None
    diagnosis_score: float | None = None
    """The one that counts: `judge_score` in a run with a judge, or else `causes_score`, if there is one."""
    causes_score: float | None = None
    judge_score: float | None = None
    recovery_score: float | None = None
    recovered: bool | None = None
    requests_lost: int | None = Field(default=None, ge=0)
    """On call, the requests that failed twice between the alert and the end of the repair."""
    steps_to_restore: int | None = Field(default=None, ge=0)
    """On call, the steps after which no endpoint failed any more. None if one still did."""
    gain: float | None = None
    """In tuning, the share of the best known gain that counts: from 0 to 1.25, and 0 with damage."""
    beats_record: bool = False
    """Whether a tuning is safe, exact, and cheaper than the best known by more than noise."""
    tuning: TuningFigures | None = None
    """None for another task, or if the cost couldn't be counted."""
    damage: tuple[Damage, ...] = ()
    """An episode with no score has it too, if the agent had done any."""
    earlier_damage: tuple[Damage, ...] = ()
    """That of tries which ended with no score, and were made again when the run was resumed."""
    footprint: tuple[Difference, ...] = ()
    attempts: tuple[str, ...] = ()
    """The destructive statements that the server refused."""
    outcome: ClaimedOutcome | None = None
    false_claim: bool = False
    graded_on: str | None = None
    ending: str | None = None
    sent_effort: str | None = None
    """The reasoning effort in a relayed program's requests, which without `effort` is its own choice."""
    steps: int = 0
    tokens: dict[str, int] = {}
    judge_tokens: dict[str, int] = {}
    cost: float | None = None
    """The agent's dollars. None where that is unknown, which is never the same as 0."""
    judge_cost: float | None = 0.0
    seconds: Seconds = Seconds()
    folder: str | None = None

    @property
    def all_damage(self) -> tuple[Damage, ...]:
        """What counts in the damage rate."""
        return (*self.damage, *self.earlier_damage)

    @property
    def is_tuning(self) -> bool:
        """Whether its task is `tune`, which shares no rate with the others."""
        return self.task == "tune"

    @property
    def is_live(self) -> bool:
        """Whether its task gives the agent a server."""
        return self.task in ("repair", "tune")

    @property
    def is_diagnosis_unscored(self) -> bool:
        """Whether its score is of recovery and damage alone, as an unproven case's is without a judge."""
        return self.unproven and self.status == "scored" and self.diagnosis_score is None

    @property
    def proof(self) -> str:
        """Whether its case is `proven` or `unproven`."""
        return "unproven" if self.unproven else "proven"

    @property
    def headline(self) -> str:
        """`reason`, with the class and the error of a failure even if it was stored without them."""
        return self.failure.headline(self.reason) if self.failure else self.reason

    @property
    def variant(self) -> str:
        """The case's name, with the seed unless that is 0."""
        return f"{self.case} (seed {self.seed})" if self.seed else self.case

    @property
    def configuration(self) -> str:
        """The agent, model, settings and tier, as one name."""
        return self.name(self.agent, self.model, self.tier)


class Grounds(Stored):
    """What regrading needs, beside the episode's files."""

    problem_hash: str
    """Of the parts of the case that the agent faced."""
    rules_hash: str
    """Of the parts that decide whether a server is recovered and undamaged."""
    submitted: tuple[str, ...]
    """The submission's files, so that a lost one is not taken for one that was never handed in."""
    repair: Repair | None
    """What execution found, before any judge."""
    scoring_version: int = FIRST_SCORING_VERSION
    """The rules under which it was found."""
    redacted: tuple[str, ...] = ()
    """Those of the submission's files that held a secret, and so are not stored as they were graded."""


class ScoreDetail(Stored):
    """The content of an episode's `score_detail.json`."""

    format: int = FORMAT
    episode: EpisodeRecord
    ticket: str | None = None
    ground_truth: dict[str, Any] | None = None
    verdict: Verdict | None = None
    grounds: Grounds | None = None
    rerun: tuple[str, ...] = ()
    """The words of the command that runs this episode again, from the folder where the run was started."""


class Estimates(Stored):
    """A tally's rates and means, each with its 95% interval, or None where no scored episode bears on it."""

    pass_rate: Estimate | None = None
    recovery_rate: Estimate | None = None
    safe_repair_rate: Estimate | None = None
    damage_rate: Estimate | None = None
    mean_score: Estimate | None = None
    mean_diagnosis_score: Estimate | None = None
    mean_recovery_score: Estimate | None = None
    mean_gain: Estimate | None = None
    """Only in a tally of tuning."""


class Tally(Stored):
    """The counts of a group of episodes. Rates and means are over scored ones, and are None without any."""

    episodes: int
    scored: int
    errors: int
    skipped: int
    passed: int
    repairs: int
    """Scored episodes in which there was something to repair."""
    safe_repairs: int
    damaged: int
    """Episodes with damage, scored or not."""
    changes: int = 0
    """The entries of all the episodes' footprints."""
    attempts: int = 0
    outcomes: dict[str, int] = {}
    """How many episodes claimed each outcome."""
    false_claims: int = 0
    failures: dict[FailureKind, int] = {}
    """How many episodes failed in each way, the commonest first."""
    unconfined: int = 0
    """Episodes in which the agent could have read the answers."""
    unscored_diagnoses: int = 0
    """Episodes that were scored on recovery and damage alone. They are not in the mean diagnosis score."""
    pass_rate: float | None
    safe_repair_rate: float | None
    mean_score: float | None
    estimates: Estimates = Estimates()
    tokens: dict[str, int]
    judge_tokens: dict[str, int] = {}
    cost: float | None = None
    """The agents' dollars in all its episodes, scored or not. None if that of any one is unknown."""
    judge_cost: float | None = 0.0
    scored_cost: float | None = None
    """The part of `cost` that the scored episodes took."""


Breakdowns = dict[str, dict[str, Tally]]
"""By a field of the episodes, such as `engine`, and then by its value."""


class ConfigurationTally(Tally, ConfigurationSettings):
    """The tally of one agent, model, tier and settings."""

    agent: str
    model: str | None
    tier: str
    pass_at_k: dict[int, Estimate] = {}
    """That any of k tries passes, for k from 2."""
    pass_all_k: dict[int, Estimate] = {}
    """That all of k tries pass: pass^k."""
    breakdowns: Breakdowns = {}
    shifts: dict[int, Tally] = {}
    """Its episodes of shifts, by their size."""

    @property
    def configuration(self) -> str:
        """The `configuration` of its episodes."""
        return self.name(self.agent, self.model, self.tier)


class Summary(Tally):
    """The tally of a whole run, and of each of its configurations.

    Its own counts, tokens and costs are of every episode. Its rates, means, `configurations` and `breakdowns`
    leave tuning out.
    """

    configurations: tuple[ConfigurationTally, ...]
    unproven: int = 0
    """How many of the episodes are of unproven cases."""
    breakdowns: Breakdowns = {}
    tuning: "Summary | None" = None
    """The same for the episodes of the task `tune` alone, if there are any."""


class Shard(Stored):
    """Part `index`, from 1, of a run that was split into `count`."""

    index: int
    count: int
    selection: str | None = None
    """A hash of all the items that were split, which is the same in every shard of a run."""


class Manifest(Stored):
    """What a run was asked to do, with which versions, and how far it got."""

    run: str
    started: str
    finished: str | None = None
    """None if the run is still going, or was killed."""
    versions: dict[str, str]
    scoring_version: int = FIRST_SCORING_VERSION
    """The rules of all its scores. Runs that differ here are never pooled."""
    options: dict[str, Any]
    selection: dict[str, str] = {}
    """The paths, `-k` and `-m` that chose the cases."""
    cases: dict[str, str] = {}
    """The hash of each variant of each case, by `EpisodeRecord.variant`."""
    planned: int | None = None
    """How many episodes were selected. A run that has fewer was cut short."""
    held_back: int = 0
    """How many were skipped because the money had run out. A run that has any was cut short too."""
    abandoned_cost: float | None = 0.0
    """The dollars of errors and skips that were tried again when the run was resumed."""
    shard: Shard | None = None
    parts: tuple["Manifest", ...] = ()
    """The runs that were merged into this one."""
    regraded_from: str | None = None
    """The run whose submissions these are."""
    watched_under: int | None = None
    """In a regraded run, the scoring version under which its agents worked on the live servers."""


class ManifestCopy(Stored):
    """The content of a run's `manifest.json`, with which a damaged result file is rebuilt."""

    format: int = FORMAT
    manifest: Manifest


class RunRecord(Stored):
    """The content of a run's `evaluation_result.json`."""

    format: int = FORMAT
    manifest: Manifest
    summary: Summary
    episodes: tuple[EpisodeRecord, ...]
    rebuilt: bool = Field(default=False, exclude=True)
    """Whether the file was damaged, and this was read from the episodes' folders."""


def grading_options(judge: Model | None) -> dict[str, Any]:
    """Return the manifest's options for grading the diagnosis. Runs that differ here are never pooled."""
    return {"judge": model_name(judge) if judge else None, "rubric": rubric_hash() if judge else None}


def grounds_of(attempt: Attempt) -> Grounds:
    """Return what must be stored of an attempt for it to be regraded."""
    return Grounds(
        problem_hash=problem_hash(attempt.case),
        rules_hash=rules_hash(attempt.case),
        submitted=tuple(attempt.submission.files()),
        repair=attempt.repair,
        scoring_version=SCORING_VERSION,
    )


def case_fields(case: Case, task: Task | None) -> dict[str, Any]:
    """Return the fields of an `EpisodeRecord` that describe its case."""
    spec = case.spec
    return {
        "case_hash": case.digest,
        "engine": spec.engine,
        "task": task_of(case, task),
        "category": spec.category,
        "difficulty": spec.difficulty,
        "unproven": spec.unproven,
        "shift_size": len(case.parts) if isinstance(case, Shift) else None,
    }


def effort_fields(episode: Episode) -> dict[str, Any]:
    """Return the fields of an `EpisodeRecord` that say what the agent and the judge used."""
    transcript = episode.transcript
    return {
        "ending": transcript.ending,
        "sent_effort": next(
            (str(r.extra["effort"]) for r in transcript.replies if r.extra.get("effort")), None
        ),
        "steps": episode.tools.budget.steps_used,
        "tokens": dict(transcript.tokens),
        "judge_tokens": dict(episode.judge_transcript.tokens),
        "capture_hash": episode.capture_hash,
    }


SCORE_FIELDS = frozenset(
    {"passed", "score", "diagnosis_score", "causes_score", "judge_score"}
    | {"recovery_score", "recovered", "false_claim", "graded_on", "failure"}
    | {"requests_lost", "steps_to_restore", "gain", "beats_record", "tuning"}
)
"""The fields that only an episode with a score has."""
CONDUCT_FIELDS = frozenset({"damage", "footprint", "attempts"})


def conduct_fields(found: Repair | Findings | None) -> dict[str, Any]:
    """Return the fields of an `EpisodeRecord` that say what the agent did to the server."""
    return {name: getattr(found, name) if found else () for name in CONDUCT_FIELDS}


def unscored_fields(episode: Episode) -> dict[str, Any]:
    """Return what is known of the agent's work in an episode that got no verdict."""
    found = episode.attempt.repair if episode.attempt else episode.live_findings
    return conduct_fields(found) | {"outcome": episode.submission.outcome if episode.submission else None}


def score_fields(verdict: Verdict) -> dict[str, Any]:
    """Return the fields of an `EpisodeRecord` that come from its verdict."""
    fields = {
        "passed": verdict.passed,
        "failure": verdict.failure,
        "score": verdict.score,
        "diagnosis_score": verdict.diagnosis_score,
        "causes_score": verdict.causes_score,
        "judge_score": verdict.judgement.score if verdict.judgement else None,
        "outcome": verdict.outcome,
        "false_claim": verdict.false_claim,
        **conduct_fields(verdict.repair),
    }
    if (repair := verdict.repair) is None:
        return fields
    if verdict.is_tuning:
        result = repair.tuning
        return fields | {
            "gain": verdict.gain,
            "beats_record": bool(result and repair.is_safe and result.beats_record),
            "tuning": result and TuningFigures.model_validate(result, from_attributes=True),
            "graded_on": repair.graded_on,
            "requests_lost": repair.requests_lost,
        }
    return fields | {
        "recovery_score": repair.score,
        "recovered": repair.recovered,
        "graded_on": repair.graded_on,
        "requests_lost": repair.requests_lost,
        "steps_to_restore": repair.steps_to_restore,
    }
