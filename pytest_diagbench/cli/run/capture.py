"""Write a case's ticket and telemetry to a folder: the same capture that agents are given."""

import argparse
import os
from pathlib import Path

from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cli.options import (
    chosen_case,
    declare_backend,
    declare_case,
    declare_server,
    lazy_bench,
)
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.errors import UsageError


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    declare_case(parser)
    parser.add_argument("-o", "--out", metavar="DIR", type=Path, required=True, help="where to write")
    parser.add_argument("--tier", choices=["partial", "full"], default="full", help="default: full")
    declare_server(parser)
    declare_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Write the files, and print their paths."""
    case = chosen_case(options)
    captured = Episode(lazy_bench(options, trusted=True), case, seed=options.seed).capture()
    files = {"ticket.txt": f"{case.spec.ticket.strip()}\n"}
    if not isinstance(case, Outage):  # Its services' SQL is among the team's files.
        files["workload.sql"] = case.workload.text
    if case.init:
        files["init.sql"] = case.init.text
    files |= captured.at(options.tier)
    folder: Path = options.out
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if taken := sorted(name for name in files if os.path.lexists(folder / name)):
            raise UsageError(f"{folder} holds {', '.join(taken)} already; give -o another folder")
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("x", encoding="utf-8", newline="") as file:
                file.write(text)
    except OSError as error:
        raise UsageError(f"can't write to {folder}: {error.strerror}; give -o another folder") from None
    print(f"capture {captured.digest} of {case.name}, tier {options.tier}")
    print("\n".join(f"  {folder / name}" for name in files))
    return 0
