"""Finding passwords, keys and tokens in text."""

import re
from collections.abc import Iterator
from typing import Any

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.plugins.base import RegexBasedDetector
from detect_secrets.plugins.keyword import DENYLIST_REGEX, KeywordDetector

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
# What stands between each program's name and its password. MySQL's `-p shop` names a database.
_PASSWORD_OPTIONS = {
    r"mysql\w*|mariadb[\w-]*|mydumper|pt-[\w-]+": "-p",
    r"sshpass|mongo(?:sh|dump|restore|export|import)?|cqlsh|7z": "-p ?",
    r"(?:docker|podman|az|oc|helm registry) login": "-p ?",
    r"sqlcmd|bcp|isql|zip|unzip|ipmitool|mosquitto_\w+": "-P ?",
    r"redis-cli|valkey-cli": "-a ",
    r"ldap(?:search|modify|add|delete|whoami|passwd)": "-w ?",
    r"curl|lftp": "(?:-u|--user) +",
    r"smbclient|rpcclient": r"-U ?\S+?%",
    r"htpasswd": r"-\w*b\w* (?:-\S+ )*\S+ \S+ ",
    r"sqlplus|rman|expdp|impdp": r"\w+/(?=[^\s/]+(?:\s|$))",
    r"openssl": r"(?:-pass\w* pass:|-k )",
}
_BY_CONTEXT = [
    re.compile(pattern, _FLAGS)
    for pattern in (
        rf"(?:{_NAME}|\bpass(?==)){_MARKUP}[ \t]*(?:=>|:=|[=:\uff1a是为])(?:\*\*)?[ \t]*{_VALUE}",
        rf"\|[ \t*]*{_NAME}[ \t*]*\|[ \t]*{_VALUE}[ \t]*\|[ \t]*$",
        rf"(?:\bpassword[ (]+|\bidentified (?:with \w+ )?(?:by|as) +){_QUOTED}",
        rf"\bset password for \S+ *= *{_QUOTED}",
        rf"<\w*{_NAME}>(?P<single>[^<]+)</",
        rf"--[\w-]*{_NAME} +(?!-){_VALUE}",
        rf"(?<![\w-])(?:--?(?:store|key)?pass(?:word)?|--?pw|requirepass|masterauth) +(?!-){_VALUE}",
        # In prose, only what is quoted or is no plain word.
        rf"{_NAME}(?: (?:for|of) \S+)?(?: (?:is|was|to|now|set|reset|changed|rotated))* "
        rf"(?:{_QUOTED}|(?!\d+[:-]\d)(?=[a-z]*[\d!@#$%^&*])(?=[^\s,.;]{{6}})(?P<bare>{_BARE}))",
        *(
            rf"\b(?:{program})\b(?:[^\n]|(?<=\\)\n){{0,200}}?\s(?-i:{option}){_VALUE}"
            for program, option in _PASSWORD_OPTIONS.items()
        ),
        rf"\b(?:echo|printf) (?:-\w+ )?{_VALUE} *\| *"
        r"(?:sudo -S|(?:sudo )?(?:ch)?passwd|[^\n|]{0,80}-stdin)",
        r"\b(?:authorization\W{1,4}(?:bearer|basic|token) +|bearer +(?=\S{16}))(?P<bare>[\w.~+/=-]+)",
        r"://[^\s/:@]*:(?P<single>[^\s/]+)@",
        r"\w:(?P<single>[^\s:]+)@(?:tcp|unix)\(",  # Go's MySQL driver.
        r"(?<!\S)[\w.*-]+:(?:\d{4,5}|\*):[\w*-]+:[\w*-]+:(?P<single>\S+)",  # A line of .pgpass.
    )
]
_DETECTORS: dict[str, type[Any]] = get_mapping_from_secret_type_to_class()
_DONE_OTHERWISE = ("IPPublicDetector", "BasicAuthDetector")
# Only their patterns are used: a detector's `verify` would send the secret to its issuer.
_TOKENS = [
    pattern
    for detector in _DETECTORS.values()
    if issubclass(detector, RegexBasedDetector) and detector.__name__ not in _DONE_OTHERWISE
    for pattern in detector().denylist
]
_REST_OF_A_TOKEN = re.compile(r"[\w-]+", re.ASCII)
_KEYWORD = re.compile(DENYLIST_REGEX, re.IGNORECASE)
_LONGEST_ASSIGNMENT = 300
# What detect-secrets doesn't know, and a private key's body, of which it finds only the first line.
_BY_SHAPE = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\Z)"
    r"|(?<![\w-])(?:(?:github_pat_|sk-|sk_test_|hf_|AIza)[\w-]{16,}"
    r"|SCRAM-SHA-256\$[\w+/=:$]+|(?:md5)?[0-9a-fA-F]{32,}\b)",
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
    yield from _by_detect_secrets(text)
    yield from (match.span() for match in _BY_SHAPE.finditer(text))
    yield from (match.span() for match in _BASE64.finditer(text) if _looks_random(match[0]))


def _by_detect_secrets(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _TOKENS:
        for match in pattern.finditer(text):
            # A group is the secret where the rest is its context, and otherwise only the token's prefix.
            group = 1 if pattern.groups and match.start(1) > match.start() else 0
            start, value = match.start(group), match[group].strip(' \n=:"')
            start = text.index(value, start)
            rest = _REST_OF_A_TOKEN.match(text, start + len(value))
            yield start, rest.end() if rest else start + len(value)
    keywords = KeywordDetector()
    for line in re.finditer(rf"^.{{1,{_LONGEST_ASSIGNMENT}}}$", text, re.MULTILINE):
        for value in keywords.analyze_string(line[0]) if _KEYWORD.search(line[0]) else ():
            if quoted := re.search(rf"(?<=['\"`]){re.escape(value)}(?=['\"`])", line[0]):
                yield line.start() + quoted.start(), line.start() + quoted.end()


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
