"""The options that several subcommands share, and what they stand for."""

import argparse
import sys

from pytest_diagbench.backends.choice import BACKENDS, choose_backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.builds import Build
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.discovery import find_case
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.server_choice import on_server, one_of_each
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import UsageError
from pytest_diagbench.progress import Progress
from pytest_diagbench.results.reports.text import printable


def declare_backend(parser: argparse.ArgumentParser) -> None:
    """Add `--backend`."""
    parser.add_argument(
        "--backend", "--diag-backend", choices=["auto", *BACKENDS], default="auto", help="where servers run"
    )


def declare_server(parser: argparse.ArgumentParser) -> None:
    """Add `--server`."""
    parser.add_argument(
        "--server",
        "--diag-server",
        action="append",
        default=[],
        help="such as postgres@18, mysql@8.0 or postgres@PREFIX. May be given once for each engine",
    )


def chosen_builds(options: argparse.Namespace) -> list[Build]:
    """Return the builds that `--server` names, if the subcommand has that option."""
    return one_of_each(vars(options).get("server", ()))


def tell(message: str) -> None:
    """Print a notice on standard error. A case's or a model's words in it can't drive the terminal."""
    print(printable(f"diagbench: {message}"), file=sys.stderr, flush=True)


def open_bench(options: argparse.Namespace, progress: Progress = tell) -> Bench:
    """Return a bench for cases that the user trusts, on a backend that is chosen now."""
    cache = Cache.default()
    return Bench(
        choose_backend(options.backend, cache, progress, trusted=True, builds=chosen_builds(options)),
        cache,
        progress,
    )


def lazy_bench(options: argparse.Namespace, *, trusted: bool) -> Bench:
    """Return a bench that chooses its backend at the first need, so that it may get by without one."""
    cache, builds = Cache.default(), chosen_builds(options)
    return Bench(
        lambda: choose_backend(options.backend, cache, tell, trusted=trusted, builds=builds), cache, tell
    )


def declare_case(parser: argparse.ArgumentParser) -> None:
    """Add the argument CASE and `--seed`."""
    parser.add_argument("case", metavar="CASE", help="a folder or a case name")
    parser.add_argument("--seed", type=int, default=0, help="its variant (default: 0, as written)")


def chosen_case(options: argparse.Namespace, *, unfinished: bool = False) -> Case:
    """Load the variant that CASE and `--seed` name, as `load_case` does."""
    if options.seed < 0:
        raise UsageError(f"--seed must be 0 or more, not {options.seed}")
    case = load_case(find_case(options.case), unfinished=unfinished)
    return on_server(variant(case, options.seed), chosen_builds(options))
