"""The code that a database holds, in the detail that it takes to run it, and the SQL that does so."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from pydantic import TypeAdapter

from pytest_diagbench.engines.catalog import ColumnKind
from pytest_diagbench.engines.connection import Query, Table
from pytest_diagbench.engines.tables import ColumnDefinition

_KINDS: dict[str, ColumnKind] = {
    r".*\[\]": "other",
    r"boolean|tinyint\(1\)": "boolean",
    r"(tiny|small|medium|big)?int(eger)?\b.*": "number",
    r"(numeric|decimal).*": "decimal",
    r"(real|double|float).*": "float",
    r"(var)?char.*|\w*text": "text",
    r"timestamp.* with time zone": "zoned",
    r"date.*|timestamp.*": "date",
    r"time.*": "time",
    r"\w*(binary|blob).*|bit.*": "binary",
}
_BITS = {"tinyint": 7, "smallint": 15, "mediumint": 23, "int": 31, "bigint": 63}


@dataclass(frozen=True)
class Parameter:
    """A parameter of a routine, or a column of a view."""

    sql: str
    """The name, quoted. Empty if it has none."""
    type: str
    mode: Literal["in", "out", "inout", "variadic"]
    is_optional: bool

    @property
    def column(self) -> ColumnDefinition:
        """A column that would hold the same values."""
        kind: ColumnKind = next(
            (kind for pattern, kind in _KINDS.items() if re.fullmatch(pattern, self.type)), "other"
        )
        size = re.search(r"\((\d+)\)", self.type) if kind == "text" else None
        bits = next((bits for name, bits in _BITS.items() if self.type.startswith(name)), 0)
        highest = str(2**bits - 1) if kind == "number" else None
        length = int(size[1]) if size else None
        return ColumnDefinition(self.sql, kind, self.type, True, None, False, False, length, 2, highest, ())


@dataclass(frozen=True)
class StoredProgram:
    """A view, a routine, a trigger or a row policy."""

    kind: Literal["view", "materialized view", "function", "procedure", "trigger", "policy"]
    name: str
    """Without its schema or quotes. Of a trigger or a policy, the name of its table."""
    sql: str
    """The same name, qualified and quoted."""
    body: str
    parameters: tuple[Parameter, ...] = ()

    @property
    def is_routine(self) -> bool:
        """Whether it is a function or a procedure."""
        return self.kind in ("function", "procedure")

    @property
    def is_view(self) -> bool:
        """Whether it is a view, materialized or not."""
        return self.kind.endswith("view")

    @property
    def inputs(self) -> list[Parameter]:
        """The parameters that a caller gives values for."""
        return [parameter for parameter in self.parameters if parameter.mode != "out"]


class ProgramRunner(Protocol):
    """The means to list and call a database's views and routines, and to sum up what they give."""

    sqlglot_dialect: str
    spans_databases: bool
    """Whether one connection reaches every database."""
    random_sql: str
    denied: tuple[str, ...]
    """The codes of errors about a missing right."""
    overflows: tuple[str, ...]
    """The codes of errors about a value that doesn't fit its type."""
    deliberate: re.Pattern[str]
    """Matches the code of an error that a caller may rely on, as opposed to an accident of wording."""
    refreshes_sql: str
    """A query for the name of each filled materialized view. Empty where the engine has none."""
    conversions_sql: str
    """A query for each table that ROLLBACK doesn't restore, with the DDL that mends that. It may be empty."""

    def programs(self, query: Query) -> list[StoredProgram]:
        """Return the code that is not the server's own."""

    def call_sql(
        self, routine: StoredProgram, values: Sequence[str | None], *, overloaded: bool
    ) -> list[str]:
        """Return statements that call a routine with values for its first inputs, and show all it returns."""

    def redefine(self, query: Query, program: StoredProgram, edit: Callable[[str], str]) -> None:
        """Replace a view or a routine by one whose definition has gone through `edit`."""

    def text_sql(self, column: ColumnDefinition) -> str:
        """Return a column's value as text that is the same in a wider type, and rounded if it is a float."""

    def hash_sql(self, texts: Sequence[str]) -> str:
        """Return a cheap checksum of some `text_sql`."""

    def epoch_sql(self, column: ColumnDefinition) -> str:
        """Return a date or a timestamp in whole seconds."""

    def lend_sql(self, tables: Sequence[str]) -> list[str]:
        """Return statements after which the application can run `lent_sql` on these tables."""

    def lent_sql(self, numbers: Sequence[str], table: str) -> str:
        """Return a query for some aggregates over a table, which the session need have no right to read."""


_PROGRAM = TypeAdapter(StoredProgram)
_PARAMETER = TypeAdapter(Parameter)


def programs_from(table: Table) -> list[StoredProgram]:
    """Return the programs in a result with a row for each parameter, or one row if there is none.

    A row holds an id, the program's fields (the body only in its first row), and then the parameter's.
    """
    found: dict[object, StoredProgram] = {}
    for key, kind, name, sql, body, *parameter in table.rows:
        if key not in found:
            fields = {"kind": kind, "name": name, "sql": sql, "body": body or ""}
            found[key] = _PROGRAM.validate_python(fields)
        if parameter[1]:
            one = _PARAMETER.validate_python(dict(zip(Parameter.__annotations__, parameter, strict=True)))
            found[key] = replace(found[key], parameters=(*found[key].parameters, one))
    return list(found.values())
