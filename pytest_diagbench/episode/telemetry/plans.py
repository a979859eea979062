"""The plans of a workload's statements."""

import re
from collections.abc import Iterable, Iterator

from pytest_diagbench.cases.schema import APP
from pytest_diagbench.cases.sql import Statement
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.tools.rendering import render_table
from pytest_diagbench.grading.recovery.rewrite import EXPLAINABLE
from pytest_diagbench.servers.server import Server
from pytest_diagbench.workload.script import Workload

_NO_PLANS = "-- None of the statements that the workload reached can be explained."
_EXPLAIN_PATIENCE = 0.2
_VARIABLE = re.compile(r"(?<![:@] )[:@] [\w'\"]")
_SETS_VARIABLE = re.compile(r"^SET @ \w|\bINTO @|@ \w+ : =|\\g?set\b")


def plans(server: Server, workload: Workload, statements: Iterable[Statement], most: int) -> str:
    """Return the plans of the first `most` of `statements` that have one."""
    explainable = [statement for statement in statements if statement.verb in EXPLAINABLE]
    return "\n\n".join(_explained(server, workload, one) for one in explainable[:most]) or _NO_PLANS


def _explained(server: Server, workload: Workload, statement: Statement) -> str:
    return "\n".join(
        [
            f"-- line {statement.line} of the workload",
            statement.text if statement.commands else f"{statement.text};",
            *_plan(workload.server_of(statement, server), workload, statement),
        ]
    )


def _plan(server: Server, workload: Workload, statement: Statement) -> Iterator[str]:
    """As `app`, in a transaction that is never committed. A statement that can't run gets its bare plan."""
    # PostgreSQL explains an EXECUTE itself, with the plan that it keeps for the prepared statement.
    is_kept = statement.tokens[0] == "EXECUTE" and server.engine.dialect.psql_commands
    plain = statement if is_kept else workload.spelled_out(server.engine.dialect)[statement]
    earlier = _setting_up(workload, statement) if is_kept or _VARIABLE.search(" ".join(plain.tokens)) else []
    for analyze in (True, False):
        try:
            with server.session(APP) as session:
                for text in [*(step.text for step in workload.init), "BEGIN", *earlier]:
                    session.run(text, patience=_EXPLAIN_PATIENCE)
                plan = session.run(
                    server.engine.statements.explain_sql(plain, analyze), patience=_EXPLAIN_PATIENCE
                ).tables[0]
        except SqlError as error:
            yield f"-- {'with' if analyze else 'without'} ANALYZE: {error}"
        else:
            yield (
                "\n".join(str(row[0]) for row in plan.rows) if len(plan.columns) == 1 else render_table(plan)
            )
            return


def _setting_up(workload: Workload, statement: Statement) -> list[str]:
    """Return the earlier statements of the same session that prepare something or set a variable."""
    at = workload.statements.index(statement)
    return [
        one.text
        for one, owner in zip(workload.statements[:at], workload.owners, strict=False)
        if owner == workload.owners[at]
        and (one.verb in ("PREPARE", "DEALLOCATE") or _SETS_VARIABLE.search(" ".join(one.tokens)))
    ]
