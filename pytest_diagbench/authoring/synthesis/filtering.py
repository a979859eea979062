"""Keeping the cases that are sound, new, and too hard for a given agent."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from pytest_diagbench.agents.kind import AgentKind
from pytest_diagbench.authoring.synthesis.author import unproven_claims
from pytest_diagbench.authoring.synthesis.batch import Batch, Job, Outcome
from pytest_diagbench.authoring.synthesis.draft import read_draft
from pytest_diagbench.authoring.synthesis.duplicates import Outline
from pytest_diagbench.cases.case import Case, UnprovenCase
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import CaseError, HarnessError
from pytest_diagbench.grading.verdict import Verdict
from pytest_diagbench.results.store.configuration import model_name


@dataclass(frozen=True)
class Examiner:
    """The agent that a case must defeat to be kept, with its terms."""

    name: str
    kind: AgentKind
    terms: Terms
    tries: int


def filter_cases(batch: Batch, folders: Sequence[Path], examiner: Examiner | None) -> Iterator[Outcome]:
    """Yield whether each case is kept. Of near-duplicates, the first that is worth keeping is kept."""
    pending: list[tuple[Case, Outline]] = []
    for folder in folders:
        try:
            case = load_case(folder)
        except CaseError as error:
            yield Outcome(folder.name, "dropped", f"it doesn't load: {error}")
        else:
            pending.append((case, Outline.of(case)))
    kept: list[Outline] = []
    while pending:
        now: dict[str, tuple[Case, Outline]] = {}
        later = []
        for case, outline in pending:
            if original := next(filter(outline.is_near, kept), None):
                yield Outcome(case.name, "dropped", f"a near-duplicate of {original.name}")
            elif any(outline.is_near(other) for _, other in now.values()):
                later.append((case, outline))
            else:
                now[case.name] = case, outline
        for outcome in batch.run([_job(batch, case, examiner) for case, _ in now.values()]):
            if outcome.status == "kept":
                kept.append(now[outcome.name][1])
            yield outcome
        pending = later


def _job(batch: Batch, case: Case, examiner: Examiner | None) -> Job:
    terms = examiner and [
        examiner.name,
        str(batch.model and model_name(batch.model)),
        asdict(examiner.terms),
        examiner.tries,
    ]
    return Job(
        case.name,
        lambda: [read_draft(case.folder), case.digest, terms],
        partial(_decide, batch, case, examiner),
    )


def _decide(batch: Batch, case: Case, examiner: Examiner | None) -> Outcome:
    if isinstance(case, UnprovenCase):
        return Outcome(case.name, "dropped", "it has no reference fix, so it is not provably repairable")
    if examiner:
        batch.cost.require_funds()
    if findings := unproven_claims(batch, case):
        reason = "\n".join(map(str, findings))
        if all(finding.is_our_failure for finding in findings):
            raise HarnessError(reason)
        return Outcome(case.name, "dropped", reason)
    if examiner is None:
        return Outcome(case.name, "kept", "proven")
    headlines = []
    for _ in range(examiner.tries):
        verdict = _examine(batch, case, examiner)
        # A safe repair is a repair, however poor the diagnosis.
        if verdict.passed or (verdict.repair and verdict.repair.is_safe):
            return Outcome(case.name, "dropped", f"{examiner.name} can do it: {verdict.headline}")
        headlines.append(verdict.summary)
    return Outcome(case.name, "kept", f"proven, and {examiner.name} fails: {'; '.join(headlines)}")


def _examine(batch: Batch, case: Case, examiner: Examiner) -> Verdict:
    with Episode(batch.bench, case, examiner.terms) as episode:
        episode.open()
        batch.cost.watch(batch.out.work(case.name), batch.model, episode.transcript, episode.tools.budget)
        verdict = episode.run(examiner.kind.build(case, batch.model))
    if examiner.kind.accepts_model and not episode.transcript.replies:
        batch.cost.spend(None)  # Of the user's own agent, we know only what it reports.
    return verdict
