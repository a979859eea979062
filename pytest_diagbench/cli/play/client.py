"""Sending one request to a play's host, and printing its answer.

A request is a line of JSON. The host sends any number of notices, each a line with a JSON string, and then a
line with the `PlayAnswer`.
"""

import json
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from pytest_diagbench.cli.play.plays import Play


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
    script_is_sql: bool = False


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


def ask(play: Play, request: PlayRequest) -> PlayAnswer:
    """Return the host's answer, or what is left of a play whose host has gone."""
    if not play.ending.exists() and (connection := play.connect()):
        with connection, suppress(ConnectionError):
            if answer := _exchange(connection, request):
                return answer
    if not play.ending.exists():
        from pytest_diagbench.cli.play.sealed import salvage

        salvage(play)
    return after_the_end(play, request)


def after_the_end(play: Play, request: PlayRequest) -> PlayAnswer:
    """Return the answer of a play that is over."""
    ending = PlayAnswer(**json.loads(play.ending.read_bytes()))
    if request.action in ("status", "stop"):
        return ending
    return PlayAnswer(status=Exit.OVER, remark=f"not run. {ending.text}")


def show(answer: PlayAnswer) -> int:
    """Print an answer, and return its exit status."""
    if answer.text:
        print(answer.text, flush=True)
    remark(answer.remark)
    return int(answer.status)


def remark(message: str) -> None:
    """Print a message on standard error, unless it is empty."""
    if message:
        print(f"diagbench: {message}", file=sys.stderr, flush=True)


def _exchange(connection: socket.socket, request: PlayRequest) -> PlayAnswer | None:
    connection.sendall(json.dumps(vars(request)).encode() + b"\n")
    with connection.makefile("rb") as lines:
        for line in lines:
            if not line.endswith(b"\n"):
                break
            if not isinstance(message := json.loads(line), str):
                return PlayAnswer(**message)
            remark(message)
    return None
