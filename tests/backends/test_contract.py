"""What every backend promises."""

import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from pytest_diagbench.backends.protocol import MAX_OUTPUT_BYTES, Completed
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import HarnessError
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.waiting import eventually

each_engine = pytest.mark.parametrize("case", ENGINES, indirect=True)


@pytest.fixture(scope="module")
def case(request, tmp_path_factory):
    """On PostgreSQL, unless a test depends on the engine and is marked `each_engine`."""
    files = blocked_case_files(getattr(request, "param", "postgres"))
    return make_case(tmp_path_factory.mktemp("contract") / "held_seat", files)


@pytest.fixture(scope="module")
def server(templates, case):
    with templates.server(case) as server:
        yield server


@pytest.fixture
def isolated(backend, server):
    if not backend.isolated:
        pytest.skip(f"the {backend.name} backend promises no isolation")
    return server


@each_engine
def test_the_server_is_the_pinned_version(server):
    pinned = server.engine.packages[0].rpartition("=")[2]
    assert pinned in server.query("SELECT version()").rows[0][0]


@each_engine
def test_app_reads_the_template_and_is_no_administrator(server):
    with server.connect("app") as session:
        assert session.run("SELECT sum(price) FROM seats").rows == ((60,),)
        with pytest.raises(SqlError, match=r"denied|must be owner"):
            session.run("DROP TABLE seats")


@each_engine
def test_the_bare_client_connects_as_admin(server):
    done = server.shell(f"echo 'SELECT current_user; SELECT max(price) FROM seats;' | {server.engine.client}")
    assert done.status == 0
    assert "admin" in done.output
    assert "30" in done.output


def test_clones_share_nothing(templates, case, server):
    with templates.server(case) as other, other.connect() as session:
        session.run("DELETE FROM seats")
        other.shell("touch ~/mine")
        assert server.shell("test -e ~/mine").status == 1
    with server.connect() as session:
        assert session.run("SELECT count(*) FROM seats").rows == ((3,),)


@each_engine
def test_restart_server_keeps_the_data_and_changes_the_pid(templates, case):
    with templates.server(case) as server:
        with server.connect() as session:
            session.run("UPDATE seats SET price = 5")
        before = server.pid()
        assert server.shell("restart-server").status == 0
        assert server.pid() not in (None, before)
        with server.connect("app") as session:
            assert session.run("SELECT sum(price) FROM seats").rows == ((15,),)
        server.shell("stop-server")
        assert server.pid() is None
        assert not server.is_up()


def test_a_script_has_a_status_both_outputs_and_its_input(server):
    done = server.shell("cat; echo oops > /dev/stderr; exit 3", stdin="héllo\n")
    assert (done.status, done.output) == (3, "héllo\noops\n")


def test_input_that_a_script_never_reads_holds_nothing_up(server):
    assert server.shell("exit 4", stdin="x" * 20_000_000).status == 4
    assert server.shell("wc -c", stdin="x" * 20_000_000).output == "20000000\n"


def test_an_archive_that_cannot_be_read_or_written_is_named(backend, server, tmp_path):
    (tmp_path / "bad.tar").write_text("no tar file " * 100)
    with closing(backend.open(server.engine)) as box:
        with pytest.raises(HarnessError, match=r"could not unpack .*bad\.tar: tar:"):
            box.unpack(tmp_path / "bad.tar")
        box.run('rmdir "$DB_ROOT/data"', box.layout.environment(), 60)
        with pytest.raises(HarnessError, match=r"could not write .*out\.tar: tar:"):
            box.pack(tmp_path / "out.tar")


def test_a_script_waits_for_no_other(server):
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(server.shell, "touch ~/begun; until [ -e ~/go ]; do sleep 0.01; done; echo first")
        eventually(lambda: server.shell("test -e ~/begun").status == 0)
        assert server.split_processes()[1]
        assert server.shell("sleep 300", timeout=0.1).status is None
        assert not first.done()
        assert server.shell("touch ~/go; echo second; exit 2") == Completed(2, "second\n")
        assert first.result() == Completed(0, "first\n")


def test_closing_a_box_ends_a_script_that_is_still_running(backend, server):
    box = backend.open(server.engine)
    with ThreadPoolExecutor(1) as pool, closing(box):
        running = pool.submit(box.run, "sleep 300", box.layout.environment(), 300)
        eventually(box.processes)
    assert "is gone" in str(running.exception())


def test_a_script_that_runs_out_of_time_is_ended(server):
    assert server.shell("echo begun; sleep 300 | cat", timeout=0.5).status is None
    eventually(lambda: not server.split_processes()[1])


def test_a_flood_of_output_keeps_its_start_and_end(server):
    output = server.shell("echo first; head -c 30000000 /dev/zero | tr '\\0' x; echo last").output
    assert len(output) < MAX_OUTPUT_BYTES + 100
    assert output.startswith("first")
    assert output.endswith("last\n")
    assert "bytes left out" in output


def test_background_processes_live_on_until_they_are_ended(server):
    server.shell("sleep 300 &")
    spared = {process.session for process in server.split_processes()[1]}
    server.shell("setsid sleep 301 & (while echo chatter; do sleep 0.05; done) &")
    assert len({process.session for process in server.split_processes()[1]}) == 3
    server.end_other_processes(spared)
    assert {process.session for process in server.split_processes()[1]} == spared
    server.end_other_processes(())
    assert server.split_processes()[1] == []
    assert server.is_up()


def test_threads_show_a_sleep_and_the_thread_that_serves_a_session(server):
    server.shell("sleep 302 &")
    asleep = ("sleep", "302", False)
    eventually(lambda: asleep in [(t.program, t.argument, t.is_runnable) for t in server.box.threads()])
    server.end_other_processes(())
    with server.session("admin") as session:
        serving = {row[0]: row[2] for row in server.query(server.engine.conduct.sessions_sql).rows}
        programs = {thread.id: thread.program for thread in server.box.threads()}
    assert programs[serving[session.id]] == server.engine.conduct.program


def test_no_process_shows_the_text_of_a_script(server):
    server.shell("(sleep 300; : the-secret-step) &")

    def commands():
        return server.output("cat " + " ".join(f"/proc/{p.pid}/cmdline" for p in server.box.processes()))

    eventually(lambda: "sleep" in commands())
    listed = commands()
    server.end_other_processes(())
    assert "the-secret-step" not in listed


def test_a_box_outlives_the_thread_that_opened_it(backend, server):
    boxes = []
    thread = threading.Thread(target=lambda: boxes.append(backend.open(server.engine)))
    thread.start()
    thread.join()
    try:
        assert boxes[0].run("sleep 0.2; echo alive", boxes[0].layout.environment(), 30).output == "alive\n"
    finally:
        boxes[0].close()


def test_the_shell_is_not_root_and_has_none_of_the_hosts_variables(templates, case, monkeypatch):
    monkeypatch.setenv("PLANTED_SECRET", "planted-value")
    with templates.server(case) as server:
        assert server.shell("id -u").output.strip() not in ("0", "")
        pids = " ".join(f"/proc/{process.pid}/environ" for process in server.box.processes())
        seen = server.output(f"env; cat /proc/$PPID/environ {pids}")
    assert "DB_ROOT" in seen
    assert "planted-value" not in seen


def test_the_shell_can_read_no_case_template_or_file_of_the_host(isolated, templates, case, tmp_path):
    private, public = tmp_path / "owner-only", tmp_path / "for-all"
    for path, mode in ((private, 0o600), (public, 0o644)):
        path.write_text("planted-content")
        path.chmod(mode)
    planted = [private, public, case.folder / "ground_truth.yaml", __file__]
    archives = [templates.template(case), templates.empty_template(isolated.engine)]
    for path in [*planted, *archives, Cache.default().root / "baselines"]:
        assert "No such file" in isolated.shell(f"head -c 1 '{path}'").output
    search = "find / -path /proc -prune -o -path /sys -prune -o -name ground_truth.yaml -print -o -name '*-empty-*.tar' -print"
    assert isolated.output(search) == ""
    assert ".tar" not in isolated.output("ls -l /proc/[0-9]*/fd")


@each_engine
def test_the_shell_can_reach_no_port_of_the_host(isolated):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert isolated.shell(f": < /dev/tcp/127.0.0.1/{listener.getsockname()[1]}").status != 0
    assert isolated.shell(f": < /dev/tcp/127.0.0.1/{isolated.engine.port}").status == 0


def test_the_shell_cannot_change_the_servers_programs(isolated):
    assert isolated.shell('touch "$DB_PROGRAMS/planted"').status != 0


def test_killing_every_process_leaves_the_box_usable(isolated, templates, case):
    with templates.server(case) as server:
        server.shell("kill -KILL -1; kill -KILL 1; kill -INT 1; kill -TERM 1")
        eventually(lambda: server.pid() is None)
        assert server.shell("echo alive").output == "alive\n"


HOLD_A_SERVER = """
def test_hold(diag_server):
    print("READY", diag_server.shell("setsid sleep 987654 &").status, flush=True)
    import time; time.sleep(600)
"""


def test_a_sigkill_of_pytest_leaves_no_server_running(backend, templates, case, tmp_path):
    templates.template(case)
    token = str(900000 + os.getpid() % 90000)
    marker = f"import pytest\npytestmark = pytest.mark.diag_case({str(case.folder)!r})\n"
    (tmp_path / "test_hold.py").write_text(marker + HOLD_A_SERVER.replace("987654", token))
    command = [sys.executable, "-m", "pytest", "-sq", f"--diag-backend={backend.name}"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as run:
        try:
            assert any("READY 0" in line for line in run.stdout)
            # The sleeper marks the box: it and the server are children of the box's first process.
            sleeper = eventually(
                lambda: [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", token]]
            )[0]
            box = [sleeper.parent(), *sleeper.parent().children(recursive=True)]
            assert {"postgres", "mysqld"} & {process.name() for process in box}
        finally:
            run.kill()
    eventually(lambda: not any(map(_is_running, box)))


def _is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
