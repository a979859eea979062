"""A scripted model on a loopback port, speaking Responses, Chat Completions and Messages.

    def script(request: Request) -> Answer:
        if not request.results:
            return Call("sql", {"query": "select 1"})
        return Call("submit", {"saw": request.results[-1].text})

    with Endpoint(script) as endpoint:
        run(f"--diag-base-url={endpoint.url}")

An exception in the script, or a request that a real server would reject, is answered with a 400 and raised
again when the `with` block ends.
"""

import json
import threading
from collections.abc import Collection, Mapping
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from tests.support.endpoint_events import error_body, error_event, reply_events, sse, whole_reply
from tests.support.endpoint_requests import read_request
from tests.support.endpoint_script import (
    APIS,
    Answer,
    Api,
    Call,
    Fault,
    HttpError,
    Raw,
    Request,
    Result,
    Say,
    Script,
    Tokens,
    in_order,
)

__all__ = [
    "APIS",
    "Answer",
    "Api",
    "Call",
    "Endpoint",
    "Fault",
    "HttpError",
    "Raw",
    "Request",
    "Result",
    "Say",
    "Script",
    "Tokens",
    "in_order",
    "sse",
]

ROUTES: Mapping[str, Api] = {
    "/v1/responses": "responses",
    "/v1/chat/completions": "chat",
    "/v1/messages": "messages",
}
TICK = 0.01


class Endpoint(ThreadingHTTPServer):
    """Serves `script` at `url`, for either provider. Routes outside `apis` get a 404.

    `requests` holds what the script was shown, and `paths` every path that was asked for.
    """

    def __init__(self, script: Script, *, apis: Collection[Api] = APIS) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.apis = apis
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests: list[Request] = []
        self.paths: list[str] = []
        self.problems: list[BaseException] = []
        self.closing = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(TICK,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()
        if self.problems:
            raise self.problems[0]


class _Handler(BaseHTTPRequestHandler):
    server: Endpoint

    def do_POST(self) -> None:
        content = self.rfile.read(int(self.headers["content-length"]))
        self.server.paths.append(self.path)
        api = ROUTES.get(self.path.partition("?")[0])
        if api is None or api not in self.server.apis:
            self._send(404, "text/plain", b"404 page not found")
            return
        try:
            headers = {name.lower(): value for name, value in self.headers.items()}
            request = read_request(api, headers, json.loads(content))
            self.server.requests.append(request)
            answer = self.server.script(request)
            # A client that has timed out or given up is no fault of the script's.
            with suppress(ConnectionError):
                if isinstance(answer, str | Call | Say) and not request.body.get("stream"):
                    say = Say(calls=[answer]) if isinstance(answer, Call) else answer
                    whole = whole_reply(api, Say(say) if isinstance(say, str) else say)
                    answer = Raw(json.dumps(whole).encode(), "application/json")
                self._answer(api, answer, request.body.get("text"))
        except BaseException as problem:  # pytest.fail() in a script raises no Exception
            self.server.problems.append(problem)
            self._answer(api, HttpError(400, f"the scripted endpoint failed: {problem!r}"))

    def _answer(self, api: Api, answer: Answer, text: object = None) -> None:
        match answer:
            case str():
                self._answer(api, Say(answer), text)
            case Call():
                self._answer(api, Say(calls=[answer]))
            case Say():
                end = b"data: [DONE]\n\n" if api == "chat" else b""
                events = reply_events(api, answer)
                if api == "responses" and text:  # A response names the format that it was held to.
                    events[-1]["response"]["text"] = text
                self._send(200, "text/event-stream", sse(*events) + end)
            case HttpError():
                body = json.dumps(error_body(api, answer)).encode()
                self._send(answer.status, "application/json", body, answer.headers)
            case Raw():
                self._send(200, answer.content_type, answer.body)
            case Fault():
                self._fail(api, answer.kind)
            case _:
                raise TypeError(f"the script returned {answer!r}")

    def _fail(self, api: Api, kind: str) -> None:
        if kind not in ("drop", "hang"):
            # A whole tool call, but not the end of the reply: a client that runs it has been fooled.
            events = reply_events(api, Say("Half a reply", [Call("unfinished")]))
            self._send(200, "text/event-stream", sse(*events[: -1 if api == "responses" else -2]))
        if kind == "error":
            self.wfile.write(sse(error_event(api)))
        elif kind in ("hang", "stall"):
            self.server.closing.wait()
        elif kind in ("pings", "endless"):
            ping = sse({"type": "ping"}) if api == "messages" else b": keep-alive\n\n"
            more = sse(events[1 if api == "responses" else 2]) if kind == "endless" else ping
            while not self.server.closing.wait(TICK):
                self.wfile.write(more)

    def _send(self, status: int, kind: str, body: bytes, headers: Mapping[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in {"content-type": kind, "connection": "close", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass
