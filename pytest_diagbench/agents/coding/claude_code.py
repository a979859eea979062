"""`claude-code`: the Claude Agent SDK, with no tools but ours."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pytest_diagbench.agents.coding.program import NEVER_SECONDS, SERVER, Launch, LaunchSettings, Program

# The SDK hands its process's whole environment to the CLI, so it gets a process of its own.
_DRIVER = Path(__file__).with_name("claude_driver.py")
_OFF = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
    "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
    "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS",
    "CLAUDE_CODE_DISABLE_TERMINAL_TITLE",
)
_TIMEOUTS = (
    "API_TIMEOUT_MS",
    "CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS",
    "CLAUDE_STREAM_IDLE_TIMEOUT_MS",
    "MCP_TOOL_TIMEOUT",
    "CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT",
)


def _prepare(settings: LaunchSettings) -> Launch:
    # In files, since any user of the host can read a command line.
    servers, options = settings.home / "servers.json", settings.home / "options.json"
    login = {"Authorization": f"Bearer {settings.tools.secret}"}
    server = {"type": "http", "url": settings.tools.url, "headers": login, "alwaysLoad": True}
    servers.write_text(json.dumps({"mcpServers": {SERVER: server}}))
    chosen: dict[str, Any] = {
        "model": settings.model,
        "system_prompt": {"type": "preset", "preset": "claude_code", "append": settings.instructions},
        "tools": [],
        "setting_sources": [],
        "mcp_servers": str(servers),
        "strict_mcp_config": True,
        "allowed_tools": [f"mcp__{SERVER}"],
        "permission_mode": "dontAsk",
        # Or "@path" in a ticket would attach a file of the host.
        "verbatim_prompts": True,
    }
    if settings.effort:
        chosen |= (
            {"thinking": {"type": "disabled"}} if settings.effort == "none" else {"effort": settings.effort}
        )
    options.write_text(json.dumps(chosen))
    env = {
        **settings.env,
        **dict.fromkeys(_OFF, "1"),
        **dict.fromkeys(_TIMEOUTS, str(1000 * NEVER_SECONDS)),
        "ANTHROPIC_BASE_URL": settings.provider.url,
        "ANTHROPIC_AUTH_TOKEN": settings.provider.secret,
        # The relay retries, and is silent until it has a whole reply.
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "API_FORCE_IDLE_TIMEOUT": "0",
        "CLAUDE_ENABLE_BYTE_WATCHDOG": "0",
        "CLAUDE_ENABLE_STREAM_WATCHDOG": "0",
        "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(settings.max_tokens),
        # Or on a busy host the first request would go out before our tools were known.
        "MCP_CONNECTION_NONBLOCKING": "0",
        **dict.fromkeys(("MCP_TIMEOUT", "MCP_CONNECT_TIMEOUT_MS"), "120000"),
        "ENABLE_TOOL_SEARCH": "false",
        "CLAUDE_AGENT_SDK_SKIP_VERSION_CHECK": "1",
        # The SDK may be installed in the user's home, which the driver doesn't have.
        "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path)),
    }
    if settings.on_a_cloud:  # Bedrock and Vertex reject the betas that they don't know.
        env["CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS"] = "1"
    return Launch([sys.executable, "-P", str(_DRIVER), str(options)], env)


def _offered(request: Mapping[str, Any]) -> list[str]:
    return [tool.get("name") or tool["type"] for tool in request.get("tools", ())]


PROGRAM = Program(
    name="claude-code",
    module="claude_agent_sdk",
    distribution="claude-agent-sdk",
    provider="anthropic",
    prepare=_prepare,
    offered=_offered,
    unreadable=r"API Error: |Missing required field",
)
