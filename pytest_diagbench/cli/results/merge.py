"""Join shards and the legs of a matrix into one run."""

import argparse
from pathlib import Path

from pytest_diagbench.cli.results.ceilings import ceilings_of, declare_ceilings
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.publishing import publish
from pytest_diagbench.results.reports.markdown import markdown
from pytest_diagbench.results.reports.matrix import matrix_lines
from pytest_diagbench.results.reports.text import printable, summary_lines
from pytest_diagbench.results.stats.gate import ceiling_gate, pass_rate_gate
from pytest_diagbench.results.store.merging import merge


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="the runs' folders")
    parser.add_argument("-o", "--out", required=True, type=Path, metavar="DIR", help="a new folder")
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="append the summary to this file")
    parser.add_argument(
        "--fail-under", type=float, metavar="RATE", help="exit 1 below this pass rate (0 to 1)"
    )
    declare_ceilings(parser)
    parser.epilog = (
        "It exits 2, and writes nothing, if the runs don't match. "
        "If a shard is missing, a run unfinished, an episode an error or nothing scored, "
        "it merges what there is and exits 1."
    )


def run(options: argparse.Namespace) -> int:
    """Merge the runs, and return 1 if the result is incomplete or fails a gate."""
    needed = options.fail_under
    if needed is not None and not 0 <= needed <= 1:
        raise UsageError(f"--fail-under must be a number from 0 to 1, not {needed:g}")
    ceilings = ceilings_of(options)
    if options.markdown:
        for folder in options.folders:
            if options.markdown.resolve().is_relative_to(folder.resolve()):
                raise UsageError(f"{options.markdown} is inside {folder}; give --markdown a file outside it")
    merged = merge(options.folders, options.out)
    remarks = [*(f"INCOMPLETE: {gap}" for gap in merged.gaps), *(f"note: {note}" for note in merged.notes)]
    remarks += [] if merged.run.summary.scored else ["nothing was scored"]
    errors = merged.run.summary.errors
    remarks += [f"{errors} of {len(merged.run.episodes)} episodes ended in an error"] if errors else []
    succeeded = not merged.gaps and not errors and merged.run.summary.scored > 0
    if needed is not None:
        result = pass_rate_gate(merged.run.summary, needed, troubled=bool(merged.gaps))
        remarks.append(result.line(f"--fail-under={needed:g}"))
        succeeded = result.is_met
    for name, most in ceilings.items():
        result = ceiling_gate(merged.run.summary, name, most, merged.run.manifest.scoring_version)
        remarks.append(result.line(f"--{name}={most}"))
        succeeded = succeeded and result.is_met
    table = matrix_lines(merged.run.episodes)
    lines = [
        *table,
        *summary_lines(merged.run.summary),
        "",
        *publish(options.out, Path.cwd()),
        *remarks,
    ]
    print(printable("\n".join(lines)))
    if options.markdown:
        try:
            with options.markdown.open("a", encoding="utf-8") as file:
                file.write(markdown(merged.run, remarks))
        except OSError as error:
            raise UsageError(f"can't write to {options.markdown}: {error.strerror}") from None
    return 0 if succeeded else 1
