"""Show runs as a dashboard, as Markdown, as CSV or as a trust report."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, urldefrag

from pytest_diagbench.cache.store import write_atomically
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports import markdown, spreadsheet
from pytest_diagbench.results.reports.addresses import PAGE
from pytest_diagbench.results.reports.gathering import RunGroup, gather
from pytest_diagbench.results.reports.overwriting import require_replaceable, writing_to
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.reports.trust_markdown import trust_markdown

_OPENINGS = {"markdown": markdown.OPENING, "csv": spreadsheet.OPENING, "trust": markdown.OPENING}


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="the runs' folders")
    parser.add_argument(
        "--format", choices=["html", *_OPENINGS], default="html", help="default: html. trust is Markdown too"
    )
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="PATH",
        help="for html a folder (default: the run's own); otherwise a file (default: standard output)",
    )
    parser.add_argument(
        "--agent", metavar="WORDS", help="for trust: only the configurations with this agent, model or tier"
    )
    parser.add_argument(
        "--url",
        help="for trust: where the dashboard of these runs is published (default: each run's own file)",
    )
    parser.epilog = "Runs are shown side by side and never pooled. To pool them, use `diagbench merge`."


def run(options: argparse.Namespace) -> int:
    """Write the report, and print it or its path."""
    if options.format != "trust" and (options.agent or options.url):
        raise UsageError("--agent and --url belong to the trust report; add --format=trust")
    if options.format == "html":
        from pytest_diagbench.results.dashboard import write_dashboard  # No other command needs Jinja2.

        print(write_dashboard(options.folders, _site(options.folders, options.out), notify=_note))
        return 0
    groups = gather(options.folders)
    for group in groups:
        for remark in group.remarks():
            _note(remark)
    text = _text(groups, options)
    if options.out is None:
        sys.stdout.write(text)
        return 0
    with writing_to(options.out):
        require_replaceable(options.out, _OPENINGS[options.format])
        options.out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(options.out, text)
    print(options.out)
    return 0


def _text(groups: Sequence[RunGroup], options: argparse.Namespace) -> str:
    if options.format == "csv":
        return spreadsheet.spreadsheet(groups)
    if options.format == "markdown":
        return markdown.markdown_report(groups)
    here = options.out.parent if options.out else Path.cwd()
    own = {r.name: quote(os.fsencode(os.path.relpath(r.folder / PAGE, here))) for g in groups for r in g.runs}
    published = options.url and quote(urldefrag(options.url).url, safe="%/:?=&@+,")
    return trust_markdown(groups, options.agent or "", published or own)


def _site(folders: list[Path], out: Path | None) -> Path:
    if out is None and len(folders) > 1:
        raise UsageError("a dashboard of several runs belongs in none of their folders; give -o a folder")
    if out and out.suffix == ".html" and not out.is_dir():
        raise UsageError(f"a dashboard is a folder with an index.html; give -o a folder in place of {out}")
    return out or folders[0]


def _note(text: str) -> None:
    print(printable(f"note: {text}"), file=sys.stderr)
