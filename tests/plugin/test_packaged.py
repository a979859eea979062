"""The corpus, run from a folder that doesn't hold it. tests/test_installation.py does so from a wheel."""

import pytest

from tests.support.runs import collected

CASE = "samples/postgres/ddl_lock_queue"
ITEM = f"{CASE}/case.yaml::test_agent[ddl_lock_queue-noop-full]"
NO_SERVER = """
import pytest

@pytest.fixture
def diag_verdict(diag_case):
    pytest.fail("not this one") if diag_case.name == "ddl_lock_queue" else pytest.skip()

def pytest_runtest_setup(item):
    print("the project's hook ran")
"""


def collect(pytester, *arguments):
    return pytester.runpytest("--agent=noop", "--co", "-q", *arguments)


@pytest.mark.parametrize(
    "arguments", [[CASE, f"{CASE}/case.yaml"], [f"{CASE}/case.yaml::test_agent"], [ITEM, "--agent=oracle"]]
)
def test_ids_are_those_of_the_checkout_and_can_be_typed(pytester, arguments):
    assert [line for line in collect(pytester, *arguments).outlines if "::" in line] == [ITEM]


@pytest.mark.parametrize(
    "argument", [f"{CASE}/case.yaml::test_agent[other]", "samples/none", "samples/../docs"]
)
def test_what_is_not_in_the_corpus_is_not_found(pytester, argument):
    result = collect(pytester, argument)
    assert result.ret in (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.USAGE_ERROR)
    assert "not found" in result.stdout.str() + result.stderr.str()


def test_packaged_cases_can_be_ignored_and_deselected(pytester):
    result = collect(pytester, "samples", "--ignore=samples/mysql", f"--deselect={CASE}")
    assert collected(result)
    assert "mysql" not in result.stdout.str()
    assert ITEM not in result.outlines


@pytest.mark.heavy
def test_the_projects_conftest_applies_and_lf_finds_failures_here_and_there(pytester):
    pytester.makeconftest(NO_SERVER)
    pytester.makepyfile(test_mine="def test_bad(): assert 0\ndef test_good(): pass")
    arguments = ("test_mine.py", "samples", "--agent=noop")
    assert "the project's hook ran" in pytester.runpytest(*arguments).stdout.str()
    again = pytester.runpytest(*arguments, "--lf", "--co", "-q")
    assert [line for line in again.outlines if "::" in line and "good" not in line] == [
        "test_mine.py::test_bad",
        ITEM,
    ]
