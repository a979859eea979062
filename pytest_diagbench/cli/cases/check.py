"""Prove cases by running them, with their fixes, their wrong fixes and the usual shortcuts."""

import argparse
import os
import textwrap

from pytest_diagbench.authoring.proof.access import other_levels
from pytest_diagbench.authoring.proof.cache import ProofCache
from pytest_diagbench.authoring.proof.check import check_cases
from pytest_diagbench.authoring.proof.trials import SELF_EXCUSED, SURVIVES
from pytest_diagbench.cases.discovery import find_cases
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.server_choice import on_server
from pytest_diagbench.cases.variants import parse_seeds
from pytest_diagbench.cli.options import chosen_builds, declare_backend, declare_server, open_bench
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.text import printable


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="folders or case names (default: the corpus)"
    )
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count() or 1, help="trials at a time")
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="list what holds too, and why each wrong fix fails"
    )
    parser.add_argument("--seeds", "--diag-seeds", default="0", help="variants, such as 0-2 (default: 0)")
    parser.add_argument("--force", action="store_true", help="prove again what has passed before")
    declare_server(parser)
    declare_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Prove the cases, and return 0 only if all hold."""
    if options.jobs < 1:
        raise UsageError("--jobs must be 1 or more")
    folders, seeds = find_cases(options.paths), parse_seeds(options.seeds)
    sound, unproven = set(folders), set()
    bench, remembered = open_bench(options), []
    cache, builds, skipped = ProofCache(bench, force=options.force), chosen_builds(options), set()
    for proof in check_cases(bench, folders, options.jobs, seeds, cache, builds):
        if proof.skipped:
            skipped.add(proof.folder)
            print(printable(f"skip  {proof.folder}: {proof.skipped}"), flush=True)
            continue
        remembered.append(proof.remembered_from is not None)
        sound -= set() if proof.holds else {proof.folder}
        unproven |= {proof.folder} if proof.unproven else set()
        seed = f" at seed {proof.seed}" if proof.seed else ""
        notes = " (unproven)" * proof.unproven
        if proof.remembered_from:
            notes += f" (remembered from {proof.remembered_from})"
        lines = [f"{'ok  ' if proof.holds else 'FAIL'}  {proof.folder}{seed}{notes}"]
        for finding in proof.findings:
            if (
                options.verbose
                or not finding.holds
                or any(mark in finding.detail for mark in (SURVIVES, SELF_EXCUSED))
            ):
                lines.append(textwrap.indent(str(finding), " " * 6))
        print(printable("\n".join(lines)), flush=True)
        if proof.holds and not proof.seed:
            for line in other_levels(bench, on_server(load_case(proof.folder), builds), again=options.force):
                print(printable(textwrap.indent(line, " " * 6)), flush=True)
    if any(remembered):
        print(
            f"{sum(remembered)} of {len(remembered)} proofs were remembered, and not run; --force runs them"
        )
    print(f"{len(sound - unproven - skipped)} of {len(folders) - len(skipped)} cases proven")
    if partly := len(sound & unproven):
        print(f"{partly} unproven: the symptom shows and no shortcut passes, but there is no fix to try")
    return 0 if len(sound) == len(folders) else 1
