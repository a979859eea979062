"""The `diagbench` command. A subcommand is a module with `declare`, `run` and a docstring as its help."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from traceback import format_exception
from types import ModuleType

from pytest_diagbench.errors import DiagbenchError, UsageError

COMMANDS = {
    "check": "cases.check",
    "measure": "cases.measure",
    "list": "cases.listing",
    "stats": "cases.stats",
    "new": "cases.new",
    "shift": "cases.shift",
    "import": "cases.importing",
    "schema": "cases.schema",
    "definitions": "cases.definitions",
    "synth": "cases.synth",
    "reproduce": "cases.reproduce",
    "filter": "cases.filtering",
    "revise": "cases.revise",
    "shell": "run.shell",
    "play": "play.command",
    "mcp": "run.mcp",
    "doctor": "run.doctor",
    "capture": "run.capture",
    "report": "results.report",
    "compare": "results.compare",
    "regrade": "results.regrade",
    "record": "results.record",
    "merge": "results.merge",
    "export": "results.export",
    "cache": "run.cache",
}
"""Each subcommand's module. Only the one that runs is imported, since `play` is started for every call."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return the exit status: 2 for a usage error, 1 for any other failure."""
    arguments = sys.argv[1:] if arguments is None else arguments
    options = _parser(arguments[0] if arguments else "").parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A case may hold what the terminal can't show.
    try:
        status: int = _module(options.command).run(options)
        sys.stdout.flush()
    except DiagbenchError as error:
        from pytest_diagbench.results.reports.text import printable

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
    from pytest_diagbench.llm.models import environment, secrets
    from pytest_diagbench.results.store.redaction import redacted

    try:
        return redacted(text, secrets(environment(Path.cwd())))
    except UsageError:  # `.env` can't be read, which may be the very error.
        return redacted(text, ())


def _parser(first_word: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="diagbench", description="To run an agent, use `pytest --agent=NAME`."
    )
    if first_word not in COMMANDS:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("pytest-diagbench"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        module = _module(name)
        module.declare(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    return parser


def _module(command: str) -> ModuleType:
    return import_module(f"{__package__}.{COMMANDS[command]}")
