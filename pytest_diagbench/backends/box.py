"""The harness's end of a box: the one client of `supervisor.py`, whichever backend has started that."""

import json
import shlex
import tarfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Protocol

from pytest_diagbench.backends.protocol import MAX_OUTPUT_BYTES, Completed, Input, OsThread, Process
from pytest_diagbench.backends.tunnel import CHUNK_BYTES, Message, Tunnel, TunnelStream
from pytest_diagbench.clipping import ClippedStream
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import HarnessError

_HERE = Path(__file__).parent
SUPERVISOR_FILES = {
    "__main__.py": _HERE / "supervisor.py",
    "pytest_diagbench/backends/landlock.py": _HERE / "landlock.py",
    "pytest_diagbench/backends/reaper.py": _HERE / "reaper.py",
    "pytest_diagbench/backends/tunnel.py": _HERE / "tunnel.py",
}
"""A folder that Python can run as the supervisor, where the package is not installed."""

_ARCHIVE_SECONDS = 1800


def supervisor_command(python: str | Path) -> list[str]:
    """Return the command that runs the supervisor on the host, even if `python` lacks this package."""
    launch = f"import sys; sys.path.append(sys.argv[1]); from {__package__}.supervisor import main; main()"
    return [str(python), "-E", "-P", "-c", launch, str(_HERE.parents[1])]


class Transport(Protocol):
    """The standard streams of a running supervisor."""

    last_words: str
    """The end of its standard error, once it has been stopped."""

    def wait_until_ready(self) -> bool:
        """Read the supervisor's first byte, and return False if it exited without one."""

    def read(self, size: int) -> bytes:
        """Return `size` bytes of its output, or fewer if it has ended."""

    def write(self, data: bytes) -> None:
        """Send all of `data` to its input."""

    def stop(self) -> None:
        """End the supervisor with its box, and make `read` return."""

    def release(self) -> None:
        """Close the streams, once nothing reads from them."""


class SupervisedBox:
    """What all boxes share: scripts, archives and the list of processes. Any thread may use it at any time.

    A subclass adds the rest of `Box`: how a database client reaches the server.
    """

    _NOT_READY: str
    _GONE: str

    def __init__(self, transport: Transport, layout: Layout, engine: Engine, **settings: object) -> None:
        """Take charge of `transport`. `settings` replace the supervisor's defaults."""
        self.layout = layout
        self._transport = transport
        self._engine = engine
        self._env = {**layout.environment(), **engine.control.environment(layout)}
        self._closing = threading.RLock()
        self._closed = False
        self._tunnel = Tunnel(transport.read, transport.write)
        self._reader = threading.Thread(target=self._tunnel.serve, daemon=True)
        halt = engine.control.halt_script
        defaults = {
            "root": layout.root,
            "folders": Layout.FOLDERS,
            "env": self._env,
            "halt": f"on-replica bash -c {shlex.quote(halt)}; {halt}",
            "user": None,
            "bounds": None,
            "prelude": "",
            "send_run_folder": False,
        }
        try:
            with suppress(ConnectionError):
                transport.write(json.dumps(defaults | settings).encode() + b"\n")
            if not transport.wait_until_ready():
                self.close()
                raise HarnessError(self._NOT_READY + transport.last_words.strip())
            self._reader.start()
        except BaseException:
            self.close()
            raise

    def run(self, script: str, env: Mapping[str, str], timeout: float, stdin: Input = b"") -> Completed:
        """Run a script, as `Box.run` says."""
        output = ClippedStream(MAX_OUTPUT_BYTES)
        result = self._run(script, env, timeout, stdin, output.add)
        return Completed(result["status"], output.text() + result["errors"])

    def unpack(self, archive: Path) -> None:
        """Fill the data folder from a tar file on the host."""
        done = self.run('tar -xf - -C "$DB_ROOT/data"', self._env, _ARCHIVE_SECONDS, archive)
        if done.status != 0:
            raise HarnessError(f"could not unpack {archive}: {done.output.strip()}")

    def convert(self, script: str, stdin: Input, target: IO[bytes]) -> Completed:
        """Run a script into a file on the host, as `Box.convert` says."""
        result = self._run(script, self._env, _ARCHIVE_SECONDS, stdin, target.write, errors_apart=True)
        return Completed(result["status"], result["errors"])

    def confine(self) -> None:
        """Keep later scripts to the box's folders and the programs, as `Box.confine` says."""
        own = self._engine.build.own
        programs = [str(path) for path in (own.paths if own else [Path(self.layout.path[0]).parent])]
        self._result(self._request("confine", own=self.layout.root, programs=programs))

    def pack(self, archive: Path, comment: str = "") -> None:
        """Write the data folder to a tar file on the host."""
        with archive.open("wb") as target:
            target.write(tarfile.TarInfo.create_pax_global_header({"comment": comment}) if comment else b"")
            script = 'tar -cf - -C "$DB_ROOT/data" .'
            result = self._run(script, self._env, _ARCHIVE_SECONDS, b"", target.write, errors_apart=True)
        if result["status"] != 0:
            raise HarnessError(f"could not write {archive}: {result['errors'].strip()}")

    def processes(self) -> list[Process]:
        """Return the processes that scripts have started."""
        return [Process(*fields) for fields in self._result(self._request("processes"))["processes"]]

    def threads(self) -> list[OsThread]:
        """Return the threads of those processes."""
        return [OsThread(*fields) for fields in self._result(self._request("threads"))["threads"]]

    def killed(self) -> list[str] | None:
        """Return the daemons that SIGKILL has ended, as `Box.killed` says."""
        programs: list[str] | None = self._result(self._request("killed"))["programs"]
        return programs

    def close(self) -> None:
        """End every process and discard every file."""
        with self._closing:
            if not self._closed:
                self._closed = True
                self._transport.stop()
                if self._reader.is_alive():
                    self._reader.join()
                self._transport.release()

    def _run(
        self,
        script: str,
        env: Mapping[str, str],
        timeout: float,
        stdin: Input,
        collect: Callable[[bytes], object],
        errors_apart: bool = False,
    ) -> Message:
        options = {"timeout": timeout, "has_input": bool(stdin), "errors_apart": errors_apart}
        with self._request("run", script=script, env=dict(env), **options) as stream:
            failures: list[Exception] = []
            if stdin:
                threading.Thread(target=_feed, args=(stream, stdin, failures), daemon=True).start()
            for chunk in stream:
                collect(chunk)
            if failures:
                raise HarnessError(f"could not read a script's input: {failures[0]}")
            return self._result(stream)

    def _request(self, kind: str, **arguments: object) -> TunnelStream:
        return self._tunnel.open({"kind": kind, "arguments": arguments})

    def _result(self, stream: TunnelStream) -> Message:
        stream.recv()
        if stream.result is None:
            self.close()
            raise HarnessError(f"{self._GONE}\n{self._transport.last_words}".strip())
        return self._failed(stream.result["failure"]) if "failure" in stream.result else stream.result

    def _failed(self, cause: str) -> Message:
        """Deal with a request that could not be served. That is the host's fault, and must not be graded."""
        raise HarnessError(f"could not run a script beside the server: {cause}")


def _feed(stream: TunnelStream, source: Input, failures: list[Exception]) -> None:
    try:
        for chunk in _chunks(source):
            stream.sendall(chunk)
        stream.end()
    except BrokenPipeError:
        pass  # The script ended without having read it all.
    except Exception as error:  # Whatever it is, the script is waiting.
        failures.append(error)
        stream.close()


def _chunks(source: Input) -> Iterator[bytes]:
    if isinstance(source, Path):
        with source.open("rb") as file:
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")
    else:
        yield from [source] if isinstance(source, bytes) else source
