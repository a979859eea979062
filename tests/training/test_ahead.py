"""Preparing the next episode while this one is played."""

import psutil
import pytest

from pytest_diagbench import Environment
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.training import environment
from tests.support.cases import blocked_case_files, write_files
from tests.support.own_agents import CAUSES, END_THE_CLERK
from tests.support.waiting import eventually

pytestmark = pytest.mark.heavy


@pytest.fixture
def seat(tmp_path):
    return write_files(tmp_path / "seat", blocked_case_files("postgres"))


@pytest.fixture
def seeds(monkeypatch):
    """Of the rollouts that are ready, in order."""
    ready, real = [], environment.Rollout

    def noted(bench, capturing, case, seed, terms):
        rollout = real(bench, capturing, case, seed, terms)
        ready.append(seed)
        return rollout

    monkeypatch.setattr(environment, "Rollout", noted)
    return ready


def passes(env, sql=END_THE_CLERK):
    env.step({"name": "sql", "arguments": {"sql": sql}})
    return env.step({"name": "submit", "arguments": {"causes": CAUSES}}).info["passed"]


def test_a_group_of_rollouts_each_get_a_fresh_fault_and_leave_no_server(seat, seeds):
    before = set(psutil.Process().children())
    with Environment(seat, tier="none", ahead=True) as env:
        env.reset(seed=4)
        assert passes(env)
        eventually(lambda: seeds == [4, 4])
        env.reset(seed=4)
        assert not passes(env, "SELECT 1")
    assert seeds == [4, 4, 4]
    assert set(psutil.Process().children()) <= before


def test_drawn_seeds_are_foreseen_and_are_the_same_as_without(seat, seeds):
    drawn = []
    for ahead in (False, True):
        seeds.clear()
        with Environment(seat, tier="none", ahead=ahead) as env:
            drawn.append([env.reset(seed=seed)[1]["seed"] for seed in (7, None, None)])
    assert drawn[0] == drawn[1]
    assert seeds[:-1] == [7, *drawn[0]]  # Only the guess that 7 would come again was wrong.


def test_a_spare_that_failed_is_tried_afresh(seat, monkeypatch):
    tries, real = iter([True, False, True, True]), environment.Rollout

    def unreliable(*arguments):
        if not next(tries):
            raise HarnessError("no room for a second server")
        return real(*arguments)

    monkeypatch.setattr(environment, "Rollout", unreliable)
    with Environment(seat, tier="none", ahead=True) as env:
        env.reset(seed=0)
        env.reset(seed=0)
        assert passes(env)


def test_a_case_that_is_measured_in_time_has_no_spare_beside_it(tmp_path, seat, seeds):
    files = blocked_case_files("postgres", symptom=[{"kind": "blocked"}, {"kind": "slow", "measure": "time"}])
    timed = write_files(tmp_path / "timed", files)
    with Environment(seat, tier="none", ahead=True) as env:
        env.reset(seed=0)
        env.reset(timed, seed=1)
    assert seeds == [0, 0, 1]
