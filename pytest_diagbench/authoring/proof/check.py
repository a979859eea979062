"""Proving many cases at once."""

import textwrap
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from pytest_diagbench.authoring.proof.trials import Trial, Trials
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.variants import VARIANTS_FILE, variant
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import DiagbenchError, HarnessError, Unsupported

SOUND_START = "it loads, and its healthy workload is repeatable"


@dataclass(frozen=True)
class Finding:
    claim: str
    holds: bool
    detail: str = ""
    is_our_failure: bool = False
    """Whether a server or sandbox of ours kept the claim from being tried."""

    def __str__(self) -> str:
        detail = textwrap.indent(self.detail, "  ")
        return f"{'proven' if self.holds else 'not proven'}: {self.claim}\n{detail}".rstrip()


@dataclass(frozen=True)
class Proof:
    folder: Path
    seed: int
    findings: tuple[Finding, ...]
    unproven: bool = False
    """Whether the case has no fix or diagnosis to try, so that the findings cover only the rest."""

    @property
    def holds(self) -> bool:
        return all(finding.holds for finding in self.findings)


def check_cases(
    bench: Bench, folders: Sequence[Path], jobs: int, seeds: Sequence[int] = (0,)
) -> Iterator[Proof]:
    """A proof for each folder and seed, in order. One bad case doesn't stop the others."""
    # A case without variants is the same at every seed.
    work = [(f, seed) for f in folders for seed in (seeds if (f / VARIANTS_FILE).exists() else [0])]
    pool = ThreadPoolExecutor(jobs)
    unproven: set[Path] = set()

    def prepare(folder: Path, seed: int) -> list[Future[Finding]]:
        case = variant(load_case(folder), seed)
        if case.spec.unproven:
            unproven.add(folder)
        trials = Trials(bench, case).all()
        return [pool.submit(_run, claim, trial) for claim, trial in trials.items()]

    try:
        preparing: list[Future[list[Future[Finding]]]] = []
        for index, (folder, seed) in enumerate(work):
            # Only a few cases ahead, so that each is reported soon after its trials have run.
            preparing += [pool.submit(prepare, *later) for later in work[len(preparing) : index + jobs]]
            namesake = next(other for other in folders if other.name == folder.name)
            findings = (
                [] if namesake == folder else [Finding("its name is unique", False, f"{namesake} has it too")]
            )
            try:
                findings += [
                    Finding(SOUND_START, True),
                    *(trial.result() for trial in preparing[index].result()),
                ]
            except Unsupported as error:
                findings.append(Finding("this backend can run it", False, str(error), is_our_failure=True))
            except (DiagbenchError, SqlError) as error:
                findings.append(_failure(SOUND_START, error))
            yield Proof(folder, seed, tuple(findings), folder in unproven)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _run(claim: str, trial: Trial) -> Finding:
    try:
        return Finding(claim, True, trial())
    except (DiagbenchError, SqlError) as error:
        return _failure(claim, error)


def _failure(claim: str, error: Exception) -> Finding:
    return Finding(claim, False, str(error), is_our_failure=isinstance(error, HarnessError))
