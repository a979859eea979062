"""A PostgreSQL connection, driven at libpq's level so that rows stream and values stay as written."""

import os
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


def _error(result: PGresult) -> SqlError:
    code = _text(result.error_field(DiagnosticField.SQLSTATE))
    severity = result.error_field(DiagnosticField.SEVERITY_NONLOCALIZED)
    message = _text(result.error_message).strip().removeprefix("ERROR:").strip()
    return SqlError(code, message, lost=severity != b"ERROR", violation=code.startswith("23"))


class PostgresConnection(Connection):
    """A `Connection` through psycopg."""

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
        self._connection.add_notice_handler(self._notice)
        self.id = self._libpq.backend_pid

    def _notice(self, notice: psycopg.errors.Diagnostic) -> None:
        if len(self._warnings) < _MAX_WARNINGS:
            parts = (notice.message_primary, notice.message_detail, notice.message_hint)
            self._warnings.append(f"{notice.severity}: " + "\n".join(filter(None, parts)))

    def execute(self, statement: str, max_rows: int, warnings: bool) -> SqlReply:
        self._warnings.clear()
        rows: RowCollector | None = None
        status, failure = "", None
        try:
            # The extended protocol refuses a second statement, whatever our splitter made of the text.
            self._libpq.send_query_params(statement.encode(errors="replace"), None)
            self._libpq.set_single_row_mode()
            for result in self._results():
                if result.status in (ExecStatus.SINGLE_TUPLE, ExecStatus.TUPLES_OK):
                    names = (_text(result.fname(index)) for index in range(result.nfields))
                    rows = rows or RowCollector(names, max_rows)
                    if result.ntuples:
                        rows.add(partial(_row, result))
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
        return SqlReply((rows.table(),) if rows else (), status, tuple(self._warnings) if warnings else ())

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
