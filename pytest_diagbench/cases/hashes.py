"""Hashes of parts of a case, which tell what a change to it does to work that was stored earlier."""

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.case import Case, Source

_LABELS = {"smoke", "family", "twin", "category", "difficulty", "task", "versions", "access"}
_RULES = {"symptom", "settle", "stall_limit", "keep", "allow", "expect"}


def problem_hash(case: Case) -> str:
    """Return a hash of what an agent faces. Once this changes, an earlier answer is to another question."""
    spec = case.spec.model_dump(mode="json", exclude_defaults=True, exclude=_LABELS | _RULES)
    ops = [case.ops] if case.ops else []
    return content_hash(spec, _texts(*case.layers, case.workload, case.init, *case.fault_files), *ops)


def rules_hash(case: Case) -> str:
    """Return a hash of the rules that a repaired server is held to."""
    spec = case.spec.model_dump(mode="json", exclude_defaults=True, include=_RULES)
    fix = case.reference
    holdout = [case.holdout.text] if case.holdout else []
    return content_hash(spec, _texts(case.perturb, *((fix.source, fix.workload) if fix else ())), *holdout)


def _texts(*sources: Source | None) -> list[object]:
    return [source.identity if source else None for source in sources]
