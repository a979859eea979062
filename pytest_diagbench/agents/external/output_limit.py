"""How much an agent may print."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

from pytest_diagbench.episode.agent_thread import Stopped

FLOOD = 64 << 20
"""Bytes of a command's output, or characters of a Python agent's, at which it is stopped."""
FLOODED = "flooded its output, and was stopped"
KEPT = 64_000
_CUT = "\n[the rest is left out]\n"

CaptureFiles = Callable[[], Iterable[int]]
"""Returns the descriptors of the files in which output is being captured."""


class _Limited:
    """Stands in for a stream. A logger may keep it after the episode, and then it only passes text on."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._written = 0
        self.lifted = False

    def write(self, text: str) -> int:
        if self.lifted:
            return self._stream.write(text)
        room, self._written = KEPT - self._written, self._written + len(text)
        if self._written > FLOOD:
            raise Stopped(FLOODED)
        if room >= 0:
            self._stream.write(text if len(text) <= room else text[:room] + _CUT)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class CapturedOutput:
    """What reaches pytest's capture past `sys.stdout`, from child processes or compiled code."""

    def __init__(self, descriptors: Iterable[int]) -> None:
        self._sizes = {descriptor: os.fstat(descriptor).st_size for descriptor in descriptors}

    def alarm(self) -> str | None:
        """Return why the agent must be stopped, if it has flooded the capture."""
        return FLOODED if self._overgrown(FLOOD) else None

    def trim(self) -> None:
        """Cut the capture's files back, if they have grown too much."""
        # What `limited_printing` lets through, at up to four bytes a character, stays whole.
        for descriptor in self._overgrown(8 * KEPT):
            os.ftruncate(descriptor, self._sizes[descriptor] + KEPT)
            os.lseek(descriptor, 0, os.SEEK_END)
            os.write(descriptor, _CUT.encode())

    def _overgrown(self, limit: int) -> list[int]:
        grown = []
        for descriptor, size in self._sizes.items():
            with suppress(OSError):  # The agent may have closed it.
                if os.fstat(descriptor).st_size - size > limit:
                    grown.append(descriptor)
        return grown


@contextmanager
def limited_printing(stdout: TextIO, stderr: TextIO) -> Iterator[None]:
    """Limit what the block prints, since pytest keeps it all, on disk and then in memory."""
    out, err = _Limited(stdout), _Limited(stderr)
    try:
        with redirect_stdout(cast(TextIO, out)), redirect_stderr(cast(TextIO, err)):
            yield
    finally:
        out.lifted = err.lifted = True
