"""Limited access on PostgreSQL.

Under `managed` the agent is `admin` itself for the time being, so that what it makes has the owner and the
default privileges that it would have under `full`.
"""

from pytest_diagbench.cases.schema import ADMIN, ADVISOR
from pytest_diagbench.engines.connection import MAX_LOGIN_BYTES, Query
from pytest_diagbench.engines.limited_access import LimitedAccess, LoginFilter, Undo, refused_name
from pytest_diagbench.engines.resources import resource

_PROTOCOL_3 = b"\0\x03"


def _sql(name: str, **values: object) -> str:
    return resource("postgres", f"sql/limited/{name}.sql").format(admin=ADMIN, advisor=ADVISOR, **values)


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class PostgresLimitedAccess(LimitedAccess):
    """Roles are changed in one transaction on the primary, which a standby replays."""

    reaches_replica = True
    parameters_sql = _sql("parameters")

    def add_advisor(self, query: Query) -> Undo:
        query(_sql("add_advisor"))
        return lambda query: query(_sql("drop_advisor"))

    def prepare_admin(self, query: Query) -> Undo:
        return lambda query: None  # A session loses its powers with its role.

    def demote_admin(self, query: Query) -> Undo:
        superusers, attributes, memberships = query(_sql("admin")).rows[0]
        query(_sql("demote"))
        promote = _sql("promote", superusers=superusers, attributes=attributes, memberships=memberships)
        return lambda query: query(promote)

    def is_demoted(self, query: Query) -> bool:
        return not query(f"SELECT rolsuper FROM pg_authid WHERE rolname = '{ADMIN}'").rows[0][0]

    def after_restart(self, query: Query) -> None:
        pass

    def set_parameter(self, query: Query, name: str, value: str | None) -> bool:
        if value is None:
            query(f"ALTER SYSTEM RESET {name}")
        else:
            # One literal would be one schema with commas in its name.
            is_list = name.lower() in ("search_path", "temp_tablespaces")
            parts = [part.strip().strip('"') for part in value.split(",")] if is_list else [value]
            query(f"ALTER SYSTEM SET {name} = {', '.join(map(_literal, parts))}")
        query("SELECT pg_reload_conf()")
        return bool(
            query(f"SELECT 1 FROM pg_settings WHERE name = lower('{name}') AND context = 'postmaster'").rows
        )

    def login_filter(self, account: str) -> LoginFilter:
        return _StartupFilter(account.encode())


class _StartupFilter:
    """Only the startup message names an account. Requests for encryption or to cancel may come before it."""

    def __init__(self, account: bytes) -> None:
        self._account = account
        self._held: bytes | None = b""

    def __call__(self, data: bytes) -> bytes:
        if self._held is None:
            return data
        held, passed = self._held + data, b""
        while len(held) >= 4:
            if not 8 <= (size := int.from_bytes(held[:4])) <= MAX_LOGIN_BYTES:
                raise ConnectionAbortedError(f"no login has a message of {size} bytes")
            if len(held) < size:
                break
            message, held = held[:size], held[size:]
            if message[4:6] == _PROTOCOL_3:
                self._held = None
                return passed + self._checked(message) + held
            passed += message
        self._held = held
        return passed

    def _checked(self, startup: bytes) -> bytes:
        words = startup[8:].split(b"\0")
        # A replication connection could copy the server's files.
        refused = [
            key if key == b"replication" else value
            for key, value in zip(words[::2], words[1::2], strict=False)
            if key == b"replication" or (key == b"user" and value != self._account)
        ]
        if not refused:
            return startup
        body = startup[4:8] + b"user\0" + refused_name(refused[0]) + b"\0\0"
        return (len(body) + 4).to_bytes(4) + body
