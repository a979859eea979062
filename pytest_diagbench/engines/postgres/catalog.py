"""Reading PostgreSQL's objects, tables, errors and timeouts."""

import re
from dataclasses import dataclass, replace

from pytest_diagbench.engines.catalog import Relation, Signal, relations_from
from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.engine import Catalog, Shell
from pytest_diagbench.engines.facts import Fact, fact_from, records, with_taken_values
from pytest_diagbench.engines.resources import resource

# A line that ends without a condition's name only gives an earlier code a second macro.
_ERROR = re.compile(r"^(\w{5}) +E +ERRCODE_\w+ +(\w+)$", re.M)
# Foreign data wrappers, which need another server, and the errors that PL/pgSQL code raises by hand.
_OUT_OF_REACH = ("HV", "P0001", "P0004")
# An unlogged sequence can't be read there.
_NOT_ON_A_STANDBY = "0A000"
_TIMEOUTS = "SELECT name, short_desc FROM pg_settings WHERE name ~ '_timeout$|^max_standby_.*_delay$'"


@dataclass
class PostgresCatalog(Catalog):
    """PostgreSQL's catalog. Its error codes come from a list that is installed with the server."""

    database: str

    has_separate_databases = True
    skip_damage_sql = ("SET zero_damaged_pages = on",)
    list_logs_script = resource("postgres", "files/list-logs")

    def server_facts(self, query: Query) -> list[Fact]:
        return [fact_from(record) for record in records(query, _statements("server"))]

    def facts(self, query: Query) -> list[Fact]:
        database, has_objects = query(resource("postgres", "sql/has_objects.sql")).rows[0]
        if not has_objects:
            return []
        scope = resource("postgres", "sql/scope.sql")
        statements = (scope + sql for name in ("tables", "rules", "objects") for sql in _statements(name))
        prefix = "" if database == self.database else f"{database}."
        facts = (
            fact_from({**record, "database": database, "name": f"{prefix}{record['name']}"})
            for record in records(query, statements)
        )
        return [_with_next_value(query, fact) for fact in facts]

    def relations(self, query: Query) -> list[Relation]:
        return relations_from(
            query(resource("postgres", "sql/scope.sql") + resource("postgres", "sql/relations.sql"))
        )

    def signals(self, query: Query, shell: Shell) -> list[Signal]:
        listed = _ERROR.findall(shell('cat "$(pg_config --sharedir)/errcodes.txt"'))
        errors = [
            Signal("error", code, condition.replace("_", " "))
            for code, condition in listed
            if not code.startswith(_OUT_OF_REACH)
        ]
        return [*errors, *(Signal("timeout", str(name), str(text)) for name, text in query(_TIMEOUTS).rows)]


def _statements(name: str) -> list[str]:
    return resource("postgres", f"sql/facts_{name}.sql").split(";\n")[:-1]


def _with_next_value(query: Query, fact: Fact) -> Fact:
    if fact.counter is None:
        return fact
    try:
        last, is_called = query(f"SELECT last_value, is_called FROM {fact.shape}").rows[0]
    except SqlError as error:
        if error.code != _NOT_ON_A_STANDBY:
            raise
        return replace(fact, counter=None)
    counter = replace(fact.counter, next=int(str(last)) + (fact.counter.step if is_called else 0))
    return replace(fact, counter=with_taken_values(query, counter))
