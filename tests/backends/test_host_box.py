"""What is particular to the backends that run on the host itself."""

import socket
from pathlib import Path

import pytest

from pytest_diagbench.backends.process import ProcessBackend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.server import Server


@pytest.fixture
def server():
    engine = get_engine("postgres")
    with Server(engine, ProcessBackend(Cache.default(), silent).open(engine)) as server:
        yield server


def test_a_link_in_place_of_the_socket_is_not_followed(server):
    root = Path(server.box.layout.root)
    with socket.socket(socket.AF_UNIX) as bait:
        bait.bind(str(root / "bait"))
        bait.listen()
        bait.setblocking(False)
        assert server.shell(f'ln -s {root}/bait "$DB_ROOT/run/{server.engine.socket}"').status == 0
        with pytest.raises(SqlError, match="is not a socket"):
            server.connect()
        with pytest.raises(BlockingIOError):
            bait.accept()


def test_closing_removes_the_folder_even_where_the_shell_locked_it(server):
    server.shell("mkdir -p ~/a/b; touch ~/a/b/c; chmod 0 ~/a/b ~/a")
    server.close()
    assert not Path(server.box.layout.root).exists()


def test_a_lost_supervisor_is_an_error_of_the_harness(server):
    with pytest.raises(HarnessError, match="supervises the server is gone"):
        server.shell("kill -KILL $PPID")
    assert not Path(server.box.layout.root).exists()


def test_a_supervisor_that_has_run_out_of_files_is_an_error_of_the_harness(server):
    with pytest.raises(
        HarnessError, match=r"could not run a script beside the server: .*Too many open files"
    ):
        server.shell("prlimit --pid $PPID --nofile=4")
        server.shell("true")


def test_input_that_cannot_be_read_is_not_taken_for_its_end(server):
    unreadable = Path("/proc/self/mem")  # It opens, and nothing is mapped at its start.
    with pytest.raises(HarnessError, match="could not read a script's input"):
        server.box.run("cat", server.environment, 60, unreadable)
