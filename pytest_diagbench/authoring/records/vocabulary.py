"""Translating a record's words for its category, engine and criterion into ours."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from pytest_diagbench.authoring.records.field_map import Criterion, EngineName, ValueMap
from pytest_diagbench.authoring.records.rows import fold
from pytest_diagbench.cases.schema import CATEGORIES

Ours = TypeVar("Ours", bound=str)

_NOT_SAID = {"", "n/a", "#n/a", "na", "none", "null", "\\n", "unknown", "?"}
# These are searched for in folded text.
_ENGINES: Mapping[EngineName, str] = {"postgres": r"postgre|pgsql|^(?:pg|psql)(?![a-z])", "mysql": "mysql"}
# These are searched for in prose, where Chinese or an underscore may stand right beside a name.
_NAMES: Mapping[EngineName, str] = {
    "postgres": r"postgre(?:s|s?[ -]?sql)?|pgsql",
    "mysql": r"mysqld?|innodb|myisam",
}
_SIGNS: Mapping[EngineName, str] = {
    "postgres": r"psql|pg ?(?:9|1\d)(?!\d)|pg_[a-z]+|pgbouncer|pgpool|pgbackrest|pgvector|psycopg|autovacuum"
    r"|patroni|postgis|timescaledb|citus|alloydb",
    "mysql": r"mysql[a-z]+|mariadb|vitess|galera|xtradb|xtrabackup|proxysql|binlogs?|gtids?|gh-ost"
    r"|pt-online-schema-change",
}
_CRITERIA: Mapping[Criterion, str] = {
    "slowdown": "^(?:slowdown|performancedegradation)$",
    "blocking": "^(?:blocking|blockingtimeout)$",
    "error": "^(?:error|executionerror)$",
}


class Untranslatable(Exception):
    """A record's word has no counterpart among ours. The message says why the record is bad."""


def engine_of(words: Sequence[str], values: ValueMap) -> EngineName | None:
    """Return the engine that `words` name, if any. Raises `Untranslatable` if that is in doubt."""
    return _one_of("engine", words, values.engine, _ENGINES)


def engines_in(masked: str, written: str) -> tuple[EngineName, ...]:
    """Return the engines that a record's prose names.

    Only where it names none do their tools and parts count, and the links and hosts that masking removes.
    """
    by_name = tuple(engine for engine, pattern in _NAMES.items() if _has_word(pattern, masked))
    return by_name or tuple(e for e in _NAMES if _has_word(f"{_NAMES[e]}|{_SIGNS[e]}", written))


def _has_word(pattern: str, text: str) -> bool:
    return bool(re.search(rf"(?<![a-z])(?:{pattern})(?![a-z])", text, re.IGNORECASE))


def criterion_of(words: Sequence[str], values: ValueMap) -> Criterion | None:
    """Return the criterion that `words` name, if any. Raises `Untranslatable` if that is in doubt."""
    return _one_of("criterion", words, values.criterion, _CRITERIA)


def category_of(words: Sequence[str], values: ValueMap, is_public: Callable[[str], bool]) -> str | None:
    """Return the category of several labels: the first that is mapped, else a known one, else the first."""
    mapped = {fold(theirs): ours for theirs, ours in values.category.items()}
    known = {fold(name): name for name in CATEGORIES}
    others = [word for word in words if fold(word) not in {*mapped, *_NOT_SAID}]
    candidates = [
        *(mapped.get(fold(word)) for word in words),
        *(known.get(re.sub(r"\W", "", fold(word))) for word in others),
        *map(_snake_case, filter(is_public, others)),
    ]
    return next(filter(None, candidates), None)


def _snake_case(word: str) -> str | None:
    """Return `word` in snake case, or None if it can't be written in a-z without losing a part."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))
    name = re.sub(r"[\W_]+", "_", plain).strip("_")
    return name if re.fullmatch("[a-z][a-z0-9_]*", name) else None


def _one_of(
    field: str, words: Sequence[str], theirs: Mapping[str, Ours | None], patterns: Mapping[Ours, str]
) -> Ours | None:
    mapped = {fold(word): ours for word, ours in theirs.items()}
    found: set[Ours | None] = set()
    for word in words:
        if fold(word) in mapped:
            found.add(mapped[fold(word)])
        elif matches := {ours for ours, pattern in patterns.items() if re.search(pattern, fold(word))}:
            found |= matches
        elif fold(word) not in _NOT_SAID:
            raise Untranslatable(
                f"its {field} {word!r} is not one of {', '.join(patterns)}; "
                f"say which it is under `values.{field}` in a --mapping file"
            )
    found.discard(None)
    if len(found) > 1:
        raise Untranslatable(
            f"it gives more than one {field} ({', '.join(words)}); "
            f"leave one, or say which under `values.{field}` in a --mapping file"
        )
    return next(iter(found), None)
