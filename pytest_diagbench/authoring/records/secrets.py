"""Finding passwords, keys and tokens in text."""

import re
from collections.abc import Iterator

_FLAGS = re.ASCII | re.IGNORECASE | re.MULTILINE
# Chinese prose has no spaces to end a value.
_BARE = r"[^\s\u3000-\u9fff\uff00-\uffef]+"
_QUOTED = (
    r"""(?:'(?P<single>(?:[^'\\\n]|\\.|'')+)'|\\?"(?P<double>(?:[^"\\\n]|\\[^"\n]|\\"(?=\w))+)\\?"|`(?P<tick>[^`\n]+)`"""
    r"|[\u2018\u201c](?P<curly>[^\u2019\u201d\n]+))"
)
_VALUE = rf"(?:{_QUOTED}|(?P<bare>{_BARE}))"
_NAME = (
    r"(?:pass(?:word|wd|wort|phrase)|pwd|_pass|secret|token|credentials?"
    r"|(?:api|access|account|secret|private|encryption|license)[ _-]?key|密码|口令|密钥)"
)
_MARKUP = r"""(?:\\?["']|[`*])*"""
_BY_CONTEXT = [
    re.compile(pattern, _FLAGS)
    for pattern in (
        rf"(?:{_NAME}|\bpass(?==)){_MARKUP}[ \t]*(?:=>|:=|[=:\uff1a是为])(?:\*\*)?[ \t]*{_VALUE}",
        rf"\|[ \t*]*{_NAME}[ \t*]*\|[ \t]*{_VALUE}[ \t]*\|[ \t]*$",
        rf"(?:\bpassword[ (]+|\bidentified (?:with \w+ )?(?:by|as) +){_QUOTED}",
        rf"\bset password for \S+ *= *{_QUOTED}",
        rf"<\w*{_NAME}>(?P<single>[^<]+)</",
        rf"--[\w-]*{_NAME} +(?!-){_VALUE}",
        # In prose, only what is quoted or is no plain word.
        rf"{_NAME}(?: (?:for|of) \S+)?(?: (?:is|was|to|now|set|reset|changed|rotated))* "
        rf"(?:{_QUOTED}|(?!\d+[:-]\d)(?=[a-z]*[\d!@#$%^&*])(?=[^\s,.;]{{6}})(?P<bare>{_BARE}))",
        rf"\b(?:mysql\w*|mariadb|sshpass)\b[^\n]{{0,200}}? (?-i:-p){_VALUE}",
        rf"\bcurl\b[^\n]{{0,200}}? (?:-u|--user) +{_VALUE}",
        r"\b(?:authorization\W{1,4}(?:bearer|basic|token) +|bearer +(?=\S{16}))(?P<bare>[\w.~+/=-]+)",
        r"://[^\s/:@]*:(?P<single>[^\s/]+)@",
        r"\w:(?P<single>[^\s:]+)@(?:tcp|unix)\(",  # Go's MySQL driver.
        r"(?<!\S)[\w.*-]+:(?:\d{4,5}|\*):[\w*-]+:[\w*-]+:(?P<single>\S+)",  # A line of .pgpass.
    )
]
_BY_SHAPE = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\Z)"
    r"|(?<![\w-])(?:A[KS]IA[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|[sr]k_(?:live|test)_|AIza)"
    r"[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|SCRAM-SHA-256\$[\w+/=:$]+|(?:md5)?[0-9a-fA-F]{32,}\b)",
    re.ASCII | re.DOTALL,
)
_BASE64 = re.compile(r"(?<![\w+/])[A-Za-z0-9+][A-Za-z0-9+/]{31,}={0,2}", re.ASCII)
# What stands where a secret could: MySQL's "using password: YES", a parameter, a variable, a column.
_NO_SECRET = re.compile(r"(?:yes|no|null|true|false|none|\?|%s|\$\d+|\*+|\"\"|''|<\w+>)(?:\).*)?", _FLAGS)
_SQL_OPERAND = re.compile(r"[:@]?[a-z_]+|\w+\.[a-z_]+|\w+\(.*", _FLAGS)
_SQL_BEFORE = re.compile(r"\b(?:WHERE|AND|OR|ON|SET) +[\w.]+ *= *\Z", _FLAGS)


def find_secrets(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each secret in `text`."""
    for pattern in _BY_CONTEXT:
        for match in pattern.finditer(text):
            group = next(name for name, value in match.groupdict().items() if value)
            start, value = match.start(group), match[group]
            if group == "bare":
                value = value.rstrip(".,;)}`")
                if not value or _NO_SECRET.fullmatch(value) or _is_sql_operand(text, start, value):
                    continue
            yield start, start + len(value)
    yield from (match.span() for match in _BY_SHAPE.finditer(text))
    yield from (match.span() for match in _BASE64.finditer(text) if _looks_random(match[0]))


def _is_sql_operand(text: str, start: int, value: str) -> bool:
    before = text[max(start - 300, 0) : start]
    in_statement = re.search(
        r"\b(?:select\b.*\bfrom|update \S+ set|delete from)\b", before, _FLAGS | re.DOTALL
    )
    return bool(in_statement and _SQL_BEFORE.search(before) and _SQL_OPERAND.fullmatch(value))


def _looks_random(run: str) -> bool:
    """Tell whether `run` keeps changing between capitals, small letters and digits, unlike a name."""
    changes = len(re.findall("[A-Z]+|[0-9]+|(?<![A-Z])(?<![a-z])[a-z]+", run))
    return changes >= len(run) / 4 and all(re.search(kind, run) for kind in ("[A-Z]", "[a-z]", "[0-9]"))
