"""Reading MySQL's objects, tables, errors and timeouts."""

import re
from dataclasses import dataclass, replace
from functools import partial

from pytest_diagbench.engines.catalog import Relation, Signal, relations_from
from pytest_diagbench.engines.connection import Query, Value
from pytest_diagbench.engines.engine import Catalog, Shell
from pytest_diagbench.engines.facts import Fact, fact_from, records, with_taken_values
from pytest_diagbench.engines.resources import resource

_read = partial(resource, "mysql")

_SYSTEM = "('mysql', 'sys', 'performance_schema', 'information_schema')"
# The parts that the queries for facts share.
_FRAGMENTS = {
    "system": _SYSTEM,
    "column": "concat('`', replace(column_name, '`', '``'), '`')",
    "columns": (
        "information_schema.columns JOIN information_schema.tables USING (table_schema, table_name) "
        f"WHERE table_schema NOT IN {_SYSTEM} AND table_type = 'BASE TABLE'"
    ),
    "index_parts": _read("sql/index_parts.sql"),
}
_NEXT_VALUE = (
    "SELECT coalesce(auto_increment, 1) FROM information_schema.tables "
    "WHERE table_schema = _utf8mb4 x'{}' AND table_name = _utf8mb4 x'{}'"
)

# Errors and timeouts come from `performance_schema`, described by `perror` and by the server's help.
# Numbers from 10,000 go only to the server's log.
_ERROR_NUMBERS = (
    "SELECT error_number FROM performance_schema.events_errors_summary_global_by_error "
    "WHERE error_number < 10000 ORDER BY 1"
)
_TIMEOUTS = (
    "SELECT variable_name FROM performance_schema.global_variables "
    "WHERE variable_name REGEXP '_timeout$|^max_execution_time$' AND variable_value REGEXP '^[0-9]+$'"
)
_ERROR = re.compile(r"^MySQL error code MY-0*(\d+) \((ER_\w+)\): (.+)", re.M)
# Warnings (but not those that strict mode makes errors), errors raised by hand, and plugins' errors.
_OUT_OF_REACH = re.compile(
    "UNUSED|WARN(?!_DATA)|DEPRECAT|SIGNAL|NDB|GROUP_REPL|GRP_RPL|_GR_|CLONE|AUDIT|KEYRING|FIREWALL"
    "|SECONDARY_ENGINE|BULK|_LH_|LOCKING_SERVICE"
)
_OPTION = re.compile(r"^  --([\w-]+)\S*((?:.*)(?:\n {20,}.*)*)", re.M)
_CONVERSION = re.compile(r"%[-#.*\d]*(?:ll|l|z)?[a-zA-Z]")


@dataclass
class MysqlCatalog(Catalog):
    """MySQL's catalog."""

    database: str

    has_separate_databases = False
    skip_damage_sql = ()
    list_logs_script = _read("files/list-logs")

    def server_facts(self, query: Query) -> list[Fact]:
        prepared = [
            Fact("prepared transaction", str(row[-1])) for row in query("XA RECOVER CONVERT XID").rows
        ]
        return [*prepared, *map(fact_from, records(query, _statements("server")))]

    def facts(self, query: Query) -> list[Fact]:
        statements = (sql for name in ("tables", "rules", "objects") for sql in _statements(name))
        return [self._fact(query, record) for record in records(query, statements)]

    def _fact(self, query: Query, record: dict[str, Value]) -> Fact:
        database, table = str(record["database"]), str(record.pop("table"))
        shape = ".".join(f"`{name.replace('`', '``')}`" for name in (database, table))
        prefix = "" if database == self.database else f"{database}."
        fact = fact_from({**record, "shape": shape, "name": f"{prefix}{record['name']}"})
        if fact.counter is None:
            return fact
        counter = with_taken_values(query, replace(fact.counter, table=shape))
        # That has opened the table. Until it is first opened, InnoDB reports the last value, not the next.
        rows = query(_NEXT_VALUE.format(database.encode().hex(), table.encode().hex())).rows
        return replace(fact, counter=replace(counter, next=int(str(rows[0][0]))) if rows else counter)

    def relations(self, query: Query) -> list[Relation]:
        sql = _read("sql/relations.sql").format(database=self.database, kind=_read("sql/column_kind.sql"))
        return relations_from(query(sql))

    def signals(self, query: Query, shell: Shell) -> list[Signal]:
        numbers = " ".join(str(number) for (number,) in query(_ERROR_NUMBERS).rows)
        errors = [
            Signal("error", number, _CONVERSION.sub("...", message).strip())
            for number, symbol, message in _ERROR.findall(shell(f"perror {numbers}"))
            if not _OUT_OF_REACH.search(symbol)
        ]
        helps = {
            option.replace("-", "_"): " ".join(text.split())
            for option, text in _OPTION.findall(shell("mysqld --no-defaults --verbose --help"))
        }
        names = [str(name) for (name,) in query(_TIMEOUTS).rows]
        timeouts = [Signal("timeout", name, helps[name]) for name in names if name in helps]
        return [*errors, *(timeout for timeout in timeouts if "deprecated" not in timeout.text)]


def _statements(name: str) -> list[str]:
    return _read(f"sql/facts_{name}.sql").format(**_FRAGMENTS).split(";\n")[:-1]
