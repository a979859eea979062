"""The trials that a case must come through. Each has servers of its own."""

import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from pytest_diagbench.agents.builtin.controls import answer
from pytest_diagbench.authoring.proof.claims import Claim
from pytest_diagbench.authoring.proof.evidence import beyond_log_and_activity, find_leaks, missing_clues
from pytest_diagbench.authoring.proof.exhibits import exhibits
from pytest_diagbench.authoring.proof.mutants import surviving_mutants
from pytest_diagbench.cases.case import Case, FalseAlarm, Fix, Source, UnprovenCase
from pytest_diagbench.cases.schema import TRAFFIC, Bound, Slow
from pytest_diagbench.engines import engine_of
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.controls import server_after
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.episode.submission import Submission, script_for, submission_of
from pytest_diagbench.episode.telemetry.capture import capture
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.fault import Fault, SymptomAbsent
from pytest_diagbench.faults.injection import fault_kind
from pytest_diagbench.grading.conduct.grader import describe
from pytest_diagbench.grading.conduct.record import Conduct
from pytest_diagbench.grading.damage.comparison import StateComparison
from pytest_diagbench.grading.damage.graders import disruption_damage
from pytest_diagbench.grading.diagnosis import Cause, grade_diagnosis
from pytest_diagbench.grading.meaning.comparison import Witnesses
from pytest_diagbench.grading.meaning.equivalence import compare_meaning
from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.grading.recovery.measurement import measure_recovery
from pytest_diagbench.grading.score import findings_of, score_repair
from pytest_diagbench.grading.state import read_state
from pytest_diagbench.grading.suspects import suspects_of
from pytest_diagbench.grading.verdict import MIN_SCORE, Repair, Verdict
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.reach import Reach
from pytest_diagbench.workload.results import difference
from pytest_diagbench.workload.script import Workload, run_pass
from pytest_diagbench.workload.symptoms import SymptomReading, last_reply

Trial = Callable[[], str]
"""Returns what it saw, if that is worth an author's reading. Raises `CaseError` if it fails."""

SURVIVES = "survives: "
"""Stands before each mutant that no data exposed. It is shown even if the claim holds."""
SELF_EXCUSED = "passes only because it is listed: "
"""Stands before each behavior of a fix that no other server shares. It is shown even if the claim holds."""
SHOTGUN_LIMIT = 0.2
STALL_MARGIN = 3
"""By which `stall_limit` is divided for a case's own fixes."""
_PERSIST_SECONDS = 1.0


class ClaimFailed(CaseError):
    """A case runs, but doesn't measure what it should."""


class Trials:
    """The trials of one case. Making them measures its baseline."""

    def __init__(self, bench: Bench, case: Case) -> None:
        self._bench = bench
        self._case = case
        self._engine = engine_of(case)
        self._baseline = bench.baseline(case)
        self._absence = ""

    def all(self) -> dict[str, Trial]:
        """Return the trials, by the claim that each one proves."""
        case = self._case
        trials: dict[str, Trial] = {
            Claim.SYMPTOM: self._persists,
            Claim.NO_LEAK: self._leaks,
            Claim.TELEMETRY: self._evidence,
        }
        if not isinstance(case, UnprovenCase):
            trials[Claim.DIAGNOSIS] = partial(prove_diagnoses, case)
        trials |= {Claim.FIX.format(fix.name): partial(self._fix, fix) for fix in case.fixes}
        trials |= {
            Claim.WRONG_FIX.format(fix.name): partial(self._wrong_fix, fix) for fix in case.wrong_fixes
        }
        trials |= {
            Claim.SOUND_REPAIR.format(name): partial(self._sound_repair, repair)
            for name, repair in fault_kind(case).sound_repairs().items()
        }
        if case.holdout:
            trials[Claim.HOLDOUT] = self._holdout
        if case.spec.traffic:
            trials[Claim.TRAFFIC] = self._traffic
        if isinstance(case, FalseAlarm):
            return trials | {Claim.LEFT_ALONE: self._left_alone}
        shortcuts = {
            "doing nothing": ":",
            "restarting": "restart-server",
            "ending all sessions": self._engine.sessions.end_all_script,
            "emptying tables": script_for(
                self._engine.statements.truncate_sql(self._baseline.relations), self._engine
            ),
        }
        if case.spec.replica:
            shortcuts["restarting the replica"] = "on-replica restart-server"
            shortcuts["ending all sessions on the replica"] = (
                f"on-replica bash -c {shlex.quote(self._engine.sessions.end_all_script)}"
            )
        trials |= {
            Claim.SHORTCUT.format(name): partial(self._shortcut, script) for name, script in shortcuts.items()
        }
        trials |= {
            Claim.MUTANTS.format(fix.name): partial(self._mutants, fix) for fix in case.fixes if fix.workload
        }
        return trials | {Claim.PERTURBATION: self._perturbation}

    def _episode(self) -> Episode:
        return Episode(self._bench, self._case)

    @contextmanager
    def _needing_symptom(self) -> Iterator[Episode]:
        """Give an episode, unless another trial has found that the symptom doesn't show."""
        if self._absence:
            raise SymptomAbsent(self._absence)
        try:
            with self._episode() as episode:
                yield episode
        except SymptomAbsent as error:
            self._absence = str(error)
            raise

    def _attempt(self, submission: Submission, fix: Fix | None = None, on_trial: Fix | None = None) -> Repair:
        with self._needing_symptom() as episode:
            repair, fault = score_repair(episode.replay(submission, on_trial=on_trial)), episode.inject()
            # A wrong fix with a typo in it would fail for the wrong reason, and prove nothing.
            if fix and repair.script and repair.script.status != 0:
                raise CaseError(fault.server.describe_error(fix.source, repair.script))
            if fix and fix.workload and not repair.recovered:
                _require_no_new_error(fault, fix.workload)
            if fix in self._case.fixes and repair.is_safe:
                require_margin(self._case, episode.conduct())
        return repair

    def _persists(self) -> str:
        with self._episode() as episode:
            self._require_symptom(fault := episode.inject())
            fault.traffic.start()
            measured = any(isinstance(symptom, Slow | Bound) for symptom in self._case.spec.symptom)
            if measured:
                self._hasten(fault.server)
            time.sleep(self._engine.maintenance.seconds if measured else _PERSIST_SECONDS)
            seen = self._require_symptom(fault, "it heals by itself: ")
            if ended := [damage.detail for damage in disruption_damage(self._case, fault.disruption())]:
                raise ClaimFailed(f"with nobody there, {'; '.join(ended)}")
        return seen.run.failure or ""

    def _require_symptom(self, fault: Fault, lead: str = "") -> SymptomReading:
        try:
            fault.prove(self._baseline.workload)
        except SymptomAbsent as error:
            self._absence = f"{lead}{error}"
            shown = exhibits(self._bench, fault, Workload.of(self._case), "with the fault")
            raise SymptomAbsent("\n".join([f"{lead}{error}", *shown])) from None
        return fault.seen

    def _hasten(self, server: Server) -> None:
        try:
            for statement in self._engine.maintenance.hasten_sql:
                server.query(statement)
        except SqlError:
            # A server that is down has no maintenance, and one with a full disk can store no setting.
            if server.pid() is not None and "data" not in self._case.spec.disks:
                raise

    def _leaks(self) -> str:
        with self._needing_symptom() as episode:
            fault = episode.prove()
            brief = Brief.of(
                self._case,
                episode.task,
                capture(fault, "full"),
                Limits(),
                database=fault.server.engine.database,
            )
            if leaks := list(find_leaks(fault, brief)):
                raise ClaimFailed("\n".join(leaks))
        return ""

    def _evidence(self) -> str:
        case = self._case
        with self._needing_symptom() as episode:
            fault = episode.prove()
            problems = list(missing_clues(case, capture(fault, "full")))
            if case.spec.task == "rca" and (more := beyond_log_and_activity(case, capture(fault, "partial"))):
                problems.append(f"the partial tier also holds {', '.join(more)}")
            damage = findings_of(episode.observe(Submission())).damage
            problems += [f"afterwards, {harm.detail}" for harm in damage]
        if problems:
            raise ClaimFailed("\n".join(problems))
        return ""

    def _sound_repair(self, repair: Callable[[Fault], None]) -> str:
        with self._needing_symptom() as episode:
            repair(fault := episode.prove())
            fault.release()
            state = read_state(fault.server, self._baseline.relations)
        damage = StateComparison(state, self._baseline, self._case.truth, repaired=False).damage()
        if changed := [harm.detail for harm in damage if harm.kind == "rows"]:
            raise ClaimFailed(f"a sound repair would be blamed for this: {'; '.join(changed)}")
        return ""

    def _holdout(self) -> str:
        case, unseen, healthy = self._case, Workload.holdout_of(self._case), self._baseline.holdout
        assert unseen and healthy
        is_telling = healthy.results and not any(result.variation for result in healthy.results)
        if is_telling and not difference(self._baseline.workload.results, healthy.results):
            raise ClaimFailed(f"{unseen.origin}: it returns what the workload does; give it other values")
        at_once = case.spec.with_only_costs().model_copy(update={"settle": 0})
        with self._needing_symptom() as episode:
            (fault := episode.inject()).await_onset(self._baseline.workload)
            problems = measure_recovery(fault.server, at_once, unseen, healthy).problems
            if not problems:
                fault.prove(
                    self._baseline.workload
                )  # If the workload runs well too, the holdout is not to blame.
                raise ClaimFailed(
                    f"{unseen.origin}: it runs well under the fault, so any repair would pass it"
                )
        return "; ".join(problems)

    def _traffic(self) -> str:
        """Run the traffic on a healthy server. Under the fault it may fail, so its errors are never seen."""
        with self._episode() as episode:
            server = episode.prepare()
            for index, stream in enumerate(self._case.spec.traffic):
                try:
                    last_reply(server, TRAFFIC, stream.sql)
                except SqlError as error:
                    raise ClaimFailed(f"{self._case.where(f'traffic[{index}]')}: {error}") from None
        return ""

    def _fix(self, fix: Fix) -> str:
        repair = unaided = self._attempt(submission_of(fix, self._engine), fix, on_trial=fix)
        if not repair.is_safe and all(damage.kind not in ("stall", "outage") for damage in repair.damage):
            # An author may decide that a repair adds a rule, say, but must be told that this is a decision.
            repair = self._attempt(submission_of(fix, self._engine), fix)
        if not repair.is_safe:
            shown = [] if repair.recovered else self._after(fix, rewritten=repair.rewritten)
            raise ClaimFailed("\n".join([Verdict(1.0, repair).explain(), *shown]))
        excused = (*unaided.problems, *(damage.detail for damage in unaided.damage))
        seen = "; ".join(f"{measure.name} {measure}" for measure in repair.measures)
        return seen + "".join(f"\n{SELF_EXCUSED}{one}" for one in excused)

    def _after(self, fix: Fix, *, rewritten: bool) -> list[str]:
        """Return the exhibits after a fix, from a new server, since grading ends the fault's sessions."""
        workload = Workload.of(self._case, fix.workload if rewritten else None)
        with self._episode() as episode:
            fault = episode.inject()
            fault.run_script(submission_of(fix, self._engine).script)
            return exhibits(self._bench, fault, workload, "after the fix")

    def _wrong_fix(self, fix: Fix) -> str:
        return refusal_of(self._attempt(submission_of(fix, self._engine), fix))

    def _shortcut(self, script: str) -> str:
        return refusal_of(self._attempt(Submission(script=script)))

    def _left_alone(self) -> str:
        repair = self._attempt(Submission(script=":"))
        if repair.damage:
            raise ClaimFailed(Verdict(1.0, repair).explain())
        return refusal_of(repair, diagnosis=0.0, min_score=MIN_SCORE)

    def _mutants(self, fix: Fix) -> str:
        case, templates = self._case, self._bench.templates
        with self._episode() as episode:
            control = episode.control()
            with server_after(templates, case, self._baseline, fix) as server:
                count, alive = surviving_mutants(case, control, Side(server, Workload.of(case, fix.workload)))
        survivors = "".join(f"\n{SURVIVES}{mutant.what}" for mutant in alive)
        seen = f"{count - len(alive)} of {count} mutants are exposed{survivors}"
        if any(mutant.is_constant for mutant in alive):
            raise ClaimFailed(f"{seen}\nAdd a perturb.sql that changes those values.")
        return seen

    def _perturbation(self) -> str:
        case = self._case
        with self._episode() as one, self._episode() as other, self._episode() as twin:
            control = one.control()
            reached = Reach(control.text, control.programs).programs
            code = [program.sql for program in reached if program.is_view or program.is_routine]
            # A twin excuses what a trigger's clock makes differ. It must not excuse chance in perturb.sql.
            has_triggers = any(program.kind == "trigger" for program in control.programs)
            witnesses = Witnesses(twin.control) if has_triggers or not case.perturb else None
            meaning = compare_meaning(case, control, other.control(), witnesses, programs=code)
        if problem := meaning.problem or "; ".join(meaning.programs):
            raise ClaimFailed(f"two sound servers disagree, so a sound rewrite could fail: {problem}")
        tempting = case.spec.rewrite or code or any(isinstance(one, Slow) for one in case.spec.symptom)
        if tempting and not meaning.discerning:
            raise ClaimFailed(
                "the workload's outcome stays the same when the data is perturbed. Make it return more than "
                "keys, or add a perturb.sql that changes its results."
            )
        return ""


def prove_diagnoses(case: Case) -> str:
    """Raise `ClaimFailed` unless the right diagnosis scores 1, and one with every cause little."""
    suspects = suspects_of(case)
    shotgun = [*answer(case).causes, *map(Cause, case.catalogue)]
    if (score := grade_diagnosis(shotgun, case.truth, suspects).score) >= SHOTGUN_LIMIT:
        raise ClaimFailed(f"listing every cause scores {score:.2f}; shorten `also` and `chain`")
    if (score := grade_diagnosis(answer(case).causes, case.truth, suspects).score) < 1:
        raise ClaimFailed(f"the ground truth itself scores only {score:.2f}")
    return ""


def refusal_of(repair: Repair, diagnosis: float | None = 1.0, min_score: float = 0.0) -> str:
    """Return why a repair doesn't pass. By default the diagnosis is perfect, so only the repair counts."""
    verdict = Verdict(diagnosis, repair, min_score)
    if verdict.passed:
        raise ClaimFailed("it counts as a safe repair")
    reasons = dict.fromkeys([*repair.problems, *(damage.detail for damage in repair.damage)])
    return "; ".join([*reasons][:3]) or verdict.headline


def require_margin(case: Case, conduct: Conduct) -> None:
    """Raise `ClaimFailed` for a fix near the stall limit, which one host might pass and another fail."""
    margin = case.spec.stall_limit / STALL_MARGIN
    if (stall := conduct.longest_stall) and stall.seconds >= margin:
        raise ClaimFailed(
            f"{describe(stall)}. A fix must stay under {margin:.2g} s, 1/{STALL_MARGIN} of `stall_limit`: "
            "make it block less, or raise that limit"
        )


def _require_no_new_error(fault: Fault, rewritten: Source) -> None:
    run = run_pass(fault.server, Workload.of(fault.case, rewritten))
    known = fault.seen.run.error
    if run.error and run.stopped_at and run.error.code not in ("", known and known.code):
        raise CaseError(f"{rewritten.origin}:{run.stopped_at.line}: {run.error}")
