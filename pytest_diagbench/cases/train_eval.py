"""The split into cases to train on and to evaluate on, which keeps each family of faults on one side."""

import hashlib
from typing import Literal

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.oncall.shifts.shift import Shift

Split = Literal["train", "eval"]


def family_of(case: Case) -> str:
    """Return a case's family: the one that it names, or else its first cause, or else its category."""
    return case.spec.family or next((cause.code for cause in case.truth.causes), case.spec.category)


def split_of(case: Case) -> Split:
    """Return a case's side. A third of the families are held out, by name, so no new case moves any."""
    if isinstance(case, Shift):  # Training on it would show an outage that is held out.
        return "eval" if "eval" in map(split_of, case.parts) else "train"
    digest = hashlib.sha256(family_of(case).encode()).digest()
    return "train" if int.from_bytes(digest) % 3 else "eval"
