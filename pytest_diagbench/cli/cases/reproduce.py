"""Have a model turn records of incidents into cases, and keep those that the database proves."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from itertools import chain
from pathlib import Path

from pytest_diagbench.authoring.definitions.composition import load_definitions
from pytest_diagbench.authoring.records.reading import BadRecord, Incident, read_incidents
from pytest_diagbench.authoring.synthesis.author_tools import SPECS
from pytest_diagbench.authoring.synthesis.base_database import BaseDatabase
from pytest_diagbench.authoring.synthesis.batch import Outcome
from pytest_diagbench.authoring.synthesis.instructions import system_prompt
from pytest_diagbench.authoring.synthesis.reproduce import CRITERIA, Reproduction
from pytest_diagbench.cli.cases.batch_options import (
    declare_batch,
    declare_database,
    exit_status,
    open_batch,
    report,
    sandboxed_bench,
)
from pytest_diagbench.cli.cases.consent import DUMP_WARNING, require_consent
from pytest_diagbench.cli.options import tell
from pytest_diagbench.engines import NAMES
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.text import printable


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    add = parser.add_argument
    add("records", nargs="+", type=Path, metavar="RECORDS", help="CSV, JSON, JSON Lines, Markdown or text")
    add("-o", "--out", type=Path, metavar="DIR", help="where the cases go")
    add("--mapping", type=Path, metavar="FILE", help="which of the records' fields are ours")
    add("--encoding", metavar="NAME", help="the records' encoding, where it is in doubt")
    add("--engine", choices=NAMES, help="for records that name none, or both")
    add("--criterion", choices=list(CRITERIA), help="for records that name none")
    add("--dry-run", action="store_true", help="print what a model would be sent, and send nothing")
    add("--yes", action="store_true", help="send the records to another host without showing them and asking")
    declare_database(parser, required=False)
    declare_batch(parser)


def run(options: argparse.Namespace) -> int:
    """Make a case from each record, and return 1 if any was unsuccessful."""
    if not (options.out or options.dry_run):
        raise UsageError("give -o a folder for the cases, or use --dry-run")
    records = [r for path in options.records for r in read_incidents(path, options.mapping, options.encoding)]
    if options.dry_run:
        plans, left_out = _plan(records, options, sandboxed_bench(options))
        print(printable(_as_sent(plans, left_out, options.schema)))
        return exit_status(left_out)
    batch = open_batch(options, options.out)
    plans, left_out = _plan(records, options, batch.bench)
    if plans and batch.model:
        require_consent(
            options, batch.model, "the records", lambda: _as_sent(plans, left_out, options.schema)
        )
    with batch.out.locked():
        for database in {plan.database for plan in plans}:
            database.store_in(batch.out)
        batch.recall(plan.name for plan in plans)
        outcomes = chain(left_out, batch.run(plan.job(batch) for plan in plans))
        return exit_status(report(batch, outcomes, len(records)))


def _plan(
    records: Sequence[Incident | BadRecord], options: argparse.Namespace, bench: Bench
) -> tuple[list[Reproduction], list[Outcome]]:
    @cache
    def database_for(engine: str) -> tuple[BaseDatabase, str]:
        database = BaseDatabase.of(engine, options.dataset, options.schema, options.out or Path.cwd())
        return database, database.describe(bench)

    definitions = load_definitions(options.definitions)
    plans: dict[str, Reproduction] = {}
    left_out = []
    for record in records:
        if isinstance(record, BadRecord):
            left_out.append(Outcome(record.origin, "unusable", record.reason))
        elif not (engine := _engine_for(record, options)):
            named = f"both {' and '.join(record.mentioned)}" if record.mentioned else "no engine"
            left_out.append(Outcome(record.origin, "unusable", f"it names {named}: give --engine"))
        else:
            plan = Reproduction(
                record, record.criterion or options.criterion, *database_for(engine), definitions
            )
            if (first := plans.setdefault(plan.name, plan)) is not plan:
                left_out.append(Outcome(record.origin, "dropped", f"it repeats {first.incident.origin}"))
    return list(plans.values()), left_out


def _engine_for(record: Incident, options: argparse.Namespace) -> str | None:
    given: str | None = options.engine
    if given and (options.schema or not record.engine):  # A dump loads on only one engine.
        return given
    if given and given != record.engine:
        tell(f"{record.origin} names {record.engine}, which is used in place of --engine={given}")
    return record.engine or (record.mentioned[0] if len(record.mentioned) == 1 else None)


def _as_sent(plans: Sequence[Reproduction], left_out: Sequence[Outcome], dump: Path | None) -> str:
    parts = {
        "the system prompt, for every record": system_prompt(),
        "the tools, for every record": "\n".join(json.dumps(asdict(spec)) for spec in SPECS),
        **{f"{plan.incident.origin}, as {plan.name}": plan.prompt for plan in plans},
        **({str(dump): DUMP_WARNING} if dump else {}),
        **{f"{outcome.name} is not sent": outcome.reason for outcome in left_out},
    }
    return "\n\n".join(f"===== {title} =====\n{text}" for title, text in parts.items())
