"""Show whether run B differs from run A, and on which cases."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.comparison_text import comparison_lines
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.stats.comparison import (
    Episodes,
    compare,
    counterparts,
    other_differences,
    require_graded_alike,
)
from pytest_diagbench.results.stats.gate import baseline_gate
from pytest_diagbench.results.stats.summary import grouped
from pytest_diagbench.results.store.matching import unfinished
from pytest_diagbench.results.store.reading import read_run
from pytest_diagbench.results.store.record import RunRecord
from pytest_diagbench.results.store.work import with_failures


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument(
        "first", type=Path, metavar="A", help="the folder of the earlier run, or the baseline"
    )
    parser.add_argument("second", type=Path, metavar="B", help="that of the other run, which may be the same")
    for side in "ab":
        parser.add_argument(
            f"-{side}",
            metavar="WORDS",
            default="",
            help=f"only those configurations of {side.upper()} that have this agent, model or tier",
        )
    parser.add_argument(
        "--gate", action="store_true", help="exit 1 on a significant regression, new damage or an error in B"
    )


def run(options: argparse.Namespace) -> int:
    """Print the comparison, and return 1 if the gate fails or the runs have no case in common."""
    first, second = (with_failures(path, read_run(path)) for path in (options.first, options.second))
    require_graded_alike(first.manifest, second.manifest)
    a, b = _chosen(first, options.first, options.a), _chosen(second, options.second, options.b)
    if not (matched := counterparts(list(a), list(b))):
        raise UsageError(
            printable(
                "it is not clear what to compare with what; choose with -a and -b, as in -a react -b dbot\n"
                f"  A has {'; '.join(a)}\n  B has {'; '.join(b)}"
            )
        )
    comparisons = [compare(a[theirs], b[ours]) for ours, theirs in matched.items()]
    notes = other_differences(first.manifest, second.manifest)
    notes += [f"{ours} has no counterpart in A" for ours in b if ours not in matched]
    notes += [f"{s} is unfinished: {why}" for s, r in (("A", first), ("B", second)) if (why := unfinished(r))]
    remarks = [f"note: {note}" for note in notes]
    met = True
    if options.gate:
        met, why = baseline_gate(comparisons, troubled=bool(unfinished(second)))
        if met and len(matched) < len(b):
            met, why = False, "a configuration has no counterpart"
        remarks.append(f"--gate {'is met' if met else 'FAILS'}: {why}")
    blocks = [*map(comparison_lines, comparisons), remarks]
    print(printable("\n\n".join("\n".join(block) for block in blocks if block)))
    return 0 if met and any(comparison.pairs for comparison in comparisons) else 1


def _chosen(run: RunRecord, path: Path, words: str) -> Mapping[str, Episodes]:
    every = grouped(run.episodes, lambda episode: episode.configuration)
    if not every:
        raise UsageError(f"{path} has no episode to compare")
    found = {name: group for name, group in sorted(every.items()) if {*words.split()} <= {*name.split()}}
    if not found:
        raise UsageError(printable(f"{path} has no configuration with {words}; it has {'; '.join(every)}"))
    return found
