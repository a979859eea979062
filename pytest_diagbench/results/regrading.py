"""Grading a stored episode again. The agent is not run, so what it did on the live server is carried over."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import cast

from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.hashes import problem_hash, rules_hash
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.cases.schema import Task
from pytest_diagbench.cases.server_choice import on_server, parse_servers
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.judging import JUDGE_FILE, Attempt, require_gradable, verdict_of
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.episode.submission import SCRIPT_FILE, SQL_FILE, WORKLOAD_FILE, Submission
from pytest_diagbench.episode.telemetry.capture import TELEMETRY_FOLDER
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.episode.tuning.costs import best_cost
from pytest_diagbench.errors import CaseError, DiagbenchError, HarnessError, UsageError
from pytest_diagbench.grading.findings import Findings
from pytest_diagbench.grading.score import score_repair
from pytest_diagbench.grading.tuning.record import COST_VERSION
from pytest_diagbench.grading.verdict import FIRST_SCORING_VERSION, SCORING_VERSION, Repair, Verdict
from pytest_diagbench.llm.cost.prices import Prices
from pytest_diagbench.llm.models import Model
from pytest_diagbench.results.stats.summary import total_cost
from pytest_diagbench.results.store.record import (
    CONDUCT_FIELDS,
    SCORE_FIELDS,
    EpisodeRecord,
    Grounds,
    ScoreDetail,
    case_fields,
    conduct_fields,
    grounds_of,
    score_fields,
)
from pytest_diagbench.results.store.work import read_work

_CARRIED = "carried over from the original run, since what happened on the live server can't be redone"
_RESCORED = "its stored cost was scored again, against a later record"
_NOT_REPLAYED = "carried over from the original run, without replaying the script"
_REDACTED = "a secret was redacted from the stored repair, so it can't be replayed"
_OLD_RULES = "the live server was inspected under the case's earlier rules"
_OLD_SCORING = "the live server was inspected under scoring version {}, and can't be inspected again"

Files = Mapping[str, str]


@dataclass(frozen=True)
class Regrader:
    """A grader of stored episodes, with the judge and the pass mark to hold them to."""

    bench: Bench | None
    """Where scripts are replayed. Without one, their stored results are kept."""
    judge: Model | None
    min_score: float
    telemetry_budget: int
    prices: Prices
    scoring_version: int = SCORING_VERSION
    """The new run's. An earlier one is for a run whose repairs are all carried over."""
    builds: Sequence[Build] = ()
    """The servers that the user has named now. Only a build of the user's own is taken from here."""

    def regrade(
        self, stored: ScoreDetail, files: Files, case: Case, *, as_executed: bool = False
    ) -> tuple[ScoreDetail, Files]:
        """Grade a stored episode against `case`, given as written, and return its new detail and files.

        What can't be graded is an error, which keeps all that a later try needs. `as_executed` takes the
        stored repair as it is, for an unchanged case in the same run.
        """
        judge_transcript = Transcript()
        is_alike = stored.grounds is None or stored.grounds.scoring_version == self.scoring_version
        record = stored.episode.model_dump(exclude={*SCORE_FIELDS, *(() if is_alike else CONDUCT_FIELDS)})
        detail = stored.model_copy(update={"verdict": None})
        try:
            case = variant(case, stored.episode.seed)
            require_gradable(case, stored.episode.task, self.judge, "Add --judge=MODEL")
            attempt = self._attempt(stored, files, case, as_executed)
            record |= case_fields(case, cast(Task | None, stored.episode.task)) | conduct_fields(
                attempt.repair
            )
            truth = case.truth.model_dump(mode="json")
            redacted = stored.grounds.redacted if stored.grounds else ()
            grounds = grounds_of(attempt).model_copy(
                update={"scoring_version": self.scoring_version, "redacted": redacted}
            )
            detail = detail.model_copy(update={"grounds": grounds, "ground_truth": truth})
            verdict = verdict_of(attempt, self.min_score, self.judge, judge_transcript)
            if self.scoring_version != SCORING_VERSION:
                verdict = self._by_earlier_rules(verdict, stored.episode, case)
        except DiagbenchError as error:
            record |= {"status": "error", "reason": str(error)}
        else:
            record |= {"status": "scored", "reason": verdict.headline, **score_fields(verdict)}
            detail = detail.model_copy(update={"verdict": verdict})
        record["judge_cost"] = self.prices.of_replies(judge_transcript.replies, self.judge)
        episode = EpisodeRecord.model_validate(record | {"judge_tokens": dict(judge_transcript.tokens)})
        kept = {name: text for name, text in files.items() if name != JUDGE_FILE}
        heard = {JUDGE_FILE: judge_transcript.as_json()} if judge_transcript.events else {}
        return detail.model_copy(update={"episode": episode}), kept | heard

    def _by_earlier_rules(self, verdict: Verdict, stored: EpisodeRecord, case: Case) -> Verdict:
        """The causes keep their score, unless they have none or the case has changed."""
        is_kept = stored.causes_score is not None and stored.case_hash == case.digest
        by_causes = stored.causes_score if is_kept else verdict.causes_score
        return replace(
            verdict,
            diagnosis_score=verdict.judgement.score if verdict.judgement else by_causes,
            causes_score=by_causes,
            diagnosis=None,
            failure=None,  # As that version stored it. Readers work it out.
            scoring_version=self.scoring_version,
        )

    def _attempt(self, stored: ScoreDetail, files: Files, case: Case, as_executed: bool) -> Attempt:
        if (grounds := stored.grounds) is None:
            raise HarnessError("the episode's record holds no submission; run it again")
        if grounds.problem_hash != problem_hash(case):
            raise CaseError(
                f"{case.name} is not the problem that the agent was given: its ticket, set-up, "
                "workload or fault has changed. Run it again, or give --cases the case as it was"
            )
        submission, events = read_work(files, grounds)
        repair = grounds.repair
        if repair and not as_executed:
            repair = self._repair(repair, grounds, submission, case, stored.episode)
            if isinstance(case, TuningCase):
                repair = self._against_the_record(repair, case, stored.episode)
        telemetry = {
            n.removeprefix(TELEMETRY_FOLDER): text
            for n, text in files.items()
            if n.startswith(TELEMETRY_FOLDER)
        }
        return Attempt(
            case, submission, repair, telemetry, events, self.telemetry_budget, stored.episode.ending
        )

    def _repair(
        self, stored: Repair, grounds: Grounds, submission: Submission, case: Case, record: EpisodeRecord
    ) -> Repair:
        same_rules = grounds.rules_hash == rules_hash(case)
        was_live = stored.graded_on == "live"
        if not was_live and {SCRIPT_FILE, SQL_FILE, WORKLOAD_FILE} & set(grounds.redacted):
            if not same_rules or grounds.scoring_version != self.scoring_version:
                raise UsageError(f"the rules have changed, and {_REDACTED}. Run it again")
            return _noted(stored, f"carried over from the original run, since {_REDACTED}")
        if was_live or self.bench is None:
            if grounds.scoring_version != self.scoring_version:
                raise UsageError(
                    f"can't be brought from scoring version {grounds.scoring_version} to today's: "
                    + (
                        "with no script, it was graded on the live server. Run it again"
                        if was_live
                        else "replay it"
                    )
                )
            if not same_rules:
                remedy = "The repair was made on the live server: run it again" if was_live else "Replay it"
                rules = "symptom, keep, allow or reference fix has"
                if isinstance(case, TuningCase):
                    rules = "invariants, budgets, operations or exact queries have"
                raise CaseError(
                    f"{case.name} now holds a repair to other rules: its {rules} changed. "
                    f"{remedy}, or give --cases the case as it was"
                )
            return _noted(stored, _CARRIED if was_live else _NOT_REPLAYED)
        damage = tuple(found for found in stored.live_damage if found.kind not in case.spec.allow)
        on_live = Findings(damage=damage, footprint=stored.footprint, attempts=stored.attempts)
        case = on_server(case, self._server_of(record))
        terms = Terms(task="repair", access="managed" if record.access == "managed" else "full")
        try:
            with Episode(self.bench, case, terms) as episode:
                repair = score_repair(episode.replay(submission, on_live))
        except SqlError as error:
            raise HarnessError(f"a server failed during the replay: {error}") from error
        for version in range(FIRST_SCORING_VERSION, SCORING_VERSION):
            if version == grounds.scoring_version or _OLD_SCORING.format(version) in stored.notes:
                repair = _noted(repair, _OLD_SCORING.format(version))
        return repair if same_rules and _OLD_RULES not in stored.notes else _noted(repair, _OLD_RULES)

    def _against_the_record(self, stored: Repair, case: TuningCase, record: EpisodeRecord) -> Repair:
        """Score the stored costs against the case's record as it is now, on the episode's own server."""
        if (result := stored.tuning) is None:
            return stored
        if result.cost_version != COST_VERSION:
            raise UsageError(
                f"its costs have version {result.cost_version}, and this release counts by version "
                f"{COST_VERSION}. Run it again"
            )
        if record.case_hash == case.digest:
            return stored
        if self.bench is None:
            raise UsageError(f"the fixes of {case.name} have changed, and must be measured: drop --no-replay")
        placed = on_server(case, self._server_of(record))
        assert isinstance(placed, TuningCase)
        if placed.build.release != record.server_version:
            raise UsageError(
                f"it ran on version {record.server_version} of {record.engine}, and the record would be "
                f"measured on {placed.build.release}. Run it again"
            )
        try:
            result = result.against(round(best_cost(self.bench, placed), 2))
        except SqlError as error:
            raise HarnessError(f"a server failed while the record was measured: {error}") from error
        return _noted(
            replace(stored, tuning=result, score=result.score if stored.is_safe else 0.0), _RESCORED
        )

    def _server_of(self, record: EpisodeRecord) -> list[Build]:
        """A run may come from anywhere, so no program is started on its word alone."""
        if "/" not in (record.server or ""):
            return parse_servers(filter(None, [record.server]))
        if own := [one for one in self.builds if one.own and one.release == record.server_version]:
            return own
        raise UsageError(
            f"it ran on somebody's own build of PostgreSQL {record.server_version}: "
            "name that build with --server=postgres@PREFIX"
        )


def reachable_version(old: int, grounds: Sequence[Grounds], *, replays: bool) -> int:
    """Return the scoring version that regrading gives a run: today's, unless only its own can be had.

    That is where scripts aren't replayed, or every episode was a repair on the live server.
    """
    repairs = [one.repair for one in grounds if one.repair]
    are_all_live = len(repairs) == len(grounds) and all(repair.graded_on == "live" for repair in repairs)
    return old if repairs and (are_all_live or not replays) else SCORING_VERSION


def with_earlier_hearing(
    earlier: tuple[ScoreDetail, Files], later: tuple[ScoreDetail, Files]
) -> tuple[ScoreDetail, Files]:
    """Return an episode's later grading, with what the judge had cost and said in the earlier."""
    before, after, files = earlier[0].episode, later[0].episode, dict(later[1])
    spent = {
        "judge_cost": total_cost([before.judge_cost, after.judge_cost]),
        "judge_tokens": dict(Counter(before.judge_tokens) + Counter(after.judge_tokens)),
    }
    if JUDGE_FILE in earlier[1] and JUDGE_FILE in files:
        names = (JUDGE_FILE.replace(".", f".{number}.") for number in count(1))
        files[next(name for name in names if name not in files)] = earlier[1][JUDGE_FILE]
    return later[0].model_copy(update={"episode": after.model_copy(update=spent)}), files


def _noted(repair: Repair, note: str) -> Repair:
    return replace(repair, notes=tuple(dict.fromkeys([*repair.notes, note])))
