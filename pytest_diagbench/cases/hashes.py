"""Hashes of parts of a case, which tell what a change to it does to work that was stored earlier."""

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.oncall.outage import Outage

_LABELS = {"smoke", "family", "twin", "category", "difficulty", "task", "versions", "access"}
_RULES = {"symptom", "settle", "stall_limit", "keep", "allow", "expect"}


def problem_hash(case: Case) -> str:
    """Return a hash of what an agent faces. Once this changes, an earlier answer is to another question."""
    spec = case.spec.model_dump(mode="json", exclude_defaults=True, exclude=_LABELS | _RULES)
    ops = [case.ops] if case.ops else []
    more = [case.problem_keys] if isinstance(case, Outage) else []
    return content_hash(spec, _texts(*case.layers, case.workload, case.init, *case.fault_files), *ops, *more)


def rules_hash(case: Case) -> str:
    """Return a hash of the rules that a repaired server is held to."""
    spec = case.spec.model_dump(mode="json", exclude_defaults=True, include=_RULES)
    # A tuning's record sets its score, and is none of its rules.
    fix = None if case.spec.task == "tune" else case.reference
    holdout = [case.holdout.text] if case.holdout else []
    more = [case.rule_keys] if isinstance(case, Outage) else []
    texts = _texts(case.perturb, *((fix.source, fix.workload) if fix else ()))
    return content_hash(spec, texts, *holdout, *more)


def _texts(*sources: Source | None) -> list[object]:
    return [source.identity if source else None for source in sources]
