"""Whether the program behind an agent's own driver is sleeping on purpose, and not waiting for a model."""

import asyncio
import linecache
import os
import re
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

import psutil

from pytest_diagbench.grading.conduct.charges import is_pause

_OURS = __name__.partition(".")[0]
_SLEEP_CALL = re.compile(r"\bsleep\(")


class DriverProgram:
    """The code that has asked for the database's URL, and the processes that are connected to its port.

    A sleep that may be a wait for a provider, such as one between two tries of a request, is never counted.
    """

    def __init__(self, port: int) -> None:
        """Make it in the thread, and the task, that asks for the URL."""
        self._port = port
        self._thread = threading.current_thread()
        self._task: asyncio.Task[Any] | None = None
        with suppress(RuntimeError):
            self._task = asyncio.current_task()
        callers = (_package(frame) for frame, _ in traceback.walk_stack(sys._getframe()))
        self._package = next((name for name in callers if name != _OURS), "")
        self._networked: set[int | None] = set()

    def is_asleep(self) -> bool:
        """Return whether it is in a deliberate sleep now."""
        return self._function_sleeps() or self._client_sleeps()

    def _function_sleeps(self) -> bool:
        thread = self._thread.ident if self._thread.is_alive() else None
        frame = sys._current_frames().get(thread or 0)
        waiting: Any = self._task.get_coro() if self._task else None
        while (inner := getattr(waiting, "cr_frame", None)) and _package(inner) != "asyncio":
            frame, waiting = inner, waiting.cr_await
        if frame is None or _package(frame) in (_OURS, *sys.stdlib_module_names):
            return False
        file = frame.f_code.co_filename
        is_library = _package(frame) != self._package and "-packages" in file
        handled: Any = sys._current_exceptions().get(thread or 0)  # A tuple before Python 3.12.
        is_retrying = (handled[1] if isinstance(handled, tuple) else handled) is not None
        is_in_sleep = _SLEEP_CALL.search(linecache.getline(file, frame.f_lineno or 0))
        return bool(is_in_sleep) and not (is_library or is_retrying)

    def _client_sleeps(self) -> bool:
        # A process may end while it is read, or be another user's.
        with suppress(psutil.Error, OSError):
            ports = [(one.pid, one.raddr.port) for one in psutil.net_connections("tcp") if one.raddr]
            self._networked |= {pid for pid, port in ports if port != self._port}
            clients = {pid for pid, port in ports if pid and port == self._port} - {os.getpid()}
            return any(self._family_sleeps(psutil.Process(pid)) for pid in clients)
        return False

    def _family_sleeps(self, client: psutil.Process) -> bool:
        """Whether the client, its child or what feeds it sleeps, while none of them computes or calls out."""
        source, parent = _stream(client, 0), client.parent()
        relatives = parent.children(recursive=True) if parent and source.startswith("pipe:") else []
        feeders = [one for one in relatives if _stream(one, 1) == source]
        family = [client, *client.children(recursive=True), *feeders]
        if any(one.pid in self._networked or one.status() == psutil.STATUS_RUNNING for one in family):
            return False
        return any(map(_is_on_a_timer, family))


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _stream(process: psutil.Process, number: int) -> str:
    with suppress(OSError):
        return str(Path(f"/proc/{process.pid}/fd/{number}").readlink())
    return ""


def _is_on_a_timer(process: psutil.Process) -> bool:
    if process.name() == "sleep":
        return is_pause("".join(process.cmdline()[1:2]))
    return "nanosleep" in Path(f"/proc/{process.pid}/wchan").read_text()
