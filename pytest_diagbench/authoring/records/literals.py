"""Finding the data in SQL and in logs: literals, bound parameters, and the rows that errors quote."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from sqlglot import Dialect
from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import Token, TokenType

Span = tuple[int, int]

_FLAGS = re.ASCII | re.IGNORECASE | re.MULTILINE
_STATEMENT = re.compile(
    r"\b(?:select\s(?:'|[^;]{1,400}?\sfrom\s|[\w.]{1,80}\()|update\s+\S{1,80}(?:\s+\w+){0,2}\s+set\s"
    r"|(?:insert|replace|merge)(?: ignore)?\s+into\s|delete\s+from\s|(?:call|execute)\s+[\w.]{1,80} ?\("
    r"|where\s+\S{1,80}?\s*(?:[=<>]|in ?\(|i?like\s)|values\s*\(|(?:filter|cond): \("
    r"|in ?\('|i?like '(?=[^'\n]*%))",
    _FLAGS,
)
# A statement goes on in a line that is indented or starts as a clause does, and after a comma or a bracket.
_CLAUSES = "select|from|where|and|or|set|values|on|join|left|inner|group|order|having|limit|union|returning"
_STATEMENT_END = re.compile(rf"(?<![,(=])\n(?![ \t(')]|(?:{_CLAUSES})\b)|;$|\n\n|```|\Z", _FLAGS)
_CLOSING_QUOTE = re.compile(r"(?:[^'\n]|\n(?!\n)){0,2000}(?=')|.*")
_COMPARISONS = {TokenType.EQ, TokenType.NEQ, TokenType.LIKE, TokenType.ILIKE}
_BEFORE_NO_DATA = {
    *(TokenType.LIMIT, TokenType.OFFSET, TokenType.FIRST, TokenType.INTERVAL, TokenType.PARAMETER),
    *(TokenType.ARROW, TokenType.DARROW, TokenType.HASH_ARROW, TokenType.DHASH_ARROW),
}
_LISTS = {TokenType.VALUES, TokenType.IN}
_AFTER_A_LIST = {
    *(TokenType.SELECT, TokenType.AND, TokenType.OR, TokenType.ON, TokenType.RETURNING),
    *(TokenType.ORDER_BY, TokenType.GROUP_BY),
}
_PART = 120

_SINGLE = r"'(?P<single>(?:[^'\\\n]|\\.|'')+)'"
_DOUBLE = r"""\\?"(?P<double>(?:[^"\\\n]|\\[^"\n])+)\\?"(?!\.["\w])"""
_PERSONAL = (
    r"(?:(?:first|last|full|given|family|sur|display|customer|patient|client)[_-]?name|customer|patient"
    r"|(?:street|billing|shipping|home)[_-]?address|street|city|zip|post(?:al)?_?code|dob"
    r"|birth_?date|ssn|salary|(?<!_)name|(?:user|order|account|member|invoice)(?=[_-]?id))"
)
_IN_LOGS = [
    re.compile(pattern, _FLAGS)
    for pattern in (
        # PostgreSQL.
        r"\bkey \([^\n]{1,200}?\)=\((?P<row>.+?)(?:\)(?= (?:already|is|conflicts)\b|\.?$)|$)",
        r"\bfailing row contains (?:\([^)\n]{1,200}\) = )?\((?P<row>.+?)(?:\)\.?$|$)",
        rf"(?:\bfor (?:type|enum) [\w .]{{1,40}}|out of range|malformed \w+ literal): {_DOUBLE}",
        rf", line \d+(?:, column \w+)?: {_DOUBLE}",
        rf"\bvalue {_DOUBLE} is out of range",
        # MySQL.
        r"\b(?:duplicate entry|(?:incorrect|invalid) \w+ value:) '(?P<row>.+?)'(?= for\b|[.\s]*$)",
        r"^ *\d+: len \d+; hex (?P<row>[\da-f]+; asc .*?);;?$",
        r"^### +@\d+=(?P<row>[^'\s]+)",
        # Drivers and frameworks.
        r"\b(?:param(?:eter)?s|binds|args)[=:] ?[(\[{]{1,3}(?P<row>.*[^)\]};\n])",
        r"==> parameters: (?P<row>.+)",
        r" \[\[(?P<row>\"\w+\", .+)\]\]",
        r"\bbinding parameter .{1,40}? (?:-|<-) \[(?P<row>.*)\]",
        # Any log: `name='value'`, `name="value"` and JSON.
        rf"[\w)\]`](?: ?(?:=>?|<>|!=) ?|['\"]: ?){_SINGLE}",
        rf"\b(?:user|customer|client|patient|name|value) {_SINGLE}(?!@)",
        rf"(?P<name>\b\w{{1,80}})(?:=>?|\\?\": ?){_DOUBLE}",
        rf"(?<![a-z]){_PERSONAL}(?:[_-]?id)?(?:=|\\?\": ?)(?P<row>[^\s,;&'\"\\)}}]+)",
    )
]
# Fields of a log that hold the server's words. The data inside them is found as it is anywhere.
_MESSAGE = re.compile(
    r"msg|message|err(?:or)?\w*|detail|hint|context|query|sql|statement|level|state\w*", _FLAGS
)
_SETTING_BEFORE = re.compile(r"\bset (?:global |persist |session |local )?[\w.@]+ ?= ?'\Z", _FLAGS)
_NO_DATA = re.compile(
    r"[\W_]*|on|off|true|false|null|[tf]|active|idle(?: in transaction.*)?|sleep|lock|%s|\$\d+"
    r"|\d+ ?(?:[kmgt]i?b|ms|s|min|h|(?:second|minute|hour|day|week|month|year)s?)",
    _FLAGS,
)


def find_literals(text: str) -> Iterator[Span]:
    """Yield the start and end of each value. Quotes and a pattern's outer `%` are not part of one."""
    for start, end in (*_in_statements(text), *_in_logs(text)):
        value = text[start:end]
        if not _NO_DATA.fullmatch(value):
            yield end - len(value.lstrip("%")), start + len(value.rstrip("%"))


def _in_logs(text: str) -> Iterator[Span]:
    for pattern in _IN_LOGS:
        for match in pattern.finditer(text):
            groups = {name: value for name, value in match.groupdict().items() if value}
            if not _MESSAGE.fullmatch(groups.pop("name", "")):
                for start, end in map(match.span, groups):
                    if not _SETTING_BEFORE.search(text[max(start - 100, 0) : start]):
                        yield start, end


def _in_statements(text: str) -> Iterator[Span]:
    position = 0
    while found := _STATEMENT.search(text, position):
        start = found.start()
        # A line of many statements is read in parts, or it would be read again for each.
        further = _STATEMENT.search(text, found.end() + _PART)
        stop = _STATEMENT_END.search(text, found.end(), further.start() if further else len(text))
        assert stop
        sql = text[start : stop.start()]
        # A statement that is itself in quotes, as in `psql -c '...'`, has its own doubled.
        if text[start - 1 : start] == "'" and "''" in sql:
            yield from ((start + one.start(1), start + one.end(1)) for one in re.finditer("''(.+?)''", sql))
        # After a bracket, since sqlglot takes all that follows an opening CALL or REPLACE as one token.
        sql, start = f"({sql}", start - 1
        spans, length = _in_sql(sql)
        yield from ((start + first, start + last) for first, last in spans)
        position = max(start + length, found.end())
        if (rest := sql[length:].lstrip()).startswith("'") and not text[position - 1].isalnum():
            # A literal that goes on in the next line, or that the log has cut short.
            opening = stop.start() - len(rest) + 1
            literal = _CLOSING_QUOTE.match(text, opening)
            assert literal
            yield literal.span()
            position = literal.end()


def _in_sql(sql: str) -> tuple[list[Span], int]:
    """Return the values in the statement that `sql` starts with, and how far it was read."""
    tokenizer = Dialect.get_or_raise("mysql" if re.search(r"\\'\w", sql) else "postgres").tokenizer()
    with suppress(TokenError):  # The tokens before an open quote are kept.
        tokenizer.tokenize(sql)
    spans: list[Span] = []
    length, in_a_list = 0, False
    for before, token in pairwise(tokenizer.tokens):
        start, end = token.start, token.end + 1
        is_apostrophe = sql[start] == "'" and sql[start - 1].isalnum()
        ends_sentence = token.token_type == TokenType.DOT and sql[end : end + 1] in (" ", "\n")
        if token.token_type == TokenType.SEMICOLON or is_apostrophe or ends_sentence:
            return spans, start + is_apostrophe
        length = end
        in_a_list = token.token_type in _LISTS or (in_a_list and token.token_type not in _AFTER_A_LIST)
        if before.token_type in _BEFORE_NO_DATA:
            continue
        # Short numbers are mostly flags, sizes and positions, which a reproduction needs.
        fewest_digits = 2 if before.token_type == TokenType.EQ else 3
        if token.token_type == TokenType.NUMBER and sum(map(str.isdigit, token.text)) >= fewest_digits:
            spans.append((start, end))
        elif token.token_type.name.endswith("STRING") or _is_mysql_string(sql, token, before, in_a_list):
            quotes = re.match(r"(\$\w*\$)|[\w&]*['\"]", sql[start:end])
            spans.append((start + quotes.end(), end - len(quotes[1] or "'")) if quotes else (start, end))
    return spans, length


def _is_mysql_string(sql: str, token: Token, before: Token, in_a_list: bool) -> bool:
    """Tell a string in double quotes from a name in them, by where it stands."""
    is_quoted = sql[token.start] == '"' and not sql.startswith(".", token.end + 1)
    return is_quoted and (before.token_type in _COMPARISONS or in_a_list)
