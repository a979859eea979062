"""Reading and writing the rows of PostgreSQL's tables as text."""

from collections.abc import Sequence

from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.tables import (
    ColumnDefinition,
    RowWriter,
    TableDefinition,
    Values,
    definitions_from,
    values_sql,
)


class PostgresRowWriter(RowWriter):
    """PostgreSQL's `RowWriter`. A constant has no type, so the column's own input function reads it."""

    def definitions(self, query: Query) -> dict[str, TableDefinition]:
        columns, constraints = (
            query(resource("postgres", f"sql/table_{part}.sql")) for part in ("columns", "constraints")
        )
        return definitions_from(columns, constraints)

    def text_sql(self, column: ColumnDefinition) -> str:
        return f"{column.sql}::pg_catalog.text"

    def literal_sql(self, column: ColumnDefinition, text: str | None) -> str:
        if text is None:
            return "NULL"
        quoted = "'" + text.replace("'", "''") + "'"
        return "E" + quoted.replace("\\", "\\\\") if "\\" in text else quoted

    def insert_sql(self, table: TableDefinition, rows: Sequence[Values]) -> str:
        if not rows[0]:
            return f"INSERT INTO {table.sql} DEFAULT VALUES"
        overriding = "OVERRIDING SYSTEM VALUE " * any(table.columns[name].is_counter for name in rows[0])
        return f"INSERT INTO {table.sql} ({', '.join(rows[0])}) {overriding}{values_sql(self, table, rows)}"
