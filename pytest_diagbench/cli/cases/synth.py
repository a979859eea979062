"""Have a model write cases from definitions of anomalies, and keep those that the database proves."""

import argparse
from pathlib import Path

from pytest_diagbench.authoring.definitions.composition import load_definitions, resolve
from pytest_diagbench.authoring.definitions.hints import expand
from pytest_diagbench.authoring.synthesis.base_database import BaseDatabase
from pytest_diagbench.authoring.synthesis.synth import STAGES, synthesis_job
from pytest_diagbench.cli.cases.batch_options import (
    declare_batch,
    declare_database,
    exit_status,
    open_batch,
    positive,
    report,
)
from pytest_diagbench.cli.cases.consent import DUMP_WARNING, require_consent
from pytest_diagbench.engines import NAMES


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    add = parser.add_argument
    add("anomalies", nargs="+", metavar="DEFINITION", help="from `diagbench definitions`; a+b is a composite")
    add("-o", "--out", type=Path, required=True, metavar="DIR", help="where the cases go")
    add("--engine", choices=NAMES, required=True)
    add("--hints", type=positive, metavar="N", help="in place of each definition, its top N hinted ones")
    add("--count", type=positive, default=1, metavar="N", help="cases for each definition")
    add("--until", choices=STAGES, default=STAGES[-1], help="the last stage to run")
    add("--yes", action="store_true", help="let a model on another host read --schema, without asking")
    declare_database(parser, required=True)
    declare_batch(parser)


def run(options: argparse.Namespace) -> int:
    """Make the cases, and return 1 if any was unsuccessful."""
    known = load_definitions(options.definitions)
    definitions = [resolve(text, known).on(options.engine) for text in options.anomalies]
    database = BaseDatabase.of(options.engine, options.dataset, options.schema, options.out)
    batch = open_batch(options, options.out)
    schema = database.describe(batch.bench)
    if options.schema and batch.model:
        shown = f"{schema}\n\n{options.schema}: {DUMP_WARNING}"
        require_consent(options, batch.model, f"the rows of {options.schema}", lambda: shown)
    if options.hints:
        expanded = (expand(batch.bench, options.engine, one, options.hints) or [one] for one in definitions)
        definitions = [hinted for several in expanded for hinted in several]
    with batch.out.locked():
        database.store_in(batch.out)
        asked = (
            synthesis_job(batch, database, schema, definition, number, options.until)
            for definition in definitions
            for number in range(1, options.count + 1)
        )
        jobs = {job.name: job for job in asked}
        batch.recall(jobs)
        return exit_status(report(batch, batch.run(jobs.values()), len(jobs)))
