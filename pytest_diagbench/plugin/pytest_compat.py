"""All that the plugin needs of pytest and xdist and that they don't promise.

Each name has a test in `tests/plugin/test_pytest_compat.py`, which fails if a release changes what it
relies on. pytest loads this module in every project, so it imports nothing else of ours.
"""

import os
import re
import stat
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pytest
from _pytest.runner import runtestprotocol


def declared_options(parser: pytest.Parser) -> set[str]:
    """Return every spelling of the options that pytest, plugins and conftest files have declared so far."""
    groups = [parser._anonymous, *parser._groups]
    return {name for group in groups for option in group.options for name in option.names()}


class StandInModule(pytest.Module):
    """A collector for a file that isn't Python. Its tests are those of `source`."""

    source: ModuleType

    def _getobj(self) -> ModuleType:
        return self.source


def parameter_value(node: object, name: str) -> object:
    """Return the value that an item's argument is parametrized with, or None. No fixture is set up."""
    return getattr(getattr(node, "callspec", None), "params", {}).get(name)


def fixture_value(item: pytest.Item, name: str) -> Any:
    """Return the value of one of an item's fixtures, or None if it has not been set up."""
    return getattr(item, "funcargs", {}).get(name)


def bypass_fixtures(item: pytest.Function, values: Mapping[str, object]) -> None:
    """Make an item run with `values`, and None for its other fixtures, so that none is set up."""
    item.funcargs.update({name: None for name in item.fixturenames if name != "request"}, **values)


def run_unlogged(item: Any, **parameters: object) -> list[pytest.TestReport]:
    """Run an item, perhaps again, with other values of its parameters. No plugin is told of the reports."""
    planned, properties = item.callspec, item.user_properties
    item.callspec = replace(planned, params=planned.params | parameters)
    item.user_properties = []
    try:
        return runtestprotocol(item, log=False)
    finally:
        item.callspec, item.user_properties = planned, properties


def revoke_xfail(report: pytest.TestReport) -> None:
    """Turn a report that an `xfail` mark has excused back into a failure. Any other is left alone."""
    if hasattr(report, "wasxfail"):
        report.outcome = "failed"
        del report.wasxfail


def stop_run(session: pytest.Session, reason: str) -> None:
    """End the run as interrupted, once the current item is done. It works from an xdist worker too."""
    session.shouldstop = reason


def was_stopped(session: pytest.Session) -> bool:
    """Return whether `stop_run`, `-x` or `--maxfail` ended the run."""
    return bool(session.shouldfail or session.shouldstop)


class NodeId(NamedTuple):
    """The parts of `file::function[parameters]`."""

    file: str
    function: str
    parameters: str


def parse_node_id(text: str) -> NodeId | None:
    """Return the parts of a parametrized item's id, which is all that xdist's controller knows of an item."""
    found = re.match(r"(.*?)::(\w+)\[(.*)\]", text)
    return NodeId(*found.groups()) if found else None


def attach(report: pytest.TestReport, name: str, data: object) -> None:
    """Put JSON-like data on a report. xdist sends it to the controller with the report."""
    setattr(report, name, data)


def detach(report: pytest.TestReport, name: str) -> Any:
    """Remove and return what `attach` put on a report, or None. pytest keeps reports until the run ends."""
    return vars(report).pop(name, None)


def filter_terminal(reporter: pytest.TerminalReporter, change: Callable[[str], str]) -> None:
    """Pass each text that pytest prints through `change`."""
    writer: Any = reporter._tw
    write = writer.write
    writer.write = lambda text, **style: write(change(text), **style)


def capture_files() -> list[int]:
    """Return those of the descriptors 1 and 2 that lead to pytest's capture. They may be truncated."""
    found = []
    for descriptor in (1, 2):
        with suppress(OSError):
            status = os.fstat(descriptor)
            # pytest's files have no name. One that has is the user's own log.
            if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                found.append(descriptor)
    return found


def worker_input(holder: object) -> dict[str, Any]:
    """Return what the controller hands a worker, given the worker's config or the controller's node for it.

    It may hold execnet channels. Outside a worker it is empty.
    """
    return getattr(holder, "workerinput", {})


def worker_output(holder: object) -> dict[str, Any]:
    """Return what a worker hands back as it ends, given its config or the controller's node for it."""
    return getattr(holder, "workeroutput", {})


def new_channel(node: Any) -> Any:
    """Return an execnet channel to a node's worker, which may be on another machine."""
    return node.gateway.newchannel()


def is_local(node: Any) -> bool:
    """Return whether a node's worker shares the controller's machine and folder."""
    spec = node.gateway.spec
    return bool(spec.popen and not spec.chdir and not spec.via)


def has_workers(config: pytest.Config) -> bool:
    """Return whether this process hands its items to xdist's workers."""
    return config.pluginmanager.has_plugin("dsession")


def runs_items_here(config: pytest.Config) -> bool:
    """Return whether any item will run on this machine and in this folder. No worker need have started."""
    if not has_workers(config):
        return True
    return any("popen" in spec and "chdir=" not in spec and "via=" not in spec for spec in config.option.tx)


def turn_off_workers(config: pytest.Config) -> None:
    """Undo `-n`, `-d` and `--tx`. Call it from `pytest_configure`."""
    config.option.dist, config.option.tx = "no", []


def sent_folders(config: pytest.Config) -> list[Path]:
    """Return the folders that xdist copies to its remote workers, each into the worker's own folder."""
    return [Path(one).resolve() for one in (*config.option.rsyncdir, *config.getini("rsyncdirs"))]


def send_folder(config: pytest.Config, folder: Path) -> None:
    """Add to `sent_folders`, before the workers start."""
    config.option.rsyncdir.append(str(folder))
