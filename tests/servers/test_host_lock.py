import threading
from contextlib import ExitStack

import pytest

from pytest_diagbench.cache.store import Cache
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.host_lock import hold_host
from tests.support.cases import make_case, slow_case_files
from tests.support.waiting import eventually


def arrive(cache, alone):
    """Another worker. Returns what has happened to it so far."""
    events = []

    def work():
        with hold_host(cache, lambda notice: events.append("waiting"), alone=alone):
            events.append("in")

    threading.Thread(target=work, daemon=True).start()
    return eventually(lambda: events)


@pytest.mark.parametrize(
    ("first", "second", "waits"), [(False, False, False), (True, False, True), (False, True, True)]
)
def test_only_a_timed_episode_waits_or_is_waited_for(tmp_path, first, second, waits):
    with hold_host(Cache(tmp_path), silent, alone=first):
        events = arrive(Cache(tmp_path), second)
        assert events == ["waiting" if waits else "in"]
    eventually(lambda: "in" in events)


def test_a_thread_never_waits_for_itself_and_lets_go_in_any_order(tmp_path):
    cache, first = Cache(tmp_path), ExitStack()
    first.enter_context(hold_host(cache, pytest.fail, alone=True))
    with hold_host(cache, pytest.fail, alone=False):
        events = arrive(cache, False)
        assert events == ["waiting"]
        first.close()
        eventually(lambda: "in" in events)


def test_a_timed_cases_server_holds_the_host_and_has_a_twin(bench, tmp_path):
    case = make_case(tmp_path, slow_case_files("postgres", symptom={"kind": "slow", "measure": "time"}))
    with Bench(bench.backend, Cache.default()).server(case) as server:
        assert server.twin.is_up()
        events = arrive(Cache.default(), False)
        assert events == ["waiting"]
    eventually(lambda: "in" in events, 600)


def test_newcomers_let_a_waiting_timed_episode_go_first_but_not_for_ever(tmp_path, monkeypatch):
    cache = Cache(tmp_path)
    with hold_host(cache, silent, alone=False):
        timed, polite = arrive(cache, True), arrive(cache, False)
        monkeypatch.setattr("pytest_diagbench.servers.host_lock.HOLD_BACK_SECONDS", 0)
        assert arrive(cache, False) == ["in"]
        assert (timed, polite) == (["waiting"], ["waiting"])
    eventually(lambda: "in" in timed and "in" in polite)
