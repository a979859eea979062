"""Leaves none of an agent's processes behind: warden.py LIFELINE VARIABLE [FOLDER COMMAND...]

It runs the command, if there is one, and sends its exit status down the socket LIFELINE. On SIGTERM, or when
that socket closes, as it does however the harness dies, it ends the processes and removes the folder.
This file is run as a program, so it imports nothing of the package.
"""

import ctypes
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Collection, Sequence
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_MOST_ROUNDS = 200


def end_processes(variable: str, warden: int, also: Collection[psutil.Process] = ()) -> None:
    """All that inherited `variable`, or are the warden's children or in its session, with their own."""
    # In rounds, since one may start another before it is killed.
    for _ in range(_MOST_ROUNDS):
        found = set()
        for pid in set(psutil.pids()) - {os.getpid(), warden}:
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.status() != psutil.STATUS_ZOMBIE and (
                    process in also
                    or warden in (process.ppid(), os.getsid(pid))
                    or variable in process.environ()
                ):
                    found |= {process, *process.children(recursive=True)}
        if not found:
            return
        for process in found:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(0.005)


def _start(command: Sequence[str], variable: str, lifeline: int) -> subprocess.Popen[bytes] | None:
    # Orphans become our children, even those that have shed the session and the variable.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        return subprocess.Popen(command, env={**os.environ, variable: "1"}, process_group=0)
    except OSError as error:
        print(error, file=sys.stderr, flush=True)
        os.write(lifeline, b"127")
        return None


def _reap() -> dict[int, int]:
    """The exit statuses of the children that have ended."""
    statuses = {}
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            statuses[ended[0]] = os.waitstatus_to_exitcode(ended[1])
    return statuses


def _outlast_children() -> None:
    """One whose first thread has ended looks like a zombie, while its others may still run."""
    with suppress(psutil.AccessDenied):
        while children := psutil.Process().children():
            for child in children:
                child.kill()
                os.waitpid(child.pid, 0)


def main(lifeline: int, variable: str, folder: str = "", *command: str) -> None:
    # The signal is only noted, so that it can't cut the clearing up short.
    signals: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
    hang_up = select.poll()
    hang_up.register(lifeline, select.POLLIN)
    try:
        child = _start(command, variable, lifeline) if command else None
        while not (signals or hang_up.poll(20)):
            if child and (status := _reap().get(child.pid)) is not None:
                os.write(lifeline, b"%d" % status)
    finally:
        end_processes(variable, os.getpid())
        _outlast_children()
        if folder:
            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), *sys.argv[2:])
