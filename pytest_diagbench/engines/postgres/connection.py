"""A PostgreSQL connection, driven at libpq's level so that rows stream and values stay as written."""

import os
import re
import selectors
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import partial

import psycopg
from psycopg.pq import DiagnosticField, ExecStatus
from psycopg.pq.abc import PGresult

from pytest_diagbench.cases.psql import COMMAND, PsqlCommand
from pytest_diagbench.cases.sql import Dialect, scan, without_commands
from pytest_diagbench.engines.connection import (
    CONNECT_SECONDS,
    Connection,
    Endpoint,
    Row,
    RowCollector,
    SqlError,
    SqlReply,
    Value,
)

DIALECT = Dialect(
    line_comment=r"--[^\n]*",
    block_comment_start=r"/\*",
    nested_comments=True,
    quoted=(
        r"[eE]'(?>[^'\\]|\\.|'')*+'?|'[^']*+'?|\"[^\"]*+\"?"
        r"|(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?:(?P=tag)|\Z)"
    ),
    delimiter_command=False,
    psql_commands=True,
)
_COMMAND = re.compile(COMMAND)
_BY_TYPE_OID: Mapping[int, Callable[[str], Value]] = {
    16: lambda text: text == "t",
    20: int,
    21: int,
    23: int,
    700: float,
    701: float,
    1700: Decimal,
}
_MAX_WARNINGS = 200
_environment_lock = threading.Lock()


@contextmanager
def _without_inherited_variables() -> Iterator[None]:
    # No connection parameter overrides PGSERVICE, PGTZ or PGDATESTYLE, so they are hidden from libpq.
    with _environment_lock:
        hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PG")}
        if hidden:
            try:
                yield
            finally:
                os.environ.update(hidden)
            return
    yield


def _text(data: bytes | None) -> str:
    return bytes(data or b"").decode(errors="replace")


def _row(result: PGresult) -> Row:
    cells = ((result.get_value(0, index), result.ftype(index)) for index in range(result.nfields))
    return tuple(None if cell is None else _BY_TYPE_OID.get(oid, str)(_text(cell)) for cell, oid in cells)


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _cells(result: PGresult) -> dict[str, str | None]:
    values = {_text(result.fname(index)): result.get_value(0, index) for index in range(result.nfields)}
    return {name: None if value is None else _text(value) for name, value in values.items()}


def _error(result: PGresult) -> SqlError:
    code = _text(result.error_field(DiagnosticField.SQLSTATE))
    severity = result.error_field(DiagnosticField.SEVERITY_NONLOCALIZED)
    message = _text(result.error_message).strip().removeprefix("ERROR:").strip()
    return SqlError(code, message, lost=severity != b"ERROR", violation=code.startswith("23"))


class PostgresConnection(Connection):
    """A `Connection` through psycopg. A statement may hold psql's commands for parameters and variables."""

    def __init__(
        self, endpoint: Endpoint, database: str, account: str, name: str, settings: Mapping[str, str]
    ) -> None:
        try:
            with _without_inherited_variables():
                self._connection = psycopg.connect(
                    host=endpoint.host,
                    port=endpoint.port,
                    user=account,
                    password=endpoint.password or "none",  # Without one, libpq reads ~/.pgpass.
                    dbname=database,
                    application_name=name,
                    options=" ".join(f"-c {key}={value}" for key, value in settings.items()),
                    client_encoding="UTF8",
                    sslmode="disable",
                    gssencmode="disable",
                    connect_timeout=CONNECT_SECONDS,
                    autocommit=True,
                )
        except psycopg.Error as error:
            # What comes before "failed:" is the address on the host, which is no business of the agent's.
            raise SqlError("", str(error).rpartition("failed: ")[2].strip(), lost=True) from None
        self._libpq = self._connection.pgconn
        self._libpq.nonblocking = 0
        self._socket = socket.socket(fileno=os.dup(self._libpq.socket))
        self._warnings: list[str] = []
        self._variables: dict[str, str] = {}
        self._connection.add_notice_handler(self._notice)
        self.id = self._libpq.backend_pid

    def _notice(self, notice: psycopg.errors.Diagnostic) -> None:
        if len(self._warnings) < _MAX_WARNINGS:
            parts = (notice.message_primary, notice.message_detail, notice.message_hint)
            self._warnings.append(f"{notice.severity}: " + "\n".join(filter(None, parts)))

    def execute(self, statement: str, max_rows: int, warnings: bool) -> SqlReply:
        self._warnings.clear()
        sql, commands = self._read(statement)
        if commands and not sql and commands.keys() <= {"set"}:
            return SqlReply((), "")
        rows: RowCollector | None = None
        status, failure = "", None
        kept: dict[str, str | None] = {}
        try:
            self._send(sql, commands)
            for result in self._results():
                if result.status in (ExecStatus.SINGLE_TUPLE, ExecStatus.TUPLES_OK):
                    names = (_text(result.fname(index)) for index in range(result.nfields))
                    rows = rows or RowCollector(names, max_rows)
                    if result.ntuples:
                        rows.add(partial(_row, result))
                        kept = _cells(result) if "gset" in commands else kept
                elif result.status == ExecStatus.COPY_OUT:
                    rows = self._copy_out(max_rows)
                elif result.status == ExecStatus.COPY_IN:
                    self._libpq.put_copy_end(b"this connection has no standard input; use psql")
                elif result.status == ExecStatus.FATAL_ERROR:
                    failure = failure or _error(result)
                status = _text(result.command_status)
        except psycopg.Error as error:
            code, message = (failure.code, failure.message) if failure else ("", str(error).strip())
            raise SqlError(code, message, lost=True) from None
        if failure:
            raise failure
        if rows and "gset" in commands:
            self._keep("".join(commands["gset"]), kept, rows.table().count)
        return SqlReply((rows.table(),) if rows else (), status, tuple(self._warnings) if warnings else ())

    def _read(self, statement: str) -> tuple[str, dict[str, list[str]]]:
        """Return a statement's SQL, and the arguments of each of its commands. `\\set` takes effect here."""
        commands: dict[str, list[str]] = {}
        if not (self._variables or _COMMAND.search(statement)):
            return statement, commands
        for command in filter(None, (PsqlCommand.of(token) for token, _, _ in scan(statement, DIALECT))):
            try:
                arguments = commands[command.name] = command.arguments(self._variables)
            except ValueError as error:
                raise SqlError("", str(error)) from None
            if command.name in ("g", "gx") and arguments:
                raise SqlError("", f"\\{command.name} takes no file or options here")
            if command.name not in ("g", "gx", "gset", "bind") and not arguments:
                raise SqlError("", f"\\{command.name} needs a name")
            if command.name == "set":
                self._variables[arguments[0]] = "".join(arguments[1:])
        return without_commands(statement, DIALECT, self._variables), commands

    def _send(self, sql: str, commands: Mapping[str, list[str]]) -> None:
        given = {name: [_bytes(one) for one in arguments] for name, arguments in commands.items()}
        if "parse" in given:
            self._libpq.send_prepare(given["parse"][0], _bytes(sql))
            return
        if "bind_named" in given:
            self._libpq.send_query_prepared(given["bind_named"][0], given["bind_named"][1:])
        elif closed := given.get("close_prepared") or given.get("close"):
            self._libpq.send_query_params(b'DEALLOCATE "%s"' % closed[0].replace(b'"', b'""'), None)
        else:
            # The extended protocol refuses a second statement, whatever our splitter made of the text.
            self._libpq.send_query_params(_bytes(sql), given.get("bind"))
        self._libpq.set_single_row_mode()

    def _keep(self, prefix: str, cells: Mapping[str, str | None], count: int) -> None:
        if count != 1:
            raise SqlError("", f"\\gset needs one row, but the statement returned {count}")
        for name, value in cells.items():
            if value is None:
                self._variables.pop(prefix + name, None)
            else:
                self._variables[prefix + name] = value

    def _results(self) -> Iterator[PGresult]:
        while True:
            while self._libpq.is_busy():
                self._receive()
            if (result := self._libpq.get_result()) is None:
                return
            yield result

    def _receive(self) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            selector.select()
        self._libpq.consume_input()

    def _copy_out(self, max_rows: int) -> RowCollector:
        rows = RowCollector(["copy"], max_rows)
        while (chunk := self._libpq.get_copy_data(1))[0] >= 0:
            if chunk[0]:
                rows.add(lambda: (_text(bytes(chunk[1])).rstrip("\n"),))
            else:
                self._receive()
        return rows

    def abort(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._connection.close()
        self._socket.close()
