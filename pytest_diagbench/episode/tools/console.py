"""The tool `manage_server`: what a managed service offers in place of a shell and a superuser."""

import re

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.engines.limited_access import is_settable
from pytest_diagbench.episode.tools.schemas import ManageServer
from pytest_diagbench.servers.server import Server

_LOG_LINES = 150
_NAME = re.compile(r"\w+(\.\w+)?", re.ASCII)


class ConsoleRefusal(Exception):
    """The console did not do what it was asked. The message is for the agent."""


def manage(primary: Server, call: ManageServer) -> str:
    """Carry out a call, and return what the console answers. Raises `ConsoleRefusal`."""
    if (server := primary.replica if call.replica else primary) is None:
        raise ConsoleRefusal("there is no replica")
    try:
        match call.action:
            case "parameters":
                return _parameters(server, call.name.lower())
            case "log":
                return _log(server, call.name.lower())
            case "restart":
                return _restart(server)
        return _set(server, call.name.strip(), call.value if call.action == "set" else None)
    except SqlError as error:
        raise ConsoleRefusal(str(error)) from None


def _parameters(server: Server, text: str) -> str:
    rows = server.quick_query(server.engine.limited_access.parameters_sql).rows
    settable = (row for row in rows if is_settable(server.engine.name, str(row[0])))
    lines = [f"{name} = {value}" for name, value in settable if text in str(name).lower()]
    return "\n".join(lines) or f"no parameter that you may set has {text} in its name"


def _log(server: Server, text: str) -> str:
    parts = []
    for name, script in server.engine.telemetry.log_scripts.items():
        lines = [line for line in server.output(script).splitlines() if text in line.lower()]
        parts += [
            f"{name}: the last {min(len(lines), _LOG_LINES)} of {len(lines):,} lines",
            *lines[-_LOG_LINES:],
        ]
    return "\n".join(parts)


def _restart(server: Server) -> str:
    if (done := server.shell("restart-server")).status != 0:
        raise ConsoleRefusal(f"the server didn't start again:\n{done.output}")
    server.engine.limited_access.after_restart(server.quick_query)
    return "the server has restarted, and every session has ended"


def _set(server: Server, name: str, value: str | None) -> str:
    if not (_NAME.fullmatch(name) and is_settable(server.engine.name, name)):
        raise ConsoleRefusal(
            f"the service doesn't let you set {name or 'a parameter with no name'}; "
            "the action `parameters` lists those that it does"
        )
    if value and not value.isprintable():
        raise ConsoleRefusal("a parameter's value is one line of printable text")
    waits = server.engine.limited_access.set_parameter(server.quick_query, name, value)
    return f"{name} is {'reset' if value is None else 'set'}{', and takes effect at a restart' * waits}"
