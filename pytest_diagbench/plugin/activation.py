"""Switching the plugin on, once an agent has been named."""

from pathlib import Path

import pytest

from pytest_diagbench.cache.places import note_place
from pytest_diagbench.errors import DiagbenchError
from pytest_diagbench.llm.cost.meter import CostMeter, RemoteCostMeter
from pytest_diagbench.plugin import options, pytest_compat
from pytest_diagbench.plugin.ahead import BuildingAhead, NextServer
from pytest_diagbench.plugin.collect.collection import Collection, ResumedItems
from pytest_diagbench.plugin.collect.packaged import PackagedCases
from pytest_diagbench.plugin.collect.sharding import Sharding
from pytest_diagbench.plugin.controller.controller import Controller
from pytest_diagbench.plugin.controller.dry_run import DryRun
from pytest_diagbench.plugin.controller.rerun_queue import RERUN_CHANNEL, RerunQueue
from pytest_diagbench.plugin.cost_cap import CostCap
from pytest_diagbench.plugin.redacting import Redacting
from pytest_diagbench.plugin.reporting import ExpectedFailures, Reporting
from pytest_diagbench.plugin.rerunning import Rerunning, exchange_over
from pytest_diagbench.plugin.run import RUN, Run
from pytest_diagbench.plugin.settings import Settings
from pytest_diagbench.plugin.xdist import BUILDER, COST_METER, Workers, require_the_controllers_version
from pytest_diagbench.redaction.output import redacted_printing
from pytest_diagbench.results.store.redaction import redacted


def activate(config: pytest.Config, taken_spellings: frozenset[str]) -> None:
    """Check the options, and register the plugins that this process needs."""
    try:
        require_the_controllers_version(config)
        # An agent's module may print as it is imported.
        with redacted_printing(lambda text: redacted(text, ())):
            settings = Settings(config, taken_spellings)
        run = config.stash[RUN] = Run(config, settings)
        sharding, collection = Sharding(config), Collection(config, run)
        packaged = PackagedCases(config, collection)
    except DiagbenchError as error:
        raise pytest.UsageError(redacted(str(error), ())) from None
    # Each process notes them, since one can't tell another through a cache that is read-only.
    for written in filter(
        None, [settings.out, config.getoption("xmlpath", None), config.rootpath / ".pytest_cache"]
    ):
        note_place(settings.here / Path(written).expanduser(), lasting=not options.flag(config, "dry-run"))
    meter = CostMeter(run.settings.max_cost)
    worker = pytest_compat.worker_input(config)
    cap = CostCap(run.settings, RemoteCostMeter(worker[COST_METER]).report if worker else meter.report)
    plugins = [collection, packaged, sharding, Reporting(run.settings), ResumedItems(), cap]
    plugins += [ExpectedFailures(), NextServer(), Redacting(config, run.settings)]
    if options.flag(config, "dry-run"):
        plugins += [DryRun(config, run, sharding)]
    elif not (worker or config.option.collectonly or config.getoption("setupplan", False)):
        plugins += [controller := Controller(run, sharding, meter), Workers(run, meter)]
        run.builds_ahead = True
        plugins += [BuildingAhead(run)]
        if run.settings.baseline and run.settings.reruns:
            queue = RerunQueue(controller.plan_reruns, controller.keep_rerun)
            plugins += [queue, Rerunning(queue.exchange)]
    elif RERUN_CHANNEL in worker:
        plugins += [Rerunning(exchange_over(worker[RERUN_CHANNEL]))]
    if worker:
        run.builds_ahead = BUILDER in worker
        plugins += (
            [BuildingAhead(run)] if worker.get(BUILDER) and not config.getoption("setupplan", False) else []
        )
    for plugin in plugins:
        config.pluginmanager.register(plugin, f"diagbench-{type(plugin).__name__.lower()}")
