"""Revising cases from reviewers' notes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from pytest_diagbench.authoring.synthesis.author import Author
from pytest_diagbench.authoring.synthesis.author_tools import WritingTask
from pytest_diagbench.authoring.synthesis.batch import UNSUCCESSFUL, Batch, GaveUp, Job, Outcome
from pytest_diagbench.authoring.synthesis.draft import (
    CASE_FILES,
    SETUP_FILE,
    SUMMARY_FILE,
    Draft,
    is_among,
    read_draft,
    shown,
)
from pytest_diagbench.authoring.synthesis.instructions import missing_files
from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.case import Case, UnprovenCase
from pytest_diagbench.cases.catalogue import published
from pytest_diagbench.cases.dumps.dump import find_script
from pytest_diagbench.cases.files import read_text, suggest
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.engines import engine_of
from pytest_diagbench.errors import CaseError, UsageError
from pytest_diagbench.llm.prompts import fence_for, render

_NOTE_SUFFIXES = (".md", ".txt")


def read_notes(folder: Path, names: Sequence[str]) -> dict[str, str]:
    """Return each case's notes that aren't blank, joined: `NAME.md`, `NAME.txt` and those in `NAME/`."""
    if not folder.is_dir():
        raise UsageError(f"--notes: there is no folder {folder}")
    notes: dict[str, list[str]] = {}
    for path in sorted([*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")]):
        if path.is_dir() and path.parent == folder:
            continue
        name = path.stem if path.parent == folder else path.parent.name
        # A note that was passed over would look like one that was heeded.
        if path.suffix.lower() not in _NOTE_SUFFIXES:
            raise UsageError(f"{path} is no note: save it as .md or .txt, or move it")
        if name not in names:
            raise UsageError(f"{path} is about none of these cases{suggest(name, names)}; rename or move it")
        try:
            if text := read_text(path).strip():
                notes.setdefault(name, []).append(text)
        except CaseError as error:
            raise UsageError(str(error)) from None
    return {name: "\n\n".join(texts) for name, texts in notes.items()}


def revise(batch: Batch, folders: Sequence[Path], notes: Mapping[str, str]) -> Iterator[Outcome]:
    """Revise the cases that have notes, copy the others, and yield each outcome."""
    jobs = []
    for folder in folders:
        note = notes.get(folder.name)
        inputs = {"original_hash": content_hash(read_draft(folder)), "note": note}
        author = Author(batch, "revise", folder.name, inputs)
        jobs.append(Job(folder.name, inputs.copy, partial(_revise, author, folder, note)))
    for outcome in batch.run(jobs):
        # Until it is revised, the output holds the case as it was.
        if outcome.status in UNSUCCESSFUL and not (batch.out.path / outcome.name).exists():
            batch.out.copy(next(folder for folder in folders if folder.name == outcome.name))
        yield outcome


def _revise(author: Author, folder: Path, note: str | None) -> Outcome:
    if note is None:
        author.batch.out.copy(folder)
        return Outcome(author.name, "copied", "it has no note")
    if author.is_done:
        return Outcome(author.name, "revised", "by an earlier batch")
    author.batch.out.require_free(author.name, folder)
    original = read_draft(folder)
    try:
        case = load_case(folder)
    except CaseError as error:
        raise GaveUp(f"it doesn't load: {error}") from None
    if isinstance(case, UnprovenCase):
        raise GaveUp("it is imported and has no reference fix, so no revision of it could be proven")
    if isinstance(case, Outage):
        raise GaveUp("it is an outage, and a model writes only cases in format 1: revise it yourself")
    allowed = (*CASE_FILES, SUMMARY_FILE) if SUMMARY_FILE in original else CASE_FILES
    editable = {name: content for name, content in original.items() if is_among(name, allowed)}
    try:
        schema = author.describe(case)
    except CaseError:
        schema = "Its set-up doesn't load."  # Which may be what the review is about.
    prompt = render(
        __package__,
        "revise.md",
        engine=engine_of(case),
        note=note,
        fence=fence_for(note),
        files=shown(editable),
        dump=None if SETUP_FILE in original else find_script(folder, "setup").name,
        schema=schema,
        missing=missing_files(case),
        private={code: text for code, text in case.catalogue.items() if code not in published()},
    )

    def prove(draft: Draft) -> Draft:
        if draft == original:
            raise CaseError("no file has changed")
        return author.prove(draft, partial(_violations, case))

    task = WritingTask("revision", prompt, case, original, allowed, prove, author.unfinished)
    proven, authorship = author.write(task)
    author.publish(proven, [authorship], folder)
    changed = sorted(name for name in {*proven, *original} if proven.get(name) != original.get(name))
    return Outcome(author.name, "revised", ", ".join(changed))


def _violations(original: Case, revised: Case) -> list[str]:
    """Return the ways in which a revision would get through `check` by leaving it less to prove."""
    kept = {
        "its engine": revised.spec.engine == original.spec.engine,
        "a fix": revised.fixes or not original.fixes,
        "a wrong fix": revised.wrong_fixes or not original.wrong_fixes,
    }
    return [f"the case must keep {what}" for what, is_kept in kept.items() if not is_kept]
