"""The harness's end of a box that `supervisor.py` runs, in a sandbox or not."""

import json
import os
import selectors
import shlex
import socket
import stat
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from pytest_diagbench.backends.local.confinement import NOBODY, Confinement
from pytest_diagbench.backends.protocol import MAX_OUTPUT_BYTES, Completed, Process
from pytest_diagbench.clipping import ClippedStream
from pytest_diagbench.engines.connection import Endpoint
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import HarnessError

SUPERVISOR = Path(__file__).with_name("supervisor.py")
_ARCHIVE_SECONDS = 1800


def server_user() -> int | None:
    """The user that a box drops to, if it must: neither server runs as root, and no agent should."""
    return NOBODY if os.geteuid() == 0 else None


class SupervisedBox:
    def __init__(
        self,
        command: Sequence[str],
        files: Sequence[int],
        layout: Layout,
        engine: Engine,
        confinement: Confinement | None = None,
    ) -> None:
        self.layout = layout
        self._confinement = confinement
        self._engine = engine
        halt = engine.control.halt_script
        self._env = {**layout.environment(), **engine.control.environment(layout)}
        self._lock = threading.Lock()
        self._last_words = ""
        self._channel, theirs = socket.socketpair()
        plan = {
            "channel": theirs.fileno(),
            "user": confinement.user if confinement else server_user(),
            "bounds": confinement and confinement.bounds,
            "root": layout.root,
            "folders": Layout.FOLDERS,
            "env": self._env,
            "halt": f"on-replica bash -c {shlex.quote(halt)}; {halt}",
        }
        # It ends when the channel closes. bubblewrap's --die-with-parent would also fire when the
        # thread that started it exits.
        with theirs:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno(), *files],
                env={},
                cwd="/",
                start_new_session=True,
            )
        assert self._process.stdin
        with suppress(BrokenPipeError):
            os.write(self._process.stdin.fileno(), json.dumps(plan).encode() + b"\n")
        received = socket.recv_fds(self._channel, 1, 1)[1]
        if not received:
            self._channel.close()
            raise HarnessError(self._process.communicate()[1].decode(errors="replace").strip())
        self._run_folder = received[0]
        os.set_inheritable(self._run_folder, False)

    def run(
        self, script: str, env: Mapping[str, str], timeout: float, stdin: bytes | Path = b""
    ) -> Completed:
        with stdin.open("rb") if isinstance(stdin, Path) else holding(stdin) as source:
            return self._run(script, env, timeout, source)

    def unpack(self, archive: Path) -> None:
        with archive.open("rb") as source:
            done = self._run('tar -xf - -C "$DB_ROOT/data"', self._env, _ARCHIVE_SECONDS, source)
        if done.status != 0:
            raise HarnessError(f"could not unpack {archive}: {done.output.strip()}")

    def pack(self, archive: Path) -> None:
        with archive.open("wb") as target:
            done = self._run('tar -cf - -C "$DB_ROOT/data" . >&0', self._env, _ARCHIVE_SECONDS, target)
        if done.status != 0:
            raise HarnessError(f"could not write {archive}: {done.output.strip()}")

    def _run(self, script: str, env: Mapping[str, str], timeout: float, stdin: IO[bytes]) -> Completed:
        output = ClippedStream(MAX_OUTPUT_BYTES)
        with self._lock, holding(script.replace("\0", "").encode(errors="replace")) as text:
            reader, writer = os.pipe()
            try:
                with suppress(OSError):
                    os.fchmod(writer, 0o666)  # So that another user can open it again as /dev/stdout.
                self._send({"env": dict(env), "timeout": timeout}, [text.fileno(), stdin.fileno(), writer])
            finally:
                os.close(writer)
            try:
                self._collect(reader, output)
                status = self._receive()["status"]
            finally:
                # A process left in the background may go on writing, and must not get SIGPIPE.
                threading.Thread(target=_discard, args=(reader,), daemon=True).start()
        return Completed(status, output.text())

    def _collect(self, reader: int, output: ClippedStream) -> None:
        """Read until the pipe closes, or the script has ended and what it wrote has been read."""
        with selectors.DefaultSelector() as selector:
            selector.register(reader, selectors.EVENT_READ)
            selector.register(self._channel, selectors.EVENT_READ)
            while True:
                ready = {key.fileobj for key, _ in selector.select()}
                chunk = os.read(reader, 1 << 20) if reader in ready else b""
                output.add(chunk)
                if not chunk or self._channel in ready:
                    break
            # The script may have written once more between our looking at the pipe and at the channel.
            if any(key.fileobj == reader for key, _ in selector.select(0)):
                output.add(os.read(reader, 1 << 20))

    def _send(self, request: Mapping[str, Any], files: Sequence[int] = ()) -> None:
        try:
            socket.send_fds(self._channel, [json.dumps(request).encode() + b"\n"], files)
        except OSError as error:
            raise self._gone() from error

    def _receive(self) -> Any:
        data = b""
        with suppress(OSError):
            while not data.endswith(b"\n") and (more := self._channel.recv(1 << 20)):
                data += more
        if not data.endswith(b"\n"):
            raise self._gone()
        return json.loads(data)

    def _gone(self) -> HarnessError:
        self.close()
        return HarnessError(f"the process that supervises the server is gone\n{self._last_words}".strip())

    def processes(self) -> list[Process]:
        with self._lock:
            self._send({})
            return [Process(*fields) for fields in self._receive()["processes"]]

    @contextmanager
    def endpoint(self, *, replica: bool = False) -> Iterator[Endpoint]:
        name = self._engine.socket
        # The box's shell could put a link to one of the host's sockets here, so we connect to the very file
        # that we checked. Going through /proc also keeps the path within a socket's limit.
        with ExitStack() as stack:
            if self._channel.fileno() < 0:
                raise ConnectionRefusedError("its box is closed")
            target = self._run_folder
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
        kept = ("TERM", "PATH", "HOME", "LANG", "LC_ALL", "PAGER", "EDITOR")
        env = {name: os.environ[name] for name in kept if name in os.environ}
        with self.endpoint() as endpoint:
            return subprocess.call(
                self._engine.connector.prompt_argv(self.layout.path[0], endpoint, account), env=env
            )

    def close(self) -> None:
        if self._channel.fileno() >= 0:
            with suppress(OSError):
                self._channel.shutdown(socket.SHUT_RDWR)
            self._channel.close()
            os.close(self._run_folder)
            self._last_words = self._process.communicate()[1].decode(errors="replace")[-2000:]
            if self._confinement:
                self._confinement.release()


@contextmanager
def holding(data: bytes) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() if data else Path(os.devnull).open("rb") as file:
        if data:
            file.write(data)
            file.seek(0)
        yield file


def _discard(reader: int) -> None:
    while os.read(reader, 1 << 16):
        pass
    os.close(reader)
