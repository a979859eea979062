"""Comparing SQL by its parsed form. What can't be parsed is the same only if its text is."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlglot import exp

_COMPARISONS = ("in", "any", "all", "array")
_MIRRORED = {"gt": "lt", "gte": "lte"}


def is_same_expression(one: str, other: str, dialect: str) -> bool:
    """Return whether two expressions differ only in parentheses, order and the casts that widening adds."""
    return one == other or expression_form(one, dialect) == expression_form(other, dialect)


@lru_cache(maxsize=1024)
def expression_form(sql: str, dialect: str) -> Hashable:
    """Return a value that is equal for expressions that mean the same, as far as their form shows."""
    tree = _parse(sql, dialect)
    return _form(tree) if tree else sql


def implies(predicate: str, other: str, dialect: str) -> bool:
    """Return whether every row that meets `predicate` meets `other`. An empty one is met by all."""
    if not other or predicate == other:
        return True
    given = {_form(term) for term in _conjuncts(predicate, dialect)}
    wanted = _conjuncts(other, dialect)
    return bool(wanted) and all(
        _form(term) in given or any(_form(choice) in given for choice in _choices(term)) for term in wanted
    )


def pinned_by(predicate: str, dialect: str) -> set[Hashable]:
    """Return the forms of the expressions that a predicate holds to one value."""
    pinned = set()
    for term in _conjuncts(predicate, dialect):
        operand = term.this.unnest() if term.key == "not" else term
        if operand.key == "column":
            pinned.add(_form(operand))
        elif term.key == "is" and not term.args.get("negate") and term.expression.key == "null":
            pinned.add(_form(term.this))
        elif term.key == "eq" and not any(node.key in ("column", "any") for node in term.expression.walk()):
            pinned.add(_form(term.this, is_compared=True))
    return pinned


def is_same_code(one: str, other: str, dialect: str) -> bool:
    """Return whether two pieces of code differ only in spacing, comments and the case of keywords."""
    return one == other or _tokens(one, dialect) == _tokens(other, dialect)


@lru_cache(maxsize=1024)
def _tokens(sql: str, dialect: str) -> Hashable:
    import sqlglot

    try:
        tokens = sqlglot.tokenize(sql, dialect)
    except sqlglot.errors.SqlglotError:
        return sql
    as_written = ("STRING", "IDENTIFIER", "VAR")
    return tuple(
        (kind := token.token_type.name, token.text if kind.endswith(as_written) else token.text.upper())
        for token in tokens
    )


def _parse(sql: str, dialect: str) -> "exp.Expr | None":
    import sqlglot

    try:
        return sqlglot.parse_one(sql, dialect, into=sqlglot.exp.Condition) if sql else None
    except (sqlglot.errors.SqlglotError, RecursionError):
        return None


def _conjuncts(sql: str, dialect: str) -> "list[exp.Expr]":
    tree = _parse(sql, dialect)
    return list(_operands(tree, "and")) if tree else []


def _operands(node: "exp.Expr", connective: str) -> "Iterator[exp.Expr]":
    node = node.unnest()
    if node.key == connective:
        yield from _operands(node.this, connective)
        yield from _operands(node.expression, connective)
    elif node.key == "between" and connective == "and" and not node.args.get("symmetric"):
        yield node.this >= node.args["low"]
        yield node.this <= node.args["high"]
    else:
        yield node


def _choices(node: "exp.Expr") -> "Iterator[exp.Expr]":
    """Yield the alternatives of an OR, or of the `= ANY (ARRAY[...])` that IN is stored as."""
    yield from _operands(node, "or")
    if node.key == "eq" and node.expression.key == "any":
        for array in (one for one in node.expression.walk() if one.key == "array"):
            yield from (node.this.eq(value) for value in array.expressions)


def _form(node: object, is_compared: bool = False) -> Hashable:
    from sqlglot import exp

    if isinstance(node, list):
        return tuple(_form(item, is_compared) for item in node)
    if not isinstance(node, exp.Expr):
        return str(node)
    if isinstance(node, exp.Paren):
        return _form(node.this, is_compared)
    if isinstance(node, exp.Introducer):
        return _form(node.expression)
    if isinstance(node, exp.Identifier):
        return node.name
    if isinstance(node, exp.Cast) and not any(node.to.find_all(exp.DataTypeParam)):
        target = node.to.sql("postgres").removesuffix("[]")
        if target in ("TEXT", "VARCHAR", "BPCHAR"):
            return _form(node.this, is_compared)
        # Elsewhere a cast to a wider number changes the arithmetic.
        if is_compared and (target in ("BIGINT", "DECIMAL") or (target == "INT" and node.this.is_string)):
            return _form(exp.Literal.number(node.name) if node.this.is_string else node.this, True)
    if node.key in ("and", "or") or (node.key == "between" and not node.args.get("symmetric")):
        connective = "or" if node.key == "or" else "and"
        return connective, frozenset(_form(term) for term in _operands(node, connective))
    if node.key in ("eq", "neq"):
        return node.key, frozenset(_form(side, True) for side in (node.this, node.expression))
    if node.key in ("lt", "lte", "gt", "gte"):
        sides = [node.expression, node.this] if node.key in _MIRRORED else [node.this, node.expression]
        return _MIRRORED.get(node.key, node.key), _form(sides, True)
    arguments = {name: value for name, value in node.args.items() if value not in (None, [])}
    return node.key, tuple(
        (name, _form(arguments[name], node.key in _COMPARISONS)) for name in sorted(arguments)
    )
