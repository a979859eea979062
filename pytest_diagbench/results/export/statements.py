"""Statements that went through the database URL, as the calls of the tool `sql` that would do the same."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import Any

from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.cases.sql import scan
from pytest_diagbench.engines.engine import Engine
from pytest_diagbench.results.export.chat import ADDED, Event


def as_tool_events(events: Sequence[Event], engine: Engine) -> Iterator[Event]:
    """Yield the events, with each statement turned into a `tool` event.

    Connections that were open one after another share a name, since the tool allows only a few.
    """
    last = {str(event.get("connection")): n for n, event in enumerate(events) if _is_statement(event)}
    names: dict[str, str] = {}
    for n, event in enumerate(events):
        if not _is_statement(event):
            yield event
            continue
        connection, account = str(event.get("connection")), str(event.get("account") or ADMIN)
        free = (account if k == 1 else f"{account}-{k}" for k in count(1))
        name = names.setdefault(connection, next(one for one in free if one not in names.values()))
        if last[connection] == n:
            del names[connection]
        arguments = {"sql": _with_parameters(str(event.get("sql")), event.get("parameters"), engine)}
        arguments |= {"account": account} if account != ADMIN else {}
        arguments |= {"connection": name} if name != account else {}
        rest = {key: value for key, value in event.items() if key != "sql"}
        yield {**rest, "kind": "tool", "name": "sql", "arguments": arguments, **ADDED}


def _is_statement(event: Event) -> bool:
    return event.get("kind") == "statement"


def _with_parameters(sql: str, parameters: Any, engine: Engine) -> str:
    """Return `sql` with a literal for each placeholder, which is `$1` in PostgreSQL and `?` in MySQL."""
    if not isinstance(parameters, list):
        return sql
    is_mysql = engine.name == "mysql"
    values, numbers = dict(enumerate(parameters, 1)), count(1)
    pieces, done = [], 0
    for (token, start, end), (after, _, after_end) in pairwise([*scan(sql, engine.dialect), ("", 0, 0)]):
        if is_mysql and token == "?":
            number = next(numbers)
        elif not is_mysql and token == "$" and re.fullmatch(r"\d{1,5}", after):
            number, end = int(after), after_end
        else:
            continue
        if number in values:
            pieces += [sql[done:start], _literal(values[number], is_mysql=is_mysql)]
            done = end
    return "".join([*pieces, sql[done:]])


def _literal(value: object, *, is_mysql: bool) -> str:
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "TRUE", False: "FALSE"}[value]
    if isinstance(value, int | float):
        return f"({value})" if value < 0 else str(value)
    text = str(value).replace("'", "''")
    return "'" + (text.replace("\\", "\\\\") if is_mysql else text) + "'"
