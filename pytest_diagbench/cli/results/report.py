"""Show runs as a dashboard, as Markdown or as CSV."""

import argparse
import sys
from pathlib import Path

from pytest_diagbench.cache.store import write_atomically
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports import markdown, spreadsheet
from pytest_diagbench.results.reports.gathering import gather
from pytest_diagbench.results.reports.overwriting import require_replaceable, writing_to
from pytest_diagbench.results.reports.text import printable

_TEXTS = {
    "markdown": (markdown.markdown_report, markdown.OPENING),
    "csv": (spreadsheet.spreadsheet, spreadsheet.OPENING),
}


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="the runs' folders")
    parser.add_argument("--format", choices=["html", *_TEXTS], default="html", help="default: html")
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="PATH",
        help="for html a folder (default: the run's own); otherwise a file (default: standard output)",
    )
    parser.epilog = "Runs are shown side by side and never pooled. To pool them, use `diagbench merge`."


def run(options: argparse.Namespace) -> int:
    """Write the report, and print it or its path."""
    if options.format == "html":
        from pytest_diagbench.results.dashboard import write_dashboard  # No other command needs Jinja2.

        print(write_dashboard(options.folders, _site(options.folders, options.out), notify=_note))
        return 0
    render, opening = _TEXTS[options.format]
    groups = gather(options.folders)
    for group in groups:
        for remark in group.remarks():
            _note(remark)
    if options.out is None:
        sys.stdout.write(render(groups))
        return 0
    with writing_to(options.out):
        require_replaceable(options.out, opening)
        options.out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(options.out, render(groups))
    print(options.out)
    return 0


def _site(folders: list[Path], out: Path | None) -> Path:
    if out is None and len(folders) > 1:
        raise UsageError("a dashboard of several runs belongs in none of their folders; give -o a folder")
    if out and out.suffix == ".html" and not out.is_dir():
        raise UsageError(f"a dashboard is a folder with an index.html; give -o a folder in place of {out}")
    return out or folders[0]


def _note(text: str) -> None:
    print(printable(f"note: {text}"), file=sys.stderr)
