"""What `diagbench check` finds out about the limited levels of access."""

from collections.abc import Iterator, Mapping
from typing import get_args

from pytest_diagbench.authoring.proof.claims import Claim
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import LimitedLevel
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.fairness import is_declared
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.errors import CaseError, DiagbenchError

LEVELS: tuple[LimitedLevel, ...] = get_args(LimitedLevel)


def declared_claims(case: Case) -> Mapping[str, LimitedLevel]:
    """Return the levels that a case says it is fair under, by the claim that each one makes."""
    return {Claim.ACCESS.format(level): level for level in LEVELS if is_declared(case, level)}


def prove_level(bench: Bench, case: Case, level: LimitedLevel) -> str:
    """Raise `CaseError` unless the case is fair under a level that it declares."""
    if reason := Episode(bench, case).obstacle(level, again=True):
        remedy = "write a fix in managed_fixes/, or " * (level == "managed")
        raise CaseError(f"{reason}\n{case.where('access')}: {remedy}take {level} out of this key")
    return ""


def other_levels(bench: Bench, case: Case, *, again: bool) -> Iterator[str]:
    """Try a sound case under each level that it doesn't declare, and yield what became of it."""
    fair = []
    for level in (level for level in LEVELS if not is_declared(case, level)):
        try:
            reason = Episode(bench, case).obstacle(level, again=again)
        except (DiagbenchError, SqlError) as error:
            yield f"not tried with the access {level}: {error}"
            continue
        if reason:
            yield f"skipped with the access {level}: {reason}"
        elif level not in case.spec.access:
            fair.append(level)
    if fair:
        declared = ", ".join(level for level in LEVELS if level in (*fair, *case.spec.access))
        yield f"also fair with less access: `access: [{declared}]` in case.yaml gives it the markers"
