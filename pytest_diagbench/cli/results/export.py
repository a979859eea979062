"""Write runs' transcripts with their rewards as JSON Lines, in the chat format that trainers read."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from pytest_diagbench.cache.places import note_place
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.export.examples import Export


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="the runs' folders")
    parser.add_argument(
        "-o", "--out", type=Path, metavar="FILE", help="a new file (default: standard output)"
    )
    parser.add_argument(
        "--unscored", action="store_true", help="include errors and skips, flagged as broken, with no reward"
    )


def run(options: argparse.Namespace) -> int:
    """Write the examples, and say how many there were."""
    export = Export(options.folders, unscored=options.unscored)
    if options.out:
        _write(options.out, export.lines())
        note_place(options.out)
    else:
        sys.stdout.writelines(export.lines())
    left_out = f"; left out {export.left_out} with no score (see --unscored)" if export.left_out else ""
    print(f"diagbench: exported {export.count} episode{'s' * (export.count != 1)}{left_out}", file=sys.stderr)
    return 0


def _write(path: Path, lines: Iterable[str]) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            try:
                file.writelines(lines)
                file.flush()
            except BaseException:
                path.unlink()  # A part would pass for the whole.
                raise
    except OSError as error:
        raise UsageError(f"can't write to {path}: {error.strerror}; give -o another file") from None
