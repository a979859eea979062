"""Reads a streamed reply against the clock.

Streaming is what tells a slow model, which is graded, from a hung endpoint, which is an error. The SDKs'
own event iterators swallow keep-alives, so an endpoint that sent nothing else would hold them for ever.
We therefore take the bytes from the SDK and split the events here.
"""

import json
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from pytest_diagbench.llm.failures import OutOfTime, ProviderOutage, Rejection, Silence

Event = dict[str, Any]


@dataclass(frozen=True)
class RequestLimits:
    """Seconds that one request may take in all, and that it may go without making progress."""

    total: float
    silence: float


class Body(Protocol):
    """The body of an SDK's streamed response."""

    def iter_bytes(self) -> Iterator[bytes]:
        """Yield its bytes as they arrive."""


Send = Callable[[], AbstractContextManager[Body]]


def read_events(send: Send, limits: RequestLimits) -> Generator[Event, None, None]:
    """Send a request, whose own timeout must be `limits.silence`, and yield its reply's events."""
    started = heard = time.monotonic()
    last: Event = {}
    try:
        with send() as body:
            for data in _payloads(body.iter_bytes()):
                if data == b"[DONE]":
                    return
                event = json.loads(data) if data else None
                now = time.monotonic()
                is_ping = event is not None and event.get("type") in ("ping", "keepalive")
                if event is None or (is_ping and not _is_under_way(last)):
                    if now - heard >= limits.silence:
                        raise TimeoutError
                    continue
                heard = now
                if event.get("error") or event.get("type") == "error":
                    raise Rejection(event)
                # The event is read first: if it reports a failure, the time was not the agent's.
                if not is_ping:
                    yield (last := event)
                if now - started >= limits.total:
                    raise OutOfTime
    except (Rejection, OutOfTime):
        raise
    except Exception as error:
        failure = _failure(error, time.monotonic() - heard, limits)
        is_late = isinstance(failure, Silence) and time.monotonic() - started >= limits.total
        raise (OutOfTime() if is_late and _opens_thinking(last) else failure) from None


def _is_under_way(last: Event) -> bool:
    """Whether pings after this event stand for work that isn't shown: thinking, or a long call."""
    kind = str(last.get("type"))
    begun = ("message_start", "content_block_start", "content_block_delta", "response.output_item.added")
    return kind in begun or kind.startswith("response.reasoning")


def _opens_thinking(last: Event) -> bool:
    part = last.get("content_block") or last.get("item") or {}
    is_start = last.get("type") in ("content_block_start", "response.output_item.added")
    return is_start and part.get("type") in ("thinking", "reasoning")


def _failure(error: Exception, quiet_for: float, limits: RequestLimits) -> Exception:
    # Both SDKs' APIStatusError have this shape, and no class in common.
    response = getattr(error, "response", None)
    if response is not None and response.status_code >= 300:
        return Rejection(getattr(error, "body", None), response.status_code, response.headers)
    # Google's credentials are exchanged for a token as the request is sent.
    if type(error).__name__ == "RefreshError" and not getattr(error, "retryable", False):
        return Rejection(str(error), 401)
    if quiet_for >= limits.silence:
        return Silence(f"no answer for {limits.silence:.3g} s")
    cause = error.__cause__ or error
    return ProviderOutage(f"{type(cause).__name__}: {cause}")


def _payloads(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The data of each server-sent event, and an empty one after each chunk so that the clock is read."""
    rest = b""
    data: list[bytes] = []
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                data.append(line.removeprefix(b"data:").strip())
            elif not line.strip():
                yield b"\n".join(data)
                data = []
        yield b""
