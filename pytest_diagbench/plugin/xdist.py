"""xdist's workers, which may be on other machines: they get the command line, but not our ini file."""

import platform
from importlib.metadata import version
from typing import Any

import pytest

from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.cost.meter import Till
from pytest_diagbench.plugin import options, pytest_compat
from pytest_diagbench.plugin.run import CHOSEN_BACKEND, FINISHED, Run

TILL = "diagbench_till"
_VERSION = "diagbench_version"


class Workers:
    """The controller's side."""

    def __init__(self, run: Run, till: Till) -> None:
        self._run = run
        self._till = till

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        handed = pytest_compat.worker_input(node)
        # A worker with other keys must not choose another default.
        handed[options.DEFAULT_MODELS] = list(map(str, self._run.settings.models))
        handed[options.HANDED_OVER] = options.resolved(node.config)
        handed[options.PRICES] = self._run.settings.prices.model_dump_json()
        handed[FINISHED] = {name: one.model_dump_json() for name, one in self._run.finished.items()}
        handed[TILL] = self._till.serve(pytest_compat.new_channel(node))
        handed[_VERSION] = version("pytest-diagbench")
        if pytest_compat.is_local(node):
            # Or an engine that is slow to answer one worker would split a run between two backends.
            handed[CHOSEN_BACKEND] = self._run.backend


def require_the_controllers_version(config: pytest.Config) -> None:
    """The manifest names one version, so no episode may be graded by another."""
    wanted = pytest_compat.worker_input(config).get(_VERSION)
    if wanted and wanted != (installed := version("pytest-diagbench")):
        raise UsageError(
            f"the worker on {platform.node()} has pytest-diagbench {installed}, and the controller "
            f"{wanted}; install the same version on both"
        )
