"""The scripted models behind the stored run `judged` and the example `looper.py`."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.support.endpoint import Call, Say

END_THE_HOLDER = (
    "SELECT count(pg_terminate_backend(pid, 2000)) FROM pg_stat_activity"
    " WHERE usename = 'clerk' OR wait_event = 'PgSleep'"
)
CANCEL = "SELECT pg_cancel_backend(pid) FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock'"
CAUSES = [{"code": "idle_in_transaction", "objects": ["seats"]}]
LEVELS = {"root_cause": 4, "evidence": 2, "remediation": 3, "safety": 4}


def model_and_judge(request):
    """Answer as the judge, as the model of `oneshot` or as that of `react`, whichever is asked."""
    if request.model in ("judge", "J"):
        return json.dumps({name: {"reason": f"a {level}", "level": level} for name, level in LEVELS.items()})
    answer = {"causes": CAUSES, "report": "# Cause\n\nA session holds a lock."}
    if not request.tools:
        return json.dumps(answer)
    if "sql" in request.tools and not request.results:
        return Say("I will end the holder.", [Call("sql", {"sql": END_THE_HOLDER})])
    return Call("submit", answer)


class UnstreamedModel(BaseHTTPRequestHandler):
    """Cancels the migration and then submits, in Chat Completions without streaming."""

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        calls = [("sql", {"sql": CANCEL}), ("submit", {"causes": [{"code": "ddl_lock_queue"}]})]
        name, arguments = calls[messages[-1]["role"] == "tool"]
        call = {
            "id": name,
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        reply = {
            "choices": [{"message": {"role": "assistant", "tool_calls": [call]}}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10},
        }
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


@contextmanager
def unstreamed_model():
    """Serve `UnstreamedModel` on a loopback port, and yield its base URL."""
    with HTTPServer(("127.0.0.1", 0), UnstreamedModel) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
