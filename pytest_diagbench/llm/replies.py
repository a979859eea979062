"""What a model answered, in terms that are the same for every provider."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Usage:
    """Token counts. `input_tokens` includes those read from the cache and those written to it."""

    input_tokens: int = 0
    cached_input_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.cached_input_tokens + other.cached_input_tokens,
            self.cache_write_tokens + other.cache_write_tokens,
            self.output_tokens + other.output_tokens,
        )


@dataclass(frozen=True)
class ToolCall:
    """A call as the model wrote it: the tool may not exist, and `arguments` may not be valid JSON."""

    id: str
    name: str
    arguments: str


class Stop(StrEnum):
    """Why a reply ended."""

    COMPLETE = "complete"
    TRUNCATED = "truncated"
    MALFORMED = "malformed"
    PAUSED = "paused"
    REFUSED = "refused"
    CONTEXT_FULL = "context window full"
    OUT_OF_TIME = "out of time"


@dataclass(frozen=True)
class Reply:
    """One turn of a model. Only a complete reply has tool calls, since any other's may be half written."""

    text: str
    tool_calls: tuple[ToolCall, ...]
    stop: Stop
    usage: Usage
