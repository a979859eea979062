"""The MCP server. It checks nothing: `Tools` does, so that a malformed call costs what it costs anywhere."""

import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import anyio
import uvicorn
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from pytest_diagbench.agents.mcp.access import Access
from pytest_diagbench.agents.mcp.inbox import Call
from pytest_diagbench.llm.conversation import sendable_text
from pytest_diagbench.llm.tools import ToolSpec


def mcp_server(specs: Sequence[ToolSpec], call: Call, instructions: str | None = None) -> Server[Any]:
    """Return a server that offers `specs`, and passes each call to `call`, which may block.

    Calls that a client sends together run in the order in which they came.
    """
    in_turn = anyio.Lock()
    tools = [
        types.Tool(name=spec.name, description=spec.description, input_schema=dict(spec.parameters))
        for spec in specs
    ]

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        async with in_turn:
            seen = await anyio.to_thread.run_sync(
                call, params.name, params.arguments or {}, abandon_on_cancel=True
            )
        text = types.TextContent(type="text", text=sendable_text(seen.text))
        return types.CallToolResult(content=[text], is_error=seen.is_error)

    return Server(
        "diagbench",
        version=version("pytest-diagbench"),
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(server: Server[Any]) -> None:
    """Serve until the client closes standard input. Meanwhile stray output goes to standard error."""

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


@contextmanager
def serve_http(server: Server[Any]) -> Iterator[Access]:
    """Serve on a loopback port, and yield its address. Any user can reach that, so it asks for a secret."""
    # With no sessions, none can expire while a model thinks. Plain JSON needs no stream to be kept alive.
    app = server.streamable_http_app(stateless_http=True, json_response=True)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        offered = dict(scope.get("headers", ())).get(b"authorization", b"").decode("latin-1")
        if scope["type"] != "lifespan" and not access.admits(offered):
            await PlainTextResponse("wrong secret", 403)(scope, receive, send)
        else:
            await app(scope, receive, send)

    config = uvicorn.Config(
        guarded, log_config=None, access_log=False, ws="none", lifespan="on", timeout_graceful_shutdown=1
    )
    http = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        access = Access(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp")
        thread = threading.Thread(target=http.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield access
        finally:
            http.should_exit = True
            thread.join()
