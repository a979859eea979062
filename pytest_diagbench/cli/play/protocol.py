"""What a command and a play's host say to each other.

A request is a line of JSON. The host sends any number of notices, each a line with a JSON string, and then a
line with the `PlayAnswer`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any


class Exit(IntEnum):
    """A command's exit status."""

    DONE = 0
    FAILED = 1
    """The tool reported an error, or the verdict is a fail."""
    REFUSED = 2
    """The command or the submission is malformed, and can be corrected."""
    OVER = 3
    """No episode is under way."""
    BROKEN = 4
    """The harness failed."""


@dataclass(frozen=True)
class PlayRequest:
    """What a command asks of the host. The action `call` has a tool and its arguments."""

    action: str
    tool: str = ""
    arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class PlayAnswer:
    """What a command prints, and exits with. The host has escaped what could drive a terminal."""

    text: str = ""
    """For standard output."""
    status: int = Exit.DONE
    remark: str = ""
    """For standard error."""
    data: Mapping[str, Any] = field(default_factory=dict)
    """What `status --json` prints."""
