"""Reads each API's requests, and rejects the histories that real servers reject."""

import json
import re
from collections.abc import Mapping
from typing import Any

from tests.support.endpoint_script import Api, Request, Result

SIGNATURE = "signed:"


class Invalid(Exception):
    """A request that deserves a 400."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Invalid(problem)


class History:
    def __init__(self) -> None:
        self.system = ""
        self.user: list[str] = []
        self.results: list[Result] = []
        self.open_calls: dict[str, tuple[str, Any]] = {}

    def call(self, call_id: str, name: str, arguments: Any) -> None:
        require(call_id and call_id not in self.open_calls, "a tool call needs an id of its own")
        require(re.fullmatch(r"[\w-]{1,64}", name, re.ASCII), f"bad tool name {name!r}")
        require(isinstance(arguments, dict), "a tool call's arguments must be an object")
        self.open_calls[call_id] = name, arguments

    def result(self, call_id: str, text: str, is_error: bool = False) -> None:
        require(call_id in self.open_calls, f"result {call_id} answers no call")
        self.results.append(Result(*self.open_calls.pop(call_id), text, is_error))

    def settle(self) -> None:
        require(not self.open_calls, f"calls with no result: {list(self.open_calls)}")

    def say(self, text: str) -> None:
        self.settle()
        self.user.append(text)


def read_request(api: Api, headers: Mapping[str, str], body: Mapping[str, Any]) -> Request:
    require(headers.get("authorization") or headers.get("x-api-key"), "no key")
    # Codex asks for a summary with an empty list, which only some compatible servers reject.
    require(body.get("tools") != [] or headers.get("originator") == "codex_exec", "tools must not be empty")
    history = History()
    {"responses": _responses, "chat": _chat, "messages": _messages}[api](body, history)
    history.settle()
    require(history.user, "no user message")
    more = [tool for item in _blocks(body.get("input", ())) for tool in item.get("tools", ())]
    tools = [name for tool in [*body.get("tools", ()), *more] for name in _names(tool)]
    seen = history.system, history.user, tools, history.results
    return Request(api, body["model"], *seen, headers, body, _schema(api, body))


def _names(tool: Mapping[str, Any]) -> list[str]:
    if tool.get("type") == "namespace":
        return [f"{tool['name']}.{name}" for member in tool["tools"] for name in _names(member)]
    # Only the provider's own tools go by their type.
    is_ours = tool.get("type", "function") in ("function", "custom")
    return [tool.get("function", tool)["name"] if is_ours else tool["type"]]


def _text(content: str | list[Mapping[str, Any]]) -> str:
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content)


def _blocks(content: str | list[Any]) -> list[Any]:
    return [{"type": "text", "text": content}] if isinstance(content, str) and content else list(content)


def _schema(api: Api, body: Mapping[str, Any]) -> Mapping[str, Any] | None:
    holder = {"responses": body.get("text"), "messages": body.get("output_config")}.get(api) or {}
    form = body.get("response_format") if api == "chat" else holder.get("format")
    if form is None or (api == "chat" and form == {"type": "json_object"}):
        return None
    require(form["type"] == "json_schema", "unknown output format")
    form = form["json_schema"] if api == "chat" else form
    if api == "messages":
        require(set(form) == {"type", "schema"}, "extra inputs are not permitted")
    else:
        require(form["strict"] and re.fullmatch(r"[\w-]{1,64}", form["name"]), "a strict format needs a name")
    _require_strict(form["schema"])
    return form["schema"]


def _require_strict(node: Mapping[str, Any]) -> None:
    known = {"type", "description", "enum", "items", "properties", "required", "additionalProperties"}
    require("type" in node and set(node) <= known, f"unsupported schema: {sorted(node)}")
    if node["type"] == "object":
        require(node["additionalProperties"] is False, "additionalProperties must be false")
        require(set(node["required"]) == set(node["properties"]), "every property must be required")
    for child in [*node.get("properties", {}).values(), *filter(None, [node.get("items")])]:
        _require_strict(child)


def _responses(body: Mapping[str, Any], history: History) -> None:
    history.system = body.get("instructions", "")
    items = [{"role": "user", "content": body["input"]}] if isinstance(body["input"], str) else body["input"]
    for item, following in zip(items, [*items[1:], {}], strict=True):
        match item.get("type", "message"):
            case "reasoning":
                require(item.get("encrypted_content"), "reasoning is not stored when store is false")
                require(following.get("type") in ("message", "function_call"), "nothing follows reasoning")
            case "function_call":
                history.call(item["call_id"], item["name"], json.loads(item["arguments"]))
            case "custom_tool_call":
                history.call(item["call_id"], item["name"], {"input": item["input"]})
            case "custom_tool_call_output" if "name" in item:
                pass  # Codex sends a script's `notify` beside its result.
            case "function_call_output" | "custom_tool_call_output":
                history.result(item["call_id"], _text(item["output"]))
            case "message" if item["role"] == "user":
                history.say(_text(item["content"]))


def _chat(body: Mapping[str, Any], history: History) -> None:
    previous = None
    for message in body["messages"]:
        role = message["role"]
        require(role == "tool" or role != previous, "roles must alternate")
        previous = role
        if role == "system":
            history.system = message["content"]
        elif role == "user":
            history.say(message["content"])
        elif role == "tool":
            history.result(message["tool_call_id"], message["content"])
        else:
            history.settle()
            require(message.get("content") or message.get("tool_calls"), "an empty assistant message")
            require(message.get("tool_calls") != [], "tool_calls must not be empty")
            for call in message.get("tool_calls", ()):
                history.call(call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))


def _messages(body: Mapping[str, Any], history: History) -> None:
    require(body["max_tokens"] > 0, "max_tokens must be positive")
    require(body["messages"][-1]["role"] in ("user", "system"), "this model does not support prefill")
    blocks = [block for message in body["messages"] for block in _blocks(message["content"])]
    require(sum("cache_control" in block for block in blocks) <= 4, "at most 4 blocks with cache_control")
    history.system = _text(body.get("system", ""))
    for message in body["messages"]:
        require(message["content"], "an empty message")
        for block in _blocks(message["content"]):
            match block["type"]:
                case "text":
                    require(block["text"].strip(), "text blocks must not be blank")
                    if message["role"] == "user":
                        history.say(block["text"])
                case "thinking":
                    require(block["signature"] == SIGNATURE + block["thinking"], "thinking was altered")
                case "tool_use":
                    require(set(block) == {"type", "id", "name", "input"}, "extra inputs are not permitted")
                    history.call(block["id"], block["name"], block["input"])
                case "tool_result":
                    require(block["content"] or not block.get("is_error"), "an error result needs content")
                    history.result(
                        block["tool_use_id"], _text(block["content"]), block.get("is_error", False)
                    )
        if message["role"] == "user":
            history.settle()
