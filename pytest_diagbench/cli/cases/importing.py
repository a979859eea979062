"""Turn DiagDBench samples into unproven cases."""

import argparse
import os
import shlex
import textwrap
from collections import Counter
from pathlib import Path
from typing import get_args

from pytest_diagbench.authoring.importing.bases import Bases
from pytest_diagbench.authoring.importing.batch import Importer, Status, list_samples
from pytest_diagbench.authoring.importing.output_dir import open_import_dir
from pytest_diagbench.authoring.proof.trials import Trials
from pytest_diagbench.cases.discovery import BASES
from pytest_diagbench.cli.options import declare_backend, lazy_bench, tell
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.text import printable


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    add = parser.add_argument
    add(
        "sources",
        nargs="+",
        type=Path,
        metavar="SRC",
        help="a sample, a folder of them, or a zip or tar archive",
    )
    add(
        "-o",
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="where the cases go; nothing in it is overwritten",
    )
    add(
        "--base",
        action="append",
        default=[],
        metavar="DUMP",
        help="a base database, a folder of them, or NAME=DUMP; may be repeated",
    )
    add("-j", "--jobs", type=int, default=os.cpu_count() or 1, help="samples at a time")
    add("--retry", action="store_true", help="run the samples again that an earlier import refused")
    declare_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Import the samples, and return 1 if any was refused or failed."""
    if options.jobs < 1:
        raise UsageError("--jobs must be 1 or more")
    listed = list_samples(options.sources, tell)
    bases = Bases(options.base, options.out / BASES, tell)
    bench = lazy_bench(options, trusted=False)
    if not bench.backend.isolated:
        raise UsageError(
            f"a sample's SQL and shell run only in a sandbox, which the {bench.backend.name} backend lacks; "
            "use --backend=local or --backend=docker"
        )
    counts = Counter[Status]()
    with open_import_dir(options.out) as out:
        importer = Importer(bench, lambda case: Trials(bench, case).all(), bases, out, options.retry)
        for done, outcome in enumerate(importer.run(listed, options.jobs), 1):
            counts[outcome.status] += 1
            heading = f"[{done}/{len(listed)}] {outcome.status:<8}  {outcome.origin}"
            print(printable(f"{heading}\n{textwrap.indent(outcome.detail, '      ')}"), flush=True)
    print(", ".join(f"{counts[status]} {status}" for status in get_args(Status) if counts[status]))
    if counts["imported"] or counts["skipped"]:
        folder = printable(shlex.quote(str(options.out)))
        print(
            "These cases are unproven: they have no reference fix, and no cause codes.\n"
            f"Run them: pytest {folder} --agent=react --model=MODEL\n"
            "That grades recovery and damage. Add --diag-judge=MODEL to score the diagnosis too."
        )
    return 1 if counts["refused"] or counts["failed"] else 0
