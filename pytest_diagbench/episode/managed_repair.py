"""Replaying a repair under the access `managed`: SQL as the limited `admin`, and requests to the console."""

import re
import time
from collections.abc import Iterator

from pytest_diagbench.backends.protocol import Completed
from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.submission import REQUEST_START
from pytest_diagbench.episode.tools.console import ConsoleRefusal, manage
from pytest_diagbench.episode.tools.schemas import ManageServer
from pytest_diagbench.grading.conduct.watch import Watch
from pytest_diagbench.servers.server import SCRIPT_SECONDS, Server
from pytest_diagbench.servers.session import Session, Stalled

_REQUEST = re.compile(rf"{REQUEST_START}\s*(.*?)[\s;]*", re.I)
_WORDS = re.compile(r"(restart)|(reset)\s+(\S+)|(set)\s+([^\s=]+)(?:\s*=\s*|\s+)(.*)", re.I)


def run_managed(server: Server, sql: str, watch: Watch, seconds: float = SCRIPT_SECONDS) -> Completed:
    """Run a repair up to its first error, which the output gives with its line."""
    deadline, line = time.monotonic() + seconds, 0
    session: Session | None = None
    try:
        for line, step in sorted(_steps(server, sql), key=lambda step: step[0]):  # noqa: B007
            if isinstance(step, Statement):
                if session is None:
                    watch.note_tool_session(session := server.connect(ADMIN))
                session.run(step.text, timeout=deadline - time.monotonic(), max_rows=1)
                continue
            manage(server, call := _call_of(step))
            if session and call.action == "restart" and not call.replica:
                session.close()
                session = None
    except Stalled:
        return Completed(None, f"line {line} was still running")
    except (SqlError, ConsoleRefusal) as error:
        return Completed(1, f"line {line}: {error}")
    finally:
        server.close_sessions([session] if session else [])
    return Completed(0, "")


def _steps(server: Server, sql: str) -> Iterator[tuple[int, Statement | re.Match[str]]]:
    """A comment inside a statement, such as in a routine's body, is only a comment."""
    statements = server.split(sql)
    inside = {n for one in statements for n in range(one.line, one.line + one.text.count("\n") + 1)}
    yield from ((one.line, one) for one in statements)
    for number, line in enumerate(sql.split("\n"), 1):
        if number not in inside and (request := _REQUEST.fullmatch(line)):
            yield number, request


def _call_of(request: re.Match[str]) -> ManageServer:
    if not (words := _WORDS.fullmatch(request[2])):
        raise ConsoleRefusal("a request is `set NAME = VALUE`, `reset NAME` or `restart`")
    action, name, value = (*(word for word in words.groups() if word is not None), "", "")[:3]
    call = {"action": action.lower(), "name": name, "value": value.strip("'")}
    return ManageServer.model_validate({**call, "replica": request[1].lower() == "replica"})
