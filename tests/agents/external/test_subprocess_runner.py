import os
import subprocess
import sys

import psutil
import pytest

from pytest_diagbench.agents.external.subprocess_runner import start_agent_process
from pytest_diagbench.errors import HarnessError
from tests.support.own_agents import is_gone
from tests.support.waiting import eventually

# It leaves an orphan with another session and no variables, which ignores SIGTERM.
SCRIPT = "(env -i setsid sh -c 'trap \"\" TERM; echo $$ > pid; exec sleep infinity' &); until [ -s pid ]; do sleep .01; done; read go && exit $go; sleep infinity"


def orphan_in(folder):
    return int(eventually(lambda: (folder / "pid").exists() and (folder / "pid").read_text()))


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


@pytest.mark.parametrize(("stdin", "status"), [("3\n", 3), ("", None)], ids=["it ends", "we leave"])
def test_nothing_is_left_behind(tmp_path, scratch, stdin, status):
    with start_agent_process(["sh", "-c", SCRIPT], {"PATH": os.defpath}, stdin, tmp_path, scratch) as child:
        orphan = orphan_in(tmp_path)
        eventually(lambda: child.status == status)
        assert not is_gone(orphan)  # Not before its connections to the server have been closed.
    assert (psutil.pid_exists(orphan), scratch.exists()) == (False, False)


def test_nothing_is_left_behind_when_the_harness_is_killed(tmp_path, scratch):
    code = f"""
import signal
from pytest_diagbench.agents.external.subprocess_runner import start_agent_process
with start_agent_process(["sh", "-c", {SCRIPT!r}], {{"PATH": {os.defpath!r}}}, "", {str(tmp_path)!r}, {str(scratch)!r}):
    signal.pause()
"""
    with subprocess.Popen([sys.executable, "-c", code]) as harness:
        try:
            orphan = orphan_in(tmp_path)
        finally:
            harness.kill()
    eventually(lambda: not scratch.exists())
    assert not psutil.pid_exists(orphan)


def test_a_process_that_only_looks_dead_is_ended(tmp_path, scratch):
    code = (
        "import ctypes, os, signal, threading; threading.Thread(target=signal.pause).start(); "
        "open('pid', 'w').write(str(os.getpid())); ctypes.CDLL(None).pthread_exit(0)"
    )
    with start_agent_process([sys.executable, "-c", code], os.environ, "", tmp_path, scratch):
        pid = orphan_in(tmp_path)
        eventually(lambda: psutil.Process(pid).status() == psutil.STATUS_ZOMBIE)
    assert not psutil.pid_exists(pid)


def test_a_reaper_that_is_killed_is_our_fault_and_its_command_still_ends(tmp_path, scratch):
    script = "echo $$ > pid; exec env -i sleep infinity"
    with start_agent_process(["sh", "-c", script], {"PATH": os.defpath}, "", tmp_path, scratch) as child:
        command = orphan_in(tmp_path)
        psutil.Process(command).parent().kill()
        with pytest.raises(HarnessError, match="watches the agent's own has died"):
            eventually(lambda: child.status)
    assert is_gone(command)


def test_only_the_end_of_a_flood_is_kept(tmp_path, scratch):
    flood = "head -c 5000000 /dev/zero; echo last words >&2"
    with start_agent_process(["sh", "-c", flood], {"PATH": os.defpath}, "", tmp_path, scratch) as child:
        eventually(lambda: child.status == 0)
    assert (child.written, len(child.tail), child.tail[-11:]) == (5_000_011, 4000, "last words\n")
