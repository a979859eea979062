"""Parsing SQL with sqlglot so that it can be written out again. Import this late: sqlglot is slow to load."""

import logging
import re

import sqlglot
from sqlglot import exp

_CALL = re.compile(r"'(?:[^']|'')*'|\b([a-z]\w*_\w+)(?=\()", re.I)
_MARK = "verbatim__"

logging.getLogger("sqlglot").addHandler(logging.NullHandler())


def parse(sql: str, dialect: str, *, partly: bool = False) -> exp.Expr | None:
    """Return a statement's tree, or None if it can't be parsed. With `partly`, as much of it as can."""
    special = sqlglot.Dialect.get_or_raise(dialect).parser_class.FUNCTION_PARSERS

    def marked(call: re.Match[str]) -> str:
        # sqlglot would take a user's `week_start` for some other database's function, and translate it.
        return _MARK + call[0] if call[1] and call[1].upper() not in special else call[0]

    level = sqlglot.ErrorLevel.IGNORE if partly else None
    try:
        tree = sqlglot.parse_one(_CALL.sub(marked, sql), dialect, error_level=level)
    except (sqlglot.errors.SqlglotError, AttributeError, IndexError, TypeError, RecursionError):
        return None
    return tree


def written(tree: exp.Expr, dialect: str) -> str:
    """Return the SQL of a tree that `parse` gave, or of a part of one."""
    return tree.sql(dialect, normalize_functions=False).replace(_MARK, "")
