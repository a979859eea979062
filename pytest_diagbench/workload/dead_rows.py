"""The dead rows that a workload's rolled-back writes leave, which must not count against a repair."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.servers.server import Server

Wear = Mapping[str, tuple[int, int]]
"""By table: the rows written to it so far, and its pages with those of its indexes."""

_NOTICEABLE_PAGES = 4


def read_wear(server: Server) -> Wear:
    """Return how much each table has been written. It is empty where a rollback leaves nothing behind."""
    sql = server.engine.maintenance.wear_sql
    with suppress(SqlError):
        rows = server.query(sql).rows if sql else ()
        return {str(table): (int(str(written)), int(str(pages))) for table, written, pages in rows}
    return {}


def littered_tables(healthy: Wear, faulty: Wear, after_a_pass: Wear) -> tuple[str, ...]:
    """Return the tables that one pass of the workload wears more than the whole fault did.

    Vacuuming these removes our own dead rows. Vacuuming any other could do a repair's work for it.
    """

    def is_littered(table: str) -> bool:
        (written, pages), (by_fault, grown), (by_pass, last) = (
            wear[table] for wear in (healthy, faulty, after_a_pass)
        )
        # A count that fell was reset, and hides what the fault wrote.
        wrote_more = 0 <= by_fault - written < by_pass - by_fault
        return wrote_more and last - grown >= max(_NOTICEABLE_PAGES, grown - pages)

    return tuple(sorted(filter(is_littered, healthy.keys() & faulty.keys() & after_a_pass.keys())))


def clear_dead_rows(server: Server, tables: Iterable[str]) -> None:
    """Vacuum `tables`, but for any that is gone, locked or unreadable."""
    for table in tables:
        with suppress(SqlError):
            server.query(server.engine.maintenance.vacuum_sql.format(table=table))
