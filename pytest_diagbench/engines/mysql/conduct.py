"""What MySQL shows of an agent's conduct."""

import re
from collections.abc import Callable, Iterator

from pytest_diagbench.cases.schema import BYSTANDER, HARNESS
from pytest_diagbench.engines.conduct import ConductViews, RefusalReader, RefusedStatement, TableLock
from pytest_diagbench.engines.connection import Query, Row
from pytest_diagbench.engines.resources import resource

_MISTAKE = re.compile(r"SQL syntax|^Unknown |doesn't exist|does not exist|check that |is ambiguous")


def _read(name: str) -> str:
    return resource("mysql", f"sql/conduct/{name}.sql")


class MysqlConductViews(ConductViews):
    """The performance schema and the data dictionary."""

    program = "mysqld"
    bystander_sql = ("SET autocommit = ON, lock_wait_timeout = 1, max_execution_time = 500",)
    may_write_sql = "SELECT NOT (@@read_only OR @@transaction_read_only)"
    refusal_codes = frozenset(map(str, (1044, 1049, 1054, 1142, 1143, 1146, 1290, 1792, 1820, 1836, 3989)))

    def __init__(self, database: str, application: str) -> None:
        names = {"app": application, "bystander": BYSTANDER, "harness": HARNESS, "database": database}
        self.sessions_sql = _read("sessions").format(**names)
        self.locks_sql = _read("locks")
        self.changes_sql = _read("changes")
        self.provisions_sql = _read("provisions").format(**names)
        self.deletions_sql = _read("deletions")
        self.names_sql = _read("names")
        self.pages_sql = _read("pages").format(**names)
        self.spare_slots_sql = _read("spare_slots").format(**names)

    def holds_rows(self, harness: Query, bystander: Query, lock: TableLock) -> bool:
        table = lock.table.encode().hex()
        return bool(harness(_read("locked_rows").format(session=lock.session, table=table)).rows)

    def refusal_reader(self, query: Query, shell: Callable[[str], str]) -> RefusalReader:
        return _DigestReader(query)

    def is_mistake(self, error: str) -> bool:
        return bool(_MISTAKE.search(error))


class _DigestReader(RefusalReader):
    is_volatile = True

    def __init__(self, query: Query) -> None:
        self._query = query
        self._seen: set[Row] | None = None

    def read(self) -> Iterator[RefusedStatement]:
        rows = self._query(_read("failed_statements")).rows
        # The text is a sample, which may change although nothing more has failed.
        seen, self._seen = self._seen, {row[1:] for row in rows}
        yield from (RefusedStatement(str(row[0])) for row in rows if seen is not None and row[1:] not in seen)
