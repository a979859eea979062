"""Describe a corpus: how its cases are spread, and what each one is."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.discovery import find_cases
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.shifts.shift import Shift
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.cases.train_eval import family_of, split_of
from pytest_diagbench.cases.variants import variants_of
from pytest_diagbench.engines import NAMES
from pytest_diagbench.results.reports.text import Rows, columns

_TRAITS: Mapping[str, Callable[[Case], object]] = {
    "a second fix": lambda case: len(case.fixes) > 1,
    "a wrong fix": lambda case: case.wrong_fixes,
    "a twin": lambda case: case.spec.twin,
    "a workload to rewrite": lambda case: case.spec.rewrite,
    "nothing to change": lambda case: case.spec.expect,
    "no fix (unproven)": lambda case: case.spec.unproven,
    "seeded variants": variants_of,
}
_SPREADS: Mapping[str, Callable[[Case], Iterable[str]]] = {
    "task": lambda case: [case.spec.task],
    "difficulty": lambda case: [case.spec.difficulty],
    "split": lambda case: [split_of(case)],
    "category": lambda case: [case.spec.category],
    "symptom": lambda case: {symptom.kind for symptom in case.spec.symptom},
    "access": lambda case: case.spec.access,
    "dataset": lambda case: filter(None, [case.spec.dataset]),
    "has": lambda case: [name for name, has in _TRAITS.items() if has(case)],
}
_OUTAGE_TRAITS: Mapping[str, Callable[[Outage], object]] = {
    **{name: _TRAITS[name] for name in ("a second fix", "a wrong fix")},
    "a budget": lambda case: any(most for _, most in case.outage.budgets),
    "later events": lambda case: case.outage.events,
    "a part to escalate": lambda case: case.outage.expect,
}
_OUTAGE_SPREADS: Mapping[str, Callable[[Outage], Iterable[str]]] = {
    "application": lambda case: [case.outage.application],
    **{name: _SPREADS[name] for name in ("difficulty", "split", "category", "access")},
    "lever": lambda case: case.outage.levers,
    "has": lambda case: [name for name, has in _OUTAGE_TRAITS.items() if has(case)],
}
_SHIFT_SPREADS: Mapping[str, Callable[[Shift], Iterable[str]]] = {
    "application": _OUTAGE_SPREADS["application"],
    "size": lambda case: [f"{len(case.parts):2}"],
}
_TUNING_SPREADS: Mapping[str, Callable[[TuningCase], Iterable[str]]] = {
    name: _OUTAGE_SPREADS[name] for name in ("application", "difficulty", "split", "access")
}
C = TypeVar("C", bound=Case)


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="folders or case names (default: the corpus)"
    )
    parser.add_argument("--markdown", action="store_true", help="as Markdown, with a table of the cases too")


def run(options: argparse.Namespace) -> int:
    """Print the tables."""
    cases = [load_case(folder) for folder in find_cases(options.paths)]
    shifts = [case for case in cases if isinstance(case, Shift)]
    outages = [
        case for case in cases if isinstance(case, Outage) and not isinstance(case, Shift | TuningCase)
    ]
    tunings = [case for case in cases if isinstance(case, TuningCase)]
    others = [case for case in cases if not isinstance(case, Outage)]
    tables = [(_spread("cases", others, _SPREADS), _cases(others))] if others else []
    tables += [(_spread("outages", outages, _OUTAGE_SPREADS), _outages(outages))] if outages else []
    tables += [(_spread("shifts", shifts, _SHIFT_SPREADS), _shifts(shifts))] if shifts else []
    tables += [(_spread("tuning", tunings, _TUNING_SPREADS), _tunings(tunings))] if tunings else []
    if options.markdown:
        print("\n\n".join(_markdown(table) for both in tables for table in both))
    else:
        print("\n\n".join("\n".join(columns(spread)) for spread, _ in tables))
    return 0


def _spread(noun: str, cases: Sequence[C], spreads: Mapping[str, Callable[[C], Iterable[str]]]) -> Rows:
    def cells(counts: Iterable[int]) -> list[str]:
        listed = list(counts)
        return [*map(str, listed), str(sum(listed))]

    engines = Counter[str](case.spec.engine for case in cases)
    rows = [("", "", *NAMES, "all"), (noun, "", *cells(engines[name] for name in NAMES))]
    for title, values_of in spreads.items():
        counts = Counter[tuple[str, str]]((v, case.spec.engine) for case in cases for v in values_of(case))
        for index, value in enumerate(sorted({value for value, _ in counts})):
            rows.append(("" if index else title, value, *cells(counts[value, name] for name in NAMES)))
    return rows


def _cases(cases: Sequence[Case]) -> Rows:
    rows = [
        (c.name, c.spec.engine, c.spec.task, c.spec.category, c.spec.difficulty, family_of(c), split_of(c))
        for c in cases
    ]
    return [("Case", "Engine", "Task", "Category", "Difficulty", "Family", "Split"), *rows]


def _outages(cases: Sequence[Outage]) -> Rows:
    rows = [
        (c.name, c.spec.engine, c.outage.application, ", ".join(c.outage.levers), family_of(c), split_of(c))
        for c in cases
    ]
    return [("Outage", "Engine", "Application", "Levers", "Family", "Split"), *rows]


def _shifts(cases: Sequence[Shift]) -> Rows:
    rows = [(c.name, c.spec.engine, str(len(c.parts)), str(len(c.late)), split_of(c)) for c in cases]
    return [("Shift", "Engine", "Outages", "Of those, late", "Split"), *rows]


def _tunings(cases: Sequence[TuningCase]) -> Rows:
    rows = [
        (c.name, c.spec.engine, c.outage.application, f"{c.outage.objective.growth / 1e6:g} MB", split_of(c))
        for c in cases
    ]
    return [("Tuning", "Engine", "Application", "Space allowed", "Split"), *rows]


def _markdown(rows: Rows) -> str:
    heading, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *body])
