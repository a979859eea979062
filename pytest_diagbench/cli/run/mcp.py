"""Serve one episode to an MCP client on standard input and output, and grade it."""

import argparse
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import get_args

from pytest_diagbench.agents.mcp.client_agent import ClientAgent, specs_ahead
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.schema import Task
from pytest_diagbench.cli.options import chosen_case, declare_backend, declare_case, lazy_bench, tell
from pytest_diagbench.cli.run.served_run import ServedRun
from pytest_diagbench.episode.agent_thread import SelfTimed
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.judging import require_judge
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.episode.telemetry.capture import TIERS
from pytest_diagbench.errors import DiagbenchError, UsageError
from pytest_diagbench.grading.verdict import MIN_SCORE
from pytest_diagbench.llm.prompts import render
from pytest_diagbench.llm.tools import Observation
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
    add = parser.add_argument
    add("-o", "--out", metavar="DIR", type=Path, help="store the episode there, as a run")
    add("--name", default="mcp", help="what the stored run calls the agent (default: mcp)")
    add("--task", "--diag-task", choices=get_args(Task), help="default: the case's own")
    add("--tier", "--diag-tier", choices=TIERS, default="full", help="default: full")
    add(
        "--max-steps",
        "--diag-max-steps",
        metavar="N",
        type=int,
        default=Limits.steps,
        help="tool calls (default: %(default)s)",
    )
    add(
        "--timeout",
        "--diag-timeout",
        metavar="SECONDS",
        type=float,
        default=Limits.seconds,
        help="from the first call (default: %(default)g)",
    )
    add(
        "--min-score",
        "--diag-min-score",
        metavar="SCORE",
        type=float,
        default=MIN_SCORE,
        help="from 0 to 1 (default: %(default)s)",
    )
    declare_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Serve the episode, and return 0 if it passed or never began."""
    terms = _terms(options)
    case = chosen_case(options)
    require_judge(case, terms.judge, "This command has none: run the case with pytest and --diag-judge=MODEL")
    stored = options.out and ServedRun(options.out, options.name, options.backend, case, options.seed, terms)
    if sys.stdin.isatty():
        tell("waiting for an MCP client on standard input; this command belongs in a client's settings")
    visitor = ClientAgent()
    return _outliving_the_client(lambda: _serve(options, case, terms, visitor, stored), visitor.leave)


def _terms(options: argparse.Namespace) -> Terms:
    if options.max_steps < 1:
        raise UsageError(f"--max-steps must be 1 or more, not {options.max_steps}")
    if not 0 < options.timeout <= 1e7:
        raise UsageError(f"--timeout must be above 0 and at most 10,000,000, not {options.timeout:g}")
    if not 0 <= options.min_score <= 1:
        raise UsageError(f"--min-score must be a number from 0 to 1, not {options.min_score:g}")
    return Terms(options.tier, options.task, Limits(options.max_steps, options.timeout), options.min_score)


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


def _serve(
    options: argparse.Namespace, case: Case, terms: Terms, visitor: ClientAgent, stored: ServedRun | None
) -> int:
    from pytest_diagbench.agents.mcp.server import mcp_server, serve_stdio

    instructions = render("pytest_diagbench.agents.mcp", "mcp_client.md")
    server = mcp_server(specs_ahead(case, terms), visitor.call, instructions)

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
    passed = _play(options, case, terms, visitor, stored)
    visitor.wait_until_gone()
    return 0 if passed else 1


def _play(
    options: argparse.Namespace, case: Case, terms: Terms, visitor: ClientAgent, stored: ServedRun | None
) -> bool:
    started = time.monotonic()
    is_live = (terms.task or case.spec.task) == "repair"
    # No agent reaches the server of a capture.
    bench = lazy_bench(options, trusted=not is_live)
    episode: Episode | None = None
    failure = ""
    try:
        if stored:
            stored.reserve()
        with Episode(bench, case, terms, seed=options.seed) as planned:
            episode = planned.open()
            episode.run(SelfTimed(visitor.agent))
    except Exception as error:
        failure = str(error) if isinstance(error, DiagbenchError) else repr(error)
        _tell(failure)
    words, passed = _FAILED, False
    if episode and (verdict := episode.verdict):
        ending = [("agent", episode.transcript.ending)] if episode.transcript.ending else []
        passed = verdict.passed
        report = f"{'PASSED' if passed else 'FAILED'} with {verdict.score:.2f}: {verdict.explain(*ending)}"
        words = Observation(f"The episode is over. Tell the user this verdict.\n{report}")
        _tell(report)
    try:
        backend = bench.backend.name if is_live and bench.has_chosen else None
        for line in stored.write(episode, failure, backend, time.monotonic() - started) if stored else ():
            _tell(line)
    finally:
        visitor.conclude(words)
    return passed


def _tell(message: str) -> None:
    with suppress(OSError):  # The client may have taken our standard error with it.
        tell(printable(message))
