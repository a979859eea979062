"""The server that a CLI takes for its provider.

The CLI never holds the key, and what it says of itself decides nothing: tokens, and whose fault a failure is,
are read here from the provider's own answers.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pytest_diagbench.agents.mcp.access import Access
from pytest_diagbench.agents.relay.turns import Turns
from pytest_diagbench.agents.relay.upstream import Request, Response


class _Relay(ThreadingHTTPServer):
    def __init__(self, route: str, turns: Turns) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.route = route
        self.turns = turns
        self.access = Access(f"http://127.0.0.1:{self.server_port}")


class _Handler(BaseHTTPRequestHandler):
    server: _Relay

    def do_POST(self) -> None:
        with suppress(ConnectionError):
            response = self._answer()
            self.send_response(response.status)
            self.send_header(
                "content-type", "text/event-stream" if response.status == 200 else "application/json"
            )
            self.send_header("content-length", str(len(response.content)))
            self.send_header("connection", "close")
            self.end_headers()
            self.wfile.write(response.content)

    def _answer(self) -> Response:
        if not self.server.access.admits(self.headers.get("authorization", "")):
            return _refusal(403, "wrong secret")
        length = int(self.headers.get("content-length", 0))
        if len(content := self.rfile.read(length)) < length:
            raise ConnectionError
        path, _, query = self.path.partition("?")
        if path != self.server.route:
            return _refusal(404, f"only {self.server.route} is relayed")
        headers = {name.lower(): text for name, text in self.headers.items()}
        return self.server.turns.take(Request(query, headers, content)) or _refusal(
            400, "the episode is over"
        )

    def log_message(self, format: str, *args: object) -> None:
        pass


def _refusal(status: int, message: str) -> Response:
    body = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
    return Response(status, json.dumps(body).encode())


@contextmanager
def relay(route: str, turns: Turns) -> Iterator[Access]:
    """Serve `route` on a loopback port, with each request passed to `turns`, and yield its address."""
    with _Relay(route, turns) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.access
        finally:
            server.shutdown()
