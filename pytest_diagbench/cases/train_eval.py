"""The split into cases to train on and to evaluate on, which keeps each family of faults on one side."""

import hashlib
from typing import Literal

from pytest_diagbench.cases.case import Case

Split = Literal["train", "eval"]


def family_of(case: Case) -> str:
    return case.spec.family or next((cause.code for cause in case.truth.causes), case.spec.category)


def split_of(case: Case) -> Split:
    """A third of the families are held out. It goes by the name alone, so no new case moves an old one."""
    digest = hashlib.sha256(family_of(case).encode()).digest()
    return "train" if int.from_bytes(digest) % 3 else "eval"
