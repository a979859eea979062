"""A box in a container, whose server and terminal we reach through the supervisor's tunnel."""

import os
import select
import shlex
import sys
import termios
import threading
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from pytest_diagbench.backends.box import SupervisedBox
from pytest_diagbench.backends.docker.container import Container
from pytest_diagbench.backends.proxy import Proxy
from pytest_diagbench.backends.tunnel import CHUNK_BYTES, Message, TunnelStream
from pytest_diagbench.engines.connection import Endpoint
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.layout import Layout

_STDIN, _STDOUT = 0, 1
_CANNOT_START = 126
# When memory runs out, the kernel is to end anything but the supervisor.
_EXPENDABLE = "echo 1000 2>/dev/null >/proc/self/oom_score_adj; "
# In cgroups of either version, these count the container's own limit and not the host's want.
_IS_WITHIN_MEMORY = "cd /sys/fs/cgroup; grep -qsx 'oom 0' memory.events || grep -qsx 0 memory/memory.failcnt"


class DockerBox(SupervisedBox):
    """A box in a container that has no network, so that a proxy on the host stands in for its server."""

    _NOT_READY = "could not prepare the container: "
    _GONE = "the server's container is gone"

    def __init__(self, container: Container, layout: Layout, engine: Engine) -> None:
        self.container = container
        self._proxies: dict[str, Proxy] = {}
        super().__init__(container, layout, engine, prelude=_EXPENDABLE)

    @contextmanager
    def endpoint(self, *, replica: bool = False) -> Iterator[Endpoint]:
        """Yield the address and password of a loopback port that leads to the server."""
        path = self._require_server(self.layout.replica if replica else self.layout)
        with self._closing:
            if self._closed:
                raise ConnectionRefusedError("its box is closed")
            if path not in self._proxies:
                self._proxies[path] = Proxy(self._engine, lambda: self._request("connect", path=path))
        yield self._proxies[path].endpoint

    def attach(self, account: str) -> int:
        """Run the engine's client in the container, since the image's programs may not run on this host."""
        self._require_server(self.layout)
        inside = Endpoint(f"{self.layout.root}/run", self._engine.port)
        client = self._engine.connector.prompt_argv(self.layout.path[0], inside, account)
        script = f"exec {shlex.join(client)}"
        env = {**self.layout.environment(), "TERM": os.environ.get("TERM", "dumb")}
        if at_terminal := os.isatty(_STDIN) and os.isatty(_STDOUT):
            size = termios.tcgetwinsize(_STDOUT)
            stream = self._request("run_on_terminal", script=script, env=env, size=size)
        else:
            stream = self._request(
                "run", script=script, env=env, timeout=None, has_input=True, errors_apart=True
            )
        _join_standard_streams(stream, raw=at_terminal)
        result = self._result(stream)
        print(result["errors"], end="", file=sys.stderr)
        return int(result["status"])

    def killed(self) -> list[str] | None:
        programs = super().killed()
        return programs if self.run(_IS_WITHIN_MEMORY, self._env, 60).status == 0 else None

    def close(self) -> None:
        with self._closing:
            super().close()
            for proxy in self._proxies.values():
                proxy.close()

    def _require_server(self, layout: Layout) -> str:
        """Return the path of the server's socket, if it listens there."""
        path = f"{layout.root}/run/{self._engine.socket}"
        if self._closed:
            raise ConnectionRefusedError("its box is closed")
        # A container that was taken from us is our failure, and must not pass for a server that is down.
        if not self._result(self._request("probe", path=path))["listening"]:
            raise ConnectionRefusedError("it has no socket")
        return path

    def _failed(self, cause: str) -> Message:
        """Fail the script: the supervisor shares the container's limits, which scripts have used up."""
        return {"status": _CANNOT_START, "errors": f"can't start: {cause}"}


def _join_standard_streams(stream: TunnelStream, *, raw: bool) -> None:
    """Copy both ways until the program ends. With `raw`, its own terminal handles keys such as Ctrl-C."""
    sys.stdout.flush()
    with ExitStack() as stack:
        if raw:
            stack.callback(termios.tcsetattr, _STDIN, termios.TCSADRAIN, termios.tcgetattr(_STDIN))
            tty.setraw(_STDIN, termios.TCSADRAIN)
        done, finish = os.pipe()
        forwarder = threading.Thread(target=_forward_input, args=(stream, done), daemon=True)
        forwarder.start()
        stack.callback(os.close, done)
        stack.callback(forwarder.join)
        stack.callback(os.close, finish)
        with stream, suppress(BrokenPipeError), os.fdopen(_STDOUT, "wb", closefd=False) as screen:
            for chunk in stream:
                screen.write(chunk)
                screen.flush()


def _forward_input(stream: TunnelStream, done: int) -> None:
    with suppress(OSError):
        while done not in select.select([_STDIN, done], [], [])[0] and (keys := os.read(_STDIN, CHUNK_BYTES)):
            stream.sendall(keys)
    stream.end()
