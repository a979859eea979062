"""The server that an agent takes for its provider.

The agent needs no real key, and what it says of itself decides nothing: tokens, and whose fault a failure is,
are read from the provider's own answers.
"""

import json
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer

from pytest_diagbench.agents.mcp.access import Access

_LARGEST_REQUEST = 256 << 20
_POLL_SECONDS = 0.1


class RelayServer(ThreadingHTTPServer):
    """Listens on a loopback port, and hands each request that has a key to `answer`, in a thread."""

    request_queue_size = socket.SOMAXCONN

    def __init__(self, answer: "Callable[[HttpExchange], None]") -> None:
        super().__init__(("127.0.0.1", 0), HttpExchange)
        self.answer = answer
        self.access = Access(f"http://127.0.0.1:{self.server_address[1]}")
        self.other_keys: list[str] = []
        """Those that let a request in besides the secret of `access`."""
        threading.Thread(target=self.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()

    def server_bind(self) -> None:
        """Bind without looking up the host's name, which can take seconds."""
        TCPServer.server_bind(self)


class HttpExchange(BaseHTTPRequestHandler):
    """One request, with the means to answer it. Each connection carries only one."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: RelayServer
    route: str
    query: str
    fields: Mapping[str, str]
    """The request's headers, with their names in lower case."""
    content: bytes

    def respond(self, status: int, content: bytes, headers: Mapping[str, str]) -> None:
        """Send a whole response."""
        self._begin(status, {**headers, "content-length": str(len(content))})
        self.wfile.write(content)

    def refuse(self, status: int, message: str) -> None:
        """Send an error of our own, in a form that both providers' SDKs read."""
        kind = "invalid_request_error" if status < 500 else "api_error"
        body = {"type": "error", "error": {"type": kind, "message": message}}
        self.respond(status, json.dumps(body).encode(), {"content-type": "application/json"})

    def begin_stream(self, headers: Mapping[str, str]) -> None:
        """Begin a response that comes in pieces. The client sees it as cut unless `end_stream` follows."""
        self._begin(200, {**headers, "transfer-encoding": "chunked"})

    def send_piece(self, piece: bytes) -> None:
        """Send the next piece of a stream."""
        if piece:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))

    def end_stream(self) -> None:
        """Say that the stream is whole."""
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, format: str, *args: object) -> None:
        """Print nothing."""

    def _begin(self, status: int, headers: Mapping[str, str]) -> None:
        self.send_response_only(status)
        for name, text in {**headers, "connection": "close"}.items():
            self.send_header(name, text)
        self.end_headers()

    def _serve(self) -> None:
        self.close_connection = True
        self.route, _, self.query = self.path.partition("?")
        self.fields = {name.lower(): text for name, text in self.headers.items()}
        with suppress(ConnectionError):
            try:
                self.content = self._read_content()
            except ValueError:
                self.refuse(400, f"the request's length is wrong, or over {_LARGEST_REQUEST >> 20} MiB")
                return
            if self._has_a_key():
                self.server.answer(self)
            else:
                self.refuse(403, "this is pytest-diagbench's relay: send the key that came with its URL")

    do_POST = do_GET = do_DELETE = _serve

    def _has_a_key(self) -> bool:
        given = [self.fields.get("authorization", "")]
        given += [f"Bearer {self.fields[name]}" for name in ("x-api-key", "api-key") if name in self.fields]
        known = [self.server.access, *(Access("", key) for key in self.server.other_keys)]
        return any(access.admits(one) for access in known for one in given)

    def _read_content(self) -> bytes:
        if "chunked" not in self.fields.get("transfer-encoding", ""):
            return self._read(int(self.fields.get("content-length", 0)), _LARGEST_REQUEST)
        content = bytearray()
        while size := int(self.rfile.readline(1024).partition(b";")[0], 16):
            content += self._read(size, _LARGEST_REQUEST - len(content))
            self.rfile.readline(2)
        self.rfile.readline(2)
        return bytes(content)

    def _read(self, size: int, most: int) -> bytes:
        if not 0 <= size <= most:
            raise ValueError(size)
        if len(data := self.rfile.read(size)) < size:
            raise ConnectionError
        return data


@contextmanager
def relay(answer: Callable[[HttpExchange], None]) -> Iterator[Access]:
    """Serve `answer` on a loopback port for the length of the block, and yield its address."""
    with RelayServer(answer) as server:
        try:
            yield server.access
        finally:
            server.shutdown()
