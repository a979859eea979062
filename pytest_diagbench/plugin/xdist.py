"""xdist's workers, which may be on other machines: they get the command line, but not our ini file."""

import platform
from importlib.metadata import version
from typing import Any

import pytest

from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.cost.meter import Till
from pytest_diagbench.plugin import options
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
        handed = options.resolved(node.config)
        # A worker with other keys must not choose another default.
        node.workerinput[options.DEFAULT_MODELS] = list(map(str, self._run.settings.models))
        node.workerinput[options.HANDED_OVER] = handed
        node.workerinput[options.PRICES] = self._run.settings.prices.model_dump_json()
        node.workerinput[FINISHED] = {name: one.model_dump_json() for name, one in self._run.finished.items()}
        node.workerinput[TILL] = self._till.channel_for(node.gateway)
        node.workerinput[_VERSION] = version("pytest-diagbench")
        spec = node.gateway.spec
        if spec.popen and not spec.chdir and not spec.via:
            # Or an engine that is slow to answer one worker would split a run between two backends.
            node.workerinput[CHOSEN_BACKEND] = self._run.backend


def require_the_controllers_version(config: pytest.Config) -> None:
    """The manifest names one version, so no episode may be graded by another."""
    wanted = getattr(config, "workerinput", {}).get(_VERSION)
    if wanted and wanted != (installed := version("pytest-diagbench")):
        raise UsageError(
            f"the worker on {platform.node()} has pytest-diagbench {installed}, and the controller "
            f"{wanted}; install the same version on both"
        )


def runs_items_here(config: pytest.Config) -> bool:
    """False where every worker has a machine or a folder of its own, and so perhaps another backend."""
    if not config.pluginmanager.has_plugin("dsession"):
        return True
    return any("popen" in spec and "chdir=" not in spec and "via=" not in spec for spec in config.option.tx)
