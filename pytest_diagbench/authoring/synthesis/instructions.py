"""What a model that writes cases is told, and what is asked of its case beyond the proof."""

from typing import get_args

from pytest_diagbench.authoring.proof.claims import Claim
from pytest_diagbench.authoring.proof.trials import SHOTGUN_LIMIT, STALL_MARGIN
from pytest_diagbench.cases.builds import builds_of
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.catalogue import published
from pytest_diagbench.cases.schema import DamageKind, Spec
from pytest_diagbench.engines import NAMES
from pytest_diagbench.grading.damage.objects.spare_indexes import MOST_SPARE
from pytest_diagbench.grading.recovery.pace import SLOWDOWN
from pytest_diagbench.llm.prompts import render
from pytest_diagbench.workload.script import PATIENCE_SECONDS
from pytest_diagbench.workload.symptoms import FLOORS, RECOVERED_RATIO, SYMPTOM_RATIO

SEEDS = (0, 1, 2)
"""At which a case with variants is proven."""

_OF_OUTAGES = ("invariant", "budget")
"""The kinds of damage that no case in format 1, which is what a model writes, can have."""


def system_prompt() -> str:
    """Return the system prompt, whose claims, kinds of damage and figures are the grader's own.

    A claim or a kind of damage that the template doesn't explain is an error.
    """
    return render(
        __package__,
        "system.md",
        catalogue=published(),
        claims=list(Claim),
        damage_kinds=[kind for kind in get_args(DamageKind) if kind not in _OF_OUTAGES],
        versions={engine: [build.version for build in builds_of(engine)] for engine in NAMES},
        seeds=SEEDS,
        floors=FLOORS,
        symptom_ratio=SYMPTOM_RATIO,
        recovered_ratio=RECOVERED_RATIO,
        slowdown=SLOWDOWN,
        patience=PATIENCE_SECONDS,
        stall_limit=Spec.model_fields["stall_limit"].default,
        stall_margin=STALL_MARGIN,
        shotgun_limit=SHOTGUN_LIMIT,
        most_spare=MOST_SPARE,
    )


def missing_files(case: Case) -> list[str]:
    """Return what a case lacks to grade agents well, although it could be proven without."""
    spec, lacking = case.spec, []
    if case.fixes and spec.with_only_costs().symptom and not case.holdout:
        lacking.append(
            "the case must have holdout.sql, the workload with other values: without it, a repair of the "
            "`slow` symptom that fits only the visible values would pass"
        )
    if (spec.keep.sessions or spec.allow) and not case.ops:
        lacking.append(
            "the case must have a note in ops/, from which an agent can learn what `keep.sessions` protects "
            "and what `allow` permits"
        )
    return lacking
