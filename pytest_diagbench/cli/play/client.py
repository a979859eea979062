"""Sending one request to a play's host, and printing its answer."""

import json
import socket
import sys
from contextlib import suppress

from pytest_diagbench.cli.play.plays import Play
from pytest_diagbench.cli.play.protocol import Exit, PlayAnswer, PlayRequest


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
