"""Listing and calling PostgreSQL's views and routines."""

import re
from collections.abc import Callable, Sequence

from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.postgres.tables import PostgresRowWriter
from pytest_diagbench.engines.programs import Parameter, ProgramRunner, StoredProgram, programs_from
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.tables import ColumnDefinition

_TEXTS = {
    "number": "trim_scale({}::numeric)",
    "decimal": "trim_scale({}::numeric)",
    "float": "to_char({}::float8, '9.99999999EEEE')",
    "date": "extract(epoch FROM {}::timestamp)",
    "zoned": "extract(epoch FROM {})",
}


class PostgresProgramRunner(ProgramRunner):
    """PostgreSQL's `ProgramRunner`. It lends rights through a definer, which row policies don't bind."""

    sqlglot_dialect = "postgres"
    spans_databases = False
    random_sql = "random()"
    denied = ("42501",)
    overflows = ("22001", "22003")
    deliberate = re.compile(r"(?!21|22(?!023)|23502|P000[23]).*")
    conversions_sql = ""
    refreshes_sql = (
        "SELECT oid::regclass::text FROM pg_class WHERE relkind = 'm' AND relispopulated ORDER BY oid"
    )

    def programs(self, query: Query) -> list[StoredProgram]:
        return programs_from(query(resource("postgres", "sql/runnable.sql")))

    def call_sql(
        self, routine: StoredProgram, values: Sequence[str | None], *, overloaded: bool
    ) -> list[str]:
        given = iter(_argument(*pair, overloaded) for pair in zip(routine.inputs, values, strict=False))
        if routine.kind == "procedure":
            arguments = ["NULL" if one.mode == "out" else next(given, "") for one in routine.parameters]
            return [f"CALL {routine.sql}({', '.join(filter(None, arguments))})"]
        is_shapeless = " RETURNS record" in routine.body and routine.inputs == list(routine.parameters)
        return [f"SELECT {'' if is_shapeless else '* FROM '}{routine.sql}({', '.join(given)})"]

    def redefine(self, query: Query, program: StoredProgram, edit: Callable[[str], str]) -> None:
        query(f"CREATE OR REPLACE VIEW {program.sql} AS " * program.is_view + edit(program.body))

    def text_sql(self, column: ColumnDefinition) -> str:
        return f"coalesce(({_TEXTS.get(column.kind, '{}').format(column.sql)})::text, '(null)')"

    def hash_sql(self, texts: Sequence[str]) -> str:
        joined = " || ',' || ".join(f'{text} COLLATE "C"' for text in texts)
        return f"hashtextextended({joined or repr('')}, 0)"

    def epoch_sql(self, column: ColumnDefinition) -> str:
        return f"CASE WHEN isfinite({column.sql}) THEN floor(extract(epoch FROM {column.sql})) END"

    def lend_sql(self, tables: Sequence[str]) -> list[str]:
        return [
            "CREATE SCHEMA IF NOT EXISTS diagbench",
            "CREATE OR REPLACE FUNCTION diagbench.sums(text) RETURNS SETOF record LANGUAGE plpgsql "
            "SECURITY DEFINER SET search_path = pg_catalog AS 'BEGIN RETURN QUERY EXECUTE $1; END'",
            "GRANT USAGE ON SCHEMA diagbench TO PUBLIC",
            "GRANT EXECUTE ON FUNCTION diagbench.sums TO PUBLIC",
        ]

    def lent_sql(self, numbers: Sequence[str], table: str) -> str:
        query = f"SELECT {', '.join(f'({number})::numeric' for number in numbers)} FROM {table}"
        columns = ", ".join(f"n{at} numeric" for at in range(len(numbers)))
        return f"SELECT * FROM diagbench.sums($sums${query}$sums$) AS t ({columns})"


def _argument(parameter: Parameter, value: str | None, overloaded: bool) -> str:
    """Write a value as an application would, so that it still fits if the parameter's type was changed."""
    literal = PostgresRowWriter().literal_sql(parameter.column, value)
    if parameter.type.startswith("any"):
        return f"{literal}::text{'[]' * parameter.type.endswith('array')}"
    if overloaded or parameter.mode == "variadic":
        return f"{'VARIADIC ' * (parameter.mode == 'variadic')}{literal}::{parameter.type}"
    return value if value and parameter.type in ("integer", "bigint", "numeric") else literal
