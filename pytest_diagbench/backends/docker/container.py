"""One confined container, and the standard streams that tie its life to ours."""

import socket
import struct
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from docker.errors import DockerException
from docker.types import LogConfig

from pytest_diagbench.backends.box import Transport
from pytest_diagbench.backends.docker.daemon import Daemon, docker_errors
from pytest_diagbench.backends.docker.ownership import labels
from pytest_diagbench.backends.protocol import MEMORY_BYTES

CPUS = 2
PROCESSES = 2048
DISK_BYTES = 4 << 30
SCRATCH_BYTES = 512 << 20
USER = 1000

_FRAME = struct.Struct("!BxxxI")
_STDOUT = 1


class Container(Transport):
    """A container that runs a supervisor from the moment it is made, and is the `Transport` to it."""

    def __init__(self, daemon: Daemon, image: str, root: str, disks: Mapping[str, int]) -> None:
        self.last_words = ""
        self._output = bytearray()
        # Not DockerContainer, which would start Ryuk: that needs a registry, holds the engine's socket and
        # publishes a port on every interface. Nor could it attach before the start.
        with docker_errors("create a container"):
            self._container = daemon.testcontainers.create(
                image,
                labels=labels(),
                stdin_open=True,  # With detach off, the engine closes it when we hang up.
                auto_remove=True,
                log_config=LogConfig(type="none"),
                use_config_proxy=False,
                network="none",
                hostname="db",
                extra_hosts={"db": "127.0.0.1"},
                user=f"{USER}:{USER}",
                cap_drop=["ALL"],
                security_opt=["no-new-privileges"],
                init=False,
                read_only=True,
                tmpfs=_mounts(daemon, root, disks),
                shm_size=SCRATCH_BYTES,
                nano_cpus=min(CPUS, daemon.cpus) * 10**9,
                mem_limit=MEMORY_BYTES,
                memswap_limit=MEMORY_BYTES,
                pids_limit=PROCESSES,
            )
        self.id = str(self._container.id)
        self._attachment: Any = None
        self._socket: Any = None
        try:
            with docker_errors("start a container"):
                # Attached first, so that there is no moment at which it runs and wouldn't notice our death.
                streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
                # Podman would otherwise take Ctrl-P and Ctrl-Q out of our data, even with no terminal.
                self._attachment = self._container.attach_socket(params={**streams, "detachKeys": ""})
                # The SDK wraps a plain socket in a file that can only be read.
                self._socket = getattr(self._attachment, "_sock", self._attachment)
                self._socket.settimeout(None)
                daemon.testcontainers.start(self._container)
        except BaseException:
            self.stop()
            self.release()
            raise

    def wait_until_ready(self) -> bool:
        return bool(self.read(1))

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def read(self, size: int) -> bytes:
        while len(self._output) < size and len(header := self._receive(_FRAME.size)) == _FRAME.size:
            source, length = _FRAME.unpack(header)
            if source == _STDOUT:
                self._output += self._receive(length)
            else:
                self.last_words = (self.last_words + self._receive(length).decode(errors="replace"))[-2000:]
        data = bytes(self._output[:size])
        del self._output[:size]
        return data

    def _receive(self, size: int) -> bytes:
        data = b""
        with suppress(OSError):
            while len(data) < size and (more := self._socket.recv(size - len(data))):
                data += more
        return data

    def stop(self) -> None:
        # If the engine is out of reach, hanging up is enough.
        with suppress(DockerException, OSError):
            self._container.remove(force=True)
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def release(self) -> None:
        if self._attachment:
            self._attachment._response.close()
            self._socket.close()


def _mounts(daemon: Daemon, root: str, disks: Mapping[str, int]) -> dict[str, str]:
    """Return the options of each tmpfs. Files count as memory, and all together leave the server some."""
    # Each engine refuses the other's way of giving a mount to the container's user.
    owner = "U" if daemon.is_podman else f"uid={USER},gid={USER}"
    mounts = {root: f"exec,size={DISK_BYTES},{owner}", "/tmp": f"exec,size={SCRATCH_BYTES},{owner}"}
    for folder, size in disks.items():
        mounts[f"{root}/{folder}"] = f"noexec,size={size},{owner},mode=0700"
    if daemon.is_podman:  # It would make these writable, with no limit, in a read-only container.
        mounts |= {"/run": "mode=0755", "/var/tmp": "ro,notmpcopyup"}
    return mounts
