"""Print the JSON Schema of one of a case's files, for an editor."""

import argparse

from pytest_diagbench.cases.json_schema import SHAPES, schema_text
from pytest_diagbench.cases.schema import FORMAT, OUTAGE_FORMAT


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument(
        "file", nargs="?", choices=list(SHAPES), default="case.yaml", help="default: case.yaml"
    )
    parser.add_argument(
        "--format",
        type=int,
        choices=(FORMAT, OUTAGE_FORMAT),
        default=FORMAT,
        help="of case.yaml: 2 is an outage's",
    )
    parser.add_argument("--tuning", action="store_true", help="case.yaml with `task: tune`")


def run(options: argparse.Namespace) -> int:
    """Print the schema."""
    print(schema_text(options.file, options.format, tuning=options.tuning), end="")
    return 0
