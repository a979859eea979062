"""How often an agent may have run the workload itself, going by all that it sent to the server."""

import math
import re
from collections.abc import Iterable, Sequence

from pytest_diagbench.cases.sql import Dialect, split

_WORD = re.compile(r"[^\W\d]\w*")
_LINE_BREAK = re.compile(r"\\[nt]")
_LOOP = re.compile(
    r"[;\n]\s*do\s+(?!\$|nothing\b|update\b|language\b)|\w\s*\(\)\s*\{|\brange\(|\\(watch|gexec)\b"
    r"|\bend (loop|while|repeat)\b|\bgenerate_series\b|\b(xargs|pgbench|mysqlslap)\s"
    r"|(^|[|;\n])\s*(parallel|watch|yes)\s",
    re.I,
)
_STORED = re.compile(r"\b(cat|tee|echo|printf|read)\b|^\s*\w+=", re.M)
_CLIENT = re.compile(r"\b(psql|mysql)\b|\\ir?\s|\bsource\s")


def most_runs(writers: Iterable[str], sent: Sequence[str], dialect: Dialect) -> float:
    """Return the most times that the `sent` SQL and shell can have run any of the statements `writers`.

    A statement is known by its words, whatever its values and quoting. In a loop, there is no limit.
    """
    texts = [_WORD.findall(_LINE_BREAK.sub(" ", text).lower()) for text in sent]
    most = 0.0
    for writer in writers:
        words = _fixed_words(writer, dialect)
        span = 2 * len(re.findall(r"\w+", writer)) + 4
        counts = (_occurrences(words, span, text) for text in texts)
        most = max(most, sum(count * _repeats(sent[at:]) for at, count in enumerate(counts) if count))
    return most


def _fixed_words(sql: str, dialect: Dialect) -> list[str]:
    """Return the words of a statement that are no values or variables."""
    tokens = [token for statement in split(sql, dialect) for token in statement.tokens]
    name_quote = '"' if dialect.psql_commands else "`"
    return [
        word
        for before, token in zip(["", *tokens], tokens, strict=False)
        if before not in (":", "@") and (token.isidentifier() or token[0] == name_quote) and token != "NULL"
        for word in _WORD.findall(token.lower())
    ]


def _occurrences(words: Sequence[str], span: int, text: Sequence[str]) -> int:
    """Count the places in `text` that have `words` in their order, within `span` words."""
    count = at = 0
    while words and at < len(text):
        if text[at] == words[0]:
            window = iter(enumerate(text[at : at + span]))
            places = [next((n for n, one in window if one == word), -1) for word in words]
            if -1 not in places:
                count, at = count + 1, at + places[-1]
        at += 1
    return count


def _repeats(texts: Sequence[str]) -> float:
    """Return how often a statement in the first text can run. One in a file may be run by any later text."""
    is_stored = _STORED.search(texts[0])
    users = texts if is_stored else texts[:1]
    if any(map(_LOOP.search, users)):
        return math.inf
    return max(sum(len(_CLIENT.findall(text)) for text in users), 1) if is_stored else 1
