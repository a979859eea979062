"""Making code decide by chance whatever it leaves open, which shows the answers that depend on a plan."""

import re
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""'(?:[^']|'')*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/|\$\w*\$|order\s+by\b|distinct\s+on\b|\w+|[();]|\Z""",
    re.I | re.S,
)
_AFTER_ORDER = {*("limit", "offset", "fetch", "for", "lock", "into", "loop"), *("rows", "range", "separator")}
_LISTS = {"string_agg", "array_agg", "json_agg", "jsonb_agg", "group_concat", "array"}
_BY_POSITION = {"row_number", "lag", "lead", "first_value", "last_value", "nth_value", "ntile"}


@dataclass
class _Level:
    """What is known of the text between two parentheses, or of a whole statement."""

    opener: str = ""
    """The word before the parenthesis."""
    is_fixed: bool = False
    """Whether one more sort key would be refused here, or would mean something else."""
    is_in_order: bool = False
    is_sorted: bool = False


def shuffled(sql: str, random_sql: str, *, outermost: bool = True) -> str:
    """Return `sql` with a random last key in each ORDER BY, and a random order under each bare LIMIT.

    Without `outermost`, the statement's own clauses are left alone.
    """
    levels, pieces, copied = [_Level(is_fixed=not outermost)], [], 0
    previous = closed = ""
    for token in _TOKEN.finditer(sql):
        word, level = " ".join(token[0].lower().split()), levels[-1]
        ends = word in (")", ";", "") or word.startswith("$")
        addition = ""
        if level.is_in_order and (ends or word in _AFTER_ORDER):
            addition, level.is_in_order = f"\n, {random_sql} ", False
        elif not level.is_sorted and (
            word == "limit" or (level.opener in _LISTS and word in (")", "separator"))
        ):
            addition, level.is_sorted = f" ORDER BY {random_sql} ", True
        if addition and not level.is_fixed:
            pieces += [sql[copied : token.start()], addition]
            copied = token.start()
        if word == "(":
            has_peers = previous in ("group", "exists") or (previous == "over" and closed not in _BY_POSITION)
            levels.append(_Level(previous, is_fixed=has_peers))
        elif word == ")" and len(levels) > 1:
            closed = levels.pop().opener
        elif ends:
            levels = [_Level(is_fixed=not outermost)]
        elif word == "order by":
            level.is_in_order = level.is_sorted = True
        elif word in ("union", "intersect", "except", "window") or (
            word == "distinct" and previous not in ("is", "not")
        ):
            level.is_fixed = True
        previous = word
    return "".join(pieces) + sql[copied:]
