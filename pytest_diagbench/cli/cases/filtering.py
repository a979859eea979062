"""Keep the cases that are proven and new, and with --agent only those that it fails to repair."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from pytest_diagbench.agents.registry import by_name, find_agent, installed_agents
from pytest_diagbench.authoring.synthesis.filtering import Examiner, filter_cases
from pytest_diagbench.cache.store import write_atomically
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cli.cases.batch_options import (
    declare_batch,
    distinct_cases,
    exit_status,
    open_batch,
    positive,
    report,
)
from pytest_diagbench.episode.budget import ChosenLimits
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.telemetry.capture import Tier
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.store.configuration import model_name

LIST_FILE = "filter.json"


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    add = parser.add_argument
    add("paths", nargs="+", metavar="CASES", help="folders or case names, which are only read")
    add("-o", "--out", type=Path, metavar="DIR", help="copy the kept cases there (default: only list them)")
    add("--agent", "--diag-agent", help="as for pytest")
    add("--tier", "--diag-tier", choices=get_args(Tier), default="full", help="the agent's telemetry")
    add("--tries", type=positive, default=1, metavar="N", help="the agent must fail them all")
    declare_batch(parser, ChosenLimits())


def run(options: argparse.Namespace) -> int:
    """Filter the cases, and return 1 if any could not be decided."""
    if options.out:
        return _run(options, options.out)
    with TemporaryDirectory(prefix="diagbench-") as scratch:
        return _run(options, Path(scratch))


def _run(options: argparse.Namespace, out: Path) -> int:
    folders = {folder.name: folder for folder in distinct_cases(options.paths, out)}
    examiner = _examiner(options)
    takes_model = examiner and (examiner.kind.uses_model or (examiner.kind.accepts_model and options.model))
    if options.model and not takes_model:
        raise UsageError("--model is for an --agent that uses one")
    batch = open_batch(options, out, examiner.kind.providers if examiner and takes_model else ())
    with batch.out.locked():
        batch.recall(folders)
        outcomes = report(batch, filter_cases(batch, list(folders.values()), examiner), len(folders))
        listed = {
            "format": 1,
            "agent": options.agent,
            "model": batch.model and model_name(batch.model),
            "cases": [asdict(outcome) for outcome in sorted(outcomes, key=lambda outcome: outcome.name)],
        }
        write_atomically(out / LIST_FILE, json.dumps(listed, indent=1) + "\n")
        kept = [folders[outcome.name] for outcome in outcomes if outcome.status == "kept"]
        batch.out.add_dependencies([load_case(folder) for folder in kept])
        for folder in kept:
            batch.out.copy(folder)
    if stale := [one.name for one in outcomes if one.status == "dropped" and (out / one.name).exists()]:
        raise UsageError(
            f"{out} still holds {', '.join(stale)} from an earlier batch; remove what is dropped"
        )
    return exit_status(outcomes)


def _examiner(options: argparse.Namespace) -> Examiner | None:
    if not options.agent:
        return None
    kind = find_agent(options.agent, Path.cwd(), by_name(installed_agents()))
    kind.require()
    terms = Terms(options.tier, limits=ChosenLimits(options.max_steps, options.timeout))
    return Examiner(options.agent, kind, terms, options.tries)
