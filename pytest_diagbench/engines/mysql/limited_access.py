"""Limited access on MySQL.

Under `managed` the agent is `admin` itself for the time being, so that what it makes has the definer that it
would have under `full`.
"""

import re
from collections.abc import Iterable

from pymysql.constants import CLIENT, COMMAND, ER
from pymysql.converters import escape_string

from pytest_diagbench.cases.schema import ADMIN, ADVISOR
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.limited_access import LimitedAccess, LoginFilter, Undo, refused_name
from pytest_diagbench.engines.mysql.wire import ZSTD_COMPRESSION

_READING = ("SELECT", "SHOW VIEW", "SHOW DATABASES", "PROCESS", "REPLICATION CLIENT", "SHOW_ROUTINE")
# Without SYSTEM_USER, none of these reaches an account that has more. A version may lack some.
_MANAGING = (
    *("RELOAD", "CREATE USER", "CREATE ROLE", "DROP ROLE", "ROLE_ADMIN", "APPLICATION_PASSWORD_ADMIN"),
    *("CONNECTION_ADMIN", "SET_USER_ID", "SET_ANY_DEFINER", "ALLOW_NONEXISTENT_DEFINER", "XA_RECOVER_ADMIN"),
)
_HELD = f"SELECT privilege_type FROM information_schema.user_privileges WHERE grantee = \"'{ADMIN}'@'%'\""
_DATABASES = (
    "SELECT replace(schema_name, '`', '``') FROM information_schema.schemata "
    "WHERE schema_name NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"
)
_REVOKE_ALL = f"REVOKE ALL PRIVILEGES, GRANT OPTION FROM {ADMIN}"
# Without it, only a superuser may make a trigger or a function while the binary log is on.
_TRUST = "log_bin_trust_function_creators"
_UNITS = {"": 0, "K": 10, "M": 20, "G": 30}
_USER_OFFSET = 32
_UNREADABLE = CLIENT.SSL | CLIENT.COMPRESS | ZSTD_COMPRESSION


def _apply(query: Query, statements: Iterable[str]) -> None:
    """Run statements on this server alone, even if it is read-only."""
    is_frozen = query("SELECT @@super_read_only").rows[0][0]
    query("SET sql_log_bin = OFF")
    try:
        if is_frozen:
            query("SET GLOBAL super_read_only = OFF")
        for statement in statements:
            query(statement)
    finally:
        if is_frozen:
            query("SET GLOBAL super_read_only = ON")
        query("SET sql_log_bin = ON")


class MysqlLimitedAccess(LimitedAccess):
    """Each server's accounts are changed apart, since a fault may have stopped replication."""

    reaches_replica = False
    parameters_sql = (
        "SELECT variable_name, variable_value FROM performance_schema.global_variables ORDER BY 1"
    )

    def add_advisor(self, query: Query) -> Undo:
        grants = [f"GRANT {', '.join(_READING)} ON *.* TO {ADVISOR}", f"GRANT EXECUTE ON sys.* TO {ADVISOR}"]
        _apply(query, [f"CREATE USER {ADVISOR}", *grants])
        return lambda query: _apply(query, [f"DROP USER {ADVISOR}"])

    def prepare_admin(self, query: Query) -> Undo:
        # A session that logged in with it stays out of reach of those without.
        _apply(query, [f"REVOKE SYSTEM_USER ON *.* FROM {ADMIN}"])
        return lambda query: _apply(query, [f"GRANT SYSTEM_USER ON *.* TO {ADMIN} WITH GRANT OPTION"])

    def demote_admin(self, query: Query) -> Undo:
        before = [str(grant) for (grant,) in query(f"SHOW GRANTS FOR {ADMIN}").rows]
        trusted = query(f"SELECT @@{_TRUST}").rows[0][0]
        kept = [str(name) for (name,) in query(_HELD).rows if name in (*_READING, *_MANAGING)]
        rights = [f"{', '.join(kept)} ON *.*", "EXECUTE ON sys.*"]
        rights += [f"ALL ON `{name}`.*" for (name,) in query(_DATABASES).rows]
        _apply(query, [_REVOKE_ALL, *(f"GRANT {one} TO {ADMIN} WITH GRANT OPTION" for one in rights)])
        self.after_restart(query)
        return lambda query: _apply(query, [_REVOKE_ALL, *before, f"SET GLOBAL {_TRUST} = {trusted}"])

    def is_demoted(self, query: Query) -> bool:
        return ("SUPER",) not in query(_HELD).rows

    def after_restart(self, query: Query) -> None:
        query(f"SET GLOBAL {_TRUST} = ON")

    def set_parameter(self, query: Query, name: str, value: str | None) -> bool:
        literal = "DEFAULT" if value is None else f"'{escape_string(value)}'"
        if size := re.fullmatch(r"(\d+)([KMG]?)B?", value or "", re.I):
            literal = str(int(size[1]) << _UNITS[size[2].upper()])
        elif re.fullmatch(r"-?\d+(\.\d+)?", value or ""):
            literal = str(value)
        try:
            query(f"SET PERSIST {name} = {literal}")
        except SqlError as error:
            if error.code != str(ER.INCORRECT_GLOBAL_LOCAL_VAR):
                raise
            query(f"SET PERSIST_ONLY {name} = {literal}")
            return True
        return False

    def login_filter(self, account: str) -> LoginFilter:
        return _PacketFilter(account.encode())


class _PacketFilter:
    """The first packet names an account, and so does the command by which a client changes its account."""

    def __init__(self, account: bytes) -> None:
        self._account = account
        self._held = bytearray()
        self._has_logged_in = False

    def __call__(self, data: bytes) -> bytes:
        self._held += data
        passed = b""
        while len(self._held) >= (size := 4 + int.from_bytes(self._held[:3], "little")):
            sequence, body = bytes(self._held[3:4]), bytes(self._held[4:size])
            del self._held[:size]
            if not self._has_logged_in:
                self._has_logged_in, body = True, self._login(body)
            elif sequence == b"\0" and body[:1] == bytes([COMMAND.COM_CHANGE_USER]):
                body = self._checked(body, 1)
            passed += len(body).to_bytes(3, "little") + sequence + body
        return passed

    def _login(self, body: bytes) -> bytes:
        flags = int.from_bytes(body[:4], "little")
        if not flags & CLIENT.PROTOCOL_41 or flags & CLIENT.SSL:
            raise ConnectionAbortedError("this login can't be read")
        # A change of account could hide in a compressed packet.
        return self._checked(body, _USER_OFFSET, b"compression" if flags & _UNREADABLE else None)

    def _checked(self, body: bytes, start: int, refused: bytes | None = None) -> bytes:
        name, _, rest = body[start:].partition(b"\0")
        is_allowed = name == self._account and not refused
        return body if is_allowed else body[:start] + refused_name(refused or name) + b"\0" + rest
