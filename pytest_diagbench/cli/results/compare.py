"""Show whether run B differs from run A, and on which cases."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from pytest_diagbench.cli.results.ceilings import ceilings_of, declare_ceilings
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.comparison_text import comparison_lines
from pytest_diagbench.results.reports.gate_text import rerun_lines
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.stats.comparison import (
    Episodes,
    compare_apart,
    counterparts,
    other_differences,
    require_graded_alike,
)
from pytest_diagbench.results.stats.gate import TROUBLED, BaselineGate, GateResult, ceiling_gate
from pytest_diagbench.results.stats.summary import grouped, summarize
from pytest_diagbench.results.store.matching import unfinished
from pytest_diagbench.results.store.reading import REBUILT, read_reruns, read_run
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
        "--gate",
        action="store_true",
        help="exit 1 on a regression, a large fall that the tries can't settle, new damage or an error in B",
    )
    declare_ceilings(parser)


def run(options: argparse.Namespace) -> int:
    """Print the comparison, and return 1 if a gate is not met, or the runs have no case in common."""
    ceilings = ceilings_of(options)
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
    comparisons = [one for ours, theirs in matched.items() for one in compare_apart(a[theirs], b[ours])]
    notes = other_differences(first.manifest, second.manifest)
    notes += [f"{ours} has no counterpart in A" for ours in b if ours not in matched]
    notes += [f"{s} is unfinished: {why}" for s, r in (("A", first), ("B", second)) if (why := unfinished(r))]
    notes += [f"{side}: {REBUILT}" for side, one in (("A", first), ("B", second)) if one.rebuilt]
    remarks = [f"note: {note}" for note in notes]
    summary = summarize([episode for episodes in b.values() for episode in episodes], breakdowns=False)
    troubled = bool(unfinished(second) or summary.errors)
    gates = {}
    if options.gate:
        reruns = [episode for episode in read_reruns(options.second) if episode.configuration in matched]
        gate = BaselineGate(comparisons, reruns)
        remarks += rerun_lines(gate, reruns)
        gates["--gate"] = gate.result(troubled=troubled)
        if gates["--gate"].is_met and len(matched) < len(b):
            gates["--gate"] = GateResult("FAILS", "a configuration has no counterpart")
    for name, most in ceilings.items():
        result = ceiling_gate(summary, name, most, second.manifest.scoring_version)
        gates[f"--{name}={most}"] = GateResult("FAILS", TROUBLED) if troubled and result.is_met else result
    remarks += [result.line(option) for option, result in gates.items()]
    met = all(result.is_met for result in gates.values())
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
