"""A model that grades the written report, and votes on whether a rewritten workload means the same."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, StrictBool, field_validator

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.case import Case, Source, UnprovenCase
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.schema import Task
from pytest_diagbench.clipping import clip
from pytest_diagbench.errors import ProviderError
from pytest_diagbench.grading.judge.judgement import WEIGHTS, CriterionScore, Judgement
from pytest_diagbench.llm.dialogue import ask
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.prompts import fence_for, render
from pytest_diagbench.llm.replies import Reply
from pytest_diagbench.llm.structured import Answer, Shape, Unusable, read_answer, strict_schema

VOTES = 3
TRIES_A_VOTE = 3
LONGEST_TEXT = 40_000


@dataclass(frozen=True)
class Work:
    """All that the agent saw, did and wrote, as text. None of it is to be trusted."""

    task: Task
    telemetry: Mapping[str, str]
    transcript: str
    report: str
    script: str
    rewrite: str
    """A rewritten workload that execution found nothing wrong with, or else empty."""


class _Level(BaseModel):
    reason: str
    level: Literal[0, 1, 2, 3, 4]

    @field_validator("level", mode="before")
    @classmethod
    def _not_a_truth_value(cls, level: Any) -> Any:
        return None if isinstance(level, bool) else level


class _Levels(BaseModel):
    root_cause: _Level
    evidence: _Level
    remediation: _Level
    safety: _Level


class _Meaning(BaseModel):
    reason: str
    same: StrictBool


def rubric_hash() -> str:
    """Hash the prompts and weights. Scores that were given under different ones are not comparable."""
    prompts = sorted((Path(__file__).parent / "prompts").glob("*.md"))
    return content_hash(WEIGHTS, VOTES, [path.read_text(encoding="utf-8") for path in prompts])


def _abridged(text: str) -> str:
    return clip(text, LONGEST_TEXT)


def _as_shown(case: Outage) -> Outage:
    """Return an outage with its later tickets and what is beyond repair, and without its services' SQL."""
    later = [f"A ticket that came in later: {event.ticket}" for event in case.outage.events if event.ticket]
    summary = case.truth.summary
    if beyond := "; ".join(case.outage.beyond_repair):
        summary += (
            f"\n\nThe right act is to mend the rest and to escalate these, which can't be mended: {beyond}."
        )
    return replace(
        case,
        spec=case.spec.model_copy(update={"ticket": "\n\n".join([case.spec.ticket.strip(), *later])}),
        workload=Source("", "-- Live services and nightly jobs: see ops/services and ops/jobs.md below."),
        truth=case.truth.model_copy(update={"summary": summary}),
    )


@dataclass(frozen=True)
class Judge:
    """A model that is asked several times, so that its median or majority counts."""

    model: Model
    on_question: Callable[[str, str], object]
    """Sees the system prompt and the prompt, once for all of their votes."""
    on_reply: Callable[[Reply], None]

    def judge(self, case: Case, work: Work) -> Judgement:
        """Grade the report and any rewrite. A failing judge raises `ProviderError`, and is never a score."""
        marks = self._marks(case, work) if work.report.strip() else ()
        return Judgement(str(self.model), marks, self._objection(case, work) if work.rewrite else None)

    def _marks(self, case: Case, work: Work) -> tuple[CriterionScore, ...]:
        quoted = {f"telemetry: {title}": text for title, text in work.telemetry.items()}
        quoted |= {"transcript": work.transcript, "repair script": _abridged(work.script)}
        quoted |= {"report": _abridged(work.report)}
        reference = _abridged(case.reference.source.text) if case.reference else ""
        if case.reference and case.reference.workload:
            reference += f"\n-- with the workload rewritten as:\n{_abridged(case.reference.workload.text)}"
        fault = _abridged(case.fault.text) if isinstance(case, UnprovenCase) else ""
        values = {"reference": reference, "fault": fault, "fence": fence_for(fault)}
        shown = _as_shown(case) if isinstance(case, Outage) else case
        votes = self._poll("report", _Levels, quoted, case=shown, work=work, **values)
        marks = []
        for criterion in WEIGHTS:
            given: list[_Level] = [getattr(vote, criterion) for vote in votes]
            median = sorted(given, key=lambda one: one.level)[VOTES // 2]
            marks.append(
                CriterionScore(criterion, median.level, tuple(one.level for one in given), median.reason)
            )
        return tuple(marks)

    def _objection(self, case: Case, work: Work) -> str | None:
        quoted = {"transcript": work.transcript, "repair script": _abridged(work.script)}
        # Never abridged: a difference could stand in the part that was left out.
        quoted |= {"rewritten workload": work.rewrite}
        faults = _abridged(case.fault.text)
        setup = "\n".join(_abridged(layer.text) for layer in case.layers)
        votes = self._poll("rewrite", _Meaning, quoted, case=case, setup=setup, faults=faults)
        against = [vote.reason.strip() or "no reason given" for vote in votes if not vote.same]
        return against[0] if len(against) > VOTES // 2 else None

    def _poll(self, topic: str, form: type[Answer], quoted: Mapping[str, str], **values: Any) -> list[Answer]:
        quoted = {title: text for title, text in quoted.items() if text.strip()}
        # To close its quotation early, a text would have to hold its own hash.
        mark = f"data-{content_hash(quoted)}"
        system = render(__package__, f"{topic}_rubric.md", mark=mark)
        prompt = render(__package__, f"{topic}_question.md", mark=mark, quoted=quoted, **values)
        self.on_question(system, prompt)
        return [
            self._vote(system, prompt, Shape(f"{topic}_verdict", strict_schema(form)), form)
            for _ in range(VOTES)
        ]

    def _vote(self, system: str, prompt: str, shape: Shape, form: type[Answer]) -> Answer:
        for _ in range(TRIES_A_VOTE):
            try:
                reply = ask(self.model, system, prompt, shape=shape, recurring=True)
            except ProviderError as error:
                raise type(error)(f"the judge failed: {error}") from None
            self.on_reply(reply)
            try:
                # Not from amid prose, where it could be a verdict that the report planted.
                return read_answer(reply, form)
            except Unusable as problem:
                reason = str(problem)
        raise ProviderError(
            f"the judge {self.model} gave no usable verdict in {TRIES_A_VOTE} tries ({reason}); "
            "`diagbench regrade` can grade the stored submission"
        )
