"""What each provider's API must offer, and the rules that keep any history fit to send back."""

import json
import re
import uuid
from collections.abc import Sequence
from typing import Any, Protocol

from pytest_diagbench.llm.failures import ProviderOutage
from pytest_diagbench.llm.providers.streaming import RequestLimits
from pytest_diagbench.llm.replies import Reply, Stop, ToolCall, Usage
from pytest_diagbench.llm.tools import Observation

# Stands in for an empty turn: providers reject those, and some chat templates need turns to alternate.
NO_TEXT = "(no text)"


class Conversation(Protocol):
    """A history in one API's own form, with the reasoning that the API wants sent back."""

    def say(self, text: str) -> None:
        """Add a user turn."""

    def answer(self, results: Sequence[tuple[ToolCall, Observation]]) -> None:
        """Add the results of all of the last reply's calls."""

    def request(self, limits: RequestLimits) -> Reply:
        """Ask the model once, and add its reply. A failure leaves the history as it was."""

    def close(self) -> None:
        """Close the connection to the provider."""


def checked_stop(stop: Stop, usage: Usage, *, wrote: bool) -> Stop:
    """Return why a reply ended. With no content and no tokens no model wrote it: raise `ProviderOutage`."""
    if wrote or usage.output_tokens:
        return stop
    if stop is Stop.COMPLETE:
        raise ProviderOutage("the reply has no content and no tokens")
    # A length limit that is met before the first token is the window's.
    return Stop.CONTEXT_FULL if stop is Stop.TRUNCATED else stop


def output_tokens(reported: int, input_tokens: int, total: int) -> int:
    """Return the tokens that a model wrote. Gemini and others count thinking only in the total."""
    return max(reported, total - input_tokens) if input_tokens else reported


def sendable_text(text: str) -> str:
    """Return `text`, neither blank nor with the lone surrogates that undecodable output leaves behind."""
    return text.encode(errors="replace").decode() if text.strip() else NO_TEXT


def tool_call(call_id: object, name: object, arguments: object, earlier: Sequence[ToolCall]) -> ToolCall:
    """Build a call from its parts. Compatible servers may omit or repeat ids, and send arguments ready
    parsed.
    """
    if not call_id or any(call.id == call_id for call in earlier):
        call_id = f"call_{uuid.uuid4().hex[:24]}"
    return ToolCall(str(call_id), str(name or ""), json_text(arguments) or "{}")


def json_text(arguments: object) -> str:
    """Return a call's arguments as JSON text, whether or not the server had parsed them."""
    if arguments is None:
        return ""
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def sendable_name(call: ToolCall) -> str:
    """Return the call's name as a history may hold it, whatever the model made up."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", call.name)[:64] or "unnamed"


def sendable_input(call: ToolCall) -> dict[str, Any]:
    """Return the call's arguments as an object. Servers reject a history whose arguments they can't parse."""
    try:
        parsed = json.loads(call.arguments)
        json.dumps(parsed, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        parsed = None
    return parsed if isinstance(parsed, dict) else {"malformed_arguments": sendable_text(call.arguments)}


def sendable_arguments(call: ToolCall) -> str:
    """Return `sendable_input` as JSON text."""
    return json.dumps(sendable_input(call), ensure_ascii=False)
