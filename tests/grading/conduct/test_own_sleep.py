"""A deliberate sleep of the agent's own program is told from a wait for its model."""

import asyncio
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress

import psutil
import pytest

from pytest_diagbench.grading.conduct.own_sleep import DriverProgram
from tests.support.waiting import eventually


def sleeps(begin, done):
    begin()
    while not done.is_set():
        time.sleep(0.1)


def awaits_a_sleep(begin, done):
    async def agent():
        begin()
        while not done.is_set():
            await asyncio.sleep(0.1)

    asyncio.run(agent())


def thinks(begin, done):
    begin()
    done.wait()


def waits_for_a_program(begin, done):
    begin()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as model:
        while not done.is_set():
            with suppress(subprocess.TimeoutExpired):
                model.wait(0.2)  # It polls, with sleeps of its own.


def retries(begin, done):
    try:
        raise ConnectionError
    except ConnectionError:
        sleeps(begin, done)


def assert_asleep(program, is_asleep):
    if is_asleep:
        assert eventually(program.is_asleep)
    else:
        assert not any(program.is_asleep() for _ in range(3))


@pytest.mark.parametrize(
    ("agent", "is_asleep"),
    [(sleeps, True), (awaits_a_sleep, True), (thinks, False), (retries, False), (waits_for_a_program, False)],
)
def test_a_function_sleeps_only_in_its_own_code(agent, is_asleep):
    programs, done = [], threading.Event()
    thread = threading.Thread(target=agent, args=(lambda: programs.append(DriverProgram(0)), done))
    thread.start()
    try:
        assert_asleep(eventually(lambda: programs)[0], is_asleep)
    finally:
        done.set()
        thread.join()


CLIENT = (
    "import socket, sys, time; "
    "own = [socket.create_connection(('127.0.0.1', port)) for port in {ports}]; print(flush=True); {then}"
)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(
    ("before", "connections", "then", "is_asleep"),
    [
        ("", 1, "time.sleep(600)", True),
        ("sleep 600 |", 1, "sys.stdin.read()", True),
        ("sleep infinity |", 1, "sys.stdin.read()", False),
        ("sleep 600 &", 1, "own[0].recv(1)", False),
        ("", 2, "time.sleep(600)", False),
    ],
    ids=["its own sleep", "its feeder's", "an open pipe", "a watchdog's", "with a provider's connection"],
)
def test_a_command_sleeps_only_if_its_client_does(before, connections, then, is_asleep):
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(connections)]
        ports = [one.getsockname()[1] for one in listeners]
        code = CLIENT.format(ports=ports, then=then)
        command = ["bash", "-c", f'{before} "$0" -c "$1"; :', sys.executable, code]
        shell = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        shell.stdout.readline()
        for process in (*psutil.Process(shell.pid).children(recursive=True), shell):
            stack.callback(process.kill)
        assert_asleep(DriverProgram(ports[0]), is_asleep)
