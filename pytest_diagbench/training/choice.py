"""Which case an episode is about, and on what terms."""

import os
import random
from collections.abc import Iterable, Sequence
from typing import get_args

from pytest_diagbench.backends.choice import BACKENDS
from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.case import Case, task_of
from pytest_diagbench.cases.discovery import ON_CALL, corpus, find_case, find_cases
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.schema import AccessLevel, AskedTask
from pytest_diagbench.cases.server_choice import on_server, wrong_version
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.telemetry.capture import TIERS
from pytest_diagbench.errors import UsageError

CaseName = str | os.PathLike[str]


def pool_of(paths: Sequence[str]) -> list[Case]:
    """Load the cases that a seed picks from. Outages take much longer, so they have to be asked for."""
    usual = [str(folder) for folder in corpus() if folder.name != ON_CALL]
    return [load_case(folder) for folder in find_cases(paths or usual)]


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


def known_to_run(cases: Sequence[Case], terms: Terms, builds: Sequence[Build]) -> Sequence[Case]:
    """Return the cases that say they hold with this access and on these servers, or all if none does."""

    def runs(case: Case) -> bool:
        if terms.task == "rca" and case.spec.task == "tune":
            return False
        is_fair = task_of(case, terms.task) == "rca" or terms.access in ("full", *case.spec.access)
        return is_fair and not wrong_version(on_server(case, builds))

    return list(filter(runs, cases)) or cases


def distinct_cases(paths: Iterable[str]) -> list[Case]:
    """Load the cases that paths or names stand for. Results go by a case's name, so no two may share one."""
    cases: dict[str, Case] = {}
    for case in map(load_case, find_cases(paths)):
        if (first := cases.setdefault(case.name, case)) is not case:
            raise UsageError(f"{first.folder} and {case.folder} have the same name; rename one")
    return list(cases.values())


def require_terms(
    task: object, tier: object, backend: object, max_steps: object, timeout: object, access: object
) -> None:
    """Raise `UsageError` for a bad value among the keyword arguments that set an episode's terms."""
    _require_choice("task", task, (None, *get_args(AskedTask)))
    _require_choice("tier", tier, TIERS)
    _require_choice("access", access, get_args(AccessLevel))
    _require_choice("backend", backend, ("auto", *BACKENDS))
    if max_steps is not None and not (isinstance(max_steps, int) and max_steps >= 1):
        raise UsageError(f"max_steps must be a whole number, 1 or more, not {max_steps!r}")
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise UsageError(f"timeout must be a number of seconds above 0, not {timeout!r}")


def _require_choice(name: str, value: object, choices: Iterable[object]) -> None:
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")
