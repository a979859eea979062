"""The numbers of rows at which SQL cuts a result short."""

import re
from decimal import Decimal

_NUMBER = r"\d[\d_]*(?:\.\d+)?(?:e\d{1,2})?"
_LIMIT = re.compile(
    r"\b(?:limit|fetch (?:first|next))\b ?(?:\w* ?\( ?(?:select |[a-z_$]\w* ?, ?)?)*'?"
    rf"({_NUMBER})(?: ?([*,]|offset) ?({_NUMBER}))?",
    re.I,
)
_RANK = re.compile(
    r"\b(?:row_number|rank|dense_rank)\(\) over ?(?:\w+|\((?:[^()]|\([^()]*\))*\)) (?:as )?[`\"]?(\w+)", re.I
)
_OFFSET = re.compile(r"\boffset (\d+)", re.I)
_STRING = re.compile(r"'(?:[^']|'')*'")
_HOLDS_SQL = re.compile(r"\b(?:select|update|delete|order by)\b|^'\d+'$|^' ?limit ", re.I)
_LOOP = re.compile(r"(?<!end )\b(loop|while|repeat)\b(?! ?\('| ?\(\w+,).*?\bend \1\b", re.I)
# Below this a cap is a way to say "the latest" or "more than one", and is left to the data.
_ARBITRARY_FROM = 100
# From here on it is the idiom for "all rows", which keeps a subquery from being merged.
_ENDLESS_FROM = 2**31 - 1


def caps_in(sql: str) -> set[int]:
    """Return each cap in SQL that is on one line: by LIMIT, by FETCH, or by a bound on a row's rank."""
    sql = _STRING.sub(lambda text: text[0] if _HOLDS_SQL.search(text[0]) else "''", sql)
    caps = set()
    for first, sign, second in _LIMIT.findall(sql):
        count = int(Decimal(second if sign == "," else first))
        caps.add(count * int(Decimal(second)) if sign == "*" else count)
    for name in _RANK.findall(sql):
        bounds = re.findall(rf"\b{name}[`\"]? ?(<=|<|between \d+ and) ?(\d+)", sql, re.I)
        caps |= {int(bound) - (sign == "<") for sign, bound in bounds}
    return caps


def arbitrary_caps(original: str, restated: str) -> set[int]:
    """Return the large caps that only `restated` has, which lose rows once the data has grown.

    The size of a batch in a loop is none, nor is the end of a page that the original asks for.
    """
    own = caps_in(original)
    offsets = {0, *map(int, _OFFSET.findall(original) + re.findall(r"(?i)\blimit (\d+) ?,", original))}
    pages = {cap + offset for cap in own for offset in offsets}
    added = caps_in(_LOOP.sub(" ", restated)) - pages
    return {cap for cap in added if _ARBITRARY_FROM <= cap < _ENDLESS_FROM}
