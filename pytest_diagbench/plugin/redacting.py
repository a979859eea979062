"""Keeping secrets out of pytest's own output: the terminal, tracebacks, logs and the JUnit file."""

from collections.abc import Generator
from contextlib import ExitStack, nullcontext
from typing import TypeVar

import pytest

from pytest_diagbench.plugin import pytest_compat
from pytest_diagbench.plugin.settings import Settings
from pytest_diagbench.redaction.output import redacted_logging, redacted_printing
from pytest_diagbench.results.store.redaction import redacted

Report = TypeVar("Report", pytest.TestReport, pytest.CollectReport)


class Redacting:
    """The plugin that redacts each report where it is made, and all that reaches the terminal or a log."""

    def __init__(self, config: pytest.Config, settings: Settings) -> None:
        self._config = config
        self._settings = settings
        self._hold = ExitStack()
        config.add_cleanup(self._hold.close)
        self._hold.enter_context(redacted_logging(self._redact))

    def pytest_plugin_registered(self, plugin: object) -> None:
        """Redact what no report holds, such as warnings and the traceback of an interruption."""
        if isinstance(plugin, pytest.TerminalReporter):
            pytest_compat.filter_terminal(plugin, self._redact)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Redact an item's traceback, captured output and properties."""
        return self._cleaned((yield))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_make_collect_report(self) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """Redact an error in collection."""
        return self._cleaned((yield))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self) -> Generator[None]:
        """Redact what an agent and its children print past pytest's capture, as with `-s`."""
        is_captured = self._config.getoption("capture", "no") == "fd"
        with nullcontext() if is_captured else redacted_printing(self._redact):
            return (yield)

    pytest_runtest_call = pytest_runtest_teardown = pytest_runtest_setup

    def _cleaned(self, report: Report) -> Report:
        report.sections = redacted(report.sections, self._settings.secrets)
        if isinstance(report, pytest.TestReport):
            clean = redacted(report.user_properties, self._settings.secrets)
            if clean != report.user_properties:  # pytest keeps every report, and would keep each copy.
                report.user_properties = clean
        if report.longrepr is not None:
            # By way of xdist's form, which keeps a traceback's parts for the summary line and for JUnit.
            hook, config = self._config.hook, self._config
            data = hook.pytest_report_to_serializable(config=config, report=report)
            if (clean := redacted(data["longrepr"], self._settings.secrets)) != data["longrepr"]:
                copy = hook.pytest_report_from_serializable(config=config, data=data | {"longrepr": clean})
                report.longrepr = copy.longrepr
        return report

    def _redact(self, text: str) -> str:
        return redacted(text, self._settings.secrets)
