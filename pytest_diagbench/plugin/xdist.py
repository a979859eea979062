"""xdist's workers, which may be on other machines: they get the command line, but not our ini file."""

import platform
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pytest

from pytest_diagbench.agents.registry import BUILT_IN
from pytest_diagbench.cases.discovery import corpus_path
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.shifts.loading import OUTAGES
from pytest_diagbench.cases.oncall.shifts.shift import Shift
from pytest_diagbench.errors import CaseError, UsageError
from pytest_diagbench.host import episodes_that_fit
from pytest_diagbench.llm.cost.meter import CostMeter
from pytest_diagbench.plugin import options, pytest_compat
from pytest_diagbench.plugin.run import CHOSEN_BACKEND, FINISHED, Run

_MOST_THAT_WAIT = 32
COST_METER = "diagbench_cost_meter"
BUILDER = "diagbench_builder"
"""In the input of a worker on this machine: whether it is the one that builds new cases for all."""
_VERSION = "diagbench_version"


class Workers:
    """The controller's plugin that hands each worker the run's settings."""

    def __init__(self, run: Run, meter: CostMeter) -> None:
        self._run = run
        self._meter = meter
        self._has_builder = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """With the cases that `--rsyncdir` sends, send their applications and a shift's outages."""
        config = session.config
        if not (pytest_compat.has_workers(config) and (sent := pytest_compat.sent_folders(config))):
            return
        for folder in self._needed_outside(sent):
            if other := next((one for one in sent if one.name == folder.name), None):
                raise pytest.UsageError(
                    f"a worker can't be sent both {other} and {folder}; give --rsyncdir a folder above them"
                )
            pytest_compat.send_folder(config, folder)
            sent.append(folder)

    def _needed_outside(self, sent: Sequence[Path]) -> list[Path]:
        def is_sent(folder: Path) -> bool:
            return any(map(folder.resolve().is_relative_to, sent))

        found = set()  # Each lands in the worker's own folder, which is above every case there.
        for folder in filter(is_sent, self._run.case_folders()):
            with suppress(CaseError):  # Its item reports that.
                if isinstance(case := load_case(folder), Outage):
                    found.add(case.application_folder.parent)
                for part in case.parts if isinstance(case, Shift) else ():
                    found.update([above for above in part.folder.parents if above.name == OUTAGES][:1])
        return sorted(folder for folder in found if not (is_sent(folder) or corpus_path(folder)))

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
            handed[BUILDER], self._has_builder = not self._has_builder, True


def workers_for(agents: Sequence[str], usual: int) -> int:
    """Return the number for `-n auto`, where xdist would take the `usual` one for each core."""
    # The agents that need no model keep a core busy. Any other mostly waits.
    waits = not all(name in BUILT_IN and BUILT_IN[name].trusted for name in agents)
    return episodes_that_fit(max(usual, _MOST_THAT_WAIT) if waits else usual)


def require_the_controllers_version(config: pytest.Config) -> None:
    """Refuse a worker of another version, since the manifest names only the controller's."""
    wanted = pytest_compat.worker_input(config).get(_VERSION)
    if wanted and wanted != (installed := version("pytest-diagbench")):
        raise UsageError(
            f"the worker on {platform.node()} has pytest-diagbench {installed}, and the controller "
            f"{wanted}; install the same version on both"
        )
