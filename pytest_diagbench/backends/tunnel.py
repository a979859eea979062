"""Many byte streams over one: a supervisor's standard input and output carry all that its box is asked.

Both ends run this file, so it imports nothing of the package. A sender may be only a window ahead of its
receiver, so that a stream that nobody reads holds up no other.
"""

import itertools
import json
import socket
import struct
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from typing import Any, Protocol, Self

CHUNK_BYTES = 1 << 18
WINDOW_BYTES = 1 << 21

_HEADER = struct.Struct("!IBI")
_OPEN, _DATA, _CREDIT, _END, _CLOSE = range(5)

Message = Mapping[str, Any]


class Duplex(Protocol):
    """A two-way byte stream that one thread may close while another waits to receive."""

    def recv(self, size: int, /) -> bytes:
        """Return up to `size` bytes, or none at the end."""

    def sendall(self, data: bytes, /) -> None:
        """Send all of `data`, or raise OSError."""

    def close(self) -> None:
        """Hang up. What has already arrived can still be received."""


class TunnelStream(Duplex):
    """One request's `Duplex` through a tunnel. One thread may send while another receives."""

    def __init__(self, send: Callable[[int, bytes], None]) -> None:
        self._send = send
        self._changed = threading.Condition()
        self._chunks: deque[bytes] = deque()
        self._credit = WINDOW_BYTES
        self._owed = 0
        self._ended = self._closed = False
        self.result: Message | None = None
        """What the other end closed it with. It stays None if the tunnel broke."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.recv, b"")

    def recv(self, size: int = CHUNK_BYTES) -> bytes:
        with self._changed:
            self._changed.wait_for(lambda: self._chunks or self._ended)
            chunk = self._chunks.popleft() if self._chunks else b""
            if len(chunk) > size:
                self._chunks.appendleft(chunk[size:])
        self._owed += min(len(chunk), size)
        if self._owed >= WINDOW_BYTES // 4:
            self._send(_CREDIT, self._owed.to_bytes(4))
            self._owed = 0
        return chunk[:size]

    def sendall(self, data: bytes) -> None:
        for start in range(0, len(data), CHUNK_BYTES):
            chunk = data[start : start + CHUNK_BYTES]
            with self._changed:
                self._changed.wait_for(lambda: self._credit > 0 or self._closed)
                if self._closed:
                    raise BrokenPipeError("the stream is closed")
                self._credit -= len(chunk)
            self._send(_DATA, chunk)

    def end(self) -> None:
        """Send no more, and go on receiving."""
        self._send(_END, b"")

    def close(self) -> None:
        self.finish({})

    def finish(self, result: Message) -> None:
        """Close the stream, and give the other end its `result`."""
        with self._changed:
            was_closed, self._closed, self._ended = self._closed, True, True
            self._changed.notify_all()
        if not was_closed:
            self._send(_CLOSE, json.dumps(result).encode())

    def deliver(self, kind: int, body: bytes) -> None:
        """Take in a frame that the other end has sent."""
        with self._changed:
            if kind == _DATA:
                self._chunks.append(body)
            elif kind == _CREDIT:
                self._credit += int.from_bytes(body)
            else:
                self._ended = True
                if kind == _CLOSE:
                    self._closed, self.result = True, json.loads(body)
            self._changed.notify_all()


class Tunnel:
    """One end of a tunnel. The harness opens streams, and the supervisor accepts them."""

    def __init__(self, read: Callable[[int], bytes], write: Callable[[bytes], object]) -> None:
        """`read` returns fewer bytes than were asked for only at the end, and `write` writes all."""
        self._read = read
        self._write = write
        self._writing = threading.Lock()
        self._streams: dict[int, TunnelStream] = {}
        self._numbers = itertools.count()
        self._broken = False

    def open(self, request: Message) -> TunnelStream:
        """Send a request, and return its stream, which is already closed if the tunnel is broken."""
        number = next(self._numbers)
        stream = self._add(number)
        self._send(number, _OPEN, json.dumps(request).encode())
        if self._broken:
            stream.close()
        return stream

    def serve(self, accept: Callable[[TunnelStream, Message], None] | None = None) -> None:
        """Hand on what arrives until the other end hangs up. `accept` must not block."""
        try:
            while len(header := self._read(_HEADER.size)) == _HEADER.size:
                number, kind, size = _HEADER.unpack(header)
                if len(body := self._read(size)) < size:
                    break
                if kind == _OPEN and accept:
                    accept(self._add(number), json.loads(body))
                elif stream := self._streams.get(number):
                    if kind == _CLOSE:
                        self._streams.pop(number, None)
                    stream.deliver(kind, body)
        finally:
            self._broken = True
            for stream in list(self._streams.values()):
                stream.close()

    def _add(self, number: int) -> TunnelStream:
        stream = self._streams[number] = TunnelStream(lambda kind, body: self._send(number, kind, body))
        return stream

    def _send(self, number: int, kind: int, body: bytes) -> None:
        if kind == _CLOSE:
            self._streams.pop(number, None)
        if not self._broken:
            # `serve` finds out that the other end is gone, and tells every stream.
            with self._writing, suppress(OSError):
                self._write(_HEADER.pack(number, kind, len(body)) + body)


def splice(connection: socket.socket, stream: Duplex) -> None:
    """Copy both ways until one side hangs up, and then close `stream`."""

    def inward() -> None:
        with suppress(OSError):
            while chunk := stream.recv(CHUNK_BYTES):
                connection.sendall(chunk)
        with suppress(OSError):
            connection.shutdown(socket.SHUT_WR)

    copier = threading.Thread(target=inward, daemon=True)
    copier.start()
    with suppress(OSError), closing(stream):
        while chunk := connection.recv(CHUNK_BYTES):
            stream.sendall(chunk)
    # Each side's last words are passed on, but a peer that writes and never reads can't keep us here.
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RD)
    copier.join()
