"""`codex`: the Codex CLI, with no tools that reach anything but ours."""

import json
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pytest_diagbench.agents.coding.program import NEVER_SECONDS, SERVER, Launch, LaunchSettings, Program
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.llm.prompts import render

_FLAGS = ("--json", "--strict-config", "--skip-git-repo-check", "--ignore-rules", "--ephemeral")
_HOST_FAILED = re.compile(r"(failed [a-z ]+|timed out [a-z ]+|spawned )?code-mode host|gRPC code-mode ")
_HOST_NEVER_STARTED = re.compile(r"spawn|handshake|hello|negotiating|session opening")


def _prepare(settings: LaunchSettings) -> Launch:
    from codex_cli_bin import bundled_codex_path

    codex, home = str(bundled_codex_path()), settings.home / ".codex"
    env = {
        **settings.env,
        "DIAGBENCH_PROVIDER_SECRET": settings.provider.secret,
        "DIAGBENCH_TOOLS_SECRET": settings.tools.secret,
    }
    home.mkdir()
    catalogue = home / "models.json"
    catalogue.write_text(json.dumps(_catalogue(codex, settings)))
    config = render(
        __package__,
        "codex.toml",
        setting=settings,
        server=SERVER,
        catalogue=str(catalogue),
        never=NEVER_SECONDS,
        quoted=lambda text: json.dumps(text, ensure_ascii=False),
    )
    (home / "config.toml").write_text(config, encoding="utf-8")
    return Launch([codex, "exec", *_FLAGS, "-"], env)


def _catalogue(codex: str, settings: LaunchSettings) -> dict[str, Any]:
    """Return Codex's own list of models, less the tools that come with a model and have no switch.

    `apply_patch` reads the file that it is asked to change, even in a read-only sandbox. With tool search,
    the model would not be shown our tools until it asked.
    """
    command = [codex, "debug", "models", "--bundled"]
    done = subprocess.run(
        command,
        env=settings.env,
        cwd=settings.home,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=120,
    )
    if done.returncode:
        raise HarnessError(f"codex failed to list its models: {done.stderr.decode(errors='replace')[-400:]}")
    without: dict[str, object] = {
        "apply_patch_tool_type": None,
        "experimental_supported_tools": [],
        "supports_search_tool": False,
    }
    return {"models": [model | without for model in json.loads(done.stdout)["models"]]}


def _offered(request: Mapping[str, Any]) -> list[str]:
    """Return the names of the tools that a request offers.

    Newer models are told of their tools inside the input, and of those in `exec` by its description.
    """
    holders = [request, *request.get("input", ())]
    return [name for holder in holders for name in _names(holder.get("tools") or ())]


def _names(tools: Iterable[Mapping[str, Any]], prefix: str = "") -> Iterator[str]:
    for tool in tools:
        name = tool.get("name") or tool["type"]
        if tool["type"] == "namespace":
            yield from _names(tool["tools"], "" if name == "functions" else f"{name}__")
        else:
            yield prefix + name
            if name == "exec":
                yield from re.findall(r"^### `(\w+)`", tool["description"], re.MULTILINE)


def _breakdown(request: Mapping[str, Any]) -> str | None:
    """Return the failure, if any, of the process that runs the model's JavaScript.

    Codex goes on when that process fails, though no tool can then be used.

    What a script prints comes in a list of parts, or beside one. Once a script has run, a host that dies
    may be the model's doing, and Codex starts another.
    """
    results = [item for item in request.get("input", ()) if item.get("type") == "custom_tool_call_output"]
    ran = {item["call_id"] for item in results if not _HOST_FAILED.match(str(item["output"]))}
    has_worked = any(isinstance(item["output"], list) for item in results)
    last = {item["call_id"]: str(item["output"]) for item in results if item["call_id"] not in ran}
    return next((text for text in last.values() if not has_worked or _HOST_NEVER_STARTED.search(text)), None)


PROGRAM = Program(
    name="codex",
    module="codex_cli_bin",
    distribution="openai-codex",
    provider="openai",
    prepare=_prepare,
    offered=_offered,
    unreadable=r'"type":"turn\.failed".*stream disconnected',
    harmless=("exec", "wait", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"),
    breakdown=_breakdown,
)
