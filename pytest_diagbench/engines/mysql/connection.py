"""A MySQL connection whose rows stream, and whose values stay as the server wrote them."""

import socket
import threading
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

import pymysql
from pymysql.constants import FIELD_TYPE
from pymysql.cursors import SSCursor

from pytest_diagbench.engines.connection import (
    CONNECT_SECONDS,
    Connection,
    Endpoint,
    Row,
    RowCollector,
    SqlError,
    SqlReply,
)

SOCKET = "mysql.sock"

_INTEGERS = (FIELD_TYPE.TINY, FIELD_TYPE.SHORT, FIELD_TYPE.INT24, FIELD_TYPE.LONG, FIELD_TYPE.LONGLONG)
_CONVERSIONS: dict[Any, Any] = {
    **dict.fromkeys(_INTEGERS, int),
    FIELD_TYPE.FLOAT: float,
    FIELD_TYPE.DOUBLE: float,
    FIELD_TYPE.NEWDECIMAL: Decimal,
}
_CLIENT_ERRORS = range(2000, 3000)
_ENDS_THE_SESSION = (1053, 1153, 1184, 4031)
_VIOLATIONS = (1048, 1062, 1451, 1452, 3819)


def _row(values: tuple[Any, ...]) -> Row:
    return tuple(v.decode(errors="backslashreplace") if isinstance(v, bytes) else v for v in values)


def _error(error: Exception, *, lost: bool) -> SqlError:
    match error.args:
        case (int(code), str(message)) if isinstance(error, pymysql.Error) and code:
            lost = lost or code in _CLIENT_ERRORS or code in _ENDS_THE_SESSION
            return SqlError(str(code), message, lost=lost, violation=code in _VIOLATIONS)
    reason = error.strerror if isinstance(error, OSError) else None
    return SqlError("", f"no connection to the server: {reason or error}", lost=True)


class MysqlConnection(Connection):
    """A `Connection` through PyMySQL."""

    def __init__(self, endpoint: Endpoint, database: str, account: str, name: str) -> None:
        self._connection = pymysql.connect(
            user=account,
            password=endpoint.password,
            database=database,
            program_name=name or None,
            conv=_CONVERSIONS,
            autocommit=None,  # The server's own default, which a fault may have changed.
            ssl_disabled=True,
            max_allowed_packet=1 << 30,
            defer_connect=True,
        )
        self._socket = socket.socket(socket.AF_UNIX if endpoint.is_socket else socket.AF_INET)
        watchdog = threading.Timer(CONNECT_SECONDS, self.abort)
        watchdog.start()
        try:
            self._socket.connect(
                f"{endpoint.host}/{SOCKET}" if endpoint.is_socket else (endpoint.host, endpoint.port)
            )
            self._connection.connect(self._socket.dup())
        except (pymysql.Error, OSError) as error:
            self._socket.close()
            raise _error(error, lost=True) from None
        finally:
            watchdog.cancel()
        self.id = self._connection.thread_id()  # type: ignore[no-untyped-call]

    def execute(self, statement: str, max_rows: int, warnings: bool) -> SqlReply:
        tables = []
        cursor = SSCursor(self._connection)
        try:
            cursor.execute(statement.encode(errors="replace").decode())
            while True:
                if cursor.description:
                    rows = RowCollector((column[0] for column in cursor.description), max_rows)
                    while (values := cursor.fetchone()) is not None:
                        rows.add(partial(_row, values))
                    tables.append(rows.table())
                status = "" if cursor.description else f"OK, {cursor.rowcount} rows affected"
                warned = cursor.warning_count
                if not cursor.nextset():
                    break
            notes = self._connection.show_warnings() if warnings and warned else ()  # type: ignore[no-untyped-call]
        except (pymysql.Error, OSError, UnicodeError) as error:
            # Otherwise the driver would try to read the rest of the result from a broken connection.
            if result := self._connection._result:  # type: ignore[attr-defined]
                result.unbuffered_active = False
            cursor.connection = None  # type: ignore[assignment]
            raise _error(error, lost=not self._connection.open) from None
        return SqlReply(
            tuple(tables), status, tuple(f"{level} {code}: {text}" for level, code, text in notes)
        )

    def abort(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        with suppress(pymysql.Error):
            self._connection.close()
        self._socket.close()
