"""Listing and calling MySQL's views and routines."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pytest_diagbench.engines.connection import Query, SqlError
from pytest_diagbench.engines.programs import ProgramRunner, StoredProgram, programs_from
from pytest_diagbench.engines.resources import resource
from pytest_diagbench.engines.tables import ColumnDefinition, RowWriter

_TEXTS = {
    "number": "CAST({} AS DECIMAL(50, 12))",
    "boolean": "CAST({} AS DECIMAL(50, 12))",
    "decimal": "CAST({} AS DECIMAL(50, 12))",
    "float": "CAST({} AS FLOAT)",
    "date": "CAST({} AS DATETIME(6))",
    "time": "CAST({} AS TIME(6))",
    "binary": "HEX({})",
}


@dataclass
class MysqlProgramRunner(ProgramRunner):
    """MySQL's `ProgramRunner`. A procedure's outputs come back through user variables."""

    application: str
    writer: RowWriter

    sqlglot_dialect = "mysql"
    spans_databases = True
    random_sql = "rand()"
    denied = ("1044", "1142", "1143", "1227", "1370")
    overflows = ("1264", "1406", "1690")
    deliberate = re.compile(r"(?!(1048|1172|1242|1265|1292|1321|1329|1339|1365|1366)$).*")
    refreshes_sql = ""
    conversions_sql = (
        "SELECT table_name, concat('ALTER TABLE `', replace(table_name, '`', '``'), "
        "'` ENGINE = InnoDB, ROW_FORMAT = DYNAMIC') "
        "FROM information_schema.tables WHERE table_schema = database() AND engine = 'MyISAM'"
    )

    def programs(self, query: Query) -> list[StoredProgram]:
        return programs_from(query(resource("mysql", "sql/runnable.sql")))

    def call_sql(
        self, routine: StoredProgram, values: Sequence[str | None], *, overloaded: bool
    ) -> list[str]:
        given = (self.writer.literal_sql(p.column, v) for p, v in zip(routine.inputs, values, strict=True))
        if routine.kind == "function":
            return [f"SELECT {routine.sql}({', '.join(given)})"]
        arguments, outputs = [], {}
        for at, parameter in enumerate(routine.parameters):
            value = "NULL" if parameter.mode == "out" else next(given)
            if parameter.mode != "in":
                outputs[f"@p{at}"], value = value, f"@p{at}"
            arguments.append(value)
        call = f"CALL {routine.sql}({', '.join(arguments)})"
        settings = ", ".join(f"{name} = {value}" for name, value in outputs.items())
        return [f"SET {settings}", call, f"SELECT {', '.join(outputs)}"] if outputs else [call]

    def redefine(self, query: Query, program: StoredProgram, edit: Callable[[str], str]) -> None:
        if program.is_view:
            query(f"CREATE OR REPLACE VIEW {program.sql} AS {edit(program.body)}")
            return
        definition = str(query(f"SHOW CREATE {program.kind} {program.sql}").rows[0][2])
        query(f"USE {program.sql.rpartition('`.`')[0]}`")
        query(f"DROP {program.kind} {program.sql}")
        try:
            query(edit(definition))
        except SqlError:
            query(definition)

    def text_sql(self, column: ColumnDefinition) -> str:
        return f"IFNULL(CRC32({_TEXTS.get(column.kind, 'CONVERT({} USING utf8mb4)').format(column.sql)}), -1)"

    def hash_sql(self, texts: Sequence[str]) -> str:
        return texts[0] if len(texts) == 1 else f"CRC32(CONCAT_WS(' ', {', '.join(texts) or 0}))"

    def epoch_sql(self, column: ColumnDefinition) -> str:
        return f"TO_SECONDS({column.sql})"

    def lend_sql(self, tables: Sequence[str]) -> list[str]:
        return [f"GRANT SELECT ON {table} TO `{self.application}`" for table in tables]

    def lent_sql(self, numbers: Sequence[str], table: str) -> str:
        return f"SELECT {', '.join(numbers)} FROM {table}"
