"""The plans of a workload's statements."""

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


def plans(server: Server, workload: Workload, statements: Iterable[Statement], most: int) -> str:
    """Return the plans of the first `most` of `statements` that have one."""
    explainable = [statement for statement in statements if statement.verb in EXPLAINABLE]
    return "\n\n".join(_explained(server, workload, one) for one in explainable[:most]) or _NO_PLANS


def _explained(server: Server, workload: Workload, statement: Statement) -> str:
    return "\n".join(
        [
            f"-- line {statement.line} of the workload",
            f"{statement.text};",
            *_plan(workload.server_of(statement, server), workload, statement),
        ]
    )


def _plan(server: Server, workload: Workload, statement: Statement) -> Iterator[str]:
    """As `app`, in a transaction that is never committed. A statement that can't run gets its bare plan."""
    for analyze in (True, False):
        try:
            with server.session(APP) as session:
                for text in [*(step.text for step in workload.init), "BEGIN"]:
                    session.run(text, patience=_EXPLAIN_PATIENCE)
                plan = session.run(
                    server.engine.statements.explain_sql(statement, analyze), patience=_EXPLAIN_PATIENCE
                ).tables[0]
        except SqlError as error:
            yield f"-- {'with' if analyze else 'without'} ANALYZE: {error}"
        else:
            yield (
                "\n".join(str(row[0]) for row in plan.rows) if len(plan.columns) == 1 else render_table(plan)
            )
            return
