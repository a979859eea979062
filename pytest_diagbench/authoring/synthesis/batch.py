"""Running jobs side by side, so that none stops another and a second run goes on where the first ended."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from pydantic import BaseModel, ValidationError

from pytest_diagbench.authoring.synthesis.batch_cost import BatchCost
from pytest_diagbench.authoring.synthesis.output_dir import OutputDir
from pytest_diagbench.batch import BatchRunner
from pytest_diagbench.cache.store import content_hash, write_atomically
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.errors import CostCapped, DiagbenchError
from pytest_diagbench.llm.failures import AccountError
from pytest_diagbench.llm.models import Model
from pytest_diagbench.results.store.redaction import redacted

Status = Literal[
    "made", "staged", "revised", "copied", "kept", "dropped", "unusable", "failed", "error", "unfinished"
]
UNSUCCESSFUL: tuple[Status, ...] = ("unusable", "failed", "error", "unfinished")
OUTCOME_FILE = "outcome.json"
# What costs time or money to learn again, and leaves no case behind to tell of it.
_REMEMBERED: tuple[Status, ...] = ("kept", "dropped", "failed")


@dataclass(frozen=True)
class Outcome:
    """What became of one job."""

    name: str
    status: Status
    reason: str = ""


class GaveUp(Exception):
    """A model didn't get it right. The message says how it ended, and what was last wrong."""


@dataclass(frozen=True)
class Job:
    """The work on one case."""

    name: str
    """The case's name, which is safe as a folder's."""
    inputs: Callable[[], object]
    """All that the outcome depends on, beyond the name, as JSON-like data."""
    work: Callable[[], Outcome]


class _Stored(BaseModel):
    format: Literal[1]
    inputs: str
    status: Status
    reason: str


@dataclass(frozen=True)
class Batch:
    """What the jobs of a batch share."""

    bench: Bench
    out: OutputDir
    cost: BatchCost
    model: Model | None
    limits: Limits
    jobs: int = 1
    retry: bool = False
    """Whether jobs that failed before are tried again."""
    secrets: Sequence[str] = field(default=(), repr=False)

    def recall(self, names: Iterable[str]) -> None:
        """Count what the jobs `names` spent before this batch was resumed."""
        for name in names:
            self.cost.recall(self.out.work(name))

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Run `jobs`, and yield each outcome as it comes. One that is stored and current is not run."""
        with BatchRunner(self.jobs) as runner:
            yield from runner.as_finished(partial(self._resume, job) for job in jobs)

    def _resume(self, job: Job) -> Outcome:
        path = self.out.work(job.name) / OUTCOME_FILE
        try:
            stored = _Stored.model_validate_json(path.read_bytes())
        except (FileNotFoundError, ValidationError):
            stored = None
        is_current = stored and stored.inputs == content_hash(job.inputs())
        if stored and is_current and not (self.retry and stored.status == "failed"):
            return Outcome(job.name, stored.status, stored.reason)
        path.unlink(missing_ok=True)
        outcome = self._attempt(job)
        reason = redacted(outcome.reason, self.secrets)
        if outcome.status in _REMEMBERED:
            record = _Stored(
                format=1, inputs=content_hash(job.inputs()), status=outcome.status, reason=reason
            )
            write_atomically(path, record.model_dump_json(indent=1))
        return Outcome(job.name, outcome.status, reason)

    def _attempt(self, job: Job) -> Outcome:
        if stopped := self.cost.till.status.stopped:
            return Outcome(job.name, "unfinished", stopped)
        try:
            return job.work()
        except GaveUp as reason:
            return Outcome(job.name, "failed", str(reason))
        except CostCapped as reason:
            return Outcome(job.name, "unfinished", str(reason))
        except (DiagbenchError, SqlError, OSError) as error:
            if isinstance(error, AccountError):
                self.cost.till.report(0, "the provider refused the account")
            return Outcome(job.name, "error", str(error))
