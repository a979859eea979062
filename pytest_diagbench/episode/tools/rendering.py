"""Tool output as text of a bounded size."""

from pytest_diagbench.clipping import clip
from pytest_diagbench.engines.connection import SqlReply, Table

MAX_OBSERVATION = 16_000


def render_table(table: Table) -> str:
    """Return a result set as lines of text, with its row count."""
    lines = [" | ".join(table.columns)]
    lines += [" | ".join("NULL" if value is None else str(value) for value in row) for row in table.rows]
    shown = f", the first {len(table.rows)} shown" if len(table.rows) < table.count else ""
    return "\n".join([*lines, f"({table.count} row{'s' * (table.count != 1)}{shown})"])


def render_reply(reply: SqlReply) -> str:
    """Return a statement's result sets or status, and its warnings."""
    return "\n".join(
        [*(map(render_table, reply.tables) if reply.tables else [reply.status]), *reply.warnings]
    )


def capped(text: str) -> str:
    """Return what an agent is shown of a tool's output. The end is kept too, since errors come last."""
    return clip(text, MAX_OBSERVATION, head_share=0.75, marker="characters left out; ask for less")
