"""One script that does what an agent did: its live changes in order, and then what it submitted.

It is a draft, made from the words alone. Only a proof shows that it does the same.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.cases.sql import Statement, split
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.episode.classifying import change_in
from pytest_diagbench.episode.submission import Submission, script_for
from pytest_diagbench.episode.tools.schemas import Arguments, ManageServer, Shell, Sql, parse_arguments
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.export.chat import Event
from pytest_diagbench.results.export.statements import as_tool_events

_BY_HAND = "write the script yourself, and give it with --script"
_TOOLS: Mapping[str, type[Arguments]] = {"sql": Sql, "shell": Shell, "manage_server": ManageServer}
_READING = frozenset({"SELECT", "WITH", "TABLE", "VALUES", "SHOW", "EXPLAIN", "DESCRIBE", "DESC", "FETCH"})
_WRITING = frozenset({"INSERT", "UPDATE", "DELETE", "MERGE", "INTO", "SETVAL"})
_COMMITTING_IN_MYSQL = frozenset({"CREATE", "ALTER", "DROP", "RENAME", "TRUNCATE", "ANALYZE", "OPTIMIZE"})
_NOT_RUN = re.compile(r"^The (\d+) statement\(s\) after it did not run\.$", re.MULTILINE)
_PATH = r"""["']?(?!/dev/)(?:[/$~]|[\w./-]+\.(?:sql|sh|py)\b)"""
_USES_A_FILE = re.compile(
    rf"(?:>|\btee\s)\s*{_PATH}"
    rf"|(?:\b(?:ba)?sh\s|\bpython3?\s|\b(?:psql|mysql)\b.*(?:-f|--file=?|<))\s*(?:-\s|{_PATH})"
)
_NEW_INDEX = re.compile(r"create\s+(?:unique\s+)?index\s+(?:concurrently\s+)?(?!on\b)(\w+)\s+on\b", re.I)


class RecordScript(NamedTuple):
    """A script, in SQL if it needs no shell."""

    text: str
    is_sql: bool


@dataclass
class _Connection:
    pending: list[str] | None = None
    """The changes of its open transaction."""
    has_failed: bool = False
    savepoints: dict[str, int] = field(default_factory=dict)


def draft_script(events: Sequence[Event], submission: Submission, engine: Engine) -> RecordScript:
    """Return the script for a stored transcript's events and its submission. Raises `UsageError`."""
    if any(event.get("left_out") for event in events):
        raise UsageError(f"the transcript had no room for all of the agent's statements: {_BY_HAND}")
    parts = _without_discarded_indexes(list(_LiveWork(engine).changes(events)))
    parts += [RecordScript(submission.script.strip(), False)] * submission.has_script
    parts += [RecordScript(submission.sql.strip(), True)] * submission.has_sql
    if not parts:
        raise UsageError(f"no change was found in the episode's calls or its submission: {_BY_HAND}")
    if len(parts) == 1 or all(part.is_sql for part in parts):
        return RecordScript("\n\n".join(part.text for part in parts) + "\n", parts[0].is_sql)
    blocks = []
    for is_sql, run in groupby(parts, key=lambda part: part.is_sql):
        texts = [part.text for part in run]
        scripts = [script_for("\n\n".join(texts), engine).rstrip()] if is_sql else texts
        # Each call had a shell of its own. With `(...) || exit`, its `set -e` would have no effect.
        blocks += [f"(\n{script}\n)\n[ $? = 0 ] || exit 1\n" for script in scripts]
    return RecordScript("\n".join(blocks), False)


class _LiveWork:
    """Follows each connection's transactions, so that what was rolled back or never committed is left out."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._is_mysql = engine, engine.name == "mysql"
        self._connections: defaultdict[str, _Connection] = defaultdict(_Connection)
        self._routines: set[str] = set()

    def changes(self, events: Sequence[Event]) -> Iterator[RecordScript]:
        for event in as_tool_events(events, self._engine):
            shape = _TOOLS.get(str(event.get("name")))
            result, failed = str(event.get("result")), bool(event.get("is_error"))
            if event.get("kind") != "tool" or not shape or (failed and result.startswith("not run: ")):
                continue
            call = parse_arguments(shape, event.get("arguments") or "")
            if isinstance(call, Sql):
                yield from (
                    RecordScript(text, True) for text in self._of_sql(call, result if failed else None)
                )
            elif isinstance(call, Shell) and not failed:
                if change_in(call.command, is_shell=True) or _USES_A_FILE.search(call.command):
                    yield RecordScript(call.command.strip(), False)
            elif isinstance(call, ManageServer) and not failed and call.action in ("set", "reset"):
                raise UsageError(f"the agent changed {call.name} in the service's console: {_BY_HAND}")

    def _of_sql(self, call: Sql, error: str | None) -> Iterator[str]:
        connection = self._connections[call.connection or call.account]
        statements = split(call.sql, self._engine.dialect)
        if error is not None:
            not_run = _NOT_RUN.search(error)
            statements = statements[: -1 - (int(not_run[1]) if not_run else 0)]
        for statement in statements:
            for text in self._committed_by(statement, connection):
                as_other = call.account != ADMIN and not self._is_mysql
                yield f'SET ROLE "{call.account}";\n{text}\nRESET ROLE;' if as_other else text
        if error is not None and connection.pending is not None and not self._is_mysql:
            connection.has_failed = True

    def _committed_by(self, statement: Statement, connection: _Connection) -> Iterator[str]:
        verb, tokens, pending = statement.verb, statement.tokens, connection.pending
        begins = verb == "BEGIN" or tokens[:2] == ("START", "TRANSACTION")
        if verb == "SAVEPOINT":
            connection.savepoints[tokens[-1]] = len(pending or ())
        elif statement.is_rollback and "TO" in tokens:
            del (pending or [])[connection.savepoints.get(tokens[-1], 0) :]
            connection.has_failed = False
        elif (
            statement.is_rollback
            or verb in ("COMMIT", "END")
            or (self._is_mysql and (begins or verb in _COMMITTING_IN_MYSQL))
        ):
            if pending and not (statement.is_rollback or connection.has_failed):
                yield "\n".join(["BEGIN;", *pending, "COMMIT;"])
            connection.pending, connection.has_failed = None, False
        if begins:
            connection.pending = connection.pending or []
        elif self._is_change(statement):
            text = self._closed(statement)
            if connection.pending is None:
                yield text
            else:
                connection.pending.append(text)

    def _is_change(self, statement: Statement) -> bool:
        verb, tokens = statement.verb, statement.tokens
        if verb == "CREATE" and "FUNCTION" in (head := tokens[: tokens.index("(") if "(" in tokens else 0]):
            self._routines.add(head[-1])
        if verb in _READING:
            return verb in ("SELECT", "WITH") and bool((_WRITING | self._routines).intersection(tokens))
        return not (statement.is_rollback or verb in ("COMMIT", "END", "SAVEPOINT", "RELEASE"))

    def _closed(self, statement: Statement) -> str:
        if self._is_mysql and any(token.strip() == ";" for token in statement.tokens):
            return f"DELIMITER ;;;\n{statement.text};;;\nDELIMITER ;"
        return f"{statement.text};"


def _without_discarded_indexes(parts: list[RecordScript]) -> list[RecordScript]:
    """Leave out each index that was made and then dropped, if nothing named it in between."""
    discarded = set()
    for made, part in enumerate(parts):
        if part.is_sql and (index := _NEW_INDEX.match(part.text)):
            naming = re.compile(rf"\b{index[1]}\b", re.I)
            dropping = rf"drop\s+index\s+(concurrently\s+)?(if\s+exists\s+)?{index[1]}(\s+on\s+\w+)?\s*;"
            after = next((n for n in range(made + 1, len(parts)) if naming.search(parts[n].text)), None)
            if after and re.fullmatch(dropping, parts[after].text, re.I):
                discarded |= {made, after}
    return [part for n, part in enumerate(parts) if n not in discarded]
