"""Have a model revise cases from reviewers' notes, into a new folder."""

import argparse
from contextlib import suppress
from pathlib import Path

from pytest_diagbench.authoring.synthesis.revise import read_notes, revise
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cli.cases.batch_options import (
    declare_batch,
    distinct_cases,
    exit_status,
    open_batch,
    report,
)
from pytest_diagbench.errors import CaseError


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    add = parser.add_argument
    add("paths", nargs="+", metavar="CASES", help="folders or case names, which are only read")
    add("--notes", type=Path, required=True, metavar="DIR", help="holds CASE.md for each reviewed case")
    add("-o", "--out", type=Path, required=True, metavar="DIR", help="where all the cases go")
    declare_batch(parser)


def run(options: argparse.Namespace) -> int:
    """Revise the cases, and return 1 if any was unsuccessful."""
    folders = distinct_cases(options.paths, options.out)
    notes = read_notes(options.notes, [folder.name for folder in folders])
    batch = open_batch(options, options.out)
    cases = []
    for folder in folders:
        with suppress(CaseError):  # It is copied as it is.
            cases.append(load_case(folder))
    with batch.out.locked():
        batch.out.add_dependencies(cases)
        batch.recall(folder.name for folder in folders)
        return exit_status(report(batch, revise(batch, folders, notes), len(folders)))
