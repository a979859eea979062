"""The names that the release exported, and the options that it had, are where they were."""

import inspect
import re
from importlib import import_module

import pytest

import pytest_diagbench
from tests.promises.release import EXPECTED, diagbench

EXPORTED = "AccountError Brief Cause DiagbenchError Environment Model OutOfBudget ProviderError Submission ToolResult Tools Verdict"
OPTIONS = dict(line.split(":") for line in (EXPECTED / "options.txt").read_text().splitlines())


def test_the_package_exports_its_classes():
    for name in EXPORTED.split():
        assert name in pytest_diagbench.__all__
        assert inspect.isclass(getattr(pytest_diagbench, name))


def test_the_gymnasium_class_is_defined_where_it_is_imported_from():
    home = "pytest_diagbench.training.gym"
    assert import_module(home).GymEnvironment.__module__ == home


@pytest.mark.parametrize("program", OPTIONS)
def test_a_command_has_its_options(program, pytester, capsys):
    if program == "pytest":
        text = pytester.runpytest_subprocess("--help").stdout.str()
    else:
        assert diagbench(f"{program} --help") == 0
        text = capsys.readouterr().out
    assert set(OPTIONS[program].split()) <= set(re.findall(r"[\w-]+", text))
