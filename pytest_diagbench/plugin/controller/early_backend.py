"""Choosing the backend before the first episode, in runs that will have a server to repair."""

from pathlib import Path

import pytest

from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.errors import CaseError, HarnessError
from pytest_diagbench.plugin.run import Run


def early_backend(config: pytest.Config, run: Run) -> str:
    """The backend's name, or the option's value where captures may do. Raises if a needed one can't work.

    It goes by the paths, since under xdist the controller never sees the items.
    """
    task = run.settings.terms.task
    if task == "rca" or (task is None and not any(map(_is_a_repair, run.case_folders()))):
        return run.settings.backend
    try:
        return run.bench.backend.name
    except HarnessError:
        if task is None and (config.option.keyword or config.option.markexpr):
            # The selection may leave no repair. Any that it does leave will be an error.
            return run.settings.backend
        raise


def _is_a_repair(folder: Path) -> bool:
    try:
        return load_case(folder).spec.task == "repair"
    except CaseError:
        return False  # Its item reports it.
