"""xdist's workers, which may be on other machines: they get the command line, but not our ini file."""

import platform
from importlib.metadata import version
from typing import Any

import pytest

from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.cost.meter import CostMeter
from pytest_diagbench.plugin import options, pytest_compat
from pytest_diagbench.plugin.run import CHOSEN_BACKEND, FINISHED, Run

COST_METER = "diagbench_cost_meter"
_VERSION = "diagbench_version"


class Workers:
    """The controller's plugin that hands each worker the run's settings."""

    def __init__(self, run: Run, meter: CostMeter) -> None:
        self._run = run
        self._meter = meter

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Fill in a worker's input before it starts."""
        handed = pytest_compat.worker_input(node)
        # A worker with other keys must not choose another default.
        handed[options.DEFAULT_MODELS] = list(map(str, self._run.settings.models))
        handed[options.HANDED_OVER] = options.resolved(node.config)
        handed[options.PRICES] = self._run.settings.prices.model_dump_json()
        handed[FINISHED] = {name: one.model_dump_json() for name, one in self._run.finished.items()}
        handed[COST_METER] = self._meter.serve(pytest_compat.new_channel(node))
        handed[_VERSION] = version("pytest-diagbench")
        if pytest_compat.is_local(node):
            # Or an engine that is slow to answer one worker would split a run between two backends.
            handed[CHOSEN_BACKEND] = self._run.backend


def require_the_controllers_version(config: pytest.Config) -> None:
    """Refuse a worker of another version, since the manifest names only the controller's."""
    wanted = pytest_compat.worker_input(config).get(_VERSION)
    if wanted and wanted != (installed := version("pytest-diagbench")):
        raise UsageError(
            f"the worker on {platform.node()} has pytest-diagbench {installed}, and the controller "
            f"{wanted}; install the same version on both"
        )
