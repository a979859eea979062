"""Building new cases before the items, the next item's server, and `-n auto`."""

import re
import uuid

import pytest

from pytest_diagbench import host
from pytest_diagbench.servers.spares import Spares
from tests.support.cases import blocked_case_files, write_files


def new_case(project, name, setup=""):
    files = blocked_case_files("postgres", ticket=f"Booking a seat hangs. {uuid.uuid4()}")
    write_files(project.path / "new" / name, files | {"setup.sql": files["setup.sql"] + setup})


@pytest.mark.heavy
@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_new_cases_are_built_before_the_first_item_under_one_status(project, workers):
    for name in ("one", "two", "left_out"):
        new_case(project, name)
    new_case(project, "broken", "SELECT nonsense;")
    arguments = ("new", "--agent=oracle", "--tier=none", "--diag-repeat=2", "-k", "not left_out", workers)
    result = project.runpytest_subprocess(*arguments)
    result.assert_outcomes(passed=4, errors=2)
    assert 'column "nonsense" does not exist' in result.stdout.str()
    assert re.fullmatch(
        r"(diagbench: preparing .* of 3, .*\n)*diagbench: prepared 3 cases in .*", result.stderr.str()
    )


@pytest.mark.heavy
def test_with_v_each_step_has_its_notice_and_only_the_first_time(project):
    new_case(project, "one")
    first, second = (project.runpytest_subprocess("new", "--agent=oracle", "--tier=none", "-v") for _ in "12")
    assert "diagbench: measuring the baseline of one (once)" in first.errlines
    assert not second.errlines


@pytest.mark.heavy
@pytest.mark.parametrize(
    "conftest",
    [
        "@pytest.fixture\ndef diag_verdict(diag_case): pytest.skip()",
        "def pytest_itemcollected(item): item.add_marker('skip')",
    ],
)
def test_nothing_is_built_for_an_item_that_takes_no_server(project, conftest):
    new_case(project, "one")
    project.makeconftest(f"import pytest\n{conftest}")
    result = project.runpytest_subprocess("new", "--agent=oracle", "-v")
    result.assert_outcomes(skipped=1)
    assert not result.errlines


@pytest.mark.heavy
def test_each_item_but_the_first_finds_its_server_waiting(project, monkeypatch, bench):
    arguments = ("cases/held_seat", "--agent=noop", "--tier=none")
    project.runpytest(*arguments)
    taken, real = [], Spares.take
    monkeypatch.setattr(Spares, "take", lambda *given: taken.append(real(*given)) or taken[-1])
    project.runpytest(*arguments, "--diag-repeat=3").assert_outcomes(failed=3)
    assert list(map(bool, taken)) == [False, bench.backend.isolated, bench.backend.isolated]


@pytest.mark.parametrize(
    ("arguments", "room", "workers"),
    [
        (["--agent=react"], 100, 32),
        (["--agent=noop", "--agent=mine:run"], 5, 5),
        (["--agent=noop"], 100, None),
        (["--agent=noop"], 0, 1),
        ([], 0, None),
    ],
)
def test_n_auto_fits_the_agent_and_the_memory(pytester, monkeypatch, arguments, room, workers):
    def auto(*arguments):
        config = pytester.parseconfig(*arguments)
        return config.hook.pytest_xdist_auto_num_workers(config=config)

    monkeypatch.delenv("PYTEST_XDIST_AUTO_NUM_WORKERS", raising=False)
    monkeypatch.setattr(host, "available_memory", lambda: room * host.EPISODE_BYTES)
    assert auto(*arguments) == (workers or auto("-p", "no:diagbench"))
    monkeypatch.setenv("PYTEST_XDIST_AUTO_NUM_WORKERS", "3")
    assert auto(*arguments) == 3
