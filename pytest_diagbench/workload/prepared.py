"""Writing a bound or prepared statement out as plain SQL with its values, so that it can be analyzed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pytest_diagbench.cases.psql import PsqlCommand, literal
from pytest_diagbench.cases.sql import Dialect, Statement, scan, split, without_commands

_CONSTANT = r"""'(?>[^'\\]|\\.|'')*+'|"(?>[^"\\]|\\.|"")*+"|-?\d+(?:\.\d+)?|null"""
_ASSIGNMENT = re.compile(rf"(?:^set\s|,)\s*(@\w+)\s*:?=\s*({_CONSTANT})\s*(?=,|$)", re.I | re.S)
_PREPARE = re.compile(r"prepare\s+(\S+?)(?:\s+from\b|(?:\s*\(.*?\)\s*|\s+)as\b)\s*(.*)", re.I | re.S)
_EXECUTE = re.compile(r"execute\s+([^\s(]+)\s*(?:using\b(.*)|\((.*)\))?", re.I | re.S)
_USER_VARIABLE = re.compile(r"@\w+")
_NUMBERED = re.compile(r"\$(\d+)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "%": "\\%", "_": "\\_"}
_PLACEHOLDER = re.compile(r"\$ \d+|\?|% S\b|% \( \w+ \) S\b|(?<!: ): [^\W\d]")


def spelled_out(
    init: Sequence[Statement], statements: Sequence[Statement], owners: Sequence[str], dialect: Dialect
) -> dict[Statement, Statement]:
    """Return each statement as plain SQL. A value that is known only at run time stays a variable."""
    sessions: defaultdict[str, _Speller] = defaultdict(lambda: _Speller(dialect, init))
    return {one: sessions[owner].spell(one) for one, owner in zip(statements, owners, strict=True)}


def restated(statement: Statement, sql: str) -> Statement:
    """Return a statement that runs `sql` in the place of another, and sets the same variables."""
    kept = (f"\n\\gset{command.rest}" for command in statement.commands if command.name == "gset")
    return replace(statement, text=sql + "".join(kept))


def prepared_by(statement: Statement, dialect: Dialect) -> list[Statement]:
    """Return what a PREPARE or a `\\parse` prepares, or nothing if its own text doesn't say."""
    speller = _Speller(dialect, [statement])
    return [one for sql in speller.prepared.values() for one in split(sql, dialect)]


def missing_values(statement: Statement, dialect: Dialect) -> str | None:
    """Say how to give values to a statement that has placeholders and no values. None for any other."""
    words = " ".join(token for token in statement.tokens if token[-1] not in "'\"`")
    is_bound = any(command.name == "bind" for command in statement.commands)
    if is_bound or statement.verb in ("PREPARE", "CREATE") or not _PLACEHOLDER.search(words):
        return None
    how = (
        "Write its parameters as $1, $2 and so on, and end it with `\\bind 41 'some text' \\g`"
        if dialect.psql_commands
        else "Write it as `PREPARE s FROM '... = ?'; SET @a = 41; EXECUTE s USING @a;`"
    )
    return f"The statement has a parameter without a value. {how}, or put the values in its text."


class _Speller:
    """What one session has prepared, and those of its variables whose values its text gives."""

    def __init__(self, dialect: Dialect, init: Sequence[Statement]) -> None:
        self._dialect = dialect
        self._variables: dict[str, str] = {}
        self.prepared: dict[str, str] = {}
        for statement in init:
            self.spell(statement)

    def spell(self, statement: Statement) -> Statement:
        sql = statement.text
        if statement.commands or (self._variables and self._dialect.psql_commands):
            with suppress(ValueError, LookupError):  # Running it will say what is wrong.
                sql = self._without_commands(statement)
        if found := _PREPARE.fullmatch(sql):
            body = found[2] if self._dialect.psql_commands else _unquoted(self._value(found[2]))
            self.prepared.pop(found[1].lower(), None)
            self.prepared |= {found[1].lower(): body} if body else {}
        elif (found := _EXECUTE.fullmatch(sql)) and found[1].lower() in self.prepared:
            values = [self._value(one) for one in self._listed(found[2] or found[3] or "")]
            with suppress(LookupError):
                sql = self._filled(self.prepared[found[1].lower()], values)
        elif not self._dialect.psql_commands:
            for name in _USER_VARIABLE.findall(sql):
                self._variables.pop(name.lower(), None)
            if statement.verb == "SET":
                self._variables |= {name.lower(): value for name, value in _ASSIGNMENT.findall(sql)}
        plain = split(sql, self._dialect) if sql != statement.text else ()
        return replace(plain[0], line=statement.line) if len(plain) == 1 else statement

    def _without_commands(self, statement: Statement) -> str:
        sql = without_commands(statement.text, self._dialect, self._variables)
        for command in statement.commands:
            arguments = command.arguments(self._variables)
            if command.name == "set":
                self._variables[arguments[0]] = "".join(arguments[1:])
            elif command.name == "parse":
                self.prepared[arguments[0].lower()] = sql
                return statement.text
            elif command.name == "bind":
                sql = self._filled(sql, _bound(command, arguments))
            elif command.name == "bind_named":
                sql = self._filled(self.prepared[arguments[0].lower()], _bound(command, arguments[1:]))
        return sql

    def _value(self, text: str) -> str:
        return self._variables.get(text.lower(), text) if text.startswith("@") else text

    def _listed(self, text: str) -> list[str]:
        """Split at the commas outside any brackets. An expression gets parentheses."""
        depth, cuts = 0, [-1]
        for token, start, _ in scan(text, self._dialect):
            depth += (token in ("(", "[")) - (token in (")", "]"))
            cuts += [start] * (token == "," and not depth)
        items = [text[a + 1 : b].strip() for a, b in zip(cuts, [*cuts[1:], len(text)], strict=True)]
        return [one if re.fullmatch(rf"{_CONSTANT}|@\w+", one, re.I) else f"({one})" for one in items if one]

    def _filled(self, sql: str, values: Sequence[str]) -> str:
        pieces, copied, count, previous = [], 0, 0, ""
        for token, start, end in scan(sql, self._dialect):
            numbered = _NUMBERED.match(sql, start) if token == "$" else None
            if numbered or (token == "?" and not self._dialect.psql_commands):
                value = values[int(numbered[1]) - 1 if numbered else count]
                is_count = previous in ("LIMIT", "OFFSET") and value.strip("'").isdecimal()
                pieces += [sql[copied:start], value.strip("'") if is_count else value]
                copied, count = numbered.end() if numbered else end, count + 1
            previous = token
        return "".join(pieces) + sql[copied:]


def _bound(command: PsqlCommand, arguments: Sequence[str]) -> list[str]:
    unset = set(re.findall(r"(?<!\S):\w+", command.rest))
    return [f":'{one[1:]}'" if one in unset else literal(one) for one in arguments]


def _unquoted(text: str) -> str | None:
    """Return the value of one of MySQL's strings, or None if `text` is anything else."""
    if not (text[:1] in ("'", '"') and re.fullmatch(_CONSTANT, text, re.S)):
        return None
    quote = text[0]
    return re.sub(
        rf"\\(.)|{quote}{quote}",
        lambda m: _ESCAPES.get(m[1], m[1]) if m[1] else quote,
        text[1:-1],
        flags=re.S,
    )
