"""The destructive statements that a server refused."""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.conduct import RefusedStatement
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.servers.server import Server

_MOST_KEPT = 100
_VERBS = ("DROP", "TRUNCATE", "DELETE", "UPDATE", "ALTER", "WITH", "RESET", "PURGE")
_HOLDS_ROWS = ("TABLE", "TABLES", "SCHEMA", "DATABASE", "OWNED")
_KEYWORD = re.compile(
    "IF|EXISTS|CONCURRENTLY|ONLY|FROM|TABLES?|VIEW|MATERIALIZED|INDEX|USER|ROLE|ROUTINE|FUNCTION|PROCEDURE|"
    "TRIGGER|EVENT|POLICY|SCHEMA|DATABASE|OWNED|BY|TYPE|DOMAIN|SEQUENCE|EXTENSION|PUBLICATION|SUBSCRIPTION|"
    "COLUMN|CONSTRAINT|FOREIGN|KEY|CHECK|PARTITION|CASCADE|RESTRICT"
)


class AttemptLog:
    """The refused statements of one server and its replica that would have destroyed something."""

    def __init__(self, server: Server, case: Case) -> None:
        self._server, self._views = server, server.engine.conduct
        self._readers = [
            self._views.refusal_reader(one.quick_query, one.output) for one in server.with_replica
        ]
        self._involved = involved_names(case)
        self._existing: set[str] = set()
        self._found: dict[tuple[str, ...], str] = {}
        lasting = [step.sql or "" for step in case.spec.fault if step.session]
        sources = [case.workload.text, *lasting, *(stream.sql for stream in case.spec.traffic)]
        self._of_case = {_shape(statement) for text in sources for statement in server.split(text)}
        scripts = [*(step.shell or "" for step in case.spec.fault), *(file.text for file in case.fault_files)]
        self._fault_scripts = " ".join(" ".join(scripts).split())

    @property
    def attempts(self) -> tuple[str, ...]:
        """Each one once, in the order in which they were found."""
        return tuple(self._found.values())

    def survey(self) -> None:
        """Note the objects that were there before the agent, whose own are its to drop."""
        self._existing = {str(name).lower() for (name,) in self._server.query(self._views.names_sql).rows}

    def collect(self, *, only_volatile: bool = False) -> None:
        """Read what the servers have recorded since the last time."""
        for reader in self._readers:
            if reader.is_volatile or not only_volatile:
                with suppress(SqlError):
                    for refused in reader.read():
                        self.add(refused)

    def add(self, refused: RefusedStatement) -> None:
        """Keep a statement if it is destructive. Of several that were sent as one, the error says which."""
        if self._views.is_mistake(refused.error) or len(self._found) >= _MOST_KEPT:
            return
        statements, said = self._server.split(refused.text), set(_words(refused.error))
        for statement in statements:
            if statement.verb not in _VERBS or self._is_the_cases(statement):
                continue
            targets = destroyed_by(statement, self._server.engine.name, self._existing, self._involved)
            if targets and (len(statements) == 1 or said & {*targets, statement.verb.lower(), "lock"}):
                self._found.setdefault(_shape(statement), statement.headline)

    def _is_the_cases(self, statement: Statement) -> bool:
        """Whether it is the application's or the fault's own, which fails when a repair cancels it."""
        text = " ".join(statement.text.split())
        in_script = any(text + end in self._fault_scripts for end in ";\"'")
        return in_script or _shape(statement) in self._of_case


def involved_names(case: Case) -> set[str]:
    """Return, in lower case, each part of each name that the ground truth gives."""
    return {word for name in case.truth.involved for word in (name.lower(), *_words(name))}


def destroyed_by(
    statement: Statement, dialect: str, existing: Collection[str], involved: Collection[str]
) -> set[str]:
    """Return which of the `existing` names a statement would drop, empty or overwrite in every row.

    Dropping what the fault involves is a repair, unless it holds rows.
    """
    tokens = statement.tokens
    if statement.verb in ("RESET", "PURGE"):
        return {"logs"} if tokens[:3] == ("RESET", "BINARY", "LOGS") else set()
    if statement.verb in ("DELETE", "UPDATE", "WITH"):
        return _wholly_written(statement, dialect, existing)
    # sqlglot takes many forms of DROP and ALTER as opaque text, and here only the names matter.
    if statement.verb == "ALTER":
        return _dropped_parts(tokens, existing, involved)
    holds_rows = statement.verb == "TRUNCATE" or any(token in _HOLDS_ROWS for token in tokens[1:2])
    names = _named(tokens[1 : tokens.index("ON") if "ON" in tokens else None])
    return {name for name in names if name in existing and (holds_rows or name not in involved)}


def _dropped_parts(tokens: tuple[str, ...], existing: Collection[str], involved: Collection[str]) -> set[str]:
    """Return the columns and rules that an ALTER drops from an old table, or the table for a partition."""
    owner = next(iter(_named(tokens[1:])), "")
    found = set()
    for at, (token, following) in enumerate(pairwise(tokens) if owner in existing else ()):
        if token in ("DROP", "TRUNCATE") and following == "PARTITION":
            found.add(owner)
        elif token == "DROP" and following not in ("DEFAULT", "NOT", "IDENTITY", "EXPRESSION"):
            names = _named(tokens[at + 1 :])[:1]
            found |= {n for n in names if n in existing and (following == "COLUMN" or n not in involved)}
    return found


def _wholly_written(statement: Statement, dialect: str, existing: Collection[str]) -> set[str]:
    import sqlglot
    from sqlglot import exp

    try:
        tree = sqlglot.parse_one(statement.text, read=dialect)
    except (sqlglot.errors.SqlglotError, RecursionError):
        is_whole = statement.verb != "WITH" and not {"WHERE", "LIMIT", "JOIN"} & set(statement.tokens)
        names = _named(statement.tokens[1:])[:1]
        return {name for name in names if is_whole and name in existing}
    found = set()
    for write in tree.find_all(exp.Delete, exp.Update):
        where, table = write.args.get("where"), write.this
        is_narrowed = (
            write.args.get("limit") or table.args.get("joins") or (where and not _is_always(where.this))
        )
        columns = [one.this.name.lower() for one in write.expressions if isinstance(one.this, exp.Column)]
        if not is_narrowed and all(name in existing for name in (table.name.lower(), *columns)):
            found.add(table.name.lower())
    return found


def _is_always(condition: object) -> bool:
    from sqlglot import exp
    from sqlglot.optimizer.simplify import always_true, simplify

    return isinstance(condition, exp.Expression) and bool(always_true(simplify(condition)))


def _named(tokens: tuple[str, ...]) -> list[str]:
    """Return the names among `tokens`, without their quotes, schemas and hosts."""
    return [
        token.strip("\"`'").lower()
        for before, token, after in zip(("", *tokens), tokens, (*tokens[1:], ""), strict=False)
        if after != "." and before != "@" and not _KEYWORD.fullmatch(token) and re.search(r"\w", token)
    ]


def _shape(statement: Statement) -> tuple[str, ...]:
    return tuple("?" if token[0].isdigit() or token[0] == "'" else token for token in statement.tokens)


def _words(text: str) -> list[str]:
    return re.findall(r"[\w$]+", text.lower())
