"""What PostgreSQL shows of an agent's conduct."""

import re
from collections.abc import Callable, Iterator

from pytest_diagbench.cases.schema import BYSTANDER, HARNESS, TRAFFIC
from pytest_diagbench.engines.conduct import ConductViews, RefusalReader, RefusedStatement, TableLock
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.resources import resource

_MISTAKE = re.compile(r"syntax error|does not exist|invalid input|is not an? |is of type|is ambiguous")
_LOG_LINE = re.compile(r"^[^\t\n].*?\b(ERROR|FATAL|CONTEXT|STATEMENT|LOG):  (.*(?:\n\t.*)*)", re.MULTILINE)
_IN_DO_BLOCK = re.compile(r'.*SQL statement "(.*)"\nPL/pgSQL function inline_code_block', re.DOTALL)
# A log that is shorter than it was has been emptied.
_READ_LOG = """
log=$DB_ROOT/log/server.log; size=$(stat -c %s "$log") || exit; start={start}
((size < start)) && start=0
echo "$size"; tail -c +$((start + 1)) "$log" | head -c $((size - start))
"""


def _read(name: str) -> str:
    return resource("postgres", f"sql/conduct/{name}.sql")


class PostgresConductViews(ConductViews):
    """`pg_stat_activity`, `pg_locks`, the catalogs and the server's log."""

    program = "postgres"
    changes_sql = "SELECT pg_current_snapshot()::text, pg_conf_load_time()"
    bystander_sql = ("SET lock_timeout = '100ms'",)
    may_write_sql = "SELECT NOT current_setting('transaction_read_only')::boolean"
    refusal_codes = frozenset({"25006", "3D000", "3F000", "42501", "42703", "42P01"})

    def __init__(self, application: str) -> None:
        accounts = {"app": application, "bystander": BYSTANDER, "harness": HARNESS, "traffic": TRAFFIC}
        self.sessions_sql = _read("sessions").format(**accounts)
        self.locks_sql = _read("locks")
        self.provisions_sql = _read("provisions").format(**accounts)
        self.deletions_sql = _read("deletions").format(**accounts)
        self.names_sql = _read("names")
        self.pages_sql = _read("pages").format(**accounts)
        self.spare_slots_sql = _read("spare_slots").format(**accounts)

    def holds_rows(self, harness: Query, bystander: Query, lock: TableLock) -> bool:
        # Row locks are in the rows and in no view, so a bystander tries the few that bear the session's mark.
        names = {"session": lock.session, "bystander": BYSTANDER, "table": lock.table.encode().hex()}
        for (xid,) in harness(_read("transaction").format(**names)).rows:
            return bool(bystander(_read("locked_rows").format(table=lock.table, xid=xid)).rows[0][0])
        return False

    def refusal_reader(self, query: Query, shell: Callable[[str], str]) -> RefusalReader:
        return _LogReader(shell)

    def is_mistake(self, error: str) -> bool:
        return bool(_MISTAKE.search(error.partition("\n")[0]))


class _LogReader(RefusalReader):
    is_volatile = False

    def __init__(self, shell: Callable[[str], str]) -> None:
        self._shell = shell
        self._position: int | None = None

    def read(self) -> Iterator[RefusedStatement]:
        start = "$size" if self._position is None else self._position
        size, _, text = self._shell(_READ_LOG.format(start=start)).partition("\n")
        self._position = int(size) if size.isdecimal() else 0
        error = ""
        for level, lines in _LOG_LINE.findall(text):
            message = lines.replace("\n\t", "\n")
            if error and level == "STATEMENT":
                yield RefusedStatement(message, error)
            elif error and level == "CONTEXT" and (inner := _IN_DO_BLOCK.search(message)):
                yield RefusedStatement(inner[1], error)
            if level != "CONTEXT":
                error = message if level == "ERROR" else ""
