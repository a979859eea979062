"""Reading PostgreSQL's objects, settings, tables, errors and timeouts."""

import re

from pytest_diagbench.engines.catalog import Fact, Relation, Signal, facts_from, relations_from
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.engine import Catalog, Shell
from pytest_diagbench.engines.resources import resource

# A line that ends without a condition's name only gives an earlier code a second macro.
_ERROR = re.compile(r"^(\w{5}) +E +ERRCODE_\w+ +(\w+)$", re.M)
# Foreign data wrappers, which need another server, and the errors that PL/pgSQL code raises by hand.
_OUT_OF_REACH = ("HV", "P0001", "P0004")
_TIMEOUTS = "SELECT name, short_desc FROM pg_settings WHERE name ~ '_timeout$|^max_standby_.*_delay$'"


class PostgresCatalog(Catalog):
    """PostgreSQL's catalog. Its error codes come from a list that is installed with the server."""

    def facts(self, query: Query, shell: Shell) -> list[Fact]:
        names = ("rules", "objects", "hazards")
        return [fact for name in names for fact in facts_from(query(_scoped(f"sql/facts_{name}.sql")))]

    def relations(self, query: Query) -> list[Relation]:
        return relations_from(query(_scoped("sql/relations.sql")))

    def signals(self, query: Query, shell: Shell) -> list[Signal]:
        listed = _ERROR.findall(shell('cat "$(pg_config --sharedir)/errcodes.txt"'))
        errors = [
            Signal("error", code, condition.replace("_", " "))
            for code, condition in listed
            if not code.startswith(_OUT_OF_REACH)
        ]
        return [*errors, *(Signal("timeout", str(name), str(text)) for name, text in query(_TIMEOUTS).rows)]


def _scoped(name: str) -> str:
    """Return a query behind the common table expressions of `scope.sql`, which it may use."""
    return resource("postgres", "sql/scope.sql") + resource("postgres", name)
