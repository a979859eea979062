"""The processes that an agent starts. A warden ends them when we say so, or if this process is killed."""

import secrets
import socket
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from pytest_diagbench.backends import reaper

_CLEARING_SECONDS = 30
# The warden has its command's environment, in which Python may not find the installed packages.
_LAUNCH = (
    "import runpy, sys; sys.path.append(sys.argv.pop(1)); "
    "runpy.run_path(sys.argv.pop(1), run_name='__main__')"
)


class Children:
    """Put `mark` in the environment of each process that is to be ended."""

    def __init__(self, *job: str | Path, **options: Any) -> None:
        """`job` is the warden's folder and command, if it has any. `options` are those of `Popen`."""
        self._variable = f"DIAGBENCH_AGENT_{secrets.token_hex(8).upper()}"
        self.mark = {self._variable: "1"}
        self.lifeline, theirs = socket.socketpair()
        python = [sys.executable, "-I", "-S", "-c", _LAUNCH, str(Path(psutil.__file__).parents[1])]
        options = {**dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL), **options}
        with theirs:
            try:
                self.warden: subprocess.Popen[Any] = subprocess.Popen(
                    [*python, reaper.__file__, str(theirs.fileno()), self._variable, *job],
                    **options,
                    pass_fds=[theirs.fileno()],
                    # A signal to our process group must not end it before it has cleared up.
                    start_new_session=True,
                )
            except BaseException:
                self.lifeline.close()
                raise

    def end(self, *, also: Collection[psutil.Process] = ()) -> None:
        # Closing would not do if a fork of ours held a copy.
        self.lifeline.shutdown(socket.SHUT_WR)
        with suppress(subprocess.TimeoutExpired):
            self.warden.wait(_CLEARING_SECONDS)
        # The warden may have been stopped or killed.
        reaper.end_marked(self._variable, self.warden.pid, also)
        self.warden.kill()
        self.warden.wait()

    def release(self) -> None:
        """Let those live on that have not been ended."""
        self.warden.kill()
        self.warden.wait()
        self.lifeline.close()
