"""What the subcommands that make, filter and revise cases share: their options, and how they report."""

import argparse
import math
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_diagbench.authoring.synthesis.batch import UNSUCCESSFUL, Batch, Outcome
from pytest_diagbench.authoring.synthesis.batch_cost import BatchCost
from pytest_diagbench.authoring.synthesis.output_dir import OutputDir
from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.backends.protocol import Backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.discovery import corpus_path, find_cases
from pytest_diagbench.cases.files import YamlFile
from pytest_diagbench.cases.oncall.shifts.loading import is_shift
from pytest_diagbench.cli.cases.definitions import declare_definitions
from pytest_diagbench.cli.model_options import declare_model_options, read_model_options
from pytest_diagbench.cli.options import declare_backend, tell
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.budget import ChosenLimits, Limits
from pytest_diagbench.errors import CaseError, UsageError
from pytest_diagbench.llm.cost.prices import Prices
from pytest_diagbench.llm.model_options import EFFORTS
from pytest_diagbench.llm.models import (
    DEFAULT_MODELS,
    Provider,
    choose_models,
    default_name,
    environment,
    secrets,
)
from pytest_diagbench.llm.platforms import NAME_FORMS
from pytest_diagbench.results.reports.text import printable

WRITING = Limits(steps=40, seconds=1800)
_ADVICE = {
    "unusable": "mend the unusable records, or the mapping, and the same command takes them up",
    "failed": "--retry tries those that failed again",
    "error": "the same command tries those with an error again",
    "unfinished": "the same command goes on with the unfinished, and a higher --max-cost lets it",
}


def positive(text: str) -> int:
    """Parse an option's whole number, 1 or more."""
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"give a whole number, 1 or more, not {text}")
    return int(text)


def amount(text: str) -> float:
    """Parse an option's number above 0."""
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"give a number above 0, not {text}")
    return float(text)


def declare_batch(parser: argparse.ArgumentParser, limits: ChosenLimits | Limits = WRITING) -> None:
    """Add the options for a batch's model, limits and backend."""

    def add(name: str, **details: Any) -> None:
        parser.add_argument(f"--{name}", f"--diag-{name}", **details)

    add("model", help=f"{NAME_FORMS} (default: that of the one key that is set)")
    add("base-url", metavar="URL", help="a compatible server")
    declare_model_options(parser)
    add("effort", choices=EFFORTS, help="the model's reasoning effort")
    add("max-cost", type=amount, metavar="DOLLARS", help="for the batch, with what it spent before a resume")
    add("prices", type=Path, metavar="FILE", help="prices of models")
    add("max-steps", type=positive, default=limits.steps, metavar="N", help="tool calls in a conversation")
    add("timeout", type=amount, default=limits.seconds, metavar="SECONDS", help="for a conversation")
    parser.add_argument("-j", "--jobs", type=positive, default=2, metavar="N", help="cases at a time")
    parser.add_argument("--retry", action="store_true", help="try again those that failed before")
    declare_backend(parser)


def declare_database(parser: argparse.ArgumentParser, *, required: bool) -> None:
    """Add the options that say what new cases are built on."""
    group = parser.add_mutually_exclusive_group(required=required)
    group.add_argument("--dataset", metavar="NAME", help="a dataset to build on, such as shop")
    group.add_argument("--schema", type=Path, metavar="DUMP", help="a database of your own, as plain SQL")
    declare_definitions(parser)


def sandboxed_bench(options: argparse.Namespace) -> Bench:
    """Return a bench that refuses a backend with no sandbox."""
    cache = Cache.default()

    def backend() -> Backend:
        chosen = choose_backend(options.backend, cache, tell, trusted=False)
        if not chosen.isolated:
            raise UsageError(f"a model's SQL and shell run only in a sandbox, and {chosen.name} has none")
        return chosen

    return Bench(backend, cache, tell)


def open_batch(
    options: argparse.Namespace, out: Path, providers: Sequence[Provider] = tuple(DEFAULT_MODELS)
) -> Batch:
    """Return the batch that `options` describe. With no `providers`, it has no model."""
    env, prices, model = environment(Path.cwd()), Prices.load(options.prices), None
    if providers:
        name = options.model or default_name(env, providers)
        urls = [options.base_url] if options.base_url else []
        (model,) = choose_models([name], urls, env, options=read_model_options(options))
        model = model.at_effort(options.effort) if options.effort else model
        if model.provider not in providers:
            raise UsageError(f"this agent can't use {model}: name a model of {' or '.join(providers)}")
        if options.max_cost and not prices.knows(model):
            raise UsageError(f"--max-cost can't be held without the price of {model}: give it with --prices")
    bench = sandboxed_bench(options)
    tell(f"servers run on the backend {bench.backend.name}")
    limits = Limits(options.max_steps or WRITING.steps, options.timeout or WRITING.seconds)
    cost = BatchCost(prices, options.max_cost)
    return Batch(
        bench, OutputDir(out), cost, model, limits, options.jobs, options.retry, secrets(env, [model])
    )


def distinct_cases(paths: Sequence[str], out: Path) -> list[Path]:
    """Return the cases that a batch reads. Their names must differ, and none may overlap `out`."""
    folders, target = find_cases(paths), out.resolve()
    inside = (path for path in paths if Path(path).exists() and target.is_relative_to(Path(path).resolve()))
    holding = (folder for folder in folders if folder.resolve().is_relative_to(target))
    if overlap := next(inside, None) or next(holding, None):
        raise UsageError(f"{out} overlaps {overlap}, which must stay as it is; give -o another folder")
    first: dict[str, Path] = {}
    for folder in folders:
        if first.setdefault(folder.name, folder) != folder:
            raise UsageError(f"{first[folder.name]} and {folder} have the same name; rename one")
        with suppress(CaseError):  # The batch reports it.
            if is_shift(YamlFile(folder / "case.yaml")) and not corpus_path(folder.resolve()):
                raise UsageError(
                    f"{folder} is a shift, whose copy would lose its parts; name its outages instead"
                )
    return folders


def report(batch: Batch, outcomes: Iterable[Outcome], total: int) -> list[Outcome]:
    """Print each outcome as it comes, and then the sum."""
    seen: list[Outcome] = []
    for outcome in outcomes:
        seen.append(outcome)
        first, _, rest = outcome.reason.partition("\n")
        line = f"[{len(seen)}/{total}] {outcome.status:<10} {outcome.name}{': ' if first else ''}{first}"
        print(printable(f"{line}\n{textwrap.indent(rest, ' ' * 6)}".rstrip()), flush=True)
    counts = Counter(outcome.status for outcome in seen)
    spent = batch.cost.dollars
    cost = "cost unknown" if None in spent else f"${math.fsum(filter(None, spent)):.2f}"
    print(", ".join([*(f"{count} {status}" for status, count in counts.items()), *[cost] * bool(spent)]))
    for status in UNSUCCESSFUL:
        if counts[status]:
            print(_ADVICE[status])
    return seen


def exit_status(outcomes: Iterable[Outcome]) -> int:
    """Return 1 if any job was unsuccessful, and otherwise 0."""
    return int(any(outcome.status in UNSUCCESSFUL for outcome in outcomes))
