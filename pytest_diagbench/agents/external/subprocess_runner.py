"""An agent's program, which ends with all of its own processes when we leave the block or are killed."""

import os
import selectors
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from pytest_diagbench.agents.external.children import Children
from pytest_diagbench.agents.external.output_limit import KEPT
from pytest_diagbench.clipping import ClippedStream
from pytest_diagbench.errors import HarnessError

_TAIL = 4000
_WHOLE_PIPE = 1 << 20


class Child:
    def __init__(self, pipe: IO[bytes], lifeline: socket.socket) -> None:
        self._output = ClippedStream(KEPT)
        self._status: int | None = None
        self._pipe, self._lifeline = pipe.fileno(), lifeline
        os.set_blocking(self._pipe, False)
        self.reader = threading.Thread(target=self._read, daemon=True)

    @property
    def status(self) -> int | None:
        """None until it has ended and its output has been read. Below 0, it is a signal."""
        if not self.reader.is_alive() and self._status is None:
            raise HarnessError(f"the process that watches the agent's own has died: {self.tail[-400:]}")
        return self._status

    @property
    def written(self) -> int:
        """Bytes of output, of which only the first and the last few are kept."""
        return self._output.size

    @property
    def output(self) -> str:
        return self._output.text()

    @property
    def tail(self) -> str:
        return self._output.tail(_TAIL)

    def _read(self) -> None:
        """Until the warden has gone. A process that can't be killed may hold the pipe open for ever."""
        with selectors.PollSelector() as selector, suppress(ConnectionError):
            selector.register(self._pipe, selectors.EVENT_READ)
            selector.register(self._lifeline, selectors.EVENT_READ)
            while True:
                ready = [key.fileobj for key, _ in selector.select()]
                if self._pipe in selector.get_map() and not self._take():
                    selector.unregister(self._pipe)
                if self._lifeline in ready:
                    if not (news := self._lifeline.recv(16)):
                        return
                    self._status = int(news)

    def _take(self) -> bool:
        """Whether more may come."""
        try:
            chunk = os.read(self._pipe, _WHOLE_PIPE)
        except BlockingIOError:
            return True
        self._output.add(chunk)
        return bool(chunk)


@contextmanager
def contained(
    command: Sequence[str], env: Mapping[str, str], stdin: str, cwd: Path, scratch: Path
) -> Iterator[Child]:
    """`env` is all of its environment. Its processes and the folder `scratch` go when the block ends."""
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode(errors="backslashreplace"))
        given.seek(0)
        children = Children(
            scratch, *command, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=env, cwd=cwd
        )
    assert children.warden.stdout
    with ExitStack() as stack:
        stack.callback(children.release)
        child = Child(stack.enter_context(children.warden.stdout), children.lifeline)
        try:
            try:
                child.reader.start()
            except RuntimeError as error:
                raise HarnessError(f"could not start a thread to read the agent's output: {error}") from None
            stack.callback(child.reader.join)
            yield child
        finally:
            children.end()
