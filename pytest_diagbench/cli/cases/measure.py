"""Measure a case that is still being written: its workload when healthy, under the fault, and after a fix."""

import argparse

from pytest_diagbench.authoring.contents import describe_database
from pytest_diagbench.authoring.measuring import Measurements, fix_named
from pytest_diagbench.authoring.measuring_outages import OutageMeasurements
from pytest_diagbench.authoring.measuring_tuning import TuningMeasurements
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.cli.options import (
    chosen_case,
    declare_backend,
    declare_case,
    declare_server,
    open_bench,
)
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import CaseError
from pytest_diagbench.results.reports.text import printable


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    declare_case(parser)
    add = parser.add_argument
    add("--fix", action="append", default=[], metavar="NAME", help="a fix or a wrong fix. May be repeated")
    add("--data", action="store_true", help="first print the schema, the row counts and the columns' ranges")
    declare_server(parser)
    declare_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Print the measurements, and return 1 if the symptom doesn't show."""
    case = chosen_case(options, unfinished=True)
    fixes = [fix_named(case, name) for name in options.fix]
    bench = open_bench(options)
    measurements = _measurements(bench, case)
    try:
        if options.data:
            with bench.server(case) as server:
                print(printable(describe_database(server)), end="\n\n", flush=True)
        for block in measurements.take(fixes):
            print(printable(block), flush=True)
    except SqlError as error:
        raise CaseError(f"{case.name} can't be measured: {error}") from None
    return int(measurements.is_symptom_missing)


def _measurements(bench: Bench, case: Case) -> Measurements | OutageMeasurements | TuningMeasurements:
    if isinstance(case, TuningCase):
        return TuningMeasurements(bench, case)
    return OutageMeasurements(bench, case) if isinstance(case, Outage) else Measurements(bench, case)
