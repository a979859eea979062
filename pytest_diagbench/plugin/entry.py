"""What pytest loads. Without an agent, or a test that asks for one of our fixtures, it does nothing."""

import os
from collections.abc import Generator

import pytest

from pytest_diagbench.plugin import hooks, options, pytest_compat

TAKEN_SPELLINGS = pytest.StashKey[frozenset[str]]()


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    """Declare our hook, and load the fixtures."""
    pluginmanager.add_hookspecs(hooks)
    # For a name in `pytest_plugins`, pytest would first search every installed distribution again.
    pluginmanager.import_plugin("pytest_diagbench.plugin.fixtures")


def pytest_addoption(parser: pytest.Parser) -> None:
    """Declare the `--diag-` options."""
    options.declare(parser)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None]:
    """Claim `--agent`, `--model` and `--tier`, unless the project has declared them."""
    yield
    early_config.stash[TAKEN_SPELLINGS] = options.claim_short_spellings(parser, args)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> Generator[None, int, int]:
    """Fit `-n auto` to the agent and to the host's memory, unless xdist's variable gives the number."""
    usual = yield
    if not (agents := options.values(config, "agent")) or os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS"):
        return usual
    from pytest_diagbench.plugin.xdist import workers_for

    return workers_for(agents, usual)


def pytest_configure(config: pytest.Config) -> None:
    """Switch the plugin on if an agent is named."""
    config.addinivalue_line(
        "markers", "diag_case(case): the case, by name or path, behind the diag_ fixtures"
    )
    vars(config.option).update(pytest_compat.worker_input(config).get(options.HANDED_OVER, {}))
    if options.values(config, "agent") and not config.option.help:
        from pytest_diagbench.plugin.activation import activate

        activate(config, config.stash.get(TAKEN_SPELLINGS, frozenset()))
