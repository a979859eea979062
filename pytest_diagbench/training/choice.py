"""Which case an episode is about."""

import os
import random
from collections.abc import Sequence

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.discovery import find_case
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.errors import UsageError

CaseName = str | os.PathLike[str]


def resolve(pool: Sequence[Case], name: CaseName | None, seed: int) -> Case:
    """Return the variant that a name and a seed stand for.

    With no name the seed picks one. A case that is measured in time needs the host to itself, so it is picked
    only where there is no other kind.
    """
    if name is None:
        shareable = [case for case in pool if not case.spec.is_timed]
        return variant(
            random.Random(seed).choice(sorted(shareable or pool, key=lambda case: case.name)), seed
        )
    named = [case for case in pool if case.name == name]
    if len(named) > 1:
        raise UsageError(f"{len(named)} cases are named {name}; give a folder, such as {named[0].folder}")
    return variant(named[0] if named else load_case(find_case(os.fspath(name))), seed)
