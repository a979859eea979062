"""Changes to the data that a true equivalent follows, and a remembered answer doesn't."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pytest_diagbench.engines.catalog import Relation
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.engines.facts import Fact

# Numbers come first, while the workload's filters on text and dates still select rows.
_KINDS_BY_ROUND = (("number", "decimal", "float"), ("text", "boolean", "date", "zoned"))
CHANGE_SECONDS = 600.0
# Emptying a table takes quadratic time if a foreign key to it has no index.
_EMPTYING_SECONDS = 10.0


@dataclass(frozen=True)
class Change:
    """A statement, and smaller ones to try in its place if a constraint refuses it."""

    sql: str
    fallbacks: tuple["Change", ...] = ()
    seconds: float = CHANGE_SECONDS
    """How long the control server may take over it, before it is left out."""


def code_in_play(sql: str, facts: Iterable[Fact], relations: Sequence[Relation]) -> set[Fact]:
    """Return the views, routines, triggers and policies that `sql` may reach, going by names."""
    code = {fact for fact in facts if fact.kind in ("view", "routine", "trigger", "policy")}
    reached: set[Fact] = set()
    while more := {fact for fact in code - reached if _is_reached(fact, _text(sql, reached), relations)}:
        reached |= more
    return reached


def tables_in_play(sql: str, facts: Iterable[Fact], relations: Sequence[Relation]) -> list[Relation]:
    """Return the tables that `sql`, or the code that it may reach, mentions."""
    text = _text(sql, code_in_play(sql, facts, relations))
    return [relation for relation in relations if _mentions(text, relation.name)]


def _text(sql: str, code: Iterable[Fact]) -> str:
    return " ".join([sql, *(fact.body for fact in code)]).lower()


def _is_reached(fact: Fact, text: str, relations: Sequence[Relation]) -> bool:
    if fact.kind in ("view", "routine"):
        return _mentions(text, fact.name)
    return any(
        _mentions(text, table.name) and _mentions(fact.shape.lower(), table.name) for table in relations
    )


def _mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(name.lower().rpartition('.')[2])}(?!\w)", text) is not None


def rounds(engine: Engine, relations: Sequence[Relation]) -> list[list[Change]]:
    """Return the changes to make before each comparison.

    Keys are left alone, so that joins still find their rows.
    """
    first, second = ([*_updates(engine, relations, kinds)] for kinds in _KINDS_BY_ROUND)
    return [[*_deletions(engine, relations), *first], second]


def emptying(relations: Sequence[Relation]) -> list[Change]:
    """Return changes that empty the tables, for an answer that no round moved, such as a count of keys."""
    parents = [relation for relation in relations if relation.referenced]
    # Each sweep gets at least one more parent past the foreign keys.
    order = [*(relation for relation in relations if not relation.referenced), *parents * len(parents)]
    return [Change(f"DELETE FROM {relation.sql}", seconds=_EMPTYING_SECONDS) for relation in order]


def _deletions(engine: Engine, relations: Sequence[Relation]) -> Iterator[Change]:
    for relation in relations:
        if not relation.referenced:
            steady = [column for column in relation.columns if not column.is_temporal]
            yield Change(
                f"DELETE FROM {relation.sql} WHERE mod({engine.statements.row_hash_sql(steady)}, 5) = 0"
            )


def _updates(engine: Engine, relations: Sequence[Relation], kinds: Sequence[str]) -> Iterator[Change]:
    for relation in relations:
        columns = [column for column in relation.columns if column.free and column.kind in kinds]
        assignments = [f"{column.sql} = {engine.statements.other_value_sql(column)}" for column in columns]
        if assignments:
            each = tuple(Change(f"UPDATE {relation.sql} SET {one}") for one in assignments)
            together = f"UPDATE {relation.sql} SET {', '.join(assignments)}"
            yield Change(together, each if len(each) > 1 else ())
