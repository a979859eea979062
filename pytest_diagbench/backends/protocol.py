"""What a backend provides: boxes. A box holds one server and the shell beside it."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Protocol

from pytest_diagbench.engines.connection import Endpoint
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout

MAX_OUTPUT_BYTES = 8 << 20
MEMORY_BYTES = 6 << 30
"""What a box may use. Settings are judged against this, even where a backend can't enforce it."""

Input = bytes | Path | Iterator[bytes]
"""A script's standard input: bytes, a file on the host, or chunks that another thread asks for."""


@dataclass(frozen=True)
class Completed:
    """A finished script. `status` is None if it ran out of time and was ended."""

    status: int | None
    output: str


@dataclass(frozen=True)
class Process:
    """A live process in a box."""

    pid: int
    parent: int
    session: int
    cpu_seconds: float
    """Its own, and that of its finished children."""


@dataclass(frozen=True)
class OsThread:
    """A thread of a live process in a box."""

    id: int
    session: int
    program: str
    argument: str
    """The first on its process's command line."""
    is_runnable: bool
    """Whether its process runs, or waits only for a processor or a disk."""
    cpu_seconds: float


class Box(Protocol):
    """The folders and processes of one server, with a shell beside it."""

    @property
    def layout(self) -> Layout:
        """The box's folders, which exist and start empty."""

    def run(self, script: str, env: Mapping[str, str], timeout: float, stdin: Input = b"") -> Completed:
        """Run bash in a session of its own, with `env` and nothing else.

        The script's text is left nowhere in the box. What it starts in the background lives on. Of an output
        over MAX_OUTPUT_BYTES, the start and the end are kept.
        Scripts from several threads run at the same time, and none waits for another.
        """

    def unpack(self, archive: Path) -> None:
        """Fill the data folder from a tar file on the host, which the box can't read afterwards."""

    def pack(self, archive: Path, comment: str = "") -> None:
        """Write the data folder to a tar file on the host, with a `comment` in its global header."""

    def convert(self, script: str, stdin: Input, target: IO[bytes]) -> Completed:
        """Run a script, and write all that it prints to a file on the host. The result has its errors."""

    def confine(self) -> None:
        """Keep the scripts that start from now on from the host's own files, if the kernel can."""

    def endpoint(self, *, replica: bool = False) -> AbstractContextManager[Endpoint]:
        """Yield the server's address, which lasts long enough to connect, or raise ConnectionRefusedError."""

    def processes(self) -> list[Process]:
        """Return every process that scripts have started, including the server and running scripts."""

    def threads(self) -> list[OsThread]:
        """Return the threads of `processes`."""

    def killed(self) -> list[str] | None:
        """Return the daemons that SIGKILL has ended, by program, or None if the box has met its limits."""

    def attach(self, account: str) -> int:
        """Give this terminal to the engine's client until it exits."""

    def close(self) -> None:
        """End every process and discard every file. The same happens if this process is killed."""


class Backend(Protocol):
    """A way to run boxes on this host."""

    name: str
    isolated: bool
    """Whether the shell beside the server is kept from the host's files and network."""
    is_fallback: bool = False
    """Whether it has no sandbox, and `auto` chose it for want of one. Nobody has then agreed to the risk."""

    def probe(self) -> None:
        """Raise HarnessError, with the cause and the remedy, unless boxes can run on this host."""

    def open(self, engine: Engine, disks: Mapping[str, int] = {}) -> Box:
        """Start an empty box for a server of `engine`.

        `disks` gives folders of the layout a size in bytes. Raises Unsupported if that is impossible.
        """
