"""Running Python code that may never return. It gets a thread of its own, which can be left behind."""

import asyncio
import contextvars
import ctypes
import inspect
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import OutOfBudget
from pytest_diagbench.episode.events import StoppedEvent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import HarnessError

OwnAgent = Callable[[Brief, Tools], object]
"""Sync or async. It returns a `Submission`, a mapping of its JSON shape, or None."""

Alarm = Callable[[], str | None]
"""Is asked again and again for a reason to stop the agent at once."""

GRACE_SECONDS = 5.0
"""For an agent that is out of time to hand in what it has. Only `submit` works by then."""
_POLL_SECONDS = 0.1
_UNWINDING_SECONDS = 0.5
T = TypeVar("T")


class Stopped(BaseException):
    """Raised inside an agent to end it. It is no `Exception`, so that retry loops let it through."""


class Crash(Exception):
    """Carries what an agent raised, which might otherwise skip the test or end the run."""

    def __init__(self, error: BaseException) -> None:
        super().__init__()
        self.error = error


@dataclass(frozen=True)
class SelfTimed:
    """An agent that keeps its own time, and so is not supervised.

    Ours refund a failed request once it is over, so from outside they can seem to be out of time when they
    aren't.
    """

    agent: Callable[[Brief, Tools], Submission | None]

    def __call__(self, brief: Brief, tools: Tools) -> Submission | None:
        return self.agent(brief, tools)


def call_agent(agent: OwnAgent, brief: Brief, tools: Tools) -> object:
    """Return what `agent` returns, supervising it unless it is `SelfTimed`."""
    return agent(brief, tools) if isinstance(agent, SelfTimed) else supervise(agent, brief, tools)


def supervise(agent: OwnAgent, brief: Brief, tools: Tools, alarm: Alarm = lambda: None) -> object:
    """Run `agent` on a thread, and return what it does.

    Raises `Crash` if it raises, and `OutOfBudget` if it had to be stopped.
    """
    worker = _Worker(lambda: agent(brief, tools))
    try:
        worker.start()
    except RuntimeError as error:
        raise HarnessError(f"could not start a thread for the agent: {error}") from None
    try:
        reason = _wait(worker.done, tools, alarm)
    except BaseException:
        tools.close(at_once=True)
        worker.stop()
        raise
    if reason:
        tools.transcript.add(StoppedEvent(worker.stack()))
        tools.close()  # First, so that it is never interrupted inside a tool.
        worker.stop()
        raise OutOfBudget(reason)
    if worker.error:
        raise Crash(worker.error)
    return worker.returned


def _wait(done: threading.Event, tools: Tools, alarm: Alarm) -> str | None:
    """Why the agent has to be stopped, or None once it is done."""
    overdue_since: float | None = None
    while not done.wait(_POLL_SECONDS):
        if reason := alarm():
            return reason
        if tools.budget.peek_seconds():
            overdue_since = None
        elif overdue_since is None:
            tools.await_call()
            overdue_since = time.monotonic()
        elif time.monotonic() - overdue_since >= GRACE_SECONDS:
            # By this it has felt a halt, if there was one.
            return f"{tools.budget.exhausted or 'out of time'}, and was stopped"
    return None


class _Worker(threading.Thread):
    def __init__(self, call: Callable[[], object]) -> None:
        super().__init__(name="diagbench-agent", daemon=True)
        self._call = call
        self._variables = contextvars.copy_context()
        self._task: asyncio.Task[Any] | None = None
        self.done = threading.Event()
        self.returned: object = None
        self.error: BaseException | None = None

    def run(self) -> None:
        with suppress(Stopped):
            self._variables.run(self._work)

    def _work(self) -> None:
        try:
            returned = self._call()
            if inspect.isawaitable(returned):
                asyncio.run(self._await(returned))
            else:
                self.returned = returned
        except BaseException as error:
            if not self.done.is_set():
                self.error = error
        finally:
            self.done.set()

    async def _await(self, awaitable: Awaitable[object]) -> None:
        self._task = asyncio.current_task()
        asyncio.get_running_loop().set_default_executor(_DaemonExecutor())
        # The outcome is told here, since closing the loop waits for whatever tasks the agent left behind.
        try:
            self.returned = await awaitable
        except BaseException as error:
            self.error = error
        self.done.set()

    def stack(self) -> str:
        frame = sys._current_frames().get(self.ident or 0)
        lines = traceback.format_stack(frame, 30) if frame else []
        waiting: Any = self._task.get_coro() if self._task else None
        while frame := getattr(waiting, "cr_frame", None):
            lines += traceback.format_stack(frame, 1)
            waiting = waiting.cr_await
        return "".join(lines)

    def stop(self) -> None:
        """One that is blocked outside Python gets the exception when it wakes."""
        if self._task:
            with suppress(RuntimeError):
                self._task.get_loop().call_soon_threadsafe(self._task.cancel)
            self.join(_UNWINDING_SECONDS)
        if self.ident and self.is_alive():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.ident), ctypes.py_object(Stopped))
            self.join(_UNWINDING_SECONDS)


class _DaemonExecutor(ThreadPoolExecutor):
    """For `asyncio.to_thread`. Python waits at exit for the usual executor's threads, hung or not."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()

        def call() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(fn(*args, **kwargs))
                except BaseException as error:
                    future.set_exception(error)

        threading.Thread(target=call, daemon=True).start()
        return future
