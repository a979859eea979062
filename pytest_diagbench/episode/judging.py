"""From a submission, and what execution found, to a verdict. Episodes and regrading both end here."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_diagbench.cases.case import Case, FalseAlarm, UnprovenCase
from pytest_diagbench.cases.oncall.shifts.shift import Shift
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.cases.ops import as_telemetry
from pytest_diagbench.clipping import clip
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.classifying import classify
from pytest_diagbench.episode.events import Event, ModelEvent, QuestionEvent, StatementEvent, ToolEvent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.telemetry.summarize import reduce_telemetry
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import Unsupported, UsageError
from pytest_diagbench.grading.diagnosis import grade_diagnosis
from pytest_diagbench.grading.judge.judge import Judge, Work
from pytest_diagbench.grading.suspects import suspects_of
from pytest_diagbench.grading.verdict import Repair, Verdict
from pytest_diagbench.llm.models import Model, environment, secrets
from pytest_diagbench.redaction.redactor import redactor_for

JUDGE_FILE = "judge_transcript.json"
_LONGEST_TRANSCRIPT = 120_000
_SHORTEST_PART = 200


@dataclass(frozen=True)
class Attempt:
    """An agent's finished work on a case."""

    case: Case
    submission: Submission
    repair: Repair | None
    """What execution found. None for the task `rca`."""
    telemetry: Mapping[str, str]
    events: Sequence[Event]
    telemetry_budget: int = Limits.telemetry
    ending: str | None = None
    """Why the agent stopped, where that was not its own choice."""


def require_gradable(
    case: Case, task: str | None, judge: Model | None, remedy: str = "Add --diag-judge=MODEL"
) -> None:
    """Refuse the task `rca` where it can't be graded, before anything is spent on it.

    Without a `task`, the case's own is meant.
    """
    if isinstance(case, TuningCase) and task == "rca":
        raise Unsupported("a case of tuning has nothing to diagnose")
    if isinstance(case, Shift) and case.late and task == "rca":
        raise Unsupported(
            "some of the shift's outages arrive while the agent works, so no capture shows them"
        )
    if isinstance(case, UnprovenCase) and judge is None and (task or case.spec.task) == "rca":
        raise UsageError(
            f"{case.name} is unproven: it has no cause codes, so only a judge can grade its diagnosis, "
            f"which is all that the task rca has. {remedy}"
        )


def verdict_of(
    attempt: Attempt, min_score: float, judge: Model | None, judge_transcript: Transcript
) -> Verdict:
    """Grade the diagnosis, by the judge if there is one, and join it with the repair.

    `judge_transcript` takes the judge's prompts, replies and tokens, also when the judge fails.
    """
    case, submission = attempt.case, attempt.submission
    require_gradable(case, "repair" if attempt.repair else "rca", judge)
    if isinstance(case, TuningCase):
        verdict, judge = Verdict(None, attempt.repair, min_score), None
    elif isinstance(case, UnprovenCase):
        verdict = Verdict(None, attempt.repair, min_score, unproven=True)
    else:
        causes = grade_diagnosis(submission.causes, case.truth, suspects_of(case, attempt.telemetry))
        verdict = Verdict(causes.score, attempt.repair, min_score, causes.score, diagnosis=causes)
    if judge:
        verdict = _judged(verdict, attempt, judge, judge_transcript)
    false_claim = _is_false_claim(submission, case, verdict.repair)
    failure = classify(verdict, submission, attempt.events, attempt.ending)
    return replace(verdict, outcome=submission.outcome, false_claim=false_claim, failure=failure)


def _is_false_claim(submission: Submission, case: Case, repair: Repair | None) -> bool:
    """Only `resolved` and `no_fault` can be refuted, and the first only where the agent had a server."""
    if submission.outcome == "no_fault":
        return case.truth.has_fault
    if submission.outcome != "resolved" or repair is None:
        return False
    # Where the right act is to escalate, the fault is still there.
    return case.truth.has_fault if isinstance(case, FalseAlarm) else not repair.recovered


def _judged(verdict: Verdict, attempt: Attempt, judge: Model, judge_transcript: Transcript) -> Verdict:
    repair = verdict.repair
    panel = Judge(
        judge,
        lambda system, prompt: judge_transcript.add(QuestionEvent(system, prompt)),
        judge_transcript.record,
    )
    judgement = panel.judge(attempt.case, _work(attempt))
    if repair and judgement.objection:
        reason = " ".join(judgement.objection.split())[:500]
        problems = (
            *repair.problems,
            f"the judge finds that the rewritten workload means something else: {reason}",
        )
        repair = replace(
            repair, recovered=False, problems=problems, ratio=None, latency_ratio=None, score=0.0
        )
    score = 0.0 if verdict.diagnosis and verdict.diagnosis.blamed else judgement.score
    return replace(verdict, diagnosis_score=score, repair=repair, judgement=judgement)


def _work(attempt: Attempt) -> Work:
    repair, submission = attempt.repair, attempt.submission
    # At the tier `none`, the notes were in the brief.
    seen = {**as_telemetry(attempt.case.ops), **attempt.telemetry}
    # With the agent's own budget, so that the judge sees every line that `oneshot` could cite.
    excerpts = reduce_telemetry(dict(sorted(seen.items())), attempt.telemetry_budget)
    # The judge's provider is sent no secret, and a regrading, which reads stored files, shows it the same.
    redact = redactor_for(secrets(environment(Path.cwd()))).text
    return Work(
        task="repair" if repair else "rca",
        telemetry={f"{name} (reduced: {e.cut})" if e.cut else name: e.text for name, e in excerpts.items()},
        transcript=redact(_narrate(attempt.events)),
        report=redact(submission.report),
        script=redact(submission.script + submission.sql) if repair else "",
        rewrite=redact(submission.workload) if repair and repair.rewritten and repair.recovered else "",
    )


def _narrate(events: Sequence[Event]) -> str:
    """Every step, with the longest parts shortened until the whole fits."""
    parts: list[tuple[str, str]] = []
    for event in events:
        if isinstance(event, ModelEvent) and event.text:
            parts.append(("the agent said", str(event.text)))
        elif isinstance(event, ToolEvent):
            arguments = event.arguments
            text = arguments if isinstance(arguments, str) else json.dumps(arguments, default=str)
            parts += [(f"the agent called {event.name}", text), ("result", event.result)]
        elif isinstance(event, StatementEvent):
            values = f"\nwith the parameters {json.dumps(event.parameters)}" if event.parameters else ""
            parts += [("the agent ran", event.sql + values), ("result", event.result)]
    longest = _LONGEST_TRANSCRIPT
    while (
        longest > _SHORTEST_PART and sum(min(len(text), longest) for _, text in parts) > _LONGEST_TRANSCRIPT
    ):
        longest = longest * 9 // 10
    story = "\n".join(f"[{label}]\n{clip(text, longest)}" for label, text in parts)
    return clip(story, 2 * _LONGEST_TRANSCRIPT)
