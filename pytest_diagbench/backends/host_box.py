"""A box whose supervisor is a child of this process, in a sandbox or not."""

import os
import socket
import stat
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pytest_diagbench.backends.box import SupervisedBox, Transport
from pytest_diagbench.engines.connection import Endpoint
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout

NOBODY = 65534


class ChildTransport(Transport):
    """A supervisor that is our child, with one socket as its standard input and output."""

    def __init__(self, command: Sequence[str], files: Sequence[int], clean_up: Callable[[], None]) -> None:
        """Start `command`, which inherits `files`. `clean_up` is called once it has exited."""
        self.last_words = ""
        self.run_folder: int | None = None
        """A descriptor of the folder that holds the server's socket."""
        self._clean_up = clean_up
        self._channel, theirs = socket.socketpair()
        self._output = self._channel.makefile("rb")
        # It ends when the channel closes. bubblewrap's --die-with-parent would also fire when the
        # thread that started it exits.
        with theirs:
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.PIPE,
                pass_fds=files,
                env={},
                cwd="/",
                start_new_session=True,
            )

    def wait_until_ready(self) -> bool:
        with suppress(ConnectionError):
            if received := socket.recv_fds(self._channel, 1, 1)[1]:
                self.run_folder = received[0]
                os.set_inheritable(self.run_folder, False)
        return self.run_folder is not None

    def read(self, size: int) -> bytes:
        with suppress(OSError):
            return self._output.read(size)
        return b""

    def write(self, data: bytes) -> None:
        self._channel.sendall(data)

    def stop(self) -> None:
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)
        self.last_words = self._process.communicate()[1].decode(errors="replace")[-2000:]

    def release(self) -> None:
        self._output.close()
        self._channel.close()
        if self.run_folder is not None:
            os.close(self.run_folder)
        self._clean_up()


class HostBox(SupervisedBox):
    """A box on this host's kernel, whose server we reach by its own Unix socket."""

    _NOT_READY = ""
    _GONE = "the process that supervises the server is gone"
    _transport: ChildTransport

    def __init__(
        self, transport: ChildTransport, layout: Layout, engine: Engine, prefix: Path, **settings: object
    ) -> None:
        """`prefix` is where the host has the engine's builds."""
        self._prefix = prefix
        super().__init__(transport, layout, engine, send_run_folder=True, **settings)

    @contextmanager
    def endpoint(self, *, replica: bool = False) -> Iterator[Endpoint]:
        """Yield a folder on the host that holds a link to the server's socket."""
        name = self._engine.socket
        # The box's shell could put a link to one of the host's sockets here, so we connect to the very file
        # that we checked. Going through /proc also keeps the path within a socket's limit.
        with ExitStack() as stack:
            target = self._transport.run_folder
            if self._closed or target is None:
                raise ConnectionRefusedError("its box is closed")
            for part in ("..", Layout.REPLICA, "run", name) if replica else (name,):
                try:
                    target = os.open(part, os.O_PATH | os.O_NOFOLLOW, dir_fd=target)
                except (FileNotFoundError, NotADirectoryError, PermissionError):
                    raise ConnectionRefusedError("it has no socket") from None
                stack.callback(os.close, target)
            if not stat.S_ISSOCK(os.fstat(target).st_mode):
                raise ConnectionRefusedError(f"{name} is not a socket")
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="diagbench-")))
            (folder / name).symlink_to(f"/proc/{os.getpid()}/fd/{target}")
            handle = os.open(folder, os.O_PATH)
            stack.callback(os.close, handle)
            yield Endpoint(f"/proc/{os.getpid()}/fd/{handle}", self._engine.port)

    def attach(self, account: str) -> int:
        """Run the engine's client on the host, and return its exit status."""
        kept = ("TERM", "PATH", "HOME", "LANG", "LC_ALL", "PAGER", "EDITOR")
        env = {name: os.environ[name] for name in kept if name in os.environ}
        env["TERMINFO"] = f"{self._prefix}/share/terminfo"  # The builds look where the sandbox has them.
        with self.endpoint() as endpoint:
            return subprocess.call(
                self._engine.connector.prompt_argv(f"{self._prefix}/bin", endpoint, account), env=env
            )
