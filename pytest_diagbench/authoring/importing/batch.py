"""Importing many samples at once. None of them can stop the others."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from pytest_diagbench.authoring.importing.bases import Bases, GivenDump
from pytest_diagbench.authoring.importing.draft import Draft, slug
from pytest_diagbench.authoring.importing.index import Entry, SampleIndex
from pytest_diagbench.authoring.importing.output_dir import ImportDir
from pytest_diagbench.authoring.importing.sample import Sample, read_sample
from pytest_diagbench.authoring.importing.sources import SampleFolder, read_source
from pytest_diagbench.authoring.importing.survey import survey
from pytest_diagbench.batch import BatchRunner
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import Fails, Slow, Symptom
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import BaseDatabaseError, CaseError, DiagbenchError
from pytest_diagbench.progress import Progress

Status = Literal["imported", "skipped", "refused", "failed"]
"""A sample is refused for a reason of its own. It has failed where the trouble is ours, or the host's."""
TrialsOf = Callable[[Case], Mapping[str, Callable[[], str]]]
"""A case's trials, by the claim that each proves."""
Listed = tuple[SampleFolder, Entry]


@dataclass(frozen=True)
class ImportOutcome:
    """What became of one sample."""

    origin: str
    status: Status
    detail: str


def list_samples(sources: Sequence[Path], notify: Progress) -> list[Listed]:
    """Return every sample in `sources`, with its entry in an index."""
    listed = []
    for source in dict.fromkeys(sources):
        contents = read_source(source)
        index = SampleIndex(source, contents, notify)
        listed += [(found, index.entry_for(found)) for found in contents.samples]
    return listed


@dataclass(frozen=True)
class Importer:
    """One run of `diagbench import`."""

    bench: Bench
    trials_of: TrialsOf
    bases: Bases
    out: ImportDir
    retry: bool = False
    """Whether to run a sample again that a server has refused before."""

    def run(self, listed: Sequence[Listed], jobs: int) -> Iterator[ImportOutcome]:
        """Import the samples, `jobs` at a time, and yield each outcome as soon as it is known."""
        imported = self.out.imported()
        claimed: dict[str, Sample] = {}
        pending: list[tuple[str, Sample, GivenDump]] = []
        for found, entry in listed:
            try:
                sample = read_sample(found, entry)
                if name := imported.get(sample.digest):
                    yield ImportOutcome(found.origin, "skipped", f"it is in {self.out.folder / name} already")
                elif first := claimed.get(sample.digest):
                    yield ImportOutcome(found.origin, "skipped", f"it is the same as {first.found.origin}")
                else:
                    pending.append((_name(sample), sample, self.bases.dump_for(sample)))
                    claimed[sample.digest] = sample
            except CaseError as error:
                yield ImportOutcome(found.origin, "refused", str(error))
        taken: set[str] = set()
        attempts = []
        for name, sample, dump in pending:
            is_free = name not in taken and not (self.out.folder / name).exists()
            taken.add(name)
            unique = name if is_free else f"{name}_{sample.digest[:8]}"
            attempts.append(partial(self._attempt, unique, sample, dump))
        with BatchRunner(jobs) as runner:
            yield from runner.as_finished(attempts)

    def _attempt(self, name: str, sample: Sample, dump: GivenDump) -> ImportOutcome:
        origin, target = sample.found.origin, self.out.folder / name
        try:
            if target.exists():
                raise CaseError(f"{target} is in the way, and is never overwritten; move it")
            draft = Draft(sample, self.bases.keep(dump))
            if not self.retry and (reason := self.out.refusal_of(draft)):
                return ImportOutcome(
                    origin, "refused", f"{reason}\nThat was in an earlier import; --retry runs it again"
                )
            with self.out.staging(name) as folder:
                draft = self._prove(draft, folder, dump)
                self.out.add(draft, folder)
        except CaseError as error:
            return ImportOutcome(origin, "refused", str(error))
        except Exception as error:
            is_worded = isinstance(error, DiagbenchError | OSError | SqlError)
            return ImportOutcome(origin, "failed", str(error) if is_worded else repr(error))
        return ImportOutcome(origin, "imported", f"{target} ({', '.join(map(_words, draft.symptom))})")

    def _prove(self, draft: Draft, folder: Path, dump: GivenDump) -> Draft:
        """Observe the sample, and then hold its case to all that `diagbench check` does."""
        lead = ""
        try:
            draft = survey(self.bench, draft, folder)
            for claim, trial in self.trials_of(draft.write(folder)).items():
                lead = f"not proven: {claim}: "
                trial()
        except CaseError as error:
            reason = lead + draft.with_sample_paths(str(error), folder)
            if isinstance(error, BaseDatabaseError):
                self.bases.reject(dump, reason)
            else:
                self.out.refuse(draft, reason)
            raise CaseError(reason) from None
        return draft


def _name(sample: Sample) -> str:
    return f"{sample.engine}_{slug(sample.found.name) or sample.digest[:8]}"


def _words(symptom: Symptom) -> str:
    if isinstance(symptom, Fails):
        return f"error {symptom.code or symptom.message}"
    return f"slow in {symptom.measure}" if isinstance(symptom, Slow) else symptom.kind
