"""One-line notices about slow one-off work, such as downloads and template builds."""

import threading
import time
from collections.abc import Callable
from typing import Self

Progress = Callable[[str], None]

_LOG_SECONDS = 30.0
_ERASE_LINE = "\r\x1b[K"


class Routine(str):
    """A notice of a step that every new case takes. A display that counts cases may leave it out."""


def silent(message: str) -> None:
    """Discard a notice."""


class StatusLine:
    """A line that is rewritten on a terminal, and repeated now and then in a log. Any thread may use it."""

    def __init__(self, write: Callable[[str], object], *, is_terminal: bool) -> None:
        self.is_open = False
        self._write = write
        self._is_terminal = is_terminal
        self._status = self._logged = ""
        self._logged_at = -_LOG_SECONDS
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self.is_open = True
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            if self._status and self._is_terminal:
                self._write("\n")
            elif self._status != self._logged:
                self._write(f"{self._status}\n")
            self.is_open, self._status, self._logged = False, "", ""

    def show(self, status: str) -> None:
        """Replace the status."""
        with self._lock:
            self._status = f"diagbench: {status}"
            if self._is_terminal:
                self._write(_ERASE_LINE + self._status)
            elif (now := time.monotonic()) - self._logged_at >= _LOG_SECONDS:
                self._logged, self._logged_at = self._status, now
                self._write(f"{self._status}\n")

    def note(self, message: str) -> None:
        """Write a notice on a line of its own, above the status."""
        with self._lock:
            line = f"diagbench: {message}\n"
            self._write(_ERASE_LINE + line + self._status if self._is_terminal else line)
