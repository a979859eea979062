"""A server that the host kills gives an error, and one that the agent kills gives damage."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from pytest_diagbench import Submission
from pytest_diagbench.agents.builtin.controls import answer
from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.grading.recovery.restart import restart
from pytest_diagbench.servers.kills import KillWatch
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.processes import descendants, servers
from tests.support.waiting import eventually

FROM_OUTSIDE = "killed from outside"


def kill(process, server):
    process.kill()
    eventually(lambda: not server.is_up())


def is_running(backend, command):
    with suppress(psutil.Error):
        return "admin" in (title := " ".join(backend.cmdline()).strip()) and title.endswith(command)


def has_argument(process, argument):
    with suppress(psutil.Error):
        return argument in process.cmdline()


@pytest.fixture
def seat(tmp_path):
    return lambda engine: make_case(tmp_path / "seat", blocked_case_files(engine))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_live_server_that_the_host_kills_is_an_error_with_no_damage(bench, seat, engine):
    others = servers(engine)
    with Episode(bench, case := seat(engine), Terms("none")) as episode:
        episode.open().tools.shell("sleep 0 & kill $!")
        kill((servers(engine) - others).pop(), episode.prepare())
        with pytest.raises(HarnessError, match=FROM_OUTSIDE):
            episode.grade(answer(case))
    assert not episode.live_findings.damage


def test_so_is_one_process_of_postgres(bench, seat):
    others = servers("postgres")
    with Episode(bench, seat("postgres"), Terms("none")) as episode:
        episode.open().tools.sql("SELECT 1")
        (postmaster,) = servers("postgres") - others
        next(one for one in postmaster.children() if "clerk" in "".join(one.cmdline())).kill()
        eventually(lambda: "ready to accept" in episode.prepare().output("tail -n 1 $DB_ROOT/log/server.log"))
        with pytest.raises(HarnessError, match=FROM_OUTSIDE):
            episode.grade(Submission())
    assert not episode.live_findings.damage


def test_so_is_the_server_of_the_replay(bench, seat, monkeypatch):
    real = Fault.run_script

    def after_a_kill(fault, *arguments):
        kill((servers("postgres") - others).pop(), fault.server)
        return real(fault, *arguments)

    with Episode(bench, case := seat("postgres"), Terms("none")) as episode:
        episode.open()
        others = servers("postgres")
        monkeypatch.setattr(Fault, "run_script", after_a_kill)
        with pytest.raises(HarnessError, match=FROM_OUTSIDE):
            episode.grade(answer(case))


def test_nothing_that_was_measured_on_a_killed_server_is_returned(bench, seat):
    case, others = seat("postgres"), servers("postgres")
    with pytest.raises(HarnessError, match=FROM_OUTSIDE), bench.server(case) as server:
        kill((servers("postgres") - others).pop(), server)


def test_no_template_is_made_of_a_killed_server(bench, tmp_path):
    case = make_case(
        tmp_path / "seat", blocked_case_files("postgres") | {"setup.sql": "SELECT pg_sleep(300);"}
    )
    with ThreadPoolExecutor(1) as thread:
        built = thread.submit(bench.templates.template, case)
        loading = eventually(lambda: [one for one in descendants("postgres") if is_running(one, "SELECT")])
        loading[0].parent().kill()
        with pytest.raises(HarnessError, match=FROM_OUTSIDE):
            built.result()


def test_a_server_that_is_killed_before_it_is_a_daemon_is_an_error(bench, seat):
    with pytest.raises(HarnessError, match=FROM_OUTSIDE), bench.server(seat("mysql")) as server:
        server.require("cd $DB_ROOT/bin; echo 'exec sleep 300' > mysqld; chmod +x mysqld", "slow down")
        with ThreadPoolExecutor(1) as thread:
            restarted = thread.submit(restart, server)
            eventually(lambda: [one for one in descendants("sleep") if has_argument(one, "300")])[0].kill()
            restarted.result()


def test_so_is_one_that_ends_without_a_word_only_once(bench, seat):
    once = "sed -i '2i mkdir ~/failed 2>/dev/null && exit 1' $DB_ROOT/bin/start-server"
    with bench.server(seat("postgres")) as server:
        server.require(once, "spoil")
        with pytest.raises(HarnessError, match="at the second try"):
            restart(server)
        server.require("sed -i '2i exit 1' $DB_ROOT/bin/start-server", "spoil")
        assert "doesn't start again" in restart(server)


def test_a_kill_through_sql_is_the_agents(bench, seat):
    with Episode(bench, seat("postgres"), Terms("none")) as episode:
        episode.open().tools.sql("COPY (SELECT 1) TO PROGRAM 'kill -9 $(head -1 postmaster.pid)'")
        eventually(lambda: episode.prepare().box.killed())
        assert "server" in {one.kind for one in episode.grade(Submission()).repair.damage}


class KilledBox:
    def killed(self):
        return ["mysqld"]


@pytest.mark.parametrize(
    ("script", "status", "seconds"),
    [
        ("pkill -9 mysqld", 0, 0),
        ("kill -s KILL 12", 0, 0),
        ("killall --signal=KILL mysqld", 0, 0),
        ("python -c 'import os; os.kill(12, 9)'", 0, 0),
        ("perl -e 'kill 9, 12'", 0, 0),
        ("fuser -k run/mysql.sock", 0, 0),
        ("mysqld", None, 1),
        ("stop-server", 0, 61),
    ],
)
def test_a_script_that_may_have_killed_excuses_the_host(script, status, seconds):
    watch = KillWatch(KilledBox(), {})
    watch.hear("mysql -e 'KILL 9'; kill -0 9", Completed(0, ""), 1)
    with pytest.raises(HarnessError, match=FROM_OUTSIDE), watch.ruled_out():
        pass
    watch.hear(script, Completed(status, ""), seconds)
    with watch.ruled_out():
        pass
