"""The harness's end of a box that `init.py` runs in a container."""

import io
import os
import shlex
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pytest_diagbench.backends.docker import terminal
from pytest_diagbench.backends.docker.container import Container
from pytest_diagbench.backends.docker.port import GuardedPort
from pytest_diagbench.backends.docker.tunnel import CHUNK_BYTES, Message, Stream, Tunnel
from pytest_diagbench.backends.protocol import MAX_OUTPUT_BYTES, Completed, Process
from pytest_diagbench.clipping import ClippedStream
from pytest_diagbench.engines.connection import Endpoint
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import HarnessError

_ARCHIVE_SECONDS = 1800


class DockerBox:
    def __init__(self, container: Container, layout: Layout, engine: Engine) -> None:
        self.layout = layout
        self.container = container
        self._engine = engine
        self._env = {**layout.environment(), **engine.control.environment(layout)}
        self._socket = f"{layout.root}/run/{engine.socket}"
        self._one_script = threading.Lock()
        self._closing = threading.Lock()
        self._closed = False
        self._tunnel = Tunnel(container.read, container.write)
        self._reader = threading.Thread(target=self._tunnel.serve, daemon=True)
        self._reader.start()
        self._port = GuardedPort(engine, lambda: self._open("connect", path=self._socket))
        self._replica_socket = f"{layout.replica.root}/run/{engine.socket}"
        self._replica_port: GuardedPort | None = None
        try:
            prepared = self._result(self._open("prepare", root=layout.root, folders=Layout.FOLDERS))
            if prepared["status"] != 0:
                raise HarnessError(f"could not prepare the container: {prepared['errors']}")
        except BaseException:
            self.close()
            raise

    def run(
        self, script: str, env: Mapping[str, str], timeout: float, stdin: bytes | Path = b""
    ) -> Completed:
        output = ClippedStream(MAX_OUTPUT_BYTES)
        with stdin.open("rb") if isinstance(stdin, Path) else io.BytesIO(stdin) as source:
            result = self._run(script, env, timeout, source if stdin else None, output.add)
        return Completed(result["status"], output.text() + result["errors"])

    def unpack(self, archive: Path) -> None:
        output = ClippedStream(MAX_OUTPUT_BYTES)
        with archive.open("rb") as source:
            result = self._run(
                'tar -xf - -C "$DB_ROOT/data"', self._env, _ARCHIVE_SECONDS, source, output.add
            )
        if result["status"] != 0:
            raise HarnessError(f"could not unpack {archive}: {output.text().strip()}{result['errors']}")

    def pack(self, archive: Path) -> None:
        with archive.open("wb") as target:
            script = 'tar -cf - -C "$DB_ROOT/data" .'
            result = self._run(script, self._env, _ARCHIVE_SECONDS, None, target.write, errors_apart=True)
        if result["status"] != 0:
            raise HarnessError(f"could not write {archive}: {result['errors'].strip()}")

    def _run(
        self,
        script: str,
        env: Mapping[str, str],
        timeout: float,
        stdin: IO[bytes] | None,
        collect: Callable[[bytes], object],
        errors_apart: bool = False,
    ) -> Message:
        with (
            self._one_script,
            self._open(
                "run", script=script, env=dict(env), timeout=timeout, errors_apart=errors_apart
            ) as stream,
        ):
            if stdin:
                threading.Thread(target=_feed, args=(stream, stdin), daemon=True).start()
            else:
                stream.end()
            for chunk in stream:
                collect(chunk)
            return self._result(stream)

    def _open(self, kind: str, **arguments: object) -> Stream:
        return self._tunnel.open({"kind": kind, "arguments": arguments})

    def _result(self, stream: Stream) -> Message:
        stream.recv()
        if stream.result is None:
            self.close()
            raise HarnessError(f"the server's container is gone\n{self.container.last_words}".strip())
        return stream.result

    def processes(self) -> list[Process]:
        with self._one_script:
            return [Process(*fields) for fields in self._result(self._open("processes"))["processes"]]

    @contextmanager
    def endpoint(self, *, replica: bool = False) -> Iterator[Endpoint]:
        self._require_server(self._replica_socket if replica else self._socket)
        yield (self._port_of_replica() if replica else self._port).endpoint

    def _port_of_replica(self) -> GuardedPort:
        with self._closing:
            if self._closed:
                raise ConnectionRefusedError("its box is closed")
            self._replica_port = self._replica_port or GuardedPort(
                self._engine, lambda: self._open("connect", path=self._replica_socket)
            )
            return self._replica_port

    def _require_server(self, socket: str) -> None:
        if self._closed:
            raise ConnectionRefusedError("its box is closed")
        # A container that was taken from us is our failure, and must not pass for a server that is down.
        if not self._result(self._open("knock", path=socket))["listening"]:
            raise ConnectionRefusedError("it has no socket")

    def attach(self, account: str) -> int:
        self._require_server(self._socket)
        # The client runs in the container, since the image's programs may not run on this host.
        inside = Endpoint(f"{self.layout.root}/run", self._engine.port)
        script = (
            f"exec {shlex.join(self._engine.connector.prompt_argv(self.layout.path[0], inside, account))}"
        )
        env = {**self.layout.environment(), "TERM": os.environ.get("TERM", "dumb")}
        if size := terminal.window_size():
            stream = self._open("converse", script=script, env=env, size=size)
        else:
            stream = self._open("run", script=script, env=env, timeout=None, errors_apart=True)
        terminal.lend(stream, raw=size is not None)
        result = self._result(stream)
        print(result.get("errors", ""), end="", file=sys.stderr)
        return int(result["status"])

    def close(self) -> None:
        with self._closing:
            if not self._closed:
                self._closed = True
                self._port.close()
                if self._replica_port:
                    self._replica_port.close()
                self.container.remove()
                self._reader.join()
                self.container.release()


def _feed(stream: Stream, source: IO[bytes]) -> None:
    # A script may end without having read it all, and then the stream and the file are closed under us.
    with suppress(BrokenPipeError, ValueError):
        while chunk := source.read(CHUNK_BYTES):
            stream.sendall(chunk)
        stream.end()
