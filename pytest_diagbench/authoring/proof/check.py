"""Proving many cases at once."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

from pytest_diagbench.authoring.proof.access import declared_claims, prove_level
from pytest_diagbench.authoring.proof.cache import ProofCache
from pytest_diagbench.authoring.proof.claims import Claim
from pytest_diagbench.authoring.proof.outage_trials import OutageTrials
from pytest_diagbench.authoring.proof.progress import ProofProgress, TrialCount
from pytest_diagbench.authoring.proof.trials import Trial, Trials
from pytest_diagbench.authoring.proof.tuning_trials import TuningTrials
from pytest_diagbench.batch import BatchRunner
from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.cases.server_choice import on_server, wrong_version
from pytest_diagbench.cases.variants import VARIANTS_FILE, variant
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import DiagbenchError, HarnessError, Unsupported
from pytest_diagbench.faults.fault import SymptomAbsent


@dataclass(frozen=True)
class ClaimResult:
    """Whether one claim about a case holds, and what was seen."""

    claim: str
    holds: bool
    detail: str = ""
    is_our_failure: bool = False
    """Whether a server or sandbox of ours kept the claim from being tried."""
    lacks_symptom: bool = False
    """Whether it failed because the case's symptom didn't show."""

    def __str__(self) -> str:
        detail = textwrap.indent(self.detail, "  ")
        return f"{'proven' if self.holds else 'not proven'}: {self.claim}\n{detail}".rstrip()


@dataclass(frozen=True)
class Proof:
    """All the claims that were tried on a case at one seed."""

    folder: Path
    seed: int
    findings: tuple[ClaimResult, ...]
    unproven: bool = False
    """Whether the case has no fix or diagnosis to try, so that the findings cover only the rest."""
    remembered_from: date | None = None
    """The day on which it passed, if it comes from the cache and was not run now."""
    skipped: str | None = None
    """Why nothing was tried: it needs another version than the one that was asked for."""

    @property
    def holds(self) -> bool:
        """Whether every claim holds."""
        return all(finding.holds for finding in self.findings)


def check_cases(
    bench: Bench,
    folders: Sequence[Path],
    jobs: int,
    seeds: Sequence[int] = (0,),
    cache: ProofCache | None = None,
    builds: Sequence[Build] = (),
    load: Callable[[Path], Case] = load_case,
) -> Iterator[Proof]:
    """Yield a proof for each folder and seed, in order. One bad case doesn't stop the others.

    With a `cache`, what has passed before is not run, and each new pass is stored before it is yielded.
    """
    # A case without variants is the same at every seed.
    work = [(f, seed) for f in folders for seed in (seeds if (f / VARIANTS_FILE).exists() else [0])]
    with BatchRunner(jobs) as runner, ProofProgress(bench.progress) as progress:
        starts = (partial(_start, bench, runner, progress, cache, builds, load, *one) for one in work)
        # Only a few cases ahead, so that each is reported soon after its trials have run.
        for finish in runner.in_order(starts, ahead=jobs):
            proof = finish()
            namesake = next(other for other in folders if other.name == proof.folder.name)
            if namesake != proof.folder:
                clash = ClaimResult("its name is unique", False, f"{namesake} has it too")
                proof = replace(proof, findings=(clash, *proof.findings))
            yield proof


def _start(
    bench: Bench,
    runner: BatchRunner,
    progress: ProofProgress,
    cache: ProofCache | None,
    builds: Sequence[Build],
    load: Callable[[Path], Case],
    folder: Path,
    seed: int,
) -> Callable[[], Proof]:
    """Start a case's trials, and return a function that waits for its proof."""
    unproven, key = False, None
    running: Iterable[ClaimResult] = ()
    try:
        case = on_server(variant(load(folder), seed), builds)
        if reason := wrong_version(case):
            return lambda: Proof(folder, seed, (), skipped=reason)
        unproven = case.spec.unproven
        if cache and (stored := cache.recall(key := cache.key(case, seed))):
            findings = tuple(ClaimResult(claim, True, seen) for claim, seen in stored.claims.items())
            return lambda: Proof(folder, seed, findings, unproven, stored.proven_on)
        trials = _trials_of(bench, case)
        trials |= {
            claim: partial(prove_level, bench, case, level) for claim, level in declared_claims(case).items()
        }
        count = progress.add(case.name + f" at seed {seed}" * bool(seed), len(trials))
        running = runner.in_order(partial(_run, count, *one) for one in trials.items())
        first = ClaimResult(Claim.START, True)
    except Unsupported as error:
        first = _failure("this backend can run it", error)
    except (DiagbenchError, SqlError) as error:
        first = _failure(Claim.START, error)

    def finish() -> Proof:
        proof = Proof(folder, seed, (first, *_with_symptom_said_once(list(running))), unproven)
        if cache and key and proof.holds:
            cache.remember(key, {finding.claim: finding.detail for finding in proof.findings})
        elif cache and key:
            cache.forget(key)
        return proof

    return finish


def _trials_of(bench: Bench, case: Case) -> dict[str, Trial]:
    if isinstance(case, TuningCase):
        return TuningTrials(bench, case).all()
    return (OutageTrials(bench, case) if isinstance(case, Outage) else Trials(bench, case)).all()


def _with_symptom_said_once(findings: Sequence[ClaimResult]) -> list[ClaimResult]:
    """Fold the trials that a missing symptom stopped into the symptom's own claim."""
    stopped = [one for one in findings if one.lacks_symptom and one.claim != Claim.SYMPTOM]
    if not stopped:
        return list(findings)
    own = next(one for one in findings if one.claim == Claim.SYMPTOM)
    detail = own.detail
    if not own.lacks_symptom:
        unsteady = f"it shows on some fresh servers and not on others: {stopped[0].detail}"
        detail = unsteady if own.holds else f"{detail}\n{stopped[0].detail}"
    waiting = f"{len(stopped)} other claim{'s' * (len(stopped) != 1)} can't be tried without the symptom"
    said = ClaimResult(Claim.SYMPTOM, False, f"{detail}\n{waiting}", lacks_symptom=True)
    return [said if one is own else one for one in findings if one not in stopped]


def _run(count: TrialCount, claim: str, trial: Trial) -> ClaimResult:
    try:
        with count.trying(claim):
            return ClaimResult(claim, True, trial())
    except (DiagbenchError, SqlError) as error:
        return _failure(claim, error)


def _failure(claim: str, error: Exception) -> ClaimResult:
    return ClaimResult(
        claim, False, str(error), isinstance(error, HarnessError), isinstance(error, SymptomAbsent)
    )
