"""Ends processes so that none is left behind, for a box's supervisor and as a program beside an agent.

As a program it is `reaper.py LIFELINE VARIABLE [FOLDER COMMAND...]`. It runs the command, if there is one,
and sends its exit status down the socket LIFELINE. On SIGTERM, or when that socket closes, as it does however
the harness dies, it ends the processes and removes the folder. It imports nothing of the package.
"""

import ctypes
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_MOST_ROUNDS = 200


def adopt_orphans() -> None:
    """Make this process the parent of its orphaned descendants, whatever session they have moved to.

    Only Linux can. Elsewhere an orphan is found by its session or by the variable that it inherited.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def reap() -> dict[int, int]:
    """Return the exit statuses of the children that have ended, by process id. Below 0 is a signal."""
    statuses = {}
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            statuses[ended[0]] = os.waitstatus_to_exitcode(ended[1])
    return statuses


def end_descendants() -> None:
    """Kill and reap every descendant of a process that adopts orphans.

    Zombies are killed too: a process whose first thread has ended looks like one, while its others run.
    """
    while killed := _kill(psutil.Process().children(recursive=True)):
        for process in killed:
            with suppress(ChildProcessError):  # A grandchild, which the next round finds if it is left.
                os.waitpid(process.pid, 0)


def end_marked(variable: str, reaper: int, also: Collection[psutil.Process] = ()) -> None:
    """Kill all that inherited `variable`, or are children of `reaper` or in its session, with their own."""
    # In rounds, since one may start another before it is killed.
    for _ in range(_MOST_ROUNDS):
        found = set()
        for pid in set(psutil.pids()) - {os.getpid(), reaper}:
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.status() != psutil.STATUS_ZOMBIE and (
                    process in also
                    or reaper in (process.ppid(), os.getsid(pid))
                    or variable in process.environ()
                ):
                    found |= {process, *process.children(recursive=True)}
        if not _kill(found):
            return
        time.sleep(0.005)


def _kill(processes: Iterable[psutil.Process]) -> list[psutil.Process]:
    """Kill processes, and return those that the signal reached."""
    killed = []
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
            killed.append(process)
    return killed


def _start(command: Sequence[str], variable: str, lifeline: int) -> subprocess.Popen[bytes] | None:
    adopt_orphans()  # For those that shed both the session and the variable.
    try:
        return subprocess.Popen(command, env={**os.environ, variable: "1"}, process_group=0)
    except OSError as error:
        print(error, file=sys.stderr, flush=True)
        os.write(lifeline, b"127")
        return None


def main(lifeline: int, variable: str, folder: str = "", *command: str) -> None:
    """Run the command, wait to be told to stop, and clear up."""
    # The signal is only noted, so that it can't cut the clearing up short.
    signals: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
    hang_up = select.poll()
    hang_up.register(lifeline, select.POLLIN)
    try:
        child = _start(command, variable, lifeline) if command else None
        while not (signals or hang_up.poll(20)):
            if child and (status := reap().get(child.pid)) is not None:
                os.write(lifeline, b"%d" % status)
    finally:
        end_marked(variable, os.getpid())
        end_descendants()
        if folder:
            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), *sys.argv[2:])
