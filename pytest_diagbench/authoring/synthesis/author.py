"""Having a model write for one job, and publishing what the database accepted."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from pytest_diagbench.authoring.contents import describe_database
from pytest_diagbench.authoring.proof.check import ClaimResult, check_cases
from pytest_diagbench.authoring.synthesis.author_tools import AuthorTools, WritingTask
from pytest_diagbench.authoring.synthesis.batch import Batch, GaveUp
from pytest_diagbench.authoring.synthesis.draft import Draft, LargeFile
from pytest_diagbench.authoring.synthesis.instructions import SEEDS, missing_files, system_prompt
from pytest_diagbench.authoring.synthesis.provenance import (
    PROVENANCE_FILE,
    Authorship,
    Provenance,
    provenance_of,
)
from pytest_diagbench.cache.ledger import our_version
from pytest_diagbench.cache.store import content_hash, write_atomically
from pytest_diagbench.cases.case import Case, UnprovenCase
from pytest_diagbench.cases.discovery import packaged
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.variants import VARIANTS_FILE
from pytest_diagbench.episode.events import SystemEvent, UserEvent
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.errors import CaseError
from pytest_diagbench.llm.loop import run_loop
from pytest_diagbench.redaction.redactor import redactor_for
from pytest_diagbench.results.store.configuration import model_name
from pytest_diagbench.results.store.redaction import redacted
from pytest_diagbench.results.store.run_folder import new_run_id, now


def unproven_claims(batch: Batch, case: Case) -> list[ClaimResult]:
    """Prove a case's folder, and return the claims that fail at the first seed where any does."""
    jobs = max(1, (os.cpu_count() or 1) // batch.jobs)
    for seed in SEEDS if (case.folder / VARIANTS_FILE).exists() else SEEDS[:1]:
        (proof,) = check_cases(batch.bench, [case.folder], jobs, [seed])
        if not proof.holds:
            where = f", at seed {seed}" if seed else ""
            return [replace(one, claim=one.claim + where) for one in proof.findings if not one.holds]
    return []


class Author:
    """The writing of one case: its conversations with the model, its proof and its publication."""

    def __init__(self, batch: Batch, pipeline: str, name: str, inputs: Mapping[str, Any]) -> None:
        self.batch = batch
        self.name = name
        self._pipeline = pipeline
        self._inputs = dict(inputs)

    @property
    def is_done(self) -> bool:
        """Whether an earlier batch published the case, from the same inputs."""
        found = provenance_of(self.batch.out.path / self.name)
        return found is not None and content_hash(found.inputs) == content_hash(self._inputs)

    def write(self, task: WritingTask) -> tuple[Draft, Authorship]:
        """Have the model write, and return the accepted files. Raises `GaveUp` if none are accepted."""
        batch, model = self.batch, self.batch.model
        assert model
        work = batch.out.work(self.name)
        hidden = [f"{work / 'draft' / self.name}/", f"{batch.out.path.resolve()}/", f"{packaged('')}/"]
        with closing(AuthorTools(batch.bench, task, batch.limits, hidden, self._tell)) as tools:
            transcript, system = tools.transcript, system_prompt()
            batch.cost.watch(work, model, transcript, tools.budget)
            self._tell(f"{model} is writing the {task.stage}")
            transcript.add(SystemEvent(system))
            transcript.add(UserEvent(task.prompt))
            try:
                ending = run_loop(
                    model,
                    system,
                    task.prompt,
                    tools,
                    transcript.record,
                )
            finally:
                self._keep(task.stage, transcript)
        if tools.accepted is None:
            raise tools.budget.interruption or GaveUp(_why(task.stage, ending, tools.complaints))
        return tools.accepted, Authorship(
            stage=task.stage,
            model=model_name(model),
            attempts=len(tools.complaints) + 1,
            tokens=dict(transcript.tokens),
            dollars=batch.cost.prices.of_replies(transcript.replies, model),
        )

    def _tell(self, message: str) -> None:
        self.batch.bench.progress(f"{self.name}: {redacted(message, self.batch.secrets)}")

    def _keep(self, stage: str, transcript: Transcript) -> None:
        path = self.batch.out.work(self.name) / f"{stage}-{new_run_id()}.transcript.json"
        write_atomically(path, redactor_for(self.batch.secrets).document(transcript.as_json()))

    def describe(self, case: Case) -> str:
        """Return the tables of a case's healthy database, with their contents."""
        with self.batch.bench.server(case) as server:
            return describe_database(server)

    def unfinished(self, draft: Draft) -> Case:
        """Return the case that a draft is so far, to be measured."""
        return load_case(self.batch.out.lay_out(self.name, draft), unfinished=True)

    def prove(self, draft: Draft, demands: Callable[[Case], Sequence[str]]) -> Draft:
        """Return `draft` if it meets `demands` and passes `diagbench check`. Otherwise raise `CaseError`."""
        case = load_case(self.batch.out.lay_out(self.name, draft))
        if isinstance(case, UnprovenCase):
            raise CaseError("the case can't be `unproven`")
        problems = [*demands(case), *missing_files(case)] or list(map(str, unproven_claims(self.batch, case)))
        if problems:
            raise CaseError("\n".join(problems))
        return draft

    def publish(self, proven: Draft, written_by: Sequence[Authorship], original: Path | None = None) -> None:
        """Move a proven case into the output folder, with its `provenance.json`."""
        stored = proven.get(PROVENANCE_FILE, b"null")
        data = stored.path.read_bytes() if isinstance(stored, LargeFile) else stored
        try:
            earlier = json.loads(data)
        except ValueError:
            earlier = data.decode(errors="replace")
        provenance = Provenance(
            pipeline=self._pipeline,
            version=our_version(),
            made=now(),
            backend=self.batch.bench.backend.name,
            inputs=self._inputs,
            written_by=list(written_by),
            earlier=earlier,
        )
        record = f"{provenance.model_dump_json(indent=1)}\n".encode()
        self.batch.out.publish(self.name, {**proven, PROVENANCE_FILE: record}, original)


def _why(stage: str, ending: str, complaints: Sequence[str]) -> str:
    if not complaints:
        return f"the model handed in no {stage} ({ending})"
    return (
        f"the model didn't get the {stage} right in {len(complaints)} attempt(s) ({ending}). "
        f"The last was refused with:\n{complaints[-1]}"
    )
