"""Serve one episode to an MCP client on standard input and output, and grade it."""

import argparse
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pytest_diagbench.agents.mcp.client_agent import ClientAgent, specs_ahead
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cli.options import chosen_case, declare_case, tell
from pytest_diagbench.cli.run.served_run import ServedRun, declare_serving, require_free
from pytest_diagbench.errors import DiagbenchError
from pytest_diagbench.llm.prompts import render
from pytest_diagbench.llm.tools import Observation
from pytest_diagbench.results.publishing import publish
from pytest_diagbench.results.reports.text import printable

# The cause may name the case or quote its files, and the model may get another try.
_FAILED = Observation(
    "The harness failed, which is not your doing, and nothing is graded. "
    "Stop, and tell the user that the cause is in this MCP server's log.",
    is_error=True,
)


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    declare_case(parser)
    parser.add_argument("-o", "--out", metavar="DIR", type=Path, help="store the episode there, as a run")
    declare_serving(parser, "mcp")


def run(options: argparse.Namespace) -> int:
    """Serve the episode, and return 0 if it passed or never began."""
    served = ServedRun.of(options, ("mcp",), "an MCP client runs outside the harness")
    case = chosen_case(options)
    served.require_gradable(case)
    if options.out:  # Nothing is written yet, since the client may never call a tool.
        require_free(options.out)
    if sys.stdin.isatty():
        tell("waiting for an MCP client on standard input; this command belongs in a client's settings")
    visitor = ClientAgent()
    return _outliving_the_client(lambda: _serve(options, case, served, visitor), visitor.leave)


def _outliving_the_client(work: Callable[[], int], on_gone: Callable[[], None]) -> int:
    """Clients kill their servers a moment after they leave, and grading takes longer than that.

    So a fork in a session of its own does the work, and is told when this process has gone.
    """
    gone, alive = os.pipe()
    if worker := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
        return status if status >= 0 else 128 - status
    os.close(alive)
    os.setsid()

    def watch() -> None:
        os.read(gone, 1)
        on_gone()

    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: on_gone())
    status = 1
    try:
        status = work()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)  # The thread that reads standard input can't be stopped.


def _serve(options: argparse.Namespace, case: Case, served: ServedRun, visitor: ClientAgent) -> int:
    from pytest_diagbench.agents.mcp.server import mcp_server, serve_stdio

    instructions = render("pytest_diagbench.agents.mcp", "mcp_client.md")
    server = mcp_server(specs_ahead(case, served.terms), visitor.call, instructions)

    def listen() -> None:
        try:
            serve_stdio(server)
        finally:
            visitor.leave()

    threading.Thread(target=listen, daemon=True).start()
    # Clients start their servers whether or not they will be used.
    if not visitor.arrives():
        _tell("the client left without calling a tool, so there was no episode")
        return 0
    passed = _play(options, case, served, visitor)
    visitor.wait_until_gone()
    return 0 if passed else 1


def _play(options: argparse.Namespace, case: Case, served: ServedRun, visitor: ClientAgent) -> bool:
    words, passed = _FAILED, False
    try:
        folder = served.reserve(options.out, [options.seed], planned=1) if options.out else None
        episode = served.serve(case, options.seed, visitor, _tell)
        _tell(episode.outcome)
        if verdict := episode.detail.verdict:
            words = Observation(f"The episode is over. Tell the user this verdict.\n{episode.outcome}")
            passed = verdict.passed
        if folder:
            folder.add(episode.detail, episode.files)
            folder.finish()
            for line in publish(folder.path, Path.cwd()):
                _tell(line)
    except DiagbenchError as error:
        _tell(str(error))
    finally:
        visitor.conclude(words)
    return passed


def _tell(message: str) -> None:
    with suppress(OSError):  # The client may have taken our standard error with it.
        tell(printable(message))
