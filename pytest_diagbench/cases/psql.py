"""The commands of psql with which a script binds parameters and keeps values in variables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

COMMAND = (
    r"\\(?:bind_named|bind|parse|gset|gx|g|set|close_prepared|close)\b"
    r"""(?>'(?>[^'\\\n]|\\[^\n])*+'|"[^"\n]*+"|(?!;[ \t\r]*(?:\n|\Z|--)|[ \t]+--\s)[^\\\n])*+(?:\\\\)?"""
)
"""Matches a command with its arguments. A semicolon or a comment at the end of the line is none of them."""
SENDING = frozenset({"g", "gx", "gset", "parse"})
"""The commands that end a statement, as a semicolon does."""
STANDALONE = frozenset({"set", "close", "close_prepared"})
"""The commands that are whole without any SQL."""
VARIABLE = re.compile(r"""(?<!:):(?P<quote>['"]?)(?P<name>\w+)(?P=quote)""")

_STRING = r"'(?P<string>(?>[^'\\]|\\.|'')*+)'"
_ARGUMENT = re.compile(r"""(?:'(?>[^'\\]|\\.)*+'|"[^"]*+"|\S)+""")
_PIECE = re.compile(rf"""{VARIABLE.pattern}|{_STRING}|"[^"]*+"|(?P<odd>['"`])""")
_ESCAPE = re.compile(rb"''|\\(?:(?P<octal>[0-7]{1,3})|x(?P<hex>[0-9a-fA-F]{1,2})|(?P<other>.))")
_CONTROLS = {b"n": b"\n", b"t": b"\t", b"b": b"\b", b"r": b"\r", b"f": b"\f"}


@dataclass(frozen=True)
class PsqlCommand:
    """A backslash command, such as `\\bind 41 'two words'`."""

    name: str
    rest: str

    @classmethod
    def of(cls, token: str) -> "PsqlCommand | None":
        """Return the command that a token of the splitter's is, if it is one."""
        found = re.fullmatch(r"\\(\w+)(.*?)(?:\\\\)?", token, re.DOTALL)
        return cls(found[1], found[2]) if found else None

    def arguments(self, variables: Mapping[str, str]) -> list[str]:
        """Return the arguments as psql reads them. Raise `ValueError` for an open quote or a backtick."""

        def read(piece: re.Match[str]) -> str:
            if piece["odd"]:
                problem = "backticks are not run" if piece["odd"] == "`" else "a quote is never closed"
                raise ValueError(f"\\{self.name}: {problem}")
            if piece["string"] is not None:
                return _ESCAPE.sub(_unescaped, piece["string"].encode()).decode(errors="replace")
            return value_of(piece, variables) if piece["name"] else piece[0]

        return [_PIECE.sub(read, argument) for argument in _ARGUMENT.findall(self.rest)]


def value_of(reference: re.Match[str], variables: Mapping[str, str]) -> str:
    """Return what `:name`, `:'name'` or `:"name"` stands for. That is itself, if the variable isn't set."""
    if (value := variables.get(reference["name"])) is None:
        return reference[0]
    if reference["quote"] == '"':
        return '"' + value.replace('"', '""') + '"'
    return literal(value) if reference["quote"] else value


def literal(value: str) -> str:
    """Return a constant that has no type, and so is read as a bound parameter is."""
    quoted = "'" + value.replace("'", "''") + "'"
    return " E" + quoted.replace("\\", "\\\\") if "\\" in value else quoted


def _unescaped(escape: re.Match[bytes]) -> bytes:
    if escape["octal"] or escape["hex"]:
        return bytes([int(escape["octal"], 8) & 0xFF if escape["octal"] else int(escape["hex"], 16)])
    return _CONTROLS.get(escape["other"], escape["other"]) if escape["other"] else b"'"
