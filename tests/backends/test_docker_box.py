"""A container's confinement, and what its box does beyond the contract."""

import os
import pty
import subprocess
import sys
import termios
from contextlib import closing

import pytest

from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.backends.docker import container
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.templates import Templates
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.docker_engine import backend_or_skip, docker_client, on_docker
from tests.support.waiting import eventually

pytestmark = on_docker


def bare_box(backend):
    """A box in which no server has been started."""
    engine = get_engine("postgres")
    return Server(engine, backend.open(engine))


def test_auto_picks_docker_when_an_engine_answers(backend):
    assert choose_backend("auto", Cache.default(), silent, trusted=False).name == "docker"


def test_a_container_has_limits_and_no_mounts_ports_network_or_privileges(backend):
    with bare_box(backend) as server:
        facts = docker_client().containers.get(server.box.container.id).attrs
        status = server.output("cat /proc/self/status /proc/1/status")
        assert server.output("ls /sys/class/net | grep -c ^eth; tail -n +2 /proc/net/route") == "0\n"
        assert "Read-only" in server.shell("touch /var/tmp/planted").output
        assert "Permission denied" in server.shell("echo garbage > /proc/1/fd/1").output
    assert status.count("CapBnd:\t0000000000000000") == status.count("NoNewPrivs:\t1") == 2
    assert "Uid:\t0" not in status
    host = facts["HostConfig"]
    assert 0 < host["NanoCpus"] <= container.CPUS * 10**9
    assert (host["Memory"], host["PidsLimit"]) == (container.MEMORY_BYTES, container.PROCESSES)
    assert host["NetworkMode"] == "none"
    assert not (facts["Mounts"] or host["Binds"] or host["PortBindings"])
    assert facts["Config"]["Labels"]["pytest-diagbench"] == "server"


def test_a_script_that_takes_too_much_memory_is_killed_and_the_box_lives(backend, monkeypatch):
    monkeypatch.setattr(container, "MEMORY_BYTES", 128 << 20)
    with bare_box(backend) as server:
        assert server.shell("python -c 'b\"x\" * (256 << 20)'").status == 137
        assert server.shell("echo alive").output == "alive\n"


def test_a_box_at_its_limit_of_processes_fails_scripts_and_still_answers(backend, monkeypatch):
    monkeypatch.setattr(container, "PROCESSES", 32)
    fill = "import os, time\nfor _ in range(6000):\n try: os.fork() or time.sleep(600)\n except OSError: time.sleep(0.01)"
    with bare_box(backend) as server:
        server.shell(f"python -c '{fill}' &>/dev/null &")
        eventually(lambda: "can't start" in server.shell("true").output)
        assert len(server.box.processes()) < 32
        assert not server.is_up()


def test_a_full_disk_stops_writes_and_no_script(backend, monkeypatch):
    monkeypatch.setattr(container, "DISK_BYTES", 1 << 20)
    monkeypatch.setattr(container, "SCRATCH_BYTES", 1 << 20)
    with bare_box(backend) as server:
        filled = server.shell("for d in ~ /tmp /dev/shm; do head -c 2000000 /dev/zero > $d/big; done")
        assert filled.output.count("No space left") == 3
        assert server.shell("cat", stdin="alive").output == "alive"


def test_a_closed_box_leaves_no_container_and_no_descriptor(backend):
    bare_box(backend).close()
    before = len(list(os.scandir("/dev/fd")))
    with bare_box(backend) as server:
        pass
    with pytest.raises(SqlError, match="its box is closed"):
        server.connect()
    eventually(lambda: len(list(os.scandir("/dev/fd"))) <= before)
    client = docker_client()
    eventually(lambda: not client.api.containers(all=True, filters={"id": server.box.container.id}))


def test_a_container_that_is_taken_away_is_an_error_of_the_harness(backend):
    with bare_box(backend) as server:
        docker_client().api.kill(server.box.container.id)
        with pytest.raises(HarnessError, match="container is gone"):
            server.connect()


def test_a_container_that_the_engine_refuses_gives_its_reason(backend, monkeypatch):
    monkeypatch.setattr(container, "MEMORY_BYTES", 1024)
    with pytest.raises(HarnessError, match=r"could not (create|start) a container: .*memory"):
        bare_box(backend)


def test_a_container_whose_folders_cannot_be_made_is_refused(backend, monkeypatch):
    monkeypatch.setattr(Layout, "FOLDERS", ("/read-only",))
    with pytest.raises(HarnessError, match=r"could not prepare the container: .*Read-only"):
        bare_box(backend)


def test_a_container_that_cannot_start_gives_the_engines_reason(backend, monkeypatch):
    monkeypatch.setattr(container, "DISK_BYTES", "nonsense")
    with pytest.raises(HarnessError, match=r"could not start a container: .*tmpfs"):
        bare_box(backend)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_template_made_in_a_container_is_reused_there_and_on_local(backend, engine, tmp_path):
    case = make_case(tmp_path / "held_seat", blocked_case_files(engine))
    notices = []
    for user in (backend, backend, backend_or_skip("local")):
        with (
            Templates(user, Cache(tmp_path), notices.append).server(case) as server,
            server.session("app") as app,
        ):
            assert app.run("SELECT sum(price) FROM seats").rows == ((60,),)
    assert [notice.split()[0] for notice in notices] == ["initializing", "building"]


def shell_command(engine, folder):
    make_case(folder / "held_seat", blocked_case_files(engine))
    return [sys.executable, "-m", "pytest_diagbench", "shell", str(folder / "held_seat"), "--backend=docker"]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_shell_runs_sql_from_a_pipe(backend, engine, tmp_path):
    sql = "SELECT sum(price) * 1000 FROM seats;\nSELECT * FROM nowhere;\n"
    done = subprocess.run(shell_command(engine, tmp_path), input=sql, capture_output=True, text=True)
    assert "60000" in done.stdout, done.stderr
    assert "nowhere" in done.stderr


@pytest.mark.parametrize(
    ("engine", "prompt", "cancelled"),
    [("postgres", b"appdb=#", b"canceling statement"), ("mysql", b"mysql>", b"interrupted")],
)
def test_the_shell_gives_a_prompt_at_which_ctrl_c_cancels(backend, engine, prompt, cancelled, tmp_path):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, 200))
    os.set_blocking(ours, False)
    screen = bytearray()

    def shows(text, pressing=b""):
        os.write(ours, pressing)
        try:
            screen.extend(os.read(ours, 4096))
        except BlockingIOError:
            return False
        return text in screen

    shell = subprocess.Popen(shell_command(engine, tmp_path), stdin=theirs, stdout=theirs, stderr=theirs)
    with closing(os.fdopen(ours)), closing(os.fdopen(theirs)):
        try:
            eventually(lambda: shows(prompt), 600)
            os.write(ours, b"SELECT 6 * 7007; UPDATE seats SET price = 1 WHERE id = 1;\r")
            eventually(lambda: shows(b"42042"))
            # The fault holds that row. Ctrl-C counts only once the statement has reached the server.
            eventually(lambda: shows(cancelled, pressing=b"\x03"))
            eventually(lambda: shows(b"\0never", pressing=b"\\q\r") or shell.poll() is not None)
        finally:
            shell.kill()
            print(screen.decode(errors="replace"))
    assert shell.wait() == 0
