"""Servers that are made ready while an agent works."""

import psutil
import pytest

from pytest_diagbench import Environment, Submission
from pytest_diagbench.agents.builtin.controls import answer
from pytest_diagbench.backends.process import ProcessBackend
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.progress import silent
from pytest_diagbench.servers import spares, templates
from pytest_diagbench.servers.templates import Templates
from tests.support.cases import blocked_case_files, make_case
from tests.support.own_agents import CAUSES, END_THE_CLERK
from tests.support.processes import servers
from tests.support.waiting import eventually


@pytest.fixture
def bench(bench, monkeypatch):
    if not bench.backend.isolated:
        pytest.skip("this host can't run the sandbox")
    monkeypatch.setattr(spares, "DELAY_SECONDS", 0)
    before = set(psutil.Process().children())
    yield (own := Bench(bench.backend, bench.cache))
    own.expect(None)
    assert set(psutil.Process().children()) <= before


@pytest.fixture
def seat(bench, tmp_path):
    bench.baseline(case := make_case(tmp_path / "seat", blocked_case_files("postgres")))
    return case


@pytest.fixture
def taken(monkeypatch):
    """For each server that was asked for, whether a spare was there."""
    seen, real = [], spares.Spares.take

    def take(self, case):
        seen.append(bool(spare := real(self, case)))
        return spare

    monkeypatch.setattr(spares.Spares, "take", take)
    return seen


def test_the_replay_and_the_next_episode_take_spares_that_waited_unstarted(bench, seat, taken):
    others, boxes = servers("postgres"), set(psutil.Process().children())
    with Episode(bench, seat, Terms("none")) as episode:
        episode.open().expect(seat)
        eventually(lambda: len(set(psutil.Process().children()) - boxes) == 3)
        assert len(servers("postgres") - others) == 1
        assert episode.grade(answer(seat)).passed
    assert len(servers("postgres") - others) == 1
    with Episode(bench, seat, Terms("none")) as episode:
        server = episode.prepare()
        assert server.query("SELECT count(*) FROM pg_stat_activity WHERE usename = 'clerk'").rows[0][0] == 0
        assert not episode.open().grade(Submission()).passed
    assert taken == [False, True, True]


def test_a_spare_that_has_died_is_replaced(bench, seat):
    others = servers("postgres")
    (spare := bench.expect(seat)).start()
    server = spare.server()
    (servers("postgres") - others).pop().kill()
    eventually(lambda: not server.pid())
    with bench.server(seat) as fresh:
        assert fresh is not server and fresh.is_up()


def test_so_is_one_that_has_run_for_long(bench, seat, monkeypatch):
    server = bench.expect(seat).server()
    monkeypatch.setattr(spares, "LONGEST_RUN_SECONDS", 0)
    with bench.server(seat) as fresh:
        assert server and fresh is not server


def test_there_is_none_without_room_a_sandbox_or_a_template_or_for_a_timed_case(bench, seat, tmp_path):
    timed = blocked_case_files("postgres", symptom=[{"kind": "blocked"}, {"kind": "slow", "measure": "time"}])
    unbuilt = blocked_case_files("postgres") | {"setup.sql": "SELECT 'never built';"}
    assert bench.expect(seat)
    assert not bench.expect(timed := make_case(tmp_path / "timed", timed))
    assert bench.templates.path(timed).exists()
    assert not bench.expect(make_case(tmp_path / "unbuilt", unbuilt))
    assert not Templates(ProcessBackend(bench.cache, silent), bench.cache, silent).spare(seat)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(templates, "available_memory", lambda: 1 << 30)
        assert not bench.expect(seat)


def test_the_training_environment_needs_no_option(seat, taken):
    with Environment(seat.folder, tier="none") as env:
        for _ in range(2):
            env.reset(seed=0)
            env.step({"name": "sql", "arguments": {"sql": END_THE_CLERK}})
            assert env.step({"name": "submit", "arguments": {"causes": CAUSES}}).info["passed"]
    assert taken == [False, True]
