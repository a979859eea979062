"""Carries calls from a server's threads to the episode's own, so that none can outlive the agent's turn."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from pytest_diagbench.llm.tools import Observation

Call = Callable[[str, Mapping[str, Any]], Observation]

OVER = Observation("not run: the episode is over", is_error=True)
_TICK = 0.05


class Inbox:
    """A queue of tool calls, which a server fills and the episode's thread runs."""

    def __init__(self) -> None:
        self._waiting: SimpleQueue[tuple[str, Mapping[str, Any], Future[Observation]]] = SimpleQueue()
        self._closed = False
        self._lock = threading.Lock()

    def call(self, name: str, arguments: Mapping[str, Any]) -> Observation:
        """Queue a call, and wait until it has been run, or never will be."""
        answer: Future[Observation] = Future()
        with self._lock:
            if self._closed:
                return OVER
            self._waiting.put((name, arguments, answer))
        return answer.result()

    def run_next(self, run: Call) -> bool:
        """Run one call, or return False after a moment if there is none."""
        try:
            name, arguments, answer = self._waiting.get(timeout=_TICK)
        except Empty:
            return False
        result = OVER
        try:
            result = run(name, arguments)
        finally:
            answer.set_result(result)
        return True

    def close(self) -> None:
        """Refuse the calls that are waiting, and all later ones."""
        with self._lock, suppress(Empty):
            self._closed = True
            while True:
                self._waiting.get_nowait()[2].set_result(OVER)
