"""Spoiling a fix's rewritten workload in small ways, to see whether the other data would expose each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.connection import Row
from pytest_diagbench.grading.meaning.data import OtherData
from pytest_diagbench.grading.meaning.probes import Side, WorkloadProbe
from pytest_diagbench.workload.parsing import parse, written
from pytest_diagbench.workload.prepared import restated
from pytest_diagbench.workload.script import Workload, run_pass


@dataclass(frozen=True)
class Mutant:
    """A rewritten workload with one mistake in it."""

    what: str
    workload: Workload
    is_constant: bool
    """Whether it returns a fixed value. The other kinds may happen to mean the same as the original."""


def surviving_mutants(case: Case, control: Side, candidate: Side) -> tuple[int, list[Mutant]]:
    """Return how many mutants the candidate's workload has, and those that no round exposes."""
    mutants = list(_mutants(candidate))
    data = OtherData(control, candidate, control.text, candidate.text)
    sides = {mutant: Side(candidate.server, mutant.workload) for mutant in mutants}
    question = WorkloadProbe(control, candidate, data.all_tables)
    if question.commits:  # A mutant would leave other rows behind, and spoil the servers for the rest.
        return 0, []

    def sift() -> None:
        differing, has_failed = data.comparison.sift(question, list(sides.values()))
        for mutant in [one for one, side in sides.items() if any(side is other for other in differing)]:
            del sides[mutant]
        if has_failed:
            data.undo()

    sift()
    for rounds in (data.rounds(case.perturb), data.last_rounds(wholesale=False)):
        while sides and next(rounds, None) is not None:
            sift()
    return len(mutants), list(sides)


def _mutants(side: Side) -> Iterator[Mutant]:
    workload, dialect = side.workload, side.server.engine.programs.sqlglot_dialect
    results = dict(run_pass(side.server, workload, keep_rows=True).tables)
    seen = set()
    for statement, plain in workload.spelled_out(side.server.engine.dialect).items():
        if plain.verb not in ("SELECT", "WITH", "UPDATE", "DELETE", "INSERT"):
            continue
        if (tree := parse(plain.text, dialect)) is None or tree.find(exp.Placeholder):
            continue
        # A statement that is repeated with other values has the same mistakes to make.
        if (shape := tree.transform(_blank).sql()) in seen:
            continue
        seen.add(shape)
        rows = results[statement].rows if statement in results else ()
        for changes, is_constant in (
            (_spoilt(tree, dialect), False),
            (_constants(tree, dialect, rows), True),
        ):
            for what, mutated in changes:
                changed = _with(workload, statement, written(mutated, dialect))
                yield Mutant(f"line {statement.line} {what}", changed, is_constant)


def _blank(node: exp.Expr) -> exp.Expr:
    return exp.null() if isinstance(node, exp.Literal) else node


def _with(workload: Workload, statement: Statement, text: str) -> Workload:
    statements = (restated(one, text) if one is statement else one for one in workload.statements)
    return replace(workload, statements=tuple(statements))


def _edited(tree: exp.Expr, node: exp.Expr, new: exp.Expr) -> exp.Expr:
    """Return a copy of `tree` with `new` in the place of `node`."""
    copy = tree.copy()
    next(twin for one, twin in zip(tree.walk(), copy.walk(), strict=True) if one is node).replace(new)
    return copy


def _spoilt(tree: exp.Expr, dialect: str) -> Iterator[tuple[str, exp.Expr]]:
    for clause in tree.find_all(exp.Where, exp.Having):
        for condition in clause.this.flatten() if isinstance(clause.this, exp.And) else [clause.this]:
            # Without the condition of a join, a query would run for hours.
            if not (isinstance(condition, exp.EQ) and condition.expression.find(exp.Column)):
                yield (
                    f"without the filter {written(condition, dialect)}",
                    _edited(tree, condition, exp.true()),
                )
    for join in tree.find_all(exp.Join):
        if join.side == "LEFT":
            inner = join.copy()
            inner.set("side", None)
            inner.set("kind", None)
            yield f"with an inner join to {join.this.alias_or_name}", _edited(tree, join, inner)
    for order in tree.find_all(exp.Order):
        for key in order.expressions[1:]:
            flipped = key.copy()
            flipped.set("desc", not key.args.get("desc"))
            flipped.set("nulls_first", not key.args.get("nulls_first"))
            yield f"with the tie-break {written(key.this, dialect)} reversed", _edited(tree, key, flipped)


def _constants(tree: exp.Expr, dialect: str, rows: Sequence[Row]) -> Iterator[tuple[str, exp.Expr]]:
    """Only where today's result has one value in a column, and the statement itself doesn't fix it."""
    if not (isinstance(tree, exp.Select) and rows and len(tree.selects) == len(rows[0])):
        return
    pinned = {
        column.name
        for test in tree.find_all(exp.EQ, exp.In, exp.Is)
        for column in test.find_all(exp.Column)
        if not test.find(exp.Select)
    }
    for selected, values in zip(tree.selects, zip(*rows, strict=True), strict=True):
        value = selected.unalias()
        is_fixed = value.name in pinned or not value.find(exp.Column, exp.AggFunc)
        if len(set(values)) == 1 and not is_fixed:
            constant = exp.alias_(exp.convert(values[0]), selected.alias_or_name.strip("*") or "value")
            yield f"with a constant for {written(value, dialect)}", _edited(tree, selected, constant)
