"""What some code asks of each column: the constants that it is compared with, its joins and its order."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from pytest_diagbench.engines.tables import TableDefinition
from pytest_diagbench.workload.parsing import parse, written
from pytest_diagbench.workload.reach import bare

Place = tuple[str, str]
"""A table's SQL and a column's."""

_START = re.compile(r"\b(?:(select|perform|update|delete|with \w+ as)|if|elsif|elseif|return|while)\b", re.I)
_NOISE = re.compile(
    r"\binto\s+(strict\s+)?[\w@.]+(\s*,\s*[\w@.]+)*|\$[a-z_]*\$.*|\b_(utf8\w*|latin1)(?=')", re.I
)
_SIGNS: dict[type[exp.Expr], str] = {
    exp.EQ: "=",
    exp.NullSafeEQ: "=",
    exp.NEQ: "<>",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
}
_MIRRORED = str.maketrans("<>", "><")


@dataclass(frozen=True)
class Filter:
    """A comparison of a column, or of an expression over it, with something that is no column."""

    place: Place
    operand: str
    """The column or the expression, in SQL."""
    sign: str
    value: str | None
    """None for a parameter or a variable."""
    variable: str = ""


@dataclass
class Predicates:
    """The filters, joins and sort keys of some code."""

    filters: list[Filter] = field(default_factory=list)
    joins: list[tuple[Place, Place]] = field(default_factory=list)
    sort_keys: list[Place] = field(default_factory=list)


def predicates_of(
    sql: str, tables: Sequence[TableDefinition], dialect: str, evaluate: Callable[[str], str | None]
) -> Predicates:
    """Return what `sql` asks of `tables`, as far as it parses. `evaluate` works out a constant expression."""
    trees = list(_trees(sql, dialect))
    names, found = _Names(tables, trees, dialect), Predicates()
    for tree in trees:
        for left, sign, right in _comparisons(tree):
            terms, others = names.terms(left), names.terms(right)
            if terms and others:
                found.joins += [(a, b) for a in terms for b in others if sign == "=" and a != b]
                continue
            if others:
                terms, right, sign = others, left, sign if sign == "<>" else sign.translate(_MIRRORED)
            if variable := right.find(exp.Column, exp.Parameter, exp.Placeholder):
                found.filters += [Filter(*term, sign, None, variable.name.lower()) for term in terms.items()]
            elif terms:
                is_plain = isinstance(right, exp.Literal)
                if (value := right.name if is_plain else evaluate(written(right, dialect))) is not None:
                    found.filters += [Filter(*term, sign, value) for term in terms.items()]
        for node in tree.find_all(exp.Ordered, exp.Min, exp.Max):
            found.sort_keys += names.terms(node.this) if node.this else ()
        for join in tree.find_all(exp.Join):
            for name in join.args.get("using") or ():
                places = names.everywhere(name.name)
                found.joins += [(a, b) for a in places for b in places if a < b]
    return found


def _trees(sql: str, dialect: str) -> Iterator[exp.Expr]:
    """Parse each query, also those in the midst of a routine's statements."""
    for part in sql.split(";"):
        part = _NOISE.sub(" ", re.sub(r"^.*?\bAS \$\w*\$", "", part))
        starts = list(_START.finditer(part))
        for start in [next((one for one in starts if one[1]), starts[0])] if starts else []:
            is_query = start[1] and start[1].lower() != "perform"
            text = part[start.start() :] if is_query else "SELECT " + part[start.end() :]
            if tree := parse(text, dialect, partly=True):
                yield tree


def _comparisons(tree: exp.Expr) -> Iterator[tuple[exp.Expr, str, exp.Expr]]:
    for node in tree.walk():
        sides: list[tuple[str, exp.Expr | None]] = []
        if sign := _SIGNS.get(type(node)):
            array = node.expression.find(exp.Array) if node.expression else None
            is_assignment = isinstance(node.parent, exp.Update)
            sides = (
                []
                if is_assignment
                else [(sign, one) for one in (array.expressions if array else [node.expression])]
            )
        elif isinstance(node, exp.Between):
            sides = [(">=", node.args.get("low")), ("<=", node.args.get("high"))]
        elif isinstance(node, exp.In):
            query = node.args.get("query")
            sides = [("=", one) for one in (query.selects[:1] if query else node.expressions)]
        elif isinstance(node, exp.Like | exp.ILike):
            sides = [("LIKE", node.expression)]
        yield from ((node.this, sign, other) for sign, other in sides if other and node.this)


class _Names:
    """Finds the columns of tables that a name in a query stands for, through aliases and views."""

    def __init__(self, tables: Sequence[TableDefinition], trees: Sequence[exp.Expr], dialect: str) -> None:
        self._dialect = dialect
        self._columns: dict[str, list[tuple[str, Place]]] = defaultdict(list)
        for table in tables:
            for column in table.columns:
                self._columns[bare(column)].append((bare(table.name), (table.sql, column)))
        self._aliases: dict[str, list[exp.Expr]] = defaultdict(list)
        for alias in (alias for tree in trees for alias in tree.find_all(exp.Alias)):
            if alias.this:
                self._aliases[alias.alias.lower()].append(alias.this)

    def everywhere(self, name: str) -> list[Place]:
        return [place for _, place in self._columns[name.lower()]]

    def terms(self, node: exp.Expr, depth: int = 0) -> dict[Place, str]:
        """The columns that an expression over one name may mean, each with the expression in its terms."""
        while isinstance(node, exp.Paren | exp.Cast) and node.this:
            node = node.this
        columns = list(node.find_all(exp.Column))
        if len(columns) != 1 or node.find(exp.Select, exp.AggFunc) or depth > 2:
            return {}
        column, name = columns[0], columns[0].name.lower()
        if not (inner := {place: place[1] for place in self._in_scope(column)}):
            inner = {place: place[1] for place in self.everywhere(name)}
            for aliased in self._aliases[name]:
                inner |= self.terms(aliased, depth + 1)
        if node is column:
            return inner
        text = written(
            node.transform(lambda n: exp.var("_column_") if isinstance(n, exp.Column) else n), self._dialect
        )
        return {place: text.replace("_column_", f"({operand})") for place, operand in inner.items()}

    def _in_scope(self, column: exp.Column) -> list[Place]:
        scope: exp.Expr | None = column
        while scope := scope and scope.find_ancestor(exp.Select, exp.Update, exp.Delete):
            tables = {
                table.name.lower()
                for table in scope.find_all(exp.Table)
                if table.find_ancestor(exp.Select, exp.Update, exp.Delete) is scope
                and column.table.lower() in ("", table.alias_or_name.lower())
            }
            if places := [place for table, place in self._columns[column.name.lower()] if table in tables]:
                return places
        return []
