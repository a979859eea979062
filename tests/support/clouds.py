"""A scripted model behind the routes and framing of Azure, Bedrock and Vertex, on a loopback port."""

import base64
import json
import re
import struct
import zlib
from urllib.parse import unquote

from tests.support.endpoint import Call, Endpoint, HttpError, Say, sse
from tests.support.endpoint_events import reply_events
from tests.support.endpoint_requests import read_request

GOOGLE_TOKEN = "ya29.made-up-token"
_ROUTES = {
    r"/openai(/v1)?/responses(\?.*)?": "responses",
    r"/openai(/v1|/deployments/[^/]+)/chat/completions(\?.*)?": "chat",
    r"/model/(?P<model>[^/]+)/invoke-with-response-stream": "messages",
    r"/v1/projects/\w+/locations/[\w-]+/publishers/anthropic/models/(?P<model>[^/]+):streamRawPredict": "messages",
}


def aws_frame(payload, **headers):
    """One message of an `application/vnd.amazon.eventstream`."""
    names = {f":{name.replace('_', '-')}".encode(): value.encode() for name, value in headers.items()}
    head = b"".join(bytes([len(k)]) + k + struct.pack(">BH", 7, len(v)) + v for k, v in names.items())
    body = json.dumps(payload).encode()
    prelude = struct.pack(">II", len(head) + len(body) + 16, len(head))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + head + body
    return message + struct.pack(">I", zlib.crc32(message))


class CloudEndpoint(Endpoint):
    """It is also Google's token endpoint, and notes in `paths` whatever else is asked of it."""

    def __init__(self, script):
        super().__init__(script)
        self.url = self.url.removesuffix("/v1")
        self.RequestHandlerClass = type("Handler", (_Routes, self.RequestHandlerClass), {})


class _Routes:
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.paths.append(self.path)
        if self.path == "/token":
            token = {"access_token": GOOGLE_TOKEN, "expires_in": 3600}
            return self._send(200, "application/json", json.dumps(token).encode())
        for pattern, api in _ROUTES.items():
            if route := re.fullmatch(pattern, self.path):
                return self._reply(api, route.groupdict().get("model"), json.loads(content))
        return self._send(404, "text/plain", b"not found")

    do_GET = do_PUT = do_CONNECT = do_POST

    def _reply(self, api, model, body):
        headers = {name.lower(): value for name, value in self.headers.items()}
        body |= {"model": unquote(model), "stream": True} if model else {}
        request = read_request(api, {"x-api-key": headers.get("api-key")} | headers, body)
        self.server.requests.append(request)
        answer = self.server.script(request)
        if isinstance(answer, HttpError):
            return self._send(
                answer.status, "application/json", json.dumps({"message": answer.message}).encode()
            )
        if isinstance(answer, bytes):
            return self._send(200, "application/vnd.amazon.eventstream", answer)
        events = reply_events(api, Say(calls=[answer]) if isinstance(answer, Call) else answer)
        if not self.path.startswith("/model/"):
            return self._send(200, "text/event-stream", sse(*events))
        chunks = ({"bytes": base64.b64encode(json.dumps(event).encode()).decode()} for event in events)
        frames = b"".join(aws_frame(chunk, event_type="chunk", message_type="event") for chunk in chunks)
        return self._send(200, "application/vnd.amazon.eventstream", frames)
