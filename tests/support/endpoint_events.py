"""Writes replies and errors as each API does."""

import json
import uuid
from collections.abc import Iterator
from typing import Any

from tests.support.endpoint_requests import SIGNATURE
from tests.support.endpoint_script import Api, HttpError, Say

Event = dict[str, Any]


def sse(*events: Event) -> bytes:
    return "".join(
        (f"event: {event['type']}\n" if "type" in event else "")
        + f"data: {json.dumps(event, ensure_ascii=False)}\n\n"
        for event in events
    ).encode()


def reply_events(api: Api, say: Say) -> list[Event]:
    return list({"responses": _responses, "chat": _chat, "messages": _messages}[api](say))


def whole_reply(api: Api, say: Say) -> Event:
    """The body for a request that doesn't stream. It has no thinking."""
    events, head = reply_events(api, say), {"model": "scripted", "created": 1, "created_at": 1}
    if api == "responses":
        return head | events[-1]["response"]
    if api == "messages":
        calls = [
            {"type": "tool_use", "id": _new_id("toolu"), "name": call.name, "input": json.loads(call.raw)}
            for call in say.calls
        ]
        message, end = events[0]["message"], events[-2]
        content = [{"type": "text", "text": say.text}] * bool(say.text) + calls
        return (
            message
            | end["delta"]
            | {"content": content, "usage": message["usage"] | {"output_tokens": say.tokens.output}}
        )
    calls = [
        {"id": _new_id("call"), "type": "function", "function": {"name": call.name, "arguments": call.raw}}
        for call in say.calls
    ]
    message = {"role": "assistant", "content": say.text or None} | ({"tool_calls": calls} if calls else {})
    choice = {"index": 0, "message": message, "finish_reason": events[-2]["choices"][0]["finish_reason"]}
    return head | events[-1] | {"object": "chat.completion", "choices": [choice]}


def error_body(api: Api, error: HttpError) -> Event:
    kinds = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}
    kind = "api_error" if error.status >= 500 else kinds.get(error.status, "invalid_request_error")
    if api != "messages":
        return {"error": {"type": kind, "message": error.message, "code": error.code, "param": None}}
    details = {"details": {"error_code": error.code}} if error.code else {}
    return {"type": "error", "error": {"type": kind, "message": error.message, **details}}


def error_event(api: Api) -> Event:
    if api == "responses":
        error = {"code": "server_error", "message": "Overloaded"}
        return {"type": "response.failed", "response": {"status": "failed", "error": error}}
    return error_body(api, HttpError(529, "Overloaded"))


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex}"


def _halves(text: str) -> tuple[str, str]:
    return text[: len(text) // 2], text[len(text) // 2 :]


def _responses(say: Say) -> Iterator[Event]:
    reasons = {
        "complete": None,
        "refusal": None,
        "truncated": "max_output_tokens",
        "filtered": "content_filter",
    }
    reason = reasons[say.stop]
    status = "incomplete" if reason else "completed"
    response = {"id": _new_id("resp"), "object": "response"}
    yield {"type": "response.created", "response": {**response, "status": "in_progress", "output": []}}
    items: list[Event] = []
    if say.thinking:
        secret = SIGNATURE + say.thinking
        items.append({"type": "reasoning", "id": _new_id("rs"), "summary": [], "encrypted_content": secret})
    if say.text or say.stop == "refusal":
        part: Event = {"type": "output_text", "text": say.text, "annotations": []}
        if say.stop == "refusal":
            part = {"type": "refusal", "refusal": say.text or "No."}
        message = {"type": "message", "id": _new_id("msg"), "role": "assistant", "status": status}
        items.append({**message, "content": [part]})
    for call in say.calls:
        item = {"type": "function_call", "id": _new_id("fc"), "call_id": _new_id("call"), "status": status}
        item |= {"type": "custom_tool_call", "input": call.raw} if call.custom else {"arguments": call.raw}
        items.append({**item, "name": call.name} | ({"namespace": call.namespace} if call.namespace else {}))
    for index, item in enumerate(items):
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    usage = {
        "input_tokens": say.tokens.input,
        "input_tokens_details": {
            "cached_tokens": say.tokens.cached,
            "cache_write_tokens": say.tokens.written,
        },
        "output_tokens": say.tokens.output,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": say.tokens.input + say.tokens.output,
    }
    end = {
        "status": status,
        "output": items,
        "usage": usage,
        "incomplete_details": reason and {"reason": reason},
    }
    yield {"type": f"response.{status}", "response": response | end}


def _chat(say: Say) -> Iterator[Event]:
    head = {"id": _new_id("chatcmpl"), "object": "chat.completion.chunk", "model": "scripted"}

    def chunk(finish_reason: str | None = None, **delta: Any) -> Event:
        return {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

    yield chunk(role="assistant")
    if say.thinking:
        yield from (chunk(reasoning_content=half) for half in _halves(say.thinking))
    if say.stop == "refusal":
        yield chunk(refusal=say.text or "No.")
    elif say.text:
        yield from (chunk(content=half) for half in _halves(say.text))
    for index, call in enumerate(say.calls):
        start = {"index": index, "id": _new_id("call"), "type": "function"}
        yield chunk(tool_calls=[{**start, "function": {"name": call.name, "arguments": ""}}])
        for half in _halves(call.raw):
            yield chunk(tool_calls=[{"index": index, "function": {"arguments": half}}])
    complete = "tool_calls" if say.calls else "stop"
    reasons = {"complete": complete, "refusal": "stop", "truncated": "length", "filtered": "content_filter"}
    yield chunk(reasons[say.stop])
    usage = {
        "prompt_tokens": say.tokens.input,
        "prompt_tokens_details": {
            "cached_tokens": say.tokens.cached,
            "cache_write_tokens": say.tokens.written,
        },
        "completion_tokens": say.tokens.output,
        "total_tokens": say.tokens.input + say.tokens.output,
    }
    yield {**head, "choices": [], "usage": usage}


def _messages(say: Say) -> Iterator[Event]:
    usage = {
        "input_tokens": say.tokens.input - say.tokens.cached - say.tokens.written,
        "cache_read_input_tokens": say.tokens.cached,
        "cache_creation_input_tokens": say.tokens.written,
        "output_tokens": 1,
    }
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message | {"model": "scripted"}}
    blocks: list[tuple[Event, list[Event]]] = []
    if say.thinking:
        deltas = [{"type": "thinking_delta", "thinking": half} for half in _halves(say.thinking)]
        deltas.append({"type": "signature_delta", "signature": SIGNATURE + say.thinking})
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if say.text:
        deltas = [{"type": "text_delta", "text": half} for half in _halves(say.text)]
        blocks.append(({"type": "text", "text": ""}, deltas))
    for call in say.calls:
        deltas = [{"type": "input_json_delta", "partial_json": half} for half in _halves(call.raw)]
        blocks.append(({"type": "tool_use", "id": _new_id("toolu"), "name": call.name, "input": {}}, deltas))
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    reason = {
        "complete": "tool_use" if say.calls else "end_turn",
        "truncated": "max_tokens",
        "refusal": "refusal",
        "filtered": "refusal",
        "paused": "pause_turn",
        "context_full": "model_context_window_exceeded",
    }[say.stop]
    totals = {"input_tokens": None, "output_tokens": say.tokens.output}
    yield {"type": "message_delta", "delta": {"stop_reason": reason, "stop_sequence": None}, "usage": totals}
    yield {"type": "message_stop"}
