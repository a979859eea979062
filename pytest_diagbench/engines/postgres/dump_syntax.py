"""PostgreSQL's names and quotes, as far as adapting a script needs them."""

import re
from collections.abc import Iterable

NAME = r'(?:(?:"[^"]*")+|[^\W\d][\w$]*)'
NAMES = rf"{NAME}(?:\s*,\s*{NAME})*"
STRING = r"(?:'[^']*')+"
HIDDEN = re.compile(
    r"(?P<blank>--[^\n\r]*|/\*(?:(?!/\*).)*?\*/)|(?<=[eE])(?<![\w$][eE])'(?>[^'\\]++|\\.|'')*+'|'[^']*+'|\"[^\"]*+\""
    r"|(?<![\w$])(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag)",
    re.DOTALL,
)


def name_of(written: str) -> str:
    """Return the name that an identifier or a string stands for."""
    quote = written[0]
    return written[1:-1].replace(quote * 2, quote) if quote in "'\"" else written.lower()


def quoted(name: str) -> str:
    """Return a name as an identifier."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Return text as a string, whatever `standard_conforming_strings` is."""
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def tolerating(statement: str, conditions: Iterable[str]) -> str:
    """Return a statement that runs `statement`, and does nothing if that meets one of these errors."""
    handler = f"EXCEPTION WHEN {' OR '.join(conditions)} THEN NULL"
    return "DO " + literal(f"BEGIN EXECUTE {literal(statement)}; {handler}; END")
