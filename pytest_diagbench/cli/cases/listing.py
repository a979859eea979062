"""List cases."""

import argparse
import sys

from pytest_diagbench.cases.discovery import find_cases
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.shifts.shift import Shift
from pytest_diagbench.errors import CaseError
from pytest_diagbench.results.reports.text import columns, printable


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="folders or case names (default: the corpus)"
    )


def run(options: argparse.Namespace) -> int:
    """Print a table of the cases, and return 1 if any doesn't load."""
    rows = [("case", "engine", "task", "category", "difficulty", "symptom", "smoke", "unproven")]
    status = 0
    for folder in find_cases(options.paths):
        try:
            case = load_case(folder)
        except CaseError as error:
            print(printable(str(error)), file=sys.stderr)
            status = 1
            continue
        spec = case.spec
        symptoms = ", ".join(dict.fromkeys(symptom.kind for symptom in spec.symptom))
        if isinstance(case, Outage):
            kind = "shift" if isinstance(case, Shift) else "cost" if spec.task == "tune" else "outage"
            symptoms = f"{kind} in {case.outage.application}"
        rows.append(
            (
                folder.name,
                spec.engine,
                spec.task,
                spec.category,
                spec.difficulty,
                symptoms,
                "yes" * spec.smoke,
                "yes" * spec.unproven,
            )
        )
    for line in columns(rows):
        print(line)
    return status
