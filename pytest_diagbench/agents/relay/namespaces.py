"""Codex's namespaces of tools, as plain functions for a server that knows no others.

llama.cpp skips a namespace, LM Studio refuses it, and Ollama answers with a dotted name that Codex rejects.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pytest_diagbench.llm.providers.streaming import Event

_MCP = "mcp__"


class FlatTools:
    """A Responses request with its MCP tools flattened, and the way back for the reply's calls."""

    def __init__(self, request: Mapping[str, Any]) -> None:
        self._origins: dict[str, dict[str, str]] = {}
        self.request = self._flattened(request)
        if isinstance(items := request.get("input"), list):
            self.request["input"] = [self._flattened(item) for item in items]

    def restore(self, event: Event) -> None:
        """Give the calls in an event of the reply the name and namespace that Codex knows them by."""
        for item in [event.get("item") or {}, *((event.get("response") or {}).get("output") or ())]:
            if item.get("type") == "function_call" and not item.get("namespace"):
                item.update(self._origins.get(item.get("name", ""), {}))

    def _flattened(self, holder: Mapping[str, Any]) -> dict[str, Any]:
        flat = dict(holder)
        if flat.get("tools"):
            flat["tools"] = list(self._functions(flat["tools"]))
        if flat.get("type") == "function_call" and str(flat.get("namespace")).startswith(_MCP):
            flat["name"] = f"{flat.pop('namespace')}__{flat['name']}"
        return flat

    def _functions(self, tools: Sequence[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
        for tool in tools:
            if tool.get("type") != "namespace" or not tool["name"].startswith(_MCP):
                yield tool
                continue
            for member in tool["tools"]:
                for joint in ("__", "."):
                    origin = {"namespace": tool["name"], "name": member["name"]}
                    self._origins[joint.join(origin.values())] = origin
                yield {**member, "name": f"{tool['name']}__{member['name']}"}
