"""Making a case from an anomaly's definition, in three stages that the database judges one by one."""

import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from pytest_diagbench.authoring.definitions.composition import Definition
from pytest_diagbench.authoring.synthesis.author import Author
from pytest_diagbench.authoring.synthesis.author_tools import WritingTask
from pytest_diagbench.authoring.synthesis.base_database import BaseDatabase
from pytest_diagbench.authoring.synthesis.batch import Batch, Job, Outcome
from pytest_diagbench.authoring.synthesis.draft import (
    CASE_FILES,
    INIT_FILE,
    SETUP_FILE,
    SPEC_FILE,
    SUMMARY_FILE,
    WORKLOAD_FILE,
    Draft,
    read_draft,
    shown,
    text_of,
    with_keys,
    write_draft,
)
from pytest_diagbench.authoring.synthesis.provenance import Authorship
from pytest_diagbench.cache.store import content_hash, write_atomically
from pytest_diagbench.cases.case import Case
from pytest_diagbench.engines import get_engine
from pytest_diagbench.errors import CaseError
from pytest_diagbench.llm.prompts import render
from pytest_diagbench.results.store.run_folder import new_run_id

REQUEST_FILE = "request.md"
# A later stage may mend an earlier one's SQL, since it is all run again.
_FILES: Mapping[str, tuple[str, ...]] = {
    "workload": (REQUEST_FILE, WORKLOAD_FILE, INIT_FILE),
    "data": (SETUP_FILE, SUMMARY_FILE, WORKLOAD_FILE, INIT_FILE),
    "fault": (*CASE_FILES, SUMMARY_FILE),
}
_REQUIRED = {
    "workload": (REQUEST_FILE, WORKLOAD_FILE),
    "data": (REQUEST_FILE, WORKLOAD_FILE, SETUP_FILE, SUMMARY_FILE),
}
STAGES = tuple(_FILES)


class _StageRecord(BaseModel):
    format: Literal[1] = 1
    built_on: str
    """The hash of the stage before, so that editing that one outdates this."""
    written_by: Authorship
    files: dict[str, str] = {}
    """The hash of each file as the model wrote it."""


def synthesis_job(
    batch: Batch, database: BaseDatabase, schema: str, definition: Definition, number: int, until: str
) -> Job:
    """Return the job that makes case `number` of a definition, up to the stage `until`."""
    inputs = database.inputs | {
        "definition": definition.name,
        "anomaly": definition.description,
        "number": number,
    }
    name = f"{definition.name}_{content_hash(inputs)[:6]}"
    synthesis = _Synthesis(Author(batch, "synth", name, inputs), database, schema, definition, number)
    # A stage that failed is worth another try once the user has edited one before it.
    return Job(name, synthesis.stored_files, partial(synthesis.run, until))


class _Synthesis:
    def __init__(
        self, author: Author, database: BaseDatabase, schema: str, definition: Definition, number: int
    ) -> None:
        self._author = author
        self._database = database
        self._definition = definition
        self._schema = schema
        self._number = number
        self._is_summary_stale = False

    def folder(self, stage: str) -> Path:
        return self._author.batch.out.work(self._author.name) / f"{STAGES.index(stage) + 1}-{stage}"

    def stored_files(self) -> object:
        return [self._read(stage) for stage in STAGES[:-1]]

    def _read(self, stage: str) -> Draft:
        """Without what an editor may have left there."""
        known = (REQUEST_FILE, *_FILES[stage])
        return {name: text for name, text in read_draft(self.folder(stage)).items() if name in known}

    def run(self, until: str) -> Outcome:
        author = self._author
        if author.is_done:
            return Outcome(author.name, "made", "by an earlier batch")
        author.batch.out.require_free(author.name)
        draft: Draft = {}
        written_by = []
        for stage in STAGES[:-1]:
            draft, authorship = self._stored(stage, draft) or self._store(stage, draft)
            written_by.append(authorship)
            if stage == until:
                return Outcome(author.name, "staged", f"in {self.folder(stage)}")
        proven, authorship = author.write(self._task(STAGES[-1], draft))
        author.publish(proven, [*written_by, authorship])
        return Outcome(author.name, "made")

    def _stored(self, stage: str, before: Draft) -> tuple[Draft, Authorship] | None:
        folder = self.folder(stage)
        try:
            record = _StageRecord.model_validate_json(folder.with_suffix(".json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        if not folder.is_dir() or record.built_on != _hash(before):
            return None
        draft = self._read(stage)
        edited = {name for name, digest in _hashes(draft).items() if record.files.get(name, digest) != digest}
        self._is_summary_stale = SETUP_FILE in edited and SUMMARY_FILE not in edited
        try:
            return self._verify(stage, draft), record.written_by
        except CaseError as error:
            raise CaseError(f"{folder} no longer holds; mend it, or remove it: {error}") from None

    def _store(self, stage: str, before: Draft) -> tuple[Draft, Authorship]:
        draft, authorship = self._author.write(self._task(stage, before))
        folder = self.folder(stage)
        folder.with_suffix(".json").unlink(missing_ok=True)
        if folder.exists():  # The user may have edited it.
            shutil.move(folder, folder.with_suffix(f".outdated-{new_run_id()}"))
        write_draft(folder, draft)
        record = _StageRecord(built_on=_hash(before), written_by=authorship, files=_hashes(draft))
        write_atomically(folder.with_suffix(".json"), record.model_dump_json(indent=1))
        return draft, authorship

    def _task(self, stage: str, draft: Draft) -> WritingTask:
        scratch = self._case_of(draft)
        prompt = render(
            __package__,
            f"{stage}.md",
            engine=get_engine(self._database.engine),
            definition=self._definition,
            number=self._number,
            schema=self._author.describe(scratch) if SETUP_FILE in draft else self._schema,
            files=shown(draft),
            is_summary_stale=self._is_summary_stale,
        )
        verify = partial(self._verify, stage) if stage in _REQUIRED else self._prove
        return WritingTask(
            stage, prompt, scratch, draft, _FILES[stage], verify, self._case_of, self._is_summary_stale
        )

    def _case_of(self, draft: Draft) -> Case:
        if SPEC_FILE in draft:
            return self._author.unfinished(self._completed(draft))
        return self._database.healthy(self._author.name, draft)

    def _verify(self, stage: str, draft: Draft) -> Draft:
        if missing := [name for name in _REQUIRED[stage] if not text_of(draft, name).strip()]:
            raise CaseError(f"this stage needs {' and '.join(missing)}")
        case = self._database.healthy(self._author.name, draft)
        results = self._author.batch.bench.baseline(case).workload.results
        # Before the data is shaped, a user's schema may have no rows at all.
        if stage == "data" and not any(result.count for result in results):
            raise CaseError(
                f"{WORKLOAD_FILE} returns no row, so a repair that loses the data would look right"
            )
        return draft

    def _prove(self, draft: Draft) -> Draft:
        return self._author.prove(self._completed(draft), self._violations)

    def _completed(self, draft: Draft) -> Draft:
        keys = self._database.keys | {
            "category": self._definition.categories[0],
            "difficulty": "compound" if self._definition.parts > 1 else None,
            "ticket": text_of(draft, REQUEST_FILE).strip(),
        }
        files = {name: text for name, text in draft.items() if name != REQUEST_FILE}
        return with_keys(files, keys)

    def _violations(self, case: Case) -> list[str]:
        problems, definition = self._database.violations(case), self._definition
        if case.spec.category not in definition.categories:
            problems.append(f"the case's category must be {' or '.join(definition.categories)}")
        if len(case.truth.causes) < definition.parts:
            problems.append(f"the anomaly has {definition.parts} parts, and each must be a cause of its own")
        return problems


def _hashes(draft: Draft) -> dict[str, str]:
    return {name: content_hash(content) for name, content in draft.items()}


def _hash(draft: Draft) -> str:
    return content_hash(dict(draft))
