"""Show or prune the cache, or fill it for use without a network."""

import argparse
import sys
from collections.abc import Sequence
from itertools import groupby

from pytest_diagbench.cache.prune import CacheEntry, entries, prune, size_of
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.discovery import find_cases
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.server_choice import on_server, wrong_version
from pytest_diagbench.cli.options import chosen_builds, declare_backend, declare_server, open_bench
from pytest_diagbench.engines import engine_of
from pytest_diagbench.episode.building import build_all
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import CaseError, UsageError
from pytest_diagbench.progress import Routine, StatusLine
from pytest_diagbench.results.reports.text import columns, printable


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.set_defaults(act=_show, verbose=False)
    actions = parser.add_subparsers(metavar="ACTION")

    show = actions.add_parser("show", help="what is stored, with sizes (the default)")
    show.add_argument("-v", "--verbose", action="store_true", help="list each entry")

    pruning = actions.add_parser("prune", help="remove entries, but none that a live run uses")
    pruning.set_defaults(act=_prune)
    pruning.add_argument("folders", nargs="*", metavar="FOLDER", help="only these, such as templates")
    pruning.add_argument("--older-than", type=float, metavar="DAYS", help="those unused for so long")
    pruning.add_argument(
        "--stale", action="store_true", help="those half built, or last used by another version"
    )
    pruning.add_argument("--all", action="store_true", help="every entry")
    pruning.add_argument("--dry-run", action="store_true", help="only list them")

    prefetch = actions.add_parser("prefetch", help="download and build all that some cases need")
    prefetch.set_defaults(act=_prefetch)
    prefetch.add_argument(
        "paths", nargs="*", metavar="PATH", help="folders or case names (default: the corpus)"
    )
    prefetch.add_argument(
        "--servers-only", action="store_true", help="leave out templates and baselines, which need no network"
    )
    declare_server(prefetch)
    declare_backend(prefetch)


def run(options: argparse.Namespace) -> int:
    """Run the action, and return its exit status."""
    status: int = options.act(options)
    return status


def _show(options: argparse.Namespace) -> int:
    cache = Cache.default()
    stored = list(entries(cache))
    print(cache.root if stored else f"{cache.root} holds nothing of ours")
    if stored:
        groups = groupby(stored, lambda entry: entry.name if options.verbose else entry.folder)
        rows = [_row(name, list(group)) for name, group in groups]
        heading = ("stored", "entries", "size", "stale", "days unused")
        print("\n".join(columns([heading, *rows, _row("total", stored)])))
    return 0


def _row(name: str, group: Sequence[CacheEntry]) -> Sequence[str]:
    size = size_of(path for entry in group for path in entry.paths)
    stale, idle = sum(entry.stale for entry in group), min(entry.idle_days for entry in group)
    return name, str(len(group)), _megabytes(size), str(stale or ""), f"{idle:.0f}"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def _prune(options: argparse.Namespace) -> int:
    cache, days = Cache.default(), options.older_than
    if not (options.all or options.stale or days is not None):
        raise UsageError("say what to prune: --older-than=DAYS, --stale or --all")
    if days is not None and not days >= 0:
        raise UsageError(f"--older-than must be 0 or more days, not {days:g}")
    for folder in options.folders:
        if folder not in {entry.folder for entry in entries(cache)}:
            raise UsageError(f"the cache holds nothing of ours in {folder}; `diagbench cache` shows it all")

    def chosen(entry: CacheEntry) -> bool:
        due = options.all or (options.stale and entry.stale) or (days is not None and entry.idle_days >= days)
        return bool(due) and (not options.folders or entry.folder in options.folders)

    pruned = prune(cache, chosen, dry_run=options.dry_run)
    for entry in pruned.removed if options.dry_run else ():
        print(printable(entry.name))
    verb = "would remove" if options.dry_run else "removed"
    kept = f"; kept {len(pruned.in_use)} that a live run uses" if pruned.in_use else ""
    print(f"{verb} {len(pruned.removed)} of the entries, {_megabytes(pruned.size)}{kept}")
    return 0


def _prefetch(options: argparse.Namespace) -> int:
    folders = find_cases(options.paths)
    line = StatusLine(
        lambda text: print(text, end="", file=sys.stderr, flush=True), is_terminal=sys.stderr.isatty()
    )
    bench = open_bench(
        options, lambda notice: None if isinstance(notice, Routine) else line.note(printable(notice))
    )
    builds: set[Build] = set()
    episodes, errors = [], []
    for folder in folders:
        try:
            case = on_server(load_case(folder), chosen_builds(options))
            if wrong_version(case):
                case = load_case(folder)
            # A cached baseline starts no server, and so wouldn't notice that its programs were pruned.
            if case.build not in builds:
                bench.backend.open(engine_of(case)).close()
                builds.add(case.build)
            episodes += [] if options.servers_only else [Episode(bench, case, Terms(task="repair"))]
        except CaseError as error:
            errors.append(error)
    errors += build_all(episodes, line)
    for problem in errors:
        print(printable(str(problem)), file=sys.stderr)
    ready = len(folders) - len(errors)
    print(f"{ready} of {len(folders)} cases can run offline on the {bench.backend.name} backend")
    return 0 if ready == len(folders) else 1
