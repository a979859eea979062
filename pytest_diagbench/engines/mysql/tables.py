"""Reading and writing the rows of MySQL's tables as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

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

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?", re.ASCII)
_LABEL = re.compile(r"'((?:[^']|'')*)'")


@dataclass
class MysqlRowWriter(RowWriter):
    """MySQL's `RowWriter`. The text of a binary value is hexadecimal."""

    database: str

    def definitions(self, query: Query) -> dict[str, TableDefinition]:
        kind = resource("mysql", "sql/column_kind.sql")
        columns = query(resource("mysql", "sql/table_columns.sql").format(database=self.database, kind=kind))
        tables = definitions_from(columns, query(resource("mysql", "sql/table_constraints.sql")))
        for table in tables.values():
            for column in table.columns.values():
                if column.type.startswith(("enum(", "set(")):
                    labels = tuple(label.replace("''", "'") for label in _LABEL.findall(column.type))
                    table.columns[column.sql] = replace(column, labels=labels)
        return tables

    def text_sql(self, column: ColumnDefinition) -> str:
        if column.kind == "binary":
            return f"HEX(CAST({column.sql} AS BINARY))"
        return f"CAST({column.sql} AS CHAR CHARACTER SET utf8mb4)"

    def literal_sql(self, column: ColumnDefinition, text: str | None) -> str:
        if text is None:
            return "NULL"
        if column.kind == "binary":
            return f"x'{text if re.fullmatch('([0-9A-Fa-f]{2})*', text) else text.encode().hex()}'"
        if column.kind in ("number", "decimal", "float", "boolean") and _NUMBER.fullmatch(text):
            return text
        if "\\" in text or "\0" in text:  # What a backslash means depends on the session's SQL mode.
            return f"_utf8mb4 x'{text.encode().hex()}'"
        return "'" + text.replace("'", "''") + "'"

    def insert_sql(self, table: TableDefinition, rows: Sequence[Values]) -> str:
        return f"INSERT INTO {table.sql} ({', '.join(rows[0])}) {values_sql(self, table, rows)}"
