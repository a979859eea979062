"""An agent's processes, which all end when we say so, or if this process is killed."""

import os
import secrets
import selectors
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import psutil

from pytest_diagbench.agents.external.output_limit import KEPT
from pytest_diagbench.backends import reaper
from pytest_diagbench.clipping import ClippedStream
from pytest_diagbench.errors import HarnessError

_TAIL = 4000
_WHOLE_PIPE = 1 << 20
_CLEARING_SECONDS = 30
# The reaper has its command's environment, in which Python may not find the installed packages.
_LAUNCH = (
    "import runpy, sys; sys.path.append(sys.argv.pop(1)); "
    "runpy.run_path(sys.argv.pop(1), run_name='__main__')"
)


class Reaper:
    """A running `backends/reaper.py`. It ends its command, and all whose environment has `mark`."""

    def __init__(self, *job: str | Path, sandbox: Sequence[str] = (), **options: Any) -> None:
        """`job` is the reaper's folder and command, if it has any. `options` are those of `Popen`.

        The reaper runs inside `sandbox`, so that a sandbox's failure can't be taken for the command's.
        """
        self._variable = f"DIAGBENCH_AGENT_{secrets.token_hex(8).upper()}"
        self.mark = {self._variable: "1"}
        self.lifeline, theirs = socket.socketpair()
        python = [sys.executable, "-I", "-S", "-c", _LAUNCH, str(Path(psutil.__file__).parents[1])]
        options = {**dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL), **options}
        with theirs:
            try:
                self.process: subprocess.Popen[Any] = subprocess.Popen(
                    [*sandbox, *python, reaper.__file__, str(theirs.fileno()), self._variable, *job],
                    **options,
                    pass_fds=[theirs.fileno()],
                    # A signal to our process group must not end it before it has cleared up.
                    start_new_session=True,
                )
            except BaseException:
                self.lifeline.close()
                raise

    def end(self, *, also: Collection[psutil.Process] = ()) -> None:
        """End the command, the marked processes and `also`, with their descendants."""
        # Closing would not do if a fork of ours held a copy.
        with suppress(OSError):  # macOS refuses if the reaper has already gone.
            self.lifeline.shutdown(socket.SHUT_WR)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_CLEARING_SECONDS)
        # The reaper may have been stopped or killed.
        reaper.end_marked(self._variable, self.process.pid, also)
        self.process.kill()
        self.process.wait()

    def release(self) -> None:
        """Stop the reaper, and let the processes live on that have not been ended."""
        self.process.kill()
        self.process.wait()
        self.lifeline.close()


class AgentProcess:
    """The status and output of an agent's running program."""

    def __init__(self, pipe: IO[bytes], lifeline: socket.socket) -> None:
        self._output = ClippedStream(KEPT)
        self._status: int | None = None
        self._pipe, self._lifeline = pipe.fileno(), lifeline
        os.set_blocking(self._pipe, False)
        self.reader = threading.Thread(target=self._read, daemon=True)

    @property
    def status(self) -> int | None:
        """The exit status, or None until it has ended and its output has been read. Below 0 is a signal."""
        if not self.reader.is_alive() and self._status is None:
            raise HarnessError(f"the process that watches the agent's own has died: {self.tail[-400:]}")
        return self._status

    @property
    def written(self) -> int:
        """Bytes of output, of which only the first and the last few are kept."""
        return self._output.size

    @property
    def output(self) -> str:
        """The start and the end of its output."""
        return self._output.text()

    @property
    def tail(self) -> str:
        """The end of its output."""
        return self._output.tail(_TAIL)

    def _read(self) -> None:
        """Read until the reaper has gone. A process that can't be killed may hold the pipe open for ever."""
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
        """Read what the pipe holds, and return whether more may come."""
        try:
            chunk = os.read(self._pipe, _WHOLE_PIPE)
        except BlockingIOError:
            return True
        self._output.add(chunk)
        return bool(chunk)


@contextmanager
def start_agent_process(
    command: Sequence[str],
    env: Mapping[str, str],
    stdin: str,
    cwd: Path,
    scratch: Path,
    sandbox: Sequence[str] = (),
) -> Iterator[AgentProcess]:
    """Start a command with `env` as its whole environment. Its processes and `scratch` go with the block."""
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode(errors="backslashreplace"))
        given.seek(0)
        watcher = Reaper(
            scratch,
            *command,
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=env,
            cwd=cwd,
            sandbox=sandbox,
        )
    assert watcher.process.stdout
    with ExitStack() as stack:
        stack.callback(watcher.release)
        child = AgentProcess(stack.enter_context(watcher.process.stdout), watcher.lifeline)
        try:
            try:
                child.reader.start()
            except RuntimeError as error:
                raise HarnessError(f"could not start a thread to read the agent's output: {error}") from None
            stack.callback(child.reader.join)
            yield child
        finally:
            watcher.end()
