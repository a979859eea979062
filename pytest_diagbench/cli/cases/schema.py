"""Print the JSON Schema of one of a case's files, for an editor."""

import argparse

from pytest_diagbench.cases.json_schema import SHAPES, schema_text


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument(
        "file", nargs="?", choices=list(SHAPES), default="case.yaml", help="default: case.yaml"
    )


def run(options: argparse.Namespace) -> int:
    """Print the schema."""
    print(schema_text(options.file), end="")
    return 0
