"""The one SQL splitter.

It is a lexer of our own because the split must agree with the server's: general SQL parsers know nothing
of `DELIMITER`, and apply one engine's quoting rules to the other.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pytest_diagbench.cases.psql import COMMAND, SENDING, STANDALONE, VARIABLE, PsqlCommand, value_of


@dataclass(frozen=True)
class Dialect:
    """An engine's lexical rules, as regular expressions."""

    line_comment: str
    block_comment_start: str
    nested_comments: bool
    quoted: str
    delimiter_command: bool
    psql_commands: bool = False


@dataclass(frozen=True)
class Statement:
    """One statement of a script, with the line on which it begins."""

    text: str
    line: int
    tokens: tuple[str, ...]
    """Words in upper case, quoted text and punctuation as written, and no comments."""

    @property
    def verb(self) -> str:
        """The first word, such as SELECT. For one of psql's commands, the word that does the same in SQL."""
        verbs = [_VERBS[command.name] for command in self.commands if command.name in _VERBS]
        words = (token for token in self.tokens if token != "(" and not PsqlCommand.of(token))
        return verbs[0] if verbs else next(words, "\\set" if self.commands else "")

    @property
    def commands(self) -> list[PsqlCommand]:
        """The commands of psql that are part of it."""
        return list(filter(None, map(PsqlCommand.of, self.tokens))) if "\\" in self.text else []

    @property
    def is_ordered(self) -> bool:
        """Whether the statement itself, and not only a subquery or window, has ORDER BY."""
        depth = 0
        for token, following in zip(self.tokens, self.tokens[1:], strict=False):
            depth += (token == "(") - (token == ")")
            if depth == 0 and (token, following) == ("ORDER", "BY"):
                return True
        return False

    @property
    def is_rollback(self) -> bool:
        """Whether it is ROLLBACK or ABORT."""
        return self.verb in ("ROLLBACK", "ABORT")

    @property
    def headline(self) -> str:
        """The text on one line of at most 80 characters."""
        words = " ".join(self.text.split())
        return words if len(words) <= 80 else words[:77] + "..."


_VERBS = {"parse": "PREPARE", "bind_named": "EXECUTE", "close": "DEALLOCATE", "close_prepared": "DEALLOCATE"}
_DELIMITER = re.compile(r"delimiter[ \t]+(\S+)[^\n]*", re.IGNORECASE)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_ROUTINES = frozenset({"FUNCTION", "PROCEDURE", "TRIGGER", "EVENT"})
_OTHER_OBJECTS = frozenset({"TABLE", "VIEW", "INDEX", "TYPE"})
_UNCOUNTED_BLOCKS = frozenset({"IF", "LOOP", "WHILE", "REPEAT"})


def split(script: str, dialect: Dialect) -> list[Statement]:
    """Return the statements of a script. Malformed SQL is passed on for the server to complain of."""
    statements: list[Statement] = []
    tokens: list[str] = []
    start = end = counted = 0
    line = 1
    for token, token_start, token_end in [*scan(script, dialect), ("", 0, 0)]:
        is_over = not token or (token == ";" and not _is_open(tokens))
        if not is_over:
            start = start if tokens else token_start
            end = token_end
            tokens.append(token)
            if token[0] == "\\" and (command := PsqlCommand.of(token)):
                is_over = command.name in SENDING or (command.name in STANDALONE and len(tokens) == 1)
        if is_over and tokens:
            line += script.count("\n", counted, start)
            counted = start
            statements.append(Statement(script[start:end], line, tuple(tokens)))
            tokens = []
    return statements


def scan(script: str, dialect: Dialect) -> Iterator[tuple[str, int, int]]:
    """Yield tokens with their spans. A delimiter that `DELIMITER` chose is the empty token."""
    pattern = re.compile(
        rf"(?P<skip>\s+|{dialect.line_comment})|(?P<block>{dialect.block_comment_start})"
        rf"|(?P<quoted>{dialect.quoted}{f'|{COMMAND}' * dialect.psql_commands})|(?P<word>\w[\w$]*)|.",
        re.DOTALL,
    )
    position, delimiter, between = 0, ";", True
    while match := pattern.match(script, position):
        start, position = match.span()
        if match["skip"]:
            continue
        if match["block"]:
            position = _comment_end(script, position, dialect.nested_comments)
        elif between and dialect.delimiter_command and (command := _DELIMITER.match(script, start)):
            delimiter, position = command[1], command.end()
        elif delimiter != ";" and script.startswith(delimiter, start):
            position, between = start + len(delimiter), True
            yield "", start, position
        else:
            text = match[0]
            if match["word"]:
                text = text.split(delimiter)[0]  # END$$
                position = start + len(text)
            between = text == delimiter
            if text == ";" and delimiter != ";":
                text = " ;"  # Under another delimiter, a semicolon ends nothing.
            yield (text.upper() if match["word"] else text), start, position


def without_commands(text: str, dialect: Dialect, variables: Mapping[str, str]) -> str:
    """Return the SQL that psql would send for a statement: without its commands, and with `variables` set."""
    pieces, copied = [], 0
    for token, start, end in scan(text, dialect):
        reference = VARIABLE.match(text, start) if token == ":" else None
        if reference or PsqlCommand.of(token):
            pieces += [text[copied:start], value_of(reference, variables) if reference else ""]
            copied = reference.end() if reference else end
    return ("".join(pieces) + text[copied:]).strip()


def _comment_end(script: str, position: int, nested: bool) -> int:
    depth = 1
    for edge in _COMMENT_EDGE.finditer(script, position) if nested else ():
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    end = -1 if nested else script.find("*/", position)
    return len(script) if end < 0 else end + 2


def _is_open(tokens: list[str]) -> bool:
    """Tell whether a semicolon here is inside a CREATE statement's parentheses or BEGIN ... END body."""
    if tokens[:1] != ["CREATE"]:
        return False
    if tokens.count("(") > tokens.count(")"):
        return True
    if next((token for token in tokens if token in _ROUTINES | _OTHER_OBJECTS), "") not in _ROUTINES:
        return False
    depth = 0
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], ""], strict=False):
        if before == ".":
            continue
        if token == "BEGIN" or (token == "CASE" and before != "END"):
            depth += 1
        elif token == "END" and after not in _UNCOUNTED_BLOCKS:
            depth -= 1
    return depth > 0
