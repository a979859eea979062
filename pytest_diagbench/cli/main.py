"""The `diagbench` command. A subcommand is a module with `declare`, `run` and a docstring as its help."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from traceback import format_exception

from pytest_diagbench.cli.cases import (
    check,
    definitions,
    filtering,
    importing,
    listing,
    new,
    reproduce,
    revise,
    schema,
    stats,
    synth,
)
from pytest_diagbench.cli.results import compare, export, merge, regrade, report
from pytest_diagbench.cli.run import cache, capture, doctor, mcp, shell
from pytest_diagbench.errors import DiagbenchError, UsageError
from pytest_diagbench.llm.models import environment, secrets
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.redaction import redacted

COMMANDS = {
    "check": check,
    "list": listing,
    "stats": stats,
    "new": new,
    "import": importing,
    "schema": schema,
    "definitions": definitions,
    "synth": synth,
    "reproduce": reproduce,
    "filter": filtering,
    "revise": revise,
    "shell": shell,
    "mcp": mcp,
    "doctor": doctor,
    "capture": capture,
    "report": report,
    "compare": compare,
    "regrade": regrade,
    "merge": merge,
    "export": export,
    "cache": cache,
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return the exit status: 2 for a usage error, 1 for any other failure."""
    parser = argparse.ArgumentParser(
        prog="diagbench", description="To run an agent, use `pytest --agent=NAME`."
    )
    parser.add_argument("--version", action="version", version=version("pytest-diagbench"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        module.declare(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A case may hold what the terminal can't show.
    try:
        status: int = COMMANDS[options.command].run(options)
        sys.stdout.flush()
    except DiagbenchError as error:
        print(printable(_redacted(f"diagbench: {error}")), file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:
        os._exit(1)  # As after `| head`. Python's own exit would try to flush again.
    except KeyboardInterrupt:
        os._exit(130)  # Without waiting for trials under way: their servers end with this process.
    except Exception:
        sys.excepthook = lambda *raised: sys.stderr.write(_redacted("".join(format_exception(*raised))))
        raise
    return status


def _redacted(text: str) -> str:
    try:
        return redacted(text, secrets(environment(Path.cwd())))
    except UsageError:  # `.env` can't be read, which may be the very error.
        return redacted(text, ())
